//! Which nodes may give a collection, and which would change one in place.
//!
//! These are guesses that only decide where letting go of a value is worth the trouble. Whether
//! it is allowed is for `optimise/moves/` to say.

use crate::ir::{Collect, Kind, Node, Tables};
use crate::library::Intrinsic;
use crate::syntax::ast::BinaryOp;
use crate::value::Value;

/// Whether it is plainly no function, and holds none that the library would call.
pub fn is_plain_data(node: &Node) -> bool {
    match &node.kind {
        // A walk's rules are the values of a dict.
        Kind::Const(value) => !matches!(value, Value::Function(_) | Value::Dict(_)),
        Kind::Comprehension(inner) => inner.collect != Collect::Dict,
        Kind::Format(_) | Kind::Range(_) | Kind::Sequence(_) => true,
        Kind::Binary(BinaryOp::Coalesce, ..) => false,
        Kind::Binary(op, ..) if !may_join(*op) => true,
        _ => is_small(node),
    }
}

/// Whether it looks like a number, a point or a bool.
pub fn is_small(node: &Node) -> bool {
    let is_collection = |node: &Node| match &node.kind {
        Kind::Const(value) => value.is_text() || !value.is_inline(),
        other => matches!(other, Kind::List(_) | Kind::Format(_)),
    };
    match &node.kind {
        Kind::Const(value) => value.is_number() || matches!(value, Value::Point(_)),
        Kind::Negate(_) | Kind::Not(_) | Kind::And(..) | Kind::Or(..) | Kind::Compare(..) => true,
        Kind::Binary(BinaryOp::Coalesce, _, right) => is_small(right),
        Kind::Binary(op, left, right) if may_join(*op) => {
            is_small(right) || !matches!(left.kind, Kind::Binary(..)) && is_small(left)
        }
        Kind::Binary(_, left, right) => !is_collection(left) && !is_collection(right),
        _ => {
            matches!(node.intrinsic(), Some(Intrinsic::Len | Intrinsic::IsEmpty | Intrinsic::Count))
        }
    }
}

/// Whether the operator is also one of collections.
fn may_join(op: BinaryOp) -> bool {
    use BinaryOp::{Add, BitAnd, BitOr, BitXor, Subtract};
    matches!(op, Add | Subtract | BitOr | BitAnd | BitXor)
}

/// Whether the node itself may change a collection, which it must copy if anything else holds it.
pub fn grows(tables: &Tables, node: &Node) -> bool {
    match &node.kind {
        Kind::Assign { place, op, value } => {
            !place.path.is_empty() || op.is_some_and(may_join) && !is_small(value)
        }
        Kind::Binary(op, left, right) => may_join(*op) && !is_small(left) && !is_small(right),
        Kind::Format(pieces) => pieces
            .first()
            .and_then(Node::place)
            .is_some_and(|first| tables[first.var].mutable || !tables[first.var].is_global()),
        Kind::CallFn { function, .. } => tables[*function].effects.grows,
        Kind::Change { .. }
        | Kind::Updated(..)
        | Kind::Spliced(..)
        | Kind::Lend(_)
        | Kind::CallValue { .. } => true,
        _ => false,
    }
}

/// Whether it builds something of the items that it goes over, and may change them on the way.
pub fn remakes_items(tables: &Tables, node: &Node) -> bool {
    use Intrinsic::{FlatMap, Map, Reduce};
    match (&node.kind, node.intrinsic()) {
        (Kind::Comprehension(_), _) => !node.is_stream() && node.any(&mut |it| grows(tables, it)),
        (Kind::CallLibrary { args, .. }, Some(Map | FlatMap | Reduce)) => {
            args.last().is_some_and(|f| {
                f.constant().is_none() && f.function().is_none_or(|it| tables[it].effects.grows)
            })
        }
        _ => false,
    }
}
