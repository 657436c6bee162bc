//! Calls, with their arguments checked against the function where it is known.

use super::names::{Binding, Lookup, Meaning};
use super::{Pass, foreign_names};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Collect, FnId, Form, Kind, Node};
use crate::library::{self, Mismatch, Signature};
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

/// `function` is how a sentence names it.
pub fn mismatch_message(
    function: &str,
    mismatch: &Mismatch,
    positional: usize,
    names: &[&str],
) -> String {
    match mismatch {
        Mismatch::TooMany { most: 0 } => {
            format!("{function} takes no arguments, but is given {positional}")
        }
        Mismatch::TooMany { most: 1 } => {
            format!("{function} takes 1 argument, but is given {positional}")
        }
        Mismatch::TooMany { most } => {
            format!("{function} takes {most} arguments, but is given {positional}")
        }
        Mismatch::Missing { parameter } => {
            format!("{function} needs an argument for `{parameter}`")
        }
        Mismatch::UnknownName { argument } => {
            format!(
                "{function} has no argument that can be named `{}`",
                names[argument - positional]
            )
        }
        Mismatch::Repeated { argument } => {
            format!("{function} is given `{}` twice", names[argument - positional])
        }
    }
}

/// The forms of a library function that fit a call, in the order to try them; or why the
/// nearest one does not.
pub fn fitting_forms(
    function: &str,
    positional: usize,
    names: &[&str],
) -> Result<Vec<Form>, Mismatch> {
    let mut forms = Vec::new();
    let mut nearest = Mismatch::TooMany { most: 0 };
    for builtin in library::forms(function) {
        match (builtin.parameters().bind(positional, names), &nearest) {
            (Ok((slots, width)), _) => {
                let is_in_order = slots.iter().copied().eq(0..slots.len());
                forms.push(Form { builtin, slots, width, is_in_order });
            }
            (Err(Mismatch::TooMany { most }), Mismatch::TooMany { most: other })
                if most < *other => {}
            (Err(mismatch), Mismatch::TooMany { .. }) => nearest = mismatch,
            _ => {}
        }
    }
    forms.sort_by_key(|form| form.builtin.when.is_none());
    if forms.is_empty() { Err(nearest) } else { Ok(forms) }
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
        match self.lookup(name, lookup) {
            Some(Meaning::Library(function)) => self.library_call(function, args),
            Some(Meaning::Script(Binding::Function(function))) => {
                self.fn_call(function, name, args)
            }
            Some(Meaning::Script(Binding::Variable { var, .. } | Binding::Replaceable(var))) => {
                self.value_call(Kind::read(var, &name.0).at(&name.0), args)
            }
            None => self.value_call(Node::none(&name.0), args),
        }
    }

    fn argument_nodes(&mut self, values: &[&ast::Expr]) -> Vec<Node> {
        values.iter().map(|value| self.expr(value)).collect()
    }

    fn value_call(&mut self, callee: Node, args: &Arguments) -> Kind {
        let names = args.names.iter().map(|name| name.0.clone()).collect();
        Kind::CallValue { callee: Box::new(callee), args: self.argument_nodes(&args.values), names }
    }

    fn fn_call(&mut self, function: FnId, name: &Name, args: &Arguments) -> Kind {
        let nodes = self.argument_nodes(&args.values);
        let name = name.text();
        let signature = self.resolver.tables[function].signature();
        let error = match signature.bind(args.positional(), &args.name_texts()) {
            Ok((slots, _)) => return Kind::CallFn { function, args: nodes, slots },
            Err(mismatch) => args.error(&format!("`{name}`"), &mismatch),
        };
        let hint = if fitting_forms(name, args.positional(), &args.name_texts()).is_ok() {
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
        if library::forms(function).any(library::Builtin::is_constant) {
            let error =
                Diagnostic::error(format!("`{function}` is a value, not a function")).at(args.call);
            return self.fail(error.hint("write it without brackets"));
        }
        if super::is_optimising()
            && let Some(inlined) = self.inlined(function, args)
        {
            return inlined;
        }
        let (positional, names) = (args.positional(), args.name_texts());
        let forms = match fitting_forms(function, positional, &names) {
            Ok(forms) => forms,
            Err(mismatch) => {
                self.argument_nodes(&args.values);
                let hint = foreign_names::for_call(function, positional, &names).map_or_else(
                    || {
                        let forms =
                            library::forms(function).map(|form| format!("`{}`", form.signature));
                        format!("it is called as {}", forms.collect::<Vec<_>>().join(" or "))
                    },
                    String::from,
                );
                return self.fail(args.error(&format!("`{function}`"), &mismatch).hint(hint));
            }
        };
        if forms[0].builtin.changes_first() {
            return self.changing_call(forms, args);
        }
        let mut nodes = self.argument_nodes(&args.values);
        if let Some(Node { kind: Kind::Comprehension(first), .. }) = nodes.first_mut()
            && matches!(&args.values[0].kind, ExprKind::Comprehension(written) if written.collect == ast::Collect::Bare)
            && forms.iter().any(|form| form.builtin.streams)
            && positional > 0
        {
            first.collect = Collect::Stream;
        } else if let Some(first) = nodes.first_mut()
            && super::is_optimising()
            && function != "list"
            && forms.iter().all(|form| form.builtin.streams && form.slots[0] == 0)
        {
            self.unlist(first);
        }
        Kind::CallLibrary { forms, args: nodes }
    }

    fn changing_call(&mut self, forms: Vec<Form>, args: &Arguments) -> Kind {
        let place = self.place(args.values[0], &format!("changed by `{}`", forms[0].builtin.name));
        let others = self.argument_nodes(&args.values[1..]);
        let Some(place) = place else { return Node::none(args.call).kind };
        let args = others.into_iter().map(|arg| self.stored_in(&place, arg)).collect();
        Kind::Change { forms, place, args }
    }
}
