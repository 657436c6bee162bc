//! Folding a set of points along creases.

use super::coordinates::{Points, axis, coordinates_with, map_points, point_of};
use crate::engine::fold::{Crease, FlatCreases, fold_point};
use crate::library::framework::{Builtin, COLLECTION, DICT, NUMBER, OneOf, TEXT, builtin};
use crate::value::{Fault, Result, Set, Value};

pub(super) static BUILTINS: &[Builtin] = &[
    builtin!("fold(points, axis, at)", fold_once)
        .doc(
            "The set after each coordinate on `axis` that is above `at` becomes \
             `2 * at - coordinate`. A point on the crease stays, and coordinates may turn negative.",
        )
        .example(r#"{(0, 0), (6, 0), (5, 1)}.fold("x", 3)"#, "{(0, 0), (1, 1)}"),
    builtin!("fold(points, creases)", fold_along_all)
        .doc("The set after folding along each `(axis, at)` pair in turn.")
        .example(r#"{(9, 9)}.fold([("x", 5), ("y", 6)])"#, "{(1, 3)}"),
];

fn fold_once(points: Points, name: OneOf<TEXT>, at: OneOf<NUMBER>) -> Result<Set> {
    points.read(refuse_function).and(name.read(refuse_function)).and(at.read(refuse_function))?;
    let axis = name.read(axis)?;
    let crease = Crease { axis, at: at.value.as_number().ok_or_else(|| at.wrong("a number"))? };
    points.read(|points| fold(points, &[crease]))
}

fn fold_along_all(points: Points, list: OneOf<{ COLLECTION | DICT }>) -> Result<Set> {
    points.read(refuse_function).and(list.read(refuse_function))?;
    let creases = list.read(creases)?;
    points.read(|points| fold(points, &creases))
}

/// In other languages `fold` is what `reduce` is here.
fn refuse_function(argument: &Value) -> Result<()> {
    if !argument.is_function() {
        return Ok(());
    }
    Err(Fault::new("`fold` folds a set of points along a crease, and takes no function")
        .hint("to combine items one by one, write `items.reduce(start, f)`"))
}

/// Reads a list of `(axis, at)` pairs.
pub fn creases(list: &Value) -> Result<Vec<Crease>> {
    let is_one_crease =
        list.as_seq().is_some_and(|items| items.first().is_some_and(Value::is_text));
    if is_one_crease || list.is_text() {
        return Err(Fault::expected("a list of (axis, at) pairs", list)
            .hint(r#"one crease is written `[("x", 5)]`"#));
    }
    let crease = |item: Value| match item.as_seq().as_deref() {
        Some([name, at]) => Ok(Crease {
            axis: axis(name)?,
            at: at.as_number().ok_or_else(|| Fault::expected("a number to fold at", at))?,
        }),
        _ => Err(Fault::expected("an (axis, at) pair", &item)),
    };
    list.clone().into_vec()?.into_iter().map(crease).collect()
}

/// Takes each point through all the creases at once.
pub fn fold(points: &Value, creases: &[Crease]) -> Result<Set> {
    let flat = FlatCreases::new(creases);
    let last_axis = creases.iter().map(|crease| crease.axis).max().unwrap_or(0);
    map_points(points, |point| {
        if let Some((flat, (x, y))) = flat.as_ref().zip(point.as_xy())
            && let Some((x, y)) = flat.fold(x, y)
        {
            return Ok(Value::point(x, y));
        }
        let mut point = coordinates_with(point, last_axis)?;
        fold_point(&mut point, creases);
        Ok(point_of(point))
    })
}
