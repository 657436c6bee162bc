//! The hash table behind sets and dicts, which keeps its keys in insertion order.
//!
//! It is not `indexmap` because comparing values can fail, and because a set difference must keep
//! the order of what is left without touching all of it.

use std::rc::Rc;

use super::index::{FEW, Index};
use crate::runtime::limits::{Halt, afford, poll};
use crate::runtime::stack::deeper;
use crate::value::ops::hash::{hash, hash_of_word, scrambled};
use crate::value::{Result, Set, Value, equal};

pub struct Table<V> {
    index: Index,
    /// An `Unset` key is a hole left by `remove_in_order`. The last entry is never one.
    entries: Vec<(Value, V)>,
    /// How many entries the index has room for.
    room: u32,
    holes: u32,
    /// Every entry before this one is a hole.
    first: u32,
    /// Whether no key that it has had holds other values.
    is_flat: bool,
    /// The sum of the keys' scrambled hashes, so that a set has its own hash at hand.
    digest: u64,
}

impl<V> Default for Table<V> {
    #[inline]
    fn default() -> Self {
        let (index, entries) = (Index::default(), Vec::new());
        Table { index, entries, room: FEW as u32, holes: 0, first: 0, is_flat: true, digest: 0 }
    }
}

/// A table is mostly copied to be given one more key, so the copy has room for that.
impl<V: Clone> Clone for Table<V> {
    fn clone(&self) -> Self {
        let mut entries = Vec::with_capacity(self.entries.len() + 1);
        entries.extend(self.entries.iter().map(|(key, value)| (key.clone(), value.clone())));
        Table { index: self.index.clone(), entries, ..*self }
    }
}

const MOST_ENTRIES: usize = 1 << 30;

impl<V> Table<V> {
    #[inline]
    pub fn with_capacity(entries: usize) -> Table<V> {
        let (index, room) = Index::with_room(entries.min(MOST_ENTRIES));
        let (entries, room) = (Vec::with_capacity(entries), room as u32);
        Table { index, entries, room, holes: 0, first: 0, is_flat: true, digest: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.entries.len() - self.holes as usize
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &(Value, V)> + Clone {
        self.entries[self.first as usize..].iter().filter(|(key, _)| !key.is_unset())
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
        *cursor = (self.first as usize).max(*cursor);
        loop {
            let entry = self.entries.get(*cursor)?;
            *cursor += 1;
            if !entry.0.is_unset() {
                return Some(entry);
            }
        }
    }

    /// The same for equal sets of keys.
    #[inline(always)]
    pub(in crate::value) fn digest(&self) -> u64 {
        self.digest
    }

    /// The keys that hold other values.
    pub(in crate::value) fn compound_keys(&self) -> impl Iterator<Item = &Value> {
        self.keys().take(if self.is_flat { 0 } else { usize::MAX }).filter(|key| !key.is_flat())
    }

    /// `look_up` for the usual keys, with no call; `None` if it cannot tell.
    #[inline(always)]
    fn glance(&self, key: &Value) -> Option<(u32, Option<usize>)> {
        let identity = key.identity()?;
        let hash = hash_of_word(identity.1);
        let position = self.index.find(hash, |_| true);
        match position.and_then(|position| self.entries.get(position)) {
            Some((found, _)) => (found.identity()? == identity).then_some((hash, position)),
            None => Some((hash, None)),
        }
    }

    #[inline(always)]
    pub fn has_at_a_glance(&self, key: &Value) -> Option<bool> {
        Some(self.glance(key)?.1.is_some())
    }

    /// The key's hash, and its position if it is there.
    #[inline(always)]
    fn look_up(&self, key: &Value) -> Result<(u32, Option<usize>)> {
        self.glance(key).map_or_else(|| self.look_up_any(key), Ok)
    }

    #[inline(never)]
    fn look_up_any(&self, key: &Value) -> Result<(u32, Option<usize>)> {
        let (hash, mut verdict) = (hash(key)?, Ok(false));
        let found = self.index.find(hash, |position| {
            verdict = self.entries.get(position).map_or(Ok(false), |entry| equal(&entry.0, key));
            !matches!(verdict, Ok(false))
        });
        verdict.map(|_| (hash, found))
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

    /// Adds a key that is not there, and gives its position.
    #[inline(always)]
    fn append(&mut self, hash: u32, key: Value, fresh: impl FnOnce() -> V) -> Result<usize> {
        if self.entries.len() == self.room as usize {
            self.grow()?;
        }
        let position = self.entries.len();
        self.index.insert(hash, position);
        self.digest = self.digest.wrapping_add(scrambled(hash.into()));
        self.is_flat &= key.is_flat();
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
        let len = self.entries.len();
        if self.holes as usize > len / 4 {
            return self.lay_out(len);
        }
        if len >= MOST_ENTRIES {
            return Err(Halt::OutOfMemory.into());
        }
        afford::<([u64; 2], Value, V)>(len)?;
        self.entries.reserve_exact(len);
        self.lay_out(2 * len)
    }

    /// Closes the holes, and makes a new index with room for at least `entries`.
    #[inline(never)]
    fn lay_out(&mut self, entries: usize) -> Result<()> {
        let (mut index, room) = Index::with_room(entries);
        if self.index.is_small() {
            for (position, (key, _)) in self.entries.iter().enumerate() {
                index.insert(hash(key)?, position);
            }
        } else if self.holes == 0 {
            self.index.entries().for_each(|(hash, position)| index.insert(hash, position));
        } else {
            let mut kept = 0;
            let next_position = |(key, _): &(Value, V)| {
                kept += u32::from(!key.is_unset());
                kept.wrapping_sub(1)
            };
            let positions: Vec<u32> = self.entries.iter().map(next_position).collect();
            self.index
                .entries()
                .for_each(|(hash, old)| index.insert(hash, positions[old] as usize));
            self.entries.retain(|(key, _)| !key.is_unset());
        }
        (self.index, self.room, self.holes, self.first) = (index, room as u32, 0, 0);
        self.entries.shrink_to(entries);
        Ok(())
    }

    /// Gives back the room that it was made with or has had, if it now needs far less.
    #[inline(always)]
    pub(in crate::value) fn give_back_room(&mut self) {
        let len = self.len();
        if !self.index.is_small() && (len < self.room as usize / 4 || self.holes as usize > len + 8)
        {
            // Only a small index has keys hashed, which may fail.
            let _ = self.lay_out(len + len / 2);
        }
    }

    /// Drops the entries, and leaves the table fit only to be dropped.
    #[inline(always)]
    pub(super) fn free(&mut self, discard: impl Fn(V)) {
        if !self.entries.is_empty() {
            deeper(|| {
                for (key, value) in self.entries.drain(..) {
                    key.discard();
                    discard(value);
                }
            });
        }
    }

    fn after_removing(&mut self, hash: u32) {
        self.digest = self.digest.wrapping_sub(scrambled(hash.into()));
        if self.holes > 0 {
            while self.entries.pop_if(|(key, _)| key.is_unset()).is_some() {
                self.holes -= 1;
            }
            self.first = self.first.min(self.entries.len() as u32);
            while self.entries.get(self.first as usize).is_some_and(|(key, _)| key.is_unset()) {
                self.first += 1;
            }
        }
        self.give_back_room();
    }

    /// Removes a key, and moves the last entry into the gap.
    pub fn remove(&mut self, key: &Value) -> Result<Option<(Value, V)>> {
        let (gone, Some(position)) = self.look_up(key)? else { return Ok(None) };
        let last = self.entries.len() - 1;
        self.index.swap_remove((gone, position), (|| hash(&self.entries[last].0), last))?;
        let entry = self.entries.swap_remove(position);
        self.after_removing(gone);
        Ok(Some(entry))
    }

    /// Removes a key and keeps the order of the others.
    pub fn remove_in_order(&mut self, key: &Value) -> Result<Option<(Value, V)>>
    where
        V: Default,
    {
        let (gone, Some(position)) = self.look_up(key)? else { return Ok(None) };
        self.index.remove(gone, position);
        let entry = if self.index.is_small() {
            self.entries.remove(position)
        } else {
            self.holes += 1;
            std::mem::take(&mut self.entries[position])
        };
        self.after_removing(gone);
        Ok(Some(entry))
    }
}

impl Table<()> {
    /// The items whose presence in `other` is as `wanted`, each hashed once.
    #[inline(always)]
    pub(in crate::value) fn filtered(&self, other: &Table<()>, wanted: bool) -> Result<Rc<Set>> {
        // Built where it stays, as moving a table costs as much as filling a small one.
        let mut set = Rc::<Set>::default();
        let kept = &mut **Rc::make_mut(&mut set);
        for (at, item) in self.keys().enumerate() {
            if wanted && self.index.is_absent_from(at, &other.index) {
                continue;
            }
            poll()?;
            let (hash, position) = other.look_up(item)?;
            if position.is_some() == wanted {
                kept.append(hash, item.clone(), || ())?;
            }
        }
        Ok(set)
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
        self.free(drop);
    }
}
