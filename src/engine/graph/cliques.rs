//! Cliques that cannot grow, by the method of Bron and Kerbosch with a pivot.

use super::Graph;
use crate::runtime::limits::{Halt, poll};
use crate::runtime::stack::deeper;

impl Graph {
    /// Each in ascending order, and all in the order of a dictionary.
    pub fn cliques(&self) -> Result<Vec<Vec<usize>>, Halt> {
        // A clique is found from its node of least degree, which has the fewest ways to grow.
        let rank = |node: usize| (self.neighbors[node].len(), node);
        let mut found = Vec::new();
        for (node, neighbors) in self.neighbors.iter().enumerate() {
            let (open, tried) = neighbors.iter().partition(|&&other| rank(other) > rank(node));
            self.grow(&mut vec![node], open, tried, &mut found)?;
        }
        found.iter_mut().for_each(|clique| clique.sort_unstable());
        found.sort_unstable();
        Ok(found)
    }

    /// Any of `open` and `tried` could join `clique`; the cliques with one of `tried` are known.
    fn grow(
        &self,
        clique: &mut Vec<usize>,
        mut open: Vec<usize>,
        mut tried: Vec<usize>,
        found: &mut Vec<Vec<usize>>,
    ) -> Result<(), Halt> {
        let Some(pivot) = self.pivot(&open, &tried)? else {
            found.push(clique.clone());
            return Ok(());
        };
        while let Some(at) = open.iter().position(|&node| !self.joins(pivot, node)) {
            let node = open.swap_remove(at);
            let near = |nodes: &[usize]| self.among(node, nodes).collect();
            clique.push(node);
            deeper(|| self.grow(clique, near(&open), near(&tried), found))?;
            clique.pop();
            tried.push(node);
        }
        Ok(())
    }

    /// The node with the most neighbours in `open`.
    fn pivot(&self, open: &[usize], tried: &[usize]) -> Result<Option<usize>, Halt> {
        let mut best = None;
        for (index, &node) in tried.iter().chain(open).enumerate() {
            poll()?;
            let count = self.among(node, open).count();
            if count + usize::from(index >= tried.len()) == open.len() {
                return Ok(Some(node));
            }
            best = best.max(Some((count, node)));
        }
        Ok(best.map(|(_, node)| node))
    }

    fn joins(&self, a: usize, b: usize) -> bool {
        self.neighbors[a].binary_search(&b).is_ok()
    }

    fn among(&self, node: usize, others: &[usize]) -> impl Iterator<Item = usize> {
        others.iter().copied().filter(move |&other| self.joins(node, other))
    }
}
