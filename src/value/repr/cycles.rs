//! Freeing a `var` that only holds itself, through a function that captures it. No other value can
//! lead back to itself, so counting references frees all else.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::value::{SharedVar, Value};

/// The fewest new cells between two sweeps.
const PAUSE: usize = 16;

thread_local! {
    /// Every cell that may be alive, and how many of them call for a sweep.
    static CELLS: RefCell<(Vec<Weak<SharedVar>>, usize)> = const { RefCell::new((Vec::new(), PAUSE)) };
}

impl Value {
    /// A new cell; see `SharedVar` for its numbers.
    pub fn shared(value: Value, born: u64, seal: u64) -> Value {
        let cell = SharedVar { value: RefCell::new(value), born, saved_for: Cell::new(born), seal };
        let cell = Rc::new(cell);
        CELLS.with_borrow_mut(|(cells, due)| {
            if cells.len() >= *due {
                let wasted = sweep(cells);
                cells.retain(|cell| cell.strong_count() > 0);
                *due = 2 * cells.len() + wasted + PAUSE;
            }
            cells.push(Rc::downgrade(&cell));
        });
        Value::Shared(cell)
    }
}

/// Empties the cells that only other such cells hold. Gives how many values it looked at in vain.
fn sweep(cells: &[Weak<SharedVar>]) -> usize {
    let (mut work, mut holders) = (0, FxHashMap::default());
    let mut held_inside = FxHashMap::<_, usize>::default();
    for cell in cells.iter().filter_map(Weak::upgrade) {
        let (held, looks) = cell.value.try_borrow().map(|it| cells_in(&it)).unwrap_or_default();
        work += looks;
        held.iter().for_each(|&other| *held_inside.entry(other).or_default() += 1);
        if !held.is_empty() {
            holders.insert(Rc::as_ptr(&cell), (cell, held, looks));
        }
    }
    // One of each count is the handle in `holders`.
    let is_in_use =
        |cell| Rc::strong_count(cell) - 1 > *held_inside.get(&Rc::as_ptr(cell)).unwrap_or(&0);
    let mut in_use: Vec<_> =
        holders.iter().filter(|(_, (cell, ..))| is_in_use(cell)).map(|(&at, _)| at).collect();
    while let Some(at) = in_use.pop() {
        in_use.extend(holders.remove(&at).into_iter().flat_map(|(_, held, _)| held));
    }
    for (cell, _, looks) in holders.into_values() {
        cell.value.take();
        work -= looks;
    }
    work
}

/// Those that are held through functions, and through collections of them, that nothing else holds,
/// and how many values were looked at.
fn cells_in(value: &Value) -> (Vec<*const SharedVar>, usize) {
    let (mut found, mut looks, mut left) =
        (Vec::new(), 0, SmallVec::<[_; 8]>::from_slice(&[value]));
    while let Some(value) = left.pop() {
        looks += 1;
        let has_functions = |first: Option<&Value>| first.is_some_and(Value::is_function);
        match value {
            Value::Shared(cell) => found.push(Rc::as_ptr(cell)),
            Value::Function(it) if Rc::strong_count(it) == 1 => left.extend(&it.captures),
            Value::Record(it) if Rc::strong_count(it) == 1 => {
                left.extend(it.fields().map(|it| it.1).filter(|it| it.is_function()));
            }
            Value::Dict(it) if Rc::strong_count(it) == 1 && has_functions(it.values().next()) => {
                left.extend(it.values());
            }
            // A slice that borrows another list's items has none of its own.
            Value::List(it)
                if Rc::strong_count(it) == 1 && has_functions(it.own_item(0).as_deref()) =>
            {
                left.extend(it.iter());
            }
            _ => {}
        }
    }
    (found, looks)
}
