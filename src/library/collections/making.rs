//! Making collections, and looking into them.

use std::rc::Rc;

use super::afford_distinct;
use super::finding::count_if_there;
use crate::engine::number::Num;
use crate::library::framework::{
    BOOL, Builtin, DICT, Gives, HEAP, INT, ITEMS, Intrinsic, Iterable, Iterated, Kinds, LIST,
    OneOf, PAIRS, Produced, Quick, SET, Stream, TUPLE, builtin, parameter,
};
use crate::runtime::limits::afford;
use crate::value::access::{self, stored_len};
use crate::value::{Dict, Fault, Heap, Items, List, Result, Set, Table, Value, unknown};

pub static BUILTINS: &[Builtin] = &[
    builtin!("len(x)", len)
        .taking_guarded_items()
        .quick(Quick::One(|x| stored_len(x).map(Value::from)))
        .intrinsic(Intrinsic::Len)
        .doc(
            "The length, or how many items a collection has: characters of a text, cells of a \
             grid.",
        )
        .example(r#"[len("héllo"), len({1, 2}), len(10..20)]"#, "[5, 2, 10]"),
    builtin!("is_empty(x)", is_empty)
        .taking_guarded_items()
        .quick(Quick::One(|x| emptiness(x).map(Value::from)))
        .intrinsic(Intrinsic::IsEmpty)
        .doc("Whether a collection has no items.")
        .example("((0..5) & (7..9)).is_empty()", "true"),
    builtin!("get(x, key, default = none)", get)
        .quick(Quick::Two(|x, key| access::get(x, key).ok().map(Value::from)))
        .quick(Quick::Three(|x, key, default| {
            Some(item_not_default(x, key).ok()?.unwrap_or_else(|| default.clone()))
        }))
        .doc(
            "`x[key]`, or the default where there is no such index, key or cell. A negative index \
            finds nothing.",
        )
        .example(r#"[[7, 8].get(-1), {"a": 1}.get("b", 0)]"#, "[none, 0]"),
    builtin!("list(items)", list).doc("The items as a list.").example("list(1..4)", "[1, 2, 3]"),
    builtin!("set()", Set::default)
        .doc("An empty set; `{}` is an empty dict.")
        .example("set() | {1}", "{1}"),
    builtin!("set(items)", |items: Stream| set_of(items).map(|set| Gives::<SET>(Value::Set(set))))
        .nameable(&["items"])
        .doc("The items as a set.")
        .example(r#"set("noon")"#, r#"{"n", "o"}"#),
    builtin!("tuple(items)", tuple)
        .doc("The items as a tuple, which is a point if they are numbers.")
        .example(r#""3,4".ints().tuple() * 2"#, "(6, 8)"),
    builtin!("dict(default: v)", |default: Option<Value>| Dict::new(Table::default(), default))
        .doc(
            "An empty dict. With a default, a missing key reads as `v`, also through a `get` that \
            names no default, and `d[k] += 1` works. Reading inserts nothing; `in`, `==` and \
            printing ignore the default.",
        )
        .example("var d = dict(default: 0)\nd[\"a\"] += 2\n(d, d[\"b\"])", r#"({"a": 2}, 0)"#),
    builtin!("dict(pairs, default: v)", dict)
        .nameable(&["pairs"])
        .doc("A dict of `(key, value)` pairs. Of two with one key, the later value wins.")
        .example(r#"zip("ab", 1..).dict()"#, r#"{"a": 1, "b": 2}"#),
    builtin!("keys(d)", |d: &Rc<Dict>, how: Iterated| how
        .shared::<LIST>(Items::Keys(Rc::clone(d), 0)))
    .intrinsic(Intrinsic::Keys)
    .doc("A dict's keys, in its order.")
    .example(r#"{"b": 1, "a": 2}.keys()"#, r#"["b", "a"]"#),
    builtin!("values(d)", values)
        .intrinsic(Intrinsic::Values)
        .doc("A dict's values, in its order.")
        .example(r#"{"b": 1, "a": 2}.values()"#, "[1, 2]"),
    builtin!("heap()", Heap::default)
        .doc("An empty heap, or priority queue: a collection whose `pop` returns its least item.")
        .example("var h = heap()\nh.push(5)\nh.push(2)\nh.pop()", "2"),
    builtin!("heap(items)", heap)
        .nameable(&["items"])
        .doc("A heap of the items.")
        .example("var h = heap([(3, \"c\"), (1, \"a\")])\nh.pop()", r#"(1, "a")"#),
];

const SIZED: Kinds = ITEMS | HEAP;

#[cold]
fn no_collection(x: &OneOf<SIZED>) -> Fault {
    let fault = x.wrong("a list, tuple, text, set, dict, range, grid or heap");
    match x.value {
        Value::Int(_) | Value::Big(_) => fault.hint("`n.digits()` gives the digits of an int"),
        Value::None => fault.hint("`x?.f()` gives none for none, and `??` a value in its place"),
        _ => fault,
    }
}

fn len(mut x: Stream<SIZED>) -> Result<Gives<INT>> {
    if let Some((_, len)) = x.settled() {
        return Ok(Gives(len.into()));
    }
    let len = match &*x.value {
        Value::Unknown(unknown) if let Some(items) = x.value.guarded_items() => {
            return unknown.owner.length(items).map(Gives);
        }
        unstored if unstored.is_unset() || unstored.as_sequence().is_some() => {
            let mut len = Value::Int(0);
            x.each(|_, item| count_if_there(&mut len, &item))?;
            return Ok(Gives(len));
        }
        Value::Range(range) => {
            range.len().ok_or_else(|| x.fault("this range never ends, so it has no length"))?
        }
        other => Num::Small(stored_len(other).ok_or_else(|| no_collection(&x))? as i64),
    };
    Ok(Gives(len.into()))
}

fn is_empty(x: OneOf<SIZED>) -> Result<Gives<BOOL>> {
    if let Some(sequence) = x.value.as_sequence() {
        return Ok(Gives(sequence.start()?.pull()?.is_none().into()));
    }
    if let (Value::Unknown(unknown), Some(items)) = (&*x.value, x.value.guarded_items()) {
        let claim = unknown.owner.model().all(items.iter().map(|item| !item.unguarded().0));
        return Ok(Gives(unknown.owner.truth(claim)));
    }
    emptiness(x.value).map(|it| Gives(it.into())).ok_or_else(|| no_collection(&x))
}

#[inline(always)]
fn emptiness(collection: &Value) -> Option<bool> {
    match collection {
        Value::Range(range) => Some(range.is_empty()),
        other => Some(stored_len(other)? == 0),
    }
}

fn get(x: OneOf<{ ITEMS & !SET }>, key: &Value, default: Option<Value>) -> Result<Value> {
    get_or(x.value, key, default.as_ref())
}

fn get_or(base: &Value, key: &Value, default: Option<&Value>) -> Result<Value> {
    let found = match default {
        Some(default) => {
            item_not_default(base, key).map(|it| it.unwrap_or_else(|| default.clone()))
        }
        None => access::get(base, key).map(Value::from),
    };
    found.or_else(|fault| {
        let own = if let Value::Dict(dict) = base { dict.default.as_ref() } else { None };
        let otherwise = default.or(own).cloned().into();
        unknown::get(base, key, otherwise, &|base, key| get_or(base, key, default))
            .unwrap_or(Err(fault))
    })
}

/// A default named in the call wins over a dict's own. It blames its operands as indexing does.
#[inline(always)]
fn item_not_default(base: &Value, key: &Value) -> Result<Option<Value>> {
    match base {
        Value::Dict(dict) => Ok(dict.get(key).map_err(|fault| fault.argument(1))?.cloned()),
        _ => access::get(base, key),
    }
}

fn list(mut items: Stream) -> Result<Gives<LIST>> {
    if let Value::List(_) = items.value {
        return Ok(Gives(items.value.take()));
    }
    let len = items.known_len()?;
    afford::<Value>(len)?;
    let mut all = List::with_capacity(len);
    items.each(|_, item| {
        all.push(item);
        Ok(())
    })?;
    Ok(Gives(all.into()))
}

pub(super) fn set_of(mut items: Stream) -> Result<Rc<Set>> {
    /// Repeats may make a set far smaller than its source.
    const MOST_RESERVED: usize = 1 << 12;
    if let Value::Set(set) = &*items.value {
        return Ok(Rc::clone(set));
    }
    afford_distinct(&items)?;
    let room = if items.value.is_text() { 0 } else { items.known_len()?.min(MOST_RESERVED) };
    let mut set = Set::with_capacity(room);
    items.each(|_, item| set.add(item).map(drop))?;
    Ok(set.into_shared())
}

fn tuple(mut items: Iterable) -> Result<Gives<TUPLE>> {
    Ok(Gives(match items.value.stored_items().and_then(Value::inline_tuple) {
        Some(inline) => inline,
        None if items.value.is_tuple() => items.value.take(),
        None => Value::tuple_of(items.vec()?.into()),
    }))
}

fn dict(mut pairs: Stream<PAIRS>, default: Option<Value>) -> Result<Dict> {
    if let Value::Dict(dict) = &*pairs.value {
        return Ok(Dict::new(Table::clone(dict), default));
    }
    let mut dict = Dict::new(Table::default(), default);
    pairs.each(|_, pair| match pair.as_seq().as_deref() {
        Some([key, value]) => dict.insert(key.clone(), value.clone()),
        _ => Err(Fault::expected("each item to be a `(key, value)` pair", &pair)),
    })?;
    Ok(dict)
}

/// Moved out, so that the values of a dict that nothing else holds can be changed in place.
fn values(d: OneOf<DICT>, how: Iterated) -> Result<Produced> {
    let dict = d.read(|d| as_dict(d).cloned())?;
    d.value.set(Value::Unset);
    how.shared(Items::Values(dict, 0))
}

parameter!(&'a Rc<Dict>: DICT, as_dict);

fn as_dict(value: &Value) -> Result<&Rc<Dict>> {
    match value {
        Value::Dict(dict) => Ok(dict),
        Value::Grid(_) => Err(Fault::expected("a dict", value)
            .hint("`g.points()` gives a grid's points, and `g.rows().flatten()` its cells")),
        _ => Err(Fault::expected("a dict", value)),
    }
}

fn heap(mut items: Stream) -> Result<Heap> {
    afford::<Value>(items.known_len()?)?;
    let mut heap = Heap::default();
    items.each(|_, item| heap.push(item))?;
    Ok(heap)
}
