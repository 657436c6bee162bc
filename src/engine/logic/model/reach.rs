//! Which unknowns some claims depend on. What nothing depends on is dropped.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Claim, Model, Node};
use crate::engine::linear::{Constraint, Goal, LinearForm, Unknown};
use crate::engine::number::Num;

pub(in crate::engine::logic) struct Reach<'a> {
    model: &'a Model,
    /// For a derived unknown: its definitions, and the operands that it is the result of.
    sources: FxHashMap<usize, SmallVec<[Part; 2]>>,
    /// For each node, unknown and set of regions, the number of the last walk that came by.
    visits: [Vec<u32>; 3],
    walks: u32,
}

#[derive(Clone, Copy)]
enum Part {
    Node(usize),
    Unknown(usize),
    Regions(usize),
}

fn nodes(claims: impl IntoIterator<Item = Claim>) -> impl Iterator<Item = Part> {
    claims.into_iter().filter_map(Claim::node).map(Part::Node)
}

fn terms(form: &LinearForm) -> impl Iterator<Item = Part> {
    form.terms.iter().map(|term| Part::Unknown(term.0))
}

impl<'a> Reach<'a> {
    pub fn new(model: &'a Model) -> Reach<'a> {
        let mut sources = FxHashMap::<_, SmallVec<_>>::default();
        for &(unknown, claim) in &model.definitions {
            sources.entry(unknown).or_default().extend(nodes([claim]));
        }
        for operation in &model.operations {
            sources
                .entry(operation.result)
                .or_default()
                .extend(operation.operands.map(Part::Unknown));
        }
        let counts = [model.nodes.len(), model.linear.unknowns.len(), model.regions.len()];
        Reach { model, sources, visits: counts.map(|count| vec![0; count]), walks: 0 }
    }

    /// The unknowns that these depend on.
    pub fn of(&mut self, constraints: &[Constraint], rules: &[Claim]) -> Vec<usize> {
        let forms = constraints.iter().flat_map(|constraint| terms(&constraint.form));
        self.walk(forms.chain(nodes(rules.iter().copied())).collect())
    }

    fn walk(&mut self, mut pending: Vec<Part>) -> Vec<usize> {
        let (model, mut unknowns) = (self.model, Vec::new());
        self.walks += 1;
        while let Some(part) = pending.pop() {
            let visit = match part {
                Part::Node(at) => &mut self.visits[0][at],
                Part::Unknown(at) => &mut self.visits[1][at],
                Part::Regions(at) => &mut self.visits[2][at],
            };
            if std::mem::replace(visit, self.walks) == self.walks {
                continue;
            }
            match part {
                Part::Node(at) => match &*model.nodes[at] {
                    Node::AtMost(form) | Node::Equal(form) => pending.extend(terms(form)),
                    Node::Distinct(forms) => pending.extend(forms.iter().flat_map(terms)),
                    Node::Among(unknown, _) => pending.push(Part::Unknown(*unknown)),
                    Node::All(all) | Node::Runs(all, _) | Node::Table(all, _) => {
                        pending.extend(nodes(all.iter().copied()));
                    }
                    Node::Same(a, b) => pending.extend(nodes([*a, *b])),
                    Node::Shape(_, graph) => pending.extend(nodes(graph.claims())),
                },
                Part::Unknown(at) if at < model.shown => unknowns.push(at),
                Part::Unknown(at) => {
                    unknowns.push(at);
                    pending.extend(self.sources.get(&at).into_iter().flatten());
                    pending.extend(
                        model.steps(at).into_iter().flat_map(|it| nodes(it.iter().copied())),
                    );
                    let next = model.regions.partition_point(|it| it.unknowns().end <= at);
                    let has_it = model.regions.get(next).is_some_and(|it| it.first <= at);
                    pending.extend(has_it.then_some(Part::Regions(next)));
                }
                Part::Regions(at) => {
                    pending.extend(nodes(model.regions[at].edges.iter().map(|edge| edge.2)));
                    pending.extend(model.regions[at].labels.iter().copied().map(Part::Unknown));
                }
            }
        }
        unknowns
    }
}

impl Model {
    /// For each unknown, whether anything would be asked of it with these for the rules.
    pub(in crate::engine::logic) fn find_read(&self, rules: &[Claim]) -> Vec<bool> {
        let mut parts: Vec<Part> = nodes(rules.iter().copied()).collect();
        parts.extend(self.linear.constraints.iter().flat_map(|constraint| terms(&constraint.form)));
        parts.extend(self.operations.iter().map(|operation| Part::Unknown(operation.result)));
        if let Goal::Minimize(objective) = &self.linear.goal {
            parts.extend(terms(objective));
        }
        let mut is_read = vec![false; self.linear.unknowns.len()];
        Reach::new(self).walk(parts).into_iter().for_each(|unknown| is_read[unknown] = true);
        is_read
    }

    /// Ends the stating. A derived unknown that nothing reads becomes 0, and so costs nothing.
    pub fn drop_unread(&mut self) {
        if self.linear.unknowns.len() == self.shown {
            return;
        }
        let mut is_kept = self.find_read(&self.rules);
        is_kept[..self.shown].fill(true);
        for (range, _) in self.linear.unknowns.iter_mut().zip(&is_kept).filter(|it| !*it.1) {
            *range = Unknown::between(Num::ZERO, Num::ZERO);
        }
        self.definitions.retain(|it| is_kept[it.0]);
        self.hulls.retain(|it| is_kept[it.0]);
        self.stairs.retain(|it| is_kept[it.0]);
        self.lookups.retain(|unknown, _| is_kept[*unknown]);
        self.derived.retain(|_, form| form.terms.iter().all(|term| is_kept[term.0]));
        self.regions.retain(|it| is_kept[it.unknowns()].contains(&true));
        self.is_kept = is_kept;
    }

    /// The nodes whose sum over its region is read, each with that unknown.
    pub(in crate::engine::logic) fn sums_read(
        &self,
        regions: &super::Regions,
    ) -> impl Iterator<Item = (usize, usize)> {
        regions.unknowns().enumerate().filter(|(_, sum)| self.is_kept.get(*sum) != Some(&false))
    }
}
