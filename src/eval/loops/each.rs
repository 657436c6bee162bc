//! The `for` of statements, comprehensions and sequences.

use std::rc::Rc;

use crate::diagnostic::Span;
use crate::eval::calls::produced::ItemsCall;
use crate::eval::expr::ranges::Ends;
use crate::eval::frames::NOWHERE;
use crate::eval::machine::Jump;
use crate::eval::operand::{Child, Operand};
use crate::eval::patterns::Matcher;
use crate::eval::patterns::template::Template;
use crate::eval::registers::IntLoop;
use crate::eval::solve::{Guard, Guarded};
use crate::eval::{Builder, Eval, Frame, Machine, Unwind};
use crate::ir::{Kind, Node, Pattern, PatternKind};
use crate::library::Intrinsic;
use crate::runtime::limits::afford;
use crate::runtime::progress;
use crate::value::unknown::Owner;
use crate::value::{Items, List, Value};

/// How many items a comprehension's list has room for from the start.
pub const FEW: usize = 4;

/// `for pattern in items`
pub struct Each {
    pattern: Matcher,
    source: Source,
    /// For `(i, pattern) in items.enumerate()`, the slot of `i`; `NOWHERE` if it is `_`.
    counter: Option<usize>,
    /// For a `Kind::Stored`, whether a grid gives only its cells.
    stored: Option<bool>,
    /// Whether ranges and lists get loops of their own.
    is_specialised: bool,
    pub in_registers: Option<Box<IntLoop>>,
    /// The code of a pass, if the loop may go over a list of unknown length.
    guarded: Option<Box<Guarded>>,
    pub span: Span,
}

enum Source {
    /// A range written out, which need not be built.
    Counting(Ends),
    /// A library function that can give its items one by one.
    Library(Box<ItemsCall>),
    Items(Operand),
}

impl Machine {
    /// Runs a loop of `total` passes (0 if unknown), telling it whether to report its progress.
    #[inline(always)]
    pub(in crate::eval) fn looping(
        &mut self,
        total: impl FnOnce() -> usize,
        run: impl FnOnce(&mut Machine, bool) -> Eval<()>,
    ) -> Eval<()> {
        let is_outermost = !std::mem::replace(&mut self.in_loop, true);
        if is_outermost {
            progress::start(total());
        }
        let outcome = run(self, is_outermost);
        if is_outermost {
            self.in_loop = false;
            progress::start(0);
        }
        outcome
    }
}

/// Only lets a closure carry an attribute.
#[inline(always)]
fn inlined<F: FnMut(&mut Machine, &mut Frame) -> Eval<bool>>(pass: F) -> F {
    pass
}

impl Each {
    /// Runs `pass` for each item until it gives false. It can go on later, once `taken` are gone.
    #[inline(always)]
    pub fn run(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        (items, taken): (&mut Items, usize),
        mut pass: impl FnMut(&mut Machine, &mut Frame) -> Eval<bool>,
    ) -> Eval<()> {
        let total = if m.in_loop { 0 } else { items.total().unwrap_or(0) };
        m.looping(
            || total,
            #[inline(always)]
            |m, is_outermost| {
                let mut pass = inlined(
                    #[inline(always)]
                    |m, f| {
                        if is_outermost {
                            progress::advance(1);
                        }
                        pass(m, f)
                    },
                );
                if let (Items::Ints(ints), Some(slot), None, true) =
                    (&mut *items, self.pattern.plain_slot(), self.counter, self.is_specialised)
                {
                    let registers = self.in_registers.as_deref();
                    while !registers.is_some_and(|it| it.run(m, f, ints, is_outermost))
                        && let Some(n) = ints.next()
                    {
                        m.poll(&self.span)?;
                        f.get_mut(slot).into_iter().for_each(|name| name.set(Value::Int(n)));
                        if !pass(m, f)? {
                            break;
                        }
                    }
                    return Ok(());
                }
                let (counter, mut count) = (self.counter.unwrap_or(NOWHERE), taken as i64);
                let mut pass = inlined(
                    #[inline(always)]
                    |m, f| {
                        if let Some(counter) = f.get_mut(counter) {
                            counter.set(Value::Int(count));
                            count += 1;
                        }
                        pass(m, f)
                    },
                );
                // Items are worth moving only out of a list that is about to go.
                if let (Items::List(list, at), true) = (&mut *items, self.is_specialised)
                    && let all = list.as_slice()
                    && (Rc::strong_count(list) > 1
                        || all.get(taken).is_some_and(|it| it.is_inline()))
                {
                    let (mut next, local) = (taken, self.pattern.local());
                    while let Some(item) = all.get(next) {
                        m.poll(&self.span)?;
                        next += 1;
                        match local {
                            Some(slot) => f[slot].set(item.clone()),
                            None => self.pattern.bind_borrowed(m, f, &item)?,
                        }
                        if !pass(m, f)? {
                            *at = next;
                            break;
                        }
                    }
                    return Ok(());
                }
                while self.bind_next(m, f, items)? && pass(m, f)? {}
                Ok(())
            },
        )
    }

    /// Room in `list` for one item from each pass, unless a template decides how many there are.
    #[inline(always)]
    pub fn reserve(&self, m: &mut Machine, items: &Items, list: &mut List) -> Eval<()> {
        let passes = if self.pattern.is_template() { 0 } else { items.total().unwrap_or(0) };
        if passes > FEW {
            afford::<Value>(passes).map_err(|halt| m.fail(halt.into(), &self.span))?;
            list.reserve(passes);
        }
        Ok(())
    }

    /// Replaces `Items::NONE` with the loop's own, which is much quicker than giving them back.
    /// Unless the loop `may_stop` before its end, endless items are an error.
    #[inline(always)]
    pub fn start(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        may_stop: bool,
        items: &mut Items,
    ) -> Eval<()> {
        let put = |items: &mut Items, found| std::mem::forget(std::mem::replace(items, found));
        let value = match &self.source {
            Source::Counting(ends) => match ends.eval(m, f)? {
                both @ (Value::Int(start), Some(Value::Int(end))) if end < i64::MAX - 1 => {
                    std::mem::forget(both);
                    put(items, Items::Ints(start..end + i64::from(ends.inclusive)));
                    return Ok(());
                }
                (start, end) => ends.range(m, &start, end.as_ref())?,
            },
            Source::Library(call) => match call.call(m, f, Some(items))? {
                Value::Unset => return Ok(()),
                value => value,
            },
            Source::Items(items) => items.eval(m, f)?,
        };
        match value {
            Value::List(list) => put(items, Items::List(list, 0)),
            other => return self.start_otherwise(m, other, may_stop, items),
        }
        Ok(())
    }

    #[inline(never)]
    fn start_otherwise(
        &self,
        m: &mut Machine,
        value: Value,
        may_stop: bool,
        items: &mut Items,
    ) -> Eval<()> {
        let value = match (value, self.stored) {
            (value, Some(_)) if value.is_lazy() => return Err(m.leave(Jump::Decline)),
            (value, _) if self.guarded.is_some() && value.guarded_items().is_some() => {
                m.returned = value;
                return Err(m.leave(Jump::Undecided));
            }
            (Value::Grid(grid), Some(true)) => grid.cells().clone().into(),
            (value, _) => value,
        };
        let must_end = !may_stop && value.is_lazy();
        let started = value.into_items().and_then(|found| {
            *items = found;
            if must_end { items.must_end() } else { Ok(0) }
        });
        started.map(drop).map_err(|fault| m.fail(fault, &self.span))
    }

    /// Where `start` has left with a list of unknown length: binds each item, and has `pass` run
    /// under the guard that it is there.
    #[cold]
    #[inline(never)]
    pub fn over_guarded_items(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        unwind: Unwind,
        pass: &mut dyn FnMut(&mut Machine, &mut Frame, Guard, &Guarded) -> Eval<()>,
    ) -> Eval<Owner> {
        let Some(guarded) = &self.guarded else { return Err(unwind) };
        let (list, owner) = m.undecided(unwind)?;
        for item in list.guarded_items().unwrap_or_default().iter().filter(|it| !it.is_absent()) {
            let (is_there, item) = item.unguarded();
            self.pattern.bind_borrowed(m, f, item)?;
            pass(m, f, (&owner, &owner.truth(is_there), true), guarded)?;
        }
        Ok(owner)
    }

    /// Gives false when there are no more items.
    #[inline(always)]
    pub fn bind_next(&self, m: &mut Machine, f: &mut Frame, items: &mut Items) -> Eval<bool> {
        if let Some(slot) = self.pattern.local() {
            return Ok(self.pull(m, items)?.map(|item| f[slot].set(item)).is_some());
        }
        if self.pattern.is_template() {
            return self.read_next(m, f, items);
        }
        self.take_apart_next(m, f, items)
    }

    /// `bind_next` in a loop that is made for `run`, where this is the item at `index`.
    #[inline(always)]
    pub fn bind_numbered(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        items: &mut Items,
        index: usize,
    ) -> Eval<bool> {
        if let Some(counter) = self.counter.and_then(|slot| f.get_mut(slot)) {
            counter.set(index.into());
        }
        self.bind_next(m, f, items)
    }

    pub fn binds_one_name(&self) -> bool {
        self.pattern.plain_slot().is_some() && self.counter.is_none()
    }

    #[inline(always)]
    fn pull(&self, m: &mut Machine, items: &mut Items) -> Eval<Option<Value>> {
        items.pull().map_err(|fault| m.fail(fault, &self.span))
    }

    #[inline(never)]
    fn take_apart_next(&self, m: &mut Machine, f: &mut Frame, items: &mut Items) -> Eval<bool> {
        m.poll(&self.span)?;
        let bound = match items {
            Items::Rows(rows, _) if self.is_specialised => {
                let make = rows.maker();
                let row = rows.next_row().map_err(|fault| m.fail(fault, &self.span))?;
                row.map(|row| self.pattern.bind_row(m, f, row, make))
            }
            _ if items.gives_entries() && self.pattern.is_pair() && self.is_specialised => {
                let entry = items.pull_entry().map_err(|fault| m.fail(fault, &self.span))?;
                entry.map(|(a, b)| self.pattern.bind_pair(m, f, a, b))
            }
            _ => self.pull(m, items)?.map(|item| self.pattern.bind(m, f, item)),
        };
        Ok(bound.transpose()?.is_some())
    }

    /// A template reads a text as a run of matches, and skips the blank ones among other items.
    #[inline(never)]
    fn read_next(&self, m: &mut Machine, f: &mut Frame, items: &mut Items) -> Eval<bool> {
        if let Items::Text(text, at) = items {
            m.poll(&self.span)?;
            return Template::bind_next(self.pattern.templates(), m, f, text, at);
        }
        while let Some(item) = self.pull(m, items)? {
            if !item.as_str().is_some_and(|text| text.trim_start().is_empty()) {
                return self.pattern.bind(m, f, item).map(|()| true);
            }
        }
        Ok(false)
    }
}

impl Builder<'_> {
    /// For a loop that is made by `Each::run`.
    pub(in crate::eval) fn each<'n>(
        &mut self,
        pattern: &Pattern,
        items: &Node,
        pass: impl IntoIterator<Item = &'n Node> + Clone,
    ) -> Each {
        if let Some((counter, pattern, items)) = self.numbered(pattern, items) {
            return Each { counter: Some(counter), ..self.each_in_turn(pattern, items) };
        }
        let guarded = Some(self.guarded(&items.span, pass).into());
        Each { guarded, ..self.each_in_turn(pattern, items) }
    }

    /// The parts of `(i, pattern) in items.enumerate()`.
    fn numbered<'n>(
        &self,
        pattern: &'n Pattern,
        items: &'n Node,
    ) -> Option<(usize, &'n Pattern, &'n Node)> {
        let (PatternKind::Sequence { items: parts, rest: None }, Kind::CallLibrary { args, .. }) =
            (&pattern.kind, &items.kind)
        else {
            return None;
        };
        let ([number, pattern], [inner]) = (&parts[..], &args[..]) else { return None };
        let counter = self.matcher(number).plain_slot().filter(|_| !self.is_plain)?;
        (items.intrinsic() == Some(Intrinsic::Enumerate) && !pattern.is_template())
            .then_some((counter, pattern, inner))
    }

    /// For a loop that is made by `Each::bind_next`.
    pub(in crate::eval) fn each_in_turn(&mut self, pattern: &Pattern, items: &Node) -> Each {
        let (stored, items) = match &items.kind {
            Kind::Stored { items, as_cells } => (Some(*as_cells), &**items),
            _ => (None, items),
        };
        let source = match &items.kind {
            Kind::Range(bounds) if !self.is_plain => Source::Counting(self.ends(bounds)),
            // The characters of a text would be read by a template as that text.
            _ if !pattern.is_template()
                && let Some(call) = self.items_call(items, true) =>
            {
                Source::Library(Box::new(call))
            }
            _ => Source::Items(self.operand(items)),
        };
        let is_specialised = !self.is_plain && !pattern.is_template();
        Each {
            pattern: self.matcher(pattern),
            source,
            counter: None,
            stored,
            is_specialised,
            in_registers: None,
            guarded: None,
            span: items.span.clone(),
        }
    }
}
