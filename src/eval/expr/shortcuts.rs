//! Running the fast side of a `Kind::Shortcut`, and falling back on the plain one.

use crate::eval::machine::{Jump, Shortcuts, Unwind};
use crate::eval::{Builder, Eval, Expr, Frame, Machine, closure};
use crate::ir::{Node, Place};
use crate::value::Value;

impl Builder<'_> {
    pub(in crate::eval) fn shortcut(
        &mut self,
        fast: &Node,
        plain: &Node,
        given_up: &[Place],
    ) -> Expr {
        let (fast, plain, given_up) = (self.expr(fast), self.expr(plain), self.releases(given_up));
        closure(move |m, f| {
            let before = m.shortcuts;
            if before == Shortcuts::Avoided
                || !m.solving.is_empty()
                || given_up.would_free_items(m, f)
            {
                return plain(m, f);
            }
            m.shortcuts = Shortcuts::InOne;
            let outcome = fast(m, f);
            m.shortcuts = before;
            outcome.or_else(|unwind| fall_back(m, f, &plain, unwind))
        })
    }
}

/// Only the outermost shortcut runs again for an error, so that the work is done twice at most.
#[cold]
#[inline(never)]
fn fall_back(m: &mut Machine, f: &mut Frame, plain: &Expr, unwind: Unwind) -> Eval<Value> {
    if m.jump == Jump::Decline {
        return plain(m, f);
    }
    if m.jump != Jump::Error || m.shortcuts == Shortcuts::InOne || m.is_at_limit {
        return Err(unwind);
    }
    let first = m.take_error();
    m.shortcuts = Shortcuts::Avoided;
    let outcome = plain(m, f);
    m.shortcuts = Shortcuts::Taken;
    // The plain way may lack the room or the time to reach the error.
    if m.is_at_limit { Err(m.raise(first)) } else { outcome }
}
