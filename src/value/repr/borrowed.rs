//! Values that are only looked at, and so need neither counting nor dropping.

#![expect(unsafe_code, reason = "the typed tree is quick because it counts and drops nothing")]

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;

use crate::value::Value;

/// Like `&'a Value`, but it travels in registers, and so can also be an int that lies nowhere.
/// `.clone()` gives a value of one's own.
pub struct Borrowed<'a>(ManuallyDrop<Value>, PhantomData<&'a Value>);

impl Value {
    #[inline(always)]
    pub fn borrowed(&self) -> Borrowed<'_> {
        // SAFETY: the copy is never dropped or changed, and does not outlive the original.
        Borrowed::inline(unsafe { std::ptr::read(self) })
    }
}

impl<'a> Borrowed<'a> {
    pub const UNSET: Borrowed<'a> = Borrowed::inline(Value::Unset);

    /// A value that owns nothing. Any other would never be freed.
    #[inline(always)]
    pub const fn inline(value: Value) -> Borrowed<'a> {
        Borrowed(ManuallyDrop::new(value), PhantomData)
    }

    #[inline(always)]
    pub const fn int(n: i64) -> Borrowed<'a> {
        Borrowed::inline(Value::Int(n))
    }

    /// What `find` finds inside it.
    #[inline(always)]
    pub fn inside(
        &self,
        find: impl FnOnce(&Value) -> Option<Borrowed<'_>>,
    ) -> Option<Borrowed<'a>> {
        // What is found is a copy too, of this value or of one that the original keeps alive.
        Some(Borrowed(find(self)?.0, PhantomData))
    }
}

impl Deref for Borrowed<'_> {
    type Target = Value;

    #[inline(always)]
    fn deref(&self) -> &Value {
        &self.0
    }
}
