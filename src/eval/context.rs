//! What a script's main machine has in common with those of its sequences.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::Host;
use crate::library::Overload;

pub struct Context {
    pub host: Rc<dyn Host>,
    pub is_plain: bool,
    /// The overloads of library functions used as values, by name and number of arguments.
    pub library_overloads: RefCell<OverloadCache>,
    /// A `memo` cache filled in an earlier epoch is empty.
    pub epoch: Counter,
    pub checkpoints: Counter,
    pub seals: Counter,
    pub prints: Counter,
}

type OverloadCache = Vec<((*const u8, usize), Rc<[Overload]>)>;

impl Context {
    pub fn new(host: Rc<dyn Host>) -> Rc<Context> {
        let (is_plain, library_overloads) = (host.is_plain(), RefCell::default());
        let [epoch, checkpoints, seals, prints] = Default::default();
        Rc::new(Context { host, is_plain, library_overloads, epoch, checkpoints, seals, prints })
    }
}

#[derive(Default)]
pub struct Counter(Cell<u64>);

impl Counter {
    #[inline(always)]
    pub fn get(&self) -> u64 {
        self.0.get()
    }

    /// Adds one, and gives the new count.
    pub fn increment(&self) -> u64 {
        self.0.update(|count| count + 1);
        self.get()
    }
}
