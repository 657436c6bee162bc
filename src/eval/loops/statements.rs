//! `for` and `while`.

use crate::diagnostic::Span;
use crate::eval::machine::Jump;
use crate::eval::operand::Child;
use crate::eval::registers::IntLoop;
use crate::eval::{Builder, Eval, Machine, Stmt, closure};
use crate::ir::{Node, Pattern};
use crate::value::Items;

/// Whether a loop goes on after a pass of its body.
#[inline(always)]
pub fn goes_on(m: &Machine, pass: Eval<()>) -> Eval<bool> {
    match pass {
        Ok(()) => Ok(true),
        Err(_) if m.jump == Jump::Continue => Ok(true),
        Err(_) if m.jump == Jump::Break => Ok(false),
        Err(unwind) => Err(unwind),
    }
}

impl Builder<'_> {
    pub(in crate::eval) fn for_loop(
        &mut self,
        pattern: &Pattern,
        items: &Node,
        body: &Node,
    ) -> Stmt {
        let mut each = self.each(pattern, items, [body]);
        each.in_registers = IntLoop::of_for(self, pattern, body);
        let body = self.body(body);
        closure(move |m, f| {
            let mut items = Items::NONE;
            if let Err(unwind) = each.start(m, f, true, &mut items) {
                let passes = each.over_guarded_items(m, f, unwind, &mut |m, f, guard, guarded| {
                    m.under(f, guard, guarded, &|m, f| body.eval(m, f)).map(drop)
                });
                return passes.map(drop);
            }
            each.run(
                m,
                f,
                (&mut items, 0),
                #[inline(always)]
                |m, f| {
                    let pass = body.eval(m, f);
                    goes_on(m, pass)
                },
            )
        })
    }

    pub(in crate::eval) fn while_loop(
        &mut self,
        condition: &Node,
        body: &Node,
        span: &Span,
    ) -> Stmt {
        let head = span.part(0..condition.span.range().end.saturating_sub(span.range().start));
        let in_registers = IntLoop::of_while(self, condition, body);
        let (condition, body) = (self.condition(condition, []), self.body(body));
        closure(move |m, f| {
            m.looping(
                || 0,
                #[inline(always)]
                |m, _| {
                    while !in_registers.as_ref().is_some_and(|it| it.run(m, f, &mut (0..0), false))
                        && condition.holds(m, f)?
                    {
                        m.poll(&head)?;
                        match body.eval(m, f) {
                            Err(_) if m.jump == Jump::Break => break,
                            Err(unwind) if m.jump != Jump::Continue => return Err(unwind),
                            _ => {}
                        }
                    }
                    Ok(())
                },
            )
        })
    }
}
