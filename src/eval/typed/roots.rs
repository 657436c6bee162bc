//! Where a typed tree meets the general closures: as a value, a test or the store of a variable.

use std::cell::Cell;

use super::terms::{Leaf, Term};
use super::{Address, Locals, Part, Typer, arithmetic};
use crate::eval::frames::fill;
use crate::eval::variables::Slot;
use crate::eval::{Builder, Closure, Eval, Expr, Frame, Machine, Stmt, Test, closure};
use crate::ir::{Kind, Node};
use crate::syntax::ast::BinaryOp;
use crate::value::{Borrowed, Value};

/// After this many misses in a row a tree is passed over, until they add up to `FRESH_START`.
const PATIENCE: u32 = 4;
const FRESH_START: u32 = 1024;

/// What is kept beside a typed tree.
pub(super) struct Root<T> {
    misses: Cell<u32>,
    moved: Box<[Address]>,
    general: Closure<T>,
}

impl<T> Root<T> {
    #[inline(always)]
    fn attempt<U>(
        &self,
        (tree, m, f): (&impl Part, &Machine, &Frame),
        take: impl FnOnce(&Value) -> Option<U>,
    ) -> Option<U> {
        if self.misses.get() < PATIENCE
            && let Some(found) = tree.get(m, Borrowed::all(f))
            && let Some(taken) = take(&found)
        {
            self.misses.set(0);
            return Some(taken);
        }
        self.misses.set((self.misses.get() + 1) % FRESH_START);
        None
    }

    /// Lets go of the variables that have had their last use.
    #[inline(always)]
    fn finish(&self, m: &mut Machine, f: &mut Frame, result: T) -> Eval<T> {
        #[inline(never)]
        fn release<T>(moved: &[Address], m: &mut Machine, f: &mut Frame, result: T) -> Eval<T> {
            for at in moved {
                at.place(m, f).into_iter().for_each(|value| value.moved().discard());
            }
            Ok(result)
        }
        if self.moved.iter().all(|at| at.place(m, f).is_none_or(|value| value.is_inline())) {
            return Ok(result);
        }
        release(&self.moved, m, f, result)
    }
}

#[inline(always)]
fn owned(found: &Value) -> Option<Value> {
    (!found.is_vacant()).then(|| found.clone())
}

/// A typed node. At the root it is built into the closure that uses it, which saves a call.
///
/// Each of those first has a glance, which calls nothing. A closure that needs no stack frame costs
/// half as much.
pub(super) trait Tree {
    fn run<'a>(&'a self, m: &'a Machine, f: &Locals<'a>) -> Option<Borrowed<'a>>;

    fn into_expr(self: Box<Self>, root: Root<Value>) -> Expr;

    fn into_test(self: Box<Self>, root: Root<bool>) -> Test;

    fn into_store(self: Box<Self>, root: Root<()>, at: Address) -> Stmt;
}

impl<T: Part> Tree for T {
    fn run<'a>(&'a self, m: &'a Machine, f: &Locals<'a>) -> Option<Borrowed<'a>> {
        self.get(m, f)
    }

    fn into_expr(self: Box<Self>, root: Root<Value>) -> Expr {
        #[inline(never)]
        fn in_full(
            (tree, root): &(impl Part, Root<Value>),
            m: &mut Machine,
            f: &mut Frame,
        ) -> Eval<Value> {
            match root.attempt((tree, m, f), owned) {
                Some(value) => root.finish(m, f, value),
                None => (root.general)(m, f),
            }
        }
        let both = (*self, root);
        closure(move |m, f| match both.0.glance(m, Borrowed::all(f)) {
            Some(value) => Ok(value),
            None => in_full(&both, m, f),
        })
    }

    fn into_test(self: Box<Self>, root: Root<bool>) -> Test {
        #[inline(never)]
        fn in_full(
            (tree, root): &(impl Part, Root<bool>),
            m: &mut Machine,
            f: &mut Frame,
        ) -> Eval<bool> {
            match root.attempt((tree, m, f), Value::as_bool) {
                Some(holds) => root.finish(m, f, holds),
                None => (root.general)(m, f),
            }
        }
        let both = (*self, root);
        closure(move |m, f| match both.0.glance_at_test(m, Borrowed::all(f)) {
            Some(holds) => Ok(holds),
            None => in_full(&both, m, f),
        })
    }

    fn into_store(self: Box<Self>, root: Root<()>, at: Address) -> Stmt {
        #[inline(always)]
        fn store(at: &Address, m: &mut Machine, f: &mut Frame, value: Value) -> Eval<()> {
            #[inline(never)]
            fn replace(old: &mut Value, value: Value) -> Eval<()> {
                old.set(value);
                Ok(())
            }
            match at.place(m, f) {
                Some(old) if old.is_inline() => fill(old, value),
                Some(old) => return replace(old, value),
                None => std::mem::forget(value),
            }
            Ok(())
        }
        #[inline(never)]
        fn in_full(
            (tree, root, at): &(impl Part, Root<()>, Address),
            m: &mut Machine,
            f: &mut Frame,
        ) -> Eval<()> {
            let Some(value) = root.attempt((tree, m, f), owned) else {
                return (root.general)(m, f);
            };
            let value = std::mem::ManuallyDrop::new(value);
            root.finish(m, f, ())?;
            store(at, m, f, std::mem::ManuallyDrop::into_inner(value))
        }
        let all = (*self, root, at);
        closure(move |m, f| match all.0.glance(m, Borrowed::all(f)) {
            Some(value) => store(&all.2, m, f, value),
            None => in_full(&all, m, f),
        })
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
    root(term.into_tree(), Root { misses: Cell::new(0), moved: typer.moved.into(), general })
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
