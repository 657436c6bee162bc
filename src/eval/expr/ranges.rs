//! The ends of ranges and slices.

use crate::engine::number::Num;
use crate::eval::operand::{Child, Operand};
use crate::eval::{Builder, Eval, Expr, Frame, Machine, Site, closure};
use crate::ir::Bounds;
use crate::value::{Fault, Range, Value};

/// The two ends of a range or a slice.
pub struct Ends {
    start: Operand,
    end: Option<Operand>,
    pub inclusive: bool,
    site: Box<Site>,
}

impl Ends {
    #[inline(always)]
    pub fn eval(&self, m: &mut Machine, f: &mut Frame) -> Eval<(Value, Option<Value>)> {
        let start = self.start.eval(m, f)?;
        let Some(end) = &self.end else { return Ok((start, None)) };
        Ok((start, Some(end.eval(m, f)?)))
    }

    /// The end at `index`, 0 or 1, which must be an int.
    #[inline]
    pub fn whole(&self, m: &mut Machine, index: usize, value: &Value) -> Eval<Num> {
        value.as_whole().ok_or_else(|| {
            let fault = Fault::expected("an int at each end of a range", value).argument(index);
            let fault = match value {
                Value::Rat(_) => fault.hint("`/` is exact; `//` divides and rounds down"),
                _ if value.is_unknown() => {
                    fault.hint("filter a known range, as in `(0..10).filter(k => k < n)`; a slice may have unknown ends")
                }
                _ if value.as_char().is_some() => {
                    fault.hint("`ord(c)` gives a character's number, and `chr(n)` the character")
                }
                _ => fault,
            };
            m.fail_at(fault, &self.site)
        })
    }

    /// The same, as the nearest machine int.
    #[inline(always)]
    pub fn clamped(&self, m: &mut Machine, index: usize, value: Value) -> Eval<i64> {
        let Value::Int(n) = value else { return Ok(self.whole(m, index, &value)?.saturated()) };
        std::mem::forget(value);
        Ok(n)
    }

    pub fn range(&self, m: &mut Machine, start: &Value, end: Option<&Value>) -> Eval<Value> {
        let start = self.whole(m, 0, start)?;
        let end = end.map(|end| self.whole(m, 1, end)).transpose()?;
        Ok(Range::new(start, end.map(|end| if self.inclusive { &end + &Num::ONE } else { end }))
            .into())
    }
}

impl Builder<'_> {
    pub fn ends(&mut self, Bounds { start, end, inclusive, .. }: &Bounds) -> Ends {
        let site = Site::new(&start.span, [start].into_iter().chain(end).map(|node| &node.span));
        Ends {
            start: self.operand(start),
            end: end.as_ref().map(|end| self.operand(end)),
            inclusive: *inclusive,
            site,
        }
    }

    pub fn range(&mut self, bounds: &Bounds) -> Expr {
        let ends = self.ends(bounds);
        closure(move |m, f| {
            let (start, end) = ends.eval(m, f)?;
            ends.range(m, &start, end.as_ref())
        })
    }
}
