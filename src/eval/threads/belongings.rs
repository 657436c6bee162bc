//! The variables that some code needs in order to run on another thread.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::eval::code::Needs;
use crate::eval::{Frame, Machine};
use crate::value::parcel::{Ledger, Packer, Parcel, Unsent};
use crate::value::{SharedVar, Value};

pub struct Belongings {
    /// Each slot of the frame, with whether the value is in a cell there.
    locals: Vec<(usize, bool)>,
    globals: Vec<usize>,
    values: Parcel,
}

impl Belongings {
    /// `globals` are the values to take those from, and `budget` about how many may be copied.
    pub fn pack(
        m: &Machine,
        (globals, f): (&[Value], &Frame),
        (needs, locals): (&Needs, &[usize]),
        budget: usize,
    ) -> Result<(Belongings, Ledger), Unsent> {
        let cell = |slot: usize| m.cell(&f[slot]).map(|cell| cell.value.borrow().clone());
        let held: Vec<Value> =
            locals.iter().map(|&slot| cell(slot).unwrap_or_else(|| f[slot].clone())).collect();
        let mut ledger = Ledger::default();
        let mut packer = Packer::new(&m.sources, &mut ledger, budget);
        packer.add_all(&held)?;
        let (mut pending, mut seen, mut sent) =
            (needs.clone(), FxHashSet::default(), FxHashSet::default());
        let mut slots = Vec::new();
        loop {
            pending.functions.append(&mut packer.functions);
            if let Some(function) = pending.functions.pop() {
                if seen.insert(function) {
                    pending.globals.extend(&m.functions[function].needs.globals);
                    pending.functions.extend(&m.functions[function].needs.functions);
                }
            } else if let Some(slot) = pending.globals.pop() {
                if sent.insert(slot) {
                    packer.add_all([&globals[slot]])?;
                    slots.push(slot);
                }
            } else {
                let locals = locals
                    .iter()
                    .map(|&slot| (slot, matches!(f[slot], Value::Shared(_))))
                    .collect();
                return Ok((
                    Belongings { locals, globals: slots, values: packer.finish() },
                    ledger,
                ));
            }
        }
    }

    pub fn unpack(&self, m: &mut Machine, f: &mut Frame) -> Option<Ledger> {
        let mut ledger = Ledger::default();
        let mut values = self.values.open(&m.sources, &mut ledger)?.into_iter();
        for (&(slot, is_shared), value) in self.locals.iter().zip(&mut values) {
            f[slot] =
                if is_shared { Value::Shared(Rc::new(SharedVar::new(value, 0, 0))) } else { value };
        }
        self.globals.iter().zip(values).for_each(|(&slot, value)| m.globals[slot] = value);
        m.begin_step();
        Some(ledger)
    }
}
