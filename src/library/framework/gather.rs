//! Building lists whose length a script controls.

use crate::runtime::limits::{afford, poll};
use crate::value::{Items, Result, Value};

/// An empty vector with room for `len` things, if the memory limit allows it.
#[inline]
pub fn room_for<T>(len: usize) -> Result<Vec<T>> {
    afford::<T>(len)?;
    Ok(Vec::with_capacity(len))
}

/// The list of these items, which are about `len`; 0 if that is not known.
#[inline]
pub fn gather(len: usize, items: impl IntoIterator<Item = Value>) -> Result<Vec<Value>> {
    let mut list = room_for(len)?;
    for item in items {
        poll()?;
        list.push(item);
    }
    Ok(list)
}

/// The list of items that are each about as large as the first.
pub fn listed(mut items: Items) -> Result<Vec<Value>> {
    // A pair shares its halves.
    if let Items::Zipped(..) = items {
        afford::<[Value; 2]>(items.must_end()?)?;
        return items.into_vec();
    }
    let (count, first) = (items.must_end()?, items.pull()?);
    let size = |item: &Value| match (item.as_slice(), item.origin()) {
        (Some(parts), _) => size_of_val(parts.wide()).max(parts.len()),
        // Pieces of a file share its text.
        (None, Some(_)) => 0,
        (None, None) => item.as_str().map_or(0, str::len),
    };
    afford::<u8>(count.saturating_mul(first.as_ref().map_or(0, size)))?;
    let mut list = room_for(count)?;
    list.extend(first);
    for item in items {
        list.push(item?);
    }
    Ok(list)
}
