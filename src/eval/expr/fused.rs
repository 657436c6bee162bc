//! Running the fast side of a `Kind::Fused`, and falling back on the plain one.

use crate::eval::machine::{Fusion, Jump, Unwind};
use crate::eval::{Builder, Eval, Expr, Frame, Machine, closure};
use crate::ir::{Node, Place};
use crate::value::Value;

impl Builder<'_> {
    pub fn fused(
        &mut self,
        fast: &Node,
        plain: &Node,
        given_up: &[Place],
        stops_early: bool,
    ) -> Expr {
        let (fast, plain, given_up) = (self.expr(fast), self.expr(plain), self.releases(given_up));
        closure(move |m, f| {
            let before = m.fusion;
            if !m.solving.is_empty()
                || !stops_early && (before == Fusion::Off || given_up.would_free_items(m, f))
            {
                return plain(m, f);
            }
            m.fusion = Fusion::Running;
            let outcome = fast(m, f);
            m.fusion = before;
            outcome.or_else(|unwind| fall_back(m, f, &plain, unwind))
        })
    }
}

/// Only the outermost one runs again for an error, so that the work is done twice at most.
#[cold]
#[inline(never)]
fn fall_back(m: &mut Machine, f: &mut Frame, plain: &Expr, unwind: Unwind) -> Eval<Value> {
    if m.jump == Jump::Decline {
        return plain(m, f);
    }
    if m.jump != Jump::Error || m.fusion == Fusion::Running || m.failure.is_limit {
        return Err(unwind);
    }
    let first = m.take_error();
    let before = std::mem::replace(&mut m.fusion, Fusion::Off);
    let outcome = plain(m, f);
    m.fusion = before;
    // The plain way may lack the room or the time to reach the error.
    if m.failure.is_limit { Err(m.raise(first)) } else { outcome }
}
