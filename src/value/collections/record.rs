//! Records: values with named fields.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::value::{Value, free_all};

/// An interned name, so that finding a field compares addresses.
#[derive(Clone, Copy, Debug)]
pub struct FieldName(&'static str);

impl FieldName {
    pub fn new(name: &str) -> FieldName {
        thread_local! {
            static NAMES: RefCell<FxHashSet<&'static str>> = RefCell::default();
        }
        NAMES.with_borrow_mut(|names| {
            FieldName(names.get(name).copied().unwrap_or_else(|| {
                let interned = &*String::from(name).leak();
                names.insert(interned);
                interned
            }))
        })
    }

    pub fn as_str(self) -> &'static str {
        self.0
    }

    /// Which coordinate of a point it names.
    pub fn axis(self) -> Option<usize> {
        match self.0 {
            "x" => Some(0),
            "y" => Some(1),
            "z" => Some(2),
            "w" => Some(3),
            _ => None,
        }
    }
}

impl PartialEq for FieldName {
    #[inline(always)]
    fn eq(&self, other: &FieldName) -> bool {
        self.0.as_ptr() == other.0.as_ptr()
    }
}

#[derive(Clone)]
pub struct Record {
    names: Rc<[FieldName]>,
    values: SmallVec<[Value; 4]>,
}

impl Record {
    /// The names must differ, and be as many as the values.
    pub fn new(names: Rc<[FieldName]>, values: SmallVec<[Value; 4]>) -> Record {
        Record { names, values }
    }

    pub fn of<const N: usize>(fields: [(&str, Value); N]) -> Record {
        let names = fields.iter().map(|(name, _)| FieldName::new(name)).collect();
        Record { names, values: fields.into_iter().map(|(_, value)| value).collect() }
    }

    pub fn fields(&self) -> impl ExactSizeIterator<Item = (FieldName, &Value)> {
        self.names.iter().copied().zip(&self.values)
    }

    #[inline(always)]
    pub fn get(&self, name: FieldName) -> Option<&Value> {
        self.values.get(self.names.iter().position(|&field| field == name)?)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, name: FieldName) -> Option<&mut Value> {
        self.values.get_mut(self.names.iter().position(|&field| field == name)?)
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        free_all(self.values.iter_mut());
        self.values.drain(..).for_each(std::mem::forget);
    }
}
