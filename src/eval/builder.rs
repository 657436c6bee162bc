//! Choosing the closure for each node.

use std::rc::Rc;

use super::code::Code;
use super::expr::control::jump;
use super::machine::Jump;
use super::typed::{typed_assignment, typed_expr, typed_test};
use super::{Closure, Expr, Host, Machine, Stmt, Test, closure};
use crate::ir::{FnId, Home, Kind, Node, Tables};
use crate::runtime::stack::deeper;
use crate::value::Value;

/// How deep nodes may nest between two checks of the stack.
pub const UNCHECKED_DEPTH: usize = 32;

impl Machine {
    /// Builds the closures of these functions, which are the last in the tables.
    pub fn load(&mut self, tables: &Tables, bodies: &[(FnId, Node)], may_use_threads: bool) {
        let vars = tables.variables.iter().filter(|variable| variable.mutable);
        let slots =
            vars.filter_map(|it| if let Home::Global(slot) = it.home { Some(slot) } else { None });
        self.make_room_for_globals(tables.globals);
        self.seal.set_vars(slots.collect());
        let new = tables.functions[self.functions.len()..]
            .iter()
            .map(|it| Rc::new(Code::new(tables, it)));
        self.functions = self.functions.iter().cloned().chain(new).collect();
        let (functions, host) = (&self.functions, &*self.context.host);
        let builder = |function| Builder {
            tables,
            functions,
            function,
            depth: 0,
            is_plain: host.is_plain(),
            may_use_threads,
            profiled: host.is_profiled().then_some(host),
            line: None,
        };
        // These come first, so that each call knows whether its function has one.
        for (function, body) in bodies {
            functions[function.0].in_registers.define(&builder(*function), body);
        }
        for (function, body) in bodies {
            let (code, mut builder) = (&functions[function.0], builder(*function));
            code.names.get_or_init(|| builder.names(body, host.post_mortem().is_some()));
            code.define(builder.function_body(body));
        }
    }
}

/// Builds the closures of one function.
pub struct Builder<'a> {
    pub(super) tables: &'a Tables,
    pub(super) functions: &'a [Rc<Code>],
    pub(super) function: FnId,
    /// Whether to do without every fast path.
    pub(super) is_plain: bool,
    pub(super) may_use_threads: bool,
    /// Who numbers the lines, if the run is profiled.
    pub(super) profiled: Option<&'a dyn Host>,
    /// The number of the line that is known to be marked here.
    pub(super) line: Option<usize>,
    depth: usize,
}

impl Builder<'_> {
    pub fn expr(&mut self, node: &Node) -> Expr {
        self.nested(node, Builder::fast_value, Builder::value_of, typed_expr)
    }

    pub fn test(&mut self, node: &Node) -> Test {
        let general = |builder: &mut Self, inner: &Node| builder.test_of(inner, &node.span);
        self.nested(node, Builder::fast_test, general, typed_test)
    }

    pub fn stmt(&mut self, node: &Node) -> Stmt {
        self.nested(node, Builder::fast_effect, Builder::effect_of, typed_assignment)
    }

    /// Builds one level further down, now and then adding a check that the stack has room.
    fn nested<T: 'static>(
        &mut self,
        node: &Node,
        fast: fn(&mut Self, &Node) -> Option<Closure<T>>,
        general: impl FnOnce(&mut Self, &Node) -> Closure<T>,
        with_typed: fn(&Builder, &Node, Closure<T>) -> Closure<T>,
    ) -> Closure<T> {
        let node = node.unwrapped();
        self.depth += 1;
        let outer_line = self.enter_line(node);
        let built = deeper(|| {
            let fast = if self.is_plain { None } else { fast(self, node) };
            let untyped = fast.unwrap_or_else(|| general(self, node));
            with_typed(self, node, untyped)
        });
        let built = self.leave_line(outer_line, built);
        let built = self.while_still_var(node, built);
        self.depth -= 1;
        if self.depth % UNCHECKED_DEPTH == UNCHECKED_DEPTH - 1 {
            return closure(move |m, f| deeper(|| built(m, f)));
        }
        built
    }

    fn value_of(&mut self, node: &Node) -> Expr {
        let span = &node.span;
        match &node.kind {
            Kind::Const(_) => self.shape(node).into_expr(),
            Kind::Read(place) => self.read(place),
            Kind::Format(pieces) => self.format(pieces, span),
            Kind::Formatted(value, format) => self.formatted(value, *format),
            Kind::Tuple(items) => self.tuple(items),
            Kind::List(items) => self.list(items),
            Kind::Set(items) => self.set(items),
            Kind::Dict(parts) => self.dict(parts),
            Kind::Record(names, values) => self.record(names, values),
            Kind::Updated(base, fields) => self.updated(base, fields),
            Kind::Spliced(brackets, pieces) => self.spliced(*brackets, pieces),
            Kind::Comprehension(comprehension) => self.collection(comprehension),
            Kind::Sequence(function) => self.sequence(*function),
            Kind::Range(bounds) => self.range(bounds),
            Kind::Slice(base, bounds) => self.slice(base, bounds, span),
            Kind::Index(base, index) => self.index(base, index, span),
            Kind::Field(base, name) => self.field(base, *name, span),
            Kind::Negate(operand) => self.negate(operand, span),
            Kind::Binary(op, left, right) => self.binary(*op, left, right, span),
            Kind::Not(_) | Kind::And(..) | Kind::Or(..) | Kind::Compare(..) | Kind::Is(..) => {
                self.truth(node)
            }
            Kind::Optional(base) => self.optional(base),
            Kind::OptionalChain(chain) => self.optional_chain(chain),
            Kind::Closure(function) => self.function_value(*function),
            Kind::CallValue { callee, args, passing } => {
                self.call_value(callee, args, passing, span)
            }
            Kind::CallFn { function, args, slots } => self.call_fn(*function, args, slots, span),
            Kind::CallLibrary { overloads, args } => self.call_library(overloads, args, span),
            Kind::Change { overloads, place, args } => self.change(overloads, place, args, span),
            Kind::Block(nodes) => self.block(nodes),
            Kind::If { branches, otherwise } => {
                self.branches(branches, otherwise, Builder::operand)
            }
            Kind::Match { subject, arms } => self.match_arms(subject, arms, Builder::operand),
            Kind::Returnable(body) => self.returnable(body),
            Kind::Return(value) => self.return_with(value),
            Kind::Break => jump(Jump::Break),
            Kind::Continue => jump(Jump::Continue),
            Kind::Release { places, value, needs_value } => {
                self.release(places, value, *needs_value)
            }
            Kind::Fused { fast, plain, given_up, stops_early } => {
                self.fused(fast, plain, given_up, *stops_early)
            }
            Kind::StopItems => jump(Jump::StopFeeding),
            Kind::Stored { items, .. } => self.expr(items),
            Kind::Solve(solve) => self.solve(solve),
            Kind::Known(value) => self.known(value),
            Kind::For { .. }
            | Kind::ForInout(_)
            | Kind::While { .. }
            | Kind::Let(..)
            | Kind::Default(..)
            | Kind::NewCache(_)
            | Kind::Assign { .. }
            | Kind::Lend(_)
            | Kind::Require { .. }
            | Kind::Objective { .. } => {
                let statement = self.stmt(node);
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
            Kind::ForInout(each) => self.for_inout(each),
            Kind::While { condition, body } => self.while_loop(condition, body, span),
            Kind::Return(value) => self.return_with(value),
            Kind::Break => jump(Jump::Break),
            Kind::Continue => jump(Jump::Continue),
            Kind::Let(pattern, value) => self.let_statement(pattern, value),
            Kind::Default(var, value) => self.default(*var, value),
            Kind::NewCache(var) => self.new_cache(*var),
            Kind::Assign { place, op, value } => self.assign(place, *op, value, span),
            Kind::Lend(lend) => self.lend(lend),
            Kind::Release { places, value, needs_value: false } if value.constant().is_some() => {
                self.releases(places).into_stmt()
            }
            Kind::Require { loop_names, constraint } => self.require(constraint, loop_names),
            Kind::Objective { maximize, value } => self.objective(*maximize, value, span),
            _ => self.dropping_no_constraint(node),
        }
    }
}
