//! Bounds an objective by what fractions could do, or finds that even they cannot do it.
//!
//! The simplex method suggests weights for the linear constraints. They are rounded, and the
//! weighted sum is worked out in integers, so it holds exactly however good the suggestion is.

use super::assignment::{Assignment, Propagated, Reason};
use super::simplex::{Proof, Simplex};
use super::{Lit, TRUE, View};

/// What a weight of 1 is rounded to.
const UNIT: f64 = (1 << 24) as f64;

/// Rounding errors pile up, so the table is made anew after so many pivots.
const PIVOTS_PER_TABLE: usize = 5000;

/// Changing so many entries of the table takes about as long as one step of the search.
const ENTRIES_PER_STEP: usize = 10_000;

/// `low <= sum <= high`, where the sum's terms are columns with factors.
pub struct Row {
    pub terms: Vec<(usize, i64)>,
    pub low: i64,
    pub high: i64,
}

pub struct Relaxation {
    columns: Vec<View>,
    rows: Vec<Row>,
    /// Its `high` is the negative of its constant.
    objective: Row,
    /// Whether it is unlikely to help, so that it soon rests for long if it does not.
    is_long_shot: bool,
    simplex: Simplex,
    fresh: Simplex,
    /// How often in a row it has found nothing, and how many turns it still sits out for that.
    misses: u32,
    rest: usize,
}

impl Row {
    /// The simplex method sees each row divided by this.
    fn size(&self) -> f64 {
        self.terms.iter().map(|term| term.1.abs()).max().unwrap_or(1) as f64
    }

    fn spread(&self, width: usize) -> Vec<f64> {
        let (mut line, size) = (vec![0.0; width], self.size());
        self.terms.iter().for_each(|&(column, factor)| line[column] = factor as f64 / size);
        line
    }
}

impl Relaxation {
    /// No row may reach a size beyond this, so that weighted sums of them fit 128 bits.
    pub const LIMIT: i64 = 1 << 48;

    pub fn new(
        columns: Vec<View>,
        rows: Vec<Row>,
        objective: Row,
        is_long_shot: bool,
    ) -> Relaxation {
        let width = columns.len();
        let table = rows.iter().flat_map(|row| row.spread(width)).collect();
        let mut bounds = vec![(0.0, 0.0); width];
        bounds.extend(
            rows.iter().map(|row| (row.low as f64 / row.size(), row.high as f64 / row.size())),
        );
        let simplex = Simplex::new(table, objective.spread(width), bounds);
        Relaxation {
            columns,
            rows,
            objective,
            is_long_shot,
            fresh: simplex.clone(),
            simplex,
            misses: 0,
            rest: 0,
        }
    }

    pub(super) fn size(&self) -> (usize, usize) {
        (self.rows.len(), self.columns.len())
    }

    pub(super) fn wake(&mut self) {
        self.rest = 0;
    }

    pub(super) fn propagate(
        &mut self,
        now: &mut Assignment,
        limit: Option<(Lit, i64)>,
    ) -> Propagated {
        let (condition, limit) = match limit {
            Some((condition, limit)) if now.is_true(condition) => {
                (condition, limit + self.objective.high)
            }
            None if self.is_long_shot => (TRUE, Relaxation::LIMIT),
            _ => return Ok(()),
        };
        if self.rest > 0 {
            self.rest -= 1;
            return Ok(());
        }
        if self.simplex.pivots > PIVOTS_PER_TABLE {
            self.simplex = self.fresh.clone();
        }
        for (bounds, view) in self.simplex.bounds.iter_mut().zip(&self.columns) {
            *bounds = (now.low(*view) as f64, now.high(*view) as f64);
        }
        let cutoff = (limit as f64 + 0.5) / self.objective.size();
        let pivots = self.simplex.pivots;
        let proof = self.simplex.solve(cutoff, 20 + 3 * self.rows.len());
        let (factors, most) = self.weighted_sum(&proof, limit);
        let known = now.trail.len();
        let outcome = self.conclude(now, condition, &factors, most);
        let has_helped = outcome.is_err() || !self.is_long_shot && now.trail.len() > known;
        self.misses = if has_helped { self.misses / 2 } else { self.misses + 1 };
        self.rest = if self.is_long_shot {
            let entries = (self.simplex.pivots - pivots + 1) * self.rows.len() * self.columns.len();
            (entries / ENTRIES_PER_STEP / 8 + 1).saturating_mul(1 << self.misses.min(20))
        } else {
            self.misses as usize / 16
        };
        outcome
    }

    /// A factor for each column, and the most that their sum can be.
    fn weighted_sum(&self, proof: &Proof, limit: i64) -> (Vec<i128>, i128) {
        let (mut factors, mut most) = (vec![0; self.columns.len()], 0);
        let mut add = |row: &Row, weight: i128, bound: i64| {
            row.terms
                .iter()
                .for_each(|&(column, factor)| factors[column] += weight * i128::from(factor));
            most += weight * i128::from(bound);
        };
        let scale = UNIT * self.objective.size();
        if let Proof::Cost = proof {
            add(&self.objective, UNIT as i128, limit);
        }
        for (row, weight) in self.simplex.weights(proof) {
            let row = &self.rows[row];
            let weight = ((-weight * scale / row.size()).round() as i64).clamp(-1 << 56, 1 << 56);
            add(row, weight.into(), if weight < 0 { row.low } else { row.high });
        }
        (factors, most)
    }

    fn conclude(
        &self,
        now: &mut Assignment,
        condition: Lit,
        factors: &[i128],
        most: i128,
    ) -> Propagated {
        let terms = factors.iter().zip(&self.columns).filter(|(factor, _)| **factor != 0);
        let mut terms: Vec<(i128, View)> = terms
            .map(|(&factor, &view)| if factor < 0 { (-factor, -view) } else { (factor, view) })
            .collect();
        let slack = most
            - terms.iter().map(|(factor, view)| factor * i128::from(now.low(*view))).sum::<i128>();
        if slack < 0 {
            terms.sort_unstable_by_key(|term| term.0);
            let reason = reason(now, condition, &terms, -slack - 1);
            return now.imply(!condition, reason);
        }
        let width = |view: View| i128::from(now.high(view) - now.low(view));
        let (narrowed, others): (Vec<_>, Vec<_>) =
            terms.iter().partition(|(factor, view)| factor * width(*view) > slack);
        if narrowed.is_empty() {
            return Ok(());
        }
        let spare = narrowed
            .iter()
            .map(|(factor, _): &(i128, View)| factor - slack % factor - 1)
            .min()
            .unwrap_or(0);
        terms = others;
        terms.sort_unstable_by_key(|term| term.0);
        // What is narrowed is so from its present least, which must therefore stay as it is.
        terms.extend(narrowed.iter().map(|(_, view)| (spare + 1, *view)));
        let reason = reason(now, condition, &terms, spare);
        narrowed.into_iter().try_for_each(|(factor, view)| {
            now.raise(-view, -(now.low(view) + (slack / factor) as i64), reason)
        })
    }
}

/// The lower bounds of the terms, weakened from the first on by `spare` in all.
fn reason(now: &mut Assignment, condition: Lit, terms: &[(i128, View)], mut spare: i128) -> Reason {
    let lits = terms.iter().map(|&(factor, view)| {
        now.lit_at(view, u32::MAX, |rise| {
            let loss = factor * i128::from(rise);
            let can_spare = loss <= spare;
            spare -= if can_spare { loss } else { 0 };
            can_spare
        })
    });
    let lits: Vec<Lit> = lits.chain([condition]).collect();
    now.store(lits)
}
