//! `i in 0..xs.len()`, `0 <= x < n` and `n in [a, b]`, in one closure that calls nothing.

use super::comparisons::{accepted, is_accepted};
use super::fixed::{Fixed, Name, before};
use crate::eval::{Builder, Frame, Machine, Test};
use crate::ir::{Bounds, Kind, Node};
use crate::library::Intrinsic;
use crate::syntax::ast::CompareOp;
use crate::value::Value;

/// An int that may lie at hand.
#[repr(u8)]
enum IntAt {
    Name(Name),
    Const(i64),
    Len(Name),
}

impl IntAt {
    #[inline(always)]
    fn peek(&self, m: &Machine, f: &Frame) -> Option<i64> {
        match self {
            IntAt::Name(name) => name.peek_int(m, f),
            IntAt::Const(n) => Some(*n),
            IntAt::Len(name) => match name.peek(m, f) {
                Value::List(list) => Some(list.len() as i64),
                _ => None,
            },
        }
    }
}

impl Builder<'_> {
    fn int_at(&self, node: &Node) -> Option<IntAt> {
        match &node.kind {
            &Kind::Const(Value::Int(n)) => Some(IntAt::Const(n)),
            // A last use must let go of the list.
            Kind::CallLibrary { args, .. }
                if node.intrinsic() == Some(Intrinsic::Len) && !args[0].place()?.is_last_use =>
            {
                self.name(&args[0]).map(IntAt::Len)
            }
            _ => self.name(node).map(IntAt::Name),
        }
    }

    /// Puts a glance before a comparison, if its operands are ints that lie at hand.
    pub(super) fn at_a_glance(
        &self,
        first: &Node,
        links: &[(CompareOp, Node)],
        general: Test,
    ) -> Test {
        match links {
            [(op @ (CompareOp::In | CompareOp::NotIn), among)]
                if let Some(n) = self.name(first) =>
            {
                self.among_ints(n, *op == CompareOp::In, among, general)
            }
            [(low, second), (high, third)]
                if let (Some(a), Some(b), Some(c)) =
                    (self.int_at(first), self.name(second), self.int_at(third))
                    && let (low @ 1.., high @ 1..) = (accepted(*low), accepted(*high)) =>
            {
                before(general, move |m, f| {
                    let b = b.peek_int(m, f)?;
                    Some(is_accepted(low, a.peek(m, f)?, b) && is_accepted(high, b, c.peek(m, f)?))
                })
            }
            _ => general,
        }
    }

    fn among_ints(&self, n: Name, wanted: bool, among: &Node, general: Test) -> Test {
        match &among.kind {
            Kind::Range(Bounds { start, end: Some(end), inclusive, .. })
                if let (Some(start), Some(end), &inclusive) =
                    (self.int_at(start), self.int_at(end), inclusive) =>
            {
                before(general, move |m, f| {
                    let (n, start, end) = (n.peek_int(m, f)?, start.peek(m, f)?, end.peek(m, f)?);
                    Some(wanted == (start <= n && (n < end || inclusive && n == end)))
                })
            }
            Kind::List(items) | Kind::Tuple(items)
                if let Some(names) =
                    items.iter().map(|it| self.name(it)).collect::<Option<Vec<_>>>() =>
            {
                before(general, move |m, f| {
                    let n = n.peek_int(m, f)?;
                    let is_among = |found, it: &Name| Some(found | (it.peek_int(m, f)? == n));
                    Some(wanted == names.iter().try_fold(false, is_among)?)
                })
            }
            _ => general,
        }
    }
}
