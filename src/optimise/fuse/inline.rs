//! A function's body in the place of its call.

use super::Fuser;
use crate::ir::{Kind, Node, Pattern, PatternKind};
use crate::library::fitting_overloads;
use crate::value::{Target, Value};

impl Fuser<'_, '_> {
    pub(super) fn can_inline(&self, f: &Node) -> bool {
        match &f.kind {
            Kind::Closure(function) => {
                let facts = &self.tables[*function];
                let is_plain =
                    !facts.params.is_empty() && facts.params.iter().all(|it| it.required);
                is_plain && (facts.name.is_some() || (self.lambdas)(*function).is_some())
            }
            Kind::Const(Value::Function(function))
                if let Target::Library(name) = function.target =>
            {
                fitting_overloads(name, 1, &[]).is_ok()
            }
            _ => false,
        }
    }

    /// The pattern that takes an item as `f` would, and the node that then gives its result.
    pub(super) fn inlined(&mut self, f: &Node) -> (Pattern, Node) {
        let span = &f.span;
        let facts = f.function().map(|function| (function, &self.tables[function]));
        let count = facts.map_or(1, |(_, facts)| facts.params.len());
        let lambda = facts.filter(|(_, facts)| facts.name.is_none()).map(|(function, _)| function);
        let (mut patterns, result): (Vec<Pattern>, Node) =
            if let Some((lambda, body)) = lambda.and_then(|it| Some((it, (self.lambdas)(it)?))) {
                self.tables.take_in(self.function, lambda);
                let slots = &self.tables[lambda].arguments;
                let mut patterns: Vec<Pattern> =
                    slots.iter().map(|&it| Pattern::bind(it, span)).collect();
                let result = self.without_prologue(body.clone(), &mut patterns);
                (patterns, result)
            } else {
                let slots: Vec<_> = (0..count)
                    .map(|_| self.tables.new_variable("", Some(self.function), false))
                    .collect();
                let args = slots.iter().map(|&slot| Kind::read(slot, span).at(span)).collect();
                (
                    slots.iter().map(|&slot| Pattern::bind(slot, span)).collect(),
                    call_of(f, args).at(span),
                )
            };
        if count == 1 {
            return (patterns.remove(0), result);
        }
        (
            Pattern {
                kind: PatternKind::Sequence { items: patterns, rest: None },
                span: span.clone(),
            },
            result,
        )
    }

    /// Moves the patterns of a lambda's parameters from its first statements into `patterns`.
    fn without_prologue(&self, mut body: Node, patterns: &mut [Pattern]) -> Node {
        while let Kind::Block(statements) = &mut body.kind
            && let [Node { kind: Kind::Let(written, value), .. }, _, ..] = &statements[..]
            && self.tables.is_argument(value)
            && !written.is_template()
            && let Some(slot) = patterns.iter_mut().find(
                |it| matches!(it.kind, PatternKind::Bind(var) if Some(var) == value.variable()),
            )
        {
            *slot = written.clone();
            statements.remove(0);
            if let [only] = &mut statements[..] {
                return only.take();
            }
        }
        body
    }
}

/// A call of a `fn` or of a library function.
fn call_of(f: &Node, args: Vec<Node>) -> Kind {
    match &f.kind {
        Kind::Const(Value::Function(function)) if let Target::Library(name) = function.target => {
            Kind::CallLibrary {
                overloads: fitting_overloads(name, 1, &[]).unwrap_or_default(),
                args,
            }
        }
        _ => {
            let function = f.function().expect("only these two are inlined");
            Kind::CallFn { function, slots: (0..args.len()).collect(), args }
        }
    }
}
