//! Calling the library, and letting it call back.

use std::rc::Rc;

use super::assign::change_inside;
use super::calls::{arrange, eval_into, fill, on_stack, with_frame};
use super::comprehension::Stream;
use super::operand::{Child, Operand};
use super::reads::{PathStep, eval_keys};
use super::variables::Variable;
use super::{Builder, Closure, Eval, Expr, Frame, Machine, Site, closure};
use crate::diagnostic::{Source, Span, decode_input};
use crate::engine::stack::deeper;
use crate::library::{Args, Quick, Run};
use crate::resolve::tree::{Form, Node, Place};
use crate::resolve::{fitting_forms, mismatch_message};
use crate::value::{Blame, Fault, Result, Runtime, Sink, Value};

/// The running script, as the library function called at `site` sees it.
pub struct Callback<'a> {
    m: &'a mut Machine,
    site: &'a Site,
    stream: Option<(&'a Stream, &'a mut Frame)>,
}

impl<'a> Callback<'a> {
    #[inline(always)]
    pub fn new(m: &'a mut Machine, site: &'a Site) -> Self {
        Callback { m, site, stream: None }
    }
}

impl Runtime for Callback<'_> {
    fn call(&mut self, function: &Value, args: &mut [Value]) -> Result<Value> {
        let Value::Function(function) = function else {
            return Err(Fault::expected("a function", function));
        };
        if let Some(outcome) = self.m.call_plainly(function, args, self.site) {
            return outcome;
        }
        if let [only] = args
            && self.m.requires_several(function)
            && let Some(items) = only.as_seq()
        {
            return with_frame(items.len(), |parts| {
                parts
                    .iter_mut()
                    .zip(items.iter())
                    .for_each(|(part, item)| fill(part, item.clone()));
                self.m.call_function(function, parts, &[], self.site).map_err(Fault::whole)
            });
        }
        self.m.call_function(function, args, &[], self.site).map_err(Fault::whole)
    }

    fn feed(&mut self, may_stop: bool, sink: &mut Sink) -> Result<()> {
        self.stream
            .take()
            .map_or(Ok(()), |(stream, frame)| stream.feed(self.m, frame, self.site, may_stop, sink))
    }

    fn first_argument(&self) -> Option<&Span> {
        self.site.parts.first()
    }

    fn print(&mut self, line: &str) -> Result<()> {
        self.m.host.print(line).map_err(|error| Fault::of(error, Blame::Whole))
    }

    fn note(&mut self, line: &str) {
        self.m.host.note(line);
    }

    fn read(&mut self, path: &str) -> Result<Rc<Source>> {
        let file = self.m.host.open(path, &self.site.whole.source);
        file.and_then(|(name, bytes)| decode_input(&name, bytes))
            .map_err(|error| Fault::of(error, Blame::Whole))
    }
}

/// The form that these arguments, as written, ask for. If none claims them, the last one's
/// error says what was expected.
#[inline(always)]
fn choose<'f>(forms: &'f [Form], args: &[Value]) -> &'f Form {
    let (last, others) = (&forms[forms.len() - 1], &forms[..forms.len() - 1]);
    others.iter().find(|form| form.builtin.when.is_none_or(|applies| applies(args))).unwrap_or(last)
}

/// Runs `work` on a form's slots. `args` holds the arguments as written, then empty slots.
#[inline(always)]
fn in_slots(
    form: &Form,
    args: &mut [Value],
    work: impl FnOnce(&mut Args) -> Result<Value>,
) -> Result<Value> {
    let mut arranged;
    let slots = if form.is_in_order && form.width <= args.len() {
        &mut args[..form.width]
    } else {
        arranged = arrange(args, &form.slots, form.width);
        &mut arranged
    };
    work(&mut Args(slots)).map_err(|fault| as_written(fault, form))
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
fn invoke(form: &Form, args: &mut [Value], runtime: &mut Callback) -> Result<Value> {
    in_slots(form, args, |args| match form.builtin.run {
        Run::Plain(run) => run(args),
        Run::Calling(run) => run(args, runtime),
        Run::Constant(_) | Run::Changing(_) => {
            Err(Fault::new(format!("`{}` cannot be called here", form.builtin.name)))
        }
    })
}

impl Machine {
    pub(super) fn forms_taking(&mut self, name: &'static str, count: usize) -> Result<Rc<[Form]>> {
        if let Some(forms) = self.library_forms.get(&(name.as_ptr(), count)) {
            return Ok(Rc::clone(forms));
        }
        let forms = forms_fitting(name, count, &[])?;
        self.library_forms.insert((name.as_ptr(), count), Rc::clone(&forms));
        Ok(forms)
    }

    /// Calls a library function that was passed around as a value.
    #[inline(never)]
    pub(super) fn call_library_value(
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
        let form = choose(&forms, args);
        let quickly = match (form.builtin.quick, &*args) {
            (Some(Quick::One(shortcut)), [only]) if names.is_empty() => shortcut(only),
            (Some(Quick::Two(shortcut)), [a, b]) if names.is_empty() => shortcut(a, b),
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
struct Dispatch {
    forms: Box<[Form]>,
    /// Room for the arguments in any of them.
    width: usize,
    site: Box<Site>,
}

impl Dispatch {
    fn new(forms: &[Form], site: Box<Site>) -> Dispatch {
        let width = forms.iter().map(|form| form.width).max().unwrap_or(0);
        Dispatch { forms: forms.into(), width, site }
    }

    #[inline(always)]
    fn call(&self, m: &mut Machine, args: &mut [Value]) -> Eval<Value> {
        let form = choose(&self.forms, &args[..self.site.parts.len()]);
        let outcome = invoke(form, args, &mut Callback::new(m, &self.site));
        m.check(outcome, &self.site)
    }

    /// The general path, for when a shortcut has no answer.
    #[inline(never)]
    fn call_with<const N: usize>(&self, m: &mut Machine, values: [Value; N]) -> Eval<Value> {
        with_frame(self.width, |args| {
            args.iter_mut().zip(values).for_each(|(slot, value)| fill(slot, value));
            self.call(m, args)
        })
    }

    fn call_streaming(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        stream: &Stream,
        args: &mut [Value],
    ) -> Eval<Value> {
        let form = choose(&self.forms, &args[..self.site.parts.len()]);
        if !form.builtin.streams {
            args[0] = stream.collect(m, f)?;
            return self.call(m, args);
        }
        let outcome =
            invoke(form, args, &mut Callback { m, site: &self.site, stream: Some((stream, f)) });
        m.check(outcome, &self.site)
    }
}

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
    /// For a whole variable and a function of one form, whose `N` slots are filled in order.
    #[inline(always)]
    fn run_plainly<const N: usize>(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        change: fn(&mut Value, &mut Args) -> Result<Value>,
    ) -> Eval<Value> {
        on_stack::<N, _>(
            N,
            #[inline(always)]
            |args| {
                eval_into(&mut args[1..], &self.args[..N - 1], m, f)?;
                let outcome = self.root.change(m, f, |target| change(target, &mut Args(args)))?;
                m.check(outcome, &self.dispatch.site)
            },
        )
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
    pub(super) fn call_library(&mut self, forms: &[Form], args: &[Node], span: &Span) -> Expr {
        let dispatch = Dispatch::new(forms, Site::new(span, args.iter().map(|arg| &arg.span)));
        if let Some(stream) = args.first().and_then(|first| self.stream(first)) {
            let others = self.operands(&args[1..]);
            return closure(move |m, f| {
                with_frame(dispatch.width, |args| {
                    eval_into(&mut args[1..], &others, m, f)?;
                    dispatch.call_streaming(m, f, &stream, args)
                })
            });
        }
        let mut shortcuts =
            forms.iter().filter(|form| form.is_in_order).filter_map(|form| form.builtin.quick);
        match args {
            [only]
                if let Some(Quick::One(shortcut)) =
                    shortcuts.find(|quick| matches!(quick, Quick::One(_))) =>
            {
                let only = self.operand(only);
                closure(move |m, f| {
                    let value = only.eval(m, f)?;
                    let Some(result) = shortcut(&value) else {
                        return dispatch.call_with(m, [value]);
                    };
                    value.discard();
                    Ok(result)
                })
            }
            [a, b]
                if let Some(Quick::Two(shortcut)) =
                    shortcuts.find(|quick| matches!(quick, Quick::Two(_))) =>
            {
                self.shortcut_of_two(shortcut, a, b, dispatch)
            }
            _ if let [Form { builtin, is_in_order: true, width: ..=3, .. }] = forms
                && let Run::Plain(run) = builtin.run =>
            {
                let args = self.operands(args);
                closure(move |m, f| {
                    on_stack::<3, _>(
                        dispatch.width,
                        #[inline(always)]
                        |slots| {
                            eval_into(slots, &args, m, f)?;
                            m.check(run(&mut Args(slots)), &dispatch.site)
                        },
                    )
                })
            }
            _ => {
                let args = self.operands(args);
                closure(move |m, f| {
                    with_frame(
                        dispatch.width,
                        #[inline(always)]
                        |slots| {
                            eval_into(slots, &args, m, f)?;
                            dispatch.call(m, slots)
                        },
                    )
                })
            }
        }
    }

    fn shortcut_of_two(
        &mut self,
        shortcut: fn(&Value, &Value) -> Option<Value>,
        a: &Node,
        b: &Node,
        dispatch: Dispatch,
    ) -> Expr {
        let (a, b) = (self.operand(a), self.operand(b));
        closure(move |m, f| {
            let (a, b) = (a.eval(m, f)?, b.eval(m, f)?);
            let Some(result) = shortcut(&a, &b) else { return dispatch.call_with(m, [a, b]) };
            a.discard();
            b.discard();
            Ok(result)
        })
    }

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
        match (forms, &change.steps[..]) {
            ([form], [])
                if let (Run::Changing(run), true) =
                    (form.builtin.run, form.is_in_order && form.width == args.len() + 1) =>
            {
                match form.width {
                    1 => {
                        return closure(move |m, f| Ok(T::of(change.run_plainly::<1>(m, f, run)?)));
                    }
                    2 => {
                        return closure(move |m, f| Ok(T::of(change.run_plainly::<2>(m, f, run)?)));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        if change.steps.is_empty() {
            return closure(move |m, f| change.run(m, f, &[]).map(T::of));
        }
        closure(move |m, f| {
            let keys = eval_keys(&change.steps, m, f)?;
            change.run(m, f, &keys).map(T::of)
        })
    }
}
