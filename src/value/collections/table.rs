//! The hash table behind sets and dicts, which keeps its keys in insertion order.
//!
//! It is not `indexmap` because comparing values can fail, and because a set difference must keep
//! the order of what is left without touching all of it.

use hashbrown::HashTable;

use crate::runtime::limits::{Halt, afford, poll};
use crate::runtime::stack::deeper;
use crate::value::ops::hash::{hash, hash_of_word};
use crate::value::{Result, Value, equal};

pub struct Table<V> {
    slots: HashTable<Slot>,
    layout: Layout,
    /// An `Unset` key is a hole left by `remove_in_order`. The last entry is never one.
    entries: Vec<(Value, V)>,
    holes: usize,
    /// Every entry before this one is a hole.
    first: usize,
}

impl<V> Default for Table<V> {
    fn default() -> Self {
        Table::with_capacity(0)
    }
}

/// A table is mostly copied to be given one more key, so the copy has room for that.
impl<V: Clone> Clone for Table<V> {
    fn clone(&self) -> Self {
        let mut entries = Vec::with_capacity((self.entries.len() + 1).min(self.slots.capacity()));
        entries.extend_from_slice(&self.entries);
        Table { slots: self.slots.clone(), entries, ..*self }
    }
}

/// A key's hash, kept so that growing hashes nothing again, and its place among the entries.
#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    position: u32,
}

/// What a hash is multiplied by. hashbrown takes a place from the low bits of the product, and
/// tells keys in one group of places apart by the high ones.
#[derive(Clone, Copy)]
struct Layout(u64);

impl Layout {
    /// The fewest collisions.
    const SCATTERED: Layout = Layout(0x9e37_79b9_7f4a_7c15);
    /// Neighbouring hashes share a line of memory, which matters more once a table is `LARGE`.
    const NEIGHBOURLY: Layout = Layout(0x9e37_79b9_0000_0001);

    fn for_keys(count: usize) -> Layout {
        if count < LARGE { Layout::SCATTERED } else { Layout::NEIGHBOURLY }
    }

    #[inline(always)]
    fn of(self, hash: u32) -> u64 {
        u64::from(hash).wrapping_mul(self.0)
    }
}

/// From about this many keys, a table no longer fits the processor's caches.
const LARGE: usize = if cfg!(test) { 20 } else { 200_000 };

/// How many keys a new table has room for.
const FEW: usize = 7;

impl<V> Table<V> {
    #[inline]
    pub fn with_capacity(entries: usize) -> Table<V> {
        let (slots, layout) = (HashTable::with_capacity(entries), Layout::for_keys(entries));
        Table { slots, layout, entries: Vec::with_capacity(entries), holes: 0, first: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.entries.len() - self.holes
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &(Value, V)> + Clone {
        self.entries[self.first..].iter().filter(|(key, _)| !key.is_unset())
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &Value> + Clone {
        self.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &V> + Clone {
        self.iter().map(|(_, value)| value)
    }

    /// The entry at a position. Until something is removed, positions count the insertions.
    #[inline(always)]
    pub fn at(&self, position: usize) -> (&Value, &V) {
        let (key, value) = &self.entries[position];
        (key, value)
    }

    #[inline(always)]
    pub fn value_at_mut(&mut self, position: usize) -> &mut V {
        &mut self.entries[position].1
    }

    /// The first entry at or after `cursor`, which then moves past it.
    #[inline(always)]
    pub(in crate::value) fn advance(&self, cursor: &mut usize) -> Option<&(Value, V)> {
        *cursor = self.first.max(*cursor);
        loop {
            let entry = self.entries.get(*cursor)?;
            *cursor += 1;
            if !entry.0.is_unset() {
                return Some(entry);
            }
        }
    }

    /// Each key's hash with its value, in no order.
    pub(in crate::value) fn hashed(&self) -> impl Iterator<Item = (u32, &V)> {
        self.slots.iter().map(|slot| (slot.hash, &self.entries[slot.position as usize].1))
    }

    /// `look_up` for the usual keys, with no call; `None` if it cannot tell.
    #[inline(always)]
    fn glance(&self, key: &Value) -> Option<(u32, Option<usize>)> {
        let identity = key.identity()?;
        let hash = hash_of_word(identity.1);
        let Some(slot) = self.slots.find(self.layout.of(hash), |slot| slot.hash == hash) else {
            return Some((hash, None));
        };
        let position = slot.position as usize;
        (self.entries.get(position)?.0.identity()? == identity).then_some((hash, Some(position)))
    }

    /// The key's hash, and its position if it is there.
    #[inline(always)]
    fn look_up(&self, key: &Value) -> Result<(u32, Option<usize>)> {
        self.glance(key).map_or_else(|| self.look_up_any(key), Ok)
    }

    #[inline(never)]
    fn look_up_any(&self, key: &Value) -> Result<(u32, Option<usize>)> {
        let hash = hash(key)?;
        let mut verdict = Ok(false);
        let found = self.slots.find(self.layout.of(hash), |slot| {
            if slot.hash == hash {
                verdict = equal(&self.entries[slot.position as usize].0, key);
            }
            !matches!(verdict, Ok(false))
        });
        verdict.map(|_| (hash, found.map(|slot| slot.position as usize)))
    }

    /// `get`, if it can be told with no call.
    #[inline(always)]
    #[expect(clippy::option_option, reason = "the inner one is the answer")]
    pub fn get_at_a_glance(&self, key: &Value) -> Option<Option<&V>> {
        Some(self.glance(key)?.1.and_then(|position| Some(&self.entries.get(position)?.1)))
    }

    #[inline(always)]
    pub fn position(&self, key: &Value) -> Result<Option<usize>> {
        Ok(self.look_up(key)?.1)
    }

    #[inline(always)]
    pub fn contains(&self, key: &Value) -> Result<bool> {
        Ok(self.position(key)?.is_some())
    }

    #[inline(always)]
    pub fn get(&self, key: &Value) -> Result<Option<&V>> {
        Ok(self.position(key)?.map(|position| &self.entries[position].1))
    }

    /// The key's position, and whether it had to be added, with the value that `fresh` gives.
    #[inline(always)]
    pub fn find_or_add(&mut self, key: Value, fresh: impl FnOnce() -> V) -> Result<(usize, bool)> {
        match self.look_up(&key)? {
            (_, Some(position)) => {
                key.discard();
                Ok((position, false))
            }
            (hash, None) => Ok((self.append(hash, key, fresh)?, true)),
        }
    }

    /// Adds a key that is not there, and gives its position. Being generic, it gives each caller
    /// its own copy of hashbrown's insertion, which is then inlined.
    #[inline(always)]
    fn append(&mut self, hash: u32, key: Value, fresh: impl FnOnce() -> V) -> Result<usize> {
        if self.entries.len() == self.entries.capacity() {
            self.grow()?;
        }
        let position = self.entries.len();
        let (layout, slot) = (self.layout, Slot { hash, position: position as u32 });
        self.slots.insert_unique(layout.of(hash), slot, |slot| layout.of(slot.hash));
        self.entries.push((key, fresh()));
        Ok(position)
    }

    /// The key's value, which `fresh` gives if the key is new.
    #[inline]
    pub fn entry(&mut self, key: Value, fresh: impl FnOnce() -> V) -> Result<&mut V> {
        let (position, _) = self.find_or_add(key, fresh)?;
        Ok(&mut self.entries[position].1)
    }

    #[inline(never)]
    fn grow(&mut self) -> Result<()> {
        match self.entries.len() {
            0 => *self = Table::with_capacity(FEW),
            0x4000_0000.. => return Err(Halt::OutOfMemory.into()),
            _ if self.holes > self.len() / 4 + 1 => self.close_holes(),
            len => {
                afford::<(Slot, Value, V)>(len)?;
                self.entries.reserve_exact(len);
                self.lay_out(|position| position);
            }
        }
        Ok(())
    }

    fn close_holes(&mut self) {
        let mut kept = 0;
        let mut next_position = |(key, _): &(Value, V)| {
            kept += u32::from(!key.is_unset());
            kept.wrapping_sub(1)
        };
        let positions: Vec<u32> = self.entries.iter().map(&mut next_position).collect();
        self.entries.retain(|(key, _)| !key.is_unset());
        (self.holes, self.first) = (0, 0);
        self.entries.shrink_to(2 * self.entries.len() + 1);
        self.lay_out(|position| positions[position as usize]);
    }

    /// Moves the slots into a table with room for as many as the entries have, renumbering each.
    fn lay_out(&mut self, renumber: impl Fn(u32) -> u32) {
        let room = self.entries.capacity();
        let (layout, mut slots) = (Layout::for_keys(room), HashTable::with_capacity(room));
        for &Slot { hash, position } in &self.slots {
            let slot = Slot { hash, position: renumber(position) };
            slots.insert_unique(layout.of(hash), slot, |slot| layout.of(slot.hash));
        }
        (self.layout, self.slots) = (layout, slots);
    }

    /// Empties the key's slot, and gives its position.
    fn vacate(&mut self, key: &Value) -> Result<Option<usize>> {
        let (hash, Some(position)) = self.look_up(key)? else { return Ok(None) };
        let slot =
            self.slots.find_entry(self.layout.of(hash), |slot| slot.position as usize == position);
        Ok(slot.ok().map(|slot| slot.remove().0.position as usize))
    }

    fn trim_holes(&mut self) {
        while self.entries.pop_if(|(key, _)| key.is_unset()).is_some() {
            self.holes -= 1;
        }
        self.first = self.first.min(self.entries.len());
        while self.entries.get(self.first).is_some_and(|(key, _)| key.is_unset()) {
            self.first += 1;
        }
        if self.holes > self.len() + 8 {
            self.close_holes();
        }
    }

    /// Removes a key, and moves the last entry into the gap.
    pub fn remove(&mut self, key: &Value) -> Result<Option<(Value, V)>> {
        let Some(position) = self.vacate(key)? else { return Ok(None) };
        let last = self.entries.len() - 1;
        if position != last {
            let hash = self.layout.of(hash(&self.entries[last].0)?);
            if let Some(moved) = self.slots.find_mut(hash, |slot| slot.position as usize == last) {
                moved.position = position as u32;
            }
        }
        let entry = self.entries.swap_remove(position);
        if self.holes > 0 {
            self.trim_holes();
        }
        Ok(Some(entry))
    }

    /// Removes a key and keeps the order of the others.
    pub fn remove_in_order(&mut self, key: &Value) -> Result<Option<(Value, V)>>
    where
        V: Default,
    {
        let Some(position) = self.vacate(key)? else { return Ok(None) };
        let entry = std::mem::take(&mut self.entries[position]);
        self.holes += 1;
        self.trim_holes();
        Ok(Some(entry))
    }
}

impl Table<()> {
    /// The items whose presence in `other` is as `wanted`, each hashed once.
    pub(in crate::value) fn filtered(&self, other: &Table<()>, wanted: bool) -> Result<Table<()>> {
        let mut kept = Table::default();
        for item in self.keys() {
            poll()?;
            let (hash, position) = other.look_up(item)?;
            if position.is_some() == wanted {
                kept.append(hash, item.clone(), || ())?;
            }
        }
        Ok(kept)
    }

    /// Gives whether the item was new.
    #[inline(always)]
    pub fn add(&mut self, item: Value) -> Result<bool> {
        Ok(self.find_or_add(item, || ())?.1)
    }
}

impl Table<Value> {
    #[inline]
    pub fn insert(&mut self, key: Value, value: Value) -> Result<()> {
        self.entry(key, Value::default)?.set(value);
        Ok(())
    }
}

impl<V> Drop for Table<V> {
    fn drop(&mut self) {
        deeper(|| self.entries.drain(..).for_each(|(key, _)| key.discard()));
    }
}
