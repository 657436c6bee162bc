//! Loops and functions that work on nothing but ints and bools keep those in registers. The plain
//! mode leaves this out.
//!
//! It is a typed tree with no values in it: a kind is guessed from how a name is used, and checked
//! once, on the way in. As in `typed`, whatever is unforeseen is a miss. A loop then takes back its
//! last pass, a function has done nothing, and the general closures go on from there.

mod conditions;
mod functions;
mod loops;
mod places;
mod statements;
mod terms;

pub use functions::IntFunction;
pub use loops::IntLoop;

use super::{Builder, Machine};
use crate::ir::VarId;
use crate::value::Value;
use places::Held;
use statements::Exit;

/// No stack is checked within one tree.
const DEEPEST: usize = 24;

/// As an enum it needs no bounds check. Loops and functions each have a bank of their own, so only a
/// call from a function has to save any.
#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
enum Register {
    Zero, Sink, Result,
    L0, L1, L2, L3, L4, L5, L6, L7, L8, L9, L10, L11, L12, L13, L14, L15, L16,
    F0, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11,
}

#[rustfmt::skip]
#[allow(clippy::enum_glob_use, reason = "they are listed here")]
const BANKS: [&[Register]; 2] = { use Register::*; [
    &[L0, L1, L2, L3, L4, L5, L6, L7, L8, L9, L10, L11, L12, L13, L14, L15, L16],
    &[F0, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11],
]};
const OF_FUNCTIONS: &[Register] = BANKS[1];

type Ints = [i64; Register::F11 as usize + 1];

struct State<'a> {
    ints: Ints,
    exit: Exit,
    m: &'a Machine,
    held: Option<&'a mut Held>,
    most_passes: i64,
}

impl<'a> State<'a> {
    #[inline(always)]
    fn new(m: &'a Machine) -> State<'a> {
        State { ints: [0; _], exit: Exit::None, m, held: None, most_passes: 0 }
    }

    /// A miss is only noted, so that no parent has to test for it. Each statement and call does.
    #[inline(always)]
    fn checked(&mut self, result: Option<i64>) -> i64 {
        let Some(n) = result else {
            std::hint::cold_path();
            self.exit = Exit::Miss;
            return 0;
        };
        n
    }
}

impl std::ops::Index<Register> for State<'_> {
    type Output = i64;

    #[inline(always)]
    fn index(&self, register: Register) -> &i64 {
        &self.ints[register as usize]
    }
}

impl std::ops::IndexMut<Register> for State<'_> {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut i64 {
        &mut self.ints[register as usize]
    }
}

/// What a register stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Int,
    /// 0 or 1.
    Bool,
    /// The length of a collection that is held.
    Length,
}

impl Sort {
    #[inline(always)]
    fn read(self, value: &Value) -> Option<i64> {
        match (self, value) {
            (Sort::Int, Value::Int(n)) => Some(*n),
            (Sort::Bool, Value::False) => Some(0),
            (Sort::Bool, Value::True) => Some(1),
            _ => None,
        }
    }

    #[inline(always)]
    fn value(self, n: i64) -> Value {
        if self == Sort::Bool { (n != 0).into() } else { Value::Int(n) }
    }
}

/// What is kept in a register.
struct Name {
    /// `None` for a loop's own count.
    var: Option<VarId>,
    sort: Sort,
    /// Whether it has a value before the tree starts.
    is_outer: bool,
    is_changed: bool,
}

/// Builds the tree of one loop or function. Each method gives `None` for a node that cannot be part
/// of one.
struct Allocator<'a, 'b> {
    builder: &'a Builder<'b>,
    depth: usize,
    /// Those of the registers in its bank.
    names: Vec<Name>,
    /// The collections and functions that a loop uses; `None` in a function.
    held: Option<Vec<VarId>>,
    /// What a function gives; `None` in a loop.
    gives: Option<Sort>,
    /// How many loops are around this node, inside the tree.
    loops: usize,
}

impl<'a, 'b> Allocator<'a, 'b> {
    /// `--profile` could not tell the lines apart.
    fn new(builder: &'a Builder<'b>, gives: Option<Sort>) -> Option<Self> {
        let (is_wanted, held) =
            (!builder.is_plain && builder.profiled.is_none(), gives.is_none().then(Vec::new));
        is_wanted.then_some(Allocator {
            builder,
            depth: 0,
            names: Vec::new(),
            held,
            gives,
            loops: 0,
        })
    }

    fn nested<T>(&mut self, build: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let built = if self.depth <= DEEPEST { build(self) } else { None };
        self.depth -= 1;
        built
    }

    fn bank(&self) -> &'static [Register] {
        BANKS[usize::from(self.gives.is_some())]
    }

    fn declare(&mut self, var: Option<VarId>, sort: Sort) -> Option<Register> {
        var.is_none_or(|var| !self.builder.tables[var].is_shared).then_some(())?;
        self.names.push(Name { var, sort, is_outer: false, is_changed: false });
        self.bank().get(self.names.len() - 1).copied()
    }

    fn find(&self, var: VarId, is_length: bool) -> Option<(Register, &Name)> {
        let is_it = |name: &Name| name.var == Some(var) && (name.sort == Sort::Length) == is_length;
        let at = self.names.iter().position(is_it)?;
        Some((*self.bank().get(at)?, &self.names[at]))
    }

    /// A loop takes in a variable from around it at its first mention.
    fn register(&mut self, var: VarId, sort: Sort) -> Option<Register> {
        if let Some((register, name)) = self.find(var, sort == Sort::Length) {
            return (name.sort == sort).then_some(register);
        }
        // What is held has been moved out of its variable.
        self.held.as_ref().filter(|held| sort == Sort::Length || !held.contains(&var))?;
        let register = self.declare(Some(var), sort)?;
        self.names.last_mut()?.is_outer = true;
        Some(register)
    }
}
