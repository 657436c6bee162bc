//! `while`, and the `for` of both statements and comprehensions.

use std::rc::Rc;

use super::calls::{eval_into, with_frame};
use super::literals::Ends;
use super::machine::Jump;
use super::operand::{Child, NOWHERE, Operand};
use super::patterns::Matcher;
use super::patterns::template::Template;
use super::{Builder, Eval, Frame, Machine, Site, Stmt, closure};
use crate::diagnostic::Span;
use crate::ir::{Kind, Node, Pattern, PatternKind};
use crate::library::{Args, OneByOne};
use crate::runtime::limits::afford;
use crate::runtime::progress;
use crate::value::{Items, Range, Value};

pub const NO_ITEMS: Items = Items::Ints(0..0);

/// How many items a comprehension's list has room for from the start.
pub const FEW: usize = 4;

/// `for pattern in items`
pub struct Each {
    pattern: Matcher,
    source: Source,
    /// For `(i, pattern) in items.enumerate()`, the slot of `i`; `NOWHERE` if it is `_`.
    counter: Option<usize>,
    /// The slots to empty at the end, or the last item would be copied when it is next changed.
    bound: Vec<usize>,
    span: Span,
}

enum Source {
    /// A range written out, which need not be built.
    Counting(Ends),
    /// A library function that can give its items one by one.
    Library(Box<LazyCall>),
    Items(Operand),
}

struct LazyCall {
    items: OneByOne,
    args: Box<[Operand]>,
    site: Box<Site>,
}

impl LazyCall {
    #[inline(never)]
    fn items(&self, m: &mut Machine, f: &mut Frame) -> Eval<Items> {
        with_frame(self.args.len(), |args| {
            eval_into(args, &self.args, m, f)?;
            m.check((self.items)(&mut Args(args)), &self.site)
        })
    }
}

impl Machine {
    /// Runs a loop of `total` passes (0 if unknown), telling it whether to report its progress.
    #[inline(always)]
    fn looping(
        &mut self,
        total: usize,
        run: impl FnOnce(&mut Machine, bool) -> Eval<()>,
    ) -> Eval<()> {
        let is_outermost = !std::mem::replace(&mut self.in_loop, true);
        if is_outermost {
            progress::start(total);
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
    /// Runs `pass` for each item until it gives false.
    #[inline(always)]
    pub fn run(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        items: &mut Items,
        mut pass: impl FnMut(&mut Machine, &mut Frame) -> Eval<bool>,
    ) -> Eval<()> {
        let total = if m.in_loop { 0 } else { items.total().unwrap_or(0) };
        let outcome = m.looping(
            total,
            #[inline(always)]
            |m, is_outermost| {
                let mut pass = inlined(
                    #[inline(always)]
                    |m, f| {
                        m.poll(&self.span)?;
                        if is_outermost {
                            progress::advance();
                        }
                        pass(m, f)
                    },
                );
                if let (Items::Ints(ints), Some(slot), None) =
                    (&*items, self.pattern.local(), self.counter)
                {
                    for n in ints.clone() {
                        f[slot].set(Value::Int(n));
                        if !pass(m, f)? {
                            break;
                        }
                    }
                    return Ok(());
                }
                let (counter, mut count) = (self.counter.unwrap_or(NOWHERE), 0);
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
                if let Items::List(list, _) = items
                    && (Rc::strong_count(list) > 1 || list.first().is_some_and(Value::is_inline))
                    && !self.pattern.is_template()
                {
                    for item in list.iter() {
                        match self.pattern.local() {
                            Some(slot) => f[slot].set(item.clone()),
                            None => self.pattern.bind_borrowed(m, f, item)?,
                        }
                        if !pass(m, f)? {
                            break;
                        }
                    }
                    return Ok(());
                }
                while self.bind_next(m, f, items)? && pass(m, f)? {}
                Ok(())
            },
        );
        self.bound.iter().for_each(|&slot| f[slot].set(Value::Unset));
        outcome
    }

    /// Room in `list` for one item from each pass, unless a template decides how many there are.
    #[inline(always)]
    pub fn reserve(&self, m: &mut Machine, items: &Items, list: &mut Vec<Value>) -> Eval<()> {
        let passes = if self.pattern.is_template() { 0 } else { items.total().unwrap_or(0) };
        if passes > FEW {
            afford::<Value>(passes).map_err(|halt| m.fail(halt.into(), &self.span))?;
        }
        list.reserve(passes);
        Ok(())
    }

    /// Replaces `NO_ITEMS` with the loop's own, which is much quicker than giving them back.
    /// Unless the loop `may_stop` before its end, an endless range is an error.
    #[inline(always)]
    pub fn start(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        may_stop: bool,
        items: &mut Items,
    ) -> Eval<()> {
        let mut put = |found| std::mem::forget(std::mem::replace(items, found));
        let value = match &self.source {
            Source::Counting(ends) => match ends.eval(m, f)? {
                both @ (Value::Int(start), Some(Value::Int(end))) if end < i64::MAX => {
                    std::mem::forget(both);
                    put(Items::Ints(start..end + i64::from(ends.inclusive)));
                    return Ok(());
                }
                (start, end) => ends.range(m, &start, end.as_ref())?,
            },
            Source::Library(call) => return call.items(m, f).map(put),
            Source::Items(items) => items.eval(m, f)?,
        };
        match value {
            Value::List(list) => put(Items::List(list, 0)),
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
        *items = value.into_items().map_err(|fault| m.fail(fault, &self.span))?;
        let must_end = !may_stop || self.counter.is_some();
        if must_end && matches!(items, Items::Range(range) if range.end.is_none()) {
            return Err(m.fail(Range::endless(), &self.span));
        }
        Ok(())
    }

    /// Gives false when there are no more items.
    #[inline(always)]
    fn bind_next(&self, m: &mut Machine, f: &mut Frame, items: &mut Items) -> Eval<bool> {
        if let Some(slot) = self.pattern.local() {
            return Ok(items.next().map(|item| f[slot].set(item)).is_some());
        }
        if self.pattern.is_template() {
            return self.read_next(m, f, items);
        }
        self.take_apart_next(m, f, items)
    }

    #[inline(never)]
    fn take_apart_next(&self, m: &mut Machine, f: &mut Frame, items: &mut Items) -> Eval<bool> {
        let bound = match items {
            Items::Rows(rows, _) => {
                let make = rows.maker();
                rows.next_row().map(|row| self.pattern.bind_row(m, f, row, make))
            }
            _ if items.gives_entries() && self.pattern.is_pair() => {
                items.next_entry().map(|(a, b)| self.pattern.bind_pair(m, f, a, b))
            }
            _ => items.next().map(|item| self.pattern.bind(m, f, item)),
        };
        Ok(bound.transpose()?.is_some())
    }

    /// A template reads a text as a run of matches, and skips the blank ones among other items.
    #[inline(never)]
    fn read_next(&self, m: &mut Machine, f: &mut Frame, items: &mut Items) -> Eval<bool> {
        if let Items::Text(text, at) = items {
            return Template::bind_next(self.pattern.templates(), m, f, text, at);
        }
        let is_blank =
            |item: &Value| item.as_str().is_some_and(|text| text.trim_start().is_empty());
        items
            .find(|item| !is_blank(item))
            .map_or(Ok(false), |item| self.pattern.bind(m, f, item).map(|()| true))
    }
}

/// Whether a loop goes on after a pass of its body.
#[inline(always)]
fn goes_on(m: &Machine, pass: Eval<()>) -> Eval<bool> {
    match pass {
        Ok(()) => Ok(true),
        Err(_) if m.jump == Jump::Continue => Ok(true),
        Err(_) if m.jump == Jump::Break => Ok(false),
        Err(unwind) => Err(unwind),
    }
}

impl Builder<'_> {
    /// `lets` are the patterns that each pass binds as well.
    pub(super) fn each(&mut self, pattern: &Pattern, items: &Node, lets: &[&Pattern]) -> Each {
        let mut each = match self.numbered(pattern, items) {
            Some((counter, pattern, items)) => {
                Each { counter: Some(counter), ..self.plain_each(pattern, items) }
            }
            None => self.plain_each(pattern, items),
        };
        let holds_items = !matches!(each.source, Source::Counting(_));
        for pattern in lets.iter().copied().chain(holds_items.then_some(pattern)) {
            // A changing variable may be one that the loop replaces and leaves as its result.
            pattern.each_var(&mut |var| {
                each.bound.extend((!self.tables[var].mutable).then(|| self.frame_index(var)));
            });
        }
        each
    }

    /// The parts of `(i, pattern) in items.enumerate()`.
    fn numbered<'n>(
        &self,
        pattern: &'n Pattern,
        items: &'n Node,
    ) -> Option<(usize, &'n Pattern, &'n Node)> {
        let (PatternKind::Sequence { items: parts, rest: None }, Kind::CallLibrary { forms, args }) =
            (&pattern.kind, &items.kind)
        else {
            return None;
        };
        let ([number, pattern], [items]) = (&parts[..], &args[..]) else { return None };
        let counter = self.matcher(number).plain_slot()?;
        (forms[0].builtin.name == "enumerate" && !items.is_stream() && !pattern.is_template())
            .then_some((counter, pattern, items))
    }

    fn plain_each(&mut self, pattern: &Pattern, items: &Node) -> Each {
        let source = match &items.kind {
            Kind::Range(bounds) => Source::Counting(self.ends(bounds)),
            Kind::CallLibrary { args, .. }
                if let Some(one_by_one) = items.one_by_one().filter(|_| !pattern.is_template()) =>
            {
                let site = Site::new(&items.span, args.iter().map(|arg| &arg.span));
                Source::Library(Box::new(LazyCall {
                    items: one_by_one,
                    args: self.operands(args),
                    site,
                }))
            }
            _ => Source::Items(self.operand(items)),
        };
        Each {
            pattern: self.matcher(pattern),
            source,
            counter: None,
            bound: Vec::new(),
            span: items.span.clone(),
        }
    }

    pub(super) fn for_loop(&mut self, pattern: &Pattern, items: &Node, body: &Node) -> Stmt {
        let (each, body) = (self.each(pattern, items, &[]), self.body(body));
        closure(move |m, f| {
            let mut items = NO_ITEMS;
            each.start(m, f, true, &mut items)?;
            each.run(
                m,
                f,
                &mut items,
                #[inline(always)]
                |m, f| {
                    let pass = body.eval(m, f);
                    goes_on(m, pass)
                },
            )
        })
    }

    pub(super) fn while_loop(&mut self, condition: &Node, body: &Node, span: &Span) -> Stmt {
        let head = span.part(0..condition.span.range().end.saturating_sub(span.range().start));
        let (condition, body) = (self.test(condition), self.body(body));
        closure(move |m, f| {
            m.looping(0, |m, _| {
                while condition(m, f)? {
                    m.poll(&head)?;
                    let pass = body.eval(m, f);
                    if !goes_on(m, pass)? {
                        break;
                    }
                }
                Ok(())
            })
        })
    }
}
