//! Making collections, and looking into them.

use std::rc::Rc;

use super::{afford_distinct, known_len};
use crate::library::framework::args::Blamed;
use crate::library::framework::gather::{gather, room_for};
use crate::library::{Args, Builtin, Intrinsic, Quick};
use crate::runtime::limits::afford;
use crate::value::access::{self, stored_len};
use crate::value::{Dict, Fault, Heap, Result, Runtime, Set, Value};

pub static BUILTINS: &[Builtin] = &[
    Builtin::streaming("len(x)", len)
        .quick(Quick::One(|x| stored_len(x).map(Value::from)))
        .intrinsic(Intrinsic::Len)
        .doc(
            "The length, or how many items a collection has: characters of a text, cells of a \
             grid.",
        )
        .example(r#"[len("héllo"), len({1, 2}), len(10..20)]"#, "[5, 2, 10]"),
    Builtin::plain("is_empty(x)", is_empty)
        .quick(Quick::One(|x| emptiness(x).map(Value::from)))
        .intrinsic(Intrinsic::IsEmpty)
        .doc("Whether a collection has no items.")
        .example("((0..5) & (7..9)).is_empty()", "true"),
    Builtin::plain("get(x, key, default = none)", get)
        .quick(Quick::Two(|x, key| access::get(x, key).ok().map(Value::from)))
        .quick(Quick::Three(|x, key, default| {
            Some(item_not_default(x, key).ok()?.unwrap_or_else(|| default.clone()))
        }))
        .doc(
            "`x[key]`, or the default where there is no such index, key or cell. A negative index \
            finds nothing.",
        )
        .example(r#"[[7, 8].get(-1), {"a": 1}.get("b", 0)]"#, "[none, 0]"),
    Builtin::streaming("list(items)", list)
        .doc("The items as a list.")
        .example("list(1..4)", "[1, 2, 3]"),
    Builtin::plain("set()", |_| Ok(Set::default().into()))
        .doc("An empty set; `{}` is an empty dict.")
        .example("set() | {1}", "{1}"),
    Builtin::streaming("set(items)", |args, runtime| Ok(Value::Set(set_of(args, runtime)?)))
        .nameable(&["items"])
        .doc("The items as a set.")
        .example(r#"set("noon")"#, r#"{"n", "o"}"#),
    Builtin::plain("tuple(items)", tuple)
        .doc("The items as a tuple, which is a point if they are numbers.")
        .example(r#""3,4".ints().tuple() * 2"#, "(6, 8)"),
    Builtin::plain("dict(default: v)", |args| Ok(with_default(Dict::default(), args.take(0))))
        .doc(
            "An empty dict. With a default, a missing key reads as `v`, also through a `get` that \
            names no default, and `d[k] += 1` works. Reading inserts nothing; `in`, `==` and \
            printing ignore the default.",
        )
        .example("var d = dict(default: 0)\nd[\"a\"] += 2\n(d, d[\"b\"])", r#"({"a": 2}, 0)"#),
    Builtin::streaming("dict(pairs, default: v)", dict)
        .nameable(&["pairs"])
        .doc("A dict of `(key, value)` pairs. Of two with one key, the later value wins.")
        .example(r#"zip("ab", 1..).dict()"#, r#"{"a": 1, "b": 2}"#),
    Builtin::plain("keys(d)", |args| {
        the_dict(args).and_then(|dict| gather(dict.len(), dict.keys().cloned()))
    })
    .intrinsic(Intrinsic::Keys)
    .doc("A dict's keys, in its order.")
    .example(r#"{"b": 1, "a": 2}.keys()"#, r#"["b", "a"]"#),
    Builtin::plain("values(d)", |args| {
        the_dict(args).and_then(|dict| gather(dict.len(), dict.values().cloned()))
    })
    .doc("A dict's values, in its order.")
    .example(r#"{"b": 1, "a": 2}.values()"#, "[1, 2]"),
    Builtin::plain("heap()", |_| Ok(Heap::default().into()))
        .doc("An empty heap, or priority queue: a collection whose `pop` gives its least item.")
        .example("var h = heap()\nh.push(5)\nh.push(2)\nh.pop()", "2"),
    Builtin::streaming("heap(items)", heap)
        .nameable(&["items"])
        .doc("A heap of the items.")
        .example("var h = heap([(3, \"c\"), (1, \"a\")])\nh.pop()", r#"(1, "a")"#),
];

#[cold]
fn no_collection(args: &Args) -> Fault {
    let fault = args.wrong(0, "a list, tuple, text, set, dict, range, grid or heap");
    match args[0] {
        Value::Int(_) | Value::Big(_) => fault.hint("`n.digits()` gives the digits of an int"),
        Value::None => fault.hint("`x?.f()` gives none for none, and `??` a value in its place"),
        _ => fault,
    }
}

fn len(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    match &args[0] {
        unstored if unstored.is_unset() || unstored.as_sequence().is_some() => {
            let mut len = 0;
            args.each(runtime, |_, _| {
                len += 1;
                Ok(())
            })?;
            Ok(Value::Int(len))
        }
        Value::Range(range) => range
            .len()
            .map(Value::from)
            .ok_or_else(|| Fault::new("this range never ends, so it has no length").argument(0)),
        other => stored_len(other).map(Value::from).ok_or_else(|| no_collection(args)),
    }
}

fn is_empty(args: &mut Args) -> Result<Value> {
    if let Some(sequence) = args[0].as_sequence() {
        return Ok(sequence.start()?.pull()?.is_none().into());
    }
    emptiness(&args[0]).map(Value::from).ok_or_else(|| no_collection(args))
}

#[inline(always)]
fn emptiness(collection: &Value) -> Option<bool> {
    match collection {
        Value::Range(range) => Some(range.is_empty()),
        other => Some(stored_len(other)? == 0),
    }
}

fn get(args: &mut Args) -> Result<Value> {
    if args.has(2) {
        return Ok(item_not_default(&args[0], &args[1])?.unwrap_or_else(|| args.take(2)));
    }
    Ok(access::get(&args[0], &args[1])?.into())
}

/// A default named in the call wins over a dict's own.
#[inline(always)]
fn item_not_default(base: &Value, key: &Value) -> Result<Option<Value>> {
    match base {
        Value::Dict(dict) => Ok(dict.get(key).blame(1)?.cloned()),
        _ => access::get(base, key),
    }
}

fn list(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    if let Value::List(_) = args[0] {
        return Ok(args.take(0));
    }
    let mut items = room_for(known_len(args)?)?;
    args.each(runtime, |_, item| {
        items.push(item);
        Ok(())
    })?;
    Ok(items.into())
}

pub(super) fn set_of(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Rc<Set>> {
    /// Repeats may make a set far smaller than its source.
    const MOST_RESERVED: usize = 1 << 12;
    if let Value::Set(set) = &args[0] {
        return Ok(Rc::clone(set));
    }
    afford_distinct(args)?;
    let mut set = Set::with_capacity(known_len(args)?.min(MOST_RESERVED));
    args.each(runtime, |_, item| set.add(item).map(drop).blame(0))?;
    Ok(Rc::new(set))
}

fn tuple(args: &mut Args) -> Result<Value> {
    if let Some(inline) = args[0].stored_items().and_then(Value::inline_tuple) {
        return Ok(inline);
    }
    Ok(if args[0].is_tuple() { args.take(0) } else { Value::tuple_of(args.vec(0)?.into()) })
}

fn with_default(mut dict: Dict, default: Value) -> Value {
    dict.default = Some(default).filter(|default| !default.is_unset());
    dict.into()
}

fn dict(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let mut dict = Dict::default();
    args.each(runtime, |_, pair| {
        match pair.as_seq().as_deref() {
            Some([key, value]) => dict.insert(key.clone(), value.clone()),
            _ => Err(Fault::expected("each item to be a `(key, value)` pair", &pair)),
        }
        .blame(0)
    })?;
    Ok(with_default(dict, args.take(1)))
}

fn the_dict<'a>(args: &'a Args) -> Result<&'a Dict> {
    match &args[0] {
        Value::Dict(dict) => Ok(dict),
        Value::Grid(_) => Err(args
            .wrong(0, "a dict")
            .hint("`g.points()` gives a grid's points, and `g.rows().flatten()` its cells")),
        _ => Err(args.wrong(0, "a dict")),
    }
}

fn heap(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    afford::<Value>(known_len(args)?)?;
    let mut heap = Heap::default();
    args.each(runtime, |_, item| heap.push(item).blame(0))?;
    Ok(heap.into())
}
