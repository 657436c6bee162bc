//! Every solution, each once.

use rustc_hash::FxHashSet;

use super::{Point, Search, searching};
use crate::engine::linear::{self, Goal, LinearForm, Outcome};
use crate::engine::logic::encode::{Encoder, Number};
use crate::engine::logic::model::Node;
use crate::engine::logic::sat::{Lit, Verdict};
use crate::engine::logic::{Failure, Model, Result};
use crate::engine::number::Num;
use crate::runtime::limits::{afford, poll};

/// After so many solutions the rest of the search is split in two.
const BATCH: usize = 256;

pub fn all(model: &Model) -> Result<Outcome> {
    let outcome = searching(model, |search| {
        let Some(mut points) = search.gather(Vec::push)? else { return Ok(Outcome::Endless) };
        linear::sort(&mut points)?;
        Ok(Outcome::All(points))
    });
    Ok(outcome?.unwrap_or(Outcome::All(Vec::new())))
}

/// How many solutions there are, unless they are endless.
pub fn count(model: &Model) -> Result<Option<Num>> {
    if model.is_linear()
        && let Some(count) = linear::count_along_line(&model.linear)?
    {
        return Ok(Some(count));
    }
    let (mut model, mut factor) = (model.clone(), Num::ONE);
    model.linear.goal = Goal::All;
    for unknown in unmentioned(&model) {
        poll()?;
        let range = &mut model.linear.unknowns[unknown];
        if let Some(width) = range.width().filter(|width| range.whole && !width.is_negative()) {
            factor = &factor * &(&width + &Num::ONE);
            range.greatest = range.least.clone();
        }
    }
    let count = searching(&model, |search| {
        Ok(search.gather(|count: &mut i64, _| *count += 1)?.map(Num::Small))
    });
    Ok(count?.unwrap_or(Some(Num::ZERO)).map(|count| &count * &factor))
}

/// The shown unknowns of which nothing is asked.
fn unmentioned(model: &Model) -> Vec<usize> {
    let mut is_mentioned = vec![false; model.linear.unknowns.len()];
    let mut is_needed = vec![false; model.nodes.len()];
    let mut forms: Vec<&LinearForm> = model.linear.constraints.iter().map(|c| &c.form).collect();
    let mut claims: Vec<_> = model.rules.iter().chain(&model.definitions).copied().collect();
    while let Some(claim) = claims.pop() {
        let Some(node) = claim.node().filter(|node| !is_needed[*node]) else { continue };
        is_needed[node] = true;
        match &*model.nodes[node] {
            Node::AtMost(form) | Node::Equal(form) => forms.push(form),
            Node::Distinct(all) => forms.extend(all),
            Node::Among(unknown, _) => is_mentioned[*unknown] = true,
            Node::All(all) | Node::Runs(all, _) => claims.extend(all),
            Node::Same(a, b) => claims.extend([a, b]),
            Node::Connected(graph) => {
                claims.extend(graph.edges.iter().map(|edge| &edge.2).chain(&graph.nodes));
            }
        }
    }
    let operands = model.operations.iter().flat_map(|operation| operation.operands);
    let terms = forms.iter().flat_map(|form| &form.terms).map(|term| term.0);
    terms.chain(operands).for_each(|unknown| is_mentioned[unknown] = true);
    (0..model.shown).filter(|unknown| !is_mentioned[*unknown]).collect()
}

impl Search<'_> {
    /// Adds the shown part of each solution to a total. `None` if they are endless.
    fn gather<T: Default>(&mut self, add: fn(&mut T, Point)) -> Result<Option<T>> {
        let mut total = T::default();
        if self.encoder.numbers[..self.stated.shown].iter().any(Number::is_wide) {
            let is_finite = self.each_by_pieces(&mut |point| add(&mut total, point))?;
            return Ok(is_finite.then_some(total));
        }
        if !self.each_cover(&mut |point| add(&mut total, point))? {
            total = T::default();
            self.each_under(&mut Vec::new(), &mut |point| add(&mut total, point))?;
        }
        Ok(Some(total))
    }

    /// Gives false if it gave up, perhaps after some visits.
    fn each_cover(&mut self, visit: &mut dyn FnMut(Point)) -> Result<bool> {
        let stated = self.stated;
        if !self.encoder.has_one_assignment_a_solution() {
            return Ok(false);
        }
        let Encoder { solver, numbers, .. } = &mut self.encoder;
        solver.each_cover(&mut |is_true| {
            let mut point: Point =
                numbers.iter().map(|number| number.read_lits(is_true).0.into()).collect();
            if !stated.is_solved_by(&point) {
                return Err(Failure::Refuted);
            }
            point.truncate(stated.shown);
            visit(point);
            Ok(())
        })
    }

    /// A clause forbids each solution that is found. Those found under some assumptions are
    /// dropped when that part of the search is done, so only a few batches are ever held.
    fn each_under(
        &mut self,
        assumptions: &mut Vec<Lit>,
        visit: &mut dyn FnMut(Point),
    ) -> Result<()> {
        let (shown, is_here) = (self.stated.shown, self.encoder.solver.new_lit());
        assumptions.push(is_here);
        let mut batch: Vec<Point> = Vec::new();
        let has_more = self.run(assumptions, |found| {
            if batch.len() == BATCH {
                return Ok(Verdict::Accept);
            }
            batch.push(found.point()?);
            Ok(Verdict::Forbid(found.pins().into_iter().chain([is_here]).collect()))
        })?;
        if has_more {
            let half = self.halving(&batch);
            for half in [half, !half] {
                assumptions.push(half);
                crate::runtime::stack::deeper(|| self.each_under(assumptions, visit))?;
                assumptions.pop();
            }
        }
        for mut point in batch {
            point.truncate(shown);
            visit(point);
        }
        assumptions.pop();
        self.encoder.solver.add_clause([!is_here]);
        Ok(())
    }

    /// A literal on which the solutions of a batch differ.
    fn halving(&mut self, batch: &[Point]) -> Lit {
        let differs =
            |unknown: &usize| batch.iter().any(|point| point[*unknown] != batch[0][*unknown]);
        let unknown = (0..self.stated.shown).find(differs).unwrap_or(0);
        let mut values: Vec<&Num> = batch.iter().map(|point| &point[unknown]).collect();
        values.sort_unstable();
        values.dedup();
        let middle = values[(values.len() - 1) / 2];
        let is_low =
            self.encoder.model.at_most_zero(LinearForm::of_unknown(unknown).plus(&-middle));
        self.encoder.equivalent(is_low)
    }

    /// The linear engine lists each piece. Pieces overlap, so the solutions are remembered.
    fn each_by_pieces(&mut self, visit: &mut dyn FnMut(Point)) -> Result<bool> {
        let (shown, mut seen) = (self.stated.shown, FxHashSet::default());
        let is_endless = self.run(&[], |found| {
            let Outcome::All(locals) = found.piece.solve(&Goal::All)? else {
                return Ok(Verdict::Accept);
            };
            afford::<Num>(locals.len().saturating_mul(2 * shown))?;
            for local in locals {
                poll()?;
                let point = found.point_with(&local)?[..shown].to_vec();
                if seen.insert(point.clone()) {
                    visit(point);
                }
            }
            Ok(Verdict::Forbid(found.piece.lits().chain(found.pins()).collect()))
        })?;
        Ok(!is_endless)
    }
}
