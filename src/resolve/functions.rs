//! The parameters and bodies of `fn`s and lambdas.

use super::names::{Binding, Visibility};
use super::patterns::{Declare, each_name};
use super::top_level::declared_twice;
use super::{Context, Pass};
use crate::diagnostic::Diagnostic;
use crate::ir::{FnId, Function, Kind, Memo, Node, Param, VarId};
use crate::syntax::ast::{self, PatternKind};
use rustc_hash::FxHashMap;

fn describe(params: &[ast::Param]) -> Vec<Param> {
    let describe = |param: &ast::Param| Param {
        text: match &param.pattern.kind {
            PatternKind::Inout(name) => name.text().into(),
            _ => param.pattern.span.text().into(),
        },
        is_name: matches!(param.pattern.kind, PatternKind::Name(_) | PatternKind::Inout(_)),
        is_inout: matches!(param.pattern.kind, PatternKind::Inout(_)),
        required: param.default.is_none(),
    };
    params.iter().map(describe).collect()
}

impl Pass<'_> {
    /// Makes a `fn` known before its body is resolved.
    pub(super) fn new_fn(&mut self, decl: &ast::FnDecl, memo: Option<Memo>) -> FnId {
        let name = Some(decl.name.text().into());
        self.tables().new_function(Function {
            name,
            params: describe(&decl.params),
            memo,
            ..Function::default()
        })
    }

    pub(super) fn fn_body(&mut self, function: FnId, decl: &ast::FnDecl) {
        self.function_body(Context::of(function, Visibility::All), &decl.params, &decl.body);
    }

    pub(super) fn lambda(&mut self, params: &[ast::Param], body: &ast::Expr) -> Kind {
        let function = self
            .tables()
            .new_function(Function { params: describe(params), ..Function::default() });
        self.function_body(Context::of(function, self.lambda_visibility()), params, body);
        Kind::Closure(function)
    }

    fn lambda_visibility(&self) -> Visibility {
        if self.context.visibility == Visibility::All {
            Visibility::All
        } else {
            Visibility::EarlierFirst
        }
    }

    /// Defaults and patterns among the parameters become the body's first statements. A function
    /// with `inout` parameters gives their values after its result, in one tuple.
    fn function_body(&mut self, context: Context, params: &[ast::Param], body: &ast::Expr) {
        self.check_params(params);
        let outer = std::mem::replace(&mut self.context, context);
        let slots: Vec<VarId> = params.iter().map(|_| self.temporary()).collect();
        self.tables()[context.function].arguments.clone_from(&slots);
        let (mut statements, mut given_back) = (Vec::new(), Vec::new());
        self.scoped(|pass| {
            for (param, slot) in params.iter().zip(slots) {
                let span = &param.pattern.span;
                if let Some(default) = &param.default {
                    statements.push(Kind::Default(slot, pass.boxed(default)).at(span));
                }
                match &param.pattern.kind {
                    PatternKind::Ignore => {}
                    PatternKind::Name(name) if !param.mutable => {
                        pass.tables()[slot].name = name.text().into();
                        pass.declare_local(name, Binding::fixed(slot));
                    }
                    _ => {
                        let pattern = pass.pattern(&param.pattern, Declare::Local(param.mutable));
                        if let PatternKind::Inout(_) = param.pattern.kind {
                            pattern.each_var(&mut |var| {
                                given_back.push(Kind::read(var, span).at(span));
                            });
                        }
                        statements.push(
                            Kind::Let(pattern, Box::new(Kind::moved(slot, span).at(span))).at(span),
                        );
                    }
                }
                if let PatternKind::Name(name) | PatternKind::Inout(name) = &param.pattern.kind {
                    pass.record(|it| it.mark_parameter(context.function, name));
                }
            }
            given_back.insert(0, pass.returnable(body));
            statements.push(match <[Node; 1]>::try_from(given_back) {
                Ok([result]) => result,
                Err(all) => Kind::Tuple(all).at(&body.span),
            });
        });
        self.context = outer;
        self.unit.bodies.push((context.function, Kind::Block(statements).at(&body.span)));
    }

    fn check_params(&mut self, params: &[ast::Param]) {
        let mut seen = FxHashMap::default();
        for (i, param) in params.iter().enumerate() {
            each_name(&param.pattern, &mut |name| match seen.insert(name.text(), (i, &name.0)) {
                Some((owner, first)) if owner != i => self.report(declared_twice(name, first)),
                _ => {}
            });
            if param.default.is_none() && i > 0 && params[i - 1].default.is_some() {
                let error = Diagnostic::error(
                    "a parameter without a default cannot follow one that has one",
                );
                self.report(error.at(&param.pattern.span));
            }
        }
    }

    /// The body of a function or a part, which a `return` may leave.
    pub(super) fn returnable(&mut self, body: &ast::Expr) -> Node {
        let outer = self.context.returns.replace(false);
        let node = self.expr(body);
        match std::mem::replace(&mut self.context.returns, outer) {
            Some(true) => Kind::Returnable(Box::new(node)).at(&body.span),
            _ => node,
        }
    }
}
