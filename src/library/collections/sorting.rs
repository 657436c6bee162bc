//! All items in order.

use smallvec::SmallVec;

use crate::library::framework::{
    Blamed, Builtin, Callback, Iterable, Key, builtin, gather, room_for,
};
use crate::runtime::limits::poll;
use crate::value::order::{less, sort, sort_by};
use crate::value::{Fault, Result, Runtime, Value};

pub static BUILTINS: &[Builtin] =
    &[builtin!("sorted(items, key = none, compare: f, reverse: false)", sorted)
        .on_unknowns("declare the sorted list as more unknowns, and state its order and that each value `count`s the same in both")
        .doc(
            "The items in ascending order, or in that of their `key`; with `reverse: true`, \
             descending. Equal ones keep their order. `compare(a, b)`, given in place of a key, \
             returns a negative number when `a` goes first.",
        )
        .example(
            "[[3, 1, 2].sorted(), [3, 1, 2].sorted(reverse: true)]",
            "[[1, 2, 3], [3, 2, 1]]",
        )];

fn sorted(
    mut source: Iterable,
    Key(key): Key,
    Key(compare): Key,
    reverse: Option<bool>,
    runtime: &mut dyn Runtime,
) -> Result<Vec<Value>> {
    let descends = reverse.unwrap_or(false);
    if let (None, None, false, Some(text)) = (&key, &compare, descends, source.value.as_str())
        && text.is_ascii()
    {
        let mut bytes = SmallVec::<[u8; 64]>::from_slice(text.as_bytes());
        bytes.sort_unstable();
        return gather(bytes.len(), bytes.iter().map(|&byte| char::from(byte).into()));
    }
    let mut items = source.vec()?;
    // Turned before and after, equal items end in the order they had.
    if descends {
        items.reverse();
    }
    match (key, compare) {
        (None, None) => sort(&mut items).blame(source.slot)?,
        (Some(key), None) => sort_by_key(&mut items, key, runtime).blame(key.slot)?,
        (None, Some(compare)) => {
            sort_by(&mut items, |a, b| goes_first(&compare.call(runtime, [a.clone(), b.clone()])?))
                .blame(compare.slot)?;
        }
        (Some(_), Some(compare)) => {
            return Err(Fault::new("`sorted` takes a `key` or a `compare`, not both")
                .argument(compare.slot));
        }
    }
    if descends {
        items.reverse();
    }
    Ok(items)
}

fn sort_by_key(items: &mut Vec<Value>, key: Callback, runtime: &mut dyn Runtime) -> Result<()> {
    let mut keyed = room_for(items.len())?;
    for item in items.drain(..) {
        poll()?;
        keyed.push((key.call(runtime, [item.clone()])?, item));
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
