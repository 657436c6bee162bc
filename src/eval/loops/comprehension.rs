//! Comprehensions: nested loops that hand each item to an `Output`.

use std::rc::Rc;

use super::each::FEW;
use super::level::{Loop, Tail, Taker, one_loop};
use super::output::Output;
use crate::diagnostic::Span;
use crate::eval::builder::UNCHECKED_DEPTH;
use crate::eval::machine::Jump;
use crate::eval::operand::Operand;
use crate::eval::{Builder, Eval, Expr, Frame, Machine, closure};
use crate::ir::{Collect, Comprehension, Kind, Node};
use crate::runtime::stack::deeper;
use crate::value::{Dict, List, Set, Value, unknown};

#[inline(always)]
pub fn collect_list(run: &Loop, m: &mut Machine, f: &mut Frame, span: &Span) -> Eval<Value> {
    let mut list = List::with_capacity(FEW);
    run(m, f, &mut Output::List(&mut list))?;
    if m.solving.is_empty() {
        return Ok(list.into());
    }
    unknown::list_of(list).map_err(|fault| m.fail(fault, span))
}

impl Builder<'_> {
    pub(in crate::eval) fn collection(&mut self, comprehension: &Comprehension) -> Expr {
        let run = self
            .loops(comprehension, (comprehension.collect == Collect::List).then_some(Taker(None)));
        match comprehension.collect {
            Collect::Set => closure(move |m, f| {
                let mut set = Set::default();
                run(m, f, &mut Output::Set(&mut set))?;
                Ok(set.into())
            }),
            Collect::Dict => closure(move |m, f| {
                let mut dict = Dict::default();
                run(m, f, &mut Output::Dict(&mut dict))?;
                Ok(dict.into())
            }),
            Collect::Discarded => {
                closure(move |m, f| run(m, f, &mut Output::Nowhere).map(|()| Value::None))
            }
            _ => {
                let span = comprehension.item.span.clone();
                closure(move |m, f| collect_list(&run, m, f, &span))
            }
        }
    }

    /// Built from the innermost `for` outwards.
    pub(super) fn loops(&mut self, comprehension: &Comprehension, taker: Option<Taker>) -> Loop {
        let mut tail = self.item(&comprehension.item, comprehension.collect);
        let (levels, mut item_span) = (self.levels(comprehension), comprehension.item.span.clone());
        if let Tail::Entry(_, _, key_span) = &tail {
            item_span = key_span.clone();
        }
        let count = levels.len();
        for (depth, mut level) in levels.into_iter().rev().enumerate() {
            level.taker = taker;
            let (level, inner) = (Rc::new(level), Rc::new(tail));
            let mut run = one_loop(Rc::clone(&level), Rc::clone(&inner));
            if depth + 1 == count && comprehension.stops_itself() {
                run = Box::new(move |m, f, output| match run(m, f, output) {
                    Err(_) if m.jump == Jump::StopFeeding => Ok(()),
                    outcome => outcome,
                });
            } else if depth + 1 == count {
                run = self.spreading(comprehension, (level, inner, item_span.clone()), run);
            }
            if (depth + 1) % (UNCHECKED_DEPTH / 8) == 0 {
                run = Box::new(move |m, f, output| deeper(|| run(m, f, output)));
            }
            tail = Tail::Loop(run);
        }
        match tail {
            Tail::Loop(run) => run,
            once => Box::new(move |m, f, output| once.run(m, f, output)),
        }
    }

    fn item(&mut self, item: &Node, collect: Collect) -> Tail {
        match (&item.kind, collect) {
            (Kind::Tuple(entry), Collect::Dict) => {
                Tail::Entry(self.operand(&entry[0]), self.operand(&entry[1]), entry[0].span.clone())
            }
            (Kind::Const(entry), Collect::Dict) if let Some(entry) = entry.as_seq() => Tail::Entry(
                Operand::constant(entry[0].clone()),
                Operand::constant(entry[1].clone()),
                item.span.clone(),
            ),
            (_, Collect::Discarded) => Tail::Statements(self.body(item)),
            _ => Tail::Item(self.operand(item), item.span.clone()),
        }
    }
}
