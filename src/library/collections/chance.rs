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

fn random(mut items: Iterable, start: Generator) -> Result<Gives<SEQUENCE>> {
    let (count, item_at): (Num, Rc<dyn Fn(Num) -> Value>) = match &*items.value {
        Value::Range(range) => {
            let (range, count) = (Rc::clone(range), range.len());
            let item_at = move |index| range.nth(&index).unwrap_or_default().into();
            (count.ok_or_else(Range::endless).blame(items.slot)?, Rc::new(item_at))
        }
        _ => {
            let all = items.vec()?;
            let count = Num::Small(all.len() as i64);
            (count, Rc::new(move |index: Num| all[index.saturated() as usize].clone()))
        }
    };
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
