//! Cloning and dropping values without a jump on their kind.
//!
//! The derived `Clone` and the built-in drop each jump through a table of all the kinds, though
//! every kind on the heap does the same thing: change a count. They are the commonest operations
//! of a script, so here the count is reached through one pointer, whatever it points at.

#![expect(unsafe_code, reason = "profiles showed these jumps at nearly every use of a value")]

use std::mem::{ManuallyDrop, MaybeUninit};
use std::rc::Rc;

use crate::value::Value;

/// The counts lie just before the payload, at the same distance for any payload aligned so.
#[inline(always)]
fn erased<T>(shared: &Rc<T>) -> *const () {
    const { assert!(align_of::<T>() <= 2 * size_of::<usize>()) };
    Rc::as_ptr(shared).cast()
}

impl Value {
    /// Its `Rc`, fit only for reading and changing the count; `None` for an inline value.
    #[inline(always)]
    fn counts(&self) -> Option<ManuallyDrop<Rc<()>>> {
        macro_rules! payload_of {
            ($($counted:ident)*) => {
                match self {
                    $(Value::$counted(shared) => erased(shared),)*
                    Value::Unset | Value::None | Value::False | Value::True | Value::Int(_)
                    | Value::Point(_) | Value::Packed(_) | Value::Short(_) => return None,
                }
            };
        }
        let payload = payload_of!(Big Rat Text Pair Tuple List Set Dict Record Range Grid Heap
            Function Object Linear Constraints Shared);
        // SAFETY: the pointer is that of a live `Rc` with the same header. The result is never
        // the one to free it, so the payload's type does not matter.
        Some(ManuallyDrop::new(unsafe { Rc::from_raw(payload) }))
    }

    /// Whether both are references to one thing on the heap.
    #[inline(always)]
    pub fn is_same_allocation(&self, other: &Value) -> bool {
        self.counts().zip(other.counts()).is_some_and(|(a, b)| Rc::ptr_eq(&a, &b))
    }

    /// Moves the value out, leaving `Unset`.
    #[inline(always)]
    pub fn take(&mut self) -> Value {
        // SAFETY: the original is forgotten, so the copy is the only owner.
        let taken = unsafe { self.bits() };
        std::mem::forget(std::mem::take(self));
        taken
    }

    /// A copy that is not counted, read a word at a time. A value has nearly always just been
    /// written as two words, and the processor stalls if they are read back as one.
    #[inline(always)]
    unsafe fn bits(&self) -> Value {
        let words = (&raw const *self).cast::<MaybeUninit<u64>>();
        // SAFETY: a value is two words, or this would not compile.
        unsafe { std::mem::transmute([words.read_volatile(), words.add(1).read()]) }
    }

    /// Whether dropping it would free something.
    #[inline(always)]
    pub fn is_last_reference(&self) -> bool {
        self.counts().is_some_and(|counts| Rc::strong_count(&counts) == 1)
    }

    /// `discard` with no call at all. A last reference would be leaked.
    #[inline(always)]
    pub fn discard_shared(self) {
        if let Some(counts) = self.counts().filter(|counts| Rc::strong_count(counts) > 1) {
            drop(ManuallyDrop::into_inner(counts));
        }
        std::mem::forget(self);
    }

    /// `drop` for hot paths: a call is made only to free something.
    #[inline(always)]
    pub fn discard(self) {
        #[inline(never)]
        fn free(value: Value) {
            drop(value);
        }
        match self.counts() {
            Some(counts) if Rc::strong_count(&counts) == 1 => return free(self),
            Some(counts) => drop(ManuallyDrop::into_inner(counts)),
            None => {}
        }
        std::mem::forget(self);
    }
}

impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Value {
        if let Some(counts) = self.counts() {
            std::mem::forget(Rc::clone(&counts));
        }
        // SAFETY: the payload is plain bits, or an `Rc` whose count now includes the copy.
        unsafe { std::ptr::read(self) }
    }
}

#[inline(always)]
pub fn discard_all<const N: usize>(mut values: [Value; N]) {
    values.iter_mut().for_each(|value| value.set(Value::Unset));
    std::mem::forget(values);
}

/// `Rc::make_mut`, with the test for the usual case inlined.
#[inline(always)]
pub fn unshared<T: Clone>(shared: &mut Rc<T>) -> &mut T {
    #[cold]
    #[inline(never)]
    fn copied<T: Clone>(shared: &mut Rc<T>) -> &mut T {
        Rc::make_mut(shared)
    }
    if Rc::get_mut(shared).is_none() {
        return copied(shared);
    }
    Rc::get_mut(shared).expect("it was just seen to be unshared")
}
