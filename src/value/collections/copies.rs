//! What a copy of each collection costs.

use crate::value::repr::refcount::CopyOnChange;
use crate::value::{Dict, Grid, Heap, List, Record, Set};

impl CopyOnChange for Record {}

impl CopyOnChange for List {
    fn items_copied(&self) -> usize {
        self.len()
    }
}

impl CopyOnChange for Set {
    fn items_copied(&self) -> usize {
        self.len()
    }
}

impl CopyOnChange for Dict {
    fn items_copied(&self) -> usize {
        self.len()
    }
}

impl CopyOnChange for Heap {
    fn items_copied(&self) -> usize {
        self.len()
    }
}

impl CopyOnChange for Grid {
    fn items_copied(&self) -> usize {
        self.cells().len()
    }
}
