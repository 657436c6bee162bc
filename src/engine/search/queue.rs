//! A priority queue for exact numbers that is as quick as one for machine integers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Node;
use crate::engine::number::Num;

#[derive(Default)]
pub(super) struct Queue {
    /// Priorities that fit 32 bits, packed above their nodes.
    small: BinaryHeap<Reverse<u64>>,
    other: BinaryHeap<Reverse<(Num, Node)>>,
}

impl Queue {
    #[inline]
    pub fn push(&mut self, priority: Num, node: Node) {
        match priority.to_i64().and_then(|priority| u32::try_from(priority).ok()) {
            Some(small) => self.small.push(Reverse(u64::from(small) << 32 | u64::from(node))),
            None => self.other.push(Reverse((priority, node))),
        }
    }

    /// The least priority, with its node.
    #[inline]
    pub fn pop(&mut self) -> Option<(Num, Node)> {
        let unpack =
            |Reverse(packed): Reverse<u64>| (Num::Small((packed >> 32) as i64), packed as Node);
        if let Some(Reverse(other)) = self.other.peek()
            && self.small.peek().is_none_or(|&small| *other < unpack(small))
        {
            return self.other.pop().map(|Reverse(entry)| entry);
        }
        self.small.pop().map(unpack)
    }
}
