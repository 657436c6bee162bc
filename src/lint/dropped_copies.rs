//! Warns of a call that changes its copy of an argument, and whose result nobody takes.

use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::ir::{FnId, Kind, Node, Pattern, PatternKind, Tables, VarId};
use crate::runtime::stack::deeper;

pub fn warnings(tables: &Tables, bodies: &[(FnId, Node)]) -> Vec<Diagnostic> {
    let changed =
        |(function, body): &(FnId, Node)| Some((*function, changed_copy(tables, *function, body)?));
    let mut calls =
        Calls { tables, changers: bodies.iter().filter_map(changed).collect(), found: Vec::new() };
    if !calls.changers.is_empty() {
        bodies
            .iter()
            .for_each(|(function, body)| calls.visit(body, !tables[*function].is_statement));
    }
    calls.found
}

/// The slot and the variable of a `var` parameter that the function changes, if it does no more.
fn changed_copy(tables: &Tables, function: FnId, body: &Node) -> Option<(usize, VarId)> {
    let facts = &tables[function];
    if !facts.effects.is_quiet() || facts.params.iter().any(|param| param.is_inout) {
        return None;
    }
    body.children().into_iter().find_map(|statement| {
        let Kind::Let(Pattern { kind: PatternKind::Bind(var), .. }, value) = &statement.kind else {
            return None;
        };
        let slot = facts.arguments.iter().position(|slot| value.variable() == Some(*slot))?;
        let is_changed = body.any(&mut |node| node.changed_places().any(|it| it.var == *var));
        (is_changed && tables.is_argument(value)).then_some((slot, *var))
    })
}

struct Calls<'a> {
    tables: &'a Tables,
    changers: FxHashMap<FnId, (usize, VarId)>,
    found: Vec<Diagnostic>,
}

impl Calls<'_> {
    fn visit(&mut self, node: &Node, is_used: bool) {
        if let (Kind::CallFn { function, args, slots }, false) = (&node.kind, is_used)
            && let Some(&(slot, copy)) = self.changers.get(function)
            && let Some((arg, _)) = args.iter().zip(slots).find(|(_, filled)| **filled == slot)
            && arg.place().is_some()
        {
            let (name, copy) = (self.tables[*function].name.as_deref(), &self.tables[copy].name);
            let (name, given) = (name.unwrap_or_default(), arg.span.text());
            let message = format!("`{name}` changes a copy of `{given}`, and the change is lost");
            self.found.push(Diagnostic::warning(message).at(&node.span).hint(format!(
                "to change the caller's own, declare the parameter as `inout {copy}`, not `var {copy}`"
            )));
        }
        node.each_child_used(is_used, |child, is_used| deeper(|| self.visit(child, is_used)));
    }
}
