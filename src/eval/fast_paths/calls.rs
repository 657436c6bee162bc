//! Calls of the script's functions, with a frame of just the right size.

use std::rc::Rc;

use crate::diagnostic::Span;
use crate::eval::calls::script::{DirectCall, ValueCall};
use crate::eval::frames::{on_stack, with_frame};
use crate::eval::operand::{Child, Operand, eval_into};
use crate::eval::{Builder, Eval, Expr, Frame, Machine, closure};
use crate::ir::{FnId, Home, Kind, Node, Passing};
use crate::value::{Target, Value};

impl DirectCall {
    fn into_expr<const N: usize>(self) -> Expr {
        closure(move |m, f| on_stack::<N, _>(N, |frame| self.run(m, f, frame)))
    }

    /// For `ARGS` arguments in order, no captures, and at most `N` variables.
    fn into_plain_expr<const ARGS: usize, const N: usize>(self) -> Expr {
        let DirectCall { code, args, span, .. } = self;
        let mut args = args.into_iter();
        let args: [Operand; ARGS] = std::array::from_fn(|_| {
            args.next().map_or(Operand::constant(Value::None), |(arg, _)| arg)
        });
        closure(move |m, f| {
            on_stack::<N, _>(
                N,
                #[inline(always)]
                |frame| {
                    eval_into(frame, &args, m, f)?;
                    code.enter(m, frame, &span)
                },
            )
        })
    }
}

impl ValueCall {
    /// The commonest: a function that captures nothing, and has at most `N` variables.
    fn into_small_expr<const ARGS: usize, const N: usize>(self) -> Expr {
        closure(move |m, f| {
            if let Value::Function(function) = self.callee.peek(m, f)
                && let (Target::Script(index), []) = (function.target, &function.captures[..])
                && let Some(code) = m.functions.get(index)
                && code.frame_size <= N
                && code.takes(ARGS)
                && let Some(args) = self.args.first_chunk::<ARGS>()
            {
                let code = Rc::clone(code);
                return on_stack::<N, _>(
                    N,
                    #[inline(always)]
                    |frame| {
                        eval_into(frame, args, m, f)?;
                        code.enter(m, frame, &self.site.whole)
                    },
                );
            }
            self.in_order(m, f)
        })
    }

    /// For arguments that are neither named, spread nor lent.
    #[inline(never)]
    fn in_order(&self, m: &mut Machine, f: &mut Frame) -> Eval<Value> {
        let callee = self.callee.eval(m, f)?;
        let outcome = match &callee {
            Value::Function(function)
                if let Target::Script(index) = function.target
                    && m.functions[index].takes(self.args.len()) =>
            {
                let code = Rc::clone(&m.functions[index]);
                with_frame(
                    code.frame_size,
                    #[inline(always)]
                    |frame| {
                        eval_into(frame, &self.args, m, f)?;
                        code.enter_capturing(m, frame, &function.captures, &self.site.whole)
                    },
                )
            }
            _ => self.finish(m, f, &callee),
        };
        callee.discard();
        outcome
    }
}

impl Builder<'_> {
    pub(super) fn fast_call_fn(
        &mut self,
        function: FnId,
        args: &[Node],
        slots: &[usize],
        span: &Span,
    ) -> Expr {
        let call = self.direct_call(function, args, slots, span);
        let is_plain = call.captures.is_empty() && slots.iter().copied().eq(0..slots.len());
        match (is_plain.then_some(slots.len()), call.code.frame_size) {
            (Some(1), 1) => call.into_plain_expr::<1, 1>(),
            (Some(1), ..=4) => call.into_plain_expr::<1, 4>(),
            (Some(1), ..=8) => call.into_plain_expr::<1, 8>(),
            (Some(2), 2) => call.into_plain_expr::<2, 2>(),
            (Some(2), ..=4) => call.into_plain_expr::<2, 4>(),
            (Some(2), ..=8) => call.into_plain_expr::<2, 8>(),
            (Some(3), ..=4) => call.into_plain_expr::<3, 4>(),
            (Some(3), ..=8) => call.into_plain_expr::<3, 8>(),
            (_, 0..=4) => call.into_expr::<4>(),
            (_, 5..=8) => call.into_expr::<8>(),
            (_, 9..=12) => call.into_expr::<12>(),
            (_, 13..=16) => call.into_expr::<16>(),
            (_, 17..=24) => call.into_expr::<24>(),
            (_, 25..=32) => call.into_expr::<32>(),
            (_, size) => closure(move |m, f| call.run(m, f, &mut vec![Value::Unset; size])),
        }
    }

    pub(super) fn fast_call_value(
        &mut self,
        callee: &Node,
        args: &[Node],
        passing: &Passing,
        span: &Span,
    ) -> Option<Expr> {
        if !passing.is_in_order() {
            return None;
        }
        let call = self.value_call(callee, args, passing, span);
        let general = match args.len() {
            1 => call.into_small_expr::<1, 2>(),
            2 => call.into_small_expr::<2, 3>(),
            3 => call.into_small_expr::<3, 4>(),
            _ => closure(move |m, f| call.in_order(m, f)),
        };
        let Some((slot, likely)) = self.likely_callee(callee, args) else { return Some(general) };
        let slots: Vec<usize> = (0..args.len()).collect();
        let direct = self.fast_call_fn(likely, args, &slots, span);
        Some(closure(move |m, f| match m.globals.get(slot) {
            Some(Value::Function(held)) if held.target == Target::Script(likely.0) => direct(m, f),
            _ => general(m, f),
        }))
    }

    /// A name of the REPL may be given another `fn`, but seldom is. This is its slot, and the one
    /// it has now. The arguments are built for both cases, so they must hold no such call.
    fn likely_callee(&self, callee: &Node, args: &[Node]) -> Option<(usize, FnId)> {
        let name = &self.tables[callee.variable()?];
        let (Home::Global(slot), Some(function)) = (name.home, name.function) else { return None };
        let mut is_call = |node: &Node| matches!(node.kind, Kind::CallValue { .. });
        (self.functions[function.0].takes(args.len())
            && !args.iter().any(|arg| arg.any(&mut is_call)))
        .then_some((slot, function))
    }
}
