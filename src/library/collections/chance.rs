//! Items picked by chance, which a seed decides.

use std::rc::Rc;

use crate::engine::number::Num;
use crate::engine::random::Generator;
use crate::library::framework::{
    Blamed, Builtin, Gives, INT, Iterable, SEQUENCE, builtin, parameter,
};
use crate::value::{Extent, Items, Range, Result, Value};

pub static BUILTINS: &[Builtin] = &[
    builtin!("random(items, seed)", random)
        .doc(
            "The infinite sequence of items drawn evenly, with replacement. A range may be of any \
             size. The seed is any int, and gives the same items on every system and in every \
             release: the generator is PCG64.",
        )
        .example("random(1..=6, 1).take(5)", "[5, 6, 1, 1, 6]"),
    builtin!("shuffled(items, seed)", shuffled)
        .doc("The items in an order that the seed picks evenly, as for `random`.")
        .example("shuffled(1..=5, 1)", "[2, 4, 1, 3, 5]"),
];

parameter!(Generator: INT, "an int as the seed", |seed| Some(Generator::new(&seed.as_whole()?)));

/// How many items there are, and the one at an index. A range is never spelt out.
type Pool = (Num, Rc<dyn Fn(Num) -> Value>);

fn pool_of(items: &mut Iterable) -> Result<Pool> {
    if let Value::Range(range) = items.value.clone() {
        let count = range.len().ok_or_else(Range::endless).blame(items.slot)?;
        return Ok((count, Rc::new(move |index| range.nth(&index).unwrap_or_default().into())));
    }
    if items.value.is_number() {
        let hint = "`random(1..=6, seed)` draws from a range, and any int is a seed";
        return Err(items.wrong("items to draw from").hint(hint));
    }
    let all = items.vec()?;
    let count = Num::Small(all.len() as i64);
    Ok((count, Rc::new(move |index| all[index.saturated() as usize].clone())))
}

fn random(mut items: Iterable, start: Generator) -> Result<Gives<SEQUENCE>> {
    let (count, item_at) = pool_of(&mut items)?;
    if count.is_zero() {
        return Err(items.fault("there are no items to draw from"));
    }
    Ok(Gives(Value::sequence(move || {
        let (mut generator, count, item_at) = (start.clone(), count.clone(), Rc::clone(&item_at));
        Ok(Items::made(Extent::ENDLESS, move || Ok(Some(item_at(generator.below(&count))))))
    })))
}

fn shuffled(mut items: Iterable, mut generator: Generator) -> Result<Vec<Value>> {
    let mut all = items.vec()?;
    generator.shuffle(&mut all);
    Ok(all)
}
