//! The least and the greatest.

use super::{key_function, last_of};
use crate::library::framework::args::Blamed;
use crate::library::{Args, Builtin, Fold, Quick};
use crate::value::order::less;
use crate::value::unknown::{self, Tally, not_known_yet};
use crate::value::{Fault, Flow, Result, Runtime, Value, equal};

const LEAST: bool = false;
const GREATEST: bool = true;

pub static BUILTINS: &[Builtin] = &[
    Builtin::streaming("min(items, key = none, default: v)", of_items::<LEAST>)
        .quick(Quick::One(of_ints::<LEAST>))
        .fold(extreme::<LEAST>())
        .taking_guarded_items()
        .doc(
            "The first least item, or the first whose `key` is least. No items give the \
            default, or else an error. Of a heap, it is the item that `pop` would give.",
        )
        .example(r#"["ccc", "a", "b"].min(len)"#, "a"),
    Builtin::calling("min(a, b, …, key: f)", of_arguments::<LEAST>)
        .when(are_candidates)
        .quick(Quick::Two(of_two_ints::<LEAST>))
        .quick(Quick::Three(|a, b, c| of_two_ints::<LEAST>(&of_two_ints::<LEAST>(a, b)?, c)))
        .doc("The first least of the arguments.")
        .example("min(3, 1/2, 2)", "1/2"),
    Builtin::streaming("max(items, key = none, default: v)", of_items::<GREATEST>)
        .quick(Quick::One(of_ints::<GREATEST>))
        .fold(extreme::<GREATEST>())
        .taking_guarded_items()
        .doc(
            "The first greatest item, or the first whose `key` is greatest. No items give the \
            default, or else an error.",
        )
        .example("[3, -7, 5].max(key: abs)", "-7"),
    Builtin::calling("max(a, b, …, key: f)", of_arguments::<GREATEST>)
        .when(are_candidates)
        .quick(Quick::Two(of_two_ints::<GREATEST>))
        .quick(Quick::Three(|a, b, c| of_two_ints::<GREATEST>(&of_two_ints::<GREATEST>(a, b)?, c)))
        .doc("The first greatest of the arguments.")
        .example("max((1, 9), (2, 0))", "(2, 0)"),
    Builtin::streaming("all_min(items, key = none)", ties::<LEAST>)
        .doc("Every item that ties for least, or whose `key` does.")
        .example(r#"["bb", "a", "d"].all_min(len)"#, r#"["a", "d"]"#),
    Builtin::streaming("all_max(items, key = none)", ties::<GREATEST>)
        .doc("Every item that ties for greatest, or whose `key` does.")
        .example("[2, 1, 2].all_max()", "[2, 2]"),
];

/// A function in second place is the key of the other form.
fn are_candidates(args: &[Value]) -> bool {
    !matches!(args, [_] | [_, Value::Function(_)])
}

fn of_two_ints<const MAX: bool>(a: &Value, b: &Value) -> Option<Value> {
    let (&Value::Int(a), &Value::Int(b)) = (a, b) else { return None };
    Some(Value::Int(if MAX { a.max(b) } else { a.min(b) }))
}

fn of_ints<const MAX: bool>(items: &Value) -> Option<Value> {
    let items = items.as_seq()?;
    let &Value::Int(first) = items.first()? else { return None };
    let better = |best: i64, item: &Value| match *item {
        Value::Int(n) => Some(if MAX { best.max(n) } else { best.min(n) }),
        _ => None,
    };
    items.iter().try_fold(first, better).map(Value::Int)
}

#[inline(always)]
fn is_better<const MAX: bool>(best: &Value, key: &Value) -> Result<bool> {
    match (best, key) {
        (Value::Int(best), Value::Int(new)) => Ok(if MAX { new > best } else { new < best }),
        (Value::Unset, Value::Unknown(_)) => Err(not_known_yet()),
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
        .argument(0)
}

fn of_items<const MAX: bool>(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let mut best = Best::<MAX>::default();
    match (key_function(args, 1)?, &args[0]) {
        (None, Value::Heap(heap)) if !MAX => best.item = heap.items().first().cloned(),
        (None, Value::Range(range)) => {
            best.item =
                if MAX { last_of(range)? } else { range.nth(&0i64.into()) }.map(Value::from);
        }
        (None, _) => {
            best.key =
                args.fold(runtime, Fold { otherwise: || Ok(Value::Unset), ..extreme::<MAX>() })?;
        }
        (Some(f), _) => args.each(runtime, |runtime, item| {
            runtime.apply(&f, item.clone()).and_then(|key| best.offer(key, Some(item))).blame(1)
        })?,
    }
    [best.winner()?, args.take(2)]
        .into_iter()
        .find(|it| !it.is_unset())
        .ok_or_else(|| no_items(MAX))
}

fn of_arguments<const MAX: bool>(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let key_at = args.0.len() - 1;
    let f = key_function(args, key_at)?;
    let mut best = Best::<MAX>::default();
    for at in 0..key_at {
        let item = args.take(at);
        match &f {
            Some(f) => best.offer(runtime.apply(f, item.clone()).blame(key_at)?, Some(item)),
            None => keep_better::<MAX>(&mut best.key, item).map(drop),
        }
        .blame(at)?;
    }
    best.winner()
}

fn ties<const MAX: bool>(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let f = key_function(args, 1)?;
    let (mut best, mut tied) = (Value::Unset, Vec::new());
    args.each(runtime, |runtime, item| {
        let key = f.as_ref().map_or(Ok(item.clone()), |f| runtime.apply(f, item.clone()));
        let rank = |key: Value| {
            if is_better::<MAX>(&best, &key)? {
                best = key.clone();
                tied.clear();
            }
            tied.extend(equal(&key, &best)?.then_some(item));
            Ok(())
        };
        key.and_then(rank).blame(f.is_some().into())
    })?;
    Ok(tied.into())
}
