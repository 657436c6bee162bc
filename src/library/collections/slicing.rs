//! Taking some of the items by their places.

use std::collections::VecDeque;

use super::{known_len, positive};
use crate::engine::number::Num;
use crate::library::framework::args::Blamed;
use crate::library::framework::sequences::{listed_or_lazy, sequence_keeping, unless_lazy};
use crate::library::{Args, Builtin, Intrinsic};
use crate::runtime::limits::{afford, poll};
use crate::value::arithmetic::product;
use crate::value::{Extent, Flow, Items, Range, Result, Rows, Runtime, Value};

pub static BUILTINS: &[Builtin] = &[
    Builtin::adapting("take(items, n)", take)
        .one_by_one(|args, _| args[0].is_lazy().then(|| taken(args)).transpose())
        .doc("The first `n` items, or all if there are fewer. A text gives a text.")
        .example("take(n * n for n in 1.., 4)", "[1, 4, 9, 16]"),
    Builtin::plain("drop(items, n)", drop)
        .doc("All but the first `n` items. A text gives a text.")
        .example("[5, 6, 7].drop(1)", "[6, 7]"),
    Builtin::adapting("take_while(items, f)", take_while)
        .intrinsic(Intrinsic::TakeWhile)
        .one_by_one(taken_while)
        .doc("The items before the first that fails `f`.")
        .example("(1..).take_while(n => n * n < 20)", "[1, 2, 3, 4]"),
    Builtin::plain("step(items, n)", step)
        .doc("The first item and every `n`th after it. A range gives a range.")
        .example("(0..10).step(3).list()", "[0, 3, 6, 9]"),
    Builtin::plain("windows(items, n, wrap: false)", |args| listed_or_lazy(args, windows))
        .one_by_one(|args, _| unless_lazy(args, windows))
        .doc(
            "Every run of `n` neighbouring items, as a list. A text gives texts. With \
            `wrap: true` one starts at every item, and runs round the end.",
        )
        .example("[1, 2, 3].windows(2)", "[[1, 2], [2, 3]]"),
    Builtin::plain("chunks(items, n)", |args| listed_or_lazy(args, chunks))
        .one_by_one(|args, _| unless_lazy(args, chunks))
        .doc("The items in lists of `n`; the last may be shorter. A text gives texts.")
        .example(r#""abcde".chunks(2)"#, r#"["ab", "cd", "e"]"#),
];

fn how_many_taken(args: &Args) -> Result<usize> {
    args.count(1).map_err(|fault| fault.hint("`xs[-3..]` gives the last three items"))
}

fn taken(args: &mut Args) -> Result<Items> {
    let (n, items) = (how_many_taken(args)?, args.items(0)?);
    let extent = match items.extent() {
        Extent::Exactly(len) => Extent::Exactly(len.min(n)),
        Extent::Endless { range: true } => Extent::Exactly(n),
        _ => Extent::Unknown,
    };
    let mut items = items.take(n);
    Ok(Items::made(extent, move || items.next().transpose()))
}

fn take(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let n = how_many_taken(args)?;
    if let Some(len) = args[0].char_count() {
        return Ok(args[0].substring(0..n.min(len)));
    }
    match args.take(0) {
        Value::Unset => {}
        Value::List(list) => {
            let len = list.len();
            return Ok(list.slice(0..n.min(len)));
        }
        other => {
            args.0[0] = other;
            return Ok(taken(args)?.into_vec()?.into());
        }
    }
    let mut taken = Vec::new();
    if n > 0 {
        args.each_until(runtime, |_, item| {
            taken.push(item);
            Ok(if taken.len() == n { Flow::Stop } else { Flow::Continue })
        })?;
    }
    Ok(taken.into())
}

fn drop(args: &mut Args) -> Result<Value> {
    let n = args.count(1).map_err(|fault| fault.hint("`xs[..-3]` drops the last three items"))?;
    match args.take(0) {
        Value::List(list) => {
            let len = list.len();
            Ok(list.slice(n.min(len)..len))
        }
        Value::Range(range) => {
            let start = &range.start + &(&args.whole(1)? * &range.step);
            args.0[0] = Range { start, ..Range::clone(&range) }.into();
            listed_or_lazy(args, |args| every(args, 0, 1))
        }
        text if let Some(len) = text.char_count() => Ok(text.substring(n.min(len)..len)),
        other => {
            args.0[0] = other;
            listed_or_lazy(args, |args| every(args, args.count(1)?, 1))
        }
    }
}

/// The item at `first`, and each that is a `stride` further on.
fn every(args: &mut Args, first: usize, stride: usize) -> Result<Items> {
    let (mut items, mut skipped) = (args.items(0)?, first);
    let count = items.total().map(|len| len.saturating_sub(first).div_ceil(stride));
    Ok(Items::made(count.map_or(items.extent().derived(), Extent::Exactly), move || {
        items.pull_after(std::mem::replace(&mut skipped, stride - 1))
    }))
}

/// The items of a lazy source, if nothing could show that they are not taken all at once.
fn taken_while(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Option<Items>> {
    if !(args[0].is_lazy() && runtime.is_pure(&args[1])) {
        return Ok(None);
    }
    let passing = sequence_keeping(args, runtime, 1, |args, mut f| {
        let mut items = args.items(0)?;
        Ok(Items::made(Extent::Unknown, move || {
            let Some(item) = items.pull()? else { return Ok(None) };
            Ok(f.test(item.clone())?.then_some(item))
        }))
    });
    passing?.into_items().map(Some)
}

fn take_while(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let f = args.function(1)?;
    let mut taken = Vec::new();
    args.each_until(runtime, |runtime, item| {
        if !runtime.test(&f, item.clone()).blame(1)? {
            return Ok(Flow::Stop);
        }
        taken.push(item);
        Ok(Flow::Continue)
    })?;
    Ok(taken.into())
}

fn step(args: &mut Args) -> Result<Value> {
    if args[1].as_number().as_ref().is_some_and(Num::is_negative) {
        return Err(args
            .wrong(1, "a step of 1 or more")
            .hint("to go backwards, write `(0..n).reversed()`, or `xs.reversed().step(2)`"));
    }
    positive(args, 1)?;
    if let Value::Range(range) = &args[0] {
        let step = product(&range.step, &args.whole(1)?)?;
        return Ok(Range { step, ..Range::clone(range) }.into());
    }
    listed_or_lazy(args, |args| every(args, 0, positive(args, 1)?))
}

fn windows(args: &mut Args) -> Result<Items> {
    let size = positive(args, 1)?;
    let wraps = args.flag(2)?;
    if args[0].is_lazy() {
        return Ok(sliding(args.items(0)?, size, wraps));
    }
    let len = known_len(args)?;
    if !wraps || len == 0 {
        return stretches(args, len.saturating_sub(size - 1), size, 1);
    }
    let (is_text, mut ring) = (args[0].is_text(), args.vec(0)?);
    afford::<Value>(size)?;
    (0..size - 1).for_each(|at| ring.push(ring[at].clone()));
    args.0[0] = if is_text {
        ring.iter().filter_map(Value::as_str).collect::<String>().into()
    } else {
        ring.into()
    };
    stretches(args, len, size, 1)
}

/// The windows of items that are not stored.
fn sliding(mut items: Items, size: usize, wraps: bool) -> Items {
    let (mut window, mut firsts, mut wrapped) = (VecDeque::new(), Vec::new(), 0);
    Items::made(items.extent().derived(), move || {
        window.pop_front();
        while window.len() < size {
            let next = match if wrapped == 0 { items.pull()? } else { None } {
                Some(item) => item,
                None if wrapped + 1 < size && !firsts.is_empty() => {
                    wrapped += 1;
                    Value::clone(&firsts[wrapped - 1])
                }
                None => return Ok(None),
            };
            if wraps && firsts.len() + 1 < size {
                poll()?;
                firsts.push(next.clone());
            }
            window.push_back(next);
        }
        Ok(Some(window.iter().cloned().collect()))
    })
}

fn chunks(args: &mut Args) -> Result<Items> {
    let size = positive(args, 1)?;
    if args[0].is_lazy() {
        let mut items = args.items(0)?;
        return Ok(Items::made(items.extent().derived(), move || {
            let chunk = items.by_ref().take(size).collect::<Result<Vec<_>>>()?;
            Ok((!chunk.is_empty()).then(|| chunk.into()))
        }));
    }
    let len = known_len(args)?;
    stretches(args, len.div_ceil(size), size.min(len), size)
}

/// `count` stretches of up to `size` items, which start `stride` apart.
fn stretches(args: &mut Args, count: usize, size: usize, stride: usize) -> Result<Items> {
    let places =
        move |len: usize| (0..count).map(move |nth| nth * stride..len.min(nth * stride + size));
    if let Some(len) = args[0].char_count() {
        let text = args.take(0);
        return Ok(Items::counted(count, places(len).map(move |place| text.substring(place))));
    }
    let list = if matches!(args[0], Value::List(_)) { args.take(0) } else { args.vec(0)?.into() };
    let places = places(list.stored_items().map_or(0, <[Value]>::len));
    Ok(Items::Rows(Box::new(Stretches { list, places }), count))
}

struct Stretches<P> {
    list: Value,
    places: P,
}

impl<P: Iterator<Item = std::ops::Range<usize>>> Rows for Stretches<P> {
    fn next_row(&mut self) -> Result<Option<&[Value]>> {
        Ok(self.places.next().and_then(|place| self.list.stored_items()?.get(place)))
    }

    fn maker(&self) -> fn(&[Value]) -> Value {
        |items| items.to_vec().into()
    }
}
