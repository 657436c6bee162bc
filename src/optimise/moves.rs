//! Moves a value out of a variable at its last use, and lets go of what is dead before a change.
//!
//! A collection is only changed in place while nothing else holds it, so `x = f(x)` would copy on
//! every pass if `x` kept its reference during the call. The tree is walked backwards.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analyse::liveness::{Later, Path};
use crate::analyse::sharing::{Kin, each_source, grows};
use crate::analyse::{Effect, each_effect};
use crate::ir::{
    Access, Clause, Comprehension, Effects, FnId, Key, Kind, Node, Pattern, Place, Tables, VarId,
};
use crate::runtime::stack::deeper;
use crate::syntax::ast::{BinaryOp, CompareOp};

/// Past this many variables the sets cost more than the moves save, and nothing is moved.
const MOST_VARIABLES: usize = 2_000;

/// Nodes are known by their addresses, which hold until the marks are made.
type Address = *const Node;

#[derive(Default)]
struct Marks {
    last_uses: FxHashSet<Address>,
    /// What a node should let go of before it changes a collection.
    releases: FxHashMap<Address, Vec<Place>>,
    /// The variables that may still hold a value after its last read, and so are worth releasing.
    lingering: FxHashSet<VarId>,
}

pub fn mark(tables: &Tables, function: FnId, body: &mut Node) {
    if tables[function].frame_size() > MOST_VARIABLES {
        return;
    }
    let kin = Kin::of(tables, body);
    let walk = |lingering: &FxHashSet<VarId>| {
        let mut walk = Walk {
            tables,
            kin: &kin,
            worth_releasing: lingering.iter().copied().collect(),
            later: Later::nothing(tables),
            exits: Vec::new(),
            lent: Vec::new(),
            in_loop: false,
            marks: Marks::default(),
        };
        walk.worth_releasing.sort_unstable();
        walk.node(body);
        walk.marks
    };
    let mut marks = walk(&FxHashSet::default());
    if !marks.lingering.is_empty() && tables[function].effects.grows {
        marks = walk(&marks.lingering);
    }
    body.each_mut(&mut |node| {
        let address: Address = node;
        if let Kind::Read(place) = &mut node.kind {
            place.is_last_use = marks.last_uses.contains(&address);
        }
        if let Some(places) = marks.releases.remove(&address) {
            release_before(tables, node, places);
        }
    });
}

/// The places are let go of once the node's operands are evaluated, or before a loop starts.
fn release_before(tables: &Tables, node: &mut Node, places: Vec<Place>) {
    let changes_no_var = |effects: &Effects| effects.writes.is_empty();
    let needs_value = match &node.kind {
        Kind::Binary(..) => true,
        Kind::CallFn { function, args, .. } => {
            args.len() == 1 && changes_no_var(&tables[*function].effects)
        }
        Kind::CallValue { args, .. } => args.len() == 1 && changes_no_var(&tables.indirect),
        _ => false,
    };
    let release = |value: Node| {
        let span = value.span.clone();
        Kind::Release { places, value: Box::new(value), needs_value }.at(&span)
    };
    let takes_operands = match &node.kind {
        Kind::Change { args, .. } | Kind::CallFn { args, .. } => !args.is_empty(),
        _ => !starts_afresh(node),
    };
    if takes_operands && let Some(last) = node.children_mut().pop() {
        *last = release(last.take());
    } else {
        node.precede_with(vec![release(Node::none(&node.span))]);
    }
}

/// Whether its children are no operands, but code that runs after it has begun.
fn starts_afresh(node: &Node) -> bool {
    matches!(node.kind, Kind::For { .. } | Kind::While { .. } | Kind::Lend(_))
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
    kin: &'a Kin,
    /// The lingering variables that may have got a value since the innermost loop last came round.
    worth_releasing: Vec<VarId>,
    later: Later<'a>,
    /// What follows each enclosing construct that can be left early.
    exits: Vec<(Exit, Later<'a>)>,
    /// The variables whose values are given back, however the code is left.
    lent: Vec<VarId>,
    in_loop: bool,
    marks: Marks,
}

impl<'a> Walk<'a> {
    fn node(&mut self, node: &'a Node) {
        deeper(|| {
            if self.control_flow(node) {
                let changes =
                    starts_afresh(node) && node.any(&mut |inner| grows(self.tables, inner));
                return self.release_for(node, changes);
            }
            self.own_step(node);
            self.release_for(node, grows(self.tables, node));
            for child in node.children().into_iter().rev() {
                self.node(child);
            }
        });
    }

    /// What a node does once its children are evaluated.
    fn own_step(&mut self, node: &'a Node) {
        match &node.kind {
            Kind::Read(place) if place.path.is_empty() => {
                if self.later.is_dead(place.var, Path::WHOLE) {
                    self.marks.last_uses.insert(node);
                }
                self.later.read(place.var, Path::WHOLE);
            }
            Kind::Assign { place, op: None, value } => {
                self.later.forget_indices(|var| var == place.var);
                let mut path = Path::of(place.var, &place.path);
                if !place.path.is_empty() {
                    let changed = self.tables.effects_of([&**value]).writes;
                    path.forget(|var| changed.contains(&var));
                    self.note_if_dead(place.var);
                }
                self.later.overwrite(place.var, path, path.steps.len() == place.path.len());
            }
            Kind::Read(place) => self.look_at(place.var, Path::of(place.var, &place.path)),
            Kind::Assign { place, .. } | Kind::Change { place, .. } => self.change(place),
            Kind::Let(pattern, _) | Kind::Is(_, pattern) => self.bind(pattern),
            Kind::Return(_) => self.jump(Exit::Return),
            Kind::Break | Kind::Continue => self.jump(Exit::Loop),
            Kind::Optional(_) => self.maybe(|walk| walk.jump(Exit::OptionalChain)),
            _ => self.calls(node),
        }
    }

    fn calls(&mut self, node: &Node) {
        let mut called = Effects::default();
        each_effect(self.tables, node, &mut |effect| self.tables.add_effect(&mut called, effect));
        if !called.writes.is_empty() {
            self.later.forget_indices(|var| called.writes.contains(&var));
        }
        // A function has its own copy of a private variable, which `captures` accounts for.
        let reached = called.reads.iter().chain(&called.writes);
        let reached = reached.filter(|&&var| !self.tables[var].is_private());
        let captures = node.function().into_iter().flat_map(|it| &self.tables[it].captures);
        for &var in reached.chain(captures) {
            self.look_at(var, Path::WHOLE);
        }
    }

    /// A read that leaves the variable as it is.
    fn look_at(&mut self, var: VarId, path: Path<'a>) {
        self.note_if_dead(var);
        self.later.read(var, path);
    }

    fn change(&mut self, place: &'a Place) {
        self.later.forget_indices(|var| var == place.var);
        let mut path = Path::of(place.var, &place.path);
        // Its indices were evaluated before its operands, which may have changed them.
        path.forget(|var| self.tables[var].mutable);
        self.look_at(place.var, path);
    }

    fn note_if_dead(&mut self, var: VarId) {
        if self.later.is_dead(var, Path::WHOLE) {
            self.marks.lingering.insert(var);
        }
    }

    fn bind(&mut self, pattern: &Pattern) {
        pattern.each_var(&mut |var| self.declare(var));
    }

    fn declare(&mut self, var: VarId) {
        self.later.forget_indices(|other| other == var);
        // Closures may still hold the cell of a shared variable's earlier life.
        if self.tables[var].is_private() {
            self.note_if_dead(var);
            self.later.overwrite(var, Path::WHOLE, true);
        } else {
            self.later.read(var, Path::WHOLE);
        }
        if !self.in_loop {
            self.worth_releasing.retain(|&other| other != var);
        }
    }

    /// Has a node that `changes` a collection let go of whatever else is dead and may hold it.
    fn release_for(&mut self, node: &'a Node, changes: bool) {
        if !changes {
            return;
        }
        let mut groups: Vec<VarId> = Vec::new();
        let mut add = |var| groups.push(self.kin.group(var));
        let mut add_changed = |node: &Node| {
            each_effect(self.tables, node, &mut |effect| match effect {
                Effect::Writes(var) => add(var),
                Effect::Calls(function) => {
                    self.tables[function].effects.writes.iter().for_each(|&it| add(it));
                }
                _ => {}
            });
        };
        if starts_afresh(node) {
            node.each(add_changed);
        } else {
            add_changed(node);
        }
        let operands = if node.place().is_some() || starts_afresh(node) {
            Vec::new()
        } else {
            node.children().into_vec()
        };
        operands.iter().for_each(|operand| each_source(operand, &mut add));

        let wholes = self.worth_releasing.iter().map(|&var| (var, Path::WHOLE));
        let taken = operands.iter().filter_map(|operand| match &operand.kind {
            Kind::Read(place) if !place.path.is_empty() => {
                Some((place.var, Path::of(place.var, &place.path)))
            }
            _ => None,
        });
        let taken = taken
            .filter(|(_, path)| !path.steps.is_empty() && path.steps.iter().all(Access::is_fixed));
        let mut dead: Vec<(VarId, Path)> = Vec::new();
        for (var, path) in wholes.chain(self.later.overwritten()).chain(taken) {
            let is_new = !dead.iter().any(|(other, outer)| *other == var && outer.holds(path));
            if is_new
                && path.is_known()
                && groups.contains(&self.kin.group(var))
                && self.later.is_dead(var, path)
            {
                dead.push((var, path));
            }
        }
        // The indices are evaluated again, so what they read stays, and nothing of it is moved.
        for index in dead.iter().flat_map(|(_, path)| path.steps).filter_map(Access::index) {
            index.each(|part| {
                part.place().into_iter().for_each(|it| self.later.read(it.var, Path::WHOLE));
            });
        }
        dead.retain(|&(var, path)| self.later.is_dead(var, path));
        dead.sort_by_key(|(var, _)| *var);
        let places = dead.iter().map(|(var, path)| Place {
            path: path.steps.to_vec(),
            ..Place::whole(*var, &node.span)
        });
        if !dead.is_empty() {
            self.marks.releases.insert(node, places.collect());
        }
    }

    fn or(&mut self, other: &Later<'a>) {
        self.later.or(other, |var| self.marks.lingering.extend([var]));
    }

    fn jump(&mut self, exit: Exit) {
        let found = self.exits.iter().rfind(|(kind, _)| *kind == exit);
        self.later = found.map_or_else(|| Later::nothing(self.tables), |(_, later)| later.clone());
        self.lent.iter().for_each(|&var| self.later.read(var, Path::WHOLE));
    }

    fn within(&mut self, exit: Exit, node: &'a Node) {
        self.exits.push((exit, self.later.clone()));
        self.node(node);
        self.exits.pop();
    }

    /// For code that may be skipped.
    fn maybe(&mut self, work: impl FnOnce(&mut Self)) {
        let skipped = self.later.clone();
        work(self);
        self.or(&skipped);
    }

    /// Counts every outer variable that a loop uses as read after each of its passes, and gives
    /// all the variables that it uses.
    fn repeat(&mut self, parts: &[&Node], patterns: &[&Pattern]) -> FxHashSet<VarId> {
        let Effects { reads: mut used, writes: changed, .. } =
            self.tables.effects_of(parts.iter().copied());
        let mut inner = FxHashSet::default();
        patterns.iter().for_each(|pattern| pattern.each_var(&mut |var| inner.extend([var])));
        for part in parts {
            part.each(|node| {
                used.extend(node.place().map(|place| place.var));
                used.extend(node.function().into_iter().flat_map(|it| &self.tables[it].captures));
                node.each_declared(&mut |var| inner.extend([var]));
            });
        }
        used.extend(&changed);
        self.later.forget_indices(|var| changed.contains(&var) || inner.contains(&var));
        for &var in &used {
            if !(inner.contains(&var) && self.tables[var].is_private()) {
                self.look_at(var, Path::WHOLE);
            }
        }
        used.extend(inner);
        used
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
    fn control_flow(&mut self, node: &'a Node) -> bool {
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
                let after = self.later.clone();
                self.node(otherwise);
                for (condition, body) in branches.iter().rev() {
                    self.branch(&after, body);
                    self.node(condition);
                }
            }
            Kind::Match { subject, arms } => {
                let after = self.later.clone();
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
            Kind::Shortcut { fast, plain } => {
                self.maybe(|walk| walk.node(plain));
                self.node(fast);
            }
            Kind::Updated(base, fields)
                if base.is_leaf() && fields.iter().all(|it| it.value.is_leaf()) =>
            {
                self.release_for(node, true);
                node.children().into_iter().rev().for_each(|child| self.node(child));
                let is_moved = self.marks.last_uses.contains(&(&raw const **base));
                if let Some(var) = base.variable().filter(|_| is_moved) {
                    for field in fields.iter().filter(
                        |it| matches!(it.access.key, Key::Field(name) if name.axis().is_none()),
                    ) {
                        self.later.overwrite(
                            var,
                            Path::of(var, std::slice::from_ref(&field.access)),
                            true,
                        );
                    }
                }
            }
            _ => return false,
        }
        true
    }

    fn lending(&mut self, vars: &[VarId], work: impl FnOnce(&mut Self)) {
        vars.iter().for_each(|&var| self.later.read(var, Path::WHOLE));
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

    /// One way to go on, which is followed by `after`; the other ways are already in `later`.
    fn branch(&mut self, after: &Later<'a>, body: &'a Node) {
        let others = std::mem::replace(&mut self.later, after.clone());
        self.node(body);
        self.or(&others);
    }

    fn comprehension(&mut self, Comprehension { clauses, item, .. }: &'a Comprehension) {
        // What may follow a pass of each clause: the next pass of any loop up to it, or the end.
        let mut following = Vec::new();
        for (at, clause) in clauses.iter().enumerate() {
            following.push(self.later.clone());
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
