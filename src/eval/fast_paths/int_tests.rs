//! `i < xs.len()`, `n % 2 == 0`, `i in 0..n` and their like, in one closure that calls nothing.

use super::comparisons::accepted;
use super::fixed::{Fixed, Name, before};
use crate::eval::{Builder, Frame, Machine, Test};
use crate::ir::{Bounds, Kind, Node};
use crate::library::Intrinsic;
use crate::syntax::ast::{BinaryOp, CompareOp};
use crate::value::Value;
use crate::value::access::nearest_item;

/// An int that may lie at hand.
#[repr(u8)]
enum IntAt {
    Name(Name),
    Const(i64),
    Len(Name),
    Item(Name, Name),
    Plus(Name, i64),
    LowBits(Name, i64),
    Remainder(Name, Name),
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
            IntAt::Item(base, key) => match nearest_item(base.peek(m, f), key.peek(m, f))? {
                Value::Int(n) => Some(*n),
                _ => None,
            },
            IntAt::Plus(name, n) => name.peek_int(m, f)?.checked_add(*n),
            IntAt::LowBits(name, mask) => Some(name.peek_int(m, f)? & mask),
            IntAt::Remainder(name, by) => {
                let (n, by) = (name.peek_int(m, f)?, by.peek_int(m, f).filter(|&by| by > 0)?);
                Some(if by & (by - 1) == 0 { n & (by - 1) } else { n.rem_euclid(by) })
            }
        }
    }

    fn is_leaf(&self) -> bool {
        matches!(self, IntAt::Name(_) | IntAt::Const(_))
    }

    /// Whether it is as likely to be a text or a point.
    fn is_in_doubt(&self) -> bool {
        matches!(self, IntAt::Name(_) | IntAt::Item(..))
    }
}

impl Builder<'_> {
    fn int_at(&self, node: &Node) -> Option<IntAt> {
        let int =
            |node: &Node| if let Some(&Value::Int(n)) = node.constant() { Some(n) } else { None };
        Some(match &node.kind {
            Kind::Const(_) => IntAt::Const(int(node)?),
            Kind::Read(place) => match &place.path[..] {
                [] => IntAt::Name(self.name(node)?),
                [step] => IntAt::Item(
                    Name::unless_shared(self.variable(place))?,
                    self.name(step.index()?)?,
                ),
                _ => return None,
            },
            Kind::Binary(op, left, right) => match (op, self.name(left)?, int(right)) {
                (BinaryOp::Add, left, Some(n)) => IntAt::Plus(left, n),
                (BinaryOp::Subtract, left, Some(n)) => IntAt::Plus(left, n.checked_neg()?),
                (BinaryOp::BitAnd, left, Some(mask)) => IntAt::LowBits(left, mask),
                (BinaryOp::Modulo, left, Some(n @ 1..)) if n.count_ones() == 1 => {
                    IntAt::LowBits(left, n - 1)
                }
                (BinaryOp::Modulo, left, None) => IntAt::Remainder(left, self.name(right)?),
                _ => return None,
            },
            // A last use must let go of the list.
            Kind::CallLibrary { args, .. }
                if node.intrinsic() == Some(Intrinsic::Len) && !args[0].place()?.is_last_use =>
            {
                IntAt::Len(self.name(&args[0])?)
            }
            _ => return None,
        })
    }

    /// Puts a glance before a comparison, if its operands are ints that lie at hand.
    pub(super) fn at_a_glance(
        &self,
        first: &Node,
        links: &[(CompareOp, Node)],
        general: Test,
    ) -> Test {
        let Some(a) = self.int_at(first) else { return general };
        let at = |node| self.int_at(node);
        match links {
            [(op @ (CompareOp::In | CompareOp::NotIn), among)] => {
                let wanted = *op == CompareOp::In;
                match &among.kind {
                    Kind::Range(Bounds { start, end: Some(end), inclusive, .. })
                        if let (Some(start), Some(end), &inclusive) =
                            (at(start), at(end), inclusive) =>
                    {
                        before(general, move |m, f| {
                            let (n, start, end) =
                                (a.peek(m, f)?, start.peek(m, f)?, end.peek(m, f)?);
                            Some(wanted == (start <= n && (n < end || inclusive && n == end)))
                        })
                    }
                    Kind::List(items) | Kind::Tuple(items)
                        if let Some(names) =
                            items.iter().map(|it| self.name(it)).collect::<Option<Vec<_>>>() =>
                    {
                        before(general, move |m, f| {
                            let n = a.peek(m, f)?;
                            let found = names.iter().try_fold(false, |found, it| {
                                Some(found | (it.peek_int(m, f)? == n))
                            });
                            Some(wanted == found?)
                        })
                    }
                    _ => general,
                }
            }
            [(op, second)] if let Some(b) = at(second) => {
                let is_equality = matches!(op, CompareOp::Equal | CompareOp::NotEqual);
                if a.is_leaf() && b.is_leaf() || is_equality && a.is_in_doubt() && b.is_in_doubt() {
                    return general;
                }
                let accepted = accepted(*op);
                before(general, move |m, f| {
                    Some(is_accepted(accepted, a.peek(m, f)?, b.peek(m, f)?))
                })
            }
            [(low, second), (high, third)]
                if let (Some(b), Some(c), low @ 1.., high @ 1..) =
                    (at(second), at(third), accepted(*low), accepted(*high)) =>
            {
                before(general, move |m, f| {
                    let b = b.peek(m, f)?;
                    Some(is_accepted(low, a.peek(m, f)?, b) && is_accepted(high, b, c.peek(m, f)?))
                })
            }
            _ => general,
        }
    }
}

#[inline(always)]
fn is_accepted(accepted: u8, a: i64, b: i64) -> bool {
    accepted >> (u8::from(a >= b) + u8::from(a > b)) & 1 == 1
}
