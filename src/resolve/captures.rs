//! What each function takes from around it, which is only known once all are resolved.
//!
//! A call of a local `fn` hands it the locals it needs, so a caller captures all that its
//! callees do. No function refers to itself through a value, and so none is leaked.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Memo, Tables};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{FnId, Kind, Node, VarId};
use crate::library::{self, Run};
use crate::value::{Target, Value};

pub fn analyse(tables: &mut Tables, bodies: &[(FnId, Node)], diagnostics: &mut Vec<Diagnostic>) {
    for (function, body) in bodies {
        survey(tables, *function, body);
    }
    spread(tables, bodies);
    for (function, _) in bodies {
        diagnostics.extend(called_too_early(tables, *function));
    }
    // Older ones too: the REPL may have made a `var` of a name that they use.
    let replaceable: FxHashSet<FnId> =
        tables.variables.iter().filter_map(|var| var.function).collect();
    let first_new = bodies.iter().map(|(function, _)| function.0).min().unwrap_or(usize::MAX);
    let current = (0..tables.functions.len())
        .map(FnId)
        .filter(|id| id.0 >= first_new || replaceable.contains(id));
    diagnostics.extend(
        current.filter(|&id| tables[id].memo.is_some()).filter_map(|id| var_in_memo(tables, id)),
    );
}

/// Records what a function's own body mentions.
fn survey(tables: &mut Tables, function: FnId, body: &Node) {
    let (mut mentions, mut names) = (Vec::new(), Vec::new());
    let mut seen = FxHashSet::default();
    let mut has_effects = false;
    body.each(|node| {
        if let Kind::Let(pattern, value) = &node.kind {
            let held = functions_written_in(value);
            pattern.each_var(&mut |var| tables[var].holds.clone_from(&held));
        }
        has_effects |= calls_out(node);
        if let Kind::Closure(named) | Kind::CallFn { function: named, .. } = node.kind {
            names.push((named, node.span.clone()));
        }
        if let Some(place) = node.place()
            && !tables.owns(function, place.var)
            && seen.insert(place.var)
        {
            mentions.push((place.var, place.var_span.clone()));
        }
    });
    let mut captures: Vec<VarId> = mentions.iter().map(|&(var, _)| var).collect();
    for &var in &captures {
        has_effects |= tables[var].mutable;
        tables[var].captured |= !tables[function].is_step;
    }
    captures.retain(|&var| !tables[var].is_global());
    if let Some(Memo::Local(cache)) = tables[function].memo {
        captures.push(cache);
    }
    let facts = &mut tables[function];
    (facts.mentions, facts.names, facts.captures, facts.has_effects) =
        (mentions, names, captures, has_effects);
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

/// Whether this node itself prints, or runs code that cannot be known beforehand.
fn calls_out(node: &Node) -> bool {
    let is_known = |arg: &Node| match &arg.kind {
        Kind::Const(Value::Function(function)) if let Target::Library(name) = function.target => {
            library::forms(name).all(|form| matches!(form.run, Run::Plain(_)))
        }
        Kind::Const(_) | Kind::Closure(_) => true,
        _ => false,
    };
    match &node.kind {
        Kind::CallValue { .. } => true,
        Kind::CallLibrary { forms, args } => forms.iter().any(|form| {
            matches!(form.builtin.run, Run::Calling(_))
                && !(form.builtin.streams && args.iter().skip(1).all(is_known))
        }),
        _ => false,
    }
}

impl Tables {
    /// Whether this node itself may print, or run a function that uses a `var` around it.
    pub fn has_effects(&self, node: &Node) -> bool {
        let effectful = |node: &Node| matches!(node.kind, Kind::Closure(function) | Kind::CallFn { function, .. } if self[function].has_effects);
        let passes_effectful =
            matches!(&node.kind, Kind::CallLibrary { args, .. } if args.iter().any(effectful));
        effectful(node) || passes_effectful || calls_out(node)
    }
}

/// Passes captures and effects from each function to those that name it.
fn spread(tables: &mut Tables, bodies: &[(FnId, Node)]) {
    let mut namers = FxHashMap::<FnId, Vec<FnId>>::default();
    for (function, _) in bodies {
        for (named, _) in &tables[*function].names {
            namers.entry(*named).or_default().push(*function);
        }
    }
    let mut changed: Vec<FnId> = bodies.iter().map(|(function, _)| *function).collect();
    while let Some(named) = changed.pop() {
        let (captures, has_effects) = (tables[named].captures.clone(), tables[named].has_effects);
        for &namer in namers.get(&named).into_iter().flatten() {
            let known = &tables[namer];
            let before = (known.captures.len(), known.has_effects);
            let new = captures
                .iter()
                .filter(|var| !tables.owns(namer, **var) && !known.captures.contains(var));
            let new: Vec<VarId> = new.copied().collect();
            let known = &mut tables[namer];
            known.captures.extend(new);
            known.has_effects |= has_effects;
            if before != (known.captures.len(), known.has_effects) {
                changed.push(namer);
            }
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

/// The first `var` around a `memo fn` that it reads or changes, itself or through others.
fn var_in_memo(tables: &Tables, memo: FnId) -> Option<Diagnostic> {
    let mut locals_around = tables[memo].captures.clone();
    let mut seen = FxHashSet::from_iter([memo]);
    let mut pending: Vec<(FnId, Option<&Span>)> = vec![(memo, None)];
    while let Some((function, through)) = pending.pop() {
        let facts = &tables[function];
        let is_around =
            |(var, _): &&(VarId, Span)| tables[*var].is_global() || locals_around.contains(var);
        let around: Vec<_> = facts.mentions.iter().filter(is_around).collect();
        if let Some((var, span)) = around.iter().find(|(var, _)| tables[*var].mutable) {
            let (name, memo_name) =
                (&tables[*var].name, tables[memo].name.as_deref().unwrap_or_default());
            let mut error =
                Diagnostic::error(format!("`memo fn {memo_name}` uses `{name}`, which is a `var`"))
                    .label(span, "this may change, and the remembered results would not");
            if let Some(through) = through {
                error = error.label(through, "reached through this");
            }
            return Some(error.hint(format!(
                "make `{name}` a `let`, copy it into one, or pass it as an argument"
            )));
        }
        for (var, span) in around {
            for &held in tables[*var].holds.iter().chain(&tables[*var].function) {
                if seen.insert(held) {
                    locals_around.extend(&tables[held].captures);
                    pending.push((held, through.or(Some(span))));
                }
            }
        }
        for (named, span) in &facts.names {
            if seen.insert(*named) {
                pending.push((*named, through.or(tables[*named].name.as_ref().map(|_| span))));
            }
        }
    }
    None
}
