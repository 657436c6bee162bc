//! Walking backwards through branches and loops.

use rustc_hash::FxHashSet;

use super::liveness::LiveSet;
use super::{Exit, Walk};
use crate::analyse::{Variables, effects_of};
use crate::ir::{
    Clause, Comprehension, Effects, Key, Kind, NewField, Node, Pattern, VarId, access, call,
    operation,
};
use crate::optimise::paths::Path;
use crate::syntax::ast::{BinaryOp, CompareOp};

impl<'a> Walk<'a> {
    /// Counts every outer variable that a loop uses as read after each of its passes, and gives
    /// all the variables that it uses.
    fn repeat(&mut self, parts: &[&Node], patterns: &[&Pattern]) -> FxHashSet<VarId> {
        let Effects { reads, writes: changed, .. } = effects_of(self.tables, parts.iter().copied());
        let Variables { mut used, declared: inner } = Variables::of(self.tables, patterns, parts);
        used.extend(reads.iter().chain(&changed));
        self.live.forget_indices(|var| changed.contains(&var) || inner.contains(&var));
        for &var in &used {
            if !(inner.contains(&var) && self.tables[var].is_private()) {
                self.look_at(var, Path::WHOLE);
            }
        }
        used.extend(inner);
        used
    }

    /// Any pass of a loop may be followed by one that leaves it, and so by what comes after that.
    fn allow_for_exits(&mut self, a_loop: &Node) {
        if a_loop.returns() {
            self.maybe(|walk| walk.jump(Exit::Return));
        }
        if a_loop.breaks_out() {
            self.maybe(|walk| walk.jump(Exit::Loop));
        }
    }

    /// Walks one pass of a loop. What was dead before the loop is let go of there, not each time.
    fn passes(&mut self, parts: &[&Node], patterns: &[&Pattern], walk: impl FnOnce(&mut Self)) {
        let used = self.repeat(parts, patterns);
        let inside =
            self.worth_releasing.iter().copied().filter(|var| used.contains(var)).collect();
        let outer = std::mem::replace(&mut self.worth_releasing, inside);
        let was_in_loop = std::mem::replace(&mut self.in_loop, true);
        walk(self);
        (self.worth_releasing, self.in_loop) = (outer, was_in_loop);
    }

    /// Walks a node whose children do not simply run in order, and gives whether it was one.
    pub(super) fn control_flow(&mut self, node: &'a Node) -> bool {
        if node.is_loop() {
            self.allow_for_exits(node);
        }
        match &node.kind {
            Kind::And(left, right)
            | Kind::Or(left, right)
            | Kind::Binary(BinaryOp::Coalesce, left, right) => {
                self.maybe(|walk| walk.node(right));
                self.node(left);
            }
            Kind::Compare(first, links) => {
                for (at, (op, operand)) in links.iter().enumerate().rev() {
                    match (at, operand.variable()) {
                        // `in` only looks at a collection where it lies.
                        (0, Some(var)) if matches!(op, CompareOp::In | CompareOp::NotIn) => {
                            self.look_at(var, Path::WHOLE);
                        }
                        (0, _) => self.node(operand),
                        _ => self.maybe(|walk| walk.node(operand)),
                    }
                }
                self.node(first);
            }
            Kind::Default(parameter, value) => {
                self.maybe(|walk| walk.node(value));
                self.look_at(*parameter, Path::WHOLE);
            }
            Kind::Returnable(body) => self.within(Exit::Return, body),
            Kind::OptionalChain(chain) => self.within(Exit::OptionalChain, chain),
            Kind::If { branches, otherwise } => {
                let after = self.live.clone();
                self.node(otherwise);
                for (condition, body) in branches.iter().rev() {
                    self.branch(&after, body);
                    self.node(condition);
                }
            }
            Kind::Match { subject, arms } => {
                let after = self.live.clone();
                for (at, arm) in arms.iter().enumerate().rev() {
                    // No arm after the last is an error, which reads nothing.
                    if at + 1 == arms.len() {
                        self.node(&arm.body);
                    } else {
                        self.branch(&after, &arm.body);
                    }
                    arm.guard.iter().for_each(|guard| self.maybe(|walk| walk.node(guard)));
                    self.bind(&arm.pattern);
                }
                self.node(subject);
            }
            Kind::For { pattern, items, body } => {
                self.each_pass(pattern, body, &[]);
                self.node(items);
            }
            Kind::ForInout(each) => {
                let changed: Vec<VarId> = each.changed.iter().map(|(var, _)| *var).collect();
                self.each_pass(&each.pattern, &each.body, &changed);
            }
            Kind::While { condition, body } => self.passes(&[condition, body], &[], |walk| {
                walk.maybe(|walk| walk.within(Exit::Loop, body));
                walk.node(condition);
            }),
            Kind::Comprehension(comprehension) => self.comprehension(comprehension),
            Kind::Lend(lend) => {
                let borrowers: Vec<VarId> = lend.loans.iter().map(|(_, var)| *var).collect();
                lend.loans.iter().for_each(|(place, _)| self.change(place));
                self.lending(&borrowers, |walk| walk.node(&lend.body));
                borrowers.iter().for_each(|&var| self.declare(var));
                lend.loans.iter().for_each(|(place, _)| self.change(place));
                node.children().into_iter().rev().skip(1).for_each(|index| self.node(index));
            }
            Kind::Fused { fast, plain, .. } => {
                self.give_up_inputs(node, plain);
                self.maybe(|walk| walk.node(plain));
                self.node(fast);
            }
            Kind::Updated(base, fields)
                if base.is_leaf() && fields.iter().all(|it| it.value.is_leaf()) =>
            {
                self.update(node, base, fields);
            }
            Kind::Return(value) => {
                self.jump(Exit::Return);
                self.node(value);
            }
            Kind::Break | Kind::Continue => self.jump(Exit::Loop),
            Kind::Optional(base) => {
                self.maybe(|walk| walk.jump(Exit::OptionalChain));
                self.node(base);
            }
            Kind::Let(..)
            | Kind::Is(..)
            | Kind::Solve(_)
            | Kind::NewCache(_)
            | Kind::StopItems
            | operation!()
            | access!()
            | call!() => return false,
        }
        true
    }

    /// A record that is moved into its update no longer needs the fields that are replaced.
    fn update(&mut self, node: &'a Node, base: &Node, fields: &'a [NewField]) {
        self.release_for(node, true);
        node.children().into_iter().rev().for_each(|child| self.node(child));
        let is_moved = self.marks.last_uses.contains(&(&raw const *base));
        let Some(var) = base.variable().filter(|_| is_moved) else { return };
        for NewField { access, .. } in fields {
            if matches!(access.key, Key::Field(name) if name.axis().is_none()) {
                self.live.overwrite(var, Path::of(var, std::slice::from_ref(access)), true);
            }
        }
    }

    fn lending(&mut self, vars: &[VarId], work: impl FnOnce(&mut Self)) {
        vars.iter().for_each(|&var| self.live.read(var, Path::WHOLE));
        self.lent.extend(vars);
        work(self);
        self.lent.truncate(self.lent.len() - vars.len());
    }

    fn each_pass(&mut self, pattern: &Pattern, body: &'a Node, given_back: &[VarId]) {
        self.passes(&[body], &[pattern], |walk| {
            walk.maybe(|walk| {
                walk.lending(given_back, |walk| walk.within(Exit::Loop, body));
                walk.bind(pattern);
            });
        });
    }

    /// One way to go on, which is followed by `after`; the other ways are already in `live`.
    fn branch(&mut self, after: &LiveSet<'a>, body: &'a Node) {
        let others = std::mem::replace(&mut self.live, after.clone());
        self.node(body);
        self.or(&others);
    }

    fn comprehension(&mut self, Comprehension { clauses, item, .. }: &'a Comprehension) {
        // What may follow a pass of each clause: the next pass of any loop up to it, or the end.
        let mut following = Vec::new();
        for (at, clause) in clauses.iter().enumerate() {
            following.push(self.live.clone());
            if let Clause::For(..) = clause {
                let parts: Vec<&Node> =
                    clauses[at + 1..].iter().map(Clause::node).chain([item]).collect();
                let patterns: Vec<&Pattern> =
                    clauses[at..].iter().filter_map(Clause::pattern).collect();
                self.repeat(&parts, &patterns);
            }
        }
        let was_in_loop = std::mem::replace(&mut self.in_loop, true);
        self.node(item);
        for (clause, skipped) in clauses.iter().zip(following).rev() {
            if !matches!(clause, Clause::Let(..)) {
                self.or(&skipped);
            }
            clause.pattern().into_iter().for_each(|pattern| self.bind(pattern));
            self.node(clause.node());
        }
        self.in_loop = was_in_loop;
    }
}
