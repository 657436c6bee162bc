//! Children whose shape is fixed in their parent's type, for the nodes that run most.
//!
//! A closure that calls nothing needs no stack frame, which is half the cost of a small node.

use std::mem::ManuallyDrop;

use crate::eval::operand::Child;
use crate::eval::variables::{Slot, Variable};
use crate::eval::{Closure, Eval, Expr, Frame, Machine, closure};
use crate::value::Value;

pub trait Fixed: Child<Value> {
    /// Whether `peek` gives its value.
    const IS_LEAF: bool = true;

    /// The value where it lies; `Unset` for a global that has none yet.
    #[inline(always)]
    fn peek<'a>(&'a self, _: &'a Machine, _: &'a Frame) -> &'a Value {
        &Value::Unset
    }

    #[inline(always)]
    fn peek_int(&self, m: &Machine, f: &Frame) -> Option<i64> {
        if let Value::Int(n) = self.peek(m, f) { Some(*n) } else { None }
    }

    /// Looks at the value, even if it is a constant int.
    #[inline(always)]
    fn glance<T>(&self, m: &Machine, f: &Frame, look: impl FnOnce(&Value) -> T) -> T {
        look(self.peek(m, f))
    }
}

/// A local or a global. The bounds check on the frame is also the test of which it is.
pub struct Name {
    local: usize,
    global: usize,
    variable: Box<Variable>,
}

impl Name {
    pub fn new(variable: Variable) -> Name {
        let (local, global) = variable.slot.places();
        Name { local, global, variable: Box::new(variable) }
    }

    pub fn unless_shared(variable: Variable) -> Option<Name> {
        (!matches!(variable.slot, Slot::Shared(_))).then(|| Name::new(variable))
    }

    /// Where the value lies, if it does; a shared variable has its cell there.
    #[inline(always)]
    pub fn place<'a>(&self, m: &'a mut Machine, f: &'a mut Frame) -> Option<&'a mut Value> {
        f.get_mut(self.local).or_else(|| m.globals.get_mut(self.global))
    }
}

impl Child<Value> for Name {
    #[inline(always)]
    fn eval(&self, m: &mut Machine, f: &mut Frame) -> Eval<Value> {
        if let Some(n) = self.peek_int(m, f) {
            return Ok(Value::Int(n));
        }
        match f.get_mut(self.local) {
            Some(value) => {
                Ok(if self.variable.is_last_use { value.moved() } else { value.clone() })
            }
            None => self.variable.fetch(m, f),
        }
    }
}

impl Fixed for Name {
    #[inline(always)]
    fn peek<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> &'a Value {
        f.get(self.local).unwrap_or_else(|| m.globals.get(self.global).unwrap_or(&Value::Unset))
    }
}

pub struct Int(pub i64);

impl Child<Value> for Int {
    #[inline(always)]
    fn eval(&self, _: &mut Machine, _: &mut Frame) -> Eval<Value> {
        Ok(Value::Int(self.0))
    }
}

impl Fixed for Int {
    #[inline(always)]
    fn peek_int(&self, _: &Machine, _: &Frame) -> Option<i64> {
        Some(self.0)
    }

    #[inline(always)]
    fn glance<T>(&self, _: &Machine, _: &Frame, look: impl FnOnce(&Value) -> T) -> T {
        look(&ManuallyDrop::new(Value::Int(self.0)))
    }
}

impl Fixed for Expr {
    const IS_LEAF: bool = false;
}

/// Evaluates `$body` with the `Shape` in `$child` replaced by its `Fixed` type.
macro_rules! fixing {
    ($child:ident => $body:expr) => {
        $crate::eval::fast_paths::fixed::fixing_leaf!($child => $body, {
            let $child = $child.into_expr();
            $body
        })
    };
}

/// The same if it is a plain variable or an int, and otherwise `$otherwise`.
macro_rules! fixing_leaf {
    ($child:ident => $body:expr, $otherwise:expr) => {{
        use $crate::eval::fast_paths::fixed::{Int, Name};
        use $crate::eval::operand::Shape;
        use $crate::eval::variables::Slot;
        match $child {
            Shape::Variable(variable) if !matches!(variable.slot, Slot::Shared(_)) => {
                let $child = Name::new(variable);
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

/// Has `glance` answer what it can, and jumps to `general` for the rest.
pub fn before<T: 'static>(
    general: Closure<T>,
    glance: impl Fn(&Machine, &Frame) -> Option<T> + 'static,
) -> Closure<T> {
    closure(move |m, f| glance(m, f).map_or_else(|| general(m, f), Ok))
}
