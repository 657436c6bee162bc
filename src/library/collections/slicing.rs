//! Taking some of the items by their places.

use std::collections::VecDeque;

use super::as_list;
use super::finding::ALL;
use crate::engine::logic::Claim;
use crate::library::framework::{
    Blamed, Builtin, Callback, Gives, INT, Intrinsic, Iterable, Iterated, Kinds, LIST,
    LIST_OR_LAZY, Natural, Positive, Produced, RANGE, Stream, TEXT, builtin, parameter, room_for,
};
use crate::runtime::limits::{afford, poll};
use crate::value::arithmetic::product;
use crate::value::{Extent, Fault, Flow, Items, Range, Result, Rows, Slice, Value, unknown};

const UNKNOWN_COUNT: &str = "a slice may have unknown ends: `xs[..n]` or `xs[n..]`";

pub static BUILTINS: &[Builtin] = &[
    builtin!("take(items, n)", take)
        .on_unknowns(UNKNOWN_COUNT)
        .stopping_early()
        .doc(
            "The first `n` items, or all if there are fewer. The items may be infinite. For a \
             text, it returns a text.",
        )
        .example("take(n * n for n in 1.., 4)", "[1, 4, 9, 16]"),
    builtin!("drop(items, n)", drop)
        .on_unknowns(UNKNOWN_COUNT)
        .doc("All but the first `n` items. For a text, it returns a text.")
        .example("[5, 6, 7].drop(1)", "[6, 7]"),
    builtin!("take_while(items, f)", take_while)
        .taking_guarded_items()
        .intrinsic(Intrinsic::TakeWhile)
        .doc("The items before the first for which `f` returns false. The items may be infinite.")
        .example("(1..).take_while(n => n * n < 20)", "[1, 2, 3, 4]"),
    builtin!("step(items, n)", step)
        .doc("The first item and every `n`th after it. For a range, it returns a range.")
        .example("(0..10).step(3).list()", "[0, 3, 6, 9]"),
    builtin!("windows(items, n, wrap: false)", windows)
        .doc(
            "Every run of `n` neighbouring items, as a list. For a text, they are texts. With \
             `wrap: true` one starts at every item, and runs round the end.",
        )
        .example("[1, 2, 3].windows(2)", "[[1, 2], [2, 3]]"),
    builtin!("chunks(items, n)", chunks)
        .doc("The items in lists of `n`; the last may be shorter. For a text, they are texts.")
        .example(r#""abcde".chunks(2)"#, r#"["ab", "cd", "e"]"#),
];

fn taken(items: Items, n: usize) -> Items {
    let extent = match items.extent() {
        Extent::Exactly(len) => Extent::Exactly(len.min(n)),
        Extent::Endless { range: true } => Extent::Exactly(n),
        _ => Extent::Unknown,
    };
    let mut items = items.take(n);
    Items::made(extent, move || items.next().transpose())
}

fn take(mut items: Stream, n: Result<Natural>) -> Result<Produced<{ LIST | TEXT }>> {
    let n = n.map_err(|fault| fault.hint("`xs[-3..]` gives the last three items"))?.count();
    Ok(Produced::Value(match items.value.take() {
        Value::List(list) => {
            let len = list.len();
            list.slice(0..n.min(len), false)
        }
        text if let Some(len) = text.char_count() => text.substring(0..n.min(len)),
        Value::Unset => {
            let mut taken = Vec::new();
            if n > 0 {
                items.each_until(|_, item| {
                    taken.push(item);
                    Ok(if taken.len() == n { Flow::Stop } else { Flow::Continue })
                })?;
            }
            taken.into()
        }
        lazy if lazy.is_lazy() => return Ok(Produced::Items(taken(lazy.into_items()?, n))),
        other => taken(other.into_items().blame(items.slot)?, n).into_vec()?.into(),
    }))
}

fn drop(items: Iterable, n: Result<Natural>) -> Result<Gives<{ LIST_OR_LAZY | TEXT }>> {
    let n = n.map_err(|fault| fault.hint("`xs[..-3]` drops the last three items"))?;
    let mut first = n.count();
    *items.value = match items.value.take() {
        Value::List(list) => {
            let len = list.len();
            return Ok(Gives(list.slice(first.min(len)..len, false)));
        }
        text if let Some(len) = text.char_count() => {
            return Ok(Gives(text.substring(first.min(len)..len)));
        }
        Value::Range(range) => {
            first = 0;
            Range { start: &range.start + &(&n.0 * &range.step), ..Range::clone(&range) }.into()
        }
        other => other,
    };
    spaced(items, first, 1)
}

/// The item at `first`, and each that is a `stride` further on.
fn spaced<const KINDS: Kinds>(
    mut items: Iterable,
    first: usize,
    stride: usize,
) -> Result<Gives<KINDS>> {
    if items.value.is_lazy() {
        return Ok(Gives(items.sequence(move |items| every(items, first, stride))));
    }
    let all = items.items()?;
    let (true, Some(len)) = (all.is_indexed(), all.settled_len()) else {
        return Ok(Gives(every(all, first, stride).into_vec()?.into()));
    };
    let places = (first..len).step_by(stride);
    let mut kept = room_for(places.len())?;
    if let Items::List(list, _) = &all {
        let list = list.as_slice();
        kept.extend(places.map(|at| list.get(at).as_deref().cloned().unwrap_or_default()));
    } else {
        for at in places {
            poll()?;
            kept.push(all.at(at)?.into());
        }
    }
    Ok(Gives(kept.into()))
}

fn every(mut items: Items, first: usize, stride: usize) -> Items {
    let count = items.total().map(|len| len.saturating_sub(first).div_ceil(stride));
    let extent = count.map_or(items.extent().derived(), Extent::Exactly);
    if let Items::Indexed(..) = items {
        return Items::indexed(extent, move |at| {
            items.at(at.saturating_mul(stride).saturating_add(first))
        });
    }
    let mut skipped = first;
    Items::made(extent, move || items.pull_after(std::mem::replace(&mut skipped, stride - 1)))
}

fn take_while(mut items: Stream, f: Callback, Iterated(is_iterated): Iterated) -> Result<Produced> {
    // Nothing could show that the items are not all taken at once.
    if is_iterated
        && items.value.is_lazy()
        && items.runtime.is_pure(f.function)
        && items.runtime.solving().is_none()
    {
        let passing = items.sequence_with(f, |mut items, mut f| {
            Items::made(Extent::Unknown, move || {
                let Some(item) = items.pull()? else { return Ok(None) };
                Ok(f.test(item.clone())?.then_some(item))
            })
        });
        return passing?.into_items().map(Produced::Items);
    }
    items.admit_guarded();
    // From the first unknown verdict on, each guards the items after it, as for `all`.
    let (mut taken, mut doubtful) = (Vec::new(), Vec::new());
    items.fold_with(ALL, |runtime, all_pass, item| {
        let verdict = f.verdict(runtime, item.clone(), !all_pass.is_unset())?;
        match verdict {
            Value::True if doubtful.is_empty() => taken.push(item),
            Value::False => {}
            _ => doubtful.push((item, verdict.clone())),
        }
        // The domains may decide a test, and so end items that are endless.
        let claim =
            verdict.owner().filter(|_| verdict.is_unknown_bool()).map(|it| it.claim(&verdict));
        (ALL.step)(
            all_pass,
            if claim.transpose()? == Some(Claim::FALSE) { Value::False } else { verdict },
        )
    })?;
    let Some(owner) = doubtful.iter().find_map(|(_, verdict)| verdict.owner()) else {
        return Ok(Produced::Value(taken.into()));
    };
    taken.extend(unknown::prefix(owner, &doubtful)?);
    unknown::list_of(taken).map(Produced::Value)
}

struct Stride(Positive);

parameter!(Stride: INT, |value| match value.as_number() {
    Some(n) if n.is_negative() => Err(Fault::expected("a step of 1 or more", value)
        .hint("to go backwards, write `(0..n).reversed()`, or `xs.reversed().step(2)`")),
    _ => Positive::of(value).map(Stride),
});

fn step(items: Iterable, Stride(n): Stride) -> Result<Gives<{ LIST_OR_LAZY | RANGE }>> {
    if let Value::Range(range) = items.value {
        let step = product(&range.step, &n.0)?;
        return Ok(Gives(Range { step, ..Range::clone(range) }.into()));
    }
    spaced(items, 0, n.count())
}

fn windows(mut items: Iterable, n: Positive, wrap: Option<bool>) -> Result<Produced<LIST_OR_LAZY>> {
    let (size, wraps) = (n.count(), wrap.unwrap_or(false));
    if let Value::Grid(_) = items.value {
        let hint =
            format!("write `windows({size}, {size})`, or take those of its `rows()` or `values()`");
        return Err(items.fault("the windows of a grid have a width and a height").hint(hint));
    }
    if items.value.is_lazy() {
        return items.adapted(move |items| sliding(items, size, wraps));
    }
    let len = items.known_len()?;
    if !wraps || len == 0 {
        return stretches(items, len.saturating_sub(size - 1), size, 1);
    }
    let (is_text, mut ring) = (items.value.is_text(), items.vec()?);
    afford::<Value>(size)?;
    (0..size - 1).for_each(|at| ring.push(ring[at].clone()));
    *items.value = if is_text {
        ring.iter().filter_map(Value::as_str).collect::<String>().into()
    } else {
        ring.into()
    };
    stretches(items, len, size, 1)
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

fn chunks(mut items: Iterable, n: Positive) -> Result<Produced<LIST_OR_LAZY>> {
    let size = n.count();
    if items.value.is_lazy() {
        return items.adapted(move |mut items| {
            Items::made(items.extent().derived(), move || {
                let chunk = items.by_ref().take(size).collect::<Result<Vec<_>>>()?;
                Ok((!chunk.is_empty()).then(|| chunk.into()))
            })
        });
    }
    let len = items.known_len()?;
    stretches(items, len.div_ceil(size), size.min(len), size)
}

/// `count` stretches of up to `size` items, which start `stride` apart.
fn stretches(
    mut items: Iterable,
    count: usize,
    size: usize,
    stride: usize,
) -> Result<Produced<LIST_OR_LAZY>> {
    let place = move |nth: usize, len: usize| nth * stride..len.min(nth * stride + size);
    if let Some(len) = items.value.char_count() {
        let text = items.value.take();
        return Ok(Produced::Items(Items::counted(count, move |nth| {
            text.substring(place(nth, len))
        })));
    }
    let list = as_list(&mut items)?;
    let len = list.as_slice().map_or(0, Slice::len);
    let places = (0..count).map(move |nth| place(nth, len));
    Ok(Produced::Items(Items::Rows(Box::new(Stretches { list, places, row: Vec::new() }), count)))
}

struct Stretches<P> {
    list: Value,
    places: P,
    /// For those of a narrow list.
    row: Vec<Value>,
}

impl<P: Iterator<Item = std::ops::Range<usize>>> Rows for Stretches<P> {
    fn next_row(&mut self) -> Result<Option<&[Value]>> {
        let Some((place, all)) = self.places.next().zip(self.list.as_slice()) else {
            return Ok(None);
        };
        Ok(Some(match all.part(place) {
            Slice::Values(row) => row,
            narrow => {
                self.row.clear();
                narrow.append_to(&mut self.row);
                &self.row
            }
        }))
    }

    fn maker(&self) -> fn(&[Value]) -> Value {
        |items| items.to_vec().into()
    }
}
