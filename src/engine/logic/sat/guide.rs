//! Deciding as a person would: take the need with the fewest ways left, and try the first.
//!
//! The solver has no hook for decisions, so it is given some *levers* to assume. Each opens a
//! level, at whose start the choice is concluded from the lever. All else on that level follows
//! from the choice, so no lever ever gets into a learnt clause.

use super::Lit;
use super::state::Assignment;

/// Deeper than this, the solver decides for itself.
pub const LEVER_COUNT: usize = 64;

#[derive(Default)]
pub struct Guide {
    /// In each, some literal must be true.
    pub needs: Vec<Vec<Lit>>,
    /// What to try in turn once every need is met.
    pub wishes: Vec<Lit>,
}

impl Guide {
    pub(super) fn choice(&self, now: &Assignment) -> Option<Lit> {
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
        let is_open = |lit: &Lit| !now.is_true(*lit) && !now.is_true(!*lit);
        best.or_else(|| self.wishes.iter().copied().find(is_open))
    }
}
