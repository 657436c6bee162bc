//! What is added once a search has proved hard, since it would slow an easy one down.

use super::Encoder;
use super::comparisons::Small;
use super::relaxing::Detail;
use crate::engine::linear::LinearForm;
use crate::engine::logic::Result;
use crate::engine::logic::model::{Claim, Node};
use crate::engine::logic::presolve::MACHINE_LIMIT;
use crate::engine::logic::sat::{Guide, Lit};
use crate::runtime::limits::poll;

/// The most clauses to spend on one table, and on all.
const LARGEST_TABLE: usize = 4000;
const ALL_TABLES: usize = 500_000;

/// In conflicts. Most puzzles end within it, but tests should see the later ones.
const FIRST_TURN: u64 = if cfg!(test) { 1 } else { 300 };

/// A search goes in ever longer turns. The solver's own decisions and the guide's each win by far
/// on some problems, so they alternate, and share what they learn.
pub(super) struct Turn {
    number: u32,
    /// How many conflicts there will have been at its end.
    end: u64,
}

impl Default for Turn {
    fn default() -> Turn {
        Turn { number: 0, end: FIRST_TURN }
    }
}

impl Encoder {
    /// Gives whether all can be met with these assumptions, or `None` once there have been `until`
    /// conflicts.
    pub fn solve(&mut self, assumptions: &[Lit], until: u64) -> Result<Option<bool>> {
        loop {
            self.flush()?;
            match self.solver.solve(assumptions, until.min(self.turn.end))? {
                None if self.turn.end < until => self.begin_next_turn()?,
                outcome => return Ok(outcome),
            }
        }
    }

    fn begin_next_turn(&mut self) -> Result<()> {
        use crate::engine::logic::sat::knob;
        self.turn.number += 1;
        match self.turn.number {
            1 => {
                if knob("TAB", 1) == 1 { self.tabulate()?; }
                self.solver.guide = self.guide();
            }
            5 if knob("LPV", 1) == 1 => self.relax(Detail::ByValue),
            _ => {}
        }
        self.flush()?;
        let mut length = FIRST_TURN << self.turn.number.div_ceil(2).min(32);
        let guide = &mut self.solver.guide;
        guide.is_followed = self.turn.number % 2 == 1 && knob("GUIDE", 1) == 1;
        if guide.is_followed && guide.needs.is_empty() {
            length /= 4;
        }
        if self.turn.number % 2 == 1 { self.solver.probe(knob("PROBE", 0) as usize * length as usize)?; }
        if knob("LOG", 0) == 1 { eprintln!("turn {} {}", self.turn.number, self.solver.stats()); }
        self.turn.end = self.solver.conflicts() + length.max(1);
        Ok(())
    }

    fn guide(&mut self) -> Guide {
        let mut guide = Guide::default();
        for number in &self.numbers[..self.model.shown] {
            guide.needs.extend(number.value_lits().map(<[Lit]>::to_vec));
            guide.wishes.extend(number.step_lits().iter().skip(1).map(|step| !*step));
        }
        for root in self.roots.clone() {
            guide.needs.extend(self.one_of(root));
        }
        guide
    }

    /// The literals of a root that says that exactly one of them is true.
    fn one_of(&mut self, root: Claim) -> Option<Vec<Lit>> {
        let Some(Node::Equal(form)) = self.model.node(root).filter(|_| root.is_positive()) else {
            return None;
        };
        let sum = self.small(form, MACHINE_LIMIT)?;
        let (weights, lits): (Vec<i64>, _) = self.as_weighted(&sum)?.into_iter().unzip();
        weights.iter().all(|weight| sum.low + sum.constant + weight == 0).then_some(lits)
    }

    /// Ties a number such as `abs(a - b)` to its two sources value by value, where bounds alone
    /// would miss the holes that `distinct` makes.
    fn tabulate(&mut self) -> Result<()> {
        let mut budget = ALL_TABLES;
        for (result, forms) in self.model.maxima.clone() {
            poll()?;
            let size = |unknown: usize| self.numbers[unknown].values().map(<[i64]>::len);
            if let Some((sums, [a, b])) = self.two_sources(&forms)
                && (self.numbers[result].value_lits().is_some() || size(result) <= Some(2))
                && let [Some(rows), Some(columns), Some(results)] = [a, b, result].map(size)
                && let cost @ ..=LARGEST_TABLE = rows * columns + (rows + columns) * results
                && cost <= budget
            {
                budget -= cost;
                self.add_table([a, b], result, |x, y| {
                    let term = |&(unknown, factor): &(usize, i64)| {
                        factor * if unknown == a { x } else { y }
                    };
                    let value =
                        |sum: &Small| sum.terms.iter().map(term).sum::<i64>() + sum.constant;
                    sums.iter().map(value).max().unwrap_or(0)
                });
            }
        }
        Ok(())
    }

    fn two_sources(&self, forms: &[LinearForm]) -> Option<(Vec<Small>, [usize; 2])> {
        let sums = forms.iter().map(|form| self.small(form, MACHINE_LIMIT));
        let sums: Vec<Small> = sums.collect::<Option<_>>()?;
        let mut sources: Vec<usize> =
            sums.iter().flat_map(|sum| &sum.terms).map(|term| term.0).collect();
        sources.sort_unstable();
        sources.dedup();
        Some((sums, sources.try_into().ok()?))
    }

    fn add_table(&mut self, sources: [usize; 2], result: usize, of: impl Fn(i64, i64) -> i64) {
        let [rows, columns, results] = [sources[0], sources[1], result]
            .map(|unknown| self.options(unknown).collect::<Vec<_>>());
        for (x, row) in &rows {
            for (y, column) in &columns {
                let outcome = self.equals(result, of(*x, *y));
                self.solver.add_clause([!*row, !*column, outcome]);
            }
        }
        for (ones, others, is_swapped) in [(&rows, &columns, false), (&columns, &rows, true)] {
            for (x, one) in ones {
                for (value, outcome) in &results {
                    let fits = |y| *value == if is_swapped { of(y, *x) } else { of(*x, y) };
                    let partners = others.iter().filter(|(y, _)| fits(*y)).map(|other| other.1);
                    self.solver.add_clause(partners.chain([!*one, !*outcome]));
                }
            }
        }
    }
}
