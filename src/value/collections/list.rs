//! Lists: one slice of items, cheap to change at both ends.

use std::ops::{Deref, DerefMut, Range};
use std::rc::Rc;

use super::bytes::Bytes;
use crate::runtime::stack::deeper;
use crate::value::Value;

#[derive(Default)]
pub struct List {
    /// The first `gap` are `Unset`: room that the front has left, or may grow into.
    slots: Vec<Value>,
    gap: usize,
    /// If this is set, there are no slots.
    backing: Option<Box<Backing>>,
}

enum Backing {
    /// For a slice that is most of another list: that list's items, until this one is changed.
    /// Recursion on `xs[1..]` then copies a list about twice in all, not once for each item.
    Borrowed(Rc<List>, Range<usize>),
    /// For a list that has grown long, until it is changed in any way but growing.
    Packed(Bytes),
}

/// A list is packed when it runs out of room at one of these lengths. Unpacking makes room for all
/// of them, so that no loop goes to and fro.
const PACKED_AT: Range<usize> = if cfg!(test) { 4..8 } else { 1 << 17..1 << 18 };

impl List {
    #[inline(always)]
    pub fn len(&self) -> usize {
        match self.backing.as_deref() {
            None => self.slots.len() - self.gap,
            Some(Backing::Borrowed(_, range)) => range.len(),
            Some(Backing::Packed(bytes)) => bytes.len(),
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    fn packed(&self) -> Option<&Bytes> {
        if let Backing::Packed(bytes) = self.backing.as_deref()? { Some(bytes) } else { None }
    }

    /// Whether its items are better taken one by one than as a slice, which would unpack them.
    #[inline(always)]
    pub fn is_packed(&self) -> bool {
        self.packed().is_some()
    }

    /// The slot that an index names, counting a negative one from the end.
    #[inline(always)]
    fn slot(&self, index: i64) -> Option<usize> {
        let slot = if index < 0 { self.slots.len() } else { self.gap } as u64;
        let slot = slot.wrapping_add_signed(index);
        (slot >= self.gap as u64 && slot < self.slots.len() as u64).then_some(slot as usize)
    }

    /// The item at an index, unless it is out of range or the list is borrowed.
    #[inline(always)]
    pub fn own_item(&self, index: i64) -> Option<&Value> {
        let Some(slot) = self.slot(index) else {
            std::hint::cold_path();
            return self.packed()?.get(index);
        };
        self.slots.get(slot)
    }

    #[inline(always)]
    pub fn own_item_mut(&mut self, index: i64) -> Option<&mut Value> {
        self.slot(index).and_then(|slot| self.slots.get_mut(slot))
    }

    /// Makes the items its own, as every change must first.
    #[inline(always)]
    fn own(&mut self) {
        #[cold]
        #[inline(never)]
        fn copy(list: &mut List) {
            let (mut whole, range) = match list.backing.take().map(|it| *it) {
                Some(Backing::Borrowed(whole, range)) => (whole, range),
                Some(Backing::Packed(bytes)) => {
                    list.slots = bytes.into_values();
                    return list.slots.reserve(PACKED_AT.end.saturating_sub(list.slots.len()));
                }
                None => return,
            };
            // The last slice of a list that is gone takes over its items.
            match Rc::get_mut(&mut whole) {
                Some(whole) => {
                    whole.own();
                    whole.keep(range);
                    std::mem::swap(list, whole);
                }
                None => list.slots = whole.copy_of(range),
            }
        }
        if self.backing.is_some() {
            copy(self);
        }
    }

    #[inline(always)]
    pub fn push(&mut self, item: Value) {
        if self.slots.len() == self.slots.capacity() {
            return self.push_without_room(item);
        }
        self.slots.push(item);
    }

    #[inline(never)]
    fn push_without_room(&mut self, item: Value) {
        if let Some(Backing::Packed(bytes)) = self.backing.as_deref_mut()
            && bytes.push(&item)
        {
            return item.discard();
        }
        self.own();
        // A queue reuses the room that its front has left.
        if self.gap > self.len() / 2 {
            self.close_gap();
        }
        if self.len() == self.slots.capacity()
            && PACKED_AT.contains(&self.len())
            && let Some(mut bytes) = Bytes::of(&self.slots)
            && bytes.push(&item)
        {
            return *self = List::backed_by(Backing::Packed(bytes));
        }
        self.slots.push(item);
    }

    fn backed_by(backing: Backing) -> List {
        List { slots: Vec::new(), gap: 0, backing: Some(Box::new(backing)) }
    }

    fn copy_of(&self, range: Range<usize>) -> Vec<Value> {
        match self.packed() {
            Some(bytes) => bytes.copy_of(range),
            None => self[range].to_vec(),
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Value> {
        self.own();
        if self.is_empty() { None } else { self.slots.pop() }
    }

    pub fn push_front(&mut self, item: Value) {
        self.own();
        if self.gap == 0 {
            self.gap = self.slots.len() / 2 + 2;
            self.slots.splice(0..0, std::iter::repeat_n(Value::Unset, self.gap));
        }
        self.gap -= 1;
        self.slots[self.gap] = item;
    }

    #[inline]
    pub fn pop_front(&mut self) -> Option<Value> {
        let first = self.first_mut()?.take();
        self.widen_gap(1);
        Some(first)
    }

    /// `index` must be at most the length.
    pub fn insert(&mut self, index: usize, item: Value) {
        self.own();
        if index < self.len() / 2 {
            self.push_front(item);
            self[..=index].rotate_left(1);
        } else {
            self.slots.insert(self.gap + index, item);
        }
    }

    pub fn remove(&mut self, index: usize) -> Option<Value> {
        self.own();
        if index < self.len() / 2 {
            self[..=index].rotate_right(1);
            self.pop_front()
        } else {
            (index < self.len()).then(|| self.slots.remove(self.gap + index))
        }
    }

    /// The items at `range`, without a copy if they are most of the list.
    pub fn slice(mut self: Rc<List>, range: Range<usize>) -> Value {
        if let Some(list) = Rc::get_mut(&mut self)
            && list.backing.is_none()
            && range.len() >= list.slots.capacity() / 8
        {
            list.keep(range);
            return Value::List(self);
        }
        let (whole, offset) = match self.backing.as_deref() {
            Some(Backing::Borrowed(whole, part)) => (whole, part.start),
            _ => (&self, 0),
        };
        if range.len() < 4 || range.len() < whole.len() / 2 {
            return self.copy_of(range).into();
        }
        let part = offset + range.start..offset + range.end;
        List::backed_by(Backing::Borrowed(Rc::clone(whole), part)).into()
    }

    /// Drops the items outside `range`, of a list that has its own slots.
    fn keep(&mut self, range: Range<usize>) {
        self.slots.drain(self.gap + range.end..).for_each(Value::discard);
        self[..range.start].iter_mut().for_each(|item| item.set(Value::Unset));
        self.widen_gap(range.start);
    }

    /// Moves the last `places` items to the front, in time that grows with the shorter part.
    pub fn roll(&mut self, places: usize) {
        let others = self.len() - places;
        if places.min(others) > self.len() / 16 {
            return self.rotate_right(places);
        }
        for _ in 0..places.min(others) {
            if places < others {
                self.pop().into_iter().for_each(|last| self.push_front(last));
            } else {
                self.pop_front().into_iter().for_each(|first| self.push(first));
            }
        }
    }

    /// Puts `items` in place of those at `range`.
    pub fn splice(&mut self, range: Range<usize>, items: Vec<Value>) {
        self.own();
        let shorter_by = range.len().saturating_sub(items.len());
        if shorter_by > 0 && range.start < self.len() - range.end {
            self[..range.end].rotate_right(shorter_by);
            self.keep(shorter_by..self.len());
            return self.splice(range.start..range.end - shorter_by, items);
        }
        self.slots.splice(self.gap + range.start..self.gap + range.end, items);
    }

    #[inline]
    fn widen_gap(&mut self, by: usize) {
        self.gap += by;
        if self.gap > 32 && self.gap > 2 * self.len() {
            self.close_gap();
        }
    }

    fn close_gap(&mut self) {
        self.slots.drain(..self.gap).for_each(std::mem::forget);
        self.gap = 0;
    }

    /// The items, moved out if nothing else holds the list.
    pub fn into_vec(mut self: Rc<List>) -> Vec<Value> {
        match Rc::get_mut(&mut self) {
            Some(list) if list.backing.is_none() => {
                if list.gap > 0 {
                    list.close_gap();
                }
                std::mem::take(&mut list.slots)
            }
            _ => self.copy_of(0..self.len()),
        }
    }

    /// An item that will not be asked for again, moved out if nothing else holds the list.
    #[inline(always)]
    pub fn pass_on(self: &mut Rc<List>, index: usize) -> Option<Value> {
        match Rc::get_mut(self) {
            Some(List { slots, gap, backing: None }) => {
                slots.get_mut(*gap + index).map(Value::take)
            }
            _ => match self.packed() {
                Some(bytes) => bytes.get(index as i64).cloned(),
                None => self.get(index).cloned(),
            },
        }
    }
}

impl Extend<Value> for List {
    fn extend<I: IntoIterator<Item = Value>>(&mut self, items: I) {
        let items = items.into_iter();
        // A few at a time is how a list grows in a loop.
        if items.size_hint().0 < 8 {
            return items.for_each(|item| self.push(item));
        }
        self.own();
        self.slots.extend(items);
    }
}

impl Clone for List {
    fn clone(&self) -> List {
        List { slots: self.copy_of(0..self.len()), gap: 0, backing: None }
    }
}

impl Deref for List {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        #[cold]
        #[inline(never)]
        fn items(backing: &Backing) -> &[Value] {
            match backing {
                Backing::Borrowed(whole, range) => &whole[range.clone()],
                Backing::Packed(bytes) => bytes.as_values(),
            }
        }
        self.backing.as_deref().map_or_else(|| &self.slots[self.gap..], items)
    }
}

impl DerefMut for List {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Value] {
        self.own();
        &mut self.slots[self.gap..]
    }
}

impl Drop for List {
    fn drop(&mut self) {
        if self.slots.iter().all(Value::is_inline) {
            self.slots.drain(..).for_each(std::mem::forget);
        } else {
            deeper(|| self.slots.drain(..).for_each(Value::discard));
        }
    }
}

/// A list.
impl From<Vec<Value>> for Value {
    #[inline]
    fn from(slots: Vec<Value>) -> Value {
        List { slots, gap: 0, backing: None }.into()
    }
}

/// Collects a list.
impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Value {
        Vec::from_iter(items).into()
    }
}
