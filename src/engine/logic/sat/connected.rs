//! Keeps the true nodes of a graph in one piece, or in several.

use super::state::{Assignment, Propagated};
use super::theory::Propagator;
use super::{Lit, View};

const NO_PIECE: usize = usize::MAX;

pub struct Connected {
    condition: Lit,
    /// Whether the condition calls for at most one piece, rather than for more.
    is_wanted: bool,
    nodes: Vec<Lit>,
    /// For each node, its neighbours with the edge to each.
    around: Vec<Vec<(usize, Lit)>>,
    /// The piece that each node is in, if all that is not false is counted as there.
    piece_of: Vec<usize>,
    /// The nodes, piece after piece, and where each piece starts.
    members: Vec<usize>,
    starts: Vec<usize>,
}

impl Connected {
    pub fn new(
        condition: Lit,
        is_wanted: bool,
        nodes: Vec<Lit>,
        edges: &[(usize, usize, Lit)],
    ) -> Connected {
        let mut around = vec![Vec::new(); nodes.len()];
        for &(a, b, edge) in edges {
            around[a].push((b, edge));
            around[b].push((a, edge));
        }
        let piece_of = vec![NO_PIECE; nodes.len()];
        Connected {
            condition,
            is_wanted,
            nodes,
            around,
            piece_of,
            members: Vec::new(),
            starts: Vec::new(),
        }
    }

    fn lits(&self) -> impl Iterator<Item = Lit> {
        self.nodes.iter().copied().chain(self.around.iter().flatten().map(|(_, edge)| *edge))
    }

    fn find_pieces(&mut self, now: &Assignment) {
        self.piece_of.fill(NO_PIECE);
        self.members.clear();
        self.starts.clear();
        for first in 0..self.nodes.len() {
            if self.piece_of[first] != NO_PIECE || now.is_true(!self.nodes[first]) {
                continue;
            }
            let (piece, mut done) = (self.starts.len(), self.members.len());
            self.starts.push(done);
            self.members.push(first);
            self.piece_of[first] = piece;
            while let Some(&node) = self.members.get(done) {
                done += 1;
                for &(next, edge) in &self.around[node] {
                    if self.piece_of[next] == NO_PIECE
                        && !now.is_true(!edge)
                        && !now.is_true(!self.nodes[next])
                    {
                        self.piece_of[next] = piece;
                        self.members.push(next);
                    }
                }
            }
        }
        self.starts.push(self.members.len());
    }

    fn piece(&self, piece: usize) -> &[usize] {
        &self.members[self.starts[piece]..self.starts[piece + 1]]
    }

    /// The true literals that wall a piece in.
    fn wall(&self, piece: usize) -> Vec<Lit> {
        let ways_out = self.piece(piece).iter().flat_map(|node| &self.around[*node]);
        let ways_out = ways_out.filter(|(next, _)| self.piece_of[*next] != piece);
        let bricks =
            ways_out.map(
                |&(next, edge)| {
                    if self.piece_of[next] == NO_PIECE { !self.nodes[next] } else { !edge }
                },
            );
        bricks.collect()
    }

    fn keep_together(&mut self, now: &mut Assignment) -> Propagated {
        let Some(root) = self.nodes.iter().position(|node| now.is_true(*node)) else {
            return Ok(());
        };
        self.find_pieces(now);
        let home = self.piece_of[root];
        for piece in (0..self.starts.len() - 1).filter(|piece| *piece != home) {
            let nodes = self.piece(piece).iter().map(|node| self.nodes[*node]);
            if let Some(stray) = nodes.clone().find(|node| now.is_true(*node)) {
                let wall = std::cmp::min_by_key(self.wall(piece), self.wall(home), Vec::len);
                let reason = now.state.store(wall.into_iter().chain([self.nodes[root], stray]));
                return now.imply(!self.condition, reason);
            }
            if now.is_true(self.condition) {
                let causes = self.wall(piece).into_iter().chain([self.nodes[root], self.condition]);
                let reason = now.state.store(causes);
                nodes.into_iter().try_for_each(|node| now.imply(!node, reason))?;
            }
        }
        Ok(())
    }

    fn keep_apart(&mut self, now: &mut Assignment) -> Propagated {
        let settled = |lit: Lit| [lit, !lit].into_iter().find(|lit| now.is_true(*lit));
        let Some(causes) = self.lits().map(settled).collect::<Option<Vec<Lit>>>() else {
            return Ok(());
        };
        self.find_pieces(now);
        if self.starts.len() > 2 {
            return Ok(());
        }
        let reason = now.state.store(causes);
        now.imply(!self.condition, reason)
    }
}

impl Propagator for Connected {
    fn watches(&self) -> (Vec<Lit>, Vec<View>) {
        let mut lits: Vec<Lit> =
            self.lits().flat_map(|lit| [lit, !lit]).chain([self.condition]).collect();
        lits.sort_unstable();
        lits.dedup();
        (lits, Vec::new())
    }

    fn propagate(&mut self, now: &mut Assignment) -> Propagated {
        match self.is_wanted {
            _ if now.is_true(!self.condition) => Ok(()),
            true => self.keep_together(now),
            false => self.keep_apart(now),
        }
    }
}
