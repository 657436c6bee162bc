//! Calling the script's functions, by name and as values.

use std::rc::Rc;

use crate::diagnostic::Span;
use crate::eval::code::Code;
use crate::eval::frames::{fill, with_frame};
use crate::eval::operand::{Child, Operand, Shape, eval_all};
use crate::eval::{Builder, Eval, Expr, Frame, Machine, Site, closure};
use crate::ir::{Collect, FnId, Kind, Node, Passing};
use crate::library;
use crate::value::{Fault, Function, Target, Value};

impl Machine {
    /// Calls a script's function that takes these arguments as they are; `None` for any other.
    #[inline(always)]
    pub(in crate::eval) fn call_plainly(
        &mut self,
        function: &Function,
        args: &mut [Value],
        site: &Site,
    ) -> Option<Result<Value, Fault>> {
        let Target::Script(index) = function.target else { return None };
        let code = Rc::clone(self.functions.get(index).filter(|code| code.takes(args.len()))?);
        Some(code.call(self, &function.captures, args, &site.whole).map_err(|_| self.suspend()))
    }

    /// Calls any function value. The last arguments have the `names`, and `lent` are the
    /// parameters that the call takes to be `inout`.
    #[inline(never)]
    pub(in crate::eval) fn call_function(
        &mut self,
        function: &Function,
        args: &mut [Value],
        names: &[&str],
        lent: &[usize],
        site: &Site,
    ) -> Result<Value, Fault> {
        let code = match function.target {
            Target::Script(index) => Rc::clone(&self.functions[index]),
            Target::Library(name) if lent.is_empty() => {
                return self.call_library_value(name, args, names, site);
            }
            Target::Library(name) => {
                return Err(Fault::new(format!("`{name}` has no `inout` parameter")));
            }
        };
        let mut arranged;
        let args = if names.is_empty() && lent.is_empty() && code.takes(args.len()) {
            args
        } else {
            arranged = code.arranged(args, names, lent)?;
            &mut arranged
        };
        code.call(self, &function.captures, args, &site.whole).map_err(|_| self.suspend())
    }
}

/// A call of a `fn` by its name.
pub struct DirectCall {
    pub code: Rc<Code>,
    /// Each with its slot in the new frame.
    pub args: Box<[(Operand, usize)]>,
    /// The slots of this frame that the function captures.
    pub captures: Box<[usize]>,
    pub span: Span,
}

impl DirectCall {
    #[inline(always)]
    pub fn run(&self, m: &mut Machine, f: &mut Frame, frame: &mut Frame) -> Eval<Value> {
        for (arg, slot) in &self.args {
            fill(&mut frame[*slot], arg.eval(m, f)?);
        }
        for (i, &from) in self.captures.iter().enumerate() {
            fill(&mut frame[self.code.captures_at + i], f[from].clone());
        }
        self.code.enter(m, frame, &self.span)
    }
}

/// A call of a function that is a value.
pub struct ValueCall {
    pub callee: Operand,
    pub args: Box<[Operand]>,
    passing: Passing,
    callee_span: Span,
    pub site: Box<Site>,
}

impl ValueCall {
    #[inline(never)]
    pub fn finish(&self, m: &mut Machine, f: &mut Frame, callee: &Value) -> Eval<Value> {
        let Value::Function(function) = callee else {
            return Err(m.fail(not_a_function(callee, &self.callee_span), &self.callee_span));
        };
        let mut args = eval_all(&self.args, m, f)?;
        if self.passing.is_spread {
            let spread = args.remove(0).into_vec();
            args.insert_many(0, m.check(spread, &self.site)?);
        }
        let names: Vec<&str> = self.passing.names.iter().map(Span::text).collect();
        let outcome = m.call_function(function, &mut args, &names, &self.passing.lent, &self.site);
        m.check(outcome, &self.site)
    }
}

#[cold]
fn not_a_function(callee: &Value, written: &Span) -> Fault {
    let fault = Fault::new(format!(
        "this is {}, not a function, so it cannot be called",
        callee.describe()
    ));
    let name = written.text();
    if library::overloads(name).next().is_some() {
        fault.hint(format!("the script's own `{name}` hides the library's; rename it, or call the library's after a dot: `x.{name}(…)`"))
    } else if callee.is_number() {
        fault.hint("to multiply, write `*`")
    } else {
        fault.hint("an item is read with square brackets: `xs[i]`")
    }
}

impl Builder<'_> {
    pub fn function_body(&mut self, body: &Node) -> Expr {
        if let Kind::Comprehension(inner) = &body.kind
            && inner.collect == Collect::Lazy
        {
            let clauses = self.lazy_clauses(inner);
            self.functions[self.function.0].clauses.get_or_init(|| clauses);
            return Shape::Const(Value::None).into_expr();
        }
        let (span, body) = (&body.span, self.expr(body));
        match self.tables[self.function].memo {
            Some(memo) => self.memoised(memo, body, span),
            None => body,
        }
    }

    pub fn captured_slots(&self, function: FnId) -> Box<[usize]> {
        self.tables[function].captures.iter().map(|&var| self.frame_index(var)).collect()
    }

    pub fn function_value(&mut self, function: FnId) -> Expr {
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

    pub fn direct_call(
        &mut self,
        function: FnId,
        args: &[Node],
        slots: &[usize],
        span: &Span,
    ) -> DirectCall {
        DirectCall {
            code: Rc::clone(&self.functions[function.0]),
            args: args.iter().map(|arg| self.operand(arg)).zip(slots.iter().copied()).collect(),
            captures: self.captured_slots(function),
            span: span.clone(),
        }
    }

    pub fn call_fn(&mut self, function: FnId, args: &[Node], slots: &[usize], span: &Span) -> Expr {
        let call = self.direct_call(function, args, slots, span);
        closure(move |m, f| with_frame(call.code.frame_size, |frame| call.run(m, f, frame)))
    }

    pub fn value_call(
        &mut self,
        callee: &Node,
        args: &[Node],
        passing: &Passing,
        span: &Span,
    ) -> ValueCall {
        // Which argument a spread has given is not known by its place.
        let site = Site::new(span, args.iter().map(|arg| &arg.span).filter(|_| !passing.is_spread));
        let (callee_span, passing) = (callee.span.clone(), passing.clone());
        ValueCall {
            callee: self.operand(callee),
            args: self.operands(args),
            passing,
            callee_span,
            site,
        }
    }

    pub fn call_value(
        &mut self,
        callee: &Node,
        args: &[Node],
        passing: &Passing,
        span: &Span,
    ) -> Expr {
        let call = self.value_call(callee, args, passing, span);
        closure(move |m, f| {
            let callee = call.callee.eval(m, f)?;
            call.finish(m, f, &callee)
        })
    }
}
