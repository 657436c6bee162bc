//! The children of a node. A variable or a constant is read on the spot, without a call.

use smallvec::SmallVec;

use super::frames::{NOWHERE, fill};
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
                (Slot::Local(local), moves) => {
                    Operand { local, moves, variable: Some(Box::new(variable)), ..nothing }
                }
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
        if let Some(value) = f.get_mut(self.local).filter(|it| !it.is_released()) {
            return Ok(if self.moves { value.moved() } else { value.clone() });
        }
        if let Value::Int(n) = self.constant {
            return Ok(Value::Int(n));
        }
        match m.globals.get(self.global).unwrap_or(&self.constant) {
            Value::Unset | Value::Released => self.fetch(m, f),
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
                Slot::Local(slot) => closure(move |m, f| match &mut f[slot] {
                    Value::Released => variable.fetch(m, f),
                    value => Ok(if variable.is_last_use { value.moved() } else { value.clone() }),
                }),
                _ => closure(move |m, f| variable.fetch(m, f)),
            },
        }
    }
}

#[inline(always)]
pub fn eval_all(
    operands: &[Operand],
    m: &mut Machine,
    f: &mut Frame,
) -> Eval<SmallVec<[Value; 4]>> {
    let mut values = SmallVec::with_capacity(operands.len());
    for operand in operands {
        values.push(operand.eval(m, f)?);
    }
    Ok(values)
}

#[inline(always)]
pub fn eval_into(
    slots: &mut [Value],
    operands: &[Operand],
    m: &mut Machine,
    f: &mut Frame,
) -> Eval<()> {
    for (slot, operand) in slots.iter_mut().zip(operands) {
        fill(slot, operand.eval(m, f)?);
    }
    Ok(())
}

impl Builder<'_> {
    pub fn shape(&mut self, node: &Node) -> Shape {
        match &node.unwrapped().kind {
            Kind::Const(value) => Shape::Const(value.clone()),
            Kind::Read(place) if place.path.is_empty() => Shape::Variable(self.variable(place)),
            _ => Shape::Node(self.expr(node)),
        }
    }

    pub fn operand(&mut self, node: &Node) -> Operand {
        self.shape(node).into()
    }

    pub fn operands(&mut self, nodes: &[Node]) -> Box<[Operand]> {
        nodes.iter().map(|node| self.operand(node)).collect()
    }
}
