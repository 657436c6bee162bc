//! Arithmetic on unknowns that is more than adding them and scaling them.

use super::{Owner, refused};
use crate::engine::linear::LinearForm;
use crate::engine::logic::{Claim, Operator};
use crate::engine::number::Num;
use crate::runtime::limits::poll;
use crate::value::arithmetic::{self as known, multiply};
use crate::value::{Fault, Result, Value};

#[cold]
fn not_linear(why: &str) -> Fault {
    Fault::new(format!("this is not linear: {why}"))
}

/// `a symbol b`, where the owner is that of one of them.
#[cold]
pub fn operate(owner: &Owner, symbol: &str, a: &Value, b: &Value) -> Result<Value> {
    if let Some(item) = owner.as_item(a)? {
        return owner.for_each_case(item, |a| known::by_symbol(symbol)(a.clone(), b.clone()));
    }
    if let Some(item) = owner.as_item(b)? {
        return owner.for_each_case(item, |b| known::by_symbol(symbol)(a.clone(), b.clone()));
    }
    if a.is_unknown_bool() || b.is_unknown_bool() {
        return Err(Fault::new(format!("`{symbol}` does not work on an unknown bool")).hint(
            "`int(…)` turns a bool into 1 or 0; bools are joined with `or`, `and` and `!=`",
        ));
    }
    if !(a.is_scalar() && b.is_scalar()) {
        return Err(refused(if a.is_scalar() { b } else { a }));
    }
    let (x, y) = (owner.form(a)?, owner.form(b)?);
    match symbol {
        "*" => owner.product(x, y),
        "/" if y.terms.is_empty() => owner.nothing(),
        "/" => {
            Err(not_linear("it divides by an unknown")
                .hint("multiply both sides by it, or use `//`"))
        }
        "//" | "%" => owner.divided(x, y, symbol == "%"),
        "**" if y.terms.is_empty() => power(a, &y.constant),
        "**" => owner.exponential(owner.whole(x)?, y),
        "<<" | ">>" => {
            let factor = owner.shift_factor(y, b)?;
            let x = owner.number(owner.whole(x)?);
            if symbol == "<<" { multiply(x, factor) } else { known::floor_divide(x, factor) }
        }
        _ => {
            let operator = match symbol {
                "&" => Operator::And,
                "|" => Operator::Or,
                _ => Operator::Xor,
            };
            let (x, y) = (owner.whole(x)?, owner.whole(y)?);
            owner.derived(|model| model.operation(operator, x, y))
        }
    }
}

fn power(base: &Value, exponent: &Num) -> Result<Value> {
    const MOST: i64 = 1 << 16;
    let Some(exponent @ 0..=MOST) = exponent.to_i64() else {
        return Err(Fault::new(format!("an unknown's exponent must be an int from 0 to {MOST}"))
            .argument(1));
    };
    let mut result = Value::Int(1);
    for place in (0..i64::BITS - exponent.leading_zeros()).rev() {
        poll()?;
        result = multiply(result.clone(), result)?;
        if exponent >> place & 1 == 1 {
            result = multiply(result, base.clone())?;
        }
    }
    Ok(result)
}

impl Owner {
    /// What stands for a value that there cannot be, so that the running code is not reached.
    pub(super) fn nothing(&self) -> Result<Value> {
        self.demand(Claim::FALSE)?;
        Ok(self.item(Vec::new()))
    }

    pub(super) fn whole(&self, form: LinearForm) -> Result<LinearForm> {
        if self.model().span(&form).whole {
            return Ok(form);
        }
        Err(Fault::new("this works on ints, but an operand here may be a fraction"))
    }

    fn refuse_rational(&self, forms: [&LinearForm; 2]) -> Result<()> {
        if forms.iter().any(|form| self.model().is_rational(form)) {
            return Err(not_linear(
                "a `rat` unknown can only be added up and scaled by known numbers",
            ));
        }
        Ok(())
    }

    fn product(&self, x: LinearForm, y: LinearForm) -> Result<Value> {
        if !(self.model().is_switch(&x) || self.model().is_switch(&y)) {
            self.refuse_rational([&x, &y])?;
        }
        self.derived(|model| model.product(x, y))
    }

    fn divided(&self, x: LinearForm, y: LinearForm, wants_rest: bool) -> Result<Value> {
        self.refuse_rational([&x, &y])?;
        let is_zero = self.model().is_zero(y.clone());
        self.demand(!is_zero)?;
        self.derived(|model| {
            let divisor =
                model.cases([(is_zero, LinearForm::of_constant(Num::ONE)), (!is_zero, y)]);
            let (quotient, rest) = model.divided(x, divisor);
            if wants_rest { rest } else { quotient }
        })
    }

    fn exponential(&self, base: LinearForm, exponent: LinearForm) -> Result<Value> {
        let exponent = self.whole(exponent)?;
        if self.model().span(&exponent).least.is_none_or(|least| least.is_negative()) {
            return Err(Fault::new("an unknown exponent must not be able to be negative")
                .hint("give it a domain that starts at 0 or more")
                .argument(1));
        }
        self.derived(|model| model.operation(Operator::Power, base, exponent))
    }

    /// What a shift multiplies or divides by. A choice that makes it negative is no solution.
    fn shift_factor(&self, places: LinearForm, value: &Value) -> Result<Value> {
        if places.terms.is_empty() {
            return known::shift_left(Value::Int(1), value.clone());
        }
        let places = self.whole(places)?;
        let is_allowed = self.model().at_most(&LinearForm::default(), &places);
        self.demand(is_allowed)?;
        let places = self.model().greatest(vec![places, LinearForm::default()]);
        self.exponential(LinearForm::of_constant(Num::Small(2)), places)
    }
}

/// Applies `change` to an unknown number, or to each coordinate of a point.
fn each_coordinate(
    owner: &Owner,
    value: &Value,
    change: impl Fn(LinearForm) -> Result<Value>,
) -> Result<Value> {
    match value.as_seq() {
        Some(items) => Value::try_tuple(items.iter().map(|item| change(owner.form(item)?))),
        None => change(owner.form(value)?),
    }
}

#[cold]
pub fn abs(owner: &Owner, value: &Value) -> Result<Value> {
    each_coordinate(owner, value, |x| owner.derived(|model| model.absolute(x)))
}

#[cold]
pub fn sign(owner: &Owner, value: &Value) -> Result<Value> {
    each_coordinate(owner, value, |x| {
        owner.derived(|model| {
            let [above, below] = [x.clone(), x.negated()].map(|x| {
                let is_past_zero = !model.at_most_zero(x);
                model.indicator(is_past_zero)
            });
            above.minus(&below)
        })
    })
}

/// `int(value)`, where `of_known` is what that does to a known one.
#[cold]
pub fn as_int(value: &Value, of_known: &dyn Fn(&Value) -> Result<Value>) -> Result<Value> {
    let Some(owner) = value.owner() else { return of_known(value) };
    if let Some(item) = owner.as_item(value)? {
        return owner.for_each_case(item, of_known);
    }
    if let Value::Linear(sum) = value {
        return owner.whole(sum.form.clone()).map(|_| value.clone());
    }
    let claim = owner.claim(value)?;
    owner.derived(|model| model.indicator(claim))
}

/// The coordinates of two points, side by side.
fn paired(p: &Value, q: &Value) -> Result<Vec<(Value, Value)>> {
    match (p.as_seq(), q.as_seq()) {
        (Some(p), Some(q))
            if p.len() == q.len() && p.iter().chain(q.iter()).all(Value::may_be_number) =>
        {
            Ok(p.iter().cloned().zip(q.iter().cloned()).collect())
        }
        _ => {
            Err(Fault::new(format!("expected two points of one dimension, found {p:?} and {q:?}")))
        }
    }
}

#[cold]
pub fn manhattan(owner: &Owner, p: &Value, q: Option<&Value>) -> Result<Value> {
    paired(p, q.unwrap_or(p))?.into_iter().try_fold(Value::Int(0), |total, (a, b)| {
        known::add(total, abs(owner, &if q.is_some() { known::subtract(a, b)? } else { a })?)
    })
}

#[cold]
pub fn dot(p: &Value, q: &Value) -> Result<Value> {
    paired(p, q)?
        .into_iter()
        .try_fold(Value::Int(0), |total, (a, b)| known::add(total, multiply(a, b)?))
}

#[cold]
pub fn cross(p: &Value, q: &Value) -> Result<Value> {
    let axes = paired(p, q)?;
    let term = |a: usize, b: usize| multiply(axes[a].0.clone(), axes[b].1.clone());
    let area = |a, b| known::subtract(term(a, b)?, term(b, a)?);
    match axes.len() {
        2 => area(0, 1),
        3 => Value::try_tuple([area(1, 2), area(2, 0), area(0, 1)]),
        _ => Err(Fault::expected("a point of two or three numbers", p).argument(0)),
    }
}

#[cold]
pub fn from_digits(digits: Vec<Value>, base: &Num) -> Result<Value> {
    digits.into_iter().try_fold(Value::Int(0), |total, digit| {
        poll()?;
        known::add(multiply(total, base.clone().into())?, as_whole(digit)?)
    })
}

fn as_whole(digit: Value) -> Result<Value> {
    match &digit {
        Value::Int(_) | Value::Big(_) => Ok(digit),
        _ if let (Some(owner), true) = (digit.owner(), digit.may_be_number()) => {
            Ok(owner.number(owner.whole(owner.form(&digit)?)?))
        }
        _ => {
            Err(Fault::new(format!("expected each digit to be an int, found {}", digit.describe())))
        }
    }
}
