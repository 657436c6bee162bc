//! Determinants, and Cramer's rule with its working shown.

use super::{Args, Builtin, Topic};
use crate::engine::linear;
use crate::engine::number::Num;
use crate::library::framework::args::Blamed;
use crate::runtime::limits::{afford, poll};
use crate::value::arithmetic::limited;
use crate::value::{Fault, Record, Result, Value};

pub static TOPIC: Topic = Topic {
    title: "Matrices",
    intro: "A matrix is a list of rows, each a list or tuple of numbers. \
            `solve` is the usual way to solve equations; these functions show the working.",
    builtins: &[BUILTINS],
};

static BUILTINS: &[Builtin] = &[
    Builtin::plain("det(a)", |args| number(linear::determinant(&square(args)?)?))
        .doc("The exact determinant of a square matrix of any size.")
        .example("det([[1, 2], [3, 1/2]])", "-11/2"),
    Builtin::plain("cramer(a, b)", cramer)
        .doc(
            "Solves `a` times x equals `b` by Cramer's rule. `det` is the determinant of `a`, \
             `dets` those with each column in turn replaced by `b`, and `solution` their \
             quotients, or `none` when `det` is 0.",
        )
        .example("cramer([[2, 1], [1, 3]], [4, 7])", "(det: 5, dets: [5, 10], solution: [1, 2])"),
];

fn cramer(args: &mut Args) -> Result<Value> {
    let matrix = square(args)?;
    let right = numbers(&args[1]).blame(1)?;
    if right.len() != matrix.len() {
        let message = format!(
            "the matrix has {}, but this has {}",
            counted(matrix.len(), "row"),
            counted(right.len(), "number")
        );
        return Err(Fault::new(message).hint("give one number for each row").argument(1));
    }
    let (det, dets) = linear::cramer(&matrix, &right)?;
    let solution = if det.is_zero() { Value::None } else { list(dets.iter().map(|d| d / &det))? };
    let fields = [("det", number(det)?), ("dets", list(dets.into_iter())?), ("solution", solution)];
    Ok(Record::of(fields).into())
}

/// The first argument as a square matrix.
fn square(args: &mut Args) -> Result<Vec<Vec<Num>>> {
    if let Value::Grid(_) = args[0] {
        return Err(args.wrong(0, "a list of rows").hint("`.rows()` gives the rows of a grid"));
    }
    let rows = args[0].as_seq().ok_or_else(|| args.wrong(0, "a list of rows"))?;
    let matrix = rows.iter().enumerate().map(|(index, row)| {
        poll()?;
        let row = numbers(row)?;
        if row.len() != rows.len() {
            return Err(Fault::new(format!(
                "this matrix is not square: it has {}, but the row at index {index} has {}",
                counted(rows.len(), "row"),
                counted(row.len(), "number")
            )));
        }
        afford::<Num>(row.len().saturating_mul(rows.len() - index))?;
        Ok(row)
    });
    matrix.collect::<Result<_>>().blame(0)
}

fn numbers(row: &Value) -> Result<Vec<Num>> {
    let items = row.as_seq().ok_or_else(|| Fault::expected("a list of numbers", row))?;
    let read = |item: &Value| item.as_number().ok_or_else(|| Fault::expected("a number", item));
    items.iter().map(read).collect()
}

fn number(result: Num) -> Result<Value> {
    limited(result).map(Value::from)
}

fn list(results: impl Iterator<Item = Num>) -> Result<Value> {
    results.map(number).collect()
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
