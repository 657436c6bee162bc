//! Comprehensions, and the sequences that those in round brackets are.

use super::names::Binding;
use super::patterns::Declare;
use super::{Context, Pass};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Clause, Collect, Comprehension, FnId, Function, Kind, VarId};
use crate::runtime::limits::MAX_CHAIN;
use crate::syntax::ast;

/// A sequence that is being resolved. It takes the values that names have when it is made, so
/// inside it a name that may change stands for a copy.
pub struct OpenSequence {
    /// The function that it is written in.
    maker: FnId,
    /// The variables from this one on are its own.
    first_own: VarId,
    /// Each variable, its copy, and where it is first named.
    copies: Vec<(VarId, VarId, Span)>,
}

impl Pass<'_> {
    /// A bare one is a list, until a library function that can take it item by item says so.
    pub(super) fn comprehension(&mut self, written: &ast::Comprehension, span: &Span) -> Kind {
        if written.clauses.len() > MAX_CHAIN {
            return self.fail(
                Diagnostic::error("a comprehension may have at most 10,000 clauses").at(span),
            );
        }
        match written.collect {
            ast::Collect::List | ast::Collect::Bare => self.loops(written, Collect::List),
            ast::Collect::Set => self.loops(written, Collect::Set),
            ast::Collect::Dict => self.loops(written, Collect::Dict),
            ast::Collect::Sequence => self.sequence(written, span),
        }
    }

    fn loops(&mut self, written: &ast::Comprehension, collect: Collect) -> Kind {
        self.scoped(|pass| {
            let clauses = written.clauses.iter().map(|clause| pass.clause(clause)).collect();
            let item = pass.expr(&written.item);
            Kind::Comprehension(Box::new(Comprehension { collect, clauses, item }))
        })
    }

    fn clause(&mut self, clause: &ast::Clause) -> Clause {
        match clause {
            ast::Clause::If(condition) => Clause::If(self.condition(condition)),
            ast::Clause::For { pattern, items } => {
                let items = self.expr(items);
                Clause::For(self.pattern(pattern, Declare::Local(false)), items)
            }
            ast::Clause::Let { pattern, value } => {
                let value = self.expr(value);
                Clause::Let(self.pattern(pattern, Declare::Local(false)), value)
            }
        }
    }

    fn sequence(&mut self, written: &ast::Comprehension, span: &Span) -> Kind {
        let function =
            self.tables().new_function(Function { is_sequence: true, ..Function::default() });
        let inner = Context::of(function, self.context.visibility);
        let outer = std::mem::replace(&mut self.context, inner);
        let first_own = VarId(self.resolver.tables.variables.len());
        self.sequences.push(OpenSequence { maker: outer.function, first_own, copies: Vec::new() });
        let body = self.loops(written, Collect::Lazy).at(span);
        self.unit.bodies.push((function, body));
        self.context = outer;
        let copies = self.sequences.pop().into_iter().flat_map(|open| open.copies);
        let copying =
            copies.map(|(var, copy, named)| Kind::read(var, &named).at(&named).named(copy));
        let mut sequence = Kind::Sequence(function).at(span);
        sequence.precede_with(copying.collect());
        sequence.kind
    }

    /// The outermost open sequence that a variable lies outside of.
    pub(super) fn sequence_inside(&self, var: VarId) -> Option<usize> {
        let is_global = self.resolver.tables[var].is_global();
        self.sequences.iter().position(|open| is_global || var < open.first_own)
    }

    /// What a name stands for here, which in a sequence may be a copy.
    pub(super) fn as_seen_here(&mut self, binding: Binding, named: &Span) -> Binding {
        let Binding::Variable { var, mutable } = binding else { return binding };
        // In the REPL any name may be declared again.
        let may_change = mutable || self.resolver.interactive && self.tables()[var].is_global();
        let Some(at) = self.sequence_inside(var).filter(|_| may_change) else { return binding };
        let open = &mut self.sequences[at];
        if let Some((_, copy, _)) = open.copies.iter().find(|(known, ..)| *known == var) {
            return Binding::fixed(*copy);
        }
        let copy = self.resolver.tables.new_variable(named.text(), Some(open.maker), false);
        open.copies.push((var, copy, named.clone()));
        Binding::fixed(copy)
    }

    /// The error for a jump that would leave a sequence, if this is directly in one.
    pub(super) fn leaving_sequence(&self, word: &str, span: &Span) -> Option<Diagnostic> {
        let error = Diagnostic::error(format!("`{word}` cannot leave a sequence")).at(span);
        let hint = "its items are worked out later; square brackets make a list here and now";
        self.resolver.tables[self.context.function].is_sequence.then(|| error.hint(hint))
    }
}
