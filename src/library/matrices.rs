//! Products, powers and determinants, and Cramer's rule with its working shown.

use dashu_base::BitTest;

use super::Topic;
use super::points::vectors::dot_product;
use crate::diagnostic::plural;
use crate::engine::linear;
use crate::engine::number::Num;
use crate::library::framework::{
    Arg, Builtin, LIST, Natural, OneOf, Positive, TUPLE, builtin, parameter, wrong,
};
use crate::runtime::limits::{afford, poll};
use crate::value::arithmetic::limited;
use crate::value::{Fault, Record, Result, Value};

pub static TOPIC: Topic = Topic {
    title: "Matrices",
    intro: "A matrix is a list of rows, each a list or tuple of numbers. \
            `solve` is the usual way to solve equations; `det` and `cramer` show the working.",
    builtins: &[BUILTINS],
};

static BUILTINS: &[Builtin] = &[
    builtin!("matmul(a, b)", matmul)
        .doc("The product of two matrices, or of a matrix and a list of numbers, which is a list.")
        .example("matmul([[1, 2], [3, 4]], [10, 1])", "[12, 34]"),
    builtin!("matpow(a, n, modulus?)", matpow)
        .nameable(&["modulus"])
        .doc(
            "A square matrix to the power `n`, which is 0 or more. With a `modulus`, a matrix of \
             ints returns each entry's remainder, and its numbers stay small on the way.",
        )
        .example("matpow([[1, 1], [1, 0]], 10)", "[[89, 55], [55, 34]]"),
    builtin!("det(a)", |Square(a): Square| limited(linear::determinant(&a)?))
        .doc("The exact determinant of a square matrix of any size.")
        .example("det([[1, 2], [3, 1/2]])", "-11/2"),
    builtin!("cramer(a, b)", cramer)
        .doc(
            "Solves the linear equations `a` times x equals `b` by Cramer's rule. `det` is the \
             determinant of `a`, `dets` those with each column in turn replaced by `b`, and \
             `solution` their quotients, or `none` when `det` is 0.",
        )
        .example("cramer([[2, 1], [1, 3]], [4, 7])", "(det: 5, dets: [5, 10], solution: [1, 2])"),
];

type Matrix = Vec<Vec<Num>>;

struct Square(Matrix);

parameter!(Matrix: LIST | TUPLE, matrix);
parameter!(Square: LIST | TUPLE, |value| {
    let count = value.as_seq().map_or(0, |rows| rows.len());
    let misfit = || format!("this matrix is not square: it has {}", plural(count, "row"));
    rows_of(value, count, misfit).map(Square)
});

fn matmul(left: Matrix, b: OneOf<{ LIST | TUPLE }>) -> Result<Vec<Value>> {
    let is_flat = b.value.as_seq().is_some_and(|items| items.first().is_some_and(Value::is_number));
    let column = |b: &Value| Ok(numbers(b)?.into_iter().map(|n| vec![n]).collect());
    let right: Matrix = if is_flat { b.read(column) } else { b.read(matrix) }?;
    if let Some(row) = left.first().filter(|row| row.len() != right.len()) {
        let message = format!(
            "each row of the first matrix has {}, but this has {}",
            plural(row.len(), "number"),
            plural(right.len(), if is_flat { "number" } else { "row" })
        );
        return Err(b.fault(message));
    }
    let product = times(&left, &right)?;
    if is_flat { list(product.into_iter().flatten()) } else { rows(product) }
}

fn matpow(a: Arg<Square>, n: Natural, modulus: Option<Positive>) -> Result<Vec<Value>> {
    let (Square(base), n, modulus) = (a.value, n.0.to_big(), modulus.map(|modulus| modulus.0));
    if modulus.is_some()
        && let Some(fraction) = base.iter().flatten().find(|entry| !entry.is_whole())
    {
        let wanted = "only ints in a matrix with a modulus";
        return Err(wrong(&fraction.clone().into(), a.slot, wanted));
    }
    let reduced = |mut matrix: Matrix| {
        if let Some(modulus) = &modulus {
            matrix.iter_mut().flatten().for_each(|entry| *entry = entry.div_mod(modulus).1);
        }
        matrix
    };
    let identity_row = |y| (0..base.len()).map(|x| Num::Small((x == y).into())).collect();
    let mut power = reduced((0..base.len()).map(identity_row).collect());
    for bit in (0..n.bit_len()).rev() {
        poll()?;
        power = reduced(times(&power, &power)?);
        if n.bit(bit) {
            power = reduced(times(&power, &base)?);
        }
    }
    rows(power)
}

fn times(left: &Matrix, right: &Matrix) -> Result<Matrix> {
    let width = right.first().map_or(0, Vec::len);
    afford::<Num>(width.saturating_mul(left.len() + right.len()))?;
    let columns: Matrix =
        (0..width).map(|x| right.iter().map(|row| row[x].clone()).collect()).collect();
    let entry = |row, column| {
        poll()?;
        dot_product(row, column)
    };
    left.iter().map(|row| columns.iter().map(|column| entry(row, column)).collect()).collect()
}

fn rows(matrix: Matrix) -> Result<Vec<Value>> {
    matrix.into_iter().map(|row| list(row.into_iter()).map(Value::from)).collect()
}

fn cramer(Square(matrix): Square, b: OneOf<{ LIST | TUPLE }>) -> Result<Record> {
    let right = b.read(numbers)?;
    if right.len() != matrix.len() {
        let message = format!(
            "the matrix has {}, but this has {}",
            plural(matrix.len(), "row"),
            plural(right.len(), "number")
        );
        return Err(b.fault(message).hint("give one number for each row"));
    }
    let (det, dets) = linear::cramer(&matrix, &right)?;
    let solution =
        if det.is_zero() { Value::None } else { list(dets.iter().map(|d| d / &det))?.into() };
    let fields =
        [("det", number(det)?), ("dets", list(dets.into_iter())?.into()), ("solution", solution)];
    Ok(Record::of(fields))
}

fn matrix(value: &Value) -> Result<Matrix> {
    let width = value.item_at(0).and_then(|row| Some(row.as_seq()?.len())).unwrap_or(0);
    rows_of(value, width, || format!("the first row has {}", plural(width, "number")))
}

/// Rows of `width` numbers each. The error for another starts with `misfit`.
fn rows_of(value: &Value, width: usize, misfit: impl Fn() -> String) -> Result<Matrix> {
    let wrong = || Fault::expected("a list of rows", value);
    if let Value::Grid(_) = value {
        return Err(wrong().hint("`.rows()` gives the rows of a grid"));
    }
    let rows = value.as_seq().ok_or_else(wrong)?;
    let matrix = rows.iter().enumerate().map(|(index, row)| {
        poll()?;
        let row = numbers(row)?;
        if row.len() != width {
            let (misfit, found) = (misfit(), plural(row.len(), "number"));
            return Err(Fault::new(format!("{misfit}, but the row at index {index} has {found}")));
        }
        afford::<Num>(width.saturating_mul(rows.len() - index))?;
        Ok(row)
    });
    matrix.collect()
}

fn numbers(row: &Value) -> Result<Vec<Num>> {
    let items = row.as_seq().ok_or_else(|| Fault::expected("a list of numbers", row))?;
    let read = |item: &Value| item.as_number().ok_or_else(|| Fault::expected("a number", item));
    items.iter().map(read).collect()
}

fn number(result: Num) -> Result<Value> {
    limited(result).map(Value::from)
}

fn list(results: impl Iterator<Item = Num>) -> Result<Vec<Value>> {
    results.map(number).collect()
}
