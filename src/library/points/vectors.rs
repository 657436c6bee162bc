//! Points as arrows from the origin: their products and their direction.

use super::coordinates::{Point, coordinates, coordinates_like, flat, point_of};
use crate::engine::number::Num;
use crate::library::framework::{Builtin, Gives, NUMBER, Quick, TUPLE, builtin};
use crate::value::arithmetic::{limited, product};
use crate::value::{Fault, Result, Value, unknown};

pub(super) static BUILTINS: &[Builtin] = &[
    builtin!("dot(p, q)", dot)
        .quick(Quick::Two(|p, q| {
            let ((a, b), (c, d)) = (p.as_xy()?, q.as_xy()?);
            a.checked_mul(c)?.checked_add(b.checked_mul(d)?).map(Value::Int)
        }))
        .doc("The sum of the products of their coordinates.")
        .example("dot((1, 2), (30, 4))", "38"),
    builtin!("cross(p, q)", cross)
        .quick(Quick::Two(|p, q| {
            let ((a, b), (c, d)) = (p.as_xy()?, q.as_xy()?);
            a.checked_mul(d)?.checked_sub(b.checked_mul(c)?).map(Value::Int)
        }))
        .doc(
            "The cross product: a point in three dimensions, and a number in two, which is above \
            0 if `q` lies less than half a turn clockwise from `p`.",
        )
        .example("[cross(up, right), cross((1, 0, 0), (0, 1, 0))]", "[1, (0, 0, 1)]"),
    builtin!("bearing(p)", |p: Point| p.read(bearing))
        .doc(
            "An exact key that sorts directions clockwise from `up`, and is equal for equal \
            directions. It is 0, 1, 2 and 3 for `dirs4`, but not in proportion to the angle \
            between them.",
        )
        .example("[(-1, 0), (5, 5), (1, -9)].sorted(bearing)", "[(1, -9), (5, 5), (-1, 0)]"),
];

/// The sum of the products of two rows of one length.
pub fn dot_product(left: &[Num], right: &[Num]) -> Result<Num> {
    let (mut small, mut rest) = (0_i128, Num::ZERO);
    for pair in left.iter().zip(right) {
        match pair {
            (&Num::Small(a), &Num::Small(b))
                if let Some(more) = small.checked_add(i128::from(a) * i128::from(b)) =>
            {
                small = more;
            }
            (a, b) => rest = limited(&rest + &product(a, b)?)?,
        }
    }
    Ok(&rest + &small.into())
}

fn dot(p: Point, q: Point) -> Result<Gives<NUMBER>> {
    if p.value.holds_unknown() || q.value.holds_unknown() {
        return unknown::dot(p.value, q.value).map(Gives);
    }
    let p = p.read(coordinates)?;
    Ok(Gives(dot_product(&p, &q.read(|q| coordinates_like(q, &p))?)?.into()))
}

fn cross(left: Point, right: Point) -> Result<Gives<{ NUMBER | TUPLE }>> {
    if left.value.holds_unknown() || right.value.holds_unknown() {
        return unknown::cross(left.value, right.value).map(Gives);
    }
    let p = left.read(coordinates)?;
    let q = right.read(|q| coordinates_like(q, &p))?;
    let area = |a: usize, b: usize| limited(&product(&p[a], &q[b])? - &product(&p[b], &q[a])?);
    Ok(Gives(match p.len() {
        2 => area(0, 1)?.into(),
        3 => point_of([area(1, 2)?, area(2, 0)?, area(0, 1)?]),
        _ => return Err(left.wrong("a point of two or three numbers")),
    }))
}

/// How far round the diamond `|x| + |y| = 1` the direction lies, counting 1 for each side.
fn bearing(point: &Value) -> Result<Num> {
    let [x, y] = flat(point)?;
    let (side, along) = match (x.signum(), y.signum()) {
        (0, 0) => return Err(Fault::new("the point (0, 0) has no direction")),
        (0.., -1) => (0, &x),
        (1, _) => (1, &y),
        (_, 1) => (2, &x),
        _ => (3, &y),
    };
    limited(&Num::Small(side) + &(&along.abs() / &(&x.abs() + &y.abs())))
}
