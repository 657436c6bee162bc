//! Finds the intervals that must not overlap, such as the tasks of one machine.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Encoder;
use super::comparisons::Small;
use crate::engine::linear::LinearForm;
use crate::engine::logic::model::{Claim, Node};
use crate::engine::logic::presolve::MACHINE_LIMIT;
use crate::engine::logic::sat::{Disjoint, Interval};

/// Each look at the intervals takes the square of their number.
const MOST_INTERVALS: usize = 100;

/// So large that no sum of `MOST_INTERVALS` of them overflows.
const MOST_TIME: i64 = MACHINE_LIMIT / 256;

/// The unknown at which it starts, and its length.
type Task = (usize, i64);

impl Encoder {
    /// States by their bounds alone that the forms differ. Gives false if it cannot.
    pub(super) fn add_distinct_bounds(&mut self, forms: &[LinearForm]) -> bool {
        let interval = |form: &LinearForm| {
            let Small { terms, constant, .. } = self.small(form, MOST_TIME)?;
            let (factor, view) = match terms[..] {
                [] => (1, self.solver.add_lazy_int(0, 0, false)),
                [term] => self.as_rising(term),
                _ => return None,
            };
            (factor == 1).then_some(Interval { view, offset: constant, length: 1 })
        };
        let intervals = (forms.len() <= MOST_INTERVALS)
            .then(|| forms.iter().map(interval).collect::<Option<Vec<_>>>());
        intervals.flatten().map(|it| self.solver.add_propagator(Disjoint::new(&it))).is_some()
    }

    /// For a claim that `a + length <= b`: the task at `a`, and `b`.
    fn as_precedence(&self, claim: Claim) -> Option<(Task, usize)> {
        let form = self
            .model
            .as_constraint(claim)
            .filter(|_| matches!(self.model.node(claim), Some(Node::AtMost(_))))?
            .form;
        let Small { terms, constant, .. } = self.small(&form, MOST_TIME)?;
        match terms[..] {
            [(a, 1), (b, -1)] | [(b, -1), (a, 1)] if constant > 0 => Some(((a, constant), b)),
            _ => None,
        }
    }

    /// For a root that one task ends before another starts, or the other way round: those two.
    fn as_rivals(&self, root: Claim) -> Option<[Task; 2]> {
        let Some(Node::All(denied)) = self.model.node(root).filter(|_| !root.is_positive()) else {
            return None;
        };
        let [one, other] = denied[..] else { return None };
        let ((a, after_a), (b, after_b)) = (self.as_precedence(!one)?, self.as_precedence(!other)?);
        (after_a == b.0 && after_b == a.0).then_some([a, b])
    }

    /// Gathers tasks that are all rivals of each other, until each pair of rivals is in some group.
    pub(super) fn add_machines(&mut self) {
        let pairs: Vec<[Task; 2]> =
            self.roots.iter().filter_map(|it| self.as_rivals(*it)).collect();
        let both_ways = || pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]);
        let are_rivals: FxHashSet<[Task; 2]> = both_ways().collect();
        let mut rivals = FxHashMap::<Task, Vec<Task>>::default();
        both_ways().for_each(|[a, b]| rivals.entry(a).or_default().push(b));
        let (mut is_grouped, mut room) = (FxHashSet::default(), 4 * rivals.len());
        for &[a, b] in &pairs {
            if is_grouped.contains(&[a, b]) || room == 0 {
                continue;
            }
            let mut group = vec![a, b];
            for &next in &rivals[&a] {
                if group.len() < MOST_INTERVALS
                    && group.iter().all(|it| are_rivals.contains(&[*it, next]))
                {
                    group.push(next);
                }
            }
            is_grouped.extend(group.iter().flat_map(|a| group.iter().map(|b| [*a, *b])));
            if group.len() > 2 {
                room = room.saturating_sub(group.len());
                let interval =
                    |(start, length)| Interval { view: self.view(start), offset: 0, length };
                let intervals: Vec<Interval> = group.into_iter().map(interval).collect();
                self.solver.add_propagator(Disjoint::new(&intervals));
            }
        }
    }
}
