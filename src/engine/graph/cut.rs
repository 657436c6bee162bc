//! The fewest edges that part a graph in two.
//!
//! Nodes join a growing home one by one. Before each does, paths that share no edge are sent from
//! it to the home. The first node from the far side of a least cut finds only as many as that cut
//! has edges. In a shuffled order the home is soon near every node, so most searches are short.

use super::Graph;
use crate::runtime::limits::{Halt, poll};

struct Flows<'a> {
    neighbors: &'a [Vec<usize>],
    /// Laid out like `neighbors`: 1 where a path goes along the edge, and -1 where against it.
    flow: Vec<Vec<i8>>,
    /// The steps of the paths, for wiping them.
    steps: Vec<(usize, usize)>,
    is_home: Vec<bool>,
    /// The nodes that the last search reached, in order.
    reached: Vec<usize>,
    /// For those nodes only.
    came_from: Vec<Option<usize>>,
}

impl Flows<'_> {
    fn push(&mut self, from: usize, to: usize, amount: i8) {
        for (from, to, amount) in [(from, to, amount), (to, from, -amount)] {
            self.flow[from][self.neighbors[from].partition_point(|&other| other < to)] += amount;
        }
    }

    /// Adds a path from `start` to the home, if there is room for one more.
    fn add_path(&mut self, start: usize) -> Result<bool, Halt> {
        let Some(mut to) = self.search(start)? else { return Ok(false) };
        while let Some(from) = self.came_from[to].filter(|_| to != start) {
            self.push(from, to, 1);
            self.steps.push((from, to));
            to = from;
        }
        Ok(true)
    }

    /// The nearest node of the home, breadth first over the edges that have room.
    fn search(&mut self, start: usize) -> Result<Option<usize>, Halt> {
        self.reached.drain(..).for_each(|node| self.came_from[node] = None);
        self.reached.push(start);
        self.came_from[start] = Some(start);
        let mut next = 0;
        while let Some(&from) = self.reached.get(next) {
            poll()?;
            for (&to, &flow) in self.neighbors[from].iter().zip(&self.flow[from]) {
                if flow < 1 && self.came_from[to].is_none() {
                    self.came_from[to] = Some(from);
                    self.reached.push(to);
                    if self.is_home[to] {
                        return Ok(Some(to));
                    }
                }
            }
            next += 1;
        }
        Ok(None)
    }
}

impl Graph {
    /// For each node, whether a least cut parts it from node 0. There must be two nodes or more.
    pub fn least_cut(&self) -> Result<Vec<bool>, Halt> {
        let count = self.neighbors.len();
        let mut flows = Flows {
            neighbors: &self.neighbors,
            flow: self.neighbors.iter().map(|list| vec![0; list.len()]).collect(),
            steps: Vec::new(),
            is_home: (0..count).map(|node| node == 0).collect(),
            reached: Vec::new(),
            came_from: vec![None; count],
        };
        let mut order: Vec<usize> = (1..count).collect();
        order.sort_unstable_by_key(|&node| (node as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let (mut fewest, mut far_side) = (usize::MAX, Vec::new());
        for node in order {
            let mut paths = 0;
            while paths < fewest && flows.add_path(node)? {
                paths += 1;
            }
            if paths < fewest {
                fewest = paths;
                far_side.clone_from(&flows.reached);
            }
            while let Some((from, to)) = flows.steps.pop() {
                flows.push(from, to, -1);
            }
            flows.is_home[node] = true;
        }
        let mut is_far = vec![false; count];
        far_side.into_iter().for_each(|node| is_far[node] = true);
        Ok(is_far)
    }
}
