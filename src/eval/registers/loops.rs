//! Running a loop's passes in registers, for as long as that goes well.

use std::ops::Range;

use super::conditions::Test;
use super::places::Held;
use super::statements::Exit;
use super::terms::{Part, Term};
use super::{Allocator, Register, Sort, State};
use crate::eval::frames::fill;
use crate::eval::typed::{Address, Patience};
use crate::eval::{Builder, Frame, Machine};
use crate::ir::{Node, Pattern};
use crate::runtime::progress;
use crate::value::Value;
use crate::value::access::stored_len;

/// Fewer passes than this do not pay for filling the registers.
const FEW_PASSES: i64 = 6;
/// A loop pauses this often at least, and a miss takes it back to its last pause.
const MOST_PASSES: i64 = 256;

/// A variable from around the loop.
struct Outer {
    register: Register,
    sort: Sort,
    at: Address,
}

pub struct IntLoop {
    passes: Term,
    /// Those of the next int and of the end. A `while` has no use for them.
    counters: [Register; 2],
    /// The first `changed` of them are given back.
    outer: Vec<Outer>,
    changed: usize,
    held: Vec<Address>,
    patience: Patience,
}

impl IntLoop {
    pub fn of_while(builder: &Builder, condition: &Node, body: &Node) -> Option<Box<IntLoop>> {
        IntLoop::new(builder, body, |allocator| {
            Some((allocator.test(condition)?, [Register::Sink; 2]))
        })
    }

    pub fn of_for(builder: &Builder, pattern: &Pattern, body: &Node) -> Option<Box<IntLoop>> {
        IntLoop::new(builder, body, |allocator| allocator.counting(pattern))
    }

    fn new(
        builder: &Builder,
        body: &Node,
        head: impl FnOnce(&mut Allocator) -> Option<(Test, [Register; 2])>,
    ) -> Option<Box<IntLoop>> {
        let mut allocator = Allocator::new(builder, None)?;
        let (test, counters) = head(&mut allocator)?;
        let passes = test.repeating(allocator.block(body)?, counters[0], true);
        let mut names: Vec<_> = allocator
            .bank()
            .iter()
            .copied()
            .zip(&allocator.names)
            .filter(|it| it.1.is_outer)
            .collect();
        names.sort_by_key(|(_, name)| !name.is_changed);
        let changed = names.iter().filter(|(_, name)| name.is_changed).count();
        let outer = names.iter().filter_map(|&(register, name)| {
            Some(Outer { register, sort: name.sort, at: builder.slot(name.var?).into() })
        });
        let held = allocator.held.iter().flatten().map(|&var| builder.slot(var).into()).collect();
        Some(Box::new(IntLoop {
            passes,
            counters,
            outer: outer.collect(),
            changed,
            held,
            patience: Patience::default(),
        }))
    }

    /// Makes as many passes as it can, those of a `for` from the start of `ints`. Gives whether the
    /// loop is over; if not, the next pass is for the general closures.
    #[inline(always)]
    pub fn run(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        ints: &mut Range<i64>,
        reports: bool,
    ) -> bool {
        let mut is_over = false;
        self.patience.attempt(|| {
            let passes;
            (passes, is_over) = self.enter(m, f, ints, reports)?;
            (passes >= FEW_PASSES).then_some(())
        });
        is_over
    }

    #[inline(never)]
    fn enter(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        ints: &mut Range<i64>,
        reports: bool,
    ) -> Option<(i64, bool)> {
        // A sequence would run code, and a `solve` may have unknowns in any collection.
        let is_stored = |at: &Address| !matches!(at.place(m, f), None | Some(Value::Object(_)));
        (self.held.iter().all(is_stored) && m.solving.is_empty()).then_some(())?;
        let mut registers = State::new(m).ints;
        for Outer { register, sort, at } in &self.outer {
            let value = at.place(m, f)?;
            registers[*register as usize] = match sort {
                Sort::Length => stored_len(value)? as i64,
                _ => sort.read(value)?,
            };
        }
        let mut held = Held::default();
        let swap = |m: &mut Machine, f: &mut Frame, held: &mut Held| {
            for (at, value) in self.held.iter().zip(&mut held.values) {
                at.place(m, f).into_iter().for_each(|place| std::mem::swap(place, value));
            }
        };
        swap(m, f, &mut held);
        // A function that the loop calls must not find a global's old value.
        for changed in &self.outer[..self.changed] {
            changed.at.place(m, f).into_iter().for_each(|place| fill(place, Value::Unset));
        }
        let mut s = State { ints: registers, held: Some(&mut held), ..State::new(m) };
        (s[self.counters[0]], s[self.counters[1]]) = (ints.start, ints.end);
        let outcome = self.make_passes(&mut s, reports);
        let registers = s.ints;
        ints.start = registers[self.counters[0] as usize];
        swap(m, f, &mut held);
        for Outer { register, sort, at } in &self.outer[..self.changed] {
            fill(at.place(m, f)?, sort.value(registers[*register as usize]));
        }
        Some(outcome)
    }

    /// Gives how many it has made, and whether that was all.
    fn make_passes(&self, s: &mut State, reports: bool) -> (i64, bool) {
        let mut total = 0;
        loop {
            let before = s.ints;
            s.held.iter_mut().for_each(|held| held.lost.clear());
            // What a miss makes it do twice is a small share of what it has done.
            (s.exit, s.most_passes) = (Exit::None, (1 + total / 8).min(MOST_PASSES));
            let mut made = self.passes.get(s);
            let exit = s.exit;
            while s.exit == Exit::Miss {
                s.held.iter_mut().for_each(|held| held.take_back());
                (s.ints, s.exit, s.most_passes) = (before, Exit::None, made);
                made = if made > 0 { self.passes.get(s) } else { 0 };
                // Only an alarm misses where there was no miss before.
                if s.exit == Exit::Miss {
                    made = 0;
                }
            }
            total += made;
            if reports {
                progress::advance(made as usize);
            }
            if exit != Exit::Pause {
                return (total, exit == Exit::None);
            }
        }
    }
}
