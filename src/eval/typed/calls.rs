//! Calls of the library's quick functions, and of functions whose whole body is a typed tree.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use super::statements::{MOST_LOCALS, scratch};
use super::terms::{Term, inline_node, shaped};
use super::{Locals, Part, Typer};
use crate::eval::code::Code;
use crate::eval::{Builder, Machine};
use crate::ir::{FnId, Kind, Node, Passing};
use crate::library::{Intrinsic, Overload, Quick};
use crate::runtime::limits::poll;
use crate::runtime::stack::has_room;
use crate::value::access::stored_len;
use crate::value::{Borrowed, Target, Value};

/// A function's typed twin, which needs no frame of its own and leaves no trace.
#[derive(Default)]
pub struct TypedBody {
    /// Empty until it is known whether there is one.
    tree: OnceCell<Option<Box<dyn super::roots::Tree>>>,
    care: Cell<Care>,
}

/// What has to be checked before a call.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Care {
    #[default]
    Nothing,
    /// It makes calls, so the stack and the limits.
    Limits,
    /// It has a loop, and the outermost loop of all has to report its progress.
    Progress,
    /// It has missed, which may waste any amount of work, and so is not tried again.
    Refused,
}

impl TypedBody {
    pub fn define(&self, builder: &Builder, body: &Node) {
        let facts = &builder.tables[builder.function];
        let may_be = !facts.is_step
            && facts.memo.is_none()
            && facts.lent().is_empty()
            && facts.frame_size() <= MOST_LOCALS
            && builder.profiled.is_none();
        let term = Typer::new(builder).filter(|_| may_be).and_then(|mut it| it.body(body));
        let calls = |node: &Node| matches!(node.kind, Kind::CallFn { .. } | Kind::CallValue { .. });
        self.care.set(match term {
            None => Care::Refused,
            Some(_) if body.any(&mut Node::is_loop) => Care::Progress,
            Some(_) if body.any(&mut |node| calls(node)) => Care::Limits,
            Some(_) => Care::Nothing,
        });
        self.tree.get_or_init(|| term.map(Term::into_tree));
    }

    #[inline(always)]
    fn run<'a>(&'a self, m: &'a Machine, locals: &Locals<'a>) -> Option<Borrowed<'a>> {
        let care = self.care.get();
        if care != Care::Nothing {
            if care > Care::Limits && (care == Care::Refused || !m.in_loop) {
                return None;
            }
            m.burn_fuel();
        }
        let tree = self.tree.get()?.as_ref()?;
        let may_run = care == Care::Nothing || has_room(0) && poll().is_ok();
        let result = if may_run { tree.get(m, locals) } else { None };
        if result.is_none() {
            self.care.set(Care::Refused);
        }
        result
    }
}

impl Code {
    /// `capture` gives each captured variable by its number.
    #[inline(always)]
    fn call_typed<'a>(
        &'a self,
        m: &'a Machine,
        args: &Locals<'a>,
        capture: impl Fn(usize) -> Option<Borrowed<'a>>,
    ) -> Option<Borrowed<'a>> {
        if self.captures_at == self.frame_size {
            return self.typed.run(m, args);
        }
        let mut locals = scratch(args);
        for (number, local) in
            locals.get_mut(self.captures_at..self.frame_size)?.iter_mut().enumerate()
        {
            *local = capture(number)?;
        }
        self.typed.run(m, &locals[..self.frame_size])
    }

    /// What a call with these arguments in order gives, if the typed body can tell.
    #[inline(always)]
    pub fn result_at_a_glance(
        &self,
        m: &Machine,
        captures: &[Value],
        args: &[Value],
    ) -> Option<Value> {
        (self.typed.care.get() != Care::Refused).then_some(())?;
        // The caller may have a loop of its own.
        m.burn_fuel();
        let capture = |number: usize| captures.get(number).map(Value::borrowed);
        self.call_typed(m, Borrowed::all(args), capture)
            .filter(|it| !it.is_vacant())
            .as_deref()
            .cloned()
    }
}

#[inline(always)]
fn get_all<'a, const N: usize>(
    terms: &'a [Term; N],
    m: &'a Machine,
    f: &Locals<'a>,
) -> Option<[Borrowed<'a>; N]> {
    let mut values = [Borrowed::UNSET; N];
    for (value, term) in values.iter_mut().zip(terms) {
        *value = term.get(m, f).filter(|value| !value.is_vacant())?;
    }
    Some(values)
}

fn direct<const N: usize>(args: [Term; N], (code, captures): (Rc<Code>, Box<[usize]>)) -> Term {
    inline_node!((args, code, captures), |(args, code, captures), m, f| {
        let capture = |number: usize| f.get(*captures.get(number)?).map(Borrowed::again);
        code.call_typed(m, &get_all(args, m, f)?, capture)
    })
}

fn of_value<const N: usize>(args: [Term; N], callee: Term) -> Term {
    inline_node!((args, callee), |(args, callee), m, f| {
        let callee = callee.get(m, f)?;
        let Value::Function(function) = &*callee else { return None };
        let Target::Script(index) = function.target else { return None };
        let code = m.functions.get(index).filter(|code| code.takes(N))?;
        let capture = |number: usize| {
            callee.inside(|callee| match callee {
                Value::Function(function) => function.captures.get(number).map(Value::borrowed),
                _ => None,
            })
        };
        code.call_typed(m, &get_all(args, m, f)?, capture)
    })
}

fn quick<const N: usize>(
    args: [Term; N],
    fast_path: impl Fn([&Value; N]) -> Option<Value> + 'static,
) -> Term {
    inline_node!((args, fast_path), |(args, fast_path), m, f| {
        let args = get_all(args, m, f)?;
        // A sequence would run code.
        if matches!(*args[0], Value::Object(_)) {
            return None;
        }
        let result = fast_path(args.each_ref().map(|arg| &**arg))?;
        if result.is_inline() {
            return Some(Borrowed::inline(result));
        }
        result.discard();
        None
    })
}

fn length(of: impl Part) -> Term {
    inline_node!(of, |of, m, f| {
        let len = match &*of.get(m, f)? {
            Value::List(list) => list.len(),
            other => stored_len(other)?,
        };
        Some(Borrowed::int(len as i64))
    })
}

/// Evaluates `$body` with the operands in `$args` as an array, if there are one to four.
macro_rules! with_arguments {
    ($typer:ident, $args:ident => $body:expr) => {
        match $args.len() {
            1 => $typer.arguments::<1>($args).map(|$args| $body),
            2 => $typer.arguments::<2>($args).map(|$args| $body),
            3 => $typer.arguments::<3>($args).map(|$args| $body),
            _ => $typer.arguments::<4>($args).map(|$args| $body),
        }
    };
}

impl Typer<'_, '_> {
    fn arguments<const N: usize>(&mut self, args: &[Node]) -> Option<[Term; N]> {
        let terms: Option<Vec<Term>> = args.iter().map(|arg| self.operand(arg)).collect();
        terms?.try_into().ok()
    }

    pub(super) fn call_fn(
        &mut self,
        function: FnId,
        args: &[Node],
        slots: &[usize],
    ) -> Option<Term> {
        let code = &self.builder.functions[function.0];
        if matches!(code.typed.tree.get(), Some(None)) || !slots.iter().copied().eq(0..slots.len())
        {
            return None;
        }
        let callee = (Rc::clone(code), self.builder.captured_slots(function));
        with_arguments!(self, args => direct(args, callee))
    }

    pub(super) fn call_value(
        &mut self,
        callee: &Node,
        args: &[Node],
        passing: &Passing,
    ) -> Option<Term> {
        let callee = self.term(callee).filter(|_| passing.is_in_order())?;
        with_arguments!(self, args => of_value(args, callee))
    }

    pub(super) fn call_library(
        &mut self,
        call: &Node,
        overloads: &[Overload],
        args: &[Node],
    ) -> Option<Term> {
        if let (Some(Intrinsic::Len), [of]) = (call.intrinsic(), args) {
            let of = self.operand(of)?;
            return Some(shaped!(of => length(of)));
        }
        let mut of_small_results = overloads.iter().filter(|it| it.builtin.may_give_inline());
        Some(match of_small_results.find_map(|overload| overload.quick)? {
            Quick::One(fast_path) => quick(self.arguments(args)?, move |[a]| fast_path(a)),
            Quick::Two(fast_path) => quick(self.arguments(args)?, move |[a, b]| fast_path(a, b)),
            Quick::Three(fast_path) => {
                quick(self.arguments(args)?, move |[a, b, c]| fast_path(a, b, c))
            }
        })
    }
}
