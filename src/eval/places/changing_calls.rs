//! Calling the library functions that change a `var`, such as `push`.

use super::path::{change_inside, eval_keys};
use super::reads::Route;
use crate::diagnostic::Span;
use crate::eval::calls::library::{Dispatch, in_slots};
use crate::eval::frames::with_frame;
use crate::eval::operand::eval_into;
use crate::eval::{Builder, Expr, Site, closure};
use crate::ir::{Node, Place};
use crate::library::{Call, Overload};

#[expect(clippy::unnecessary_box_returns, reason = "every site is boxed")]
pub fn site_of_change(place: &Place, args: &[Node], span: &Span) -> Box<Site> {
    Site::new(span, [place.span()].into_iter().chain(args.iter().map(|arg| &arg.span)))
}

impl Builder<'_> {
    pub(in crate::eval) fn change(
        &mut self,
        overloads: &[Overload],
        place: &Place,
        args: &[Node],
        span: &Span,
    ) -> Expr {
        let Dispatch { overloads, width, site } =
            Dispatch::new(overloads, site_of_change(place, args, span));
        let (Route { root, hops }, args) = (self.route(place), self.operands(args));
        closure(move |m, f| {
            let keys = eval_keys(&hops, m, f)?;
            with_frame(width, |slots| {
                eval_into(&mut slots[1..], &args, m, f)?;
                let outcome = root.change(m, f, |base| {
                    change_inside(base, &hops, &keys, |target| {
                        let overload = Overload::chosen(&overloads, std::slice::from_ref(target));
                        in_slots(overload, slots, |slots| {
                            (overload.builtin.run)(Call::changing(target, slots))
                        })
                        .map_err(|fault| (fault, &*site))
                    })
                })?;
                outcome.map_err(|(fault, site)| m.fail_at(fault, site))
            })
        })
    }
}
