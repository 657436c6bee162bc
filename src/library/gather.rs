//! Building lists whose length a script controls.

use crate::engine::limits::{afford, poll};
use crate::value::{Result, Value};

/// An empty vector with room for `len` things, if the memory limit allows it.
#[inline]
pub fn room_for<T>(len: usize) -> Result<Vec<T>> {
    afford::<T>(len)?;
    Ok(Vec::with_capacity(len))
}

/// The list of these items, which are about `len`; 0 if that is not known.
#[inline]
pub fn gather(len: usize, items: impl IntoIterator<Item = Value>) -> Result<Value> {
    let mut list = room_for(len)?;
    for item in items {
        poll()?;
        list.push(item);
    }
    Ok(list.into())
}
