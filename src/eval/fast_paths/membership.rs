//! `in`, without building or taking the collection on its right.

use super::fixed::{Fixed, before, fixing_leaf};
use crate::eval::expr::conditions::Relation;
use crate::eval::frames::on_stack;
use crate::eval::operand::{Child, Operand, Shape, eval_into};
use crate::eval::variables::Slot;
use crate::eval::{Builder, Frame, Machine, Test, closure};
use crate::ir::{Bounds, Kind, Node};
use crate::syntax::ast::CompareOp;
use crate::value::{Value, access, same_inline};

const MOST_WRITTEN: usize = 8;

/// `None` unless the collection holds its items, and no fault is met.
#[inline(always)]
fn is_stored_in(among: &Value, item: &Value) -> Option<bool> {
    match among {
        Value::Set(set) => set.contains(item).ok(),
        Value::Dict(_) | Value::List(_) | Value::Grid(_) | Value::Short(_) | Value::Text(_) => {
            access::contains(among, item).ok()
        }
        _ => None,
    }
}

/// In a `solve`, not finding an item may be an error.
#[inline(always)]
fn is_final(m: &Machine, is_found: bool) -> bool {
    is_found || m.solving.is_empty()
}

/// Takes the collection only if `look` cannot tell where it lies.
fn looking(
    relation: Relation,
    [item, among]: [Operand; 2],
    look: impl Fn(&Machine, &Frame, &Value, &Operand) -> Option<bool> + 'static,
) -> Test {
    let wanted = relation.op == CompareOp::In;
    closure(move |m, f| {
        let item = item.eval(m, f)?;
        if let Some(found) = look(m, f, &item, &among).filter(|&it| is_final(m, it)) {
            item.discard();
            return Ok(found == wanted);
        }
        let among = among.eval(m, f)?;
        relation.test(m, item, among)
    })
}

impl Builder<'_> {
    pub(super) fn membership(&mut self, op: CompareOp, item: &Node, among: &Node) -> Test {
        let (relation, wanted) = (Relation::new(op, item, among), op == CompareOp::In);
        match &among.kind {
            Kind::Range(bounds @ Bounds { end: Some(_), .. }) => {
                return self.within(relation, item, bounds);
            }
            Kind::Tuple(items) | Kind::List(items) if items.len() <= MOST_WRITTEN => {
                let build = if let Kind::List(_) = among.kind {
                    |it: &[Value]| it.to_vec().into()
                } else {
                    Value::tuple_from
                };
                return self.among_written(relation, item, items, build);
            }
            _ => {}
        }
        let leaves = self.leaf(item).zip(self.leaf(among));
        let slot = among.variable().map(|var| self.slot(var));
        let operands = [self.operand(item), self.operand(among)];
        let general = match slot {
            Some(Slot::Shared(slot)) => looking(relation, operands, move |m, f, item, _| {
                is_stored_in(&m.seal.cell(&f[slot])?.value.borrow(), item)
            }),
            _ => looking(relation, operands, |m, f, item, among| {
                is_stored_in(among.peek(m, f), item)
            }),
        };
        let Some((item, among @ Shape::Variable(_))) = leaves else { return general };
        fixing_leaf!(item => fixing_leaf!(among => before(general, move |m, f| {
            item.glance(m, f, |item| Some(wanted == match among.peek(m, f) {
                Value::Set(set) => set.get_at_a_glance(item)?.is_some(),
                Value::Dict(dict) => dict.get_at_a_glance(item)?.is_some(),
                Value::Grid(grid) if let Value::Point(at) = item => grid.index(at.x(), at.y()).is_some(),
                _ => return None,
            }))
        }), general), general)
    }

    /// `i in 0..n`
    fn within(&mut self, relation: Relation, item: &Node, bounds: &Bounds) -> Test {
        let (item, ends) = (self.operand(item), self.ends(bounds));
        closure(move |m, f| match (item.eval(m, f)?, ends.eval(m, f)?) {
            all @ (Value::Int(n), (Value::Int(start), Some(Value::Int(end)))) => {
                std::mem::forget(all);
                Ok((start <= n && (n < end || ends.inclusive && n == end))
                    == (relation.op == CompareOp::In))
            }
            (item, (start, end)) => {
                let range = ends.range(m, &start, end.as_ref())?;
                relation.test(m, item, range)
            }
        })
    }

    /// `x in [a, b, c]`
    fn among_written(
        &mut self,
        relation: Relation,
        item: &Node,
        written: &[Node],
        build: fn(&[Value]) -> Value,
    ) -> Test {
        let (item, written, wanted) =
            (self.operand(item), self.operands(written), relation.op == CompareOp::In);
        let are_at_hand = written.iter().all(Operand::is_at_hand);
        closure(move |m, f| {
            let item = item.eval(m, f)?;
            let is_among = |mut found: bool, other: &Value| {
                found |= same_inline(&item, other)?;
                Some(found)
            };
            if are_at_hand
                && let Some(found) =
                    written.iter().map(|it| it.peek(m, f)).try_fold(false, is_among)
            {
                item.discard();
                return Ok(found == wanted);
            }
            on_stack::<MOST_WRITTEN, _>(written.len(), |values| {
                eval_into(values, &written, m, f)?;
                match access::is_among(values, &item) {
                    Ok(found) if is_final(m, found) => Ok(found == wanted),
                    _ => relation.test(m, item, build(values)),
                }
            })
        })
    }
}
