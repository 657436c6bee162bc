//! Cloning and dropping values without a jump on their kind.
//!
//! The derived `Clone` and the built-in drop each jump through a table of all the kinds, though
//! every kind on the heap does the same thing: change a count. They are the commonest operations
//! of a script, so here the count is reached through one type, whatever the payload is.

#![expect(unsafe_code, reason = "profiles showed these jumps at nearly every use of a value")]

use std::mem::{ManuallyDrop, MaybeUninit};
use std::rc::Rc;

use crate::runtime::profile;
use crate::value::Value;

/// Evaluates `$counted` with `$shared` as the value's `Rc`, or else `$inline`.
macro_rules! for_each_kind {
    ($value:expr, $shared:ident => $counted:expr, $inline:expr) => {
        for_each_kind!($value, $shared => $counted, $inline; Big Rat Text Pair Tuple List Set Dict
            Record Range Grid Heap Function Object Linear Unknown Shared)
    };
    ($value:expr, $shared:ident => $counted:expr, $inline:expr; $($kind:ident)*) => {
        match $value {
            $(Value::$kind($shared) => $counted,)*
            Value::Unset | Value::Released | Value::None | Value::False | Value::True
            | Value::Int(_) | Value::Point(_) | Value::Packed(_) | Value::Short(_) => $inline,
        }
    };
}

/// Any payload, as words of which nothing is assumed.
#[cfg(target_pointer_width = "64")]
type Erased = [std::cell::UnsafeCell<MaybeUninit<usize>>];

/// A second handle on the counts, which they do not include. It must never free the payload.
#[cfg(target_pointer_width = "64")]
#[inline(always)]
fn erased<T>(shared: &Rc<T>) -> ManuallyDrop<Rc<Erased>> {
    const { assert!(align_of::<T>() == align_of::<usize>()) };
    // SAFETY: the copy goes straight into `into_raw`, so it is never dropped.
    let payload = Rc::into_raw(unsafe { std::ptr::read(shared) });
    let words = size_of::<T>() / size_of::<usize>();
    let words = std::ptr::slice_from_raw_parts(payload.cast(), words);
    // SAFETY: `from_raw` takes a pointer from `into_raw` as any type of the same size and
    // alignment, and every bit pattern is a valid `Erased`.
    ManuallyDrop::new(unsafe { Rc::from_raw(words) })
}

/// Like `for_each_kind`, but with one copy of `$counted`.
#[cfg(target_pointer_width = "64")]
macro_rules! with_counts {
    ($value:expr, $counts:ident => $counted:expr, $inline:expr) => {
        match for_each_kind!($value, shared => Some(erased(shared)), None) {
            Some(handle) => {
                let $counts = &*handle;
                $counted
            }
            None => $inline,
        }
    };
}

/// Here payloads differ in alignment, so no one type can stand for them.
#[cfg(not(target_pointer_width = "64"))]
use for_each_kind as with_counts;

impl Value {
    /// Where it is on the heap.
    #[inline(always)]
    pub fn address(&self) -> Option<usize> {
        for_each_kind!(self, shared => Some(Rc::as_ptr(shared).addr()), None)
    }

    /// Whether both are references to one thing on the heap.
    #[inline(always)]
    pub fn is_same_allocation(&self, other: &Value) -> bool {
        self.address().is_some_and(|address| Some(address) == other.address())
    }

    /// Whether it is on the heap, and this is the only reference to it.
    #[inline(always)]
    pub fn is_unique(&self) -> bool {
        with_counts!(self, counts => Rc::strong_count(counts) == 1, false)
    }

    /// Moves the value out, leaving `Released`. One that holds nothing stays, for an error to show.
    #[inline(always)]
    pub fn moved(&mut self) -> Value {
        if self.is_inline() { self.clone() } else { self.replace(Value::Released) }
    }

    /// Moves the value out, leaving `Unset`.
    #[inline(always)]
    pub fn take(&mut self) -> Value {
        self.replace(Value::Unset)
    }

    #[inline(always)]
    fn replace(&mut self, new: Value) -> Value {
        // SAFETY: the original is forgotten, so the copy is the only owner.
        let taken = unsafe { self.bits() };
        std::mem::forget(std::mem::replace(self, new));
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

    /// `drop` for hot paths: a call is made only to free something.
    #[inline(always)]
    pub fn discard(self) {
        #[inline(never)]
        fn free(value: Value) {
            drop(value);
        }
        let value = ManuallyDrop::new(self);
        if value.is_inline() {
            return;
        }
        with_counts!(&*value, counts => {
            // SAFETY: `value` is dropped only if its copy is not.
            if !let_go_if_shared(unsafe { std::ptr::read(counts) }) {
                free(ManuallyDrop::into_inner(value));
            }
        }, ());
    }
}

/// Forgets the last handle, and drops any other. The compiler sees that this frees nothing only if
/// it looks at it before inlining it, so it is not `inline(always)`.
#[inline]
fn let_go_if_shared<T: ?Sized>(handle: Rc<T>) -> bool {
    if Rc::strong_count(&handle) == 1 {
        std::mem::forget(handle);
        return false;
    }
    drop(handle);
    true
}

impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Value {
        with_counts!(self, counts => std::mem::forget(Rc::clone(counts)), ());
        // SAFETY: the payload is plain bits, or an `Rc` whose count now includes the copy.
        unsafe { std::ptr::read(self) }
    }
}

#[inline(always)]
pub fn discard_all<const N: usize>(mut values: [Value; N]) {
    values.iter_mut().for_each(|value| value.set(Value::Unset));
    std::mem::forget(values);
}

/// What is copied if it is changed while shared.
pub trait CopyOnChange: Clone {
    /// How many items a copy costs, for `--profile`.
    fn items_copied(&self) -> usize {
        0
    }
}

/// `Rc::make_mut`, with the test for the usual case inlined.
#[inline(always)]
pub fn unshared<T: CopyOnChange>(shared: &mut Rc<T>) -> &mut T {
    #[cold]
    #[inline(never)]
    fn copied<T: CopyOnChange>(shared: &mut Rc<T>) -> &mut T {
        profile::note_copy(shared.items_copied());
        Rc::make_mut(shared)
    }
    if Rc::get_mut(shared).is_none() {
        return copied(shared);
    }
    Rc::get_mut(shared).expect("it was just seen to be unshared")
}
