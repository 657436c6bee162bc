//! Closures that are put around a node only for `--profile`, or only in the REPL.

use super::{Builder, Closure, closure};
use crate::diagnostic::Diagnostic;
use crate::ir::{Home, Kind, Node};
use crate::runtime::profile;

impl Builder<'_> {
    /// Gives the line that was marked before.
    pub fn enter_line(&mut self, node: &Node) -> Option<usize> {
        let outer = self.line;
        // A block does no work of its own.
        if let Some(host) =
            self.profiled.filter(|_| !matches!(node.kind, Kind::Block(_) | Kind::Returnable(_)))
        {
            self.line = Some(host.line_number(&node.span.source, own_start(node)));
        }
        outer
    }

    /// Only a node on another line than its parent marks it, so a loop on one line pays nothing.
    pub fn leave_line<T: 'static>(
        &mut self,
        outer: Option<usize>,
        built: Closure<T>,
    ) -> Closure<T> {
        match std::mem::replace(&mut self.line, outer) {
            Some(line) if Some(line) != outer => closure(move |m, f| {
                let before = profile::enter(line);
                let outcome = built(m, f);
                profile::enter(before);
                outcome
            }),
            _ => built,
        }
    }

    /// In the REPL, a later entry may make a `let` of a `var` that this node changes.
    pub fn while_still_var<T: 'static>(&self, node: &Node, mut built: Closure<T>) -> Closure<T> {
        if !self.tables.is_open_ended || self.tables[self.function].is_statement {
            return built;
        }
        for place in node.changed_places() {
            let Home::Global(slot) = self.tables[place.var].home else { continue };
            let (span, known, change) = (place.var_span.clone(), self.functions.len(), built);
            built = closure(move |m, f| {
                if m.seal.is_fixed(slot) && m.functions.len() > known {
                    let name = span.text();
                    let error = Diagnostic::error(format!(
                        "`{name}` is no longer a `var`, so it cannot be changed"
                    ));
                    return Err(m.raise(
                        error.at(&span).hint(format!("declare it with `var {name} = …` again")),
                    ));
                }
                change(m, f)
            });
        }
        built
    }
}

/// In a chain of calls, each starts where the first does. Its own text follows what it is called on.
fn own_start(node: &Node) -> usize {
    let range = node.span.range();
    let (Kind::CallLibrary { args, .. } | Kind::CallFn { args, .. }) = &node.kind else {
        return range.start;
    };
    let receiver =
        args.first().map(|first| first.span.range()).filter(|it| it.start == range.start);
    receiver
        .and_then(|it| Some(it.end + node.span.source.text.get(it.end..range.end)?.find('.')?))
        .unwrap_or(range.start)
}
