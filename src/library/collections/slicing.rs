//! Taking some of the items by their places.

use super::{known_len, positive};
use crate::engine::number::Num;
use crate::library::framework::args::Blamed;
use crate::library::framework::gather::{gather, listed};
use crate::library::{Args, Builtin};
use crate::value::arithmetic::product;
use crate::value::{Flow, Items, Range, Result, Rows, Runtime, Value};

pub static BUILTINS: &[Builtin] = &[
    Builtin::streaming("take(items, n)", take)
        .doc("The first `n` items, or all if there are fewer. A text gives a text.")
        .example("take(n * n for n in 1.., 4)", "[1, 4, 9, 16]"),
    Builtin::plain("drop(items, n)", drop)
        .doc("All but the first `n` items. A text gives a text.")
        .example("[5, 6, 7].drop(1)", "[6, 7]"),
    Builtin::streaming("take_while(items, f)", take_while)
        .doc("The items before the first that fails `f`.")
        .example("(1..).take_while(n => n * n < 20)", "[1, 2, 3, 4]"),
    Builtin::plain("step(items, n)", step)
        .doc("The first item and every `n`th after it. A range gives a range.")
        .example("(0..10).step(3).list()", "[0, 3, 6, 9]"),
    Builtin::plain("windows(items, n)", |args| listed(windows(args)?))
        .one_by_one(windows)
        .doc("Every run of `n` neighbouring items, as a list. A text gives texts.")
        .example("[1, 2, 3].windows(2)", "[[1, 2], [2, 3]]"),
    Builtin::plain("chunks(items, n)", |args| listed(chunks(args)?))
        .one_by_one(chunks)
        .doc("The items in lists of `n`; the last may be shorter. A text gives texts.")
        .example(r#""abcde".chunks(2)"#, r#"["ab", "cd", "e"]"#),
];

fn take(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let n = args.count(1).map_err(|fault| fault.hint("`xs[-3..]` gives the last three items"))?;
    if let Some(len) = args[0].char_count() {
        return Ok(args[0].substring(0..n.min(len)));
    }
    if args.has(0) {
        let items = args.items(0)?;
        return gather(items.total().map_or(n, |len| len.min(n)), items.take(n));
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
            Ok(Value::from(Range { start, ..Range::clone(&range) }).into_vec().blame(0)?.into())
        }
        text if let Some(len) = text.char_count() => Ok(text.substring(n.min(len)..len)),
        other => gather(0, other.into_items().blame(0)?.skip(n)),
    }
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
    let n = positive(args, 1)?;
    if let Value::Range(range) = &args[0] {
        let step = product(&range.step, &args.whole(1)?)?;
        return Ok(Range { step, ..Range::clone(range) }.into());
    }
    gather(known_len(args)?.div_ceil(n), args.items(0)?.step_by(n))
}

fn windows(args: &mut Args) -> Result<Items> {
    let size = positive(args, 1)?;
    let count = known_len(args)?.saturating_sub(size - 1);
    stretches(args, count, size, 1)
}

fn chunks(args: &mut Args) -> Result<Items> {
    let size = positive(args, 1)?;
    let len = known_len(args)?;
    stretches(args, len.div_ceil(size), size.min(len), size)
}

/// `count` stretches of up to `size` items, which start `stride` apart.
fn stretches(args: &mut Args, count: usize, size: usize, stride: usize) -> Result<Items> {
    let places =
        move |len: usize| (0..count).map(move |nth| nth * stride..len.min(nth * stride + size));
    if let Some(len) = args[0].char_count() {
        let text = args.take(0);
        return Ok(Items::made(count, places(len).map(move |place| text.substring(place))));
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
    fn next_row(&mut self) -> Option<&[Value]> {
        self.list.stored_items()?.get(self.places.next()?)
    }

    fn maker(&self) -> fn(&[Value]) -> Value {
        |items| items.to_vec().into()
    }
}
