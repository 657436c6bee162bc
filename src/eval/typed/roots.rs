//! Where a typed tree meets the general closures: as a value, a test or the store of a variable.

use std::cell::Cell;

use super::terms::{Leaf, Term};
use super::{Address, Part, Typer, arithmetic};
use crate::eval::frames::fill;
use crate::eval::variables::Slot;
use crate::eval::{Builder, Closure, Eval, Expr, Frame, Machine, Stmt, Test, closure};
use crate::ir::{Kind, Node};
use crate::syntax::ast::BinaryOp;
use crate::value::{Borrowed, Value};

/// Stops trying a quick way that keeps missing, but for a few tries now and then.
#[derive(Default)]
pub struct Patience {
    misses: Cell<u32>,
}

impl Patience {
    const TRIES: u32 = 4;
    const FRESH_START: u32 = 1024;

    #[inline(always)]
    pub fn attempt<T>(&self, run: impl FnOnce() -> Option<T>) -> Option<T> {
        if self.misses.get() < Patience::TRIES
            && let Some(found) = run()
        {
            self.misses.set(0);
            return Some(found);
        }
        self.misses.set((self.misses.get() + 1) % Patience::FRESH_START);
        None
    }
}

/// What is kept beside a typed tree.
pub(super) struct Root<T> {
    patience: Patience,
    moved: Box<[Address]>,
    general: Closure<T>,
}

/// What a root does with the value of its tree.
trait Use: 'static {
    type Found;
    type Result: 'static;

    fn glance(tree: &impl Part, m: &Machine, f: &Frame) -> Option<Self::Found>;

    fn keep(value: &Value) -> Option<Self::Found>;

    fn finish(&self, m: &mut Machine, f: &mut Frame, found: Self::Found) -> Eval<Self::Result>;
}

struct AsValue;
struct AsTest;

impl Use for AsValue {
    type Found = Value;
    type Result = Value;

    #[inline(always)]
    fn glance(tree: &impl Part, m: &Machine, f: &Frame) -> Option<Value> {
        tree.glance(m, f)
    }

    #[inline(always)]
    fn keep(value: &Value) -> Option<Value> {
        (!value.is_vacant()).then(|| value.clone())
    }

    #[inline(always)]
    fn finish(&self, _: &mut Machine, _: &mut Frame, value: Value) -> Eval<Value> {
        Ok(value)
    }
}

impl Use for AsTest {
    type Found = bool;
    type Result = bool;

    #[inline(always)]
    fn glance(tree: &impl Part, m: &Machine, f: &Frame) -> Option<bool> {
        tree.glance_at_test(m, f)
    }

    #[inline(always)]
    fn keep(value: &Value) -> Option<bool> {
        value.as_bool()
    }

    #[inline(always)]
    fn finish(&self, _: &mut Machine, _: &mut Frame, holds: bool) -> Eval<bool> {
        Ok(holds)
    }
}

/// It is stored there.
impl Use for Address {
    type Found = Value;
    type Result = ();

    #[inline(always)]
    fn glance(tree: &impl Part, m: &Machine, f: &Frame) -> Option<Value> {
        tree.glance(m, f)
    }

    #[inline(always)]
    fn keep(value: &Value) -> Option<Value> {
        AsValue::keep(value)
    }

    #[inline(always)]
    fn finish(&self, m: &mut Machine, f: &mut Frame, value: Value) -> Eval<()> {
        #[inline(never)]
        fn replace(old: &mut Value, value: Value) -> Eval<()> {
            old.set(value);
            Ok(())
        }
        match self.place(m, f) {
            Some(old) if old.is_inline() => fill(old, value),
            Some(old) => return replace(old, value),
            None => std::mem::forget(value),
        }
        Ok(())
    }
}

impl<T: 'static> Root<T> {
    /// Lets go of the variables that have had their last use.
    #[inline(never)]
    fn release<U: Use<Result = T>>(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        used: &U,
        found: U::Found,
    ) -> Eval<T> {
        for at in &self.moved {
            at.place(m, f).into_iter().for_each(|value| value.moved().discard());
        }
        used.finish(m, f, found)
    }

    #[inline(always)]
    fn run<U: Use<Result = T>>(
        &self,
        tree: &impl Part,
        used: &U,
        m: &mut Machine,
        f: &mut Frame,
    ) -> Eval<T> {
        let found = self.patience.attempt(
            #[inline(always)]
            || U::keep(&*tree.get(m, f)?),
        );
        let Some(found) = found else { return (self.general)(m, f) };
        if self.moved.iter().all(|at| at.place(m, f).is_none_or(|value| value.is_inline())) {
            return used.finish(m, f, found);
        }
        self.release(m, f, used, found)
    }

    /// A glance calls nothing, and a closure that needs no stack frame costs half as much.
    fn into_closure<P: Part, U: Use<Result = T>>(self, tree: P, used: U) -> Closure<T> {
        #[inline(never)]
        fn apart<U: Use>(
            all: &(Root<U::Result>, impl Part, U),
            m: &mut Machine,
            f: &mut Frame,
        ) -> Eval<U::Result> {
            all.0.run(&all.1, &all.2, m, f)
        }
        let all = (self, tree, used);
        if !P::GLANCES {
            return closure(move |m, f| all.0.run(&all.1, &all.2, m, f));
        }
        closure(move |m, f| match U::glance(&all.1, m, f) {
            Some(found) => all.2.finish(m, f, found),
            None => apart(&all, m, f),
        })
    }
}

/// A typed node. At the root it is built into the closure that uses it, which saves a call.
pub(super) trait Tree {
    fn run<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<Borrowed<'a>>;

    fn into_expr(self: Box<Self>, root: Root<Value>) -> Expr;

    fn into_test(self: Box<Self>, root: Root<bool>) -> Test;

    fn into_store(self: Box<Self>, root: Root<()>, at: Address) -> Stmt;
}

impl<T: Part> Tree for T {
    fn run<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<Borrowed<'a>> {
        self.get(m, f)
    }

    fn into_expr(self: Box<Self>, root: Root<Value>) -> Expr {
        root.into_closure(*self, AsValue)
    }

    fn into_test(self: Box<Self>, root: Root<bool>) -> Test {
        root.into_closure(*self, AsTest)
    }

    fn into_store(self: Box<Self>, root: Root<()>, at: Address) -> Stmt {
        root.into_closure(*self, at)
    }
}

/// `general`, with a typed tree before it if `build` finds one.
fn rooted<T>(
    (builder, node, general): (&Builder, &Node, Closure<T>),
    build: impl FnOnce(&mut Typer) -> Option<Term>,
    root: impl FnOnce(Box<dyn Tree>, Root<T>) -> Closure<T>,
) -> Closure<T> {
    // `--profile` could not tell apart the lines of one tree.
    let is_one_line = || builder.profiled.is_none() || !node.span.text().contains('\n');
    let Some(mut typer) = Typer::new(builder).filter(|_| is_one_line()) else { return general };
    let Some(term) = build(&mut typer) else { return general };
    root(
        term.into_tree(),
        Root { patience: Patience::default(), moved: typer.moved.into(), general },
    )
}

pub fn typed_expr(builder: &Builder, node: &Node, general: Expr) -> Expr {
    if node.is_leaf() {
        return general;
    }
    rooted((builder, node, general), |typer| typer.term(node), Tree::into_expr)
}

pub fn typed_test(builder: &Builder, node: &Node, general: Test) -> Test {
    rooted((builder, node, general), |typer| typer.scalar(node), Tree::into_test)
}

pub fn typed_assignment(builder: &Builder, node: &Node, general: Stmt) -> Stmt {
    match &node.kind {
        Kind::Assign { place, op, value } if place.path.is_empty() => {
            typed_store(builder, (builder.slot(place.var), *op, value), general)
        }
        _ => general,
    }
}

/// For filling a whole variable, with the operator of `+=` or its like.
pub fn typed_store(
    builder: &Builder,
    (slot, op, value): (Slot, Option<BinaryOp>, &Node),
    general: Stmt,
) -> Stmt {
    // A function may find a global without a value, which only reading it would show.
    let may_store = match slot {
        Slot::Local(_) => true,
        Slot::Global(_) => op.is_some() || builder.tables[builder.function].is_step,
        Slot::Shared(_) => false,
    };
    let term = |typer: &mut Typer| match op {
        _ if !may_store => None,
        Some(op) => {
            Some(arithmetic::binary(op, Leaf::variable(slot.into()).into(), typer.scalar(value)?))
        }
        None => typer.term(value),
    };
    rooted((builder, value, general), term, |tree, root| tree.into_store(root, slot.into()))
}
