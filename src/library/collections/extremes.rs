//! The least, the greatest, and all items in order.

use smallvec::SmallVec;

use super::{key_function, last_of};
use crate::library::framework::args::Blamed;
use crate::library::framework::gather::{gather, room_for};
use crate::library::{Args, Builtin, Fold, Quick};
use crate::runtime::limits::poll;
use crate::value::order::{less, sort, sort_by};
use crate::value::unknown::not_known_yet;
use crate::value::{Fault, Flow, Result, Runtime, Value};

const LEAST: bool = false;
const GREATEST: bool = true;

pub static BUILTINS: &[Builtin] = &[
    Builtin::streaming("min(items, key = none)", of_items::<LEAST>)
        .quick(Quick::One(of_ints::<LEAST>))
        .fold(extreme::<LEAST>())
        .doc(
            "The first least item, or the first whose `key` is least. No items is an error. Of a \
            heap, it is the item that `pop` would give.",
        )
        .example(r#"["ccc", "a", "b"].min(len)"#, "a"),
    Builtin::calling("min(a, b, …, key: f)", of_arguments::<LEAST>)
        .when(are_candidates)
        .quick(Quick::Two(of_two_ints::<LEAST>))
        .quick(Quick::Three(|a, b, c| of_two_ints::<LEAST>(&of_two_ints::<LEAST>(a, b)?, c)))
        .doc("The first least of the arguments.")
        .example("min(3, 1/2, 2)", "1/2"),
    Builtin::streaming("max(items, key = none)", of_items::<GREATEST>)
        .quick(Quick::One(of_ints::<GREATEST>))
        .fold(extreme::<GREATEST>())
        .doc("The first greatest item, or the first whose `key` is greatest. No items is an error.")
        .example("[3, -7, 5].max(key: abs)", "-7"),
    Builtin::calling("max(a, b, …, key: f)", of_arguments::<GREATEST>)
        .when(are_candidates)
        .quick(Quick::Two(of_two_ints::<GREATEST>))
        .quick(Quick::Three(|a, b, c| of_two_ints::<GREATEST>(&of_two_ints::<GREATEST>(a, b)?, c)))
        .doc("The first greatest of the arguments.")
        .example("max((1, 9), (2, 0))", "(2, 0)"),
    Builtin::calling("sorted(items, key = none, compare: f)", sorted)
        .doc(
            "The items in ascending order, or in that of their `key`; equal ones keep their \
            order. `compare(a, b)`, given in place of a key, gives a negative number when `a` goes \
            first.",
        )
        .example("[[3, 1, 2].sorted(), [3, 1, 2].sorted(n => -n)]", "[[1, 2, 3], [3, 2, 1]]"),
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

/// Keeps the better of two keys in `best`, and gives whether that is the new one.
#[inline(always)]
fn improve<const MAX: bool>(best: &mut Value, key: Value) -> Result<bool> {
    let is_better = match (&*best, &key) {
        (Value::Int(best), Value::Int(new)) => {
            if MAX {
                new > best
            } else {
                new < best
            }
        }
        (Value::Unset, first) if first.holds_unknown() => return Err(not_known_yet()),
        (Value::Unset, _) => true,
        (best, new) if MAX => less(best, new)?,
        (best, new) => less(new, best)?,
    };
    if is_better {
        best.set(key);
    } else {
        key.discard();
    }
    Ok(is_better)
}

const fn extreme<const MAX: bool>() -> Fold {
    Fold {
        step: |best, item| improve::<MAX>(best, item).map(|_| Flow::Continue),
        otherwise: || Err(no_items(MAX)),
        may_stop: false,
    }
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
        if improve::<MAX>(&mut self.key, key)? {
            self.item = item;
        }
        Ok(())
    }

    fn winner(self) -> Result<Value> {
        if self.key.is_unset() { Err(no_items(MAX)) } else { Ok(self.item.unwrap_or(self.key)) }
    }
}

#[cold]
fn no_items(greatest: bool) -> Fault {
    let (best, name) = if greatest { ("greatest", "max") } else { ("least", "min") };
    Fault::new(format!("there are no items, so none is the {best}"))
        .hint(format!("ask `is_empty()` first, or add an item to fall back on: `{name}(xs + [0])`"))
        .argument(0)
}

fn of_items<const MAX: bool>(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let mut best = Best::<MAX>::default();
    match (key_function(args, 1)?, &args[0]) {
        (None, Value::Heap(heap)) if !MAX => {
            return heap.items().first().cloned().ok_or_else(|| no_items(MAX));
        }
        (None, Value::Range(range)) => {
            let end = if MAX { last_of(range)? } else { range.nth(&0i64.into()) };
            return end.map(Value::from).ok_or_else(|| no_items(MAX));
        }
        (None, _) => return args.fold(runtime, extreme::<MAX>()),
        (Some(f), _) => args.each(runtime, |runtime, item| {
            runtime.apply(&f, item.clone()).and_then(|key| best.offer(key, Some(item))).blame(1)
        })?,
    }
    best.winner()
}

fn of_arguments<const MAX: bool>(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let key_at = args.0.len() - 1;
    let f = key_function(args, key_at)?;
    let mut best = Best::<MAX>::default();
    for at in 0..key_at {
        let item = args.take(at);
        match &f {
            Some(f) => best.offer(runtime.apply(f, item.clone()).blame(key_at)?, Some(item)),
            None => best.offer(item, None),
        }
        .blame(at)?;
    }
    best.winner()
}

fn sorted(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let (key, compare) = (key_function(args, 1)?, key_function(args, 2)?);
    if let (None, None, Some(text)) = (&key, &compare, args[0].as_str())
        && text.is_ascii()
    {
        let mut bytes = SmallVec::<[u8; 64]>::from_slice(text.as_bytes());
        bytes.sort_unstable();
        return gather(bytes.len(), bytes.iter().map(|&byte| char::from(byte).into()));
    }
    let mut items = args.vec(0)?;
    match (key, compare) {
        (None, None) => sort(&mut items).blame(0)?,
        (Some(key), None) => sort_by_key(&mut items, &key, runtime).blame(1)?,
        (None, Some(compare)) => sort_by(&mut items, |a, b| {
            goes_first(&runtime.call_with(&compare, [a.clone(), b.clone()])?)
        })
        .blame(2)?,
        (Some(_), Some(_)) => {
            return Err(Fault::new("`sorted` takes a `key` or a `compare`, not both").argument(2));
        }
    }
    Ok(items.into())
}

fn sort_by_key(items: &mut Vec<Value>, key: &Value, runtime: &mut dyn Runtime) -> Result<()> {
    let mut keyed = room_for(items.len())?;
    for item in items.drain(..) {
        poll()?;
        keyed.push((runtime.apply(key, item.clone())?, item));
    }
    if keyed.iter().all(|(key, _)| matches!(key, Value::Int(_))) {
        keyed.sort_by_key(|(key, _)| if let Value::Int(n) = key { *n } else { 0 });
    } else {
        sort_by(&mut keyed, |(a, _), (b, _)| less(a, b))?;
    }
    items.extend(keyed.into_iter().map(|(_, item)| item));
    Ok(())
}

fn goes_first(verdict: &Value) -> Result<bool> {
    verdict.as_number().map(|n| n.is_negative()).ok_or_else(|| {
        Fault::expected("`compare` to give a number", verdict)
            .hint("a negative one puts `a` first: `(a, b) => if … { -1 } else { 1 }`")
    })
}
