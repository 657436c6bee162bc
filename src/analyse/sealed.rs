//! A `memo fn` and a sequence may run at any later time, so neither may use a `var` around it.

use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{FnId, Node, Tables, VarId};

pub fn errors(tables: &Tables, bodies: &[(FnId, Node)]) -> Vec<Diagnostic> {
    // Older ones too: the REPL may have made a `var` of a name that they use.
    let replaceable = tables.variables.iter().filter_map(|var| var.function);
    let mut current: Vec<FnId> =
        bodies.iter().map(|(function, _)| *function).chain(replaceable).collect();
    current.retain(|&function| tables[function].memo.is_some() || tables[function].is_sequence);
    current.sort_unstable();
    current.dedup();
    current.into_iter().filter_map(|function| var_used(tables, function)).collect()
}

/// The first `var` around a function that it reads or changes, itself or through others.
fn var_used(tables: &Tables, sealed: FnId) -> Option<Diagnostic> {
    let mut locals_around = tables[sealed].captures.clone();
    let mut seen = FxHashSet::from_iter([sealed]);
    let mut pending: Vec<(FnId, Option<&Span>)> = vec![(sealed, None)];
    while let Some((function, through)) = pending.pop() {
        let facts = &tables[function];
        let is_around =
            |(var, _): &&(VarId, Span)| tables[*var].is_global() || locals_around.contains(var);
        let around: Vec<_> = facts.mentions.iter().filter(is_around).collect();
        if let Some((var, span)) = around.iter().find(|(var, _)| tables[*var].mutable) {
            let name = &tables[*var].name;
            let (user, outdated) = match &tables[sealed].name {
                Some(memo) => (format!("`memo fn {memo}`"), "the remembered results would not"),
                None => ("a sequence calls a function that".into(), "the sequence must not"),
            };
            let mut error = Diagnostic::error(format!("{user} uses `{name}`, which is a `var`"))
                .label(span, format!("this may change, and {outdated}"));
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
