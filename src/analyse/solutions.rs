//! A `solve` with no solution gives a plain `none`. This finds where that may be used, so that the
//! error there can name the true cause.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Cause, Diagnostic, Span};
use crate::ir::{
    Binding, FnId, Key, Kind, Node, Pattern, PatternKind, SolutionUse, Solve, Tables, VarId,
};
use crate::syntax::ast::SolveForm;
use crate::value::FieldName;

/// Through how many names, calls and blocks a value is followed.
const MOST_STEPS: usize = 32;

pub fn analyse(tables: &mut Tables, bodies: &[(FnId, Node)]) {
    if !tables.has_solve {
        return;
    }
    let mut lets = FxHashMap::default();
    for (_, body) in bodies {
        body.each(|node| match &node.kind {
            Kind::Let(Pattern { kind: PatternKind::Bind(var), .. }, value)
                if !tables[*var].mutable =>
            {
                lets.insert(*var, &**value);
            }
            Kind::Solve(solve) if may_give_none(solve) => {
                let names = solve.unknowns().map(|(_, name)| name);
                let fields = names.chain([FieldName::new("value")]).collect();
                tables.solves.push((solve.head.clone(), fields));
            }
            _ => {}
        });
    }
    let functions = bodies.iter().map(|(function, body)| (*function, body)).collect();
    let mut finder = Finder { tables, lets, functions, uses: Vec::new() };
    bodies.iter().for_each(|(_, body)| body.each(|node| finder.visit(node)));
    let uses = finder.uses;
    tables.solution_uses.extend(uses);
}

fn may_give_none(solve: &Solve) -> bool {
    !matches!(solve.form, SolveForm::All | SolveForm::Count)
}

struct Finder<'a> {
    tables: &'a Tables,
    lets: FxHashMap<VarId, &'a Node>,
    functions: FxHashMap<FnId, &'a Node>,
    uses: Vec<SolutionUse>,
}

impl<'a> Finder<'a> {
    fn visit(&mut self, node: &'a Node) {
        self.given(&node.span, Some(node));
        match &node.kind {
            Kind::Field(base, name) => {
                self.given(&node.span, Some(base));
                self.asks_for(&node.span, *name);
            }
            Kind::Read(place) if let Some(first) = place.path.first() => {
                self.given(&first.span, self.lets.get(&place.var).copied());
                for step in &place.path {
                    if let Key::Field(name) = step.key {
                        self.asks_for(&step.span, name);
                    }
                }
            }
            _ => {}
        }
        for Binding { pattern, value, is_loop, .. } in node.bindings() {
            self.given(&pattern.span, value.filter(|_| !is_loop));
            if let (PatternKind::Record(fields), Some(_)) = (&pattern.kind, value) {
                fields.iter().for_each(|(name, _)| self.asks_for(&pattern.span, *name));
            }
        }
    }

    /// Notes a place if its value can only be that of one `solve`.
    fn given(&mut self, span: &Span, value: Option<&'a Node>) {
        let source = std::iter::successors(value, |node| match &node.kind {
            Kind::Block(nodes) => nodes.last(),
            Kind::CallFn { function, .. } => self.functions.get(function).copied(),
            _ => self.lets.get(&node.variable()?).copied(),
        });
        if let Some(Kind::Solve(solve)) = source.take(MOST_STEPS).last().map(|node| &node.kind)
            && may_give_none(solve)
        {
            let (span, head) = (span.clone(), solve.head.clone());
            self.uses.push(SolutionUse { span, head, is_certain: true });
        }
    }

    /// Notes a place that asks for a field, if some solution has that.
    fn asks_for(&mut self, span: &Span, name: FieldName) {
        if let Some((head, _)) =
            self.tables.solves.iter().rfind(|(_, fields)| fields.contains(&name))
        {
            self.uses.push(SolutionUse {
                span: span.clone(),
                head: head.clone(),
                is_certain: false,
            });
        }
    }
}

/// An error of a run, with the `solve` that is or may be behind it.
pub fn blame_solve(tables: &Tables, mut error: Diagnostic) -> Diagnostic {
    const EXPLAIN: &str = if cfg!(target_family = "wasm") {
        "Explain shows which constraints clash"
    } else {
        "`--explain` (in the REPL, `:explain`) shows which constraints clash"
    };
    let is_here = |it: &&SolutionUse| {
        error.cause == Cause::GivenNone
            && error.labels.iter().any(|label| std::ptr::eq(label.span.text(), it.span.text()))
    };
    let Some(found) = tables.solution_uses.iter().filter(is_here).max_by_key(|it| it.is_certain)
    else {
        return error;
    };
    if !found.is_certain {
        let hint = error.hint.take().map_or_else(String::new, |hint| hint + ". ");
        let error = error.label(&found.head, "this gives none if it has no solution");
        return error.hint(format!("{hint}If there is no solution, {EXPLAIN}"));
    }
    error.message = "there is no solution to use".into();
    let head = found.head.text().as_ptr();
    error.labels.retain(|label| !label.span.text().as_bytes().as_ptr_range().contains(&head));
    error
        .label(&found.head, "this has no solution, and so gives none")
        .hint(format!("{EXPLAIN}; `?.` and `??` go on without a solution"))
}
