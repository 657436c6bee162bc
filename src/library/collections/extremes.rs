//! The least and the greatest.

use super::last_of;
use crate::library::framework::{
    ANY, Blamed, Builtin, Fold, HEAP, ITEMS, Key, Kinds, OneOf, Quick, Stream, Variadic, builtin,
};
use crate::value::order::less;
use crate::value::unknown::{self, Tally};
use crate::value::{Fault, Flow, Result, Runtime, Value, equal};

const LEAST: bool = false;
const GREATEST: bool = true;

pub static BUILTINS: &[Builtin] = &[
    builtin!("min(items, key = none, default: v)", of_items::<LEAST, { ITEMS | HEAP }>)
        .quick(Quick::One(|items| Fold::of_ints(items, |a, b| Some(a.min(b)))))
        .fold(extreme::<LEAST>())
        .taking_guarded_items()
        .doc(
            "The first least item, or the first whose `key` is least. With no items it returns \
             the default, or else fails. Of a heap, it is the item that `pop` would return.",
        )
        .example(r#"["ccc", "a", "b"].min(len)"#, "a"),
    builtin!("min(a, b, …, key: f)", of_arguments::<LEAST>)
        .quick(Quick::Two(of_two_ints::<LEAST>))
        .quick(Quick::Three(|a, b, c| of_two_ints::<LEAST>(&of_two_ints::<LEAST>(a, b)?, c)))
        .doc("The first least of the arguments.")
        .example("min(3, 1/2, 2)", "1/2"),
    builtin!("max(items, key = none, default: v)", of_items::<GREATEST, ITEMS>)
        .quick(Quick::One(|items| Fold::of_ints(items, |a, b| Some(a.max(b)))))
        .fold(extreme::<GREATEST>())
        .taking_guarded_items()
        .doc(
            "The first greatest item, or the first whose `key` is greatest. With no items it \
             returns the default, or else fails.",
        )
        .example("[3, -7, 5].max(key: abs)", "-7"),
    builtin!("max(a, b, …, key: f)", of_arguments::<GREATEST>)
        .quick(Quick::Two(of_two_ints::<GREATEST>))
        .quick(Quick::Three(|a, b, c| of_two_ints::<GREATEST>(&of_two_ints::<GREATEST>(a, b)?, c)))
        .doc("The first greatest of the arguments.")
        .example("max((1, 9), (2, 0))", "(2, 0)"),
    builtin!("all_min(items, key = none)", ties::<LEAST>)
        .doc("Every item that ties for least, or whose `key` does.")
        .example(r#"["bb", "a", "d"].all_min(len)"#, r#"["a", "d"]"#),
    builtin!("all_max(items, key = none)", ties::<GREATEST>)
        .doc("Every item that ties for greatest, or whose `key` does.")
        .example("[2, 1, 2].all_max()", "[2, 2]"),
];

fn of_two_ints<const MAX: bool>(a: &Value, b: &Value) -> Option<Value> {
    let (&Value::Int(a), &Value::Int(b)) = (a, b) else { return None };
    Some(Value::Int(if MAX { a.max(b) } else { a.min(b) }))
}

#[inline(always)]
fn is_better<const MAX: bool>(best: &Value, key: &Value) -> Result<bool> {
    match (best, key) {
        (Value::Int(best), Value::Int(new)) => Ok(if MAX { new > best } else { new < best }),
        (Value::Unset, Value::Unknown(_)) => Err(unknown::refused(key)),
        (Value::Unset, _) => Ok(true),
        (best, new) if MAX => less(best, new),
        (best, new) => less(new, best),
    }
}

#[inline(always)]
fn keep_better<const MAX: bool>(best: &mut Value, item: Value) -> Result<Flow> {
    match is_better::<MAX>(best, &item) {
        Ok(true) => best.set(item),
        Ok(false) => item.discard(),
        Err(fault) => {
            let owner = best.owner().or_else(|| item.owner()).cloned().ok_or(fault)?;
            return Tally::Extreme { is_greatest: MAX }.step(&owner, best, item);
        }
    }
    Ok(Flow::Continue)
}

const fn extreme<const MAX: bool>() -> Fold {
    Fold::new(keep_better::<MAX>, || Err(no_items(MAX)))
}

/// The best item so far. Without a key function, `key` is the item.
#[derive(Default)]
struct Best<const MAX: bool> {
    key: Value,
    item: Option<Value>,
}

impl<const MAX: bool> Best<MAX> {
    #[inline(always)]
    fn offer(&mut self, key: Value, item: Option<Value>) -> Result<()> {
        if is_better::<MAX>(&self.key, &key)? {
            self.key.set(key);
            self.item = item;
        }
        Ok(())
    }

    /// `Unset` if nothing was offered.
    fn winner(self) -> Result<Value> {
        self.item.map_or_else(|| unknown::finish(self.key), Ok)
    }
}

#[cold]
fn no_items(greatest: bool) -> Fault {
    let (best, name) = if greatest { ("greatest", "max") } else { ("least", "min") };
    Fault::new(format!("there are no items, so none is the {best}"))
        .hint(format!("give a value to fall back on: `{name}(xs, default: 0)`"))
}

fn of_items<const MAX: bool, const KINDS: Kinds>(
    mut items: Stream<KINDS>,
    Key(key): Key,
    default: Option<Value>,
) -> Result<Value> {
    let mut best = Best::<MAX>::default();
    items.admit_guarded();
    match (key, &*items.value) {
        (None, Value::Heap(heap)) if !MAX => best.item = heap.items().first().cloned(),
        (None, Value::Range(range)) => {
            let end = if MAX { last_of(range) } else { Ok(range.nth(&0i64.into())) };
            best.item = end.blame(items.slot)?.map(Value::from);
        }
        _ if (key.is_some() || default.is_some()) && items.runtime.solving().is_some() => {
            let (mut all, mut keys) = (Vec::new(), Vec::new());
            items.each(|runtime, item| {
                keys.push(
                    key.map_or_else(|| Ok(item.clone()), |f| f.apply(runtime, item.clone()))?,
                );
                all.push(item);
                Ok(())
            })?;
            if let Some(owner) = keys.iter().find_map(Value::owner) {
                let keys = key.map(|_| &keys[..]);
                return unknown::extreme_by(owner, &all, keys, default, MAX).blame(items.slot);
            }
            let slot = key.map_or(items.slot, |f| f.slot);
            keys.into_iter()
                .zip(all)
                .try_for_each(|(key, it)| best.offer(key, Some(it)))
                .blame(slot)?;
        }
        (None, _) => {
            best.key = items.fold(Fold { otherwise: || Ok(Value::Unset), ..extreme::<MAX>() })?;
        }
        (Some(f), _) => items.each(|runtime, item| {
            best.offer(f.call(runtime, [item.clone()])?, Some(item)).blame(f.slot)
        })?,
    }
    let winner = Some(best.winner()?).filter(|winner| !winner.is_unset());
    winner.or(default).ok_or_else(|| no_items(MAX)).blame(items.slot)
}

fn of_arguments<const MAX: bool>(
    Variadic(candidates): Variadic<OneOf<ANY>>,
    Key(key): Key,
    runtime: &mut dyn Runtime,
) -> Result<Value> {
    let mut best = Best::<MAX>::default();
    for candidate in candidates {
        let item = candidate.value.take();
        match key {
            Some(f) => best.offer(f.call(runtime, [item.clone()])?, Some(item)),
            None => keep_better::<MAX>(&mut best.key, item).map(drop),
        }
        .blame(candidate.slot)?;
    }
    best.winner()
}

fn ties<const MAX: bool>(mut items: Stream, Key(f): Key) -> Result<Vec<Value>> {
    let (mut best, mut tied) = (Value::Unset, Vec::new());
    let slot = f.map_or(items.slot, |f| f.slot);
    items.each(|runtime, item| {
        let key = f.map_or(Ok(item.clone()), |f| f.call(runtime, [item.clone()]))?;
        if is_better::<MAX>(&best, &key).blame(slot)? {
            best = key.clone();
            tied.clear();
        }
        tied.extend(equal(&key, &best).blame(slot)?.then_some(item));
        Ok(())
    })?;
    Ok(tied)
}
