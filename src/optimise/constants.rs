//! Works out literals, and cheap arithmetic on them, before the run.

use crate::ir::{Kind, Node};
use crate::syntax::ast::BinaryOp;
use crate::value::{Dict, Set, Value, arithmetic};

pub fn fold(node: &mut Node) {
    if let Some(value) = constant(&node.kind) {
        node.kind = Kind::Const(value);
    }
    if let Kind::Compare(_, links) = &mut node.kind {
        for (_, operand) in links {
            if matches!(&operand.kind, Kind::List(items) if items.is_empty()) {
                operand.kind = Kind::Const(Vec::new().into());
            }
        }
    }
}

/// What would fail is left to run.
fn constant(kind: &Kind) -> Option<Value> {
    let all = |nodes: &[Node]| {
        nodes.iter().map(|node| node.constant().cloned()).collect::<Option<Vec<Value>>>()
    };
    match kind {
        Kind::Tuple(items) => Some(Value::tuple(all(items)?)),
        // An empty one is about to be filled, so sharing it would only cost a copy.
        Kind::List(items) if !items.is_empty() => Some(all(items)?.into()),
        Kind::Set(items) => Some(Set::of(all(items)?).ok()?.into()),
        Kind::Dict(parts) if !parts.is_empty() => {
            let mut dict = Dict::default();
            for entry in all(parts)?.chunks_mut(2) {
                dict.insert(entry[0].take(), entry[1].take()).ok()?;
            }
            Some(dict.into())
        }
        Kind::Negate(operand) => arithmetic::negate(operand.constant()?.clone()).ok(),
        Kind::Binary(op, left, right) => {
            let (a, b) = (left.constant()?, right.constant()?);
            let is_at_most = |most| matches!(b, Value::Int(b) if b.unsigned_abs() <= most);
            if ![a, b].iter().all(|side| matches!(side, Value::Int(_) | Value::Point(_))) {
                return None;
            }
            let operator = match op {
                BinaryOp::Add => arithmetic::add,
                BinaryOp::Subtract => arithmetic::subtract,
                BinaryOp::Multiply => arithmetic::multiply,
                BinaryOp::Divide => arithmetic::divide,
                BinaryOp::Power if is_at_most(128) => arithmetic::power,
                BinaryOp::ShiftLeft if is_at_most(128) => arithmetic::shift_left,
                _ => return None,
            };
            operator(a.clone(), b.clone()).ok()
        }
        _ => None,
    }
}
