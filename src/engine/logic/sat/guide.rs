//! Deciding as a person would: take the need with the fewest ways left, and try the first.

use super::Lit;
use super::assignment::Assignment;

/// Each choice looks at every need, so deeper than this the solver decides for itself.
const MOST_DEPTH: usize = 64;

#[derive(Default)]
pub struct Guide {
    pub is_followed: bool,
    /// In each, some literal must be true.
    pub needs: Vec<Vec<Lit>>,
    /// What to try in turn once every need is met.
    pub wishes: Vec<Lit>,
}

impl Guide {
    pub(super) fn choice(&self, now: &Assignment, depth: usize) -> Option<Lit> {
        if !self.is_followed || depth >= MOST_DEPTH {
            return None;
        }
        let (mut best, mut fewest) = (None, usize::MAX);
        'needs: for need in &self.needs {
            let (mut first, mut ways) = (None, 0);
            for &lit in need.iter().filter(|lit| !now.is_true(!**lit)) {
                ways += 1;
                if ways >= fewest || now.is_true(lit) {
                    continue 'needs;
                }
                first.get_or_insert(lit);
            }
            if ways <= 2 {
                return first;
            }
            (best, fewest) = (first, ways);
        }
        best.or_else(|| self.wishes.iter().copied().find(|lit| now.is_open(*lit)))
    }
}
