//! What running a node or a function may do, besides giving its value.

use rustc_hash::{FxHashMap, FxHashSet};

use super::sharing::{grows, is_plain_data};
use crate::ir::{
    Bounds, Effects, FnId, Kind, Memo, Node, Tables, VarId, access, binder, branch, jump, looping,
    operation,
};
use crate::library;
use crate::runtime::stack::deeper;
use crate::value::{Target, Value};

#[derive(Clone, Copy)]
pub enum Effect {
    Reads(VarId),
    Writes(VarId),
    Calls(FnId),
    /// It calls a function that is held as a value.
    CallsUnknown,
    ReachesOut,
}

/// The effects of a node itself, without those of its children.
pub fn each_effect(tables: &Tables, node: &Node, visit: &mut impl FnMut(Effect)) {
    node.changed_places().for_each(|place| visit(Effect::Writes(place.var)));
    match &node.kind {
        Kind::Read(place) if tables[place.var].mutable => visit(Effect::Reads(place.var)),
        Kind::CallFn { function, .. } => visit(Effect::Calls(*function)),
        Kind::CallValue { callee, .. } => calling(callee, visit),
        Kind::CallLibrary { overloads, .. } if overloads[0].builtin.reaches_out => {
            visit(Effect::ReachesOut);
        }
        Kind::CallLibrary { .. } => {
            called_arguments(node)
                .filter(|arg| !is_plain_data(arg))
                .for_each(|arg| calling(arg, visit));
        }
        Kind::Closure(_)
        | Kind::Sequence(_)
        | Kind::Lend(_)
        | operation!()
        | access!()
        | branch!()
        | looping!()
        | jump!()
        | binder!() => {}
    }
}

/// The arguments of a library call that may be or hold a function for it to call.
fn called_arguments(node: &Node) -> impl Iterator<Item = &Node> {
    let (overloads, args) = match &node.kind {
        Kind::CallLibrary { overloads, args } => (&overloads[..], &args[..]),
        _ => (&[][..], &[][..]),
    };
    let is_called = move |at| overloads.iter().any(|overload| overload.calls_argument(at));
    args.iter().enumerate().filter(move |(at, _)| is_called(*at)).map(|(_, arg)| arg)
}

fn calling(callee: &Node, visit: &mut impl FnMut(Effect)) {
    match &callee.kind {
        Kind::Closure(function) => visit(Effect::Calls(*function)),
        Kind::Const(Value::Function(function)) if let Target::Library(name) = function.target => {
            for overload in library::overloads(name)
                .filter(|overload| overload.reaches_out || overload.calls_back())
            {
                visit(if overload.reaches_out { Effect::ReachesOut } else { Effect::CallsUnknown });
            }
        }
        _ => visit(Effect::CallsUnknown),
    }
}

/// Whether a child is a function that a library call calls, and does not hand on.
pub fn is_callback(call: &Node, child: &Node) -> bool {
    child.is_function() && called_arguments(call).any(|it| std::ptr::eq(it, child))
}

/// Adds an effect, with all that a call leads to.
fn add_effect(tables: &Tables, effects: &mut Effects, effect: Effect) {
    match effect {
        Effect::Reads(var) => effects.reads.extend([var]),
        Effect::Writes(var) => effects.writes.extend([var]),
        Effect::Calls(function) => effects.include(&tables[function].effects, |_| true),
        Effect::CallsUnknown => effects.include(&tables.indirect, |_| true),
        Effect::ReachesOut => effects.reaches_out = true,
    }
}

/// Adds those of a node itself.
pub fn add_effects(tables: &Tables, effects: &mut Effects, node: &Node) {
    each_effect(tables, node, &mut |effect| add_effect(tables, effects, effect));
}

/// What the nodes may do, other than to the variables that they declare themselves.
pub fn effects_of<'n>(tables: &Tables, nodes: impl IntoIterator<Item = &'n Node>) -> Effects {
    let mut effects = tables.of_sequences.clone();
    let mut declared = FxHashSet::default();
    for node in nodes {
        node.each(|node| {
            add_effects(tables, &mut effects, node);
            node.each_declared(&mut |var| declared.extend([var]));
        });
    }
    declared.retain(|&var| !tables[var].is_global());
    effects.reads.retain(|var| !declared.contains(var));
    effects.writes.retain(|var| !declared.contains(var));
    effects
}

pub fn analyse(tables: &mut Tables, bodies: &[(FnId, Node)]) {
    let mut callers = FxHashMap::<FnId, Vec<FnId>>::default();
    for (function, body) in bodies {
        let memo = tables[*function].memo;
        let (remembers, remembers_globally) = (memo.is_some(), memo == Some(Memo::TopLevel));
        let mut own = Effects { remembers, remembers_globally, ..Effects::default() };
        body.each(|node| {
            own.grows |= grows(tables, node);
            each_effect(tables, node, &mut |effect| match effect {
                Effect::Calls(callee) => callers.entry(callee).or_default().push(*function),
                Effect::CallsUnknown => own.calls_unknown = true,
                Effect::Reads(var) | Effect::Writes(var) if tables.owns(*function, var) => {}
                _ => add_effect(tables, &mut own, effect),
            });
        });
        tables[*function].effects = own;
    }
    pass_to_callers(tables, &callers);
    for (function, _) in bodies {
        let Effects { reads, writes, .. } = &tables[*function].effects;
        tables[*function].var_used = reads.iter().chain(writes).min().copied();
    }
    add_indirect(tables, bodies);
    for (function, _) in bodies {
        if tables[*function].effects.calls_unknown {
            let indirect = tables.indirect.clone();
            tables[*function].effects.include(&indirect, |_| true);
        }
    }
    let of_sequences = effects_of_sequences(tables, bodies);
    tables.of_sequences.include(&of_sequences, |_| false);
}

fn pass_to_callers(tables: &mut Tables, callers: &FxHashMap<FnId, Vec<FnId>>) {
    let mut changed: Vec<FnId> = callers.keys().copied().collect();
    while let Some(callee) = changed.pop() {
        let effects = tables[callee].effects.clone();
        for &caller in callers.get(&callee).into_iter().flatten() {
            let mut known = std::mem::take(&mut tables[caller].effects);
            let before = known.size();
            known.include(&effects, |var| !tables.owns(caller, var));
            changed.extend((known.size() > before).then_some(caller));
            tables[caller].effects = known;
        }
    }
}

/// A call of a value may do what any function does that is ever held as one.
fn add_indirect(tables: &mut Tables, bodies: &[(FnId, Node)]) {
    fn visit(tables: &Tables, node: &Node, indirect: &mut Effects) {
        if node.is_function() {
            calling(node, &mut |effect| add_effect(tables, indirect, effect));
        }
        for child in node.children().into_iter().filter(|child| !is_callback(node, child)) {
            deeper(|| visit(tables, child, indirect));
        }
    }
    let mut indirect = std::mem::take(&mut tables.indirect);
    bodies.iter().for_each(|(_, body)| visit(tables, body, &mut indirect));
    if tables.is_open_ended {
        let is_reached = |&var: &VarId| tables[var].captured && tables[var].mutable;
        indirect.writes.extend((0..tables.variables.len()).map(VarId).filter(is_reached));
        (indirect.reaches_out, indirect.grows) = (true, true);
        (indirect.remembers, indirect.remembers_globally) = (true, true);
    }
    tables.indirect = indirect;
}

/// What the functions that a sequence may keep can do, if there is any sequence.
fn effects_of_sequences(tables: &Tables, bodies: &[(FnId, Node)]) -> Effects {
    let (mut has_sequence, mut kept) = (false, Effects::default());
    for (_, body) in bodies {
        body.each(|node| match &node.kind {
            Kind::Range(Bounds { end: None, .. }) => has_sequence = true,
            Kind::Sequence(function) => {
                has_sequence = true;
                add_effect(tables, &mut kept, Effect::Calls(*function));
            }
            Kind::CallLibrary { overloads, .. } if !overloads[0].builtin.reaches_out => {
                has_sequence |= overloads.iter().any(|overload| overload.builtin.starts_sequence());
                add_effects(tables, &mut kept, node);
            }
            _ => {}
        });
    }
    if has_sequence { kept } else { Effects::default() }
}
