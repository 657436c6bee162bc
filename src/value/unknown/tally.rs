//! Unknown items on their way into `sum`, `count`, `any`, `all`, `first`, `min` and `max`.

use std::rc::Rc;

use super::lists::{first, known_numbers};
use super::{Leniency, Owner, Sort, less, same};
use crate::engine::linear::LinearForm;
use crate::engine::logic::Claim;
use crate::engine::number::Num;
use crate::value::arithmetic::{add, multiply};
use crate::value::{Fault, Flow, Result, Value};

/// What is wanted of some items, once there are no more.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tally {
    /// Whether one is true, or whether none is false. Each guards those after it.
    Sought(bool),
    /// The first that is there. Each guards those after it.
    First,
    /// The greatest, or the least.
    Extreme { is_greatest: bool },
}

#[derive(Clone)]
pub(super) struct Pending {
    tally: Tally,
    items: Vec<Value>,
    /// How many guards there were before the first item.
    guard_depth: usize,
}

/// What an unknown item adds to a sum, where `of_plain` checks an item that is surely there.
#[cold]
pub fn summand(owner: &Owner, item: &Value, of_plain: fn(Value) -> Result<Value>) -> Result<Value> {
    match item.sort() {
        Some(Sort::Guarded(is_there, item)) => {
            multiply(of_plain(item.clone())?, owner.derived(|model| model.indicator(*is_there))?)
        }
        Some(Sort::Item(item)) => owner.for_each_case(item, |item| of_plain(item.clone())),
        _ => Err(Fault::new("expected numbers or points to add up, found an unknown bool")
            .hint("`count(…)` tells how many are true")),
    }
}

/// Counts an item that is not `false`, where it or the count so far is unknown.
#[cold]
pub fn add_count(count: &mut Value, item: &Value) -> Result<()> {
    let more = match item {
        Value::Unknown(unknown) => {
            let (owner, (is_there, item)) = (&unknown.owner, item.unguarded());
            let is_false = owner.claim(&same(owner, item, &Value::False, Leniency::Lenient)?)?;
            owner.derived(|model| {
                let counts = model.all([is_there, !is_false]);
                model.indicator(counts)
            })?
        }
        _ => Value::Int((!matches!(item, Value::False)).into()),
    };
    *count = if count.is_unset() { more } else { add(count.take(), more)? };
    Ok(())
}

impl Tally {
    /// Takes an item, where it or the `state` so far holds an unknown.
    #[cold]
    pub fn step(self, owner: &Owner, state: &mut Value, item: Value) -> Result<Flow> {
        if !matches!(state.sort(), Some(Sort::Tally(_))) {
            let items = Some(state.take()).filter(|best| !best.is_unset()).into_iter().collect();
            *state = owner.unknown(Sort::Tally(Pending {
                tally: self,
                items,
                guard_depth: owner.guard_depth(),
            }));
        }
        owner.check_guards([&item])?;
        let mut flow = Flow::Continue;
        let item = match self {
            Tally::Extreme { .. } => item,
            Tally::First => {
                let is_there = item.unguarded().0;
                flow = if is_there == Claim::TRUE { Flow::Stop } else { flow };
                owner.push_guard(&owner.truth(is_there), false);
                item
            }
            Tally::Sought(sought) => {
                let verdict = match item.unguarded() {
                    (Claim::TRUE, item) if item.is_unknown_bool() => item.clone(),
                    (Claim::FALSE, _) => owner.truth(Claim::known(!sought)),
                    (is_there, item) => {
                        let decides = owner.claim(item)?.is(sought);
                        let decides = owner.model().all([is_there, decides]);
                        flow = if decides == Claim::TRUE { Flow::Stop } else { flow };
                        owner.truth(decides.is(sought))
                    }
                };
                owner.push_guard(&verdict, !sought);
                verdict
            }
        };
        if let Value::Unknown(unknown) = state
            && let Sort::Tally(pending) = &mut Rc::make_mut(unknown).sort
        {
            pending.items.push(item);
        }
        Ok(flow)
    }
}

/// The result, if `state` is a tally.
#[cold]
pub fn finish(state: Value) -> Result<Value> {
    let (Value::Unknown(unknown), Some(Sort::Tally(pending))) = (&state, state.sort()) else {
        return Ok(state);
    };
    let (owner, items) = (&unknown.owner, &pending.items);
    owner.drop_guards(pending.guard_depth);
    match pending.tally {
        Tally::Sought(true) => owner.any(items.iter().cloned()),
        Tally::Sought(false) => owner.all(items.iter().cloned()),
        Tally::First => first(owner, items),
        Tally::Extreme { is_greatest } => extreme_by(owner, items, None, None, is_greatest),
    }
}

/// The result after the next item had no value, if an earlier unknown one may have decided it.
#[cold]
pub fn recover(state: Value, fault: Fault) -> Result<Value> {
    match (&state, state.sort()) {
        (
            Value::Unknown(unknown),
            Some(Sort::Tally(Pending { tally: Tally::Sought(_) | Tally::First, .. })),
        ) if fault.is_undefined() => {
            unknown.owner.demand(Claim::FALSE)?;
            finish(state)
        }
        _ => Err(fault),
    }
}

/// The first of the items that are there whose key is greatest, or least. With no `keys`, each is
/// its own.
#[cold]
pub fn extreme_by(
    owner: &Owner,
    items: &[Value],
    keys: Option<&[Value]>,
    default: Option<Value>,
    is_greatest: bool,
) -> Result<Value> {
    owner.check_guards(items)?;
    if keys.is_none() && !items.is_empty() && items.iter().all(Value::is_scalar) {
        let turned = |form: LinearForm| if is_greatest { form } else { form.negated() };
        let forms = items.iter().map(|item| owner.form(item).map(turned)).collect::<Result<_>>()?;
        return owner.derived(|model| turned(model.greatest(forms)));
    }
    let has_any = owner.model().any(keys.unwrap_or(items).iter().map(|key| key.unguarded().0));
    let best = match known_numbers(items).filter(|_| keys.is_none()) {
        Some(mut options) => {
            options.sort_by(|a, b| if is_greatest { b.1.cmp(&a.1) } else { a.1.cmp(&b.1) });
            let case = |same: &[(Claim, Num)]| {
                (owner.model().any(same.iter().map(|it| it.0)), same[0].1.clone())
            };
            let options: Vec<_> = options.chunk_by(|a, b| a.1 == b.1).map(case).collect();
            Some(owner.derived(|model| model.first_of(&options))?)
        }
        None => one_by_one(owner, items, keys, is_greatest)?,
    };
    if default.is_none() {
        owner.demand(has_any)?;
    }
    owner.either(has_any, best, default)
}

/// Holds each item against the best before it.
fn one_by_one(
    owner: &Owner,
    items: &[Value],
    keys: Option<&[Value]>,
    is_greatest: bool,
) -> Result<Option<Value>> {
    let (mut has_any, mut best_key, mut best) = (Claim::FALSE, None::<Value>, None);
    for (item, key) in items.iter().zip(keys.unwrap_or(items)).filter(|(_, key)| !key.is_absent()) {
        let (is_there, key) = key.unguarded();
        let is_contested = owner.model().both(has_any, is_there);
        let is_better = owner.under(&owner.truth(is_contested), true, || match &best_key {
            Some(best) if is_greatest => owner.claim(&less(owner, best, key, false)?),
            Some(best) => owner.claim(&less(owner, key, best, false)?),
            None => Ok(Claim::TRUE),
        })?;
        let is_taken = {
            let mut model = owner.model();
            let would_win = model.any([!has_any, is_better.unwrap_or(Claim::FALSE)]);
            has_any = model.any([has_any, is_there]);
            model.all([is_there, would_win])
        };
        best_key = Some(owner.either(is_taken, Some(key.clone()), best_key)?);
        if keys.is_some() {
            best = Some(owner.either(is_taken, Some(item.unguarded().1.clone()), best)?);
        }
    }
    Ok(best.or(best_key))
}
