//! Keeps two ints apart that are too wide to go value by value.

use super::assignment::{Assignment, Propagated};
use super::theory::{Propagator, Watched, Woken};
use super::{Lit, View};

/// If `condition`, `a + b` is not `sum`.
pub struct Unequal {
    pub condition: Lit,
    pub terms: [View; 2],
    pub sum: i64,
}

impl Propagator for Unequal {
    fn watches(&self) -> Vec<(Watched, u32)> {
        let [a, b] = self.terms.map(Watched::Int);
        vec![(Watched::Lit(self.condition), 0), (a, 0), (b, 0)]
    }

    fn propagate(&mut self, now: &mut Assignment, _: Woken) -> Propagated {
        let [a, b] = self.terms;
        for (one, other) in [(a, b), (b, a)] {
            if now.is_true(!self.condition) || now.low(one) < now.high(one) {
                continue;
            }
            let barred = self.sum - now.low(one);
            for (view, barred) in [(other, barred), (-other, -barred)] {
                if now.low(view) == barred {
                    let causes = [one, -one, view].map(|view| now.low_lit(view));
                    let beyond = if now.high(view) == barred {
                        !now.low_lit(-view)
                    } else if now.is_true(self.condition) {
                        now.at_least(view, barred + 1)
                    } else {
                        continue;
                    };
                    return now.imply_if(self.condition, causes, &[beyond]);
                }
            }
        }
        Ok(())
    }
}
