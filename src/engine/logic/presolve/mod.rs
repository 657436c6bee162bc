//! Narrows the domains by what simply holds, so that less has to be encoded.

mod counts;
mod operations;

use super::Result;
use super::model::{Claim, Model, Node, Operation};
use crate::engine::linear::{self, Constraint, Goal, LinearForm, Relation, Unknown};
use crate::engine::number::Num;
use crate::runtime::limits::{afford, poll};

/// No number in the propagators, and no sum of them, is larger than this.
pub const MACHINE_LIMIT: i64 = 1 << 61;

/// `distinct` lists the values of domains up to this wide.
const MOST_LISTED: i64 = 2048;

/// Bounds can creep for ever, so only a new bound or a settled unknown earns a pass beyond these.
const FREE_PASSES: usize = 4;

pub struct Presolved {
    pub model: Model,
    /// Claims that all hold, and together say what the model says.
    pub roots: Vec<Claim>,
    /// The ascending values left to each unknown, where they are listed.
    pub values: Vec<Option<Vec<i64>>>,
    /// The operations that are not spelt out.
    pub products: Vec<Operation>,
    is_impossible: bool,
    has_narrowed: bool,
}

/// The bounds of a range, if the propagators can work with them.
pub fn machine_bounds(range: &Unknown) -> Option<(i64, i64)> {
    let end = |up| range.end(up)?.to_i64().filter(|n| n.unsigned_abs() < MACHINE_LIMIT as u64);
    Some((end(false)?, end(true)?)).filter(|_| range.whole)
}

/// `None` if there is plainly no solution.
pub fn presolve(mut model: Model) -> Result<Option<Presolved>> {
    for constraint in std::mem::take(&mut model.linear.constraints) {
        poll()?;
        let claim = model.holds(constraint);
        model.rules.push(claim);
    }
    let mut waiting: Vec<usize> = (0..model.operations.len()).collect();
    let mut presolved = Presolved {
        model,
        roots: Vec::new(),
        values: Vec::new(),
        products: Vec::new(),
        is_impossible: false,
        has_narrowed: false,
    };
    presolved.gather_roots();
    let implied = presolved.model.no_crossings(&presolved.roots);
    presolved.model.rules.extend(implied);
    loop {
        presolved.gather_roots();
        presolved.narrow_all()?;
        if presolved.is_impossible {
            return Ok(None);
        }
        if waiting.is_empty() {
            // A weighted objective is bounded better by the sums as they stand.
            if !matches!(presolved.model.linear.goal, Goal::Minimize(_)) {
                presolved.split_long_counts();
            }
            return Ok(Some(presolved));
        }
        presolved.take_up_operations(&mut waiting)?;
    }
}

impl Presolved {
    fn gather_roots(&mut self) {
        let model = &self.model;
        let definitions = model.definitions.iter().map(|it| &it.1);
        let mut pending: Vec<Claim> =
            model.rules.iter().chain(definitions).rev().copied().collect();
        let mut seen = vec![[false; 2]; model.nodes.len()];
        self.roots.clear();
        while let Some(claim) = pending.pop() {
            let Some(node) = claim.node() else {
                self.is_impossible |= claim == Claim::FALSE;
                continue;
            };
            if !std::mem::replace(&mut seen[node][usize::from(claim.is_positive())], true) {
                match &*model.nodes[node] {
                    Node::All(claims) if claim.is_positive() => pending.extend(claims.iter().rev()),
                    _ => self.roots.push(claim),
                }
            }
        }
        self.values.resize(model.linear.unknowns.len(), None);
    }

    fn narrow_all(&mut self) -> Result<()> {
        self.is_impossible |= self.model.linear.unknowns.iter().any(Unknown::is_empty);
        let mut sums: Vec<Constraint> =
            self.roots.iter().filter_map(|root| self.model.as_constraint(*root)).collect();
        let mut idle_passes = 0;
        while !self.is_impossible && idle_passes < FREE_PASSES {
            self.has_narrowed = false;
            let openness = self.openness();
            for sum in &sums {
                poll()?;
                self.narrow_by_sum(sum);
            }
            // A chain of inequalities passes its bounds on in one direction at a time.
            sums.reverse();
            for root in 0..self.roots.len() {
                poll()?;
                self.narrow_by_values(self.roots[root])?;
            }
            self.narrow_derived();
            if !self.has_narrowed {
                break;
            }
            idle_passes += usize::from(self.openness() == openness);
        }
        Ok(())
    }

    /// Falls when an unknown gets a first bound on some side, or is settled.
    fn openness(&self) -> usize {
        let openness = |range: &Unknown| {
            [range.least.is_none(), range.greatest.is_none(), range.only().is_none()]
                .map(usize::from)
        };
        self.model.linear.unknowns.iter().flat_map(openness).sum()
    }

    fn narrow_by_sum(&mut self, Constraint { form, relation }: &Constraint) {
        for at_most in [true, false].into_iter().take(1 + usize::from(*relation == Relation::Equal))
        {
            let unknowns = &mut self.model.linear.unknowns;
            let mut narrowed = Vec::new();
            let heard = |unknown, _: &Unknown| narrowed.push(unknown);
            self.is_impossible |= !linear::narrow_by(form, at_most, &Num::ZERO, unknowns, heard);
            narrowed.into_iter().for_each(|unknown| self.after_narrowing(unknown));
        }
    }

    fn narrow_derived(&mut self) {
        for at in 0..self.model.hulls.len() {
            let (unknown, forms) = &self.model.hulls[at];
            self.narrow_to(*unknown, self.model.hull(forms));
        }
        for at in 0..self.model.operations.len() {
            let Operation { operator, operands, result } = self.model.operations[at];
            if let Some(reach) = self.model.reach(operator, operands) {
                self.narrow_to(result, reach);
            }
        }
    }

    fn narrow_to(&mut self, unknown: usize, bounds: Unknown) {
        for (up, end) in [(false, bounds.least), (true, bounds.greatest)] {
            let range = &mut self.model.linear.unknowns[unknown];
            if end.is_some_and(|end| range.narrow(up, end)) {
                self.after_narrowing(unknown);
            }
        }
    }

    /// Makes an unknown's range and its list agree.
    fn after_narrowing(&mut self, unknown: usize) {
        self.has_narrowed = true;
        let range = &mut self.model.linear.unknowns[unknown];
        if let Some(values) = &mut self.values[unknown] {
            values.retain(|value| range.allows(&Num::Small(*value)));
            match (values.first(), values.last()) {
                (Some(least), Some(greatest)) => {
                    *range = Unknown::between((*least).into(), (*greatest).into());
                }
                _ => self.is_impossible = true,
            }
        }
        self.is_impossible |= range.is_empty();
    }

    /// Lists the unknown's values, unless they are too many.
    fn list(&mut self, unknown: usize) -> Result<()> {
        if self.values[unknown].is_none()
            && let Some((least, greatest)) = machine_bounds(&self.model.linear.unknowns[unknown])
            && greatest - least < MOST_LISTED
        {
            afford::<i64>(MOST_LISTED as usize)?;
            self.values[unknown] = Some((least..=greatest).collect());
        }
        Ok(())
    }

    /// Takes the values that are not `wanted` off the unknown's list, if it has one.
    fn keep(&mut self, unknown: usize, wanted: impl Fn(Num) -> bool) {
        let Some(values) = &mut self.values[unknown] else { return };
        let count = values.len();
        values.retain(|value| wanted(Num::Small(*value)));
        if values.len() < count {
            self.after_narrowing(unknown);
        }
    }

    fn narrow_by_values(&mut self, root: Claim) -> Result<()> {
        let Some(node) = root.node().map(|node| self.model.nodes[node].clone()) else {
            return Ok(());
        };
        match (&*node, root.is_positive()) {
            (Node::Among(unknown, values), true) => {
                let ends = (values[0].clone(), values[values.len() - 1].clone());
                self.narrow_to(*unknown, Unknown::between(ends.0, ends.1));
                if self.values[*unknown].is_none()
                    && machine_bounds(&self.model.linear.unknowns[*unknown]).is_some()
                {
                    self.values[*unknown] = Some(values.iter().filter_map(Num::to_i64).collect());
                    self.after_narrowing(*unknown);
                }
                self.keep(*unknown, |value| values.binary_search(&value).is_ok());
            }
            (Node::Distinct(forms), true) => self.narrow_distinct(forms)?,
            _ => {}
        }
        Ok(())
    }

    fn narrow_distinct(&mut self, forms: &[LinearForm]) -> Result<()> {
        let mut taken = Vec::new();
        let mut open = Vec::new();
        for form in forms {
            match form.terms.first() {
                None => taken.push(form.constant.clone()),
                Some((unknown, factor)) => match self.model.linear.unknowns[*unknown].only() {
                    Some(value) => taken.push(&(value * factor) + &form.constant),
                    None => open.push((*unknown, factor, &form.constant)),
                },
            }
        }
        taken.sort_unstable();
        self.is_impossible |= taken.windows(2).any(|pair| pair[0] == pair[1]);
        for (unknown, factor, constant) in open {
            self.list(unknown)?;
            if !taken.is_empty() {
                self.keep(unknown, |value| {
                    taken.binary_search(&(&(&value * factor) + constant)).is_err()
                });
            }
        }
        Ok(())
    }
}
