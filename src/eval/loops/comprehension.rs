//! Comprehensions: loops that hand each item to a collection, or to a library function.

use std::rc::Rc;

use super::each::{Each, FEW};
use crate::diagnostic::Span;
use crate::eval::builder::UNCHECKED_DEPTH;
use crate::eval::calls::callback::Callback;
use crate::eval::expr::conditions::Condition;
use crate::eval::expr::control::Statements;
use crate::eval::machine::Jump;
use crate::eval::operand::{Child, Operand};
use crate::eval::solve::Guarded;
use crate::eval::{Builder, Eval, Expr, Frame, Machine, Site, Stmt, Unwind, closure};
use crate::ir::{Clause, Collect, Comprehension, Kind, Node};
use crate::library::{Builtin, Fold, Form};
use crate::runtime::stack::deeper;
use crate::value::{self, Dict, Flow, Items, Set, Sink, Value, unknown};

/// Where the items go. It has a plain tag, which is quicker to match on than a hidden one.
#[repr(u8)]
pub enum Output<'a, 'b> {
    Nowhere,
    List(&'a mut Vec<Value>),
    Set(&'a mut Set),
    Dict(&'a mut Dict),
    Fold(&'a Fold, &'a mut Value, &'a Site),
    Library {
        /// `None` once it wants no more, if the loops must run on all the same.
        sink: Option<&'a mut Sink<'b>>,
        site: &'a Site,
        may_stop: bool,
    },
    /// A worker's results, with keys and values in turn for a dict. It ends at the item that would
    /// make `fold` stop or fail.
    Batch {
        items: &'a mut Vec<Value>,
        fold: Option<Fold>,
        state: &'a mut Value,
    },
}

/// A `for` clause and all that follows it.
pub type Loop = Box<dyn Fn(&mut Machine, &mut Frame, &mut Output) -> Eval<()>>;

/// A clause between one `for` and the next.
enum Filter {
    If(Condition),
    Let(Stmt),
}

/// A `for` clause, and those up to the next.
pub struct Level {
    pub each: Each,
    filters: Vec<Filter>,
    /// The function that is given the items, if it allows an unknown `if`.
    taker: Option<&'static Builtin>,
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
                Filter::If(condition) => match (condition.test)(m, f) {
                    Ok(true) => {}
                    Ok(false) => return Ok(()),
                    Err(unwind) => {
                        let rest = (rest.as_slice(), &*condition.guarded);
                        return self.undecided(m, f, unwind, rest, tail, output);
                    }
                },
                Filter::Let(bind) => bind(m, f)?,
            }
        }
        tail.run(m, f, output)
    }

    /// Runs what follows an unknown `if`, and hands its items on as guarded ones.
    #[cold]
    #[inline(never)]
    fn undecided(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        unwind: Unwind,
        (filters, guarded): (&[Filter], &Guarded),
        tail: &Tail,
        output: &mut Output,
    ) -> Eval<()> {
        let Some(taker) = self.taker else { return Err(m.must_be_decided(unwind, &guarded.span)) };
        let (condition, owner) = m.undecided(unwind)?;
        let rest = |m: &mut Machine, f: &mut Frame| {
            let run = |m: &mut Machine, f: &mut Frame, output: &mut Output| {
                deeper(|| self.pass_from(m, f, filters, tail, output))
            };
            let mut items = Vec::new();
            match taker.fold.filter(|fold| fold.may_stop) {
                // The items of `any` and `all` guard each other.
                Some(fold) => items.push(fold_up(m, f, run, fold, &Site::new(&guarded.span, []))?),
                None => run(m, f, &mut Output::List(&mut items))?,
            }
            Ok(items)
        };
        let items = m.under(f, (&owner, &condition, true), guarded, &rest)?.unwrap_or_default();
        let is_there = owner.claim(&condition).map_err(|fault| m.fail(fault, &guarded.span))?;
        items.iter().try_for_each(|item| {
            output.accept(m, owner.guarded_item(is_there, item), &guarded.span)
        })
    }
}

#[inline(always)]
fn fold_up(
    m: &mut Machine,
    f: &mut Frame,
    run: impl Fn(&mut Machine, &mut Frame, &mut Output) -> Eval<()>,
    fold: Fold,
    site: &Site,
) -> Eval<Value> {
    let mut state = Value::Unset;
    let result = match run(m, f, &mut Output::Fold(&fold, &mut state, site)) {
        Err(_) if m.jump != Jump::StopFeeding => unknown::recover(state, m.suspend()),
        _ => fold.finish(state),
    };
    m.check(result, site)
}

/// What each pass of a `for` clause ends in.
#[repr(u8)]
pub enum Tail {
    Item(Operand, Span),
    Entry(Operand, Operand, Span),
    Statements(Statements),
    Loop(Loop),
}

impl Output<'_, '_> {
    #[inline(always)]
    fn accept(&mut self, m: &mut Machine, item: Value, span: &Span) -> Eval<()> {
        if let (Output::Fold(Fold { adds_ints: true, .. }, Value::Int(total), _), &Value::Int(n)) =
            (&mut *self, &item)
            && let Some(more) = total.checked_add(n)
        {
            *total = more;
            std::mem::forget(item);
            return Ok(());
        }
        match self {
            Output::List(list) => list.push(item),
            Output::Set(set) => drop(set.add(item).map_err(|fault| m.fail(fault, span))?),
            Output::Fold(fold, state, site) => match (fold.step)(state, item) {
                Ok(Flow::Continue) => {}
                Ok(Flow::Stop) => return Err(m.leave(Jump::StopFeeding)),
                Err(fault) => return Err(m.fail_at(fault.argument(0), site)),
            },
            Output::Library { sink: Some(take), site, may_stop } => {
                match take(&mut Callback::new(m, site), item) {
                    Ok(Flow::Continue) => {}
                    Ok(Flow::Stop) if *may_stop => return Err(m.leave(Jump::StopFeeding)),
                    Ok(Flow::Stop) => *self = Output::Library { sink: None, site, may_stop: false },
                    Err(fault) => return Err(m.fail_at(fault, site)),
                }
            }
            Output::Batch { items, fold, state } => {
                let goes_on = fold
                    .is_none_or(|it| matches!((it.step)(state, item.clone()), Ok(Flow::Continue)));
                items.push(item);
                if !goes_on {
                    return Err(m.leave(Jump::StopFeeding));
                }
            }
            Output::Nowhere | Output::Dict(_) | Output::Library { sink: None, .. } => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn accept_entry(&mut self, m: &mut Machine, key: Value, value: Value, span: &Span) -> Eval<()> {
        match self {
            Output::Dict(dict) => {
                return dict.insert(key, value).map_err(|fault| m.fail(fault, span));
            }
            Output::Batch { items, .. } => items.extend([key, value]),
            _ => {}
        }
        Ok(())
    }

    /// Takes what a `Batch` has gathered.
    pub fn gather(&mut self, m: &mut Machine, items: Vec<Value>, span: &Span) -> Eval<()> {
        let mut items = items.into_iter();
        while let Some(item) = items.next() {
            match self {
                Output::Dict(_) => {
                    self.accept_entry(m, item, items.next().unwrap_or_default(), span)?;
                }
                _ => self.accept(m, item, span)?,
            }
        }
        Ok(())
    }

    pub fn fold(&self) -> Option<Fold> {
        if let Output::Fold(fold, ..) = self { Some(**fold) } else { None }
    }

    #[inline(always)]
    pub fn may_stop(&self) -> bool {
        matches!(
            self,
            Output::Library { may_stop: true, .. }
                | Output::Fold(Fold { may_stop: true, .. }, ..)
                | Output::Batch { fold: Some(_), .. }
        )
    }
}

impl Tail {
    #[inline(always)]
    fn run(&self, m: &mut Machine, f: &mut Frame, output: &mut Output) -> Eval<()> {
        match self {
            Tail::Item(item, span) => {
                let item = item.eval(m, f)?;
                output.accept(m, item, span)
            }
            Tail::Entry(key, value, span) => {
                let (key, value) = (key.eval(m, f)?, value.eval(m, f)?);
                output.accept_entry(m, key, value, span)
            }
            Tail::Statements(body) => body.eval(m, f),
            Tail::Loop(inner) => inner(m, f, output),
        }
    }
}

/// A comprehension that is a library function's first argument.
pub struct Stream {
    run: Loop,
    must_finish: bool,
}

impl Stream {
    pub fn feed(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        site: &Site,
        may_stop: bool,
        sink: &mut Sink,
    ) -> value::Result<()> {
        let mut output =
            Output::Library { sink: Some(sink), site, may_stop: may_stop && !self.must_finish };
        match (self.run)(m, f, &mut output) {
            Err(_) if m.jump != Jump::StopFeeding => Err(m.suspend()),
            _ => Ok(()),
        }
    }

    pub fn folded(self, fold: Fold, site: Box<Site>) -> Expr {
        closure(move |m, f| fold_up(m, f, &self.run, fold, &site))
    }

    pub fn collect(&self, m: &mut Machine, f: &mut Frame) -> Eval<Value> {
        collect_list(&self.run, m, f)
    }
}

#[inline(always)]
fn collect_list(run: &Loop, m: &mut Machine, f: &mut Frame) -> Eval<Value> {
    let mut list = Vec::with_capacity(FEW);
    run(m, f, &mut Output::List(&mut list))?;
    Ok(list.into())
}

impl Builder<'_> {
    pub(in crate::eval) fn collection(&mut self, comprehension: &Comprehension) -> Expr {
        let run = self.loops(comprehension, None);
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
            _ => closure(move |m, f| collect_list(&run, m, f)),
        }
    }

    /// `node` as the first of the `args` of a library call, if it is fed to that.
    pub(in crate::eval) fn stream(
        &mut self,
        node: &Node,
        forms: &[Form],
        args: &[Node],
    ) -> Option<Stream> {
        let (Kind::Comprehension(comprehension), true) = (&node.kind, node.is_stream()) else {
            return None;
        };
        let must_finish = comprehension.collect == Collect::WholeStream;
        let taker =
            forms.iter().map(|form| form.builtin).find(|builtin| builtin.takes_guarded_items);
        let taker = taker.filter(|_| args.len() == 1 && !must_finish);
        let mut run = deeper(|| self.loops(comprehension, taker));
        let guarded =
            taker.map(|_| self.guarded(&node.span, [node])).filter(Guarded::may_change_vars);
        if let Some(guarded) = guarded {
            // An unknown item of `any` or `all` leaves a guard on those after it.
            run = Box::new(move |m, f, output| {
                let depth =
                    |m: &Machine| m.solving.last().map(|statement| statement.owner.guard_depth());
                let (before, outcome) = (depth(m), run(m, f, output));
                if depth(m) > before { guarded.refuse_changes(m).and(outcome) } else { outcome }
            });
        }
        Some(Stream { run, must_finish })
    }

    pub(in crate::eval) fn levels(&mut self, comprehension: &Comprehension) -> Vec<Level> {
        let (mut levels, may_stop) = (Vec::<Level>::new(), comprehension.stops_itself());
        for (at, clause) in comprehension.clauses.iter().enumerate() {
            let filter = match clause {
                Clause::For(pattern, items) => {
                    let is_lazy = comprehension.collect == Collect::Lazy;
                    let each = if is_lazy {
                        self.each_in_turn(pattern, items)
                    } else {
                        self.each(pattern, items)
                    };
                    levels.push(Level { each, filters: Vec::new(), taker: None, may_stop });
                    continue;
                }
                Clause::If(condition) => {
                    let rest = comprehension.clauses[at + 1..].iter().map(Clause::node);
                    Filter::If(self.condition(condition, rest.chain([&comprehension.item])))
                }
                Clause::Let(pattern, value) => Filter::Let(self.binding(pattern, value)),
            };
            levels.last_mut().expect("the first clause is a `for`").filters.push(filter);
        }
        levels
    }

    /// Built from the innermost `for` outwards.
    fn loops(&mut self, comprehension: &Comprehension, taker: Option<&'static Builtin>) -> Loop {
        let mut tail = self.item(&comprehension.item, comprehension.collect);
        let (levels, mut item_span) = (self.levels(comprehension), comprehension.item.span.clone());
        if let Tail::Entry(_, _, key_span) = &tail {
            item_span = key_span.clone();
        }
        let count = levels.len();
        for (depth, level) in levels.into_iter().rev().enumerate() {
            let (level, inner) = (Rc::new(Level { taker, ..level }), Rc::new(tail));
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

fn one_loop(level: Rc<Level>, tail: Rc<Tail>) -> Loop {
    let gives_one_each = level.gives_one_each(&tail);
    Box::new(move |m, f, output| {
        let mut items = Items::NONE;
        level.start(m, f, gives_one_each, output, &mut items)?;
        level.each.run(
            m,
            f,
            (&mut items, 0),
            #[inline(always)]
            |m, f| level.pass(m, f, &tail, output).map(|()| true),
        )
    })
}
