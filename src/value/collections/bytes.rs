//! The items of a long list of ints below 256, at one byte each rather than sixteen.

use std::cell::OnceCell;

use crate::value::Value;

thread_local! {
    /// An item is lent out as a value, which has to lie somewhere.
    static INTS: &'static [Value; 256] = Box::leak(Box::new(std::array::from_fn(Value::from)));
}

pub struct Bytes {
    items: Vec<u8>,
    ints: &'static [Value; 256],
    /// The same items, once something has needed them side by side.
    spelt_out: OnceCell<Vec<Value>>,
}

fn as_byte(item: &Value) -> Option<u8> {
    if let Value::Int(n) = *item { n.try_into().ok() } else { None }
}

impl Bytes {
    pub fn of(items: &[Value]) -> Option<Bytes> {
        let items = items.iter().map(as_byte).collect::<Option<_>>()?;
        Some(Bytes { items, ints: INTS.with(|ints| *ints), spelt_out: OnceCell::new() })
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// A negative index counts from the end.
    #[inline(always)]
    pub fn get(&self, index: i64) -> Option<&Value> {
        let from = if index < 0 { self.len() as u64 } else { 0 };
        let byte = self.items.get(usize::try_from(from.wrapping_add_signed(index)).ok()?)?;
        Some(&self.ints[usize::from(*byte)])
    }

    /// Gives false if the list must now hold values.
    #[inline]
    pub fn push(&mut self, item: &Value) -> bool {
        let byte = as_byte(item).filter(|_| self.spelt_out.get().is_none());
        self.items.extend(byte);
        byte.is_some()
    }

    pub fn copy_of(&self, range: std::ops::Range<usize>) -> Vec<Value> {
        self.items[range].iter().map(|&byte| Value::Int(byte.into())).collect()
    }

    pub fn as_values(&self) -> &[Value] {
        self.spelt_out.get_or_init(|| self.copy_of(0..self.len()))
    }

    pub fn into_values(mut self) -> Vec<Value> {
        self.spelt_out.take().unwrap_or_else(|| self.copy_of(0..self.len()))
    }
}
