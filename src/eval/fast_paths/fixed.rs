//! Children whose shape is fixed in their parent's type, for the nodes that run most.
//!
//! A closure that calls nothing needs no stack frame, which is half the cost of a small node.

use std::hint::cold_path;
use std::mem::ManuallyDrop;

use crate::eval::frames::NOWHERE;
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

/// A slot's index in the frame and among the globals. One of them is `NOWHERE`, so the bounds
/// check on the frame is also the test of which it is.
#[derive(Clone, Copy)]
pub struct Address {
    local: usize,
    global: usize,
}

impl From<Slot> for Address {
    fn from(slot: Slot) -> Address {
        match slot {
            Slot::Local(local) | Slot::Shared(local) => Address { local, global: NOWHERE },
            Slot::Global(global) => Address { local: NOWHERE, global },
        }
    }
}

// These are spelt out, as with `get` and `or_else` the compiler works out both places each time.
impl Address {
    #[inline(always)]
    fn peek<'a>(&self, m: &'a Machine, f: &'a Frame) -> &'a Value {
        if self.local < f.len() {
            &f[self.local]
        } else if self.global < m.globals.len() {
            &m.globals[self.global]
        } else {
            cold_path();
            &Value::Unset
        }
    }

    /// Where the value lies, if it does; a shared variable has its cell there.
    #[inline(always)]
    pub fn place<'a>(&self, m: &'a mut Machine, f: &'a mut Frame) -> Option<&'a mut Value> {
        if self.local < f.len() {
            return Some(&mut f[self.local]);
        }
        if self.global >= m.globals.len() {
            cold_path();
            return None;
        }
        Some(&mut m.globals[self.global])
    }
}

/// A local or a global.
pub struct Name {
    pub at: Address,
    variable: Box<Variable>,
}

impl Name {
    pub fn new(variable: Variable) -> Name {
        Name { at: variable.slot.into(), variable: Box::new(variable) }
    }

    pub fn unless_shared(variable: Variable) -> Option<Name> {
        (!matches!(variable.slot, Slot::Shared(_))).then(|| Name::new(variable))
    }
}

impl Child<Value> for Name {
    #[inline(always)]
    fn eval(&self, m: &mut Machine, f: &mut Frame) -> Eval<Value> {
        if let Some(n) = self.peek_int(m, f) {
            return Ok(Value::Int(n));
        }
        match f.get_mut(self.at.local).filter(|it| !it.is_released()) {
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
        self.at.peek(m, f)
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
