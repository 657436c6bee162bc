//! The evaluator: a tree of closures, built once from the resolved tree and then walked.
//!
//! Each node is built as one of three kinds, by what its parent wants from it: a value, a bool or
//! only its effect. The common shapes of each get closures of their own.

mod assign;
mod calls;
mod changing_calls;
mod comprehension;
mod conditions;
mod control;
mod glances;
mod host;
mod library_calls;
mod literals;
mod loops;
mod machine;
mod memo;
mod operand;
mod operators;
mod patterns;
mod reads;
mod set_sizes;
mod solve;
#[cfg(test)]
mod tests;
mod variables;

use std::rc::Rc;

pub use host::Host;
pub use machine::Machine;

use crate::diagnostic::Span;
use crate::ir::{FnId, Kind, Node};
use crate::resolve::{Tables, Unit};
use crate::runtime::stack::deeper;
use crate::value::Value;
use calls::Code;
use machine::Unwind;

/// The variables of one call.
type Frame = [Value];

/// With the reason for an `Err` kept in the machine, this fits in two registers.
type Eval<T> = Result<T, Unwind>;

type Closure<T> = Box<dyn Fn(&mut Machine, &mut Frame) -> Eval<T>>;
type Expr = Closure<Value>;
type Test = Closure<bool>;
type Stmt = Closure<()>;

#[inline(always)]
fn closure<T>(run: impl Fn(&mut Machine, &mut Frame) -> Eval<T> + 'static) -> Closure<T> {
    Box::new(run)
}

/// How deep nodes may nest between two checks of the stack.
const UNCHECKED_DEPTH: usize = 32;

impl Machine {
    /// Builds the closures of every function in a unit.
    pub fn load(&mut self, tables: &Tables, unit: &mut Unit, may_solve: bool) {
        self.make_room_for_globals(tables.globals);
        let known = self.functions.len();
        self.functions
            .extend(tables.functions[known..].iter().map(|facts| Rc::new(Code::new(facts))));
        for (function, body) in unit.bodies.drain(..) {
            let mut builder =
                Builder { tables, functions: &self.functions, function, depth: 0, may_solve };
            let body = builder.function_body(&body);
            self.functions[function.0].define(body);
        }
    }
}

/// Builds the closures of one function.
struct Builder<'a> {
    tables: &'a Tables,
    functions: &'a [Rc<Code>],
    function: FnId,
    depth: usize,
    /// Whether a comparison might meet an unknown, and so give a constraint rather than a bool.
    may_solve: bool,
}

impl Builder<'_> {
    /// Builds one level further down, now and then adding a check that the stack has room.
    fn nested<T: 'static>(&mut self, build: impl FnOnce(&mut Self) -> Closure<T>) -> Closure<T> {
        self.depth += 1;
        let built = deeper(|| build(self));
        self.depth -= 1;
        if self.depth % UNCHECKED_DEPTH == UNCHECKED_DEPTH - 1 {
            return closure(move |m, f| deeper(|| built(m, f)));
        }
        built
    }

    fn expr(&mut self, node: &Node) -> Expr {
        self.nested(|builder| builder.value_of(node))
    }

    fn stmt(&mut self, node: &Node) -> Stmt {
        self.nested(|builder| builder.effect_of(node))
    }

    fn value_of(&mut self, node: &Node) -> Expr {
        let span = &node.span;
        match &node.kind {
            Kind::Const(_) => self.shape(node).into_expr(),
            Kind::Read(place) => self.read(place),
            Kind::Take(place) => self.take(place),
            Kind::Format(pieces) => self.format(pieces, span),
            Kind::Formatted(value, format) => self.formatted(value, *format),
            Kind::Tuple(items) => self.tuple(items),
            Kind::List(items) => self.list(items),
            Kind::Set(items) => self.set(items),
            Kind::Dict(parts) => self.dict(parts),
            Kind::Record(names, values) => self.record(names, values),
            Kind::Comprehension(comprehension) => self.collection(comprehension),
            Kind::Range(bounds) => self.range(bounds),
            Kind::Slice(base, bounds) => self.slice(base, bounds, span),
            Kind::Index(base, index) => self.index(base, index, span),
            Kind::Field(base, name) => self.field(base, *name, span),
            Kind::Negate(operand) => self.negate(operand, span),
            Kind::Binary(op, left, right) => self.binary(*op, left, right, span),
            Kind::Not(_) | Kind::And(..) | Kind::Or(..) | Kind::Compare(..) => self.truth(node),
            Kind::Optional(base) => self.optional(base),
            Kind::OptionalChain(chain) => self.optional_chain(chain),
            Kind::Closure(function) => self.function_value(*function),
            Kind::CallValue { callee, args, names } => self.call_value(callee, args, names, span),
            Kind::CallFn { function, args, slots } => self.call_fn(*function, args, slots, span),
            Kind::CallLibrary { forms, args } => self.call_library(forms, args, span),
            Kind::Change { forms, place, args } => self.change(forms, place, args, span),
            Kind::Block(nodes) => self.block(nodes),
            Kind::If { branches, otherwise } => {
                self.branches(branches, otherwise, Builder::operand)
            }
            Kind::Match { subject, arms } => self.match_arms(subject, arms, Builder::operand),
            Kind::Returnable(body) => self.returnable(body),
            Kind::Return(_) | Kind::Break | Kind::Continue => self.jump(node),
            Kind::Solve(solve) => self.solve(solve),
            Kind::Known(value) => self.known(value),
            Kind::For { .. }
            | Kind::While { .. }
            | Kind::Let(..)
            | Kind::Default(..)
            | Kind::NewCache(_)
            | Kind::Assign { .. }
            | Kind::Require(_)
            | Kind::Objective { .. } => {
                let statement = self.effect_of(node);
                closure(move |m, f| statement(m, f).map(|()| Value::None))
            }
        }
    }

    fn effect_of(&mut self, node: &Node) -> Stmt {
        let span = &node.span;
        match &node.kind {
            Kind::Const(_) => closure(|_, _| Ok(())),
            Kind::Block(nodes) => self.statements(nodes),
            Kind::If { branches, otherwise } => self.if_statement(branches, otherwise),
            Kind::Match { subject, arms } => self.match_arms(subject, arms, Builder::stmt),
            Kind::For { pattern, items, body } => self.for_loop(pattern, items, body),
            Kind::While { condition, body } => self.while_loop(condition, body, span),
            Kind::Return(_) | Kind::Break | Kind::Continue => self.jump(node),
            Kind::Let(pattern, value) => self.let_statement(pattern, value),
            Kind::Default(var, value) => self.default(*var, value),
            Kind::NewCache(var) => self.new_cache(*var),
            Kind::Assign { place, op, value } => self.assign(place, *op, value, span),
            Kind::Change { forms, place, args } => self.change(forms, place, args, span),
            Kind::Require(constraint) => self.require(constraint),
            Kind::Objective { maximize, value } => self.objective(*maximize, value, span),
            _ if self.may_solve => self.dropping_no_constraint(node),
            _ => {
                let value = self.value_of(node);
                closure(move |m, f| value(m, f).map(Value::discard))
            }
        }
    }
}

/// Where an operation and each of its operands are written, so that a fault can blame one.
struct Site {
    whole: Span,
    parts: Vec<Span>,
}

impl Site {
    #[expect(clippy::unnecessary_box_returns, reason = "it keeps the closures that hold one small")]
    fn new<'a>(whole: &Span, parts: impl IntoIterator<Item = &'a Span>) -> Box<Site> {
        Box::new(Site { whole: whole.clone(), parts: parts.into_iter().cloned().collect() })
    }
}
