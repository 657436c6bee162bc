//! Tests on unknowns that could never hold, whatever the solution.

use super::Sort;
use crate::runtime::stack::deeper;
use crate::value::slips::cure;
use crate::value::{Fault, Result, Set, Value, equal};

/// Refuses `item in collection` if nothing in there is of the item's kind.
pub fn refuse_other_kinds(collection: &Value, item: &Value) -> Result<()> {
    match collection {
        Value::Range(range) => refuse_all([&range.start.clone().into()].into_iter(), item),
        Value::Set(set) => refuse_all(set.keys(), item),
        Value::Dict(dict) => refuse_all(dict.keys(), item),
        _ if collection.is_text() => refuse_all([collection].into_iter(), item),
        _ => collection.as_seq().map_or(Ok(()), |items| refuse_all(items.iter(), item)),
    }
}

fn refuse_all<'a>(options: impl Iterator<Item = &'a Value>, item: &Value) -> Result<()> {
    let mut options = options.peekable();
    let Some(&first) = options.peek() else { return Ok(()) };
    if options.any(|option| may_be_alike(item, option)) {
        return Ok(());
    }
    let (item, first) = (example_of(item), example_of(first));
    let [sought, found] = [&item, &first].map(|value| match value {
        Value::Linear(_) => "an unknown number".into(),
        _ if value.holds_unknown() && !value.is_unknown() => {
            format!("{} of unknowns", value.a_kind())
        }
        _ => value.describe(),
    });
    let fault = Fault::new(format!(
        "this `in` can never hold: it looks for {sought} among items such as {found}"
    ));
    let cure = cure(&item, &first).or_else(|| cure(&first, &item));
    Err(fault.hint(
        cure.unwrap_or("`in` looks among the items, not the indices, and they must be of its kind"),
    ))
}

/// A value that an unknown item may have, or any other value itself.
fn example_of(value: &Value) -> Value {
    match value.sort() {
        Some(Sort::Item(item)) if let Some((_, first)) = item.cases.first() => first.clone(),
        _ => value.clone(),
    }
}

/// Whether their kinds let them be equal. Anything may be compared with `none`.
fn may_be_alike(a: &Value, b: &Value) -> bool {
    let kind = |value: &Value| match value {
        _ if value.is_scalar() => "number",
        _ if value.may_be_bool() => "bool",
        _ => value.kind(),
    };
    deeper(|| match (a.sort(), b.sort()) {
        (Some(Sort::Item(item)), _) => {
            item.cases.is_empty() || item.cases.iter().any(|(_, a)| may_be_alike(a, b))
        }
        (_, Some(Sort::Item(_))) => may_be_alike(b, a),
        _ if let Some((a, b)) = a.as_seq().zip(b.as_seq()) => {
            a.iter().zip(b.iter()).all(|(a, b)| may_be_alike(a, b))
        }
        _ => a.is_none() || b.is_none() || kind(a) == kind(b),
    })
}

/// The domain of an unknown that `value` is or holds, if nothing in `value` can be this text.
pub fn domain_without(value: &Value, text: &Value) -> Option<Value> {
    let is_it = |other: &Value| other.is_text() && equal(other, text).unwrap_or(false);
    let (mut pending, mut domain) = (vec![value], None);
    while let Some(value) = pending.pop() {
        match value.sort() {
            Some(Sort::Item(item))
                if item.is_of_domain && !item.cases.iter().any(|it| is_it(&it.1)) =>
            {
                domain = Some(item);
            }
            Some(Sort::Item(_)) => return None,
            _ if is_it(value) => return None,
            _ => pending.extend(value.stored_items().unwrap_or_default()),
        }
    }
    let cases = &domain.filter(|item| !item.cases.is_empty())?.cases;
    Set::of(cases.iter().map(|(_, value)| value.clone())).ok().map(Value::from)
}
