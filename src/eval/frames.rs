//! The slots of a call, which live on the native stack.

use std::mem::ManuallyDrop;

use super::Frame;
use crate::value::Value;

/// An index that no frame and no list of globals has.
pub const NOWHERE: usize = usize::MAX;

pub fn arrange(args: &mut [Value], slots: &[usize], width: usize) -> Vec<Value> {
    let mut arranged = vec![Value::Unset; width];
    args.iter_mut().zip(slots).for_each(|(arg, &slot)| arranged[slot] = arg.take());
    arranged
}

/// Puts a value in a slot that is known to be empty.
#[inline(always)]
pub fn fill(slot: &mut Value, value: Value) {
    std::mem::forget(std::mem::replace(slot, value));
}

/// Runs `work` on `size` empty slots, which must be at most `N`.
#[inline(always)]
pub fn on_stack<const N: usize, T>(size: usize, work: impl FnOnce(&mut Frame) -> T) -> T {
    let mut slots = ManuallyDrop::new([const { Value::Unset }; N]);
    let frame = &mut slots[..size.min(N)];
    let result = work(frame);
    for slot in frame {
        if !slot.is_inline() {
            slot.take().discard();
        }
    }
    result
}

/// Runs `work` on `size` empty slots.
#[inline(always)]
pub fn with_frame<T>(size: usize, work: impl FnOnce(&mut Frame) -> T) -> T {
    #[inline(never)]
    fn large<T>(size: usize, work: impl FnOnce(&mut Frame) -> T) -> T {
        if size <= 24 { on_stack::<24, T>(size, work) } else { work(&mut vec![Value::Unset; size]) }
    }
    if size <= 6 { on_stack::<6, T>(size, work) } else { large(size, work) }
}
