//! Proves that a function reads nothing after it was moved or released.
//!
//! `moves` walks backwards and asks what will be read. This walks forwards, as the code runs, and
//! asks what is gone. The two share no code, so that one slip cannot fool both.

mod moved;

use rustc_hash::FxHashMap;

use crate::analyse::{add_effects, effects_of};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{
    Clause, Comprehension, Effects, Key, Kind, Node, Pattern, Place, Tables, VarId, access, call,
    operation,
};
use crate::runtime::stack::deeper;
use crate::syntax::ast::BinaryOp;
use crate::value::Fault;
use moved::{MovePath, MovedSet};

pub fn verify(tables: &Tables, body: &Node) -> Result<(), Diagnostic> {
    let mut walk = Walk {
        tables,
        moved: MovedSet::default(),
        after_a_pass: FxHashMap::default(),
        is_settled: false,
        exits: Vec::new(),
        in_fused: Vec::new(),
        fault: None,
    };
    while !walk.is_settled && walk.fault.is_none() {
        (walk.moved, walk.is_settled) = (MovedSet::default(), true);
        walk.node(body);
        // The rest of the script may read what is not the function's own.
        let outer = walk.moved.variables().filter(|&var| !tables[var].is_private()).min();
        outer.into_iter().for_each(|var| walk.read_whole(var, &body.span));
    }
    walk.fault.map_or(Ok(()), Err)
}

/// A way to leave code early.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Return,
    Break,
    Continue,
    OptionalChain,
    StopItems,
}

struct Walk<'a> {
    tables: &'a Tables,
    moved: MovedSet,
    /// What a loop may have lost when it comes round, by the address of its body or its items.
    after_a_pass: FxHashMap<*const Node, MovedSet>,
    /// False once one of those has grown, so that the function must be walked again.
    is_settled: bool,
    /// The jumps that have not yet met what they leave, each with what was gone at it.
    exits: Vec<(Exit, MovedSet)>,
    /// All that the fast side of each `Fused` around has given up at any point.
    in_fused: Vec<MovedSet>,
    fault: Option<Diagnostic>,
}

impl Walk<'_> {
    fn node(&mut self, node: &Node) {
        deeper(|| self.step(node));
    }

    #[expect(clippy::too_many_lines, reason = "it has an arm for each kind that branches")]
    fn step(&mut self, node: &Node) {
        match &node.kind {
            Kind::And(left, right)
            | Kind::Or(left, right)
            | Kind::Binary(BinaryOp::Coalesce, left, right) => {
                self.node(left);
                self.maybe(right);
            }
            Kind::Compare(first, links) => {
                self.node(first);
                self.node(&links[0].1);
                links[1..].iter().for_each(|(_, operand)| self.maybe(operand));
            }
            Kind::Default(parameter, value) => {
                self.read_whole(*parameter, &node.span);
                self.maybe(value);
            }
            Kind::If { branches, otherwise } => {
                let mut ends = MovedSet::default();
                for (condition, body) in branches {
                    self.node(condition);
                    self.branch(body, &mut ends);
                }
                self.node(otherwise);
                self.moved.include(&ends);
            }
            Kind::Match { subject, arms } => {
                let mut ends = MovedSet::default();
                self.node(subject);
                for arm in arms {
                    self.bind(&arm.pattern);
                    arm.guard.iter().for_each(|guard| self.maybe(guard));
                    self.branch(&arm.body, &mut ends);
                }
                self.moved = ends;
            }
            Kind::For { pattern, items, body } => {
                self.node(items);
                self.passes(body, &[], |walk| walk.bind(pattern));
            }
            Kind::ForInout(each) => {
                let given_back: Vec<VarId> = each.changed.iter().map(|(var, _)| *var).collect();
                self.read_whole(each.collection, &node.span);
                self.passes(&each.body, &given_back, |walk| walk.bind(&each.pattern));
            }
            Kind::While { condition, body } => self.passes(body, &[], |walk| walk.node(condition)),
            Kind::Comprehension(inner) => self.comprehension(inner),
            Kind::Returnable(body) => self.catching(Exit::Return, |walk| walk.node(body)),
            Kind::OptionalChain(chain) => {
                self.catching(Exit::OptionalChain, |walk| walk.node(chain));
            }
            Kind::Lend(lend) => {
                let children = node.children();
                children[..children.len() - 1].iter().for_each(|index| self.node(index));
                lend.loans.iter().for_each(|(place, _)| self.change(place));
                self.bind_all(node);
                let borrowers: Vec<VarId> = lend.loans.iter().map(|(_, var)| *var).collect();
                self.giving_back(&borrowers, &lend.body);
                lend.loans.iter().for_each(|(place, _)| self.change(place));
            }
            // The fast side may fail anywhere, and then the plain one runs.
            Kind::Fused { fast, plain, given_up, .. } => {
                given_up.iter().for_each(|place| self.indices(place));
                self.in_fused.push(self.moved.clone());
                self.node(fast);
                let anywhere = self.in_fused.pop().unwrap_or_default();
                let after_fast = std::mem::replace(&mut self.moved, anywhere);
                self.node(plain);
                self.moved.include(&after_fast);
            }
            // The fields that it replaces need not be there.
            Kind::Updated(base, fields) if let Some(var) = base.variable() => {
                let before = self.moved.clone();
                for field in fields {
                    if let Key::Field(name) = field.access.key {
                        self.moved.fill(&MovePath::field(var, name));
                    }
                }
                self.node(base);
                self.moved.include(&before);
                fields.iter().for_each(|field| self.node(&field.value));
            }
            Kind::Solve(solve) => {
                let children = node.children();
                children[..children.len() - 1].iter().for_each(|child| self.node(child));
                self.bind_all(node);
                self.node(&solve.body);
            }
            Kind::Return(value) => {
                self.node(value);
                self.jump(Exit::Return);
            }
            Kind::Break => self.jump(Exit::Break),
            Kind::Continue => self.jump(Exit::Continue),
            Kind::StopItems => self.jump(Exit::StopItems),
            Kind::Optional(base) => {
                self.node(base);
                self.exits.push((Exit::OptionalChain, self.moved.clone()));
            }
            Kind::Let(..)
            | Kind::Is(..)
            | Kind::NewCache(_)
            | operation!()
            | access!()
            | call!() => {
                node.children().into_iter().for_each(|child| self.node(child));
                self.own_step(node);
            }
        }
    }

    /// What a node does once its children have run in order.
    fn own_step(&mut self, node: &Node) {
        match &node.kind {
            Kind::Read(place) => {
                self.read(place);
                if place.is_last_use {
                    self.give_up(place);
                }
            }
            Kind::Release { places, .. } => {
                for place in places {
                    self.indices(place);
                    self.give_up(place);
                }
            }
            Kind::Assign { place, op: None, .. } if place.path.is_empty() => {
                self.moved.fill_whole(place.var);
                self.moved.forget(place.var);
            }
            Kind::Assign { place, op: None, .. } if self.moved.has_part_of(place.var) => {
                // Its indices were worked out first, and may no longer say the same.
                let changed = effects_of(self.tables, node.children()).writes;
                let mut filled = MovePath::of(place);
                filled.forget(|var| changed.contains(&var));
                self.moved.fill(&filled);
                self.change(place);
            }
            _ if let Some(place) = node.place() => self.change(place),
            _ => {
                self.bind_all(node);
                self.calls(node);
            }
        }
    }

    /// A function takes its captures with it, and reaches the other variables where they are.
    fn calls(&mut self, node: &Node) {
        let tables = self.tables;
        let mut called = Effects::default();
        add_effects(tables, &mut called, node);
        let reached = called.reads.union(&called.writes).filter(|&&var| !tables[var].is_private());
        let captures = node.function().into_iter().flat_map(|function| &tables[function].captures);
        reached.chain(captures).for_each(|&var| self.read_whole(var, &node.span));
        called.writes.iter().for_each(|&var| self.moved.forget(var));
    }

    fn read(&mut self, place: &Place) {
        if self.fault.is_none() && self.moved.touches(place) {
            let name = &self.tables[place.var].name;
            let message = format!("internal error: `{name}` may be read after it is let go of");
            self.fault = Some(Fault::internal(message).into_diagnostic().at(place.span()));
        }
    }

    fn read_whole(&mut self, var: VarId, span: &Span) {
        self.read(&Place::whole(var, span));
    }

    fn change(&mut self, place: &Place) {
        self.read(place);
        self.moved.forget(place.var);
    }

    fn indices(&mut self, place: &Place) {
        place.path.iter().filter_map(|step| step.index()).for_each(|index| self.node(index));
    }

    fn give_up(&mut self, place: &Place) {
        self.in_fused.iter_mut().chain([&mut self.moved]).for_each(|moved| moved.add(place));
    }

    fn bind_all(&mut self, node: &Node) {
        node.bindings().iter().for_each(|binding| self.bind(&binding.pattern));
    }

    fn bind(&mut self, pattern: &Pattern) {
        pattern.each_var(&mut |var| {
            // A function may still hold the cell of its earlier life.
            if self.tables[var].is_shared {
                self.read_whole(var, &pattern.span);
            }
            self.moved.fill_whole(var);
            self.moved.forget(var);
        });
    }

    fn maybe(&mut self, node: &Node) {
        let skipped = self.moved.clone();
        self.node(node);
        self.moved.include(&skipped);
    }

    /// Adds the end of one branch to `ends`, and goes on as if it were not taken.
    fn branch(&mut self, body: &Node, ends: &mut MovedSet) {
        let before = self.moved.clone();
        self.node(body);
        ends.include(&std::mem::replace(&mut self.moved, before));
    }

    fn jump(&mut self, exit: Exit) {
        self.exits.push((exit, std::mem::take(&mut self.moved)));
    }

    /// Walks code that this kind of jump leaves.
    fn catching(&mut self, exit: Exit, walk: impl FnOnce(&mut Self)) {
        let first = self.exits.len();
        walk(self);
        for (_, moved) in self.exits.extract_if(first.., |(kind, _)| *kind == exit) {
            self.moved.include(&moved);
        }
    }

    /// Walks code after which these variables are read, however it is left.
    fn giving_back(&mut self, vars: &[VarId], body: &Node) {
        let first = self.exits.len();
        self.node(body);
        if !vars.is_empty() {
            let at_the_end = self.moved.clone();
            self.exits[first..].iter().for_each(|(_, moved)| _ = self.moved.include(moved));
            vars.iter().for_each(|&var| self.read_whole(var, &body.span));
            self.moved = at_the_end;
        }
    }

    fn enter_loop(&mut self, key: &Node) {
        self.after_a_pass
            .get(&(&raw const *key))
            .into_iter()
            .for_each(|it| _ = self.moved.include(it));
    }

    fn come_round(&mut self, key: &Node) {
        self.is_settled &= !self.after_a_pass.entry(key).or_default().include(&self.moved);
    }

    /// A loop that may end before or after the `start` of any pass.
    fn passes(&mut self, body: &Node, given_back: &[VarId], start: impl FnOnce(&mut Self)) {
        self.enter_loop(body);
        start(self);
        let ended = self.moved.clone();
        self.catching(Exit::Break, |walk| {
            walk.catching(Exit::Continue, |walk| walk.giving_back(given_back, body));
            walk.come_round(body);
            walk.moved = ended;
        });
    }

    fn comprehension(&mut self, Comprehension { clauses, item, .. }: &Comprehension) {
        self.catching(Exit::StopItems, |walk| {
            // What is gone where each clause lets no more items through.
            let mut stops = Vec::new();
            for clause in clauses {
                walk.node(clause.node());
                if let Clause::For(_, items) = clause {
                    walk.enter_loop(items);
                }
                stops.push((!matches!(clause, Clause::Let(..))).then(|| walk.moved.clone()));
                clause.pattern().into_iter().for_each(|pattern| walk.bind(pattern));
            }
            walk.node(item);
            for (clause, stop) in clauses.iter().zip(stops).rev() {
                if let Clause::For(_, items) = clause {
                    walk.come_round(items);
                }
                stop.iter().for_each(|stop| _ = walk.moved.include(stop));
            }
        });
    }
}
