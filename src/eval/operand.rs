//! The children of a node. A variable or a constant is read on the spot, without a call.

use super::variables::{Slot, Variable};
use super::{Builder, Closure, Eval, Expr, Frame, Machine, closure};
use crate::ir::{Kind, Node};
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

/// What a child is, for its parent to choose a closure by.
pub enum Shape {
    Node(Expr),
    Const(Value),
    Variable(Variable),
}

/// An index that no frame and no list of globals has.
pub const NOWHERE: usize = usize::MAX;

/// A child whose shape is tested each time it runs.
///
/// It is no enum, which would cost a jump through a table: here the bounds check on an index is
/// also the test of whether the child is that kind of variable.
pub struct Operand {
    node: Option<Expr>,
    local: usize,
    global: usize,
    /// Whether a local is moved out rather than cloned.
    moves: bool,
    /// `Unset` unless it is a constant.
    constant: Value,
    /// For all that is rare in reading a variable.
    variable: Option<Box<Variable>>,
}

impl From<Shape> for Operand {
    fn from(shape: Shape) -> Operand {
        let nothing = Operand {
            node: None,
            local: NOWHERE,
            global: NOWHERE,
            moves: false,
            constant: Value::Unset,
            variable: None,
        };
        match shape {
            Shape::Node(node) => Operand { node: Some(node), ..nothing },
            Shape::Const(constant) => Operand { constant, ..nothing },
            Shape::Variable(variable) => match (variable.slot, variable.is_last_use) {
                (Slot::Local(local), moves) => Operand { local, moves, ..nothing },
                (Slot::Global(global), false) => {
                    Operand { global, variable: Some(Box::new(variable)), ..nothing }
                }
                _ => Operand { variable: Some(Box::new(variable)), ..nothing },
            },
        }
    }
}

impl Child<Value> for Operand {
    #[inline(always)]
    fn eval(&self, m: &mut Machine, f: &mut Frame) -> Eval<Value> {
        if let Some(node) = &self.node {
            return node(m, f);
        }
        if let Some(value) = f.get_mut(self.local) {
            return Ok(if self.moves { value.take() } else { value.clone() });
        }
        if let Value::Int(n) = self.constant {
            return Ok(Value::Int(n));
        }
        match m.globals.get(self.global).unwrap_or(&self.constant) {
            Value::Unset => self.fetch(m, f),
            value => Ok(value.clone()),
        }
    }
}

impl Operand {
    pub fn constant(value: Value) -> Operand {
        Shape::Const(value).into()
    }

    #[inline(never)]
    fn fetch(&self, m: &mut Machine, f: &mut Frame) -> Eval<Value> {
        match &self.variable {
            Some(variable) => variable.fetch(m, f),
            None => Ok(Value::None),
        }
    }

    /// The value where it lies; `Unset` if it has to be evaluated.
    #[inline(always)]
    pub fn peek<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> &'a Value {
        f.get(self.local).unwrap_or_else(|| m.globals.get(self.global).unwrap_or(&self.constant))
    }

    /// Whether `peek` is as good as evaluating it, once it has a value.
    pub fn lasts(&self) -> bool {
        self.local != NOWHERE && !self.moves || self.global != NOWHERE || !self.constant.is_unset()
    }

    /// Evaluates it, looks at the value and lets go of it.
    #[inline(always)]
    pub fn look<T>(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        look: impl FnOnce(&Value) -> T,
    ) -> Eval<T> {
        let value = self.eval(m, f)?;
        let seen = look(&value);
        value.discard();
        Ok(seen)
    }
}

impl Shape {
    pub fn into_expr(self) -> Expr {
        match self {
            Shape::Node(node) => node,
            Shape::Const(value) => closure(move |_, _| Ok(value.clone())),
            Shape::Variable(variable) => match variable.slot {
                Slot::Local(slot) if variable.is_last_use => {
                    closure(move |_, f| Ok(f[slot].take()))
                }
                Slot::Local(slot) => closure(move |_, f| Ok(f[slot].clone())),
                _ => closure(move |m, f| variable.fetch(m, f)),
            },
        }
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

/// A slot, and whether this is its last use.
pub struct Local(pub usize, pub bool);
pub struct Global(pub usize, pub Box<Variable>);
pub struct Int(pub i64);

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
        if let Some(n) = self.peek_int(m, f) { Ok(Value::Int(n)) } else { self.1.fetch(m, f) }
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
        &Value::Unset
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

/// Evaluates `$body` with the `Shape` in `$child` replaced by its `Fixed` type.
macro_rules! fixing {
    ($child:ident => $body:expr) => {
        $crate::eval::operand::fixing_leaf!($child => $body, {
            let $child = $child.into_expr();
            $body
        })
    };
}

/// The same if it is a plain variable or an int, and otherwise `$otherwise`.
macro_rules! fixing_leaf {
    ($child:ident => $body:expr, $otherwise:expr) => {{
        use $crate::eval::operand::{Global, Int, Local, Shape};
        use $crate::eval::variables::Slot;
        match $child {
            Shape::Variable(variable) if let Slot::Local(slot) = variable.slot => {
                let $child = Local(slot, variable.is_last_use);
                $body
            }
            Shape::Variable(variable) if let Slot::Global(slot) = variable.slot => {
                let $child = Global(slot, Box::new(variable));
                $body
            }
            Shape::Const($crate::value::Value::Int(n)) => {
                let $child = Int(n);
                $body
            }
            _ => $otherwise,
        }
    }};
}

pub(super) use {fixing, fixing_leaf};

impl Builder<'_> {
    pub(super) fn shape(&mut self, node: &Node) -> Shape {
        match &node.kind {
            Kind::Const(value) => Shape::Const(value.clone()),
            Kind::Read(place) if place.steps.is_empty() => Shape::Variable(self.variable(place)),
            _ => Shape::Node(self.expr(node)),
        }
    }

    pub(super) fn operand(&mut self, node: &Node) -> Operand {
        self.shape(node).into()
    }

    pub(super) fn operands(&mut self, nodes: &[Node]) -> Box<[Operand]> {
        nodes.iter().map(|node| self.operand(node)).collect()
    }
}
