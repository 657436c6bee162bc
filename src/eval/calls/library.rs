//! Calling the library.

use std::rc::Rc;

use super::script_runtime::ScriptRuntime;
use crate::diagnostic::Span;
use crate::eval::frames::{arrange, fill, with_frame};
use crate::eval::operand::{Operand, eval_into};
use crate::eval::{Builder, Eval, Expr, Frame, Machine, Site, closure};
use crate::ir::Node;
use crate::library::{Call, Intrinsic, Overload, Quick, fitting_overloads, mismatch_message};
use crate::runtime::stack::deeper;
use crate::value::{Blame, Fault, Result, Runtime, Sink, Value};

/// Runs `work` on an overload's slots. `args` holds the arguments as written, then empty slots.
#[inline(always)]
pub fn in_slots(
    overload: &Overload,
    args: &mut [Value],
    work: impl FnOnce(&mut [Value]) -> Result<Value>,
) -> Result<Value> {
    let mut arranged;
    let slots = if overload.is_in_order && overload.width <= args.len() {
        &mut args[..overload.width]
    } else {
        arranged = arrange(args, &overload.slots, overload.width);
        &mut arranged
    };
    work(slots).map_err(|fault| as_written(fault, overload))
}

/// Moves the blame from a slot to the argument that filled it, and gives the function's own hint.
#[cold]
fn as_written(fault: Fault, overload: &Overload) -> Fault {
    let fault = overload.builtin.hinted(fault);
    let Blame::Argument(slot) = fault.blame() else { return fault };
    match overload.slots.iter().position(|&filled| filled == slot) {
        Some(argument) => fault.whole().argument(argument),
        None => fault.whole(),
    }
}

#[inline(always)]
fn invoke(overload: &Overload, args: &mut [Value], runtime: &mut dyn Runtime) -> Result<Value> {
    in_slots(overload, args, |slots| (overload.builtin.run)(Call::new(slots, runtime)))
}

impl Machine {
    pub(in crate::eval) fn overloads_taking(
        &mut self,
        name: &'static str,
        count: usize,
    ) -> Result<Rc<[Overload]>> {
        // A script holds only a few of the library's functions as values.
        let (mut known, key) =
            (self.context.library_overloads.borrow_mut(), (name.as_ptr(), count));
        if let Some((_, overloads)) = known.iter().find(|it| it.0 == key) {
            return Ok(Rc::clone(overloads));
        }
        let overloads = overloads_fitting(name, count, &[])?;
        known.push((key, Rc::clone(&overloads)));
        Ok(overloads)
    }

    /// Calls a library function that was passed around as a value.
    #[inline(never)]
    pub(in crate::eval) fn call_library_value(
        &mut self,
        name: &'static str,
        args: &mut [Value],
        names: &[&str],
        site: &Site,
    ) -> Result<Value> {
        let overloads = match names {
            [] => self.overloads_taking(name, args.len())?,
            _ => overloads_fitting(name, args.len() - names.len(), names)?,
        };
        let overload = Overload::chosen(&overloads, args);
        let quickly = match (overload.quick, &*args) {
            _ if self.context.is_plain => None,
            (Some(Quick::One(quick)), [only]) => quick(only),
            (Some(Quick::Two(quick)), [a, b]) => quick(a, b),
            _ => None,
        };
        if let Some(result) = quickly {
            return Ok(result);
        }
        with_frame(overload.width.max(args.len()), |slots| {
            slots.iter_mut().zip(args).for_each(|(slot, arg)| fill(slot, arg.take()));
            deeper(|| invoke(overload, slots, &mut ScriptRuntime::new(self, site)))
        })
    }
}

fn overloads_fitting(name: &str, positional: usize, names: &[&str]) -> Result<Rc<[Overload]>> {
    let overloads = fitting_overloads(name, positional, names);
    overloads.map(Rc::from).map_err(|mismatch| {
        Fault::new(mismatch_message(&format!("`{name}`"), &mismatch, positional, names))
    })
}

/// The overloads that one written call may mean.
pub struct Dispatch {
    pub overloads: Box<[Overload]>,
    /// Room for the arguments in any of them.
    pub width: usize,
    pub site: Box<Site>,
}

impl Dispatch {
    pub fn new(overloads: &[Overload], site: Box<Site>) -> Dispatch {
        let width = overloads.iter().map(|overload| overload.width).max().unwrap_or(0);
        Dispatch { overloads: overloads.into(), width, site }
    }

    pub fn of_call(overloads: &[Overload], args: &[Node], span: &Span) -> Dispatch {
        Dispatch::new(overloads, Site::new(span, args.iter().map(|arg| &arg.span)))
    }

    #[inline(always)]
    pub fn chosen(&self, args: &[Value]) -> &Overload {
        Overload::chosen(&self.overloads, &args[..self.site.parts.len()])
    }

    #[inline(always)]
    fn call(&self, m: &mut Machine, args: &mut [Value]) -> Eval<Value> {
        let outcome = invoke(self.chosen(args), args, &mut ScriptRuntime::new(m, &self.site));
        m.check(outcome, &self.site)
    }

    #[inline(never)]
    pub fn call_on(&self, m: &mut Machine, f: &mut Frame, args: &[Operand]) -> Eval<Value> {
        with_frame(
            self.width,
            #[inline(always)]
            |slots| {
                eval_into(slots, args, m, f)?;
                self.call(m, slots)
            },
        )
    }

    /// The general path, for when a fast path has no answer.
    #[inline(never)]
    pub fn call_with<const N: usize>(&self, m: &mut Machine, values: [Value; N]) -> Eval<Value> {
        with_frame(self.width, |args| {
            args.iter_mut().zip(values).for_each(|(slot, value)| fill(slot, value));
            self.call(m, args)
        })
    }
}

impl Builder<'_> {
    pub(in crate::eval) fn call_library(
        &mut self,
        overloads: &[Overload],
        args: &[Node],
        span: &Span,
    ) -> Expr {
        let dispatch = Dispatch::of_call(overloads, args, span);
        if let Some(generator) =
            args.first().and_then(|first| self.generator(first, overloads, args))
        {
            let others = self.operands(&args[1..]);
            return closure(move |m, f| {
                with_frame(dispatch.width, |args| {
                    eval_into(&mut args[1..], &others, m, f)?;
                    let (overload, site) = (dispatch.chosen(args), &*dispatch.site);
                    if !overload.builtin.streams() {
                        args[0] = generator.collect(m, f, site)?;
                        return dispatch.call(m, args);
                    }
                    let mut feed = |m: &mut Machine, may_stop, sink: &mut Sink| {
                        generator.feed(m, f, site, may_stop, sink)
                    };
                    let mut runtime = ScriptRuntime::new(m, site);
                    runtime.feed = Some(&mut feed);
                    let outcome = invoke(overload, args, &mut runtime);
                    m.check(outcome, site)
                })
            });
        }
        if goes_straight_over(overloads, args) {
            let call = self.chained_call(overloads, args, span);
            return closure(move |m, f| call.call(m, f, None));
        }
        let args = self.operands(args);
        closure(move |m, f| dispatch.call_on(m, f, &args))
    }
}

/// Whether a call takes the items of another one by one.
pub fn goes_straight_over(overloads: &[Overload], args: &[Node]) -> bool {
    let Some(first) = args.first().filter(|first| first.produces_items()) else { return false };
    // All of these are quicker to copy at once.
    let is_copy = matches!(first.intrinsic(), Some(Intrinsic::Keys | Intrinsic::Values));
    overloads.iter().all(|Overload { builtin, slots, .. }| {
        builtin.streams() && slots[0] == 0 && (!is_copy || builtin.uses_few())
    })
}
