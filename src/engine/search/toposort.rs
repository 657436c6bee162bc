//! An order of nodes in which every edge points forward.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::runtime::limits::{Halt, poll};

#[derive(Debug, PartialEq, Eq)]
pub enum Ordering {
    Sorted(Vec<usize>),
    /// Each of these leads to the next, and the last to the first.
    Cycle(Vec<usize>),
}

/// Orders the nodes that index `next`, always taking the lowest one that is ready.
pub fn toposort(next: &[Vec<usize>]) -> Result<Ordering, Halt> {
    let mut waits_for = vec![0_usize; next.len()];
    for &later in next.iter().flatten() {
        waits_for[later] += 1;
    }
    let mut ready: BinaryHeap<_> =
        (0..next.len()).filter(|&node| waits_for[node] == 0).map(Reverse).collect();
    let mut order = Vec::with_capacity(next.len());
    while let Some(Reverse(node)) = ready.pop() {
        poll()?;
        order.push(node);
        for &later in &next[node] {
            waits_for[later] -= 1;
            if waits_for[later] == 0 {
                ready.push(Reverse(later));
            }
        }
    }
    Ok(match waits_for.iter().position(|&count| count > 0) {
        None => Ordering::Sorted(order),
        Some(stuck) => Ordering::Cycle(cycle_before(stuck, next, &waits_for)),
    })
}

/// Each stuck node waits for another, so going backwards from one must come round.
fn cycle_before(stuck: usize, next: &[Vec<usize>], waits_for: &[usize]) -> Vec<usize> {
    let mut blocker = vec![0; next.len()];
    for node in (0..next.len()).rev().filter(|&node| waits_for[node] > 0) {
        for &later in &next[node] {
            blocker[later] = node;
        }
    }
    let on_cycle = (0..next.len()).fold(stuck, |node, _| blocker[node]);
    let back = |&node: &usize| Some(blocker[node]).filter(|&before| before != on_cycle);
    let mut cycle: Vec<usize> = std::iter::successors(Some(on_cycle), back).collect();
    cycle.reverse();
    let lowest = (0..cycle.len()).min_by_key(|&index| cycle[index]).unwrap_or(0);
    cycle.rotate_left(lowest);
    cycle
}
