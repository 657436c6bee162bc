//! What becomes of a test on unknowns, which leaves by `Jump::Undecided` with its value.

use super::guarded::{Guarded, Run};
use crate::diagnostic::Span;
use crate::engine::logic::Claim;
use crate::eval::expr::conditions::{Relation, not_a_condition};
use crate::eval::machine::Jump;
use crate::eval::{Eval, Frame, Machine, Unwind};
use crate::syntax::ast::CompareOp;
use crate::value::slips::refuse_slip;
use crate::value::unknown::{Leniency, Owner, contains, less, refuse_other_kinds, same};
use crate::value::{Result, Value};

/// What the branches of an `if` give.
pub trait Outcome: Sized {
    fn either(
        owner: &Owner,
        condition: Claim,
        then: Option<Self>,
        otherwise: Option<Self>,
    ) -> Result<Self>;
}

impl Outcome for () {
    fn either(_: &Owner, _: Claim, _: Option<()>, _: Option<()>) -> Result<()> {
        Ok(())
    }
}

impl Outcome for Value {
    fn either(
        owner: &Owner,
        condition: Claim,
        then: Option<Value>,
        otherwise: Option<Value>,
    ) -> Result<Value> {
        owner.either(condition, then, otherwise)
    }
}

/// A comparison, if a side holds an unknown.
pub fn compare(op: CompareOp, a: &Value, b: &Value) -> Option<Result<Value>> {
    let owner = [a, b]
        .into_iter()
        .find(|side| side.is_unknown())
        .unwrap_or(a)
        .owner()
        .or_else(|| b.owner())?;
    Some(match op {
        CompareOp::Equal => same(owner, a, b, Leniency::Strict),
        CompareOp::NotEqual => {
            let is_bare = a.is_unknown() || b.is_unknown();
            let leniency = if is_bare { Leniency::Strict } else { Leniency::Lenient };
            refuse_slip(a, b)
                .and_then(|()| same(owner, a, b, leniency))
                .and_then(|same| owner.not(&same))
        }
        CompareOp::Less | CompareOp::LessOrEqual => less(owner, a, b, op == CompareOp::LessOrEqual),
        CompareOp::Greater | CompareOp::GreaterOrEqual => {
            less(owner, b, a, op == CompareOp::GreaterOrEqual)
        }
        CompareOp::In | CompareOp::NotIn => {
            refuse_other_kinds(b, a).and_then(|()| contains(owner, b, a, op == CompareOp::In))
        }
    })
}

impl Machine {
    /// A value as the outcome of a test.
    #[inline(never)]
    pub(in crate::eval) fn verdict(&mut self, value: Value, span: &Span) -> Eval<bool> {
        match value.as_bool() {
            Some(truth) => Ok(truth),
            None if value.may_be_bool() => {
                self.returned = value;
                Err(self.leave(Jump::Undecided))
            }
            None => Err(self.fail(not_a_condition(&value), span)),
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

    /// The unknown bool with which a test has left, and its block.
    pub(in crate::eval) fn undecided(&mut self, unwind: Unwind) -> Eval<(Value, Owner)> {
        if self.jump == Jump::Undecided
            && let Some(owner) = self.returned.owner().cloned()
        {
            return Ok((self.returned.take(), owner));
        }
        Err(unwind)
    }

    #[cold]
    #[inline(never)]
    pub(in crate::eval) fn must_be_decided(&mut self, unwind: Unwind, span: &Span) -> Unwind {
        self.truth(Err(unwind))
            .map_or_else(|other| other, |it| self.fail(not_a_condition(&it), span))
    }

    fn conclude(&mut self, truth: Result<Value>, span: &Span) -> Eval<bool> {
        let truth = truth.map_err(|fault| self.fail(fault, span))?;
        self.verdict(truth, span)
    }

    /// A comparison that may be of unknowns, and otherwise has this outcome.
    #[cold]
    #[inline(never)]
    pub(in crate::eval) fn relate_unknowns(
        &mut self,
        relation: &Relation,
        [a, b]: [Value; 2],
        otherwise: Result<bool>,
    ) -> Eval<bool> {
        let truth = compare(relation.op, &a, &b).unwrap_or(otherwise.map(Value::from));
        let truth = self.check(truth, &relation.site)?;
        relation.texts.warn_of_strays(&*self.context.host, [&a, &b]);
        self.verdict(truth, &relation.site.whole)
    }

    /// `or` if `deciding` is true, and else `and`, where the left side has left by `unwind`.
    #[cold]
    #[inline(never)]
    pub(in crate::eval) fn undecided_side(
        &mut self,
        f: &mut Frame,
        unwind: Unwind,
        deciding: bool,
        guarded: &Guarded,
        rest: &Run<bool>,
    ) -> Eval<bool> {
        let (left, owner) = self.undecided(unwind)?;
        let right = self.under(f, (&owner, &left, !deciding), guarded, &|m, f| {
            let outcome = rest(m, f);
            m.truth(outcome)
        })?;
        let sides = [left, right.unwrap_or(Value::False)];
        self.conclude(if deciding { owner.any(sides) } else { owner.all(sides) }, &guarded.span)
    }

    #[cold]
    #[inline(never)]
    pub(in crate::eval) fn undecided_not(&mut self, unwind: Unwind, span: &Span) -> Eval<bool> {
        let (truth, owner) = self.undecided(unwind)?;
        self.conclude(owner.not(&truth), span)
    }

    /// Runs both branches, but for one that the domains rule out.
    #[cold]
    #[inline(never)]
    pub(in crate::eval) fn undecided_if<T: Outcome>(
        &mut self,
        f: &mut Frame,
        unwind: Unwind,
        guarded: &Guarded,
        [then, otherwise]: [&Run<T>; 2],
    ) -> Eval<T> {
        let (condition, owner) = self.undecided(unwind)?;
        let claim = owner.claim(&condition).map_err(|fault| self.fail(fault, &guarded.span))?;
        let (mut first, mut second) = (None, None);
        if claim != Claim::FALSE {
            let before = self.variables(f);
            first = self.under(f, (&owner, &condition, true), guarded, then)?;
            self.restore(f, before);
        }
        if claim != Claim::TRUE {
            second = self.under(f, (&owner, &condition, false), guarded, otherwise)?;
        }
        T::either(&owner, claim, first, second).map_err(|fault| self.fail(fault, &guarded.span))
    }

    /// `item ?? fallback`, for an unknown item.
    #[cold]
    #[inline(never)]
    pub(in crate::eval) fn undecided_fallback(
        &mut self,
        f: &mut Frame,
        item: &Value,
        guarded: &Guarded,
        fallback: &Run<Value>,
    ) -> Eval<Value> {
        let (is_none, some) =
            item.split_at_none().map_err(|fault| self.fail(fault, &guarded.span))?;
        match self.verdict(is_none, &guarded.span) {
            Ok(_) => Ok(some),
            Err(unwind) => {
                self.undecided_if(f, unwind, guarded, [fallback, &|_, _| Ok(some.clone())])
            }
        }
    }
}
