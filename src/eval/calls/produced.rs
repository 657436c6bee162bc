//! Library calls whose collection need not be built, because something goes straight over its
//! items or looks at only a few.

use super::library::{Dispatch, goes_straight_over, in_slots};
use super::script_runtime::ScriptRuntime;
use crate::diagnostic::Span;
use crate::eval::expr::conditions::Relation;
use crate::eval::frames::with_frame;
use crate::eval::operand::{Child, Operand, eval_into};
use crate::eval::places::path::Hop;
use crate::eval::{Builder, Eval, Expr, Frame, Machine, Test, closure};
use crate::ir::{Kind, Node};
use crate::library::{Call, Intrinsic, Overload, listed};
use crate::runtime::stack::deeper;
use crate::syntax::ast::CompareOp;
use crate::value::parts::position;
use crate::value::{Items, Value};

pub struct ItemsCall {
    /// The first argument, if this call goes straight over it in turn.
    first: Option<Box<ItemsCall>>,
    args: Box<[Operand]>,
    dispatch: Dispatch,
}

impl ItemsCall {
    /// Gives `Unset` if it has put its result in `items`.
    #[inline(never)]
    pub fn call(&self, m: &mut Machine, f: &mut Frame, items: Option<&mut Items>) -> Eval<Value> {
        with_frame(self.dispatch.width, |args| {
            let mut given = Items::NONE;
            if let Some(first) = &self.first {
                args[0] = deeper(|| first.call(m, f, Some(&mut given)))?;
            }
            eval_into(&mut args[usize::from(self.first.is_some())..], &self.args, m, f)?;
            let overload = self.dispatch.chosen(args);
            let mut runtime = ScriptRuntime::new(m, &self.dispatch.site);
            runtime.produced = Some(&mut given);
            let outcome = in_slots(overload, args, |slots| {
                (overload.builtin.run)(Call { items, ..Call::new(slots, &mut runtime) })
            });
            m.check(outcome, &self.dispatch.site)
        })
    }

    /// The same, unless leaving items out could show, or they may be unknowns.
    fn settled(&self, m: &mut Machine, f: &mut Frame, items: &mut Items) -> Eval<Value> {
        let value = self.call(m, f, m.solving.is_empty().then_some(items))?;
        if items.settled_len().is_some() { Ok(value) } else { self.whole(m, value, items) }
    }

    fn whole(&self, m: &mut Machine, value: Value, items: &mut Items) -> Eval<Value> {
        if !value.is_unset() {
            return Ok(value);
        }
        m.check(listed(std::mem::replace(items, Items::NONE)).map(Value::from), &self.dispatch.site)
    }
}

impl Builder<'_> {
    pub(in crate::eval) fn chained_call(
        &mut self,
        overloads: &[Overload],
        args: &[Node],
        span: &Span,
    ) -> ItemsCall {
        let runs_code = (0..args.len()).any(|at| overloads[0].calls_argument(at));
        let first = goes_straight_over(overloads, args)
            .then(|| deeper(|| self.items_call(&args[0], runs_code)).map(Box::new))
            .flatten();
        let dispatch = Dispatch::of_call(overloads, args, span);
        ItemsCall { args: self.operands(&args[usize::from(first.is_some())..]), first, dispatch }
    }

    /// `runs_code` says whether any of the script's may run between two items. Going over a dict's
    /// keys holds its values too, and that code would have to copy those that it changes.
    pub(in crate::eval) fn items_call(
        &mut self,
        node: &Node,
        runs_code: bool,
    ) -> Option<ItemsCall> {
        let Kind::CallLibrary { overloads, args } = &node.kind else { return None };
        let is_held_anyway =
            || args[0].place().is_some_and(|it| !self.tables[it.var].mutable && !it.is_last_use);
        let holds_too_much =
            runs_code && node.intrinsic() == Some(Intrinsic::Keys) && !is_held_anyway();
        (node.produces_items() && !holds_too_much)
            .then(|| self.chained_call(overloads, args, &node.span))
    }

    /// `g.rows()[y]`
    pub(in crate::eval) fn index_of_produced(call: ItemsCall, hop: Hop) -> Expr {
        closure(move |m, f| {
            let mut items = Items::NONE;
            let (base, key) = (call.settled(m, f, &mut items)?, hop.index.eval(m, f)?);
            if let (Some(len), &Value::Int(index)) = (items.settled_len(), &key)
                && let Some(at) = position(index, len)
            {
                return m.check(items.pick(at, len).map(Value::from), &hop.site);
            }
            let base = call.whole(m, base, &mut items)?;
            hop.read(&base, &key).map_err(|(fault, site)| m.fail_at(fault, site))
        })
    }

    /// `x in d.values()`
    pub(in crate::eval) fn among_produced(&mut self, node: &Node) -> Option<Test> {
        let Kind::Compare(item, links) = &node.kind else { return None };
        let [(op @ (CompareOp::In | CompareOp::NotIn), among)] = &links[..] else { return None };
        let call = self.items_call(among, false)?;
        let (relation, item) = (Relation::new(*op, item, among), self.operand(item));
        Some(closure(move |m, f| {
            let (item, mut items) = (item.eval(m, f)?, Items::NONE);
            match call.settled(m, f, &mut items)? {
                Value::Unset => m
                    .check(items.has(&item), &relation.site)
                    .map(|found| found == (relation.op == CompareOp::In)),
                among => relation.test(m, item, among),
            }
        }))
    }
}
