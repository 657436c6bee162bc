//! Calls of the library that can skip choosing an overload and arranging its slots.

use super::set_sizes::Question;
use crate::diagnostic::Span;
use crate::eval::calls::library::{Dispatch, goes_straight_over};
use crate::eval::calls::script_runtime::ScriptRuntime;
use crate::eval::frames::{fill, on_stack};
use crate::eval::operand::{Child, Operand, eval_into};
use crate::eval::places::changing_calls::site_of_change;
use crate::eval::places::path::change_inside;
use crate::eval::places::reads::Route;
use crate::eval::{Builder, Closure, Expr, Site, closure};
use crate::ir::{Collect, Kind, Node, Place};
use crate::library::{Call, Overload, Quick};
use crate::value::{Result, Value, discard_all};

/// What a changing call gives: its value, or nothing when it stands as a statement.
pub trait Outcome: 'static {
    fn of(value: Value) -> Self;
}

impl Outcome for Value {
    #[inline(always)]
    fn of(value: Value) -> Value {
        value
    }
}

impl Outcome for () {
    #[inline(always)]
    fn of(value: Value) {
        value.discard();
    }
}

/// A changing function of one overload, whose `N` slots are filled in order, `HOPS` deep in a `var`.
fn changing<const HOPS: usize, const N: usize, T: Outcome>(
    (Route { root, hops }, args, site): (Route, Box<[Operand]>, Box<Site>),
    change: fn(Call) -> Result<Value>,
) -> Closure<T> {
    closure(move |m, f| {
        let (hops, site) = (&hops[..HOPS], &*site);
        on_stack::<HOPS, _>(
            HOPS,
            #[inline(always)]
            |keys| {
                for (key, hop) in keys.iter_mut().zip(hops) {
                    fill(key, hop.index.eval(m, f)?);
                }
                on_stack::<N, _>(
                    N,
                    #[inline(always)]
                    |slots| {
                        eval_into(&mut slots[1..], &args[..args.len().min(N - 1)], m, f)?;
                        let changed = root.change(
                            m,
                            f,
                            #[inline(always)]
                            |base| {
                                change_inside(
                                    base,
                                    hops,
                                    keys,
                                    #[inline(always)]
                                    |target| {
                                        change(Call::changing(target, slots))
                                            .map_err(|fault| (fault, site))
                                    },
                                )
                            },
                        )?;
                        changed.map(T::of).map_err(|(fault, site)| m.fail_at(fault, site))
                    },
                )
            },
        )
    })
}

impl Builder<'_> {
    pub(super) fn fast_change<T: Outcome>(
        &mut self,
        overloads: &[Overload],
        place: &Place,
        args: &[Node],
        span: &Span,
    ) -> Option<Closure<T>> {
        let [Overload { builtin, is_in_order: true, width, .. }] = overloads else { return None };
        let build = match (place.path.len(), width) {
            (0, 1) => changing::<0, 1, T>,
            (0, 2) => changing::<0, 2, T>,
            (0, 3) => changing::<0, 3, T>,
            (1, 1) => changing::<1, 1, T>,
            (1, 2) => changing::<1, 2, T>,
            (2, 2) => changing::<2, 2, T>,
            _ => return None,
        };
        Some(build(
            (self.route(place), self.operands(args), site_of_change(place, args, span)),
            builtin.run,
        ))
    }

    pub(super) fn fast_library_call(
        &mut self,
        call: &Node,
        overloads: &[Overload],
        args: &[Node],
    ) -> Option<Expr> {
        let dispatch = Dispatch::of_call(overloads, args, &call.span);
        if let Some(question) = Question::of(call, args) {
            return Some(self.set_size(&question, dispatch));
        }
        if let Some(first) = args.first().filter(|first| first.is_stream()) {
            let fold = overloads
                .iter()
                .find_map(|overload| overload.builtin.fold)
                .filter(|_| args.len() == 1)?;
            // A fold that may stop would not run a list to its end.
            let is_list = matches!(&first.kind, Kind::Comprehension(it) if it.collect == Collect::WholeStream);
            return if is_list && fold.may_stop {
                None
            } else {
                Some(self.generator(first, overloads, args)?.folded(fold, dispatch.site))
            };
        }
        if goes_straight_over(overloads, args) {
            return None;
        }
        Some(match overloads.iter().find_map(|overload| overload.quick) {
            Some(Quick::One(fast_path)) => self.quick(args, dispatch, move |[a]| fast_path(a)),
            Some(Quick::Two(fast_path)) => {
                self.quick(args, dispatch, move |[a, b]| fast_path(a, b))
            }
            Some(Quick::Three(fast_path)) => {
                self.quick(args, dispatch, move |[a, b, c]| fast_path(a, b, c))
            }
            _ if let [Overload { builtin, is_in_order: true, width: ..=3, .. }] = overloads => {
                let (builtin, args) = (*builtin, self.operands(args));
                closure(move |m, f| {
                    on_stack::<3, _>(
                        dispatch.width,
                        #[inline(always)]
                        |slots| {
                            eval_into(slots, &args, m, f)?;
                            let runtime = &mut ScriptRuntime::new(m, &dispatch.site);
                            let outcome = (builtin.run)(Call::new(slots, runtime));
                            m.check(outcome.map_err(|fault| builtin.hinted(fault)), &dispatch.site)
                        },
                    )
                })
            }
            _ => return None,
        })
    }

    fn quick<const N: usize>(
        &mut self,
        args: &[Node],
        dispatch: Dispatch,
        fast_path: impl Fn([&Value; N]) -> Option<Value> + 'static,
    ) -> Expr {
        let args: [Operand; N] = std::array::from_fn(|at| self.operand(&args[at]));
        closure(move |m, f| {
            let mut values = [const { Value::Unset }; N];
            eval_into(&mut values, &args, m, f)?;
            let Some(result) = fast_path(values.each_ref()) else {
                return dispatch.call_with(m, values);
            };
            discard_all(values);
            Ok(result)
        })
    }
}
