//! `match xs[a..b]`, which tries its arms on the items where they lie.

use crate::eval::operand::Child;
use crate::eval::{Builder, Closure, closure};
use crate::ir::{Arm, Kind, Node};
use crate::value::Value;
use crate::value::parts::stretch;

impl Builder<'_> {
    pub(super) fn match_slice<T: 'static, Body: Child<T>>(
        &mut self,
        subject: &Node,
        arms: &[Arm],
        build: fn(&mut Self, &Node) -> Body,
    ) -> Option<Closure<T>> {
        let Kind::Slice(base, bounds) = &subject.kind else { return None };
        if bounds.inclusive || !arms.iter().all(|arm| self.matcher(&arm.pattern).takes_items()) {
            return None;
        }
        let (slice, arms) =
            (self.slicing(base, bounds, &subject.span), self.arms(subject, arms, build));
        Some(closure(move |m, f| {
            let (base, (start, end)) = (slice.base.eval(m, f)?, slice.ends.eval(m, f)?);
            let (Value::List(list), &Value::Int(from), &Some(Value::Int(to))) =
                (&base, &start, &end)
            else {
                let value = slice.of(m, base, start, end)?;
                return arms.run(m, f, value);
            };
            let items = &list[stretch(from, Some(to), list.len())];
            let leading = items.first().and_then(Value::leading_word);
            for (pattern, guard, body) in &arms.all {
                if pattern.may_lead_with(leading)
                    && pattern.fits_items(m, f, items)?
                    && guard.as_ref().map_or(Ok(true), |guard| guard.holds(m, f))?
                {
                    base.discard();
                    return body.eval(m, f);
                }
            }
            let value = slice.of(m, base, start, end)?;
            Err(arms.none_fits(m, f, &value))
        }))
    }
}
