//! Where among a table's entries a key with some hash may be.
//!
//! A lookup here reads one line of memory where hashbrown's reads two, and a small table needs no
//! allocation. Large tables are 1.25 to 1.6 times as fast for it.

/// Up to this many entries are found by one byte of each hash.
pub const FEW: usize = 16;

/// Up to this many entries, room costs little, and fewer collisions are worth having.
const IN_CACHE: usize = if cfg!(test) { 32 } else { 1 << 13 };

/// Runs of eight neighbouring keys have neighbouring hashes, so a probe steps clear of the run.
const STRIDE: usize = 9;
/// Multiplying by this divides by `STRIDE`, modulo any power of two.
const PER_STRIDE: usize = 0x8e38_e38e_38e3_8e39_u64 as usize;

#[derive(Clone, Default)]
pub struct Index {
    /// While there are no slots, the low byte of each entry's hash.
    tags: [u8; FEW],
    /// A power of two of them, at most half in use.
    slots: Box<[Slot]>,
}

/// The hash is kept so that growing hashes nothing again.
#[derive(Clone, Copy, Default)]
struct Slot {
    hash: u32,
    /// One past the entry's position; 0 in a free slot.
    after: u32,
}

impl Index {
    /// An empty one, and how many entries it has room for, which is at least `entries`.
    pub fn with_room(entries: usize) -> (Index, usize) {
        if entries <= FEW {
            return (Index::default(), FEW);
        }
        let room = entries.next_power_of_two();
        let slots = vec![Slot::default(); room * if room <= IN_CACHE { 4 } else { 2 }];
        (Index { tags: [0; FEW], slots: slots.into() }, room)
    }

    /// Whether the positions must count the entries, with no holes.
    #[inline(always)]
    pub fn is_small(&self) -> bool {
        self.slots.is_empty()
    }

    /// The first position that `accepts` of those that may have this hash. In a small index they
    /// come in order, and may be past the last entry.
    #[inline(always)]
    pub fn find(&self, hash: u32, mut accepts: impl FnMut(usize) -> bool) -> Option<usize> {
        let Some(mask) = self.slots.len().checked_sub(1) else {
            const ONES: u64 = u64::MAX / 0xff;
            let wanted = ONES * u64::from(hash as u8);
            for half in 0..FEW / 8 {
                // This finds every byte that is 0, and now and then one after it.
                let differing = u64::from_le_bytes(self.tags.as_chunks().0[half]) ^ wanted;
                let mut alike = differing.wrapping_sub(ONES) & !differing & ONES << 7;
                while alike != 0 {
                    let position = 8 * half + alike.trailing_zeros() as usize / 8;
                    if accepts(position) {
                        return Some(position);
                    }
                    alike &= alike - 1;
                }
            }
            return None;
        };
        let mut at = hash as usize;
        loop {
            let slot = self.slots[at & mask];
            let position = (slot.after as usize).checked_sub(1)?;
            if slot.hash == hash && accepts(position) {
                return Some(position);
            }
            at = at.wrapping_add(STRIDE);
        }
    }

    /// Whether the tags alone show that `other` lacks the entry at this position.
    #[inline(always)]
    pub fn is_absent_from(&self, position: usize, other: &Index) -> bool {
        self.is_small()
            && other.is_small()
            && other.find(self.tags[position % FEW].into(), |_| true).is_none()
    }

    /// The first slot along a hash's probes that has this `after`.
    #[inline(always)]
    fn slot_with(&self, hash: u32, after: usize) -> usize {
        let (mask, mut at) = (self.slots.len() - 1, hash as usize);
        while self.slots[at & mask].after as usize != after {
            at = at.wrapping_add(STRIDE);
        }
        at & mask
    }

    /// There must be room.
    #[inline(always)]
    pub fn insert(&mut self, hash: u32, position: usize) {
        if self.is_small() {
            self.tags[position % FEW] = hash as u8;
        } else {
            self.slots[self.slot_with(hash, 0)] = Slot { hash, after: position as u32 + 1 };
        }
    }

    /// Each hash with its position, in no order; none if it is small.
    pub fn entries(&self) -> impl Iterator<Item = (u32, usize)> {
        self.slots.iter().filter_map(|it| Some((it.hash, (it.after as usize).checked_sub(1)?)))
    }

    /// Forgets an entry. In a small index, those after it move up one.
    pub fn remove(&mut self, hash: u32, position: usize) {
        if self.is_small() {
            return self.tags.copy_within(position + 1.., position);
        }
        let mask = self.slots.len() - 1;
        let probes = |from: usize, to: usize| to.wrapping_sub(from).wrapping_mul(PER_STRIDE) & mask;
        let mut free = self.slot_with(hash, position + 1);
        let mut at = (free + STRIDE) & mask;
        // Whatever has probed past the freed slot moves back into it.
        while let slot @ Slot { after: 1.., .. } = self.slots[at] {
            if probes(slot.hash as usize, at) >= probes(free, at) {
                (self.slots[free], free) = (slot, at);
            }
            at = (at + STRIDE) & mask;
        }
        self.slots[free] = Slot::default();
    }

    /// Forgets an entry, and gives its position to the last. Only a large index asks for that
    /// one's hash, before it changes anything.
    pub fn swap_remove<E>(
        &mut self,
        (hash, position): (u32, usize),
        (last_hash, last): (impl FnOnce() -> Result<u32, E>, usize),
    ) -> Result<(), E> {
        if self.is_small() {
            self.tags[position] = self.tags[last];
            return Ok(());
        }
        let moved = (position != last).then(last_hash).transpose()?;
        self.remove(hash, position);
        if let Some(hash) = moved {
            self.slots[self.slot_with(hash, last + 1)].after = position as u32 + 1;
        }
        Ok(())
    }
}
