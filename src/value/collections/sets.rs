//! Sets and dicts, and the operators on them.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use crate::runtime::limits::poll;
use crate::value::unshared;
use crate::value::{GridOrigin, Result, Table, Value, free_all, same_inline};

/// How a set of points was found in a grid read from a file, so that an error can point there.
pub struct SetOrigin {
    pub grid: Rc<GridOrigin>,
    /// What the cells had to match, as a script would write it.
    pub sought: String,
}

#[derive(Clone, Default)]
pub struct Set {
    table: Table<()>,
    pub origin: Option<Rc<SetOrigin>>,
}

#[derive(Clone, Default)]
pub struct Dict {
    table: Table<Value>,
    /// What a missing key reads as.
    pub default: Option<Value>,
    /// What `hash` has worked out since the last change, or 0.
    pub(in crate::value) hash: Cell<u64>,
}

impl Set {
    pub fn with_capacity(items: usize) -> Set {
        Table::with_capacity(items).into()
    }

    pub fn of(items: impl IntoIterator<Item = Value>) -> Result<Set> {
        let items = items.into_iter();
        let mut set = Set::with_capacity(items.size_hint().0.min(1 << 16));
        set.add_all(items)?;
        Ok(set)
    }

    #[inline]
    pub fn into_shared(mut self) -> Rc<Set> {
        self.table.give_back_room();
        Rc::new(self)
    }

    pub fn add_all(&mut self, items: impl IntoIterator<Item = Value>) -> Result<()> {
        for item in items {
            poll()?;
            self.add(item)?;
        }
        Ok(())
    }

    /// How many items both have, counting no further than `most`.
    pub fn count_common(&self, other: &Set, most: usize) -> Result<usize> {
        let (smaller, larger) =
            if self.len() <= other.len() { (self, other) } else { (other, self) };
        let mut count = 0;
        for item in smaller.keys() {
            count += usize::from(larger.contains(item)?);
            if count == most {
                break;
            }
        }
        Ok(count)
    }

    pub fn is_subset(&self, other: &Set) -> Result<bool> {
        for item in self.keys() {
            if !other.contains(item)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(in crate::value) fn same(&self, other: &Set) -> Result<bool> {
        if self.len() != other.len() || self.digest() != other.digest() {
            return Ok(false);
        }
        // Equal sets were often built in one order, or from one another.
        for (item, beside) in self.keys().zip(other.keys()) {
            let is_beside =
                same_inline(item, beside) == Some(true) || item.is_same_allocation(beside);
            if !is_beside && !other.contains(item)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(in crate::value) fn union(mut self: Rc<Set>, other: &Set) -> Result<Value> {
        unshared(&mut self).add_all(other.keys().cloned())?;
        Ok(Value::Set(self))
    }

    pub(in crate::value) fn intersection(&self, other: &Set) -> Result<Value> {
        if self.len() <= 2 * other.len() + 8 {
            return self.filtered(other, true).map(Value::Set);
        }
        let mut positions = Vec::new();
        for item in other.keys() {
            positions.extend(self.position(item)?);
        }
        positions.sort_unstable();
        Ok(Set::of(positions.into_iter().map(|position| self.at(position).0.clone()))?.into())
    }

    pub(in crate::value) fn difference(mut self: Rc<Set>, other: &Set) -> Result<Value> {
        if self.len() <= other.len() {
            return self.filtered(other, false).map(Value::Set);
        }
        let left = unshared(&mut self);
        for item in other.keys() {
            left.remove_in_order(item)?;
        }
        Ok(Value::Set(self))
    }

    pub(in crate::value) fn either_but_not_both(mut self: Rc<Set>, other: &Set) -> Result<Value> {
        let left = unshared(&mut self);
        for item in other.keys() {
            if left.remove_in_order(item)?.is_none() {
                left.add(item.clone())?;
            }
        }
        Ok(Value::Set(self))
    }
}

impl Dict {
    pub fn new(table: Table<Value>, default: Option<Value>) -> Dict {
        Dict { table, default, hash: Cell::new(0) }
    }

    /// The key's value, or else the default.
    #[inline(always)]
    pub fn lookup(&self, key: &Value) -> Result<Option<&Value>> {
        Ok(self.get(key)?.or(self.default.as_ref()))
    }

    /// The key's value to change; a missing key is added if there is a default.
    #[inline(always)]
    pub fn lookup_mut(&mut self, key: &Value) -> Result<Option<&mut Value>> {
        self.hash.set(0);
        Ok(match &self.default {
            Some(default) => Some(self.table.entry(key.clone(), || default.clone())?),
            None => self.table.position(key)?.map(|position| self.table.value_at_mut(position)),
        })
    }

    pub(in crate::value) fn merged(mut self: Rc<Dict>, other: &Dict) -> Result<Value> {
        let left = unshared(&mut self);
        for (key, value) in other.iter() {
            left.insert(key.clone(), value.clone())?;
        }
        Ok(Value::Dict(self))
    }
}

impl From<Table<()>> for Set {
    fn from(table: Table<()>) -> Set {
        Set { table, origin: None }
    }
}

impl From<Set> for Value {
    #[inline]
    fn from(set: Set) -> Value {
        Value::Set(set.into_shared())
    }
}

impl From<Dict> for Value {
    #[inline]
    fn from(mut dict: Dict) -> Value {
        dict.table.give_back_room();
        Value::Dict(Rc::new(dict))
    }
}

impl Deref for Set {
    type Target = Table<()>;

    #[inline(always)]
    fn deref(&self) -> &Table<()> {
        &self.table
    }
}

impl DerefMut for Set {
    /// A changed set is no longer what was found in the file.
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Table<()> {
        if self.origin.is_some() {
            self.origin = None;
        }
        &mut self.table
    }
}

impl Deref for Dict {
    type Target = Table<Value>;

    #[inline(always)]
    fn deref(&self) -> &Table<Value> {
        &self.table
    }
}

impl DerefMut for Dict {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Table<Value> {
        self.hash.set(0);
        &mut self.table
    }
}

impl Drop for Dict {
    fn drop(&mut self) {
        self.table.free(Value::discard);
        free_all(&mut self.default);
    }
}
