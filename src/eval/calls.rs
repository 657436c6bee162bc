//! Calling the script's functions. A call's variables live on the native stack.

use std::cell::{OnceCell, RefCell};
use std::mem::ManuallyDrop;
use std::rc::Rc;

use super::literals::eval_all;
use super::machine::{Jump, Unwind};
use super::memo::Cache;
use super::operand::{Child, Operand, Shape};
use super::{Builder, Eval, Expr, Frame, Machine, Site, closure};
use crate::diagnostic::{Caller, Span};
use crate::ir::{FnId, Node};
use crate::library;
use crate::resolve::{self, Param, mismatch_message, signature_of};
use crate::runtime::limits::{MAX_CALL_DEPTH, poll};
use crate::runtime::stack::{deeper, has_room};
use crate::value::{Fault, Function, Target, Value};

/// A function of the script, ready to call.
pub struct Code {
    name: Option<Rc<str>>,
    params: Box<[Param]>,
    required: usize,
    /// The slot of the first captured variable.
    captures_at: usize,
    frame_size: usize,
    /// Set after all functions exist, as they may call each other.
    body: OnceCell<Expr>,
    pub(super) cache: Rc<RefCell<Cache>>,
}

impl Code {
    pub fn new(facts: &resolve::Function) -> Code {
        Code {
            name: facts.name.clone(),
            params: facts.params.clone().into(),
            required: facts.params.iter().filter(|param| param.required).count(),
            captures_at: facts.locals,
            frame_size: facts.frame_size(),
            body: OnceCell::new(),
            cache: Rc::default(),
        }
    }

    pub fn define(&self, body: Expr) {
        self.body.get_or_init(|| body);
    }

    pub fn empty_cache(&self) {
        self.cache.take();
    }

    pub fn run_step(&self, m: &mut Machine) -> Eval<Value> {
        deeper(|| with_frame(self.frame_size, |frame| self.run(m, frame)))
    }

    #[inline(always)]
    fn run(&self, m: &mut Machine, frame: &mut Frame) -> Eval<Value> {
        match self.body.get() {
            Some(body) => body(m, frame),
            None => Ok(Value::None),
        }
    }

    /// Runs the body on a frame that holds the arguments and captures.
    #[inline(always)]
    fn enter(&self, m: &mut Machine, frame: &mut Frame, called_at: &Span) -> Eval<Value> {
        m.call_depth += 1;
        let outcome = if m.call_depth <= MAX_CALL_DEPTH && has_room(0) && poll().is_ok() {
            self.run(m, frame)
        } else {
            self.enter_carefully(m, frame, called_at)
        };
        m.call_depth -= 1;
        outcome.map_err(|unwind| self.add_to_trace(m, unwind, called_at))
    }

    #[cold]
    #[inline(never)]
    fn enter_carefully(&self, m: &mut Machine, frame: &mut Frame, called_at: &Span) -> Eval<Value> {
        m.poll(called_at)?;
        if m.call_depth <= MAX_CALL_DEPTH {
            return deeper(|| self.run(m, frame));
        }
        let limit = format!("{},000", MAX_CALL_DEPTH / 1000);
        let hint = match self.name.as_deref() {
            Some(name) if library::forms(name).next().is_some() => {
                format!(
                    "the script's own `{name}` hides the library's, so it may be calling itself by mistake"
                )
            }
            _ => "check that the recursion has a case that ends it, or use a loop".into(),
        };
        Err(m.fail(
            Fault::new(format!("calls inside calls have passed the limit of {limit}")).hint(hint),
            called_at,
        ))
    }

    #[cold]
    #[inline(never)]
    fn add_to_trace(&self, m: &mut Machine, unwind: Unwind, called_at: &Span) -> Unwind {
        if let (Jump::Error, Some(error)) = (m.jump, m.error_mut()) {
            let function = self.name.as_deref().unwrap_or("a lambda").into();
            error.trace.push(Caller { function, called_at: called_at.clone() });
        }
        unwind
    }

    #[inline(always)]
    fn takes(&self, count: usize) -> bool {
        (self.required..=self.params.len()).contains(&count)
    }

    /// Calls it with the first arguments in order, which must be as many as it can take.
    #[inline(always)]
    fn call(
        &self,
        m: &mut Machine,
        captures: &[Value],
        args: &mut [Value],
        called_at: &Span,
    ) -> Eval<Value> {
        if let ([only], ..=4) = (&mut *args, self.frame_size) {
            return on_stack::<4, _>(
                4,
                #[inline(always)]
                |frame| {
                    fill(&mut frame[0], only.take());
                    self.enter_capturing(m, frame, captures, called_at)
                },
            );
        }
        with_frame(
            self.frame_size,
            #[inline(always)]
            |frame| {
                for (slot, arg) in frame.iter_mut().zip(args) {
                    fill(slot, arg.take());
                }
                self.enter_capturing(m, frame, captures, called_at)
            },
        )
    }

    #[inline(always)]
    fn enter_capturing(
        &self,
        m: &mut Machine,
        frame: &mut Frame,
        captures: &[Value],
        called_at: &Span,
    ) -> Eval<Value> {
        for (slot, captured) in frame[self.captures_at..].iter_mut().zip(captures) {
            fill(slot, captured.clone());
        }
        self.enter(m, frame, called_at)
    }

    /// Puts arguments of any kind in the order of the parameters.
    fn arranged(&self, args: &mut [Value], names: &[&str]) -> Result<Vec<Value>, Fault> {
        let positional = args.len() - names.len();
        let (slots, width) =
            signature_of(&self.params).bind(positional, names).map_err(|mismatch| {
                let name =
                    self.name.as_ref().map_or("this function".into(), |name| format!("`{name}`"));
                Fault::new(mismatch_message(&name, &mismatch, positional, names))
            })?;
        Ok(arrange(args, &slots, width))
    }
}

pub fn arrange(args: &mut [Value], slots: &[usize], width: usize) -> Vec<Value> {
    let mut arranged = vec![Value::Unset; width];
    args.iter_mut().zip(slots).for_each(|(arg, &slot)| arranged[slot] = arg.take());
    arranged
}

/// Puts a value in a slot that is known to be empty.
#[inline(always)]
pub fn fill(slot: &mut Value, value: Value) {
    std::mem::forget(std::mem::replace(slot, value));
}

#[inline(always)]
pub fn eval_into(
    slots: &mut [Value],
    operands: &[Operand],
    m: &mut Machine,
    f: &mut Frame,
) -> Eval<()> {
    for (slot, operand) in slots.iter_mut().zip(operands) {
        fill(slot, operand.eval(m, f)?);
    }
    Ok(())
}

/// Runs `work` on `size` empty slots, which must be at most `N`.
#[inline(always)]
pub fn on_stack<const N: usize, T>(size: usize, work: impl FnOnce(&mut Frame) -> T) -> T {
    let mut slots = ManuallyDrop::new([const { Value::Unset }; N]);
    let frame = &mut slots[..size.min(N)];
    let result = work(frame);
    for slot in frame {
        if !slot.is_inline() {
            slot.take().discard();
        }
    }
    result
}

/// Runs `work` on `size` empty slots.
#[inline(always)]
pub fn with_frame<T>(size: usize, work: impl FnOnce(&mut Frame) -> T) -> T {
    #[inline(never)]
    fn large<T>(size: usize, work: impl FnOnce(&mut Frame) -> T) -> T {
        if size <= 24 { on_stack::<24, T>(size, work) } else { work(&mut vec![Value::Unset; size]) }
    }
    if size <= 6 { on_stack::<6, T>(size, work) } else { large(size, work) }
}

impl Machine {
    /// Calls a script's function that takes these arguments as they are; `None` for any other.
    #[inline(always)]
    pub(super) fn call_plainly(
        &mut self,
        function: &Function,
        args: &mut [Value],
        site: &Site,
    ) -> Option<Result<Value, Fault>> {
        let Target::Script(index) = function.target else { return None };
        let code = Rc::clone(self.functions.get(index).filter(|code| code.takes(args.len()))?);
        Some(code.call(self, &function.captures, args, &site.whole).map_err(|_| self.suspend()))
    }

    /// Calls any function value. The last arguments have the `names`.
    #[inline(never)]
    pub(super) fn call_function(
        &mut self,
        function: &Function,
        args: &mut [Value],
        names: &[&str],
        site: &Site,
    ) -> Result<Value, Fault> {
        let code = match function.target {
            Target::Script(index) => Rc::clone(&self.functions[index]),
            Target::Library(name) => return self.call_library_value(name, args, names, site),
        };
        let mut arranged;
        let args = if names.is_empty() && code.takes(args.len()) {
            args
        } else {
            arranged = code.arranged(args, names)?;
            &mut arranged
        };
        code.call(self, &function.captures, args, &site.whole).map_err(|_| self.suspend())
    }

    /// Whether a function needs more than one argument.
    #[inline(always)]
    pub(super) fn requires_several(&mut self, function: &Function) -> bool {
        match function.target {
            Target::Script(index) => self.functions[index].required > 1,
            Target::Library(name) => self.forms_taking(name, 1).is_err(),
        }
    }
}

/// A call of a `fn` by its name.
struct DirectCall {
    code: Rc<Code>,
    /// Each with its slot in the new frame.
    args: Box<[(Operand, usize)]>,
    /// The slots of this frame that the function captures.
    captures: Box<[usize]>,
    span: Span,
}

impl DirectCall {
    #[inline(always)]
    fn run(&self, m: &mut Machine, f: &mut Frame, frame: &mut Frame) -> Eval<Value> {
        for (arg, slot) in &self.args {
            fill(&mut frame[*slot], arg.eval(m, f)?);
        }
        for (i, &from) in self.captures.iter().enumerate() {
            fill(&mut frame[self.code.captures_at + i], f[from].clone());
        }
        self.code.enter(m, frame, &self.span)
    }

    fn into_expr<const N: usize>(self) -> Expr {
        closure(move |m, f| on_stack::<N, _>(N, |frame| self.run(m, f, frame)))
    }

    /// For `ARGS` arguments in order, no captures, and at most `N` variables.
    fn into_plain_expr<const ARGS: usize, const N: usize>(self) -> Expr {
        let DirectCall { code, args, span, .. } = self;
        let mut args = args.into_iter();
        let args: [Operand; ARGS] = std::array::from_fn(|_| {
            args.next().map_or(Operand::constant(Value::None), |(arg, _)| arg)
        });
        closure(move |m, f| {
            on_stack::<N, _>(
                N,
                #[inline(always)]
                |frame| {
                    eval_into(frame, &args, m, f)?;
                    code.enter(m, frame, &span)
                },
            )
        })
    }
}

#[cold]
fn not_a_function(callee: &Value, written: &Span) -> Fault {
    let fault = Fault::new(format!(
        "this is {}, not a function, so it cannot be called",
        callee.describe()
    ));
    let name = written.text();
    if library::forms(name).next().is_some() {
        fault.hint(format!("the script's own `{name}` hides the library's; rename it, or call the library's after a dot: `x.{name}(…)`"))
    } else if callee.is_number() {
        fault.hint("to multiply, write `*`")
    } else {
        fault.hint("an item is read with square brackets: `xs[i]`")
    }
}

impl Builder<'_> {
    pub(super) fn function_body(&mut self, body: &Node) -> Expr {
        let (span, body) = (&body.span, self.expr(body));
        match self.tables[self.function].memo {
            Some(memo) => self.memoised(memo, body, span),
            None => body,
        }
    }

    fn captured_slots(&self, function: FnId) -> Box<[usize]> {
        self.tables[function].captures.iter().map(|&var| self.frame_index(var)).collect()
    }

    pub(super) fn function_value(&mut self, function: FnId) -> Expr {
        let (name, target) = (self.tables[function].name.clone(), Target::Script(function.0));
        let slots = self.captured_slots(function);
        if slots.is_empty() {
            return Shape::Const(Function { name, target, captures: Vec::new() }.into())
                .into_expr();
        }
        closure(move |_, f| {
            let captures = slots.iter().map(|&slot| f[slot].clone()).collect();
            Ok(Function { name: name.clone(), target, captures }.into())
        })
    }

    pub(super) fn call_fn(
        &mut self,
        function: FnId,
        args: &[Node],
        slots: &[usize],
        span: &Span,
    ) -> Expr {
        let call = DirectCall {
            code: Rc::clone(&self.functions[function.0]),
            args: args.iter().map(|arg| self.operand(arg)).zip(slots.iter().copied()).collect(),
            captures: self.captured_slots(function),
            span: span.clone(),
        };
        let is_plain = call.captures.is_empty() && slots.iter().copied().eq(0..slots.len());
        match (is_plain.then_some(slots.len()), call.code.frame_size) {
            (Some(1), 1) => call.into_plain_expr::<1, 1>(),
            (Some(1), ..=4) => call.into_plain_expr::<1, 4>(),
            (Some(1), ..=8) => call.into_plain_expr::<1, 8>(),
            (Some(2), 2) => call.into_plain_expr::<2, 2>(),
            (Some(2), ..=4) => call.into_plain_expr::<2, 4>(),
            (Some(2), ..=8) => call.into_plain_expr::<2, 8>(),
            (Some(3), ..=4) => call.into_plain_expr::<3, 4>(),
            (Some(3), ..=8) => call.into_plain_expr::<3, 8>(),
            (_, 0..=4) => call.into_expr::<4>(),
            (_, 5..=8) => call.into_expr::<8>(),
            (_, 9..=12) => call.into_expr::<12>(),
            (_, 13..=16) => call.into_expr::<16>(),
            (_, 17..=24) => call.into_expr::<24>(),
            (_, 25..=32) => call.into_expr::<32>(),
            (_, size) => closure(move |m, f| call.run(m, f, &mut vec![Value::Unset; size])),
        }
    }

    pub(super) fn call_value(
        &mut self,
        callee: &Node,
        args: &[Node],
        names: &[Span],
        span: &Span,
    ) -> Expr {
        let site = Site::new(span, args.iter().map(|arg| &arg.span));
        let (written, names) = (callee.span.clone(), names.to_vec());
        let (callee, args) = (self.operand(callee), self.operands(args));
        closure(move |m, f| {
            let function = match callee.eval(m, f)? {
                Value::Function(function) => function,
                other => return Err(m.fail(not_a_function(&other, &written), &written)),
            };
            if let Target::Script(index) = function.target
                && names.is_empty()
                && m.functions[index].params.len() == args.len()
            {
                let code = Rc::clone(&m.functions[index]);
                return with_frame(
                    code.frame_size,
                    #[inline(always)]
                    |frame| {
                        eval_into(frame, &args, m, f)?;
                        code.enter_capturing(m, frame, &function.captures, &site.whole)
                    },
                );
            }
            let mut args = eval_all(&args, m, f)?;
            let names: Vec<&str> =
                if names.is_empty() { Vec::new() } else { names.iter().map(Span::text).collect() };
            let outcome = m.call_function(&function, &mut args, &names, &site);
            m.check(outcome, &site)
        })
    }
}
