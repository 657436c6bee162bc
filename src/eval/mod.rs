//! The evaluator: a tree of closures, built once from the resolved tree and then walked.
//!
//! Each node is built as one of three kinds, by what its parent wants from it: a value, a bool or
//! only its effect. Every node has a general closure, which says what it means. `typed`,
//! `registers` and `fast_paths` have quicker ways, which the plain mode leaves out.

mod builder;
mod calls;
mod checkpoints;
mod code;
mod context;
mod expr;
mod failure;
mod fast_paths;
mod frames;
mod host;
mod loops;
mod machine;
mod names;
mod operand;
mod patterns;
mod places;
mod post_mortem;
mod probes;
mod registers;
mod sealed;
mod solve;
#[cfg(test)]
mod tests;
mod threads;
mod typed;
mod variables;

pub use host::{Host, Threads};
pub use machine::Machine;
pub use post_mortem::PostMortem;

use crate::diagnostic::Span;
use crate::value::{Blame, Value};
use builder::Builder;
use machine::Unwind;

/// The variables of one call.
type Frame = [Value];

/// With the reason for an `Err` kept in the machine, this fits in two registers.
type Eval<T> = Result<T, Unwind>;

type Closure<T> = Box<dyn Fn(&mut Machine, &mut Frame) -> Eval<T>>;
type Expr = Closure<Value>;
type Test = Closure<bool>;
type Stmt = Closure<()>;

#[inline(always)]
fn closure<T>(run: impl Fn(&mut Machine, &mut Frame) -> Eval<T> + 'static) -> Closure<T> {
    Box::new(run)
}

/// Where an operation and each of its operands are written, so that a fault can blame one.
#[derive(Clone)]
struct Site {
    whole: Span,
    parts: Vec<Span>,
}

impl Site {
    #[expect(clippy::unnecessary_box_returns, reason = "it keeps the closures that hold one small")]
    fn new<'a>(whole: &Span, parts: impl IntoIterator<Item = &'a Span>) -> Box<Site> {
        Box::new(Site { whole: whole.clone(), parts: parts.into_iter().cloned().collect() })
    }

    fn blamed(&self, blame: Blame) -> &Span {
        let part = if let Blame::Argument(index) = blame { self.parts.get(index) } else { None };
        part.unwrap_or(&self.whole)
    }
}
