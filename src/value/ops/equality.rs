//! Whether two values have the same contents.

use std::mem::{Discriminant, ManuallyDrop, discriminant};
use std::rc::Rc;

use super::slips::{incomparable, only_shown, refuse_slip};
use crate::runtime::limits::poll;
use crate::runtime::stack::deeper;
use crate::value::{Fault, List, Result, Slice, Value, unknown};

impl Value {
    /// A kind and a word that only equal values share, if they are at hand: for an inline value,
    /// or a short text from a file that has been hashed or compared before.
    #[inline(always)]
    pub(in crate::value) fn identity(&self) -> Option<(Discriminant<Value>, u64)> {
        match (self.word(), self) {
            (Some(word), _) => Some((discriminant(self), word)),
            (None, Value::Text(text)) => {
                let short = ManuallyDrop::new(Value::Short(text.known_short()?));
                Some((discriminant(&*short), short.word()?))
            }
            (None, Value::False | Value::True) => Some((
                discriminant(&*ManuallyDrop::new(Value::True)),
                u64::from(matches!(self, Value::True)),
            )),
            _ => None,
        }
    }
}

/// `same_inline`, and for most short texts from a file too.
#[inline(always)]
pub fn same_at_a_glance(a: &Value, b: &Value) -> Option<bool> {
    let ((kind, a), (other_kind, b)) = (a.identity()?, b.identity()?);
    (kind == other_kind).then_some(a == b)
}

/// Whether two inline values of one kind are equal; `None` for any other two.
#[inline(always)]
pub fn same_inline(a: &Value, b: &Value) -> Option<bool> {
    if discriminant(a) == discriminant(b) { Some(a.word()? == b.word()?) } else { None }
}

/// Equality as keys, patterns and `in` have it: values of different kinds are just unequal.
#[inline(always)]
pub fn equal(a: &Value, b: &Value) -> Result<bool> {
    #[inline(never)]
    fn usual_kinds_first(a: &Value, b: &Value) -> Result<bool> {
        if let Some(same) = same_text(a, b) {
            return Ok(same);
        }
        match (a, b) {
            (Value::List(a), Value::List(b)) => same_items(a, b),
            (Value::Pair(a), Value::Pair(b)) => all_equal(&*a.0, &*b.0),
            _ => equal_otherwise(a, b),
        }
    }
    match same_inline(a, b) {
        Some(same) => Ok(same),
        None => usual_kinds_first(a, b),
    }
}

/// Equality as `==` has it, which refuses comparisons that are nearly always slips.
#[inline(always)]
pub fn strictly_equal(a: &Value, b: &Value) -> Result<bool> {
    #[inline(never)]
    fn checked(a: &Value, b: &Value) -> Result<bool> {
        if let Some(same) = same_text(a, b) {
            return Ok(same);
        }
        if b.is_none() && !a.is_unknown() && !a.is_released() {
            return Ok(a.is_none());
        }
        if discriminant(a) != discriminant(b) || a.is_function() {
            refuse_slip(a, b)?;
        }
        equal_otherwise(a, b)
    }
    match same_inline(a, b) {
        Some(same) => Ok(same),
        None => checked(a, b),
    }
}

/// For two texts that are not both short.
#[inline(always)]
fn same_text(a: &Value, b: &Value) -> Option<bool> {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => Some(Rc::ptr_eq(a, b) || a.same(b)),
        (Value::Text(text), Value::Short(short)) | (Value::Short(short), Value::Text(text)) => {
            Some(text.is(*short))
        }
        _ => None,
    }
}

#[inline(always)]
fn nested(a: &Value, b: &Value) -> Result<bool> {
    #[inline(never)]
    fn containers(a: &Value, b: &Value) -> Result<bool> {
        poll()?;
        deeper(|| equal_otherwise(a, b))
    }
    if a.is_inline() || a.is_text() { equal(a, b) } else { containers(a, b) }
}

#[inline]
fn same_items(a: &List, b: &List) -> Result<bool> {
    if a.len() != b.len() {
        return Ok(false);
    }
    if let Some(same) = a.same_by_hash(b) {
        return Ok(same);
    }
    match (a.as_slice(), b.as_slice()) {
        (Slice::Values(a), Slice::Values(b)) => all_equal(a, b),
        (Slice::Ints(a), Slice::Ints(b)) => Ok(std::ptr::eq(a, b) || a == b),
        (Slice::Codes(a), Slice::Codes(b)) => Ok(std::ptr::eq(a, b) || a == b),
        (a, b) => all(a.iter().zip(b.iter()).map(|(a, b)| nested(&a, &b))),
    }
}

#[inline]
fn all_equal(a: &[Value], b: &[Value]) -> Result<bool> {
    if a.len() != b.len() {
        return Ok(false);
    }
    if !std::ptr::eq(a, b) {
        for (a, b) in a.iter().zip(b) {
            if !nested(a, b)? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

fn all(mut verdicts: impl Iterator<Item = Result<bool>>) -> Result<bool> {
    verdicts.find(|verdict| !matches!(verdict, Ok(true))).unwrap_or(Ok(true))
}

#[inline(never)]
fn equal_otherwise(a: &Value, b: &Value) -> Result<bool> {
    use Value as V;
    let has = |found: Option<&Value>, value| found.map_or(Ok(false), |found| nested(value, found));
    Ok(match (a, b) {
        (V::Released, _) | (_, V::Released) => return Err(Fault::released()),
        (V::None, V::None) | (V::False, V::False) | (V::True, V::True) => true,
        (V::Big(a), V::Big(b)) => a == b,
        (V::Rat(a), V::Rat(b)) => a == b,
        (V::Range(a), V::Range(b)) => a.identity() == b.identity(),
        (V::List(a), V::List(b)) => same_items(a, b)?,
        (V::Set(a), V::Set(b)) => Rc::ptr_eq(a, b) || deeper(|| a.same(b))?,
        (V::Dict(a), V::Dict(b)) => {
            Rc::ptr_eq(a, b)
                || a.len() == b.len()
                    && deeper(|| all(a.iter().map(|(key, value)| has(b.get(key)?, value))))?
        }
        (V::Record(a), V::Record(b)) if let Some([a, b]) = a.side_by_side(b) => {
            all(a.iter().zip(b).map(|(a, b)| nested(a, b)))?
        }
        (V::Record(a), V::Record(b)) => {
            a.fields().len() == b.fields().len()
                && all(a.fields().map(|(name, value)| has(b.get(name), value)))?
        }
        (V::Grid(a), V::Grid(b)) => {
            (a.width(), a.height()) == (b.width(), b.height()) && same_items(a.cells(), b.cells())?
        }
        (V::Heap(a), V::Heap(b)) => a.len() == b.len() && all_equal(&a.sorted()?, &b.sorted()?)?,
        (V::None, other) | (other, V::None) if !other.is_unknown_item() => false,
        (V::Linear(_) | V::Unknown(_), _) | (_, V::Linear(_) | V::Unknown(_)) => {
            return Err(unknown::refused(if a.is_unknown() { a } else { b }));
        }
        // It looks just like the grid or the points that it was made from.
        (V::Object(object), V::Grid(_) | V::Set(_))
        | (V::Grid(_) | V::Set(_), V::Object(object))
            if object.kind() == "picture" =>
        {
            return Err(only_shown());
        }
        (V::Object(_), _) if a.is_lazy() => {
            return Err(incomparable(a).hint("`.list()` gives its items"));
        }
        (_, V::Object(_)) if b.is_lazy() => return equal_otherwise(b, a),
        (V::Function(_), V::Function(_)) | (V::Object(_), V::Object(_)) => {
            return Err(incomparable(a));
        }
        _ => match (a.as_seq(), b.as_seq()) {
            (Some(a), Some(b)) => return all_equal(&a, &b),
            _ => false,
        },
    })
}
