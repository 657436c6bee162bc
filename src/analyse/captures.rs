//! What each function takes from around it, which is only known once all are resolved.
//!
//! A call of a local `fn` hands it the locals it needs, so a caller captures all that its
//! callees do. No function refers to itself through a value, and so none is leaked.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Diagnostic;
use crate::ir::{FnId, Kind, Memo, Node, Pattern, Tables, VarId};

pub fn analyse(tables: &mut Tables, bodies: &[(FnId, Node)]) -> Vec<Diagnostic> {
    for (function, body) in bodies {
        note_mentions(tables, *function, body);
    }
    pass_to_namers(tables, bodies);
    bodies.iter().filter_map(|(function, _)| called_too_early(tables, *function)).collect()
}

/// Records what a function's own body mentions.
fn note_mentions(tables: &mut Tables, function: FnId, body: &Node) {
    let (mut mentions, mut names) = (Vec::new(), Vec::new());
    let mut seen = FxHashSet::default();
    body.each(|node| {
        if let Kind::Let(pattern, value) = &node.kind {
            let held = functions_written_in(value);
            pattern.each_var(&mut |var| tables[var].holds.clone_from(&held));
        }
        names.extend(node.function().map(|named| (named, node.span.clone())));
        for place in node.place().into_iter().chain(node.changed_places()) {
            if !tables.owns(function, place.var) && seen.insert(place.var) {
                mentions.push((place.var, place.var_span.clone()));
            }
        }
    });
    let mut captures: Vec<VarId> = mentions.iter().map(|&(var, _)| var).collect();
    for &var in &captures {
        let is_step = tables[function].is_step;
        let variable = &mut tables[var];
        variable.captured |= !is_step;
        variable.is_shared = variable.mutable && !variable.is_global();
    }
    captures.retain(|&var| !tables[var].is_global());
    if let Some(Memo::Local(cache)) = tables[function].memo {
        captures.push(cache);
    }
    let facts = &mut tables[function];
    (facts.mentions, facts.names, facts.captures) = (mentions, names, captures);
}

/// A lambda or a `fn` by name, alone or inside literals.
fn functions_written_in(value: &Node) -> Vec<FnId> {
    match &value.kind {
        Kind::Closure(function) => vec![*function],
        Kind::Tuple(items) | Kind::List(items) | Kind::Dict(items) | Kind::Record(_, items) => {
            items.iter().flat_map(functions_written_in).collect()
        }
        _ => Vec::new(),
    }
}

/// Passes captures from each function to those that name it.
fn pass_to_namers(tables: &mut Tables, bodies: &[(FnId, Node)]) {
    let mut namers = FxHashMap::<FnId, Vec<FnId>>::default();
    for (function, _) in bodies {
        for (named, _) in &tables[*function].names {
            namers.entry(*named).or_default().push(*function);
        }
    }
    let mut changed: Vec<FnId> = bodies.iter().map(|(function, _)| *function).collect();
    while let Some(named) = changed.pop() {
        let captures = tables[named].captures.clone();
        for &namer in namers.get(&named).into_iter().flatten() {
            let is_new =
                |var: &VarId| !tables.owns(namer, *var) && !tables[namer].captures.contains(var);
            let new: Vec<VarId> = captures.iter().copied().filter(is_new).collect();
            changed.extend((!new.is_empty()).then_some(namer));
            tables[namer].captures.extend(new);
        }
    }
}

/// A local `fn` may be named above its declaration, but not above a `let` that it needs.
fn called_too_early(tables: &Tables, function: FnId) -> Option<Diagnostic> {
    tables[function].names.iter().find_map(|(named, span)| {
        let is_unset = |var: &&VarId| {
            tables.owns(function, **var) && tables[**var].ready_at > span.range().start
        };
        let name = &tables[*tables[*named].captures.iter().find(is_unset)?].name;
        let error =
            Diagnostic::error(format!("this needs `{name}`, which has no value yet")).at(span);
        Some(error.hint(format!("declare `{name}` above this line")))
    })
}

/// The variables of a stretch of code.
#[derive(Default)]
pub struct Variables {
    /// With those that the functions named in it capture.
    pub used: FxHashSet<VarId>,
    pub declared: FxHashSet<VarId>,
}

impl Variables {
    /// The `patterns` are bound before the `parts` run.
    pub fn of(tables: &Tables, patterns: &[&Pattern], parts: &[&Node]) -> Variables {
        let Variables { mut used, mut declared } = Variables::default();
        patterns.iter().for_each(|pattern| pattern.each_var(&mut |var| declared.extend([var])));
        for part in parts {
            part.each(|node| {
                used.extend(node.place().map(|place| place.var));
                used.extend(node.function().into_iter().flat_map(|it| &tables[it].captures));
                node.each_declared(&mut |var| declared.extend([var]));
            });
        }
        Variables { used, declared }
    }
}
