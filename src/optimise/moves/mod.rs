//! Moves a value out of a variable at its last use, and lets go of what is dead before a change.
//!
//! A collection is only changed in place while nothing else holds it, so `x = f(x)` would copy on
//! every pass if `x` kept its reference during the call. The tree is walked backwards.

mod aliases;
mod flow;
mod liveness;
mod releases;

use rustc_hash::{FxHashMap, FxHashSet};

use super::paths::Path;
use crate::analyse::sharing::{grows, remakes_items};
use crate::analyse::{add_effects, effects_of};
use crate::ir::{Effects, FnId, Kind, Node, Pattern, Place, Tables, VarId};
use crate::library::Overload;
use crate::runtime::stack::deeper;
use aliases::{AliasGroups, each_input};
use liveness::LiveSet;
use releases::{release_before, starts_afresh};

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
    let aliases = AliasGroups::of(tables, body);
    let walk = |lingering: &FxHashSet<VarId>| {
        let mut walk = Walk {
            tables,
            aliases: &aliases,
            worth_releasing: lingering.iter().copied().collect(),
            live: LiveSet::nothing(tables),
            exits: Vec::new(),
            lent: Vec::new(),
            in_loop: false,
            inputs: FxHashSet::default(),
            texts: FxHashSet::default(),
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

/// Takes back what `mark` did to this node.
pub fn unmark(node: &mut Node) {
    match &mut node.kind {
        Kind::Read(place) => place.is_last_use = false,
        Kind::Release { value, .. } => *node = value.take(),
        Kind::Fused { given_up, .. } => given_up.clear(),
        _ => {}
    }
}

/// The child that a node only reads as a text. Nothing is gained by moving it, and it is most often
/// the line of input that an error should show.
fn text_read_by(node: &Node) -> Option<&Node> {
    match &node.kind {
        Kind::CallLibrary { overloads, args } => {
            args.first().filter(|_| overloads.iter().all(Overload::reads_text))
        }
        _ => node.bindings().iter().find(|binding| binding.pattern.is_template())?.value,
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
    aliases: &'a AliasGroups,
    /// The lingering variables that may have got a value since the innermost loop last came round.
    worth_releasing: Vec<VarId>,
    live: LiveSet<'a>,
    /// What follows each enclosing construct that can be left early.
    exits: Vec<(Exit, LiveSet<'a>)>,
    /// The variables whose values are given back, however the code is left.
    lent: Vec<VarId>,
    in_loop: bool,
    /// The reads of collections whose items may then be changed.
    inputs: FxHashSet<Address>,
    /// The reads that are never moved; see `text_read_by`.
    texts: FxHashSet<Address>,
    marks: Marks,
}

impl<'a> Walk<'a> {
    fn node(&mut self, node: &'a Node) {
        deeper(|| {
            if remakes_items(self.tables, node) {
                each_input(node, &mut |read, _| self.inputs.extend([&raw const *read]));
            }
            self.texts.extend(text_read_by(node).map(std::ptr::from_ref));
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
                if self.live.is_dead(place.var, Path::WHOLE)
                    && !self.texts.contains(&(&raw const *node))
                {
                    self.marks.last_uses.insert(node);
                }
                self.live.read(place.var, Path::WHOLE);
            }
            Kind::Assign { place, op: None, value } => {
                self.live.forget_indices(|var| var == place.var);
                let mut path = Path::of(place.var, &place.path);
                if !place.path.is_empty() {
                    let changed = effects_of(self.tables, [&**value]).writes;
                    path.forget(|var| changed.contains(&var));
                    self.note_if_dead(place.var);
                }
                self.live.overwrite(place.var, path, path.steps.len() == place.path.len());
            }
            Kind::Read(place) => {
                if self.inputs.contains(&(&raw const *node)) {
                    self.release_aliases(node, &[self.aliases.group(place.var)], &[node]);
                }
                self.look_at(place.var, Path::of(place.var, &place.path));
            }
            _ if let Some(place) = node.place() => self.change(place),
            Kind::Let(pattern, _) | Kind::Is(_, pattern) => self.bind(pattern),
            _ => self.calls(node),
        }
    }

    fn calls(&mut self, node: &Node) {
        let mut called = Effects::default();
        add_effects(self.tables, &mut called, node);
        if !called.writes.is_empty() {
            self.live.forget_indices(|var| called.writes.contains(&var));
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
        self.live.read(var, path);
    }

    fn change(&mut self, place: &'a Place) {
        self.live.forget_indices(|var| var == place.var);
        let mut path = Path::of(place.var, &place.path);
        // Its indices were evaluated before its operands, which may have changed them.
        path.forget(|var| self.tables[var].mutable);
        self.look_at(place.var, path);
    }

    fn note_if_dead(&mut self, var: VarId) {
        if self.live.is_dead(var, Path::WHOLE) {
            self.marks.lingering.insert(var);
        }
    }

    fn bind(&mut self, pattern: &Pattern) {
        pattern.each_var(&mut |var| self.declare(var));
    }

    fn declare(&mut self, var: VarId) {
        self.live.forget_indices(|other| other == var);
        // Closures may still hold the cell of a shared variable's earlier life.
        if self.tables[var].is_private() {
            self.note_if_dead(var);
            self.live.overwrite(var, Path::WHOLE, true);
        } else {
            self.live.read(var, Path::WHOLE);
        }
        if !self.in_loop {
            self.worth_releasing.retain(|&other| other != var);
        }
    }

    fn or(&mut self, other: &LiveSet<'a>) {
        self.live.or(other, |var| self.marks.lingering.extend([var]));
    }

    fn jump(&mut self, exit: Exit) {
        let found = self.exits.iter().rfind(|(kind, _)| *kind == exit);
        self.live = found.map_or_else(|| LiveSet::nothing(self.tables), |(_, live)| live.clone());
        self.lent.iter().for_each(|&var| self.live.read(var, Path::WHOLE));
    }

    fn within(&mut self, exit: Exit, node: &'a Node) {
        self.exits.push((exit, self.live.clone()));
        self.node(node);
        self.exits.pop();
    }

    /// For code that may be skipped.
    fn maybe(&mut self, work: impl FnOnce(&mut Self)) {
        let skipped = self.live.clone();
        work(self);
        self.or(&skipped);
    }
}
