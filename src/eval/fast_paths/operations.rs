//! Operators, comparisons and tuples whose operands may be anything.

use crate::diagnostic::Span;
use crate::eval::expr::conditions::{Relation, accepted, is_accepted};
use crate::eval::operand::{Child, eval_into};
use crate::eval::typed::operators::{Operator, in_general, with_operator};
use crate::eval::{Builder, Expr, Site, Test, closure};
use crate::ir::{Bounds, Kind, Node};
use crate::syntax::ast::{BinaryOp, CompareOp};
use crate::value::Value;

impl Builder<'_> {
    pub(super) fn fast_binary(
        &mut self,
        op: BinaryOp,
        left: &Node,
        right: &Node,
        span: &Span,
    ) -> Expr {
        let site = Site::new(span, [&left.span, &right.span]);
        // Only collections need anything let go of before they are joined.
        let (right, releases) = self.without_releases(right);
        let (left, right) = (self.operand(left), self.operand(right));
        with_operator!(op, Op => closure(move |m, f| {
            let (a, b) = (left.eval(m, f)?, right.eval(m, f)?);
            if let Some(result) = Op::inline(&a, &b) {
                std::mem::forget((a, b));
                return Ok(result);
            }
            releases.run(m, f);
            in_general::<Op>(m, a, b, &site)
        }))
    }

    pub(super) fn fast_comparison(&mut self, op: CompareOp, left: &Node, right: &Node) -> Test {
        let (relation, accepted) = (Relation::new(op, left, right), accepted(op));
        match &right.kind {
            _ if accepted != 0 => {}
            Kind::Range(bounds @ Bounds { end: Some(_), .. }) => {
                return self.within(relation, left, bounds);
            }
            _ => {}
        }
        let (left, right) = (self.operand(left), self.operand(right));
        closure(move |m, f| match (left.eval(m, f)?, right.eval(m, f)?) {
            both @ (Value::Int(a), Value::Int(b)) if accepted != 0 => {
                std::mem::forget(both);
                Ok(is_accepted(accepted, a, b))
            }
            (a, b) => relation.test(m, a, b),
        })
    }

    /// `i in 0..n`
    fn within(&mut self, relation: Relation, item: &Node, bounds: &Bounds) -> Test {
        let (item, ends) = (self.operand(item), self.ends(bounds));
        closure(move |m, f| match (item.eval(m, f)?, ends.eval(m, f)?) {
            all @ (Value::Int(n), (Value::Int(start), Some(Value::Int(end)))) => {
                std::mem::forget(all);
                Ok((start <= n && (n < end || ends.inclusive && n == end))
                    == (relation.op == CompareOp::In))
            }
            (item, (start, end)) => {
                let range = ends.range(m, &start, end.as_ref())?;
                relation.test(m, item, range)
            }
        })
    }

    pub(super) fn fast_tuple(&mut self, items: &[Node]) -> Option<Expr> {
        Some(match items {
            [a, b] => {
                let (a, b) = (self.operand(a), self.operand(b));
                closure(move |m, f| Ok(Value::pair(a.eval(m, f)?, b.eval(m, f)?)))
            }
            [a, b, c] => self.short_tuple([a, b, c]),
            [a, b, c, d] => self.short_tuple([a, b, c, d]),
            _ => return None,
        })
    }

    fn short_tuple<const N: usize>(&mut self, items: [&Node; N]) -> Expr {
        let items = items.map(|item| self.operand(item));
        closure(move |m, f| {
            let mut values = [const { Value::Unset }; 4];
            eval_into(&mut values, &items, m, f)?;
            Ok(Value::short_tuple::<N>(values))
        })
    }
}
