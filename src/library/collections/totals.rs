//! Adding up and multiplying.

use std::cell::RefCell;

use super::last_of;
use crate::engine::number::Num;
use crate::library::framework::{
    Blamed, Builtin, Callback, Fold, Gives, Intrinsic, NUMBER, Quick, Stream, TUPLE, builtin,
};
use crate::library::numbers::balanced::{Balanced, BalancedProduct};
use crate::value::arithmetic::{self, add, multiply};
use crate::value::{Fault, Flow, Opaque, Range, Result, Value, unknown};

pub static BUILTINS: &[Builtin] = &[
    builtin!("sum(items, f?)", sum)
        .quick(Quick::One(|items| Fold::of_ints(items, i64::checked_add)))
        .fold(SUM)
        .taking_guarded_items()
        .intrinsic(Intrinsic::OfResults)
        .doc(
            "The sum of the items, or of what `f` returns for each; 0 for no items. It adds \
             points too, and lists of numbers as points.",
        )
        .example("[sum(1..=100), [(1, 2), (3, 4)].sum()]", "[5050, (4, 6)]"),
    builtin!("product(items, f?)", product)
        .intrinsic(Intrinsic::OfResults)
        .doc("The product of the items, or of what `f` returns for each; 1 for no items.")
        .example(r#"["ab", "cde"].product(len)"#, "6"),
];

fn sum(mut items: Stream, f: Option<Callback>) -> Result<Gives<{ NUMBER | TUPLE }>> {
    items.admit_guarded();
    match (&*items.value, f) {
        (Value::Range(range), None) if range.end.is_some() => sum_of_range(range),
        (_, None) => items.fold(SUM),
        (_, Some(f)) => items.fold_with(SUM, |runtime, total, item| {
            add_to(total, f.apply(runtime, item)?).blame(f.slot)
        }),
    }
    .map(Gives)
}

const SUM: Fold =
    Fold { adds_ints: true, settle: add_parts, ..Fold::new(add_to, || Ok(Value::Int(0))) };

/// A total with more bits than this in a fraction is kept in parts.
const SHORT_FRACTION_BITS: usize = 128;

impl Opaque for RefCell<Balanced> {
    fn kind(&self) -> &'static str {
        "number"
    }
}

fn add_parts(total: Value) -> Result<Value> {
    match total.as_object::<RefCell<Balanced>>() {
        Some(parts) => Ok(parts.borrow_mut().take(Num::ZERO)?.into()),
        None => Ok(total),
    }
}

#[inline(always)]
fn add_to(total: &mut Value, term: Value) -> Result<Flow> {
    match (&mut *total, &term) {
        (Value::Int(total), &Value::Int(n)) if let Some(more) = total.checked_add(n) => {
            *total = more;
            std::mem::forget(term);
        }
        (Value::Unset, Value::Int(_)) => total.set(term),
        _ => add_otherwise(total, term)?,
    }
    Ok(Flow::Continue)
}

#[inline(never)]
fn add_otherwise(total: &mut Value, term: Value) -> Result<()> {
    if term.is_absent() && term.unguarded().1.is_none() {
        return Ok(());
    }
    let term = summand(term)?;
    if let Some(parts) = total.as_object::<RefCell<Balanced>>()
        && let Some(term) = term.as_number()
    {
        return parts.borrow_mut().push(term);
    }
    *total = match add_parts(total.take())? {
        Value::Unset => term,
        so_far => add(so_far, term).map_err(Fault::whole)?,
    };
    if let Value::Rat(_) = total
        && let Some(long) = total.as_number().filter(|it| it.bits() > SHORT_FRACTION_BITS)
    {
        *total = Value::object(RefCell::new(Balanced::sum(long)));
    }
    Ok(())
}

fn summand(term: Value) -> Result<Value> {
    let is_point = |items: &[Value]| !items.is_empty() && items.iter().all(Value::may_be_number);
    let hint = match &term {
        Value::Point(_) | Value::Packed(_) => return Ok(term),
        Value::Unknown(unknown) => return unknown::summand(&unknown.owner, &term, summand),
        Value::List(items) if is_point(items) => return Ok(Value::tuple(items.iter().cloned())),
        _ if term.is_scalar() || term.stored_items().is_some_and(is_point) => return Ok(term),
        Value::True | Value::False => "`count(…)` tells how many are true",
        Value::None => "`??` gives a value to use in place of none",
        Value::Short(_) | Value::Text(_) => {
            "`int` reads the number in a text, as in `xs.sum(int)`; `join` puts texts together"
        }
        Value::List(_) => "`flatten` puts lists together",
        Value::Pair(_) => {
            "`xs.sum((a, b) => b)` adds a part of each pair, and `d.values().sum()` a dict's values"
        }
        _ => "`xs.sum(f)` adds up `f` of each item",
    };
    Err(Fault::expected("numbers or points to add up", &term).hint(hint))
}

fn sum_of_range(range: &Range) -> Result<Value> {
    let (Some(len), Some(last)) = (range.len(), last_of(range)?) else { return Ok(Value::Int(0)) };
    Ok(arithmetic::product(&len, &(&range.start + &last))?.div_mod(&Num::Small(2)).0.into())
}

fn product(mut items: Stream, f: Option<Callback>) -> Result<Gives<NUMBER>> {
    // Known numbers are gathered apart, until an unknown starts the total.
    let (mut known, mut total) = (BalancedProduct::new(), Value::Unset);
    let mut times = |term: Value| {
        if let (true, Some(n)) = (total.is_unset(), term.as_number()) {
            known.times(&n)?;
        } else if term.is_scalar() || term.is_unknown_item() {
            let so_far = if total.is_unset() { known.take()?.into() } else { total.take() };
            total = multiply(so_far, term).map_err(Fault::whole)?;
        } else {
            let fault = Fault::expected("numbers to multiply", &term);
            let has_items = term.items().is_ok();
            return Err(if has_items && !term.is_text() {
                fault.hint("`cartesian(a, b)` pairs every item of one with every item of the other")
            } else {
                fault
            });
        }
        Ok(())
    };
    items.each(|runtime, item| match f {
        Some(f) => times(f.call(runtime, [item])?).blame(f.slot),
        None => times(item),
    })?;
    Ok(Gives(if total.is_unset() { known.take()?.into() } else { total }))
}
