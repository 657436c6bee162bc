//! A function of the script, ready to call.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use super::calls::memo::Cache;
use super::frames::{arrange, fill, on_stack, with_frame};
use super::loops::sequence::Clauses;
use super::machine::{Jump, Unwind};
use super::names::{Names, Role};
use super::registers::IntFunction;
use super::threads::parallel_loop::ParallelLoop;
use super::{Eval, Expr, Frame, Machine};
use crate::diagnostic::{Caller, Span};
use crate::ir::{FnId, Function, Home, Param, Tables, VarId, signature_of};
use crate::library::{self, mismatch_message};
use crate::runtime::limits::{MAX_CALL_DEPTH, poll};
use crate::runtime::stack::{deeper, has_room};
use crate::value::{Blame, Fault, Value};

thread_local! {
    /// It is not the machine's, as calls pass from one machine to another through sequences.
    static CALLS_LEFT: Cell<isize> = const { Cell::new(MAX_CALL_DEPTH as isize) };
}

fn call_depth() -> usize {
    (MAX_CALL_DEPTH as isize - CALLS_LEFT.get()) as usize
}

/// The globals that some code mentions, and the functions that it names.
#[derive(Clone, Default)]
pub struct Needs {
    pub globals: Vec<usize>,
    pub functions: Vec<usize>,
}

impl Needs {
    pub fn of(
        tables: &Tables,
        vars: impl Iterator<Item = VarId>,
        functions: impl Iterator<Item = FnId>,
    ) -> Needs {
        let slot =
            |var: VarId| if let Home::Global(slot) = tables[var].home { Some(slot) } else { None };
        Needs {
            globals: vars.filter_map(slot).collect(),
            functions: functions.map(|it| it.0).collect(),
        }
    }
}

pub struct Code {
    pub name: Option<Rc<str>>,
    params: Box<[Param]>,
    pub required: usize,
    /// The places of its `inout` parameters.
    pub lent: Vec<usize>,
    /// How many arguments it can take in order; none if it has `inout` parameters.
    arity: std::ops::Range<usize>,
    /// The slot of the first captured variable.
    pub captures_at: usize,
    pub frame_size: usize,
    /// The name of a `var` around it that it uses.
    pub var_used: Option<Rc<str>>,
    /// Whether it surely uses no `var` around it, and prints nothing.
    pub is_pure: bool,
    /// The same, but that it may read one.
    pub is_quiet: bool,
    pub reaches_out: bool,
    pub needs: Needs,
    /// Set after all functions exist, as they may call each other.
    body: OnceCell<Expr>,
    pub in_registers: IntFunction,
    pub names: OnceCell<Names>,
    /// What a sequence has for a body.
    pub clauses: OnceCell<Clauses>,
    pub cache: Rc<RefCell<Cache>>,
    pub parallel_loops: RefCell<Vec<Rc<ParallelLoop>>>,
}

impl Code {
    pub fn new(tables: &Tables, facts: &Function) -> Code {
        let (required, lent) = (facts.params.iter().filter(|it| it.required).count(), facts.lent());
        let effects = &facts.effects;
        let reaches_out = effects.reaches_out || tables.of_sequences.reaches_out;
        Code {
            name: facts.name.clone(),
            params: facts.params.clone().into(),
            required,
            arity: if lent.is_empty() { required..facts.params.len() + 1 } else { 0..0 },
            lent,
            captures_at: facts.locals,
            frame_size: facts.frame_size(),
            var_used: facts.var_used.map(|var| Rc::clone(&tables[var].name)),
            is_pure: effects.is_quiet() && effects.reads.is_empty(),
            is_quiet: effects.writes.is_empty() && !reaches_out,
            reaches_out,
            needs: Needs::of(
                tables,
                facts.mentions.iter().map(|it| it.0),
                facts.names.iter().map(|it| it.0),
            ),
            body: OnceCell::new(),
            in_registers: IntFunction::default(),
            names: OnceCell::new(),
            clauses: OnceCell::new(),
            cache: Rc::default(),
            parallel_loops: RefCell::default(),
        }
    }

    pub fn define(&self, body: Expr) {
        self.body.get_or_init(|| body);
    }

    pub fn empty_cache(&self) {
        self.cache.take();
    }

    pub fn run_step(&self, m: &mut Machine) -> Eval<Value> {
        deeper(|| {
            with_frame(self.frame_size, |frame| {
                self.run(m, frame).inspect_err(|_| self.note_names(m, frame))
            })
        })
    }

    #[cold]
    pub fn note_names(&self, m: &mut Machine, frame: &Frame) {
        if let (Jump::Error, Some(names)) = (m.jump, self.names.get()) {
            m.note_names(names, frame);
        }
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
    pub fn enter(&self, m: &mut Machine, frame: &mut Frame, called_at: &Span) -> Eval<Value> {
        m.burn_fuel();
        if let Some(result) = self.in_registers.result(m, frame) {
            return Ok(result);
        }
        CALLS_LEFT.with(|left| left.set(left.get() - 1));
        let outcome = if CALLS_LEFT.get() >= 0 && has_room(0) && poll().is_ok() {
            self.run(m, frame)
        } else {
            self.enter_carefully(m, frame, called_at)
        };
        CALLS_LEFT.with(|left| left.set(left.get() + 1));
        outcome.map_err(|unwind| self.add_to_trace(m, frame, unwind, called_at))
    }

    #[cold]
    #[inline(never)]
    fn enter_carefully(&self, m: &mut Machine, frame: &mut Frame, called_at: &Span) -> Eval<Value> {
        m.poll(called_at)?;
        if call_depth() <= MAX_CALL_DEPTH {
            return deeper(|| self.run(m, frame));
        }
        let limit = format!("{},000", MAX_CALL_DEPTH / 1000);
        let hint = match self.name.as_deref() {
            Some(name) if library::overloads(name).next().is_some() => {
                format!(
                    "the script's own `{name}` hides the library's, so it may be calling itself by mistake"
                )
            }
            _ => "check that the recursion has a case that ends it, or use a loop".into(),
        };
        let fault =
            Fault::new(format!("calls inside calls have passed the limit of {limit}")).hint(hint);
        Err(m.fail(Fault::of(fault.into_diagnostic(), Blame::Limit), called_at))
    }

    #[cold]
    #[inline(never)]
    fn add_to_trace(
        &self,
        m: &mut Machine,
        frame: &Frame,
        unwind: Unwind,
        called_at: &Span,
    ) -> Unwind {
        /// A trace shows only its ends, so the values in the middle of a deep one are not worked out.
        const SHOWN: usize = 100;
        let is_shown =
            call_depth() < SHOWN || m.error_mut().is_some_and(|it| it.trace.len() < SHOWN);
        if is_shown {
            self.note_names(m, frame);
        }
        if let (Jump::Error, Some(error)) = (m.jump, m.error_mut()) {
            let names = self.names.get().filter(|_| is_shown);
            let arguments =
                names.map(|it| it.listed(Role::Parameter, error, frame)).unwrap_or_default();
            let call = Caller::new(self.name.as_deref().unwrap_or("a lambda"), called_at.clone());
            error.trace.push(Caller { arguments, loops: std::mem::take(&mut error.loops), ..call });
        }
        unwind
    }

    #[inline(always)]
    pub fn takes(&self, count: usize) -> bool {
        self.arity.contains(&count)
    }

    /// Calls it with the first arguments in order, which must be as many as it can take.
    #[inline(always)]
    pub fn call(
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
    pub fn enter_capturing(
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
    pub fn arranged(
        &self,
        args: &mut [Value],
        names: &[&str],
        lent: &[usize],
    ) -> Result<Vec<Value>, Fault> {
        let name = self.name.as_ref().map_or("this function".into(), |name| format!("`{name}`"));
        if lent != self.lent {
            return Err(Fault::new(format!(
                "{name} has other `inout` parameters than this call knows of"
            ))
            .hint("such a function is called by its name, in code that is entered after it"));
        }
        let positional = args.len() - names.len();
        let (slots, width) =
            signature_of(&self.params).bind(positional, names).map_err(|mismatch| {
                Fault::new(mismatch_message(&name, &mismatch, positional, names))
            })?;
        Ok(arrange(args, &slots, width))
    }
}
