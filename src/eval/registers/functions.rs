//! Functions from ints to an int or a bool, which change nothing but their own variables.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use super::statements::{Block, Exit};
use super::terms::{Part, Term};
use super::{Allocator, OF_FUNCTIONS, Register, Sort, State};
use crate::eval::code::Code;
use crate::eval::{Builder, Frame, Machine};
use crate::ir::{Kind, Node};
use crate::runtime::limits::poll;
use crate::runtime::stack::has_room;
use crate::value::{Target, Value};

#[derive(Default)]
pub struct IntFunction {
    /// Empty until it is known whether there is one.
    body: OnceCell<Option<Body>>,
    /// Whether a call from the general closures tries it. A miss may waste any amount of work, so
    /// it is the last.
    is_open: Cell<bool>,
}

struct Body {
    statements: Block,
    result: Term,
    sort: Sort,
    arity: usize,
    /// Whether it has no statement, and no `return`.
    is_one_term: bool,
    makes_calls: bool,
    has_loop: bool,
}

impl Body {
    fn new(builder: &Builder, body: &Node, sort: Sort) -> Option<Body> {
        let (facts, mut allocator) =
            (&builder.tables[builder.function], Allocator::new(builder, Some(sort))?);
        (!facts.is_step && facts.memo.is_none() && facts.lent().is_empty()).then_some(())?;
        for &argument in &facts.arguments {
            allocator.declare(Some(argument), Sort::Int)?;
        }
        let mut statements = Block::default();
        let result = allocator.result(body, &mut statements)?;
        let is_call = |node: &Node| matches!(node.kind, Kind::CallFn { .. });
        let (makes_calls, has_loop) =
            (body.any(&mut |node| is_call(node)), body.any(&mut Node::is_loop));
        let is_one_term =
            statements.0.is_empty() && !body.any(&mut |node| matches!(node.kind, Kind::Return(_)));
        Some(Body {
            is_one_term,
            statements,
            result,
            sort,
            arity: facts.arguments.len(),
            makes_calls,
            has_loop,
        })
    }

    /// The arguments are in the first registers of the bank.
    #[inline(always)]
    fn run(&self, s: &mut State) -> i64 {
        if self.makes_calls {
            s.m.burn_fuel();
            // After a miss the arguments mean nothing, and may never end a recursion.
            if !(s.exit == Exit::None && has_room(0) && poll().is_ok()) {
                return s.checked(None);
            }
        }
        if self.is_one_term {
            return self.result.get(s);
        }
        self.run_statements(s)
    }

    #[inline(never)]
    fn run_statements(&self, s: &mut State) -> i64 {
        self.statements.run(s);
        let result = if s.exit == Exit::None { self.result.get(s) } else { 0 };
        if s.exit != Exit::Return {
            return result;
        }
        s.exit = Exit::None;
        s[Register::Result]
    }
}

impl IntFunction {
    pub fn define(&self, builder: &Builder, body: &Node) {
        let body =
            Body::new(builder, body, Sort::Int).or_else(|| Body::new(builder, body, Sort::Bool));
        // One expression is as quick where its arguments lie.
        self.is_open.set(body.as_ref().is_some_and(|it| it.makes_calls || !it.is_one_term));
        self.body.get_or_init(|| body);
    }

    /// The result for the arguments at the start of `frame`, if it can tell.
    #[inline(always)]
    pub fn result(&self, m: &Machine, frame: &Frame) -> Option<Value> {
        if self.is_open.get() { self.attempt(m, frame) } else { None }
    }

    #[inline(never)]
    fn attempt(&self, m: &Machine, frame: &Frame) -> Option<Value> {
        // The outermost loop of all has to report its progress.
        let body = self.body.get()?.as_ref().filter(|body| m.in_loop || !body.has_loop)?;
        let mut s = State::new(m);
        for (int, arg) in s.ints[Register::F0 as usize..].iter_mut().zip(frame.get(..body.arity)?) {
            let Value::Int(n) = *arg else {
                self.is_open.set(false);
                return None;
            };
            *int = n;
        }
        let result = body.run(&mut s);
        self.is_open.set(s.exit == Exit::None);
        self.is_open.get().then(|| body.sort.value(result))
    }

    /// The caller needs the first `SAVED` registers of the bank afterwards.
    #[inline(always)]
    fn call<const N: usize, const SAVED: usize>(
        &self,
        args: &[Term; N],
        sort: Sort,
        s: &mut State,
    ) -> i64 {
        let (mut ints, mut saved) = ([0; N], [0; SAVED]);
        for at in 0..N {
            ints[at] = args[at].get(s);
        }
        let Some(Some(body)) = self.body.get() else { return s.checked(None) };
        if body.sort != sort || body.arity != N {
            return s.checked(None);
        }
        for at in 0..SAVED {
            saved[at] = s[OF_FUNCTIONS[at]];
        }
        for at in 0..N {
            s[OF_FUNCTIONS[at]] = ints[at];
        }
        let result = body.run(s);
        for at in 0..SAVED {
            s[OF_FUNCTIONS[at]] = saved[at];
        }
        result
    }
}

fn direct<const N: usize, const SAVED: usize>(code: Rc<Code>, args: [Term; N], sort: Sort) -> Term {
    Term::node(move |s| code.in_registers.call::<N, SAVED>(&args, sort, s))
}

impl Allocator<'_, '_> {
    pub(super) fn call(&mut self, node: &Node, sort: Sort) -> Option<Term> {
        let (Kind::CallFn { args, .. } | Kind::CallValue { args, .. }) = &node.kind else {
            return None;
        };
        match args.len() {
            1 => self.call_with::<1>(node, sort),
            2 => self.call_with::<2>(node, sort),
            3 => self.call_with::<3>(node, sort),
            _ => self.call_with::<4>(node, sort),
        }
    }

    fn call_with<const N: usize>(&mut self, node: &Node, sort: Sort) -> Option<Term> {
        match &node.kind {
            Kind::CallFn { function, args, slots } if slots.iter().copied().eq(0..N) => {
                let (code, args) =
                    (Rc::clone(&self.builder.functions[function.0]), self.ints::<N>(args)?);
                let may_fit = |body: &Option<Body>| body.as_ref().is_some_and(|it| it.sort == sort);
                code.in_registers.body.get().is_none_or(may_fit).then_some(())?;
                Some(match if self.gives.is_some() { self.names.len() } else { 0 } {
                    0 => direct::<N, 0>(code, args, sort),
                    1 => direct::<N, 1>(code, args, sort),
                    2..=4 => direct::<N, 4>(code, args, sort),
                    _ => direct::<N, { OF_FUNCTIONS.len() }>(code, args, sort),
                })
            }
            Kind::CallValue { callee, args, passing } if passing.is_in_order() => {
                let (number, args) = (self.hold(callee.variable()?)?, self.ints::<N>(args)?);
                Some(Term::node(move |s| {
                    if let Some(Value::Function(function)) =
                        s.held.as_ref().and_then(|it| it.values.get(number))
                        && let Target::Script(index) = function.target
                        && let Some(code) = s.m.functions.get(index)
                    {
                        return code.in_registers.call::<N, 0>(&args, sort, s);
                    }
                    s.checked(None)
                }))
            }
            _ => None,
        }
    }
}
