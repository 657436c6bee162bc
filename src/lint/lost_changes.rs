//! Warns of a change to a copy that nothing reads, which was surely meant for the original.
//!
//! A copy is let off once any change to it may be read, so a `path.pop()` that undoes an
//! earlier `push` passes.

use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::ir::{FnId, Kind, Node, Pattern, PatternKind, Place, Tables, VarId};
use crate::runtime::stack::deeper;
use crate::syntax::quote;

pub fn warnings(tables: &Tables, bodies: &[(FnId, Node)]) -> Vec<Diagnostic> {
    let mut timeline = Timeline { tables, now: 0, loops: Vec::new(), copies: FxHashMap::default() };
    bodies.iter().for_each(|(_, body)| timeline.visit(body, true));
    timeline.copies.values().filter_map(|copy| copy.warning(tables)).collect()
}

/// Times count the nodes in the order that they are evaluated.
struct Timeline<'a> {
    tables: &'a Tables,
    now: usize,
    /// When each loop around this point began, outermost first.
    loops: Vec<usize>,
    copies: FxHashMap<VarId, Copied<'a>>,
}

/// A local `var` that starts as an argument, another variable or a piece of one.
struct Copied<'a> {
    original: &'a Node,
    declared: usize,
    last_read: usize,
    /// With the time from which a read may see it.
    first_change: Option<(&'a Node, usize)>,
}

impl<'a> Timeline<'a> {
    fn visit(&mut self, node: &'a Node, is_used: bool) {
        deeper(|| self.visit_children(node, is_used));
        self.now += 1;
        match &node.kind {
            Kind::Let(Pattern { kind: PatternKind::Bind(var), .. }, original) => {
                self.declare(*var, original);
            }
            Kind::Assign { place, op: None, .. } if place.path.is_empty() => {
                self.copies.remove(&place.var);
            }
            Kind::Assign { place, .. } => self.change(place, node),
            Kind::Change { place, overloads, .. } => {
                self.change(place, node);
                if is_used && !overloads[0].builtin.gives_nothing() {
                    self.read(place);
                }
            }
            Kind::Lend(lend) => lend.loans.iter().for_each(|(place, _)| self.read(place)),
            Kind::Read(place) => self.read(place),
            _ => {}
        }
    }

    fn visit_children(&mut self, node: &'a Node, is_used: bool) {
        if let Kind::For { items, body, .. } = &node.kind {
            self.visit(items, true);
            return self.repeated(|timeline| timeline.visit(body, false));
        }
        let visit = |timeline: &mut Self| {
            node.each_child_used(is_used, |child, is_used| timeline.visit(child, is_used));
        };
        if node.is_loop() { self.repeated(visit) } else { visit(self) }
    }

    fn repeated(&mut self, visit: impl FnOnce(&mut Self)) {
        self.now += 1;
        self.loops.push(self.now);
        visit(self);
        self.loops.pop();
    }

    /// Other code may read a global or a captured variable at any time.
    fn declare(&mut self, var: VarId, original: &'a Node) {
        let variable = &self.tables[var];
        let is_private = !variable.is_global() && !variable.captured;
        if variable.mutable && is_private && matches!(original.kind, Kind::Read(_)) {
            let copy = Copied { original, declared: self.now, last_read: 0, first_change: None };
            self.copies.insert(var, copy);
        }
    }

    fn read(&mut self, place: &Place) {
        if let Some(copy) = self.copies.get_mut(&place.var) {
            copy.last_read = self.now;
        }
    }

    /// In a loop that the copy outlives, a read above the change sees it on the next pass.
    fn change(&mut self, place: &Place, node: &'a Node) {
        if let Some(copy) = self.copies.get_mut(&place.var) {
            let outlived = self.loops.iter().copied().find(|&began| began > copy.declared);
            copy.first_change.get_or_insert((node, outlived.unwrap_or(self.now)));
        }
    }
}

impl Copied<'_> {
    fn warning(&self, tables: &Tables) -> Option<Diagnostic> {
        let (change, _) = self.first_change.filter(|&(_, seen_from)| self.last_read < seen_from)?;
        let (place, original) = (change.place()?, self.original.place()?);
        let name = &tables[place.var].name;
        let made_to = |target: &str| {
            let (whole, var) = (change.span.range(), place.var_span.range());
            let text = &change.span.source.text;
            quote(&[&text[whole.start..var.start], target, &text[var.end..whole.end]].concat())
                .to_owned()
        };
        let cure = if tables.is_argument(self.original) {
            format!(
                "declare the parameter as `inout {name}`, or return `{name}` for the caller to assign"
            )
        } else if original.path.is_empty() && !tables[original.var].mutable {
            format!("return `{name}`, or change it where it is kept, as in `{}`", made_to("xs[i]"))
        } else {
            format!("return `{name}`, or write `{}`", made_to(self.original.span.text()))
        };
        let warning = Diagnostic::warning(format!("`{name}` is a copy, and this change is lost"))
            .label(&change.span, "nothing reads it after this")
            .label(&self.original.span, "copied here");
        Some(warning.hint(format!("everything is a value: {cure}")))
    }
}
