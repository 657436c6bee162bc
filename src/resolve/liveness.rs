//! Finds the last use of each variable, where its value can be moved rather than shared.
//!
//! A collection is only changed in place while nothing else holds it, so `x = f(x)` would copy
//! on every pass if `x` kept its reference during the call. The tree is walked backwards.

use rustc_hash::FxHashSet;

use super::Tables;
use crate::ir::{Clause, Comprehension, FnId, Kind, Node, Pattern, Place, Step, VarId};
use crate::runtime::stack::deeper;
use crate::syntax::ast::BinaryOp;
use crate::value::FieldName;

/// Past this many variables the sets cost more than the moves save, and nothing is moved.
const MOST_VARIABLES: usize = 2_000;

/// How many variables a list in `Later` holds at most, as they are searched often.
const MOST_FOLLOWED: usize = 16;

pub fn mark_last_uses(tables: &Tables, function: FnId, body: &mut Node) {
    if tables[function].frame_size() <= MOST_VARIABLES {
        Walk { tables, later: Later::default(), exits: Vec::new() }.node(body);
    }
}

/// What may happen after some point.
#[derive(Clone, Default)]
struct Later {
    /// The variables private to the frame that may still be read.
    read: FxHashSet<VarId>,
    /// The variables that outlive the frame, but will surely be assigned before any read.
    overwritten: Vec<VarId>,
    /// The variables of which no more than these fields may still be read.
    only_fields: Vec<(VarId, Vec<FieldName>)>,
}

impl Later {
    fn is_unread(&self, tables: &Tables, var: VarId) -> bool {
        if is_private(tables, var) {
            !self.read.contains(&var)
        } else {
            self.overwritten.contains(&var)
        }
    }

    /// The fields that may still be read; `None` if the whole may be.
    fn fields(&self, tables: &Tables, var: VarId) -> Option<&[FieldName]> {
        if self.is_unread(tables, var) {
            return Some(&[]);
        }
        self.only_fields.iter().find(|(other, _)| *other == var).map(|(_, fields)| &fields[..])
    }

    fn or(&mut self, tables: &Tables, other: &Later) {
        let mut vars: Vec<VarId> =
            self.only_fields.iter().chain(&other.only_fields).map(|(var, _)| *var).collect();
        vars.sort_unstable();
        vars.dedup();
        let either = |var| {
            let (ours, theirs) = (self.fields(tables, var)?, other.fields(tables, var)?);
            let more = theirs.iter().filter(|field| !ours.contains(field));
            Some((var, ours.iter().chain(more).copied().collect()))
        };
        self.only_fields = vars.into_iter().filter_map(either).collect();
        self.read.extend(&other.read);
        self.overwritten.retain(|var| other.overwritten.contains(var));
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Return,
    /// Serves `break` and `continue`.
    Loop,
    OptionalChain,
}

struct Walk<'a> {
    tables: &'a Tables,
    later: Later,
    /// What follows each enclosing construct that can be left early.
    exits: Vec<(Exit, Later)>,
}

fn is_private(tables: &Tables, var: VarId) -> bool {
    !tables[var].is_global() && !tables[var].is_shared()
}

impl Walk<'_> {
    fn is_private(&self, var: VarId) -> bool {
        is_private(self.tables, var)
    }

    fn or(&mut self, other: &Later) {
        self.later.or(self.tables, other);
    }

    fn read_place(&mut self, place: &mut Place) {
        let fields = self.later.fields(self.tables, place.var).map(<[FieldName]>::to_vec);
        place.is_last_use = self.read(place.var);
        if let (Some(mut fields), Some(&(Step::Field(name), _))) = (fields, place.steps.first())
            && self.later.only_fields.len() < MOST_FOLLOWED
        {
            if !fields.contains(&name) {
                place.is_last_use_of_field = true;
                fields.push(name);
            }
            self.later.only_fields.push((place.var, fields));
        }
    }

    /// Gives whether this read is the last.
    fn read(&mut self, var: VarId) -> bool {
        self.later.only_fields.retain(|(other, _)| *other != var);
        if self.is_private(var) {
            return self.later.read.insert(var);
        }
        let before = self.later.overwritten.len();
        self.later.overwritten.retain(|&other| other != var);
        self.later.overwritten.len() < before
    }

    fn assign(&mut self, var: VarId) {
        if self.is_private(var) {
            self.later.read.remove(&var);
        } else if self.later.overwritten.len() < MOST_FOLLOWED
            && !self.later.overwritten.contains(&var)
        {
            self.later.overwritten.push(var);
        }
    }

    fn bind(&mut self, pattern: &Pattern) {
        pattern.each_var(&mut |var| {
            self.later.read.remove(&var);
        });
    }

    fn after(&self, exit: Exit) -> Later {
        let found = self.exits.iter().rfind(|(kind, _)| *kind == exit);
        found.map(|(_, later)| later.clone()).unwrap_or_default()
    }

    fn within(&mut self, exit: Exit, work: impl FnOnce(&mut Self)) {
        self.exits.push((exit, self.later.clone()));
        work(self);
        self.exits.pop();
    }

    /// For code that may be skipped.
    fn maybe(&mut self, work: impl FnOnce(&mut Self)) {
        let skipped = self.later.clone();
        work(self);
        self.or(&skipped);
    }

    /// Counts every outer variable that a loop mentions as read after each of its passes.
    fn repeat<'n>(&mut self, parts: impl IntoIterator<Item = &'n Node>, patterns: &[&Pattern]) {
        let (mut mentioned, mut inner) = (Vec::new(), FxHashSet::default());
        for pattern in patterns {
            pattern.each_var(&mut |var| inner.extend([var]));
        }
        for part in parts {
            part.each(|node| {
                mentioned.extend(node.place().map(|place| place.var));
                mentioned.extend(self.captures(node));
                each_declared(node, &mut |var| inner.extend([var]));
            });
        }
        self.later.overwritten.retain(|var| !mentioned.contains(var));
        self.later.only_fields.retain(|(var, _)| !mentioned.contains(var));
        mentioned.retain(|&var| self.is_private(var) && !inner.contains(&var));
        self.later.read.extend(mentioned);
    }

    fn captures(&self, node: &Node) -> impl Iterator<Item = VarId> + use<'_> {
        let captures = match node.kind {
            Kind::Closure(function) | Kind::CallFn { function, .. } => {
                &self.tables[function].captures[..]
            }
            _ => &[],
        };
        captures.iter().copied()
    }

    fn node(&mut self, node: &mut Node) {
        if self.tables.has_effects(node) {
            self.later.overwritten.retain(|&var| !self.tables[var].captured);
            self.later.only_fields.retain(|(var, _)| !self.tables[*var].captured);
        }
        for var in self.captures(node).collect::<Vec<_>>() {
            self.read(var);
        }
        deeper(|| {
            if !self.control_flow(&mut node.kind) {
                self.own_step(&mut node.kind);
                node.children_mut().into_iter().rev().for_each(|child| self.node(child));
            }
        });
    }

    /// What a node does once its children are evaluated.
    fn own_step(&mut self, kind: &mut Kind) {
        match kind {
            Kind::Read(place) => self.read_place(place),
            Kind::Assign { place: Place { var, steps, .. }, op: None, .. } if steps.is_empty() => {
                self.assign(*var);
            }
            Kind::Take(place) | Kind::Assign { place, .. } | Kind::Change { place, .. } => {
                self.read(place.var);
            }
            Kind::Let(pattern, _) => self.bind(pattern),
            Kind::Return(_) => self.later = self.after(Exit::Return),
            Kind::Break | Kind::Continue => self.later = self.after(Exit::Loop),
            Kind::Optional(_) => {
                let skipped = self.after(Exit::OptionalChain);
                self.or(&skipped);
            }
            _ => {}
        }
    }

    /// Walks a node whose children do not simply run in order, and gives whether it was one.
    fn control_flow(&mut self, kind: &mut Kind) -> bool {
        match kind {
            Kind::And(left, right)
            | Kind::Or(left, right)
            | Kind::Binary(BinaryOp::Coalesce, left, right) => {
                self.maybe(|walk| walk.node(right));
                self.node(left);
            }
            Kind::Compare(first, links) => {
                links
                    .iter_mut()
                    .rev()
                    .for_each(|(_, operand)| self.maybe(|walk| walk.node(operand)));
                self.node(first);
            }
            Kind::Default(_, value) => self.maybe(|walk| walk.node(value)),
            Kind::Returnable(body) => self.within(Exit::Return, |walk| walk.node(body)),
            Kind::OptionalChain(chain) => self.within(Exit::OptionalChain, |walk| walk.node(chain)),
            Kind::If { branches, otherwise } => {
                let after = self.later.clone();
                self.node(otherwise);
                for (condition, body) in branches.iter_mut().rev() {
                    self.branch(&after, body);
                    self.node(condition);
                }
            }
            Kind::Match { subject, arms } => {
                let after = self.later.clone();
                for arm in arms.iter_mut().rev() {
                    self.branch(&after, &mut arm.body);
                    arm.guard.iter_mut().for_each(|guard| self.maybe(|walk| walk.node(guard)));
                    self.bind(&arm.pattern);
                }
                self.node(subject);
            }
            Kind::For { pattern, items, body } => {
                self.repeat([&**body], &[pattern]);
                self.maybe(|walk| walk.within(Exit::Loop, |walk| walk.node(body)));
                self.bind(pattern);
                self.node(items);
            }
            Kind::While { condition, body } => {
                self.repeat([&**condition, &**body], &[]);
                self.maybe(|walk| walk.within(Exit::Loop, |walk| walk.node(body)));
                self.node(condition);
            }
            Kind::Comprehension(comprehension) => self.comprehension(comprehension),
            _ => return false,
        }
        true
    }

    /// One way to go on, which is followed by `after`; the other ways are already in `later`.
    fn branch(&mut self, after: &Later, body: &mut Node) {
        let others = std::mem::replace(&mut self.later, after.clone());
        self.node(body);
        self.or(&others);
    }

    fn comprehension(&mut self, Comprehension { clauses, item, .. }: &mut Comprehension) {
        // What may follow a pass of each clause: the next pass of any loop up to it, or the end.
        let mut following = Vec::new();
        for (i, clause) in clauses.iter().enumerate() {
            following.push(self.later.clone());
            if let Clause::For(..) = clause {
                let (mut parts, mut patterns) = (vec![&*item], Vec::new());
                for (j, inner) in clauses.iter().enumerate().skip(i) {
                    let (Clause::For(_, node) | Clause::If(node) | Clause::Let(_, node)) = inner;
                    parts.extend((j > i).then_some(node));
                    if let Clause::For(pattern, _) | Clause::Let(pattern, _) = inner {
                        patterns.push(pattern);
                    }
                }
                self.repeat(parts, &patterns);
            }
        }
        self.node(item);
        for (clause, skipped) in clauses.iter_mut().zip(following).rev() {
            if !matches!(clause, Clause::Let(..)) {
                self.or(&skipped);
            }
            if let Clause::For(pattern, _) | Clause::Let(pattern, _) = clause {
                self.bind(pattern);
            }
            let (Clause::For(_, node) | Clause::If(node) | Clause::Let(_, node)) = clause;
            self.node(node);
        }
    }
}

/// The variables that this node itself declares.
fn each_declared(node: &Node, visit: &mut impl FnMut(VarId)) {
    match &node.kind {
        Kind::Let(pattern, _) | Kind::For { pattern, .. } => pattern.each_var(visit),
        Kind::Match { arms, .. } => arms.iter().for_each(|arm| arm.pattern.each_var(visit)),
        Kind::Comprehension(comprehension) => {
            for clause in &comprehension.clauses {
                if let Clause::For(pattern, _) | Clause::Let(pattern, _) = clause {
                    pattern.each_var(visit);
                }
            }
        }
        _ => {}
    }
}
