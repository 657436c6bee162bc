//! Reading values as points, axes and collections of points.

use smallvec::SmallVec;

use crate::engine::number::Num;
use crate::library::framework::{COLLECTION, OneOf, POINT, TEXT, parameter, room_for};
use crate::runtime::limits::poll;
use crate::value::{Fault, Items, Result, Set, Value};

pub const AXES: [&str; 4] = ["x", "y", "z", "w"];

pub type Coordinates = SmallVec<[Num; 4]>;

/// Read by `coordinates` and its like.
pub type Point<'a> = OneOf<'a, POINT>;

/// Read by `points` and its like.
pub type Points<'a> = OneOf<'a, COLLECTION>;

pub struct Axis(pub usize);

parameter!(Axis: TEXT, |name| axis(name).map(Axis));
parameter!(Coordinates: POINT, coordinates);

pub fn coordinates(point: &Value) -> Result<Coordinates> {
    match point.as_point() {
        Some(items) => Ok(items.iter().filter_map(Value::as_number).collect()),
        None => Err(Fault::expected("a point", point)),
    }
}

/// The coordinates of a point that must have as many as `other`.
pub fn coordinates_like(point: &Value, other: &[Num]) -> Result<Coordinates> {
    let found = coordinates(point)?;
    if found.len() == other.len() {
        return Ok(found);
    }
    let other = point_of(other.iter().cloned());
    Err(Fault::new(format!("{point:?} and {other:?} do not have the same number of coordinates")))
}

pub fn flat(point: &Value) -> Result<[Num; 2]> {
    point
        .as_seq()
        .and_then(
            |items| if let [x, y] = &*items { x.as_number().zip(y.as_number()) } else { None },
        )
        .map(Into::into)
        .ok_or_else(|| Fault::expected("a point of two numbers", point))
}

pub fn flat_and_whole(point: &Value) -> Result<[Num; 2]> {
    let whole = flat(point).ok().filter(|point| point.iter().all(Num::is_whole));
    whole.ok_or_else(|| Fault::expected("a point of two ints", point))
}

pub fn point_of(coordinates: impl IntoIterator<Item = Num>) -> Value {
    Value::tuple(coordinates.into_iter().map(Value::from))
}

pub fn axis(name: &Value) -> Result<usize> {
    let found = |name: &str| AXES.iter().position(|axis| axis.eq_ignore_ascii_case(name));
    name.as_str()
        .and_then(found)
        .ok_or_else(|| Fault::expected(r#"an axis ("x", "y", "z" or "w")"#, name))
}

/// The coordinates of a point that must reach as far as `axis`.
pub fn coordinates_with(point: &Value, axis: usize) -> Result<Coordinates> {
    let found = coordinates(point)?;
    if axis < found.len() {
        return Ok(found);
    }
    Err(Fault::new(format!("the point {point:?} has no {}", AXES[axis])))
}

/// The items of a collection of points, and how many they are. They are not yet checked.
pub fn points(collection: &Value) -> Result<(Items, usize)> {
    let wrong = Fault::expected;
    let hint = match collection {
        Value::Grid(_) => r##"`g.points("#")` gives the points of a grid's cells"##,
        Value::Dict(_) => "`d.keys()` gives a dict's keys",
        Value::Range(_) => return Err(wrong("a set or list of points", collection)),
        _ if collection.as_point().is_some() => "one point in braces is a set: `{p}`",
        _ if collection.is_text() => r##"`text.grid().points("#")` gives the points of a drawing"##,
        _ => {
            let items = collection.clone().stored()?.into_items();
            let items = items.map_err(|_| wrong("a set or list of points", collection))?;
            let count = items.must_end()?;
            return Ok((items, count));
        }
    };
    Err(wrong("a set or list of points", collection).hint(hint))
}

/// The coordinates of a collection of points, which must all have as many.
pub fn point_list(collection: Value) -> Result<Vec<Coordinates>> {
    points(&collection)?;
    let items = collection.into_vec()?;
    let Some(first) = items.first().map(coordinates).transpose()? else { return Ok(Vec::new()) };
    let mut all = room_for(items.len())?;
    for point in &items {
        poll()?;
        all.push(coordinates_like(point, &first)?);
    }
    Ok(all)
}

/// The set of what `moved` makes of each point.
#[inline]
pub fn map_points(
    collection: &Value,
    mut moved: impl FnMut(&Value) -> Result<Value>,
) -> Result<Set> {
    let (items, count) = points(collection)?;
    let mut set = Set::with_capacity(count);
    for point in items {
        let point = point?;
        set.add(moved(&point)?)?;
        point.discard();
    }
    Ok(set)
}
