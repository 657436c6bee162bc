//! Changing a list, and with that its form.

use std::mem::ManuallyDrop;
use std::ops::Range;
use std::rc::Rc;

use super::{Deque, LONG, LONG_COPY, List, Slice, Slot, Store};
use crate::value::Value;

impl List {
    #[inline]
    pub fn with_capacity(room: usize) -> List {
        Store::wide(Vec::with_capacity(room), false).into()
    }

    /// Makes the items its own, and forgets what it knew of them, as every change must first.
    #[inline(always)]
    pub(super) fn own(&mut self) {
        #[cold]
        #[inline(never)]
        fn otherwise(list: &mut List) {
            match (&mut list.store, list.spelt_out.take()) {
                (_, Some(slots)) => list.store = Store::wide(*slots, true),
                // The last slice of a list that is gone takes over its items.
                (Store::View(whole, range), _) if Rc::strong_count(whole) == 1 => {
                    let (whole, range) = (Rc::make_mut(whole), range.clone());
                    whole.own();
                    with_deque!(whole, deque => deque.keep(range));
                    *list = std::mem::take(whole);
                }
                _ => *list = list.clone(),
            }
        }
        self.hash.set(0);
        if self.spelt_out.get().is_some() || matches!(self.store, Store::View(..)) {
            otherwise(self);
        }
    }

    /// `own`, in a form that can also hold `item`.
    #[inline(always)]
    pub(super) fn admit(&mut self, item: &Value) {
        #[cold]
        #[inline(never)]
        fn widen(list: &mut List, item: &Value) {
            let room = with_deque!(list, deque => deque.slots.capacity());
            let items = list.as_slice();
            if let Some(slots) = i32::checked(item).and_then(|_| items.narrowed(room)) {
                list.store = Store::Ints { gap: 0, slots };
            } else {
                let mut slots = Vec::with_capacity(room);
                items.append_to(&mut slots);
                list.store = Store::wide(slots, true);
            }
        }
        self.own();
        if !self.store.holds(item) {
            widen(self, item);
        }
    }

    /// Takes a narrow form, with room for `room` items, unless that was tried before.
    #[inline(never)]
    pub(super) fn try_narrowing(&mut self, room: usize) {
        if let Store::Values { stays_wide: stays_wide @ false, gap, slots } = &mut self.store {
            *stays_wide = true;
            if let Some(narrow) = Store::narrow(&slots[*gap as usize..], room) {
                // They own nothing.
                slots.drain(..).for_each(std::mem::forget);
                self.store = narrow;
            }
        }
    }

    pub fn reserve(&mut self, more: usize) {
        self.own();
        with_deque!(self, deque => deque.slots.reserve(more));
    }

    /// Replaces an item that owns nothing with what `new` makes of it, which must own nothing
    /// either, and gives the old one. It changes nothing if that needs another form.
    #[inline(always)]
    pub fn replace_inline(
        &mut self,
        index: usize,
        new: impl FnOnce(&Value) -> Option<Value>,
    ) -> Option<Value> {
        #[inline(always)]
        fn replace<T: Slot>(
            (slots, gap): (&mut [T], u32),
            index: usize,
            new: impl FnOnce(&Value) -> Option<Value>,
        ) -> Option<Value> {
            let slot = slots.get_mut(index.checked_add(gap as usize)?)?;
            if !slot.get().is_inline() {
                return None;
            }
            let new = ManuallyDrop::new(new(&slot.get())?);
            Some(std::mem::replace(slot, T::checked(&new)?).into_value())
        }
        self.hash.set(0);
        match &mut self.store {
            Store::Values { gap, slots, .. } => replace((slots, *gap), index, new),
            _ if self.spelt_out.get().is_some() => None,
            Store::Ints { gap, slots } => replace((slots, *gap), index, new),
            Store::Codes { gap, slots } => replace((slots, *gap), index, new),
            Store::View(..) => None,
        }
    }

    /// `index` must be less than the length.
    pub fn set(&mut self, index: usize, item: Value) {
        self.admit(&item);
        with_deque!(self, deque => deque.items()[index] = Slot::of(item));
    }

    /// The place of an item, if it is stored as a value of the list's own.
    #[inline(always)]
    pub fn place(&mut self, index: usize) -> Option<&mut Value> {
        let Store::Values { gap, slots, .. } = &mut self.store else { return None };
        self.hash.set(0);
        slots.get_mut(index.checked_add(*gap as usize)?)
    }

    #[inline(always)]
    pub fn push(&mut self, item: Value) {
        #[inline(never)]
        fn otherwise(list: &mut List, item: Value) {
            if let Store::Values { slots, .. } = &list.store
                && slots.len() >= LONG
            {
                list.try_narrowing(slots.capacity());
            }
            list.admit(&item);
            with_deque!(list, deque => deque.push(Slot::of(item)));
        }
        match &mut self.store {
            Store::Values { slots, .. }
                if slots.len() != slots.capacity() && slots.len() != LONG =>
            {
                self.hash.set(0);
                slots.push(item);
            }
            _ => otherwise(self, item),
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Value> {
        self.own();
        with_deque!(self, deque => deque.pop().map(Slot::into_value))
    }

    pub fn push_front(&mut self, item: Value) {
        self.insert(0, item);
    }

    #[inline]
    pub fn pop_front(&mut self) -> Option<Value> {
        self.own();
        with_deque!(self, deque => deque.pop_front().map(Slot::into_value))
    }

    /// `index` must be at most the length.
    pub fn insert(&mut self, index: usize, item: Value) {
        if self.len() == LONG {
            self.try_narrowing(2 * LONG);
        }
        self.admit(&item);
        with_deque!(self, deque => deque.insert(index, Slot::of(item)));
    }

    pub fn remove(&mut self, index: usize) -> Option<Value> {
        self.own();
        with_deque!(self, deque => deque.remove(index).map(Slot::into_value))
    }

    /// Moves the last `places` items to the front.
    pub fn roll(&mut self, places: usize) {
        self.own();
        with_deque!(self, deque => deque.roll(places));
    }

    /// Puts `items` in place of those at `range`.
    pub fn splice(&mut self, range: Range<usize>, items: Slice) {
        self.own();
        match (&mut self.store, items) {
            (Store::Ints { gap, slots }, Slice::Ints(items)) => {
                Deque { slots, gap }.splice(range, items.iter().copied());
            }
            (Store::Codes { gap, slots }, Slice::Codes(items)) => {
                Deque { slots, gap }.splice(range, items.iter().copied());
            }
            _ => {
                items.iter().for_each(|item| self.admit(&item));
                with_deque!(self, deque => deque.splice(range, items.iter().map(|it| Slot::of(it.clone()))));
            }
        }
    }

    pub fn append(&mut self, items: Slice) {
        // A few at a time is how a list grows in a loop.
        if items.len() < LONG_COPY {
            return items.iter().for_each(|item| self.push(item.clone()));
        }
        let len = self.len();
        self.splice(len..len, items);
        if self.len() >= LONG {
            self.try_narrowing(self.len());
        }
    }
}
