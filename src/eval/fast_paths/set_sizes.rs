//! `(a - b).is_empty()` and `(a & b).len()`, the way to ask how sets overlap, without the new set.

use crate::eval::calls::library::Dispatch;
use crate::eval::operand::Child;
use crate::eval::typed::operators::{BitAnd, Subtract, in_general};
use crate::eval::{Builder, Expr, Site, closure};
use crate::ir::{Kind, Node};
use crate::library::Intrinsic;
use crate::syntax::ast::BinaryOp;
use crate::value::Value;

/// A call of `len` or `is_empty` on the result of `-` or `&`.
pub struct Question<'a> {
    sides: [&'a Node; 2],
    whole: &'a Node,
    is_common: bool,
    is_len: bool,
}

impl<'a> Question<'a> {
    pub fn of(call: &Node, args: &'a [Node]) -> Option<Question<'a>> {
        let [whole @ Node { kind: Kind::Binary(op, left, right), .. }] = args else { return None };
        let (is_common, asked) = (*op == BinaryOp::BitAnd, call.intrinsic()?);
        ((is_common || *op == BinaryOp::Subtract)
            && matches!(asked, Intrinsic::Len | Intrinsic::IsEmpty))
        .then_some(Question {
            sides: [left, right],
            whole,
            is_common,
            is_len: asked == Intrinsic::Len,
        })
    }
}

impl Builder<'_> {
    pub(super) fn set_size(&mut self, question: &Question, dispatch: Dispatch) -> Expr {
        let &Question { sides, whole, is_common, is_len } = question;
        let site = Site::new(&whole.span, sides.map(|side| &side.span));
        let [left, right] = sides.map(|side| self.operand(side));
        closure(move |m, f| {
            let (left, right) = (left.eval(m, f)?, right.eval(m, f)?);
            let (Value::Set(a), Value::Set(b)) = (&left, &right) else {
                let operator =
                    if is_common { in_general::<BitAnd> } else { in_general::<Subtract> };
                let result = operator(m, left, right, &site)?;
                return dispatch.call_with(m, [result]);
            };
            let answer = match (is_len, is_common) {
                (true, true) => a.count_common(b, usize::MAX).map(Value::from),
                (true, false) => a.count_common(b, usize::MAX).map(|n| (a.len() - n).into()),
                (false, true) => a.count_common(b, 1).map(|n| (n == 0).into()),
                (false, false) => a.is_subset(b).map(Value::from),
            };
            left.discard();
            right.discard();
            m.check(answer, &site)
        })
    }
}
