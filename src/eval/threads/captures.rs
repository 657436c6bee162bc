//! The variables that some code needs in order to run on another thread.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::eval::code::{Code, Needs};
use crate::eval::{Frame, Machine};
use crate::value::Value;
use crate::value::parcel::{BackRefs, Packer, Parcel, Sources, Unsent};

/// A slot of the frame, with whether its value is in a cell there.
pub type Local = (usize, bool);

pub struct Captures {
    locals: Vec<Local>,
    globals: Vec<usize>,
    values: Parcel,
}

impl Captures {
    /// Takes the globals of every function that is needed or met. About `budget` values may be copied.
    pub fn pack(
        (functions, globals): (&[Rc<Code>], &[Value]),
        mut pending: Needs,
        (locals, held): (Vec<Local>, Vec<Value>),
        sources: &Sources,
        budget: usize,
    ) -> Result<(Captures, BackRefs), Unsent> {
        let mut refs = BackRefs::default();
        let mut packer = Packer::new(sources, &mut refs, budget);
        packer.add_all(&held)?;
        let (mut seen, mut sent, mut slots) = (FxHashSet::default(), FxHashSet::default(), vec![]);
        loop {
            pending.functions.append(&mut packer.functions);
            if let Some(function) = pending.functions.pop() {
                if seen.insert(function) {
                    pending.globals.extend(&functions[function].needs.globals);
                    pending.functions.extend(&functions[function].needs.functions);
                }
            } else if let Some(slot) = pending.globals.pop() {
                if sent.insert(slot) {
                    packer.add_all([&globals[slot]])?;
                    slots.push(slot);
                }
            } else {
                return Ok((Captures { locals, globals: slots, values: packer.finish() }, refs));
            }
        }
    }

    pub fn unpack(&self, m: &mut Machine, f: &mut Frame, sources: &Sources) -> Option<BackRefs> {
        let mut refs = BackRefs::default();
        let mut values = self.values.open(sources, &mut refs)?.into_iter();
        for (&(slot, is_shared), value) in self.locals.iter().zip(&mut values) {
            f[slot] = if is_shared { Value::shared(value, 0, 0) } else { value };
        }
        self.globals.iter().zip(values).for_each(|(&slot, value)| m.globals[slot] = value);
        m.begin_step();
        Some(refs)
    }
}
