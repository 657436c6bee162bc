//! What becomes of a test on unknowns, which leaves by `Jump::Undecided` with its value.

use crate::diagnostic::Span;
use crate::engine::linear::Relation;
use crate::eval::expr::conditions::{holds, not_a_condition};
use crate::eval::machine::Jump;
use crate::eval::{Eval, Frame, Machine, Site, Unwind};
use crate::syntax::ast::CompareOp;
use crate::value::unknown::Conjunction;
use crate::value::{Fault, Result, Value};

/// What follows an undecided side of `and` or `or`.
pub type Rest<'a> = dyn Fn(&mut Machine, &mut Frame) -> Eval<bool> + 'a;

impl Machine {
    /// A value as the outcome of a test.
    #[inline(never)]
    pub(in crate::eval) fn verdict(&mut self, value: Value, span: &Span) -> Eval<bool> {
        match value {
            Value::Constraints(_) => {
                self.returned = value;
                Err(self.leave(Jump::Undecided))
            }
            _ => value.as_bool().ok_or_else(|| self.fail(not_a_condition(&value), span)),
        }
    }

    /// The outcome of a test as a value.
    #[inline(always)]
    pub(in crate::eval) fn truth(&mut self, outcome: Eval<bool>) -> Eval<Value> {
        match outcome {
            Ok(truth) => Ok(truth.into()),
            Err(_) if self.jump == Jump::Undecided => Ok(self.returned.take()),
            Err(unwind) => Err(unwind),
        }
    }

    #[cold]
    #[inline(never)]
    pub(in crate::eval) fn must_be_decided(&mut self, unwind: Unwind, span: &Span) -> Unwind {
        self.truth(Err(unwind))
            .map_or_else(|other| other, |it| self.fail(not_a_condition(&it), span))
    }

    /// Any comparison while a `solve` block runs, but for one of two ints.
    #[cold]
    pub(in crate::eval) fn relate_unknowns(
        &mut self,
        op: CompareOp,
        a: Value,
        b: Value,
        site: &Site,
    ) -> Eval<bool> {
        let mut all = Conjunction::default();
        let related = relate(&mut all, op, a, b);
        self.check(related, site)?;
        self.verdict(all.finish(), &site.whole)
    }

    #[cold]
    pub(in crate::eval) fn undecided_and(
        &mut self,
        f: &mut Frame,
        unwind: Unwind,
        rest: &Rest,
        span: &Span,
    ) -> Eval<bool> {
        let (first, rest) = (self.truth(Err(unwind))?, rest(self, f));
        let (rest, mut all) = (self.truth(rest)?, Conjunction::default());
        all.require(first)
            .and_then(|()| all.require(rest))
            .map_err(|fault| self.fail(fault, span))?;
        self.verdict(all.finish(), span)
    }

    #[cold]
    pub(in crate::eval) fn undecided_or(
        &mut self,
        _: &mut Frame,
        unwind: Unwind,
        _: &Rest,
        span: &Span,
    ) -> Eval<bool> {
        self.refuse_logic("or", unwind, span)
    }

    #[cold]
    #[inline(never)]
    pub(in crate::eval) fn undecided_not(&mut self, unwind: Unwind, span: &Span) -> Eval<bool> {
        self.refuse_logic("not", unwind, span)
    }

    fn refuse_logic(&mut self, word: &str, unwind: Unwind, span: &Span) -> Eval<bool> {
        self.truth(Err(unwind))?;
        let fault = Fault::new(format!("`{word}` cannot be used on a constraint"))
            .hint("all constraints must hold at once; run a `solve` for each case");
        Err(self.fail(fault, span))
    }
}

/// Explains a fault that an unknown caused, in the terms of what was asked of it.
#[cold]
fn explained(fault: Fault, op: CompareOp, a: &Value, b: &Value) -> Fault {
    match op {
        _ if !(a.holds_unknown() || b.holds_unknown()) => fault,
        CompareOp::In | CompareOp::NotIn => {
            Fault::new("`in` cannot look for an unknown, or among unknowns")
                .hint("give the unknown a range as its domain, or state `low <= x <= high`")
        }
        CompareOp::NotEqual => Fault::new("`!=` cannot be a constraint")
            .hint("solve once with `<` and once with `>`, or filter the results of `solve all`"),
        _ => fault,
    }
}

/// Adds one comparison to a conjunction.
fn relate(all: &mut Conjunction, op: CompareOp, a: Value, b: Value) -> Result<()> {
    let is_unknown = matches!(a, Value::Linear(_)) || matches!(b, Value::Linear(_));
    match op {
        CompareOp::Equal if is_unknown || a.holds_unknown() || b.holds_unknown() => {
            all.equate(a, b)
        }
        CompareOp::Less if is_unknown => all.relate(a, Relation::Below, b),
        CompareOp::LessOrEqual if is_unknown => all.relate(a, Relation::AtMost, b),
        CompareOp::Greater if is_unknown => all.relate(b, Relation::Below, a),
        CompareOp::GreaterOrEqual if is_unknown => all.relate(b, Relation::AtMost, a),
        _ => all.require(holds(op, &a, &b).map_err(|fault| explained(fault, op, &a, &b))?.into()),
    }
}
