//! The children of a typed node. A call costs more than most nodes do, so a leaf needs none.

use super::Part;
use super::roots::Tree;
use crate::eval::frames::NOWHERE;
use crate::eval::variables::Slot;
use crate::eval::{Frame, Machine};
use crate::value::{Borrowed, Value};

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

impl Address {
    /// Where the value lies; a shared variable has its cell there.
    #[inline(always)]
    pub fn place<'a>(&self, m: &'a mut Machine, f: &'a mut Frame) -> Option<&'a mut Value> {
        if self.local < f.len() {
            return Some(&mut f[self.local]);
        }
        if self.global >= m.globals.len() {
            std::hint::cold_path();
            return None;
        }
        Some(&mut m.globals[self.global])
    }
}

/// A variable or a constant.
pub(super) struct Leaf {
    at: Address,
    constant: Value,
}

impl Leaf {
    pub fn variable(at: Address) -> Leaf {
        Leaf { at, constant: Value::Unset }
    }

    pub fn constant(constant: Value) -> Leaf {
        Leaf { at: Address { local: NOWHERE, global: NOWHERE }, constant }
    }

    pub fn as_constant(&self) -> Option<&Value> {
        Some(&self.constant).filter(|constant| !constant.is_unset())
    }
}

impl Part for Leaf {
    const IS_LEAF: bool = true;
    const GLANCES: bool = true;

    #[inline(always)]
    fn get<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<Borrowed<'a>> {
        // Spelt out, as with `get` and `or_else` the compiler works out every place each time.
        Some(if self.at.local < f.len() {
            f[self.at.local].borrowed()
        } else if self.at.global < m.globals.len() {
            m.globals[self.at.global].borrowed()
        } else {
            self.constant.borrowed()
        })
    }

    #[inline(always)]
    fn glance<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<Value> {
        self.get(m, f).filter(|it| it.is_inline() && !it.is_vacant()).as_deref().cloned()
    }

    #[inline(always)]
    fn glance_at_test<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<bool> {
        self.get(m, f)?.as_bool()
    }
}

impl Part for i64 {
    const IS_LEAF: bool = true;

    #[inline(always)]
    fn get<'a>(&'a self, _: &'a Machine, _: &'a Frame) -> Option<Borrowed<'a>> {
        Some(Borrowed::int(*self))
    }
}

pub(super) struct Constant(pub Value);

impl Part for Constant {
    const IS_LEAF: bool = true;

    #[inline(always)]
    fn get<'a>(&'a self, _: &'a Machine, _: &'a Frame) -> Option<Borrowed<'a>> {
        Some(self.0.borrowed())
    }
}

impl Part for Box<dyn Tree> {
    #[inline(always)]
    fn get<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<Borrowed<'a>> {
        self.as_ref().run(m, f)
    }
}

/// A child whose shape is tested each time it runs.
pub(super) struct Term {
    pub node: Option<Box<dyn Tree>>,
    pub leaf: Leaf,
}

impl Term {
    pub fn of(node: impl Part) -> Term {
        Term { node: Some(Box::new(node)), leaf: Leaf::constant(Value::Unset) }
    }

    pub fn is_leaf(&self) -> bool {
        self.node.is_none()
    }

    pub fn into_tree(self) -> Box<dyn Tree> {
        self.node.unwrap_or_else(|| Box::new(self.leaf))
    }
}

impl From<Leaf> for Term {
    fn from(leaf: Leaf) -> Term {
        Term { node: None, leaf }
    }
}

impl Part for Term {
    #[inline(always)]
    fn get<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<Borrowed<'a>> {
        match &self.node {
            None => self.leaf.get(m, f),
            Some(node) => node.get(m, f),
        }
    }
}

/// Evaluates `$body` with the `Term` in `$child` replaced by a `Part` of its own shape.
macro_rules! shaped {
    ($child:ident => $body:expr) => {
        match ($child.node, $child.leaf) {
            (Some($child), _) => $body,
            (None, $child) => $body,
        }
    };
}

pub(super) use shaped;

/// A node that works out its value from `parts`. A closure could not lend what it has captured.
pub(super) fn node<Parts: 'static>(
    parts: Parts,
    run: impl for<'a> Fn(&'a Parts, &'a Machine, &'a Frame) -> Option<Borrowed<'a>> + 'static,
) -> Term {
    struct Node<Parts, Run>(Parts, Run);

    impl<Parts: 'static, Run> Part for Node<Parts, Run>
    where
        Run: for<'a> Fn(&'a Parts, &'a Machine, &'a Frame) -> Option<Borrowed<'a>> + 'static,
    {
        #[inline(always)]
        fn get<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<Borrowed<'a>> {
            (self.1)(&self.0, m, f)
        }
    }

    Term::of(Node(parts, run))
}

/// `node`, with the closure inlined wherever the node is.
macro_rules! inline_node {
    ($parts:expr, $run:expr) => {
        $crate::eval::typed::terms::node(
            $parts,
            #[inline(always)]
            $run,
        )
    };
}

pub(super) use inline_node;
