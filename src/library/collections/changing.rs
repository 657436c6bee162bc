//! Changing the collection in a `var`.

use crate::library::framework::{
    ANY, Arg, Blamed, Builtin, Changed, DICT, HEAP, Intrinsic, LIST, OneOf, SET, Whole, builtin,
    wrong,
};
use crate::value::parts::position;
use crate::value::{Dict, Fault, List, Result, Set, Table, Value, unshared};

pub static BUILTINS: &[Builtin] = &[
    builtin!("push(list, x)", push)
        .intrinsic(Intrinsic::Push)
        .doc("Puts `x` at the end of a list, or into a heap.")
        .example("var xs = [1]\nxs.push(2)\nxs", "[1, 2]"),
    builtin!("pop(list)", pop)
        .intrinsic(Intrinsic::Pop)
        .doc("Removes a list's last item, or a heap's least, and returns it.")
        .example("var xs = [1, 2]\n(xs.pop(), xs)", "(2, [1])"),
    builtin!("push_front(list, x)", push_front)
        .doc("Puts `x` at the start of a list, in constant time.")
        .example("var xs = [1]\nxs.push_front(0)\nxs", "[0, 1]"),
    builtin!("pop_front(list)", pop_front)
        .doc("Removes a list's first item, in constant time, and returns it.")
        .example("var xs = [1, 2]\n(xs.pop_front(), xs)", "(1, [2])"),
    builtin!("insert(list, index, x)", insert)
        .doc("Puts `x` before the item at `index`, or at the end if `index` is the length.")
        .example("var xs = [1, 3]\nxs.insert(1, 2)\nxs", "[1, 2, 3]"),
    builtin!("add(set, x)", add)
        .doc("Puts `x` into a set, and returns whether it was new.")
        .example("var seen = {1}\n(seen.add(1), seen.add(2), seen)", "(false, true, {1, 2})"),
    builtin!("remove(collection, key, keep_order: false)", remove)
        .doc(
            "Removes a list's item by its index, a dict's value by its key, or a set's item. \
             Returns what it removed, or `none`. In a set or dict the last item fills the gap, \
             unless `keep_order` is true.",
        )
        .example("var xs = [5, 6, 7]\n(xs.remove(1), xs)", "(6, [5, 7])"),
];

/// The error for a collection of the wrong kind, with the way to put an item into that kind.
#[cold]
fn cannot_put(wanted: &str, target: &Value, slot: usize) -> Fault {
    wrong(target, slot, wanted).hint(match target {
        Value::List(_) => "a list grows by `xs.push(x)`",
        Value::Heap(_) => "a heap grows by `h.push(x)`",
        Value::Set(_) => "a set grows by `s.add(x)`",
        Value::Dict(dict) if dict.is_empty() => {
            "`{}` is an empty dict; an empty set is `set()`, and an empty list `[]`"
        }
        Value::Dict(_) => "a dict grows by `d[key] = value`",
        _ if target.is_text() => "a text grows by `text += more`",
        _ if target.is_number() => "a number grows by `n += more`",
        _ => "`list(…)` and `set(…)` make collections that can change",
    })
}

/// Likewise, with the way to take an item out.
#[cold]
fn cannot_take(wanted: &str, target: &Value, slot: usize) -> Fault {
    wrong(target, slot, wanted).hint(match target {
        Value::Heap(_) => "`h.pop()` takes a heap's least item",
        Value::Set(_) => {
            "`s.remove(x)` takes an item from a set, and `s.remove(s.last())` the last"
        }
        Value::Dict(_) => "`d.remove(key)` takes a key from a dict, and gives its value",
        _ if target.is_text() => "a slice such as `text[1..]` or `replace` gives a shorter text",
        _ => "`list(…)` and `set(…)` make collections that can change",
    })
}

#[cold]
fn nothing_to_pop(kind: &str) -> Fault {
    Fault::new(format!("this {kind} is empty, so there is nothing to pop"))
        .hint("ask first: `while not xs.is_empty() { … }`")
}

fn growing(list: OneOf<'_, LIST>) -> Result<&mut List> {
    match list.value {
        Value::List(list) => Ok(unshared(list)),
        other => Err(cannot_put("a list", other, list.slot)),
    }
}

fn push(Changed(target): Changed<{ LIST | HEAP }>, x: Arg<Value>) -> Result<()> {
    match target.value {
        Value::List(list) => unshared(list).push(x.value),
        Value::Heap(heap) => unshared(heap).push(x.value).blame(x.slot)?,
        other => return Err(cannot_put("a list or a heap", other, target.slot)),
    }
    Ok(())
}

fn pop(Changed(target): Changed<{ LIST | HEAP }>) -> Result<Value> {
    match target.value {
        Value::List(list) => unshared(list).pop().ok_or_else(|| nothing_to_pop("list")),
        Value::Heap(heap) => {
            unshared(heap).pop().and_then(|least| least.ok_or_else(|| nothing_to_pop("heap")))
        }
        other => Err(cannot_take("a list or a heap", other, target.slot)),
    }
    .blame(target.slot)
}

fn push_front(Changed(list): Changed<LIST>, x: Value) -> Result<()> {
    growing(list).map(|list| list.push_front(x))
}

fn pop_front(Changed(target): Changed<LIST>) -> Result<Value> {
    match target.value {
        Value::List(list) => unshared(list).pop_front().ok_or_else(|| nothing_to_pop("list")),
        other => Err(cannot_take("a list", other, target.slot)),
    }
    .blame(target.slot)
}

fn insert(Changed(list): Changed<LIST>, index: Result<Arg<Whole>>, x: Value) -> Result<()> {
    let (list, index) = (growing(list)?, index?);
    let (wanted, len) = (index.0.saturated(), list.len());
    let at = if wanted == len as i64 { Some(len) } else { position(wanted, len) };
    let at = at.ok_or_else(|| {
        let shown = Value::from(index.0.clone());
        index
            .fault(format!("there is no index {shown:?} in this list of length {len}"))
            .hint("`xs.push(x)` puts an item at the end")
    })?;
    list.insert(at, x);
    Ok(())
}

fn add(Changed(target): Changed<SET>, x: Arg<Value>) -> Result<bool> {
    match target.value {
        Value::Set(set) => unshared(set).add(x.value).blame(x.slot),
        other => Err(cannot_put("a set", other, target.slot)),
    }
}

fn remove(
    Changed(target): Changed<{ LIST | SET | DICT }>,
    key: OneOf<ANY>,
    keep_order: Option<bool>,
) -> Result<Option<Value>> {
    fn from<V: Default>(
        table: &mut Table<V>,
        key: &Value,
        keeps: bool,
    ) -> Result<Option<(Value, V)>> {
        if keeps { table.remove_in_order(key) } else { table.remove(key) }
    }
    let keeps = keep_order.unwrap_or(false);
    Ok(match target.value {
        Value::Set(set) => {
            key.read(|key| from(unshared::<Set>(set), key, keeps))?.map(|(item, ())| item)
        }
        Value::Dict(dict) => {
            key.read(|key| from::<Value>(unshared::<Dict>(dict), key, keeps))?.map(|it| it.1)
        }
        Value::List(list) => {
            let index = key.value.as_whole().ok_or_else(|| {
                key.wrong("the index of an item of the list")
                    .hint("`xs.index_of(x)` finds an item's index, or none if it is not there")
            })?;
            position(index.saturated(), list.len()).and_then(|at| unshared(list).remove(at))
        }
        other => return Err(cannot_take("a list, set or dict", other, target.slot)),
    })
}
