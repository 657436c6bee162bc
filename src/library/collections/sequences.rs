//! Sequences of the library's own, and functions meant for items that may never end.

use std::cell::RefCell;
use std::rc::Rc;

use crate::engine::primes::Sieve;
use crate::library::framework::{
    Builtin, Callback, Gives, Iterable, Kept, SEQUENCE, Stream, builtin,
};
use crate::value::{Extent, Fault, Flow, Items, Result, Runtime, Set, Value};

pub static BUILTINS: &[Builtin] = &[
    builtin!("iterate(state, f)", iterate)
        .doc("The infinite sequence of `state`, `f(state)`, `f(f(state))` and so on.")
        .example("iterate(1, n => 3 * n).take(4)", "[1, 3, 9, 27]"),
    builtin!("repeat(items)", repeat)
        .doc("The sequence of the items repeated for ever. It is empty if they are.")
        .example(r#""ab".repeat().take(3)"#, r#"["a", "b", "a"]"#),
    builtin!("primes()", || Gives::<SEQUENCE>(Value::sequence(primes)))
        .doc("The infinite sequence of the primes.")
        .example("primes().take_while(p => p < 12)", "[2, 3, 5, 7, 11]"),
    builtin!("cached(items)", cached)
        .doc(
            "The same items as a sequence that keeps those it has computed, for every later pass \
             and part.",
        )
        .example("let squares = (n * n for n in 0..).cached()\nsquares[3] + squares[4]", "25"),
    builtin!("first_repeat(items)", first_repeat)
        .stopping_early()
        .doc(
            "The first item that has come before, or `none`. It stops there, so the items may be \
             infinite.",
        )
        .example("[1, 2, 2, 1].first_repeat()", "2"),
];

fn iterate(state: Value, f: Callback, runtime: &mut dyn Runtime) -> Result<Gives<SEQUENCE>> {
    f.sequence(runtime, move |f| states(state.clone(), f)).map(Gives)
}

fn states(mut state: Value, mut f: Kept) -> Result<Items> {
    let mut is_first = true;
    Ok(Items::made(Extent::ENDLESS, move || {
        if !std::mem::take(&mut is_first) {
            let next = f.call([state.take()])?;
            state.set(next);
        }
        Ok(Some(state.clone()))
    }))
}

/// Moves out what a sequence will go over later, if it has items.
fn source(items: Iterable) -> Result<Value> {
    if !items.value.is_lazy() {
        items.read(Value::items)?;
    }
    Ok(items.value.take())
}

fn repeat(items: Iterable) -> Result<Gives<SEQUENCE>> {
    let source = source(items)?;
    Ok(Gives(Value::sequence(move || repeated(source.clone()))))
}

fn repeated(source: Value) -> Result<Items> {
    let mut round = source.items()?;
    if round.total() == Some(0) {
        return Ok(Items::NONE);
    }
    if let (true, Some(len)) = (round.is_indexed(), round.settled_len()) {
        return Ok(Items::indexed(Extent::ENDLESS, move |index| {
            // Any larger index reads as one of the largest.
            if index > isize::MAX as usize {
                return Err(Fault::new("this is too far into a sequence")
                    .hint("take the index modulo the number of items that repeat"));
            }
            round.at(index % len)
        }));
    }
    // Whether a sequence has any item shows only by asking for one.
    let mut first = match round.extent() {
        Extent::Unknown => round.pull()?,
        _ => Some(Value::Unset),
    };
    let extent = if first.is_some() { Extent::ENDLESS } else { Extent::Unknown };
    Ok(Items::made(extent, move || {
        if let Some(first) = first.take().filter(|first| !first.is_unset()) {
            return Ok(Some(first));
        }
        if let Some(item) = round.pull()? {
            return Ok(Some(item));
        }
        round = source.items()?;
        round.pull()
    }))
}

fn primes() -> Result<Items> {
    let mut sieve = Sieve::default();
    Ok(Items::made(Extent::ENDLESS, move || Ok(Some(Value::Int(sieve.next_prime()? as i64)))))
}

/// What all passes of a cached sequence share.
struct Cache {
    source: Value,
    known: RefCell<Vec<Value>>,
    /// The pass that gives the items after those known. It is borrowed while it works.
    pass: RefCell<Option<(Items, Extent)>>,
}

impl Cache {
    fn with_pass<T>(&self, work: impl FnOnce(&mut Items, Extent) -> Result<T>) -> Result<T> {
        let mut slot = self.pass.try_borrow_mut().map_err(|_| {
            Fault::new("this cached sequence needs an item of its own that is not worked out yet")
        })?;
        // A pass that has failed is not put back, so the next one starts afresh.
        let (mut items, extent) = slot.take().map_or_else(|| self.fresh_pass(), Ok)?;
        let result = work(&mut items, extent)?;
        *slot = Some((items, extent));
        Ok(result)
    }

    fn fresh_pass(&self) -> Result<(Items, Extent)> {
        let mut items = self.source.items()?;
        let (extent, known) = (items.extent().derived(), self.known.borrow().len());
        if let Some(before_last) = known.checked_sub(1) {
            items.pull_after(before_last)?;
        }
        Ok((items, extent))
    }

    fn item(&self, index: usize) -> Result<Option<Value>> {
        while self.known.borrow().len() <= index {
            let Some(item) = self.with_pass(|items, _| items.pull())? else { return Ok(None) };
            self.known.borrow_mut().push(item);
        }
        Ok(Some(self.known.borrow()[index].clone()))
    }
}

fn cached(items: Iterable) -> Result<Gives<SEQUENCE>> {
    let source = source(items)?;
    let cache = Rc::new(Cache { source, known: RefCell::default(), pass: RefCell::default() });
    Ok(Gives(Value::sequence(move || {
        let is_working = cache.pass.try_borrow().is_err();
        let extent =
            if is_working { Extent::Unknown } else { cache.with_pass(|_, extent| Ok(extent))? };
        let cache = Rc::clone(&cache);
        Ok(Items::indexed(extent, move |index| cache.item(index)))
    })))
}

fn first_repeat(mut items: Stream) -> Result<Value> {
    let (mut seen, mut found) = (Set::default(), Value::None);
    items.each_until(|_, item| {
        if seen.add(item.clone())? {
            return Ok(Flow::Continue);
        }
        found = item;
        Ok(Flow::Stop)
    })?;
    Ok(found)
}
