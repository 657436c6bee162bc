//! One `for` of a comprehension, with the clauses that follow it.

use std::rc::Rc;

use super::each::Each;
use super::output::{Output, fold_up};
use crate::diagnostic::Span;
use crate::eval::expr::conditions::{Condition, not_a_condition};
use crate::eval::expr::control::Statements;
use crate::eval::operand::{Child, Operand};
use crate::eval::solve::{Guard, Guarded};
use crate::eval::{Builder, Eval, Frame, Machine, Site, Stmt};
use crate::ir::{Clause, Collect, Comprehension};
use crate::library::Fold;
use crate::runtime::stack::deeper;
use crate::value::{Items, List};

/// A `for` clause and all that follows it.
pub type Loop = Box<dyn Fn(&mut Machine, &mut Frame, &mut Output) -> Eval<()>>;

/// A clause between one `for` and the next.
enum Filter {
    If(Condition),
    Let(Stmt),
}

/// What is given a comprehension's items, if it allows some to be there only under an unknown
/// condition. For `any` and `all` it has the fold, as their items guard each other.
#[derive(Clone, Copy)]
pub struct Taker(pub Option<Fold>);

/// A `for` clause, and those up to the next.
pub struct Level {
    pub each: Each,
    filters: Vec<Filter>,
    pub taker: Option<Taker>,
    /// Whether a clause may end the whole comprehension, so that its items may be endless.
    may_stop: bool,
}

impl Level {
    pub fn gives_one_each(&self, tail: &Tail) -> bool {
        matches!(tail, Tail::Item(..)) && self.filters.iter().all(|it| matches!(it, Filter::Let(_)))
    }

    #[inline(always)]
    pub fn start(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        gives_one_each: bool,
        output: &mut Output,
        items: &mut Items,
    ) -> Eval<()> {
        self.each.start(m, f, self.may_stop || output.may_stop(), items)?;
        match output {
            Output::List(list) if gives_one_each => self.each.reserve(m, items, list),
            _ => Ok(()),
        }
    }

    /// Runs the clauses after the `for`, and gives whether the item is kept.
    #[inline(always)]
    pub fn passes(&self, m: &mut Machine, f: &mut Frame) -> Eval<bool> {
        for filter in &self.filters {
            match filter {
                Filter::If(condition) if !condition.holds(m, f)? => return Ok(false),
                Filter::If(_) => {}
                Filter::Let(bind) => bind(m, f)?,
            }
        }
        Ok(true)
    }

    /// One pass: the clauses after the `for`, and then the tail.
    #[inline(always)]
    pub fn pass(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        tail: &Tail,
        output: &mut Output,
    ) -> Eval<()> {
        self.pass_from(m, f, &self.filters, tail, output)
    }

    #[inline(always)]
    fn pass_from(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        filters: &[Filter],
        tail: &Tail,
        output: &mut Output,
    ) -> Eval<()> {
        let mut rest = filters.iter();
        while let Some(filter) = rest.next() {
            match filter {
                Filter::If(condition) => match condition.test.eval(m, f) {
                    Ok(true) => {}
                    Ok(false) => return Ok(()),
                    Err(unwind) => {
                        let rest = (rest.as_slice(), &*condition.guarded);
                        let (truth, owner) = m.undecided(unwind)?;
                        return self.under(m, f, (&owner, &truth, true), rest, tail, output);
                    }
                },
                Filter::Let(bind) => bind(m, f)?,
            }
        }
        tail.run(m, f, output)
    }

    /// Runs the rest of a pass under an unknown condition, and hands its items on as guarded ones.
    #[cold]
    #[inline(never)]
    fn under(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        guard @ (owner, condition, _): Guard,
        (filters, guarded): (&[Filter], &Guarded),
        tail: &Tail,
        output: &mut Output,
    ) -> Eval<()> {
        let Some(Taker(fold)) = self.taker else {
            return Err(m.fail(not_a_condition(condition), &guarded.span));
        };
        let rest = |m: &mut Machine, f: &mut Frame| {
            let run = |m: &mut Machine, f: &mut Frame, output: &mut Output| {
                deeper(|| self.pass_from(m, f, filters, tail, output))
            };
            let mut items = List::default();
            match fold {
                Some(fold) => items.push(fold_up(m, f, run, fold, &Site::new(&guarded.span, []))?),
                None => run(m, f, &mut Output::List(&mut items))?,
            }
            Ok(items)
        };
        let items = m.under(f, guard, guarded, &rest)?.filter(|items| !items.is_empty());
        let items = items.unwrap_or_else(|| vec![owner.absent_item()].into());
        let is_there = owner.check_guards(items.iter()).and_then(|()| owner.claim(condition));
        let is_there = is_there.map_err(|fault| m.fail(fault, &guarded.span))?;
        items.iter().try_for_each(|item| {
            output.accept(m, owner.guarded_item(is_there, item), &guarded.span)
        })
    }
}

/// What each pass of a `for` clause ends in.
#[repr(u8)]
pub enum Tail {
    Item(Operand, Span),
    Entry(Operand, Operand, Span),
    Statements(Statements),
    Loop(Loop),
}

impl Tail {
    #[inline(always)]
    pub fn run(&self, m: &mut Machine, f: &mut Frame, output: &mut Output) -> Eval<()> {
        if let Tail::Item(item, span) = self {
            let item = item.eval(m, f)?;
            return output.accept(m, item, span);
        }
        self.run_otherwise(m, f, output)
    }

    #[inline(never)]
    fn run_otherwise(&self, m: &mut Machine, f: &mut Frame, output: &mut Output) -> Eval<()> {
        match self {
            Tail::Item(..) => self.run(m, f, output),
            Tail::Entry(key, value, span) => {
                let (key, value) = (key.eval(m, f)?, value.eval(m, f)?);
                output.accept_entry(m, key, value, span)
            }
            Tail::Statements(body) => body.eval(m, f),
            Tail::Loop(inner) => inner(m, f, output),
        }
    }
}

pub fn one_loop(level: Rc<Level>, tail: Rc<Tail>) -> Loop {
    let gives_one_each = level.gives_one_each(&tail);
    Box::new(move |m, f, output| {
        let mut items = Items::NONE;
        if let Err(unwind) = level.start(m, f, gives_one_each, output, &mut items) {
            let owner =
                level.each.over_guarded_items(m, f, unwind, &mut |m, f, guard, guarded| {
                    level.under(m, f, guard, (&level.filters, guarded), &tail, output)
                })?;
            return level
                .taker
                .map_or(Ok(()), |_| output.accept(m, owner.absent_item(), &level.each.span));
        }
        level.each.run(
            m,
            f,
            (&mut items, 0),
            #[inline(always)]
            |m, f| level.pass(m, f, &tail, output).map(|()| true),
        )
    })
}

impl Builder<'_> {
    pub(in crate::eval) fn levels(&mut self, comprehension: &Comprehension) -> Vec<Level> {
        let (mut levels, may_stop) = (Vec::<Level>::new(), comprehension.stops_itself());
        for (at, clause) in comprehension.clauses.iter().enumerate() {
            let rest = comprehension.clauses[at + 1..].iter().map(Clause::node);
            let rest = rest.chain([&comprehension.item]);
            let filter = match clause {
                Clause::For(pattern, items) => {
                    let is_lazy = comprehension.collect == Collect::Lazy;
                    let each = if is_lazy {
                        self.each_in_turn(pattern, items)
                    } else {
                        self.each(pattern, items, rest)
                    };
                    levels.push(Level { each, filters: Vec::new(), taker: None, may_stop });
                    continue;
                }
                Clause::If(condition) => Filter::If(self.condition(condition, rest)),
                Clause::Let(pattern, value) => Filter::Let(self.let_statement(pattern, value)),
            };
            levels.last_mut().expect("the first clause is a `for`").filters.push(filter);
        }
        levels
    }
}
