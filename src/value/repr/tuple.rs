//! Tuples. Those of a few small ints live inside the value, with no allocation.

use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::rc::Rc;

use smallvec::SmallVec;

use crate::value::{Slice, Value, free_all};

/// Two `i32`s in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point(u64);

impl Point {
    #[inline(always)]
    pub const fn new(x: i32, y: i32) -> Point {
        Point(x as u32 as u64 | (y as u32 as u64) << 32)
    }

    #[inline(always)]
    pub fn checked(x: i64, y: i64) -> Option<Point> {
        Some(Point::new(x.try_into().ok()?, y.try_into().ok()?))
    }

    #[inline(always)]
    pub fn x(self) -> i64 {
        i64::from(self.0 as i32)
    }

    #[inline(always)]
    pub fn y(self) -> i64 {
        self.0 as i64 >> 32
    }

    #[inline(always)]
    pub(in crate::value) fn word(self) -> u64 {
        self.0
    }
}

/// Three ints of 21 bits, or, with the top bit set, four of 15.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packed(u64);

impl Packed {
    const HAS_FOUR: u64 = 1 << 63;

    #[inline(always)]
    pub fn checked(ints: &[i64]) -> Option<Packed> {
        let (bits, mut word) = match ints.len() {
            3 => (21, 0),
            4 => (15, Packed::HAS_FOUR),
            _ => return None,
        };
        for (i, &n) in ints.iter().enumerate() {
            if n << (64 - bits) >> (64 - bits) != n {
                return None;
            }
            word |= (n as u64 & ((1 << bits) - 1)) << (bits * i);
        }
        Some(Packed(word))
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        3 + (self.0 >> 63) as usize
    }

    #[inline(always)]
    fn field(self, bits: usize, index: usize) -> i64 {
        (self.0 << (64 - bits * (index + 1))) as i64 >> (64 - bits)
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<i64> {
        (index < self.len()).then(|| self.field(if self.len() == 3 { 21 } else { 15 }, index))
    }

    /// The sign bit of each item, if the other has as many.
    #[inline(always)]
    fn signs(self, other: Packed) -> Option<u64> {
        const OF_THREE: u64 = 1 << 20 | 1 << 41 | 1 << 62;
        const OF_FOUR: u64 = 1 << 14 | 1 << 29 | 1 << 44 | 1 << 59;
        (self.len() == other.len()).then_some(if self.len() == 3 { OF_THREE } else { OF_FOUR })
    }

    /// Adds all the items at once. Their signs are worked out apart, so no carry reaches the next.
    #[inline(always)]
    pub fn checked_add(self, other: Packed) -> Option<Packed> {
        let (signs, a, b) = (self.signs(other)?, self.0, other.0 & !Packed::HAS_FOUR);
        let sum = ((a & !signs) + (b & !signs)) ^ ((a ^ b) & signs);
        (!(a ^ b) & (a ^ sum) & signs == 0).then_some(Packed(sum))
    }

    #[inline(always)]
    pub fn checked_sub(self, other: Packed) -> Option<Packed> {
        let (signs, a, b) = (self.signs(other)?, self.0, other.0 & !Packed::HAS_FOUR);
        let difference = ((a | signs) - (b & !signs)) ^ ((a ^ !b) & signs);
        ((a ^ b) & (a ^ difference) & signs == 0).then_some(Packed(difference))
    }

    /// The same with `n` at an index from the front, if there is one and `n` fits.
    pub fn with(self, index: i64, n: i64) -> Option<Packed> {
        let mut ints = self.ints();
        let ints = &mut ints[..self.len()];
        *ints.get_mut(usize::try_from(index).ok()?)? = n;
        Packed::checked(ints)
    }

    /// The items, with a last 0 if there are only three.
    #[inline(always)]
    pub fn ints(self) -> [i64; 4] {
        let field = |bits, index| self.field(bits, index);
        if self.len() == 3 {
            [field(21, 0), field(21, 1), field(21, 2), 0]
        } else {
            [field(15, 0), field(15, 1), field(15, 2), field(15, 3)]
        }
    }

    #[inline(always)]
    pub(in crate::value) fn word(self) -> u64 {
        self.0
    }
}

/// A tuple of two that is no `Point`.
pub struct Pair(pub(in crate::value) ManuallyDrop<[Value; 2]>);

/// A tuple that has no shorter form.
pub struct Tuple(SmallVec<[Value; 4]>);

impl Pair {
    /// The items, moved out if nothing else holds the pair.
    #[inline(always)]
    pub fn split(mut self: Rc<Pair>) -> [Value; 2] {
        match Rc::get_mut(&mut self) {
            Some(Pair(items)) => items.each_mut().map(Value::take),
            None => (*self.0).clone(),
        }
    }
}

impl Drop for Pair {
    #[inline]
    fn drop(&mut self) {
        free_all(&mut *self.0);
    }
}

impl Drop for Tuple {
    #[inline]
    fn drop(&mut self) {
        free_all(self.0.iter_mut());
        self.0.drain(..).for_each(std::mem::forget);
    }
}

/// The items of a tuple or list, whatever its form.
pub enum Seq<'a> {
    Stored(&'a [Value]),
    /// Only ints, which need no drop.
    Unpacked(ManuallyDrop<[Value; 4]>, usize),
}

impl Seq<'_> {
    #[inline(always)]
    fn unpacked([a, b, c, d]: [i64; 4], len: usize) -> Self {
        let ints = [Value::Int(a), Value::Int(b), Value::Int(c), Value::Int(d)];
        Seq::Unpacked(ManuallyDrop::new(ints), len)
    }
}

impl Deref for Seq<'_> {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        match self {
            Seq::Stored(items) => items,
            Seq::Unpacked(items, len) => &items[..*len],
        }
    }
}

impl Value {
    #[inline(always)]
    pub fn point(x: i64, y: i64) -> Value {
        match Point::checked(x, y) {
            Some(point) => Value::Point(point),
            None => Value::stored_pair(Value::Int(x), Value::Int(y)),
        }
    }

    #[inline(always)]
    pub fn pair(a: Value, b: Value) -> Value {
        if let (&Value::Int(x), &Value::Int(y)) = (&a, &b) {
            std::mem::forget((a, b));
            return Value::point(x, y);
        }
        Value::stored_pair(a, b)
    }

    #[inline(never)]
    fn stored_pair(a: Value, b: Value) -> Value {
        Value::Pair(Rc::new(Pair(ManuallyDrop::new([a, b]))))
    }

    #[inline]
    pub fn tuple(items: impl IntoIterator<Item = Value>) -> Value {
        Value::tuple_of(items.into_iter().collect())
    }

    #[inline]
    pub fn tuple_from(items: &[Value]) -> Value {
        Value::inline_tuple(items).unwrap_or_else(|| match items {
            [a, b] => Value::stored_pair(a.clone(), b.clone()),
            _ => Value::Tuple(Rc::new(Tuple(items.iter().cloned().collect()))),
        })
    }

    /// The tuple of the first `N` items, 3 or 4. The other must be inline.
    #[inline(always)]
    pub fn short_tuple<const N: usize>(items: [Value; 4]) -> Value {
        if let Some(inline) = Value::inline_tuple(&items[..N]) {
            std::mem::forget(items);
            return inline;
        }
        Value::Tuple(Rc::new(Tuple(SmallVec::from_buf_and_len(items, N))))
    }

    /// A tuple of items that may each fail.
    #[inline]
    pub fn try_tuple<E>(items: impl IntoIterator<Item = Result<Value, E>>) -> Result<Value, E> {
        let mut gathered = SmallVec::new();
        for item in items {
            gathered.push(item?);
        }
        Ok(Value::tuple_of(gathered))
    }

    #[inline]
    pub fn tuple_of(mut items: SmallVec<[Value; 4]>) -> Value {
        if let Some(inline) = Value::inline_tuple(&items) {
            return inline;
        }
        match &mut items[..] {
            [a, b] => Value::stored_pair(a.take(), b.take()),
            _ => Value::Tuple(Rc::new(Tuple(items))),
        }
    }

    /// The tuple of these items, if it needs no allocation.
    #[inline(always)]
    pub fn inline_tuple(items: &[Value]) -> Option<Value> {
        use Value::Int;
        match *items {
            [Int(x), Int(y)] => Point::checked(x, y).map(Value::Point),
            [Int(x), Int(y), Int(z)] => Packed::checked(&[x, y, z]).map(Value::Packed),
            [Int(x), Int(y), Int(z), Int(w)] => Packed::checked(&[x, y, z, w]).map(Value::Packed),
            _ => None,
        }
    }

    #[inline]
    pub fn is_tuple(&self) -> bool {
        matches!(self, Value::Point(_) | Value::Packed(_) | Value::Pair(_) | Value::Tuple(_))
    }

    /// The items of a tuple or a list.
    #[inline(always)]
    pub fn as_seq(&self) -> Option<Seq<'_>> {
        Some(match self {
            Value::Point(point) => Seq::unpacked([point.x(), point.y(), 0, 0], 2),
            Value::Packed(packed) => Seq::unpacked(packed.ints(), packed.len()),
            _ => Seq::Stored(self.stored_items()?),
        })
    }

    /// One item of a tuple or a list.
    #[inline]
    pub fn item_at(&self, index: usize) -> Option<Value> {
        match self {
            Value::Point(point) => [point.x(), point.y()].get(index).copied().map(Value::Int),
            Value::Packed(packed) => packed.get(index).map(Value::Int),
            _ => self.as_slice()?.get(index).as_deref().cloned(),
        }
    }

    /// `as_seq`, if there are that many items. It spells out no long list to find that out.
    #[inline(always)]
    pub fn as_seq_of(&self, len: usize) -> Option<Seq<'_>> {
        if let Value::List(list) = self {
            return (list.len() == len).then(|| Seq::Stored(list));
        }
        self.as_seq().filter(|items| items.len() == len)
    }

    /// The items of a list, or of a tuple that is not inline, as they are stored.
    #[inline(always)]
    pub fn as_slice(&self) -> Option<Slice<'_>> {
        match self {
            Value::List(list) => Some(list.as_slice()),
            _ => self.stored_items().map(Slice::Values),
        }
    }

    /// Looks at the items of any list or tuple, as they are stored.
    #[inline(always)]
    pub fn with_slice<T>(&self, look: impl FnOnce(Slice) -> T) -> Option<T> {
        let unpacked = if self.is_inline() { self.as_seq() } else { None };
        unpacked.as_deref().map(Slice::Values).or_else(|| self.as_slice()).map(look)
    }

    /// `as_slice` as values, which a narrow list has to spell out.
    #[inline(always)]
    pub fn stored_items(&self) -> Option<&[Value]> {
        match self {
            Value::List(list) => Some(list),
            Value::Pair(pair) => Some(&*pair.0),
            Value::Tuple(tuple) => Some(&tuple.0),
            _ => None,
        }
    }

    /// The items of a tuple that is not inline, if nothing else holds it.
    pub(in crate::value) fn unshared_tuple(&mut self) -> Option<&mut [Value]> {
        match self {
            Value::Pair(pair) => Some(&mut *Rc::get_mut(pair)?.0),
            Value::Tuple(tuple) => Some(&mut Rc::get_mut(tuple)?.0),
            _ => None,
        }
    }

    /// The coordinates of a tuple or list of two machine-sized ints.
    #[inline(always)]
    pub fn as_xy(&self) -> Option<(i64, i64)> {
        if let Value::Point(point) = self {
            return Some((point.x(), point.y()));
        }
        match *self.as_seq_of(2)? {
            [Value::Int(x), Value::Int(y)] => Some((x, y)),
            _ => None,
        }
    }

    /// The coordinates of a non-empty tuple or list of numbers.
    #[inline]
    pub fn as_point(&self) -> Option<Seq<'_>> {
        self.as_seq().filter(|items| !items.is_empty() && items.iter().all(Value::is_number))
    }
}
