//! Calling the library.

use std::rc::Rc;

use super::callback::{Callback, Feed};
use crate::diagnostic::Span;
use crate::eval::frames::{arrange, fill, with_frame};
use crate::eval::operand::{Operand, eval_into};
use crate::eval::{Builder, Eval, Expr, Frame, Machine, Site, closure};
use crate::ir::{Kind, Node};
use crate::library::{Call, Form, Quick, fitting_forms, mismatch_message, visit_items};
use crate::runtime::stack::deeper;
use crate::value::{Blame, Fault, Items, Result, Runtime, Sink, Value};

/// Runs `work` on a form's slots. `args` holds the arguments as written, then empty slots.
#[inline(always)]
pub fn in_slots(
    form: &Form,
    args: &mut [Value],
    work: impl FnOnce(&mut [Value]) -> Result<Value>,
) -> Result<Value> {
    let mut arranged;
    let slots = if form.is_in_order && form.width <= args.len() {
        &mut args[..form.width]
    } else {
        arranged = arrange(args, &form.slots, form.width);
        &mut arranged
    };
    work(slots).map_err(|fault| as_written(fault, form))
}

/// Moves the blame from a slot to the argument that filled it.
#[cold]
fn as_written(fault: Fault, form: &Form) -> Fault {
    let Blame::Argument(slot) = fault.blame() else { return fault };
    match form.slots.iter().position(|&filled| filled == slot) {
        Some(argument) => fault.whole().argument(argument),
        None => fault.whole(),
    }
}

#[inline(always)]
fn invoke(form: &Form, args: &mut [Value], runtime: &mut dyn Runtime) -> Result<Value> {
    in_slots(form, args, |slots| (form.builtin.run)(Call::new(slots, runtime)))
}

impl Machine {
    pub(in crate::eval) fn forms_taking(
        &mut self,
        name: &'static str,
        count: usize,
    ) -> Result<Rc<[Form]>> {
        if let Some(forms) = self.context.library_forms.borrow().get(&(name.as_ptr(), count)) {
            return Ok(Rc::clone(forms));
        }
        let forms = forms_fitting(name, count, &[])?;
        self.context.library_forms.borrow_mut().insert((name.as_ptr(), count), Rc::clone(&forms));
        Ok(forms)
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
        let forms = match names {
            [] => self.forms_taking(name, args.len())?,
            _ => forms_fitting(name, args.len() - names.len(), names)?,
        };
        let form = Form::chosen(&forms, args);
        let quickly = match (form.quick, &*args) {
            _ if self.context.is_plain => None,
            (Some(Quick::One(quick)), [only]) => quick(only),
            (Some(Quick::Two(quick)), [a, b]) => quick(a, b),
            _ => None,
        };
        if let Some(result) = quickly {
            return Ok(result);
        }
        with_frame(form.width.max(args.len()), |slots| {
            slots.iter_mut().zip(args).for_each(|(slot, arg)| fill(slot, arg.take()));
            deeper(|| invoke(form, slots, &mut Callback::new(self, site)))
        })
    }
}

fn forms_fitting(name: &str, positional: usize, names: &[&str]) -> Result<Rc<[Form]>> {
    let forms = fitting_forms(name, positional, names);
    forms.map(Rc::from).map_err(|mismatch| {
        Fault::new(mismatch_message(&format!("`{name}`"), &mismatch, positional, names))
    })
}

/// The forms that one written call may mean.
pub struct Dispatch {
    pub forms: Box<[Form]>,
    /// Room for the arguments in any of them.
    pub width: usize,
    pub site: Box<Site>,
}

impl Dispatch {
    pub fn new(forms: &[Form], site: Box<Site>) -> Dispatch {
        let width = forms.iter().map(|form| form.width).max().unwrap_or(0);
        Dispatch { forms: forms.into(), width, site }
    }

    pub fn of_call(forms: &[Form], args: &[Node], span: &Span) -> Dispatch {
        Dispatch::new(forms, Site::new(span, args.iter().map(|arg| &arg.span)))
    }

    #[inline(always)]
    fn chosen(&self, args: &[Value]) -> &Form {
        Form::chosen(&self.forms, &args[..self.site.parts.len()])
    }

    #[inline(always)]
    fn call(&self, m: &mut Machine, args: &mut [Value]) -> Eval<Value> {
        let outcome = invoke(self.chosen(args), args, &mut Callback::new(m, &self.site));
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

    /// A call whose first slot is empty, as `feed` gives those items.
    fn call_fed<'a>(
        &'a self,
        m: &'a mut Machine,
        form: &Form,
        args: &mut [Value],
        feed: &'a mut Feed<'a>,
    ) -> Result<Value> {
        invoke(form, args, &mut Callback::feeding(m, &self.site, feed))
    }
}

/// A call that something goes straight over, so that its list need not be built.
pub struct ItemsCall {
    args: Box<[Operand]>,
    dispatch: Dispatch,
}

impl ItemsCall {
    /// The items, or else the call's value.
    #[inline(never)]
    pub fn eval(&self, m: &mut Machine, f: &mut Frame) -> Eval<std::result::Result<Items, Value>> {
        let Dispatch { forms, width, site } = &self.dispatch;
        with_frame(*width, |args| {
            eval_into(args, &self.args, m, f)?;
            let (mut items, runtime) = (Items::NONE, &mut Callback::new(m, site));
            let call = Call { items: Some(&mut items), ..Call::new(args, runtime) };
            let outcome =
                (forms[0].builtin.run)(call).map_err(|fault| as_written(fault, &forms[0]));
            m.check(outcome, site)
                .map(|value| if value.is_unset() { Ok(items) } else { Err(value) })
        })
    }
}

impl Builder<'_> {
    pub(in crate::eval) fn items_call(&mut self, node: &Node) -> Option<ItemsCall> {
        let Kind::CallLibrary { forms, args } = &node.kind else { return None };
        node.produces_items().then(|| ItemsCall {
            args: self.operands(args),
            dispatch: Dispatch::of_call(forms, args, &node.span),
        })
    }

    pub(in crate::eval) fn call_library(
        &mut self,
        forms: &[Form],
        args: &[Node],
        span: &Span,
    ) -> Expr {
        let dispatch = Dispatch::of_call(forms, args, span);
        if let Some(stream) = args.first().and_then(|first| self.stream(first, forms, args)) {
            let others = self.operands(&args[1..]);
            return closure(move |m, f| {
                with_frame(dispatch.width, |args| {
                    eval_into(&mut args[1..], &others, m, f)?;
                    let (form, site) = (dispatch.chosen(args), &*dispatch.site);
                    if !form.builtin.streams() {
                        args[0] = stream.collect(m, f)?;
                        return dispatch.call(m, args);
                    }
                    let mut feed = |m: &mut Machine, may_stop, sink: &mut Sink| {
                        stream.feed(m, f, site, may_stop, sink)
                    };
                    let outcome = dispatch.call_fed(m, form, args, &mut feed);
                    m.check(outcome, site)
                })
            });
        }
        if goes_straight_over(forms, args)
            && let Some(first) = self.items_call(&args[0])
        {
            let others = self.operands(&args[1..]);
            return closure(move |m, f| {
                with_frame(dispatch.width, |args| {
                    let mut items = first.eval(m, f)?.map_err(|value| args[0] = value).ok();
                    eval_into(&mut args[1..], &others, m, f)?;
                    let (form, site) = (dispatch.chosen(args), &*dispatch.site);
                    let mut feed = |m: &mut Machine, may_stop, sink: &mut Sink| {
                        visit_items(
                            items.take().unwrap_or(Items::NONE),
                            &mut Callback::new(m, site),
                            may_stop,
                            sink,
                        )
                    };
                    let outcome = dispatch.call_fed(m, form, args, &mut feed);
                    m.check(outcome, site)
                })
            });
        }
        let args = self.operands(args);
        closure(move |m, f| dispatch.call_on(m, f, &args))
    }
}

/// Whether a call takes the items of another one by one.
pub fn goes_straight_over(forms: &[Form], args: &[Node]) -> bool {
    args.first().is_some_and(Node::produces_items)
        && forms.iter().all(|form| form.builtin.streams() && form.slots[0] == 0)
}
