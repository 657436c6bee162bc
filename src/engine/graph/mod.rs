//! Graphs whose edges go both ways, on nodes numbered from 0.

mod cliques;
mod cut;
#[cfg(test)]
mod tests;

pub struct Graph {
    /// In ascending order, each once, and never the node itself.
    neighbors: Vec<Vec<usize>>,
}

impl Graph {
    /// An edge given twice, either way round, counts once. One from a node to itself is dropped.
    pub fn new(nodes: usize, edges: &[(usize, usize)]) -> Graph {
        let mut neighbors = vec![Vec::new(); nodes];
        for &(a, b) in edges.iter().filter(|(a, b)| a != b) {
            neighbors[a].push(b);
            neighbors[b].push(a);
        }
        for list in &mut neighbors {
            list.sort_unstable();
            list.dedup();
        }
        Graph { neighbors }
    }

    /// Each edge, once each way.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let lists = self.neighbors.iter().enumerate();
        lists.flat_map(|(from, list)| list.iter().map(move |&to| (from, to)))
    }
}
