//! Changing the collection in a `var`.

use crate::library::framework::args::Blamed;
use crate::library::{Args, Builtin, Intrinsic};
use crate::value::parts::position;
use crate::value::{Dict, Fault, List, Result, Set, Table, Value, unshared};

pub static BUILTINS: &[Builtin] = &[
    Builtin::changing("push(list, x)", push)
        .intrinsic(Intrinsic::Push)
        .doc("Puts `x` at the end of a list, or into a heap.")
        .example("var xs = [1]\nxs.push(2)\nxs", "[1, 2]"),
    Builtin::changing("pop(list)", pop)
        .intrinsic(Intrinsic::Pop)
        .doc("Takes out a list's last item, or a heap's least, and gives it.")
        .example("var xs = [1, 2]\n(xs.pop(), xs)", "(2, [1])"),
    Builtin::changing("push_front(list, x)", push_front)
        .intrinsic(Intrinsic::Insert)
        .doc("Puts `x` at the start of a list, in constant time.")
        .example("var xs = [1]\nxs.push_front(0)\nxs", "[0, 1]"),
    Builtin::changing("pop_front(list)", pop_front)
        .doc("Takes out a list's first item, in constant time, and gives it.")
        .example("var xs = [1, 2]\n(xs.pop_front(), xs)", "(1, [2])"),
    Builtin::changing("insert(list, index, x)", insert)
        .intrinsic(Intrinsic::Insert)
        .doc("Puts `x` before the item at `index`, or at the end if `index` is the length.")
        .example("var xs = [1, 3]\nxs.insert(1, 2)\nxs", "[1, 2, 3]"),
    Builtin::changing("add(set, x)", add)
        .doc("Puts `x` into a set, and gives whether it was new.")
        .example("var seen = {1}\n(seen.add(1), seen.add(2), seen)", "(false, true, {1, 2})"),
    Builtin::changing("remove(collection, key, keep_order: false)", remove)
        .doc(
            "Takes out a list's item by its index, a dict's value by its key, or a set's item. \
            Gives what it took, or `none`. In a set or dict the last item fills the gap, unless \
            `keep_order` is true.",
        )
        .example("var xs = [5, 6, 7]\n(xs.remove(1), xs)", "(6, [5, 7])"),
];

/// The error for a collection of the wrong kind, with the way to put an item into that kind.
#[cold]
fn cannot_put(wanted: &str, target: &Value) -> Fault {
    let fault = Fault::expected(wanted, target).argument(0);
    fault.hint(match target {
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
fn cannot_take(wanted: &str, target: &Value) -> Fault {
    let fault = Fault::expected(wanted, target).argument(0);
    fault.hint(match target {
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
        .argument(0)
}

fn growing(target: &mut Value) -> Result<&mut List> {
    match target {
        Value::List(list) => Ok(unshared(list)),
        other => Err(cannot_put("a list", other)),
    }
}

fn push(target: &mut Value, args: &mut Args) -> Result<Value> {
    match target {
        Value::List(list) => unshared(list).push(args.take(1)),
        Value::Heap(heap) => unshared(heap).push(args.take(1)).blame(1)?,
        _ => return Err(cannot_put("a list or a heap", target)),
    }
    Ok(Value::None)
}

fn pop(target: &mut Value, _: &mut Args) -> Result<Value> {
    match target {
        Value::List(list) => unshared(list).pop().ok_or_else(|| nothing_to_pop("list")),
        Value::Heap(heap) => unshared(heap).pop().blame(0)?.ok_or_else(|| nothing_to_pop("heap")),
        _ => Err(cannot_take("a list or a heap", target)),
    }
}

fn push_front(target: &mut Value, args: &mut Args) -> Result<Value> {
    growing(target)?.push_front(args.take(1));
    Ok(Value::None)
}

fn pop_front(target: &mut Value, _: &mut Args) -> Result<Value> {
    match target {
        Value::List(list) => unshared(list).pop_front().ok_or_else(|| nothing_to_pop("list")),
        _ => Err(cannot_take("a list", target)),
    }
}

fn insert(target: &mut Value, args: &mut Args) -> Result<Value> {
    let list = growing(target)?;
    let (index, len) = (args.whole(1)?.saturated(), list.len());
    let at = if index == len as i64 { Some(len) } else { position(index, len) };
    let at = at.ok_or_else(|| {
        Fault::new(format!("there is no index {:?} in this list of length {len}", args[1]))
            .hint("`xs.push(x)` puts an item at the end")
            .argument(1)
    })?;
    list.insert(at, args.take(2));
    Ok(Value::None)
}

fn add(target: &mut Value, args: &mut Args) -> Result<Value> {
    match target {
        Value::Set(set) => Ok(unshared(set).add(args.take(1)).blame(1)?.into()),
        _ => Err(cannot_put("a set", target)),
    }
}

fn remove(target: &mut Value, args: &mut Args) -> Result<Value> {
    fn from<V: Default>(table: &mut Table<V>, args: &Args) -> Result<Option<(Value, V)>> {
        if args.flag(2)? { table.remove_in_order(&args[1]) } else { table.remove(&args[1]) }
            .blame(1)
    }
    let taken = match target {
        Value::Set(set) => from::<()>(unshared::<Set>(set), args)?.map(|(item, ())| item),
        Value::Dict(dict) => from::<Value>(unshared::<Dict>(dict), args)?.map(|(_, value)| value),
        Value::List(list) => {
            let index = args[1].as_whole().ok_or_else(|| {
                args.wrong(1, "the index of an item of the list")
                    .hint("`xs.index_of(x)` finds an item's index, or none if it is not there")
            })?;
            position(index.saturated(), list.len()).and_then(|at| unshared(list).remove(at))
        }
        _ => return Err(cannot_take("a list, set or dict", target)),
    };
    Ok(taken.into())
}
