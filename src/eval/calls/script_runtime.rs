//! The running script, as a library function sees it.

use std::borrow::BorrowMut;
use std::rc::Rc;

use crate::diagnostic::{Source, Span, decode_input};
use crate::eval::frames::{fill, with_frame};
use crate::eval::sealed::uses_var;
use crate::eval::solve::refused;
use crate::eval::{Machine, Site};
use crate::library::{self, Builtin};
use crate::value::unknown::Owner;
use crate::value::{
    Blame, Fault, Function, Items, Result, Runtime, Sealed, SideEffects, Sink, Target, Value,
};

/// Gives a sink the items of a call's first argument; see `Runtime::feed`.
pub type Feed<'a> = dyn FnMut(&mut Machine, bool, &mut Sink) -> Result<()> + 'a;

/// It borrows the machine and the call's site, or owns them if a sequence keeps it.
pub struct ScriptRuntime<'a, M, S> {
    m: M,
    site: S,
    pub feed: Option<&'a mut Feed<'a>>,
    pub produced: Option<&'a mut Items>,
}

impl<'a> ScriptRuntime<'a, &'a mut Machine, &'a Site> {
    #[inline(always)]
    pub fn new(m: &'a mut Machine, site: &'a Site) -> Self {
        ScriptRuntime { m, site, feed: None, produced: None }
    }
}

impl<M: BorrowMut<Machine>, S: std::ops::Deref<Target = Site>> Runtime for ScriptRuntime<'_, M, S> {
    fn call(&mut self, function: &Value, args: &mut [Value]) -> Result<Value> {
        let Value::Function(function) = function else {
            return Err(Fault::expected("a function", function));
        };
        let m = self.m.borrow_mut();
        m.call_plainly(function, args, &self.site)
            .unwrap_or_else(|| m.call_back(function, args, &self.site))
    }

    fn feed(&mut self, may_stop: bool, sink: &mut Sink) -> Result<()> {
        self.feed.take().map_or(Ok(()), |feed| feed(self.m.borrow_mut(), may_stop, sink))
    }

    fn produced(&mut self) -> Option<&mut Items> {
        self.produced.as_deref_mut()
    }

    fn sealed(&mut self, function: &Value) -> Result<Sealed> {
        let m = self.m.borrow_mut();
        if let Value::Function(function) = function
            && let Target::Script(index) = function.target
            && let Some(name) = &m.functions[index].var_used
        {
            return Err(uses_var(name));
        }
        let (sealer, site) = (m.sealer(), Rc::new(self.site.clone()));
        Ok(Box::new(move || {
            let (m, site) = (sealer.machine()?, Rc::clone(&site));
            Ok(Box::new(ScriptRuntime { m, site, feed: None, produced: None }))
        }))
    }

    fn is_pure(&self, function: &Value) -> bool {
        let Value::Function(function) = function else { return false };
        match function.target {
            Target::Script(index) => self.m.borrow().functions[index].is_pure,
            Target::Library(name) => library::overloads(name).all(Builtin::is_pure),
        }
    }

    fn apply_watched(&mut self, function: &Value, argument: Value) -> Result<(Value, SideEffects)> {
        let (m, site) = (self.m.borrow_mut(), &*self.site);
        let call = |m: &mut Machine| {
            (&mut ScriptRuntime::new(m, site) as &mut dyn Runtime).apply(function, argument)
        };
        if let Value::Function(function) = function
            && matches!(function.target, Target::Script(index) if m.functions[index].is_quiet)
        {
            return Ok((call(m)?, SideEffects::default()));
        }
        let prints = m.context.prints.get();
        let (result, changed_var) = m.watching(call);
        Ok((result?, SideEffects { changed_var, printed: m.context.prints.get() > prints }))
    }

    fn placed(&self, fault: Fault) -> Fault {
        match fault.blame() {
            Blame::Placed | Blame::Jump | Blame::Limit => fault,
            blame => Fault::of(fault.into_diagnostic().at(self.site.blamed(blame)), Blame::Placed),
        }
    }

    fn first_argument(&self) -> Option<&Span> {
        self.site.parts.first()
    }

    fn solving(&self) -> Option<Owner> {
        self.m.borrow().solving.last().map(|statement| statement.owner.clone())
    }

    fn apply_under_guard(&mut self, function: &Value, argument: Value) -> Result<Value> {
        let (is_pure, site) = (self.is_pure(function), &*self.site);
        let ask = |m: &mut Machine| {
            (&mut ScriptRuntime::new(m, site) as &mut dyn Runtime).apply(function, argument)
        };
        if is_pure { ask(self.m.borrow_mut()) } else { self.m.borrow_mut().unless_vars_change(ask) }
    }

    fn print(&mut self, line: &str) -> Result<()> {
        if self.m.borrow().is_under_guard() {
            return Err(refused("nothing can be printed"));
        }
        self.m.borrow().context.prints.increment();
        self.m.borrow().context.host.print(line).map_err(|error| Fault::of(error, Blame::Whole))
    }

    fn note(&mut self, line: &str) {
        self.m.borrow().context.prints.increment();
        self.m.borrow().context.host.note(line);
    }

    fn read(&mut self, path: &str) -> Result<Rc<Source>> {
        let file = self.m.borrow().context.host.open(path, &self.site.whole.source);
        file.and_then(|(name, bytes)| decode_input(&name, bytes))
            .map_err(|error| Fault::of(error, Blame::Whole))
    }
}

#[inline(always)]
fn take_apart(whole: Value, slots: &mut [Value]) {
    if let Some(items) = whole.as_seq() {
        slots.iter_mut().zip(items.iter()).for_each(|(slot, item)| fill(slot, item.clone()));
    }
    whole.discard();
}

impl Machine {
    /// A call from the library, which takes one item apart for a function of several arguments.
    #[inline(never)]
    fn call_back(&mut self, function: &Function, args: &mut [Value], site: &Site) -> Result<Value> {
        let requires_several = match function.target {
            Target::Script(index) => self.functions[index].required > 1,
            Target::Library(name) => {
                matches!(&*args, [only] if only.as_seq().is_some())
                    && self.overloads_taking(name, 1).is_err()
            }
        };
        let len = match &*args {
            [only] if requires_several => only.as_seq().map(|it| it.len()),
            _ => None,
        };
        let Some(len) = len else {
            return self.call_function(function, args, &[], &[], site).map_err(Fault::whole);
        };
        let whole = args[0].take();
        if let Target::Script(index) = function.target
            && self.functions[index].takes(len)
        {
            let code = Rc::clone(&self.functions[index]);
            let outcome = with_frame(
                code.frame_size,
                #[inline(always)]
                |frame| {
                    take_apart(whole, frame);
                    code.enter_capturing(self, frame, &function.captures, &site.whole)
                },
            );
            return outcome.map_err(|_| self.suspend());
        }
        with_frame(len, |parts| {
            take_apart(whole, parts);
            self.call_function(function, parts, &[], &[], site).map_err(Fault::whole)
        })
    }
}
