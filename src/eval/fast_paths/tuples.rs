//! Short tuples, most of which need no allocation.

use super::fixed::{Fixed, fixing};
use crate::eval::operand::eval_into;
use crate::eval::{Builder, Eval, Expr, Frame, Machine, closure};
use crate::ir::Node;
use crate::value::{Point, Value};

fn pair<A: Fixed, B: Fixed>(a: A, b: B) -> Expr {
    #[inline(never)]
    fn of_any(a: &impl Fixed, b: &impl Fixed, m: &mut Machine, f: &mut Frame) -> Eval<Value> {
        Ok(Value::pair(a.eval(m, f)?, b.eval(m, f)?))
    }
    closure(move |m, f| {
        if !(A::IS_LEAF && B::IS_LEAF) {
            return Ok(Value::pair(a.eval(m, f)?, b.eval(m, f)?));
        }
        if let Some(x) = a.peek_int(m, f)
            && let Some(y) = b.peek_int(m, f)
            && let Some(point) = Point::checked(x, y)
        {
            return Ok(Value::Point(point));
        }
        of_any(&a, &b, m, f)
    })
}

impl Builder<'_> {
    pub(super) fn fast_tuple(&mut self, items: &[Node]) -> Option<Expr> {
        Some(match items {
            [a, b] => {
                let (a, b) = (self.shape(a), self.shape(b));
                fixing!(a => fixing!(b => pair(a, b)))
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
