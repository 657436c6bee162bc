//! Calling the library functions that change a `var`, such as `push`.

use super::assign::change_inside;
use super::calls::{eval_into, on_stack, with_frame};
use super::library_calls::{Dispatch, choose, in_slots};
use super::operand::Operand;
use super::reads::{PathStep, eval_keys, with_keys};
use super::variables::Variable;
use super::{Builder, Closure, Eval, Frame, Machine, Site, closure};
use crate::diagnostic::Span;
use crate::ir::{Form, Node, Place};
use crate::library::{Args, Run};
use crate::value::{Result, Value};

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

struct Change {
    root: Variable,
    steps: Vec<PathStep>,
    args: Box<[Operand]>,
    dispatch: Dispatch,
}

impl Change {
    /// For `STEPS` steps and a function of one form, whose `N` slots are filled in order.
    fn plainly<const STEPS: usize, const N: usize, T: Outcome>(
        self,
        change: fn(&mut Value, &mut Args) -> Result<Value>,
    ) -> Closure<T> {
        closure(move |m, f| {
            let (steps, site) = (&self.steps[..STEPS], &*self.dispatch.site);
            let outcome = with_keys::<STEPS, _>(
                steps,
                m,
                f,
                #[inline(always)]
                |m, f, keys| {
                    on_stack::<N, _>(
                        N,
                        #[inline(always)]
                        |args| {
                            eval_into(&mut args[1..], &self.args[..N - 1], m, f)?;
                            if STEPS == 0 {
                                let changed = self
                                    .root
                                    .change(m, f, |target| change(target, &mut Args(args)))?;
                                return m.check(changed, site);
                            }
                            let changed = self.root.change(m, f, |base| {
                                change_inside(base, steps, keys, |target| {
                                    change(target, &mut Args(args)).map_err(|fault| (fault, site))
                                })
                            })?;
                            changed.map_err(|(fault, site)| m.fail_at(fault, site))
                        },
                    )
                },
            )?;
            Ok(T::of(outcome))
        })
    }

    #[inline(always)]
    fn run(&self, m: &mut Machine, f: &mut Frame, keys: &[Value]) -> Eval<Value> {
        let Dispatch { forms, width, site } = &self.dispatch;
        with_frame(
            *width,
            #[inline(always)]
            |args| {
                eval_into(&mut args[1..], &self.args, m, f)?;
                let outcome = self.root.change(m, f, |base| {
                    change_inside(base, &self.steps[..keys.len()], keys, |target| {
                        let form = choose(forms, std::slice::from_ref(target));
                        let Run::Changing(change) = form.builtin.run else {
                            return Ok(Value::None);
                        };
                        in_slots(form, args, |args| change(target, args))
                            .map_err(|fault| (fault, &**site))
                    })
                })?;
                outcome.map_err(|(fault, site)| m.fail_at(fault, site))
            },
        )
    }
}

impl Builder<'_> {
    pub(super) fn change<T: Outcome>(
        &mut self,
        forms: &[Form],
        place: &Place,
        args: &[Node],
        span: &Span,
    ) -> Closure<T> {
        let target = place.steps.last().map_or(&place.var_span, |(_, span)| span);
        let dispatch = Dispatch::new(
            forms,
            Site::new(span, [target].into_iter().chain(args.iter().map(|arg| &arg.span))),
        );
        let change = Change {
            root: self.variable(place),
            steps: self.path(place),
            args: self.operands(args),
            dispatch,
        };
        if let [form] = forms
            && let Run::Changing(run) = form.builtin.run
            && form.is_in_order
            && form.width == args.len() + 1
        {
            match (change.steps.len(), form.width) {
                (0, 1) => return change.plainly::<0, 1, T>(run),
                (0, 2) => return change.plainly::<0, 2, T>(run),
                (1, 1) => return change.plainly::<1, 1, T>(run),
                (1, 2) => return change.plainly::<1, 2, T>(run),
                (2, 2) => return change.plainly::<2, 2, T>(run),
                _ => {}
            }
        }
        closure(move |m, f| {
            let keys = eval_keys(&change.steps, m, f)?;
            change.run(m, f, &keys).map(T::of)
        })
    }
}
