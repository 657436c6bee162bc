//! Comparing values that hold unknowns. Each function gives a bool, which may be known.

use super::{Owner, refused};
use crate::engine::linear::{LinearForm, Relation};
use crate::engine::logic::Claim;
use crate::engine::number::Num;
use crate::runtime::limits::poll;
use crate::runtime::stack::deeper;
use crate::value::order::compare;
use crate::value::slips::refuse_slip;
use crate::value::{Fault, Range, Result, Table, Value, access, equal, strictly_equal};

/// What to make of two values that could never be equal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leniency {
    /// It is a slip, as for `==`.
    Strict,
    /// They differ, as for `in`.
    Lenient,
}

fn is_bool(value: &Value) -> bool {
    value.as_bool().is_some() || value.is_unknown_bool()
}

pub fn same(owner: &Owner, a: &Value, b: &Value, leniency: Leniency) -> Result<Value> {
    poll()?;
    let differ = |why: &dyn Fn() -> Fault| {
        if leniency == Leniency::Strict { Err(why()) } else { Ok(Value::False) }
    };
    if let Some(list) = [a, b].into_iter().find(|side| side.guarded_items().is_some()) {
        return Err(refused(list));
    }
    if a.is_unknown_item() || b.is_unknown_item() {
        return same_item(owner, a, b, leniency);
    }
    if a.is_unknown() || b.is_unknown() {
        if a.is_scalar() && b.is_scalar() {
            return owner.related([(a, b)], Relation::Equal);
        }
        if is_bool(a) && is_bool(b) {
            let (a, b) = (owner.claim(a)?, owner.claim(b)?);
            let claim = owner.model().same(a, b);
            return Ok(owner.truth(claim));
        }
        return differ(&|| incomparable(a, b));
    }
    if leniency == Leniency::Strict {
        refuse_slip(a, b)?;
    }
    let pairs: Vec<(Value, Value)> = match (a, b) {
        _ if let (Some(a), Some(b)) = (a.as_seq(), b.as_seq()) => {
            if a.len() != b.len() {
                let message = format!("one side has {} items and the other {}", a.len(), b.len());
                return differ(&|| {
                    Fault::new(&message).hint("`==` states one constraint for each item")
                });
            }
            if a.iter().chain(b.iter()).all(Value::is_scalar) {
                return owner.related(a.iter().zip(b.iter()), Relation::Equal);
            }
            a.iter().cloned().zip(b.iter().cloned()).collect()
        }
        (Value::Grid(a), Value::Grid(b)) if (a.width(), a.height()) == (b.width(), b.height()) => {
            a.cells().iter().cloned().zip(b.cells().iter().cloned()).collect()
        }
        (Value::Record(a), Value::Record(b)) if a.fields().len() == b.fields().len() => {
            let pairs = a.fields().map(|(name, value)| Some((value.clone(), b.get(name)?.clone())));
            let Some(pairs) = pairs.collect() else { return Ok(Value::False) };
            pairs
        }
        (Value::Dict(a), Value::Dict(b)) if a.len() == b.len() => {
            let pairs =
                a.iter().map(|(key, value)| Some((value.clone(), b.get(key).ok()??.clone())));
            let Some(pairs) = pairs.collect() else { return Ok(Value::False) };
            pairs
        }
        _ => return Ok(equal(a, b)?.into()),
    };
    let mut truths = Vec::with_capacity(pairs.len());
    for (a, b) in &pairs {
        let is_plain = !(a.holds_unknown() || b.holds_unknown());
        truths.push(if is_plain {
            equal(a, b)?.into()
        } else {
            deeper(|| same(owner, a, b, leniency))?
        });
    }
    owner.all(truths)
}

#[cold]
fn incomparable(a: &Value, b: &Value) -> Fault {
    let (unknown, other) = if a.is_unknown() { (a, b) } else { (b, a) };
    if unknown.guarded_items().is_some() {
        return refused(unknown);
    }
    let hint = if unknown.is_unknown_bool() {
        "`int(…)` turns a bool into 1 or 0"
    } else {
        "this unknown stands for one number"
    };
    Fault::new(format!("{} cannot be compared with {}", unknown.describe(), other.describe()))
        .hint(hint)
}

fn same_item(owner: &Owner, a: &Value, b: &Value, leniency: Leniency) -> Result<Value> {
    if a.is_unknown_item()
        && b.is_unknown_item()
        && let (Some(a), Some(b)) = (owner.code_of(a)?, owner.code_of(b)?)
    {
        return owner.related([(&owner.number(a), &owner.number(b))], Relation::Equal);
    }
    let Some(item) = owner.as_item(a)? else { return same_item(owner, b, a, leniency) };
    let is_known = !b.holds_unknown();
    let mut matches = Vec::new();
    for (claim, value) in &item.cases {
        let is_same = match leniency {
            Leniency::Strict if is_known && !value.holds_unknown() => {
                strictly_equal(value, b)?.into()
            }
            _ => same(owner, value, b, Leniency::Lenient)?,
        };
        let is_same = owner.claim(&is_same)?;
        matches.push(owner.model().all([*claim, is_same]));
    }
    let claim = owner.model().any(matches);
    Ok(owner.truth(claim))
}

/// `a < b`, or `a <= b` if `or_equal`.
pub fn less(owner: &Owner, a: &Value, b: &Value, or_equal: bool) -> Result<Value> {
    poll()?;
    if let Some(item) = owner.as_item(a)? {
        return owner.for_each_case(item, |a| less(owner, a, b, or_equal));
    }
    if let Some(item) = owner.as_item(b)? {
        return owner.for_each_case(item, |b| less(owner, a, b, or_equal));
    }
    if !(a.holds_unknown() || b.holds_unknown()) {
        return compare(a, b).map(|order| (order.is_lt() || or_equal && order.is_eq()).into());
    }
    if a.is_scalar() && b.is_scalar() {
        return owner.related([(a, b)], if or_equal { Relation::AtMost } else { Relation::Below });
    }
    if is_bool(a) && is_bool(b) {
        let sides = [owner.not(a)?, b.clone()];
        return if or_equal { owner.any(sides) } else { owner.all(sides) };
    }
    let (Some(left), Some(right)) = (a.as_seq(), b.as_seq()) else {
        return Err(incomparable(a, b));
    };
    let mut rest = Value::from(left.len() < right.len() + usize::from(or_equal));
    for (a, b) in left.iter().zip(right.iter()).rev() {
        rest = deeper(|| match rest.as_bool() {
            _ if !a.holds_unknown() && !b.holds_unknown() && equal(a, b)? => Ok(rest.clone()),
            Some(or_equal) => less(owner, a, b, or_equal),
            None => owner.all([
                less(owner, a, b, true)?,
                owner.any([less(owner, a, b, false)?, rest.clone()])?,
            ]),
        })?;
    }
    Ok(rest)
}

/// `item in collection`, or `not in` unless `truth`.
pub fn contains(owner: &Owner, collection: &Value, item: &Value, truth: bool) -> Result<Value> {
    if let Some(options) = owner.as_item(collection)? {
        return owner.for_each_case(options, |collection| contains(owner, collection, item, truth));
    }
    if let Some(options) = owner.as_item(item)? {
        return owner.for_each_case(options, |item| contains(owner, collection, item, truth));
    }
    let claim = match collection {
        _ if let Some(items) = collection.guarded_items() => {
            among(owner, &items.iter().collect::<Vec<_>>(), item)?
        }
        _ if !(item.holds_unknown() || collection.as_seq().is_some()) => {
            Claim::known(access::contains(collection, item)?)
        }
        Value::Range(range) if item.is_scalar() => in_range(owner, range, item)?,
        Value::Range(_) | Value::Text(_) | Value::Short(_) => Claim::FALSE,
        Value::Grid(grid) => owner.is_inside(grid, item)?,
        Value::Set(set) => among(owner, &set.keys().collect::<Vec<_>>(), item)?,
        Value::Dict(dict) => among(owner, &dict.keys().collect::<Vec<_>>(), item)?,
        _ => among(
            owner,
            &collection.as_seq().ok_or_else(|| refused(collection))?.iter().collect::<Vec<_>>(),
            item,
        )?,
    };
    Ok(owner.truth(claim.is(truth)))
}

fn in_range(owner: &Owner, range: &Range, item: &Value) -> Result<Claim> {
    let steps = owner.form(item)?.plus(&-&range.start).times(&(&Num::ONE / &range.step));
    let mut model = owner.model();
    if model.is_rational(&steps) {
        return Err(Fault::new("a `rat` unknown cannot be looked for in a range")
            .hint("state `low <= t <= high`"));
    }
    let mut all = vec![model.at_most(&LinearForm::default(), &steps)];
    all.extend(range.len().map(|len| !model.at_most(&LinearForm::of_constant(len), &steps)));
    if !model.span(&steps).whole {
        let (_, fraction) = model.divided(steps, LinearForm::of_constant(Num::ONE));
        all.push(model.is_zero(fraction));
    }
    Ok(model.all(all))
}

fn among(owner: &Owner, options: &[&Value], item: &Value) -> Result<Claim> {
    let are_known = !options.iter().any(|option| option.holds_unknown());
    if let (Value::Linear(_), true) = (item, are_known) {
        let form = owner.form(item)?;
        return Ok(owner
            .model()
            .among(&form, options.iter().filter_map(|option| option.as_number())));
    }
    if let Some(cells) = item.as_seq().filter(|cells| are_known && cells.len() > 1) {
        return in_table(owner, options, &cells);
    }
    owner.check_guards(options.iter().copied())?;
    let mut matches = Vec::with_capacity(options.len());
    for (is_there, option) in options.iter().map(|option| option.unguarded()) {
        let is_same = owner.claim(&same(owner, item, option, Leniency::Lenient)?)?;
        matches.push(owner.model().both(is_there, is_same));
    }
    Ok(owner.model().any(matches))
}

/// That the cells are those of one of the known rows.
fn in_table(owner: &Owner, rows: &[&Value], cells: &[Value]) -> Result<Claim> {
    // For each column, the claim that its cell has a value.
    let mut has_value = vec![Table::<Value>::default(); cells.len()];
    let mut claims = Vec::with_capacity(rows.len() * cells.len());
    for row in rows.iter().filter_map(|row| row.as_seq()).filter(|row| row.len() == cells.len()) {
        poll()?;
        for ((cell, value), known) in cells.iter().zip(row.iter()).zip(&mut has_value) {
            claims.push(if let Ok(Some(truth)) = known.get(value) {
                owner.claim(truth)?
            } else {
                let claim = owner.claim(&same(owner, cell, value, Leniency::Lenient)?)?;
                // A value that cannot be a key is only not remembered.
                known.insert(value.clone(), owner.truth(claim)).ok();
                claim
            });
        }
    }
    Ok(owner.model().table(&claims, cells.len()))
}
