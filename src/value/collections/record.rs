//! Records: values with named fields.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::diagnostic::Span;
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

    /// A word that no other name has, on this thread.
    pub(in crate::value) fn word(self) -> u64 {
        self.0.as_ptr().addr() as u64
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

/// What it takes to draw a record that is a step of `solve steps`.
pub struct StepNotes {
    /// Counted from 1.
    pub number: usize,
    /// The points and keys of the unknowns that it finds, and of those that its reasons mention.
    pub found: Vec<Value>,
    pub mentioned: Vec<Value>,
    /// Where its reasons are stated.
    pub reasons: Rc<[Span]>,
    /// The points and cells of the grids that gave the unknowns their shape, but for blank ones.
    pub clues: Rc<[(Value, Value)]>,
}

pub struct Record {
    names: Rc<[FieldName]>,
    values: SmallVec<[Value; 4]>,
    pub step: Option<Rc<StepNotes>>,
}

impl Record {
    /// The names must differ, and be as many as the values.
    pub fn new(names: Rc<[FieldName]>, values: SmallVec<[Value; 4]>) -> Record {
        Record { names, values, step: None }
    }

    pub fn of<const N: usize>(fields: [(&str, Value); N]) -> Record {
        let names = fields.iter().map(|(name, _)| FieldName::new(name)).collect();
        Record::new(names, fields.into_iter().map(|(_, value)| value).collect())
    }

    pub fn fields(&self) -> impl ExactSizeIterator<Item = (FieldName, &Value)> {
        self.names.iter().copied().zip(&self.values)
    }

    /// `get`, which first tries where the field was in the last record.
    #[inline(always)]
    pub fn get_near(&self, name: FieldName, guess: &Cell<usize>) -> Option<&Value> {
        if self.names.get(guess.get()) != Some(&name) {
            std::hint::cold_path();
            guess.set(self.names.iter().position(|&field| field == name)?);
        }
        self.values.get(guess.get())
    }

    /// The values of both, if they have the same fields in the same order.
    #[inline]
    pub(in crate::value) fn side_by_side<'a>(
        &'a self,
        other: &'a Record,
    ) -> Option<[&'a [Value]; 2]> {
        (Rc::ptr_eq(&self.names, &other.names) || self.names == other.names)
            .then_some([&self.values, &other.values])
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

impl Clone for Record {
    fn clone(&self) -> Record {
        // This is several times as quick as the `SmallVec`'s own.
        let values = match &self.values[..] {
            few @ ([] | [_] | [_, _] | [_, _, _] | [_, _, _, _]) => {
                let values = std::array::from_fn(|at| few.get(at).cloned().unwrap_or_default());
                SmallVec::from_buf_and_len(values, few.len())
            }
            many => SmallVec::from_vec(many.to_vec()),
        };
        Record::new(Rc::clone(&self.names), values)
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        free_all(self.values.iter_mut());
        self.values.drain(..).for_each(std::mem::forget);
    }
}
