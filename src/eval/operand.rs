//! The children of a node. A variable or a constant is read on the spot, without a call.

use super::variables::{Slot, Variable};
use super::{Builder, Closure, Eval, Expr, Frame, Machine, closure};
use crate::resolve::tree::{Kind, Node};
use crate::value::Value;

/// Something that a node evaluates.
pub trait Child<T>: 'static {
    fn eval(&self, m: &mut Machine, f: &mut Frame) -> Eval<T>;
}

impl<T: 'static> Child<T> for Closure<T> {
    #[inline(always)]
    fn eval(&self, m: &mut Machine, f: &mut Frame) -> Eval<T> {
        self(m, f)
    }
}

/// A child whose shape is tested each time it runs.
pub enum Operand {
    Node(Expr),
    Local(usize),
    /// The last use of a local.
    Moved(usize),
    Const(Value),
    Global(usize, Box<Variable>),
    Shared(Box<Variable>),
}

impl Child<Value> for Operand {
    #[inline(always)]
    fn eval(&self, m: &mut Machine, f: &mut Frame) -> Eval<Value> {
        if let Operand::Node(node) = self {
            return node(m, f);
        }
        match self {
            Operand::Node(node) => node(m, f),
            Operand::Local(slot) => Ok(f[*slot].clone()),
            Operand::Moved(slot) => Ok(f[*slot].take()),
            Operand::Const(value) => Ok(value.clone()),
            Operand::Global(slot, variable)
                if !(variable.is_last_use || m.globals[*slot].is_unset()) =>
            {
                Ok(m.globals[*slot].clone())
            }
            Operand::Global(_, variable) | Operand::Shared(variable) => variable.fetch(m, f),
        }
    }
}

impl Operand {
    pub fn into_expr(self) -> Expr {
        match self {
            Operand::Node(node) => node,
            Operand::Const(value) => closure(move |_, _| Ok(value.clone())),
            Operand::Local(slot) => closure(move |_, f| Ok(f[slot].clone())),
            Operand::Moved(slot) => closure(move |_, f| Ok(f[slot].take())),
            other => closure(move |m, f| other.eval(m, f)),
        }
    }

    /// Its value, if it is a variable or a constant that holds a machine int.
    #[inline(always)]
    pub fn peek_int(&self, m: &Machine, f: &Frame) -> Option<i64> {
        let value = match self {
            Operand::Local(slot) | Operand::Moved(slot) => &f[*slot],
            Operand::Const(value) => value,
            Operand::Global(slot, _) => &m.globals[*slot],
            Operand::Node(_) | Operand::Shared(_) => return None,
        };
        if let Value::Int(n) = value { Some(*n) } else { None }
    }

    /// Looks at the value, without taking a reference to a variable's.
    #[inline(always)]
    pub fn look<T>(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        look: impl FnOnce(&Value) -> T,
    ) -> Eval<T> {
        let mut owned = std::mem::ManuallyDrop::new(Value::Unset);
        let value = match self {
            Operand::Local(slot) => &f[*slot],
            Operand::Const(value) => value,
            Operand::Global(slot, _) if !m.globals[*slot].is_unset() => &m.globals[*slot],
            _ => {
                *owned = self.eval(m, f)?;
                &*owned
            }
        };
        let seen = look(value);
        std::mem::ManuallyDrop::into_inner(owned).discard();
        Ok(seen)
    }
}

/// A child whose shape is fixed in its parent's type, for the nodes that run most.
pub trait Fixed: Child<Value> {
    /// Whether `peek` gives its value.
    const IS_LEAF: bool = true;

    /// The value where it lies; `Unset` for a global that has none yet.
    fn peek<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> &'a Value;

    #[inline(always)]
    fn peek_int(&self, m: &Machine, f: &Frame) -> Option<i64> {
        if let Value::Int(n) = self.peek(m, f) { Some(*n) } else { None }
    }
}

pub struct Local(pub usize, pub bool);
pub struct Global(pub usize, pub Box<Variable>);
pub struct Int(pub i64, pub Value);

impl Child<Value> for Local {
    #[inline(always)]
    fn eval(&self, _: &mut Machine, f: &mut Frame) -> Eval<Value> {
        let Local(slot, is_last_use) = *self;
        Ok(match &mut f[slot] {
            Value::Int(n) => Value::Int(*n),
            value if is_last_use => value.take(),
            value => value.clone(),
        })
    }
}

impl Fixed for Local {
    #[inline(always)]
    fn peek<'a>(&'a self, _: &'a Machine, f: &'a Frame) -> &'a Value {
        &f[self.0]
    }
}

impl Child<Value> for Global {
    #[inline(always)]
    fn eval(&self, m: &mut Machine, f: &mut Frame) -> Eval<Value> {
        if let Value::Int(n) = m.globals[self.0] { Ok(Value::Int(n)) } else { self.1.fetch(m, f) }
    }
}

impl Fixed for Global {
    #[inline(always)]
    fn peek<'a>(&'a self, m: &'a Machine, _: &'a Frame) -> &'a Value {
        &m.globals[self.0]
    }
}

impl Child<Value> for Int {
    #[inline(always)]
    fn eval(&self, _: &mut Machine, _: &mut Frame) -> Eval<Value> {
        Ok(Value::Int(self.0))
    }
}

impl Fixed for Int {
    #[inline(always)]
    fn peek<'a>(&'a self, _: &'a Machine, _: &'a Frame) -> &'a Value {
        &self.1
    }

    #[inline(always)]
    fn peek_int(&self, _: &Machine, _: &Frame) -> Option<i64> {
        Some(self.0)
    }
}

impl Fixed for Expr {
    const IS_LEAF: bool = false;

    fn peek<'a>(&'a self, _: &'a Machine, _: &'a Frame) -> &'a Value {
        &Value::Unset
    }
}

/// Evaluates `$body` with `$operand` bound to the `Fixed` type of its shape.
macro_rules! fixing {
    ($operand:ident => $body:expr) => {{
        use $crate::eval::operand::{Global, Int, Local, Operand};
        match $operand {
            Operand::Local(slot) | Operand::Moved(slot) => {
                let $operand = Local(slot, matches!($operand, Operand::Moved(_)));
                $body
            }
            Operand::Const($crate::value::Value::Int(n)) => {
                let $operand = Int(n, $crate::value::Value::Int(n));
                $body
            }
            Operand::Global(slot, variable) => {
                let $operand = Global(slot, variable);
                $body
            }
            other => {
                let $operand = other.into_expr();
                $body
            }
        }
    }};
}

pub(super) use fixing;

impl Builder<'_> {
    pub(super) fn operand(&mut self, node: &Node) -> Operand {
        match &node.kind {
            Kind::Const(value) => Operand::Const(value.clone()),
            Kind::Read(place) if place.steps.is_empty() => Builder::leaf(self.variable(place)),
            _ => Operand::Node(self.expr(node)),
        }
    }

    pub(super) fn leaf(variable: Variable) -> Operand {
        match variable.slot {
            Slot::Local(slot) if variable.is_last_use => Operand::Moved(slot),
            Slot::Local(slot) => Operand::Local(slot),
            Slot::Global(slot) => Operand::Global(slot, Box::new(variable)),
            Slot::Shared(_) => Operand::Shared(Box::new(variable)),
        }
    }

    pub(super) fn operands(&mut self, nodes: &[Node]) -> Box<[Operand]> {
        nodes.iter().map(|node| self.operand(node)).collect()
    }

    /// Whether `early` is a variable or constant that reads the same after `late` has run.
    pub(super) fn can_wait_for(&self, early: &Node, late: &Node) -> bool {
        let var = match &early.kind {
            Kind::Const(_) => return true,
            Kind::Read(place) if place.steps.is_empty() => place.var,
            _ => return false,
        };
        let facts = &self.tables[var];
        !late.any(&mut |node| {
            let takes_or_changes = node.place().is_some_and(|place| {
                place.var == var && (place.is_last_use || !matches!(node.kind, Kind::Read(_)))
            });
            takes_or_changes || facts.mutable && facts.captured && self.tables.has_effects(node)
        })
    }
}
