//! All the cheapest ways to a goal at once.

use std::collections::VecDeque;

use super::{Node, Search};
use crate::engine::number::Num;
use crate::runtime::limits::{Halt, poll};

pub struct BestWays<'a> {
    search: &'a Search,
    /// The search's ties in order, each once and none repeating a node's parent.
    ties: Vec<(Node, Node)>,
}

impl BestWays<'_> {
    pub(super) fn of(search: &Search) -> BestWays<'_> {
        let mut ties = search.ties.clone();
        ties.retain(|&(node, parent)| search.parent(node) != Some(parent));
        ties.sort_unstable();
        ties.dedup();
        BestWays { search, ties }
    }

    fn parents(&self, node: Node) -> impl Iterator<Item = Node> {
        let ties = &self.ties[self.ties.partition_point(|tie| tie.0 < node)..];
        let others = ties.iter().take_while(move |tie| tie.0 == node).map(|tie| tie.1);
        self.search.parent(node).into_iter().chain(others)
    }

    /// The nodes on any of the ways, cheapest first.
    pub fn nodes(&self) -> Result<Vec<Node>, Halt> {
        let mut found = vec![false; self.search.parents.len()];
        let (mut nodes, mut waiting) = (Vec::new(), self.search.goals.clone());
        while let Some(node) = waiting.pop() {
            poll()?;
            if !std::mem::replace(&mut found[node as usize], true) {
                nodes.push(node);
                waiting.extend(self.parents(node));
            }
        }
        nodes.sort_by_cached_key(|&node| (self.search.cost_of(node), node));
        Ok(nodes)
    }

    /// The goals that they end at.
    pub fn goals(&self) -> &[Node] {
        &self.search.goals
    }

    /// `None` if they hold a cycle, which makes them endless.
    pub fn count(&self) -> Result<Option<Num>, Halt> {
        let nodes = self.nodes()?;
        let mut children = vec![0_u32; self.search.parents.len()];
        for parent in nodes.iter().flat_map(|&node| self.parents(node)) {
            children[parent as usize] += 1;
        }
        // Counts flow back from the goals, so each is freed as soon as it is handed on.
        let mut ways_on = vec![Num::ZERO; children.len()];
        let mut ready: VecDeque<Node> = self.goals().iter().copied().collect();
        ready.iter().for_each(|&goal| ways_on[goal as usize] = Num::ONE);
        let (mut total, mut counted) = (Num::ZERO, 0);
        while let Some(node) = ready.pop_front() {
            poll()?;
            counted += 1;
            let ways = std::mem::take(&mut ways_on[node as usize]);
            for parent in self.parents(node) {
                ways_on[parent as usize] = &ways_on[parent as usize] + &ways;
                children[parent as usize] -= 1;
                ready.extend((children[parent as usize] == 0).then_some(parent));
            }
            if self.search.parent(node).is_none() {
                total = &total + &ways;
            }
        }
        Ok((counted == nodes.len()).then_some(total))
    }
}
