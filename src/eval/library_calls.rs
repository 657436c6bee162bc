//! Calling the library, and letting it call back.

use std::rc::Rc;

use super::calls::{arrange, eval_into, fill, on_stack, with_frame};
use super::comprehension::Stream;
use super::operand::Operand;
use super::set_sizes::Question;
use super::{Builder, Eval, Expr, Frame, Machine, Site, closure};
use crate::diagnostic::{Source, Span, decode_input};
use crate::ir::{Form, Node};
use crate::library::{Args, Quick, Run};
use crate::resolve::{fitting_forms, mismatch_message};
use crate::runtime::stack::deeper;
use crate::value::{Blame, Fault, Result, Runtime, Sink, Value, discard_all};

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
            && let Some(len) = only.as_seq().map(|items| items.len())
        {
            return with_frame(len, |parts| {
                let whole = only.take();
                for (part, item) in parts.iter_mut().zip(whole.as_seq().iter().flat_map(|it| &**it))
                {
                    fill(part, item.clone());
                }
                whole.discard();
                self.m.call_plainly(function, parts, self.site).unwrap_or_else(|| {
                    self.m.call_function(function, parts, &[], self.site).map_err(Fault::whole)
                })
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
pub fn choose<'f>(forms: &'f [Form], args: &[Value]) -> &'f Form {
    let (last, others) = (&forms[forms.len() - 1], &forms[..forms.len() - 1]);
    others.iter().find(|form| form.builtin.when.is_none_or(|applies| applies(args))).unwrap_or(last)
}

/// Runs `work` on a form's slots. `args` holds the arguments as written, then empty slots.
#[inline(always)]
pub fn in_slots(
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
        let quickly = match (form.builtin.shortcut(args.len()), &*args) {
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

    #[inline(always)]
    fn call(&self, m: &mut Machine, args: &mut [Value]) -> Eval<Value> {
        let form = choose(&self.forms, &args[..self.site.parts.len()]);
        let outcome = invoke(form, args, &mut Callback::new(m, &self.site));
        m.check(outcome, &self.site)
    }

    #[inline(never)]
    fn call_on(&self, m: &mut Machine, f: &mut Frame, args: &[Operand]) -> Eval<Value> {
        with_frame(
            self.width,
            #[inline(always)]
            |slots| {
                eval_into(slots, args, m, f)?;
                self.call(m, slots)
            },
        )
    }

    /// The general path, for when a shortcut has no answer.
    #[inline(never)]
    pub fn call_with<const N: usize>(&self, m: &mut Machine, values: [Value; N]) -> Eval<Value> {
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

impl Builder<'_> {
    pub(super) fn call_library(&mut self, forms: &[Form], args: &[Node], span: &Span) -> Expr {
        let dispatch = Dispatch::new(forms, Site::new(span, args.iter().map(|arg| &arg.span)));
        if let Some(stream) = args.first().and_then(|first| self.stream(first)) {
            if let ([_], Some(fold)) = (args, forms.iter().find_map(|form| form.builtin.fold))
                && stream.suits(fold)
            {
                return stream.folded(fold, dispatch.site);
            }
            let others = self.operands(&args[1..]);
            return closure(move |m, f| {
                with_frame(dispatch.width, |args| {
                    eval_into(&mut args[1..], &others, m, f)?;
                    dispatch.call_streaming(m, f, &stream, args)
                })
            });
        }
        if let Some(question) = Question::of(forms, args) {
            return self.set_size(&question, dispatch);
        }
        let mut in_order = forms.iter().filter(|form| form.is_in_order);
        match in_order.find_map(|form| form.builtin.shortcut(args.len())) {
            Some(Quick::One(shortcut)) => self.shortcut(args, dispatch, move |[a]| shortcut(a)),
            Some(Quick::Two(shortcut)) => {
                self.shortcut(args, dispatch, move |[a, b]| shortcut(a, b))
            }
            Some(Quick::Three(shortcut)) => {
                self.shortcut(args, dispatch, move |[a, b, c]| shortcut(a, b, c))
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
                closure(move |m, f| dispatch.call_on(m, f, &args))
            }
        }
    }

    fn shortcut<const N: usize>(
        &mut self,
        args: &[Node],
        dispatch: Dispatch,
        shortcut: impl Fn([&Value; N]) -> Option<Value> + 'static,
    ) -> Expr {
        let args: [Operand; N] = std::array::from_fn(|at| self.operand(&args[at]));
        if args.iter().all(Operand::lasts) {
            return closure(move |m, f| {
                let values = args.each_ref().map(|arg| arg.peek(m, f));
                let are_set = !values.iter().any(|value| value.is_unset());
                match if are_set { shortcut(values) } else { None } {
                    Some(result) => Ok(result),
                    None => dispatch.call_on(m, f, &args),
                }
            });
        }
        closure(move |m, f| {
            let mut values = [const { Value::Unset }; N];
            eval_into(&mut values, &args, m, f)?;
            let Some(result) = shortcut(values.each_ref()) else {
                return dispatch.call_with(m, values);
            };
            discard_all(values);
            Ok(result)
        })
    }
}
