//! Calls, with their arguments checked against the function where it is known.

use super::names::{Binding, Lookup, Meaning};
use super::{Pass, foreign_names};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Brackets, Collect, FnId, Kind, Node, Passing};
use crate::library::{self, Mismatch, Overload, Signature, fitting_overloads, mismatch_message};
use crate::syntax::ast::{self, ExprKind, Name};

/// A call's arguments, with the receiver of a dotted call first.
pub(super) struct Arguments<'a> {
    pub values: Vec<&'a ast::Expr>,
    /// Those of the last values.
    pub names: Vec<&'a Name>,
    pub call: &'a Span,
}

impl<'a> Arguments<'a> {
    fn new(receiver: Option<&'a ast::Expr>, args: &'a [ast::Arg], call: &'a Span) -> Self {
        let values = receiver.into_iter().chain(args.iter().map(|arg| &arg.value)).collect();
        Arguments { values, names: args.iter().filter_map(|arg| arg.name.as_ref()).collect(), call }
    }

    fn positional(&self) -> usize {
        self.values.len() - self.names.len()
    }

    fn has_spread(&self) -> bool {
        self.values.iter().any(|value| value.is_spread())
    }

    fn passing(&self) -> Passing {
        let names = self.names.iter().map(|name| name.0.clone()).collect();
        Passing { names, is_spread: self.has_spread(), lent: Vec::new() }
    }

    fn name_texts(&self) -> Vec<&str> {
        self.names.iter().map(|name| name.text()).collect()
    }

    fn error(&self, function: &str, mismatch: &Mismatch) -> Diagnostic {
        let place = match *mismatch {
            Mismatch::TooMany { most } => &self.values[most].span,
            Mismatch::Missing { .. } => self.call,
            Mismatch::UnknownName { argument } | Mismatch::Repeated { argument } => {
                &self.names[argument - self.positional()].0
            }
        };
        Diagnostic::error(mismatch_message(
            function,
            mismatch,
            self.positional(),
            &self.name_texts(),
        ))
        .at(place)
    }
}

fn written(name: &str, signature: &Signature) -> String {
    let show = |parameter: &library::Parameter| {
        format!("{}{}", parameter.name, if parameter.required { "" } else { " = …" })
    };
    format!("`{name}({})`", signature.parameters.iter().map(show).collect::<Vec<_>>().join(", "))
}

impl Pass<'_> {
    pub(super) fn call(&mut self, callee: &ast::Expr, args: &[ast::Arg], span: &Span) -> Kind {
        let args = Arguments::new(None, args, span);
        if let ExprKind::Name(name) = &callee.kind {
            return self.named_call(name, Lookup::Call, &args);
        }
        let callee = self.expr(callee);
        self.value_call(callee, &args)
    }

    pub(super) fn method_call(
        &mut self,
        receiver: &ast::Expr,
        name: &Name,
        args: &[ast::Arg],
        span: &Span,
    ) -> Kind {
        self.named_call(name, Lookup::Method, &Arguments::new(Some(receiver), args, span))
    }

    fn named_call(&mut self, name: &Name, lookup: Lookup, args: &Arguments) -> Kind {
        let meaning = self.lookup(name, lookup);
        if let Some(Meaning::Script(Binding::Function(function))) = meaning {
            self.record(|it| args.names.iter().for_each(|name| it.name_argument(function, name)));
        }
        let changes_argument = match meaning {
            Some(Meaning::Library(function)) => {
                library::overloads(function).any(library::Builtin::changes_first)
            }
            Some(Meaning::Script(binding)) => self.lender(binding).is_some(),
            None => false,
        };
        let callee = match meaning {
            _ if changes_argument && args.has_spread() => {
                let message =
                    format!("`{}` changes an argument, so none can be spread", name.text());
                return self.fail(Diagnostic::error(message).at(args.call));
            }
            // How many arguments a spread gives shows only in the run.
            Some(Meaning::Library(function)) if args.has_spread() => Self::library_value(function),
            Some(Meaning::Library(function)) => return self.library_call(function, args),
            Some(Meaning::Script(Binding::Function(function))) if args.has_spread() => {
                Kind::Closure(function)
            }
            Some(Meaning::Script(Binding::Function(function))) => {
                return self.fn_call(function, None, name, args);
            }
            Some(Meaning::Script(
                binding @ (Binding::Variable { var, .. } | Binding::Replaceable(var)),
            )) => {
                let callee = Kind::read(var, &name.0);
                if let Some(function) = self.lender(binding) {
                    return self.fn_call(function, Some(callee.at(&name.0)), name, args);
                }
                callee
            }
            None => Node::none(&name.0).kind,
        };
        self.value_call(callee.at(&name.0), args)
    }

    /// The `fn` that a name now stands for, if that has an `inout` parameter.
    pub(super) fn lender(&self, binding: Binding) -> Option<FnId> {
        let tables = &self.resolver.tables;
        let function = match binding {
            Binding::Function(function) => function,
            Binding::Replaceable(var) => tables[var].function?,
            Binding::Variable { .. } => return None,
        };
        tables[function].params.iter().any(|param| param.is_inout).then_some(function)
    }

    fn argument_nodes(&mut self, values: &[&ast::Expr]) -> Vec<Node> {
        values.iter().map(|value| self.expr(value)).collect()
    }

    fn value_call(&mut self, callee: Node, args: &Arguments) -> Kind {
        let (positional, named) = args.values.split_at(args.positional());
        let mut nodes = if args.has_spread() {
            vec![self.items(positional.iter().copied(), Brackets::Square).at(args.call)]
        } else {
            self.argument_nodes(positional)
        };
        nodes.extend(self.argument_nodes(named));
        Kind::CallValue { callee: Box::new(callee), args: nodes, passing: args.passing() }
    }

    /// `held` is where the REPL keeps the function, which may be replaced by another.
    fn fn_call(
        &mut self,
        function: FnId,
        held: Option<Node>,
        name: &Name,
        args: &Arguments,
    ) -> Kind {
        let facts = &self.resolver.tables[function];
        let lent = facts.lent();
        let bound = facts.signature().bind(args.positional(), &args.name_texts());
        let slots = match bound {
            Ok((slots, _)) => slots,
            Err(mismatch) => return self.misfit(function, name.text(), &mismatch, args),
        };
        if lent.is_empty() {
            return Kind::CallFn { function, args: self.argument_nodes(&args.values), slots };
        }
        let call = |nodes| match held {
            Some(callee) => Kind::CallValue {
                callee: Box::new(callee),
                args: nodes,
                passing: Passing { lent: lent.clone(), ..args.passing() },
            },
            None => Kind::CallFn { function, args: nodes, slots: slots.clone() },
        };
        self.lending_call(
            &args.values,
            |at| Some(slots[at]).filter(|it| lent.contains(it)),
            call,
            args.call,
        )
    }

    fn misfit(
        &mut self,
        function: FnId,
        name: &str,
        mismatch: &Mismatch,
        args: &Arguments,
    ) -> Kind {
        self.argument_nodes(&args.values);
        let signature = self.resolver.tables[function].signature();
        let error = args.error(&format!("`{name}`"), mismatch);
        let hint = if fitting_overloads(name, args.positional(), &args.name_texts()).is_ok() {
            format!(
                "the script's own {} hides the library's `{name}`; rename it",
                written(name, &signature)
            )
        } else {
            format!("it is declared as {}", written(name, &signature))
        };
        drop(signature);
        self.fail(error.hint(hint))
    }

    fn library_call(&mut self, function: &'static str, args: &Arguments) -> Kind {
        if library::overloads(function).any(library::Builtin::is_constant) {
            let error =
                Diagnostic::error(format!("`{function}` is a value, not a function")).at(args.call);
            return self.fail(error.hint("write it without brackets"));
        }
        let (positional, names) = (args.positional(), args.name_texts());
        let overloads = match fitting_overloads(function, positional, &names) {
            Ok(overloads) => overloads,
            Err(mismatch) => {
                self.argument_nodes(&args.values);
                let hint = foreign_names::for_call(function, positional, &names).map_or_else(
                    || {
                        let overloads = library::overloads(function)
                            .map(|overload| format!("`{}`", overload.signature));
                        format!("it is called as {}", overloads.collect::<Vec<_>>().join(" or "))
                    },
                    String::from,
                );
                return self.fail(args.error(&format!("`{function}`"), &mismatch).hint(hint));
            }
        };
        if let Some((places, cure)) = foreign_names::for_look_alike(function, &args.values)
            && names.is_empty()
        {
            let message = format!("`{function}` takes a number of decimals here");
            self.diagnostics.push(Diagnostic::warning(message).at(&places.span).hint(cure));
        }
        if overloads[0].builtin.changes_first() {
            return self.changing_call(overloads, args);
        }
        let mut nodes = self.argument_nodes(&args.values);
        if let Some(Node { kind: Kind::Comprehension(first), .. }) = nodes.first_mut()
            && matches!(&args.values[0].kind, ExprKind::Comprehension(written) if written.collect == ast::Collect::Bare)
            && overloads.iter().any(|overload| overload.builtin.streams())
            && positional > 0
        {
            first.collect = Collect::Stream;
        }
        Kind::CallLibrary { overloads, args: nodes }
    }

    fn changing_call(&mut self, overloads: Vec<Overload>, args: &Arguments) -> Kind {
        let place =
            self.place(args.values[0], &format!("changed by `{}`", overloads[0].builtin.name));
        let others = self.argument_nodes(&args.values[1..]);
        let Some(place) = place else { return Node::none(args.call).kind };
        let args = others.into_iter().map(|arg| self.stored_in(&place, arg)).collect();
        Kind::Change { overloads, place, args }
    }
}
