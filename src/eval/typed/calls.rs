//! Calls of the library's quick functions.

use super::terms::{Term, inline_node, shaped};
use super::{Part, Typer};
use crate::ir::Node;
use crate::library::{Intrinsic, Overload, Quick};
use crate::value::access::stored_len;
use crate::value::{Borrowed, Value};

fn quick<const N: usize>(
    args: [Term; N],
    fast_path: impl Fn([&Value; N]) -> Option<Value> + 'static,
) -> Term {
    inline_node!((args, fast_path), |(args, fast_path), m, f| {
        let mut values = [Borrowed::UNSET; N];
        for (value, arg) in values.iter_mut().zip(args) {
            *value = arg.get(m, f).filter(|value| !value.is_vacant())?;
        }
        // A sequence would run code.
        if matches!(*values[0], Value::Object(_)) {
            return None;
        }
        let result = fast_path(values.each_ref().map(|arg| &**arg))?;
        if result.is_inline() {
            return Some(Borrowed::inline(result));
        }
        result.discard();
        None
    })
}

fn length(of: impl Part) -> Term {
    inline_node!(of, |of, m, f| {
        let len = match &*of.get(m, f)? {
            Value::List(list) => list.len(),
            other => stored_len(other)?,
        };
        Some(Borrowed::int(len as i64))
    })
}

impl Typer<'_, '_> {
    fn arguments<const N: usize>(&mut self, args: &[Node]) -> Option<[Term; N]> {
        let terms: Option<Vec<Term>> = args.iter().map(|arg| self.operand(arg)).collect();
        terms?.try_into().ok()
    }

    pub(super) fn call_library(
        &mut self,
        call: &Node,
        overloads: &[Overload],
        args: &[Node],
    ) -> Option<Term> {
        if let (Some(Intrinsic::Len), [of]) = (call.intrinsic(), args) {
            let of = self.operand(of)?;
            return Some(shaped!(of => length(of)));
        }
        let mut of_small_results = overloads.iter().filter(|it| it.builtin.may_give_inline());
        Some(match of_small_results.find_map(|overload| overload.quick)? {
            Quick::One(fast_path) => quick(self.arguments(args)?, move |[a]| fast_path(a)),
            Quick::Two(fast_path) => quick(self.arguments(args)?, move |[a, b]| fast_path(a, b)),
            Quick::Three(fast_path) => {
                quick(self.arguments(args)?, move |[a, b, c]| fast_path(a, b, c))
            }
        })
    }
}
