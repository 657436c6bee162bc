//! A solution that a seed picks: the search first tries a random value for each unknown.

use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::{Point, Search, searching, some_solution};
use crate::engine::linear::{LinearForm, Unknown};
use crate::engine::logic::{Model, Result};
use crate::engine::number::Num;

/// Where a range has no end, a value is drawn from so many.
const WINDOW: i64 = 1000;

pub fn seeded(model: &Model, seed: &Num) -> Result<Option<Point>> {
    let seed = seed.div_mod(&Num::Small(i64::MAX)).1.saturated() as u64;
    let find = |search: &mut Search| {
        search.scatter(&mut Pcg64::seed_from_u64(seed));
        search.find(&[])
    };
    if model.linear.unknowns[..model.shown].iter().all(|range| range.width().is_some()) {
        return Ok(searching(model, find)?.flatten());
    }
    some_solution(model, find)
}

fn fraction(random: &mut Pcg64) -> f64 {
    f64::from(random.next_u32()) / 2_f64.powi(32)
}

fn drawn_from(range: &Unknown, random: &mut Pcg64) -> Num {
    let width = range.width().unwrap_or(Num::Small(WINDOW));
    let end = || range.greatest.clone().unwrap_or(Num::Small(WINDOW / 2));
    let least = range.least.clone().unwrap_or_else(|| &end() - &width);
    let share = &Num::Small((random.next_u64() >> 2) as i64) / &Num::Small(1 << 62);
    &least + &(&share * &(&width + &Num::ONE)).floor()
}

impl Search<'_> {
    fn scatter(&mut self, random: &mut Pcg64) {
        let encoder = &mut self.encoder;
        for unknown in 0..self.stated.shown {
            if let Some(lits) = encoder.numbers[unknown].value_lits() {
                lits.iter().for_each(|lit| encoder.solver.suggest(*lit, fraction(random)));
                continue;
            }
            let value = drawn_from(&encoder.model.linear.unknowns[unknown], random);
            let (excess, rank) = (LinearForm::of_unknown(unknown).plus(&-&value), fraction(random));
            for excess in [excess.clone().negated(), excess] {
                let claim = encoder.model.at_most_zero(excess);
                let lit = encoder.implying(claim);
                encoder.solver.suggest(lit, rank);
            }
        }
    }
}
