//! Encoding the claims about many things at once: `distinct`, tables and `has_runs`.

use super::Encoder;
use super::comparisons::Small;
use crate::engine::linear::LinearForm;
use crate::engine::logic::Result;
use crate::engine::logic::model::Claim;
use crate::engine::logic::presolve::MACHINE_LIMIT;
use crate::engine::logic::sat::{FALSE, Lit, TRUE};
use crate::runtime::limits::{afford, poll};

/// About what the solver keeps for one variable.
const BYTES_A_LIT: usize = 150;

impl Encoder {
    pub(super) fn enforce_distinct(
        &mut self,
        condition: Lit,
        forms: &[LinearForm],
        truth: bool,
    ) -> Result<()> {
        let unknowns = || forms.iter().flat_map(|form| &form.terms).map(|term| term.0);
        let values = unknowns().filter_map(|unknown| self.numbers[unknown].values());
        afford::<[u8; BYTES_A_LIT]>(values.map(<[i64]>::len).sum())?;
        if truth && condition == TRUE {
            let is_listed = unknowns().all(|unknown| self.numbers[unknown].values().is_some());
            // Sums pass on nothing but bounds, which the values' literals alone make little of.
            let sums = unknowns().filter(|unknown| self.model.is_named(*unknown)).count();
            let has_bounds =
                (!is_listed || 2 * sums > forms.len()) && self.add_distinct_bounds(forms);
            if has_bounds && !is_listed {
                return Ok(());
            }
        }
        if truth && let Some(takers) = self.takers(forms) {
            if takers.len() < forms.len() {
                self.solver.add_clause([!condition]);
            }
            for lits in &takers {
                self.solver.add_at_most_one(condition, lits);
                if takers.len() == forms.len() {
                    self.solver.add_clause(lits.iter().copied().chain([!condition]));
                }
            }
            return Ok(());
        }
        let mut pairs = Vec::new();
        for (at, a) in forms.iter().enumerate() {
            poll()?;
            pairs.extend(forms[..at].iter().map(|b| !self.model.equal(a, b)));
        }
        let all = self.model.all(pairs);
        self.add_all(condition, [all.is(truth)]);
        Ok(())
    }

    /// Each value that each form can have, with its literal, if all are listed.
    fn all_options(&mut self, forms: &[LinearForm]) -> Option<Vec<(i64, Lit)>> {
        let mut options = Vec::new();
        for form in forms {
            let Small { terms, constant, .. } = self.small(form, MACHINE_LIMIT)?;
            let Some(&(unknown, factor)) = terms.first() else {
                options.push((constant, TRUE));
                continue;
            };
            self.numbers[unknown].values()?;
            options
                .extend(self.options(unknown).map(|(value, lit)| (factor * value + constant, lit)));
        }
        options.sort_unstable();
        Some(options)
    }

    /// For each value, the literals of the forms that can take it.
    pub(super) fn takers(&mut self, forms: &[LinearForm]) -> Option<Vec<Vec<Lit>>> {
        let options = self.all_options(forms)?;
        let by_value = options.chunk_by(|a, b| a.0 == b.0);
        Some(by_value.map(|same| same.iter().map(|option| option.1).collect()).collect())
    }

    /// Each value in a column needs a row that has it. With two columns, the other value stands for
    /// the row.
    pub(super) fn enforce_table(
        &mut self,
        condition: Lit,
        cells: &[Claim],
        width: usize,
        truth: bool,
    ) -> Result<()> {
        afford::<[u8; BYTES_A_LIT]>(cells.len())?;
        let mut supports = Vec::with_capacity(cells.len());
        for row in cells.chunks(width) {
            poll()?;
            let lits: smallvec::SmallVec<[Lit; 8]> =
                row.iter().map(|it| self.equivalent(*it)).collect();
            match lits[..] {
                _ if !truth => {
                    self.solver.add_clause(lits.iter().map(|lit| !*lit).chain([!condition]));
                }
                _ if lits.iter().any(|lit| self.solver.is_fact(!*lit)) => {
                    supports.extend(lits.into_iter().enumerate().map(|cell| (cell, FALSE)));
                }
                [a, b] => supports.extend([((0, a), b), ((1, b), a)]),
                _ => {
                    let is_row = self.solver.new_lit();
                    lits.iter().for_each(|lit| self.solver.add_clause([!is_row, *lit]));
                    supports.extend(lits.into_iter().enumerate().map(|cell| (cell, is_row)));
                }
            }
        }
        supports.sort_unstable();
        for same in supports.chunk_by(|a, b| a.0 == b.0) {
            self.solver.add_clause(same.iter().map(|it| it.1).chain([!same[0].0.1, !condition]));
        }
        Ok(())
    }

    /// Follows the items through the shortest pattern that has the runs, with a gap at each end.
    /// A gap may repeat. There is a literal for being at each place after each item.
    pub(super) fn enforce_runs(
        &mut self,
        condition: Lit,
        items: &[Claim],
        lengths: &[usize],
        truth: bool,
    ) -> Result<()> {
        let mut pattern = vec![false];
        for length in lengths {
            pattern.extend(std::iter::repeat_n(true, *length).chain([false]));
        }
        let (last, is_certain) = (pattern.len() - 1, truth && condition == TRUE);
        let at = |places: &[Lit], place: usize| places.get(place).copied().unwrap_or(FALSE);
        let mut before = vec![TRUE];
        for (done, item) in items.iter().enumerate() {
            poll()?;
            let item = self.equivalent(*item);
            // From any earlier place, the items that are left would be too few.
            let first = last.saturating_sub(items.len() - done);
            let mut after = vec![FALSE; last.min(done + 1) + 1];
            for (place, here) in after.iter_mut().enumerate().skip(first) {
                *here = self.solver.new_lit();
                let fits = item.is(pattern[place]);
                let sources = [
                    at(&before, place.wrapping_sub(1)),
                    if pattern[place] { FALSE } else { at(&before, place) },
                ];
                self.solver.add_clause([!*here, fits]);
                self.solver.add_clause([!*here, sources[0], sources[1]]);
                sources
                    .into_iter()
                    .for_each(|source| self.solver.add_clause([*here, !fits, !source]));
            }
            if is_certain {
                for (place, here) in before.iter().enumerate() {
                    let stay = if pattern[place] { FALSE } else { at(&after, place) };
                    self.solver.add_clause([!*here, stay, at(&after, place + 1)]);
                }
                for value in [false, true] {
                    let places = after.iter().zip(&pattern).filter(|(_, wanted)| **wanted == value);
                    self.solver.add_clause(places.map(|(here, _)| *here).chain([!item.is(value)]));
                }
            }
            before = after;
        }
        let ends = [at(&before, last), at(&before, last.wrapping_sub(1))];
        if truth {
            self.solver.add_clause([!condition, ends[0], ends[1]]);
        } else {
            ends.into_iter().for_each(|end| self.solver.add_clause([!condition, !end]));
        }
        Ok(())
    }
}
