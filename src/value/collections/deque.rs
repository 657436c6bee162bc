//! Changing a vector at both ends, whatever its slots hold.

use std::ops::Range;

/// A gap is counted in 32 bits, which keeps a list within one line of memory.
const WIDEST_GAP: usize = 1 << 30;

/// The first `gap` slots are empty: room that the front has left, or may grow into.
pub struct Deque<'a, T> {
    pub slots: &'a mut Vec<T>,
    pub gap: &'a mut u32,
}

impl<T: Default> Deque<'_, T> {
    #[inline(always)]
    fn start(&self) -> usize {
        *self.gap as usize
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.slots.len() - self.start()
    }

    #[inline(always)]
    pub fn items(&mut self) -> &mut [T] {
        &mut self.slots[*self.gap as usize..]
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        // A queue reuses the room that its front has left.
        if self.slots.len() == self.slots.capacity() && self.start() > self.len() / 2 {
            self.close_gap(self.start());
        }
        self.slots.push(item);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.give_back_room();
        if self.len() == 0 { None } else { self.slots.pop() }
    }

    pub fn push_front(&mut self, item: T) {
        self.open_front(1);
        self.items()[0] = item;
    }

    #[inline(always)]
    pub fn pop_front(&mut self) -> Option<T> {
        let first = std::mem::take(self.items().first_mut()?);
        self.widen_gap(1);
        Some(first)
    }

    /// `index` must be at most the length.
    pub fn insert(&mut self, index: usize, item: T) {
        if index < self.len() / 2 {
            self.push_front(item);
            self.items()[..=index].rotate_left(1);
        } else {
            self.slots.insert(self.start() + index, item);
        }
    }

    pub fn remove(&mut self, index: usize) -> Option<T> {
        if index < self.len() / 2 {
            self.items()[..=index].rotate_right(1);
            return self.pop_front();
        }
        self.give_back_room();
        (index < self.len()).then(|| self.slots.remove(self.start() + index))
    }

    /// Drops the items outside `range`.
    pub fn keep(&mut self, range: Range<usize>) {
        self.slots.truncate(self.start() + range.end);
        self.items()[..range.start].fill_with(T::default);
        self.widen_gap(range.start);
        self.give_back_room();
    }

    /// Moves the last `places` items to the front, in time that grows with the shorter part.
    pub fn roll(&mut self, places: usize) {
        let (len, others) = (self.len(), self.len() - places);
        if places.min(others) > (len / 4).min(WIDEST_GAP) {
            self.items().rotate_right(places);
        } else if others < places {
            self.slots.resize_with(self.slots.len() + others, T::default);
            let (old, back) = self.items().split_at_mut(len);
            old[..others].swap_with_slice(back);
            self.widen_gap(others);
        } else {
            self.open_front(places);
            let (front, old) = self.items().split_at_mut(places);
            front.swap_with_slice(&mut old[others..]);
            self.slots.drain(self.slots.len() - places..).for_each(std::mem::forget);
        }
    }

    /// Puts `items` in place of those at `range`, and moves the shorter side to fit them.
    pub fn splice(&mut self, range: Range<usize>, items: impl ExactSizeIterator<Item = T>) {
        let (len, count) = (self.len(), items.len());
        if count > range.len() + WIDEST_GAP || range.start >= len - range.end {
            self.slots.splice(self.start() + range.start..self.start() + range.end, items);
            return self.give_back_room();
        }
        if count > range.len() {
            let more = count - range.len();
            self.open_front(more);
            self.items()[..range.start + more].rotate_left(more);
        } else {
            let fewer = range.len() - count;
            self.items()[..range.end].rotate_right(fewer);
            self.keep(fewer..len);
        }
        self.items()[range.start..].iter_mut().zip(items).for_each(|(slot, item)| *slot = item);
    }

    /// Puts `count` empty items first.
    #[inline]
    fn open_front(&mut self, count: usize) {
        if self.start() < count {
            let more = count + (self.len() / 2).min(WIDEST_GAP) + 1;
            self.slots.splice(0..0, std::iter::repeat_with(T::default).take(more));
            *self.gap += more as u32;
        }
        *self.gap -= count as u32;
    }

    /// Gives up the first items, which must be empty.
    #[inline(always)]
    fn widen_gap(&mut self, by: usize) {
        let gap = self.start() + by;
        if gap > (2 * (self.slots.len() - gap)).clamp(32, 3 * WIDEST_GAP) {
            self.close_gap(gap);
            return self.give_back_room();
        }
        *self.gap = gap as u32;
    }

    #[inline(never)]
    pub fn close_gap(&mut self, gap: usize) {
        self.slots.drain(..gap).for_each(std::mem::forget);
        *self.gap = 0;
    }

    #[inline(always)]
    pub fn give_back_room(&mut self) {
        if self.slots.len() + 16 < self.slots.capacity() / 4 {
            std::hint::cold_path();
            self.slots.shrink_to(2 * self.slots.len());
        }
    }
}
