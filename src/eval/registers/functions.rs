//! Functions from ints to an int or a bool, which change nothing but their own variables.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use super::statements::{Block, Exit};
use super::terms::{Part, Term};
use super::{Allocator, Register, Sort, State};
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
        Some(Body { statements, result, sort, arity: facts.arguments.len(), makes_calls, has_loop })
    }

    /// The arguments are in the first free registers.
    #[inline(always)]
    fn run(&self, s: &mut State) -> Option<i64> {
        if self.makes_calls {
            s.m.burn_fuel();
            (has_room(0) && poll().is_ok()).then_some(())?;
        }
        self.statements.run(s);
        let result = if s.exit == Exit::None { self.result.get(s) } else { 0 };
        match s.exit {
            Exit::None => Some(result),
            Exit::Return => Some(s[Register::Result]),
            _ => None,
        }
    }
}

impl IntFunction {
    pub fn define(&self, builder: &Builder, body: &Node) {
        let body =
            Body::new(builder, body, Sort::Int).or_else(|| Body::new(builder, body, Sort::Bool));
        // One expression is as quick where its arguments lie.
        self.is_open
            .set(body.as_ref().is_some_and(|it| it.makes_calls || !it.statements.0.is_empty()));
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
        for (int, arg) in s.ints[Register::FIRST_FREE..].iter_mut().zip(frame.get(..body.arity)?) {
            let Value::Int(n) = *arg else {
                self.is_open.set(false);
                return None;
            };
            *int = n;
        }
        let result = body.run(&mut s);
        self.is_open.set(result.is_some());
        result.map(|n| body.sort.value(n))
    }

    #[inline(always)]
    fn call<const N: usize>(&self, args: &[Term; N], sort: Sort, s: &mut State) -> Option<i64> {
        let body = self.body.get()?.as_ref().filter(|body| body.sort == sort && body.arity == N)?;
        let mut callee = State::new(s.m);
        for at in 0..N {
            callee[Register::FREE[at]] = args[at].get(s);
        }
        // After a miss the arguments mean nothing, and may never end a recursion.
        if s.exit == Exit::None { body.run(&mut callee) } else { None }
    }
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
                Some(Term::checked(
                    #[inline(always)]
                    move |s| code.in_registers.call(&args, sort, s),
                ))
            }
            Kind::CallValue { callee, args, passing } if passing.is_in_order() => {
                let (number, args) = (self.hold(callee.variable()?)?, self.ints::<N>(args)?);
                Some(Term::checked(
                    #[inline(always)]
                    move |s| {
                        let Value::Function(function) = s.held.as_ref()?.values.get(number)? else {
                            return None;
                        };
                        let Target::Script(index) = function.target else { return None };
                        s.m.functions.get(index)?.in_registers.call(&args, sort, s)
                    },
                ))
            }
            _ => None,
        }
    }
}
