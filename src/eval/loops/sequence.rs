//! A comprehension in round brackets: its loops run only as far as the next item.

use std::rc::Rc;

use super::level::Level;
use crate::eval::operand::{Child, Operand};
use crate::eval::{Builder, Eval, Expr, Machine, closure};
use crate::ir::{Comprehension, FnId};
use crate::runtime::stack::deeper;
use crate::value::{Extent, Items, Value};

pub struct Clauses {
    levels: Vec<Level>,
    item: Operand,
    /// Whether an endless range is written in any of its loops.
    is_endless: bool,
}

struct Pass {
    m: Machine,
    frame: Vec<Value>,
    /// What is left of the items of each loop that is under way.
    open: Vec<Items>,
}

impl Pass {
    fn open_next_loop(&mut self, clauses: &Clauses) -> Eval<()> {
        let mut items = Items::NONE;
        clauses.levels[self.open.len()].each.start(
            &mut self.m,
            &mut self.frame,
            true,
            &mut items,
        )?;
        self.open.push(items);
        Ok(())
    }

    fn next(&mut self, clauses: &Clauses) -> Eval<Option<Value>> {
        while let Some(depth) = self.open.len().checked_sub(1) {
            let (level, m, f) = (&clauses.levels[depth], &mut self.m, &mut self.frame[..]);
            if !level.each.bind_next(m, f, &mut self.open[depth])? {
                self.open.pop();
            } else if level.passes(m, f)? {
                if depth + 1 == clauses.levels.len() {
                    return clauses.item.eval(m, f).map(Some);
                }
                self.open_next_loop(clauses)?;
            }
        }
        Ok(None)
    }
}

impl Builder<'_> {
    pub(in crate::eval) fn lazy_clauses(&mut self, comprehension: &Comprehension) -> Clauses {
        Clauses {
            levels: self.levels(comprehension),
            item: self.operand(&comprehension.item),
            is_endless: comprehension.is_endless(),
        }
    }

    pub(in crate::eval) fn sequence(&mut self, function: FnId) -> Expr {
        let (code, slots) = (Rc::clone(&self.functions[function.0]), self.captured_slots(function));
        closure(move |m, f| {
            let mut frame = vec![Value::Unset; code.captures_at];
            frame.extend(slots.iter().map(|&slot| f[slot].clone()));
            let (code, sealer) = (Rc::clone(&code), m.sealer());
            Ok(Value::sequence(move || {
                let Some(clauses) = code.clauses.get() else { return Ok(Items::NONE) };
                let mut pass =
                    Pass { m: sealer.machine()?, frame: frame.clone(), open: Vec::new() };
                deeper(|| pass.open_next_loop(clauses)).map_err(|_| pass.m.suspend())?;
                let extent = if clauses.is_endless {
                    Extent::ENDLESS
                } else {
                    pass.open[0].extent().derived()
                };
                let code = Rc::clone(&code);
                Ok(Items::made(extent, move || {
                    let Some(clauses) = code.clauses.get() else { return Ok(None) };
                    pass.next(clauses).map_err(|_| {
                        code.note_names(&mut pass.m, &pass.frame);
                        pass.m.suspend()
                    })
                }))
            }))
        })
    }
}
