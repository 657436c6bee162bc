//! The hash table behind sets and dicts, which keeps its keys in insertion order.
//!
//! It is our own because hashing a value can fail, and because a set difference must keep the
//! order of what is left without touching all of it.

use super::hash::hash;
use super::{Result, Value, equal};
use crate::engine::limits::{Halt, afford, poll};
use crate::engine::stack::deeper;

#[derive(Clone)]
pub struct Table<V> {
    /// Open addressing, probing `STRIDE` apart. A slot is 0, or a key's hash in the high half and
    /// one more than its position in the low half. The length is 0 or a power of two.
    slots: Vec<u64>,
    /// An `Unset` key is a hole left by `remove_in_order`. The last entry is never one.
    entries: Vec<(Value, V)>,
    holes: usize,
    /// Every entry before this one is a hole.
    first: usize,
}

impl<V> Default for Table<V> {
    fn default() -> Self {
        Table { slots: Vec::new(), entries: Vec::new(), holes: 0, first: 0 }
    }
}

/// Past a whole tile of neighbouring hashes, so that two tiles that collide stay whole.
const STRIDE: usize = 9;
/// Multiplying by this divides by `STRIDE`, modulo any power of two.
const PER_STRIDE: usize = 0x8e38_e38e_38e3_8e39_u64 as usize;

/// Where a probe ended.
enum Probe {
    Found { slot: usize, position: usize },
    Vacant { slot: usize },
}

const fn position_in(slot: u64) -> usize {
    slot as u32 as usize - 1
}

const fn hash_in(slot: u64) -> u32 {
    (slot >> 32) as u32
}

const fn slot_of(hash: u32, position: usize) -> u64 {
    (hash as u64) << 32 | (position as u64 + 1)
}

const fn slots_for(entries: usize) -> usize {
    if entries <= 4 { 8 } else { (entries * 8 / 5 + 1).next_power_of_two() }
}

impl<V> Table<V> {
    pub fn with_capacity(entries: usize) -> Table<V> {
        let slots = vec![0; slots_for(entries)];
        Table { slots, entries: Vec::with_capacity(entries), holes: 0, first: 0 }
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
    pub(super) fn advance(&self, cursor: &mut usize) -> Option<&(Value, V)> {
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
    pub(super) fn hashed(&self) -> impl Iterator<Item = (u32, &V)> {
        let filled = self.slots.iter().filter(|&&slot| slot != 0);
        filled.map(|&slot| (hash_in(slot), &self.entries[position_in(slot)].1))
    }

    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        hash as usize & self.slots.len().wrapping_sub(1)
    }

    #[inline(always)]
    fn probe(&self, hash: u32, key: &Value) -> Result<Probe> {
        let mut slot = self.home(hash);
        loop {
            let filled = self.slots.get(slot).copied().unwrap_or(0);
            if filled == 0 {
                return Ok(Probe::Vacant { slot });
            }
            if hash_in(filled) == hash && equal(&self.entries[position_in(filled)].0, key)? {
                return Ok(Probe::Found { slot, position: position_in(filled) });
            }
            slot = (slot + STRIDE) & (self.slots.len() - 1);
        }
    }

    #[inline(always)]
    pub fn position(&self, key: &Value) -> Result<Option<usize>> {
        Ok(match self.probe(hash(key)?, key)? {
            Probe::Found { position, .. } => Some(position),
            Probe::Vacant { .. } => None,
        })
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
        if self.entries.len() * 8 >= self.slots.len() * 5 {
            self.grow()?;
        }
        let hash = hash(&key)?;
        match self.probe(hash, &key)? {
            Probe::Found { position, .. } => {
                key.discard();
                Ok((position, false))
            }
            Probe::Vacant { slot } => {
                let position = self.entries.len();
                self.slots[slot] = slot_of(hash, position);
                self.entries.push((key, fresh()));
                Ok((position, true))
            }
        }
    }

    /// The key's value, which `fresh` gives if the key is new.
    #[inline]
    pub fn entry(&mut self, key: Value, fresh: impl FnOnce() -> V) -> Result<&mut V> {
        let (position, _) = self.find_or_add(key, fresh)?;
        Ok(&mut self.entries[position].1)
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        if self.entries.len() >= 1 << 30 {
            return Err(Halt::OutOfMemory.into());
        }
        if self.holes > self.len() / 4 {
            self.close_holes();
        }
        let size = slots_for(self.entries.len() + 1).max(self.slots.len());
        if size > self.slots.len() {
            afford::<u64>(size)?;
            self.spread(size, |position| position);
        }
        Ok(())
    }

    /// Moves the slots into a table of `size`, with each position renumbered.
    fn spread(&mut self, size: usize, renumber: impl Fn(usize) -> usize) {
        let old = std::mem::replace(&mut self.slots, vec![0; size]);
        for filled in old.into_iter().filter(|&slot| slot != 0) {
            let mut slot = self.home(hash_in(filled));
            while self.slots[slot] != 0 {
                slot = (slot + STRIDE) & (size - 1);
            }
            self.slots[slot] = slot_of(hash_in(filled), renumber(position_in(filled)));
        }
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
        self.spread(slots_for(self.entries.len() + 1), |position| positions[position] as usize);
    }

    /// Empties a slot, pulling back the later ones that had been pushed past it.
    fn vacate(&mut self, mut gap: usize) {
        let mask = self.slots.len() - 1;
        let mut slot = (gap + STRIDE) & mask;
        while self.slots[slot] != 0 {
            let home = self.home(hash_in(self.slots[slot]));
            let probes_from =
                |start: usize| slot.wrapping_sub(start).wrapping_mul(PER_STRIDE) & mask;
            if probes_from(home) >= probes_from(gap) {
                self.slots[gap] = self.slots[slot];
                gap = slot;
            }
            slot = (slot + STRIDE) & mask;
        }
        self.slots[gap] = 0;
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
        let Probe::Found { slot, position } = self.probe(hash(key)?, key)? else { return Ok(None) };
        let last = self.entries.len() - 1;
        if position != last {
            let hash = hash(&self.entries[last].0)?;
            let mut moved = self.home(hash);
            while self.slots[moved] != slot_of(hash, last) {
                moved = (moved + STRIDE) & (self.slots.len() - 1);
            }
            self.slots[moved] = slot_of(hash, position);
        }
        self.vacate(slot);
        let entry = self.entries.swap_remove(position);
        if self.holes > 0 {
            self.trim_holes();
        }
        Ok(Some(entry))
    }

    /// Removes a key and keeps the order of the others. Gives whether it was there.
    pub fn remove_in_order(&mut self, key: &Value) -> Result<bool> {
        let Probe::Found { slot, position } = self.probe(hash(key)?, key)? else {
            return Ok(false);
        };
        self.vacate(slot);
        self.entries[position].0 = Value::Unset;
        self.holes += 1;
        self.trim_holes();
        Ok(true)
    }
}

impl Table<()> {
    /// The items whose presence in `other` is as `wanted`, each hashed once.
    pub(super) fn filtered(&self, other: &Table<()>, wanted: bool) -> Result<Table<()>> {
        let mut kept = Table::default();
        for item in self.keys() {
            poll()?;
            let hash = hash(item)?;
            if matches!(other.probe(hash, item)?, Probe::Found { .. }) == wanted {
                // The slots are only a list until they are spread out below.
                kept.slots.push(slot_of(hash, kept.entries.len()));
                kept.entries.push((item.clone(), ()));
            }
        }
        if !kept.is_empty() {
            kept.spread(slots_for(kept.len()), |position| position);
        }
        Ok(kept)
    }

    /// Gives whether the item was new.
    #[inline]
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
