//! `while`, and the `for` of both statements and comprehensions.

use super::literals::{Ends, eval_all};
use super::machine::Jump;
use super::operand::{Child, Operand};
use super::patterns::Matcher;
use super::template::Template;
use super::{Builder, Eval, Frame, Machine, Site, Stmt, closure, progress};
use crate::diagnostic::Span;
use crate::engine::limits::afford;
use crate::library::Args;
use crate::resolve::tree::{Kind, Node, Pattern};
use crate::value::{self, Items, Range, Value};

/// `for pattern in items`
pub struct Each {
    pattern: Matcher,
    source: Source,
    span: Span,
}

enum Source {
    /// A range written out, which need not be built.
    Counting(Ends),
    /// `items.enumerate()`, whose list need not be built.
    Numbered(Operand),
    /// A library function that can give its items one by one.
    Library(Box<LazyCall>),
    Items(Operand),
}

struct LazyCall {
    items: fn(&mut Args) -> value::Result<Items>,
    args: Box<[Operand]>,
    site: Box<Site>,
}

impl LazyCall {
    #[inline(never)]
    fn items(&self, m: &mut Machine, f: &mut Frame) -> Eval<Items> {
        let mut args = eval_all(&self.args, m, f)?;
        m.check((self.items)(&mut Args(&mut args)), &self.site)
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
        mut items: Items,
        mut pass: impl FnMut(&mut Machine, &mut Frame) -> Eval<bool>,
    ) -> Eval<()> {
        let is_numbered = matches!(self.source, Source::Numbered(_));
        let total = if m.in_loop { 0 } else { items.total().unwrap_or(0) };
        m.looping(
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
                if let (Items::Ints(ints), Some(slot), false) =
                    (&items, self.pattern.local(), is_numbered)
                {
                    for n in ints.clone() {
                        f[slot].set(Value::Int(n));
                        if !pass(m, f)? {
                            break;
                        }
                    }
                    return Ok(());
                }
                let mut count = 0;
                while self.bind_next(m, f, &mut items, is_numbered.then_some(count))? && pass(m, f)?
                {
                    count += 1;
                }
                Ok(())
            },
        )
    }

    /// Room in `list` for one item from each pass, unless a template decides how many there are.
    pub fn reserve(&self, m: &mut Machine, items: &Items, list: &mut Vec<Value>) -> Eval<()> {
        let passes = items.total().filter(|_| self.pattern.template().is_none()).unwrap_or(0);
        afford::<Value>(passes).map_err(|halt| m.fail(halt.into(), &self.span))?;
        list.reserve(passes);
        Ok(())
    }

    /// Unless the loop `may_stop` before its end, an endless range is an error.
    #[inline(always)]
    pub fn items(&self, m: &mut Machine, f: &mut Frame, may_stop: bool) -> Eval<Items> {
        let (value, may_stop) = match &self.source {
            Source::Counting(ends) => match ends.eval(m, f)? {
                (Value::Int(start), Some(Value::Int(end))) if end < i64::MAX => {
                    return Ok(Items::Ints(start..end + i64::from(ends.inclusive)));
                }
                (start, end) => (ends.range(m, &start, end.as_ref())?, may_stop),
            },
            Source::Library(call) => return call.items(m, f),
            Source::Numbered(items) => (items.eval(m, f)?, false),
            Source::Items(items) => (items.eval(m, f)?, may_stop),
        };
        match value.into_items() {
            Ok(Items::Range(range)) if !may_stop && range.end.is_none() => {
                Err(m.fail(Range::endless(), &self.span))
            }
            Ok(items) => Ok(items),
            Err(fault) => Err(m.fail(fault, &self.span)),
        }
    }

    /// Gives false when there are no more items.
    #[inline(always)]
    fn bind_next(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        items: &mut Items,
        number: Option<i64>,
    ) -> Eval<bool> {
        match (self.pattern.local(), number) {
            (Some(slot), None) => Ok(items.next().map(|item| f[slot].set(item)).is_some()),
            (None, None)
                if let Items::List(..) | Items::Owned(_) | Items::Set(..) = items
                    && self.pattern.template().is_none() =>
            {
                match items.next() {
                    Some(item) => self.pattern.bind(m, f, item).map(|()| true),
                    None => Ok(false),
                }
            }
            _ => self.take_apart_next(m, f, items, number),
        }
    }

    #[inline(never)]
    fn take_apart_next(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        items: &mut Items,
        number: Option<i64>,
    ) -> Eval<bool> {
        if let (Some(template), None) = (self.pattern.template(), number) {
            return self.read_next(m, f, items, template);
        }
        let entry = match number {
            Some(number) => items.next().map(|item| (Value::Int(number), item)),
            None if items.gives_entries() && self.pattern.is_pair() => items.next_entry(),
            None => {
                return items
                    .next()
                    .map_or(Ok(false), |item| self.pattern.bind(m, f, item).map(|()| true));
            }
        };
        entry.map_or(Ok(false), |(first, second)| {
            self.pattern.bind_pair(m, f, first, second).map(|()| true)
        })
    }

    /// A template reads a text as a run of matches, and skips the blank ones among other items.
    fn read_next(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        items: &mut Items,
        template: &Template,
    ) -> Eval<bool> {
        if let Items::Text(text, at) = items {
            return template.bind_next(m, f, text, at);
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
    pub(super) fn each(&mut self, pattern: &Pattern, items: &Node) -> Each {
        let source = match &items.kind {
            Kind::Range(bounds) => Source::Counting(self.ends(bounds)),
            Kind::CallLibrary { forms, args }
                if forms[0].builtin.name == "enumerate"
                    && args.len() == 1
                    && !args[0].is_stream() =>
            {
                Source::Numbered(self.operand(&args[0]))
            }
            Kind::CallLibrary { forms, args }
                if let [form] = &forms[..]
                    && let Some(one_by_one) = form.builtin.one_by_one
                    && form.is_in_order
                    && form.width == args.len() =>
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
        Each { pattern: self.matcher(pattern), source, span: items.span.clone() }
    }

    pub(super) fn for_loop(&mut self, pattern: &Pattern, items: &Node, body: &Node) -> Stmt {
        let (each, body) = (self.each(pattern, items), self.body(body));
        closure(move |m, f| {
            let items = each.items(m, f, true)?;
            each.run(
                m,
                f,
                items,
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
