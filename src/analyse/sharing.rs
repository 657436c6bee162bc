//! Which variables may hold the same collection, and which nodes would change one in place.
//!
//! These are guesses that only decide where letting go of a value is worth the trouble. Whether
//! it is allowed is for `liveness` to say.

use rustc_hash::FxHashMap;

use crate::ir::{Clause, Kind, Node, Pattern, Place, Tables, VarId};
use crate::library::Intrinsic;
use crate::runtime::stack::deeper;
use crate::syntax::ast::BinaryOp;
use crate::value::Value;

/// Whether it is plainly no function, and holds none that the library would call.
pub fn is_plain_data(node: &Node) -> bool {
    match &node.kind {
        Kind::Const(value) => !value.is_function(),
        Kind::Format(_) | Kind::Range(_) | Kind::Comprehension(_) | Kind::Sequence(_) => true,
        Kind::Binary(op, ..) => *op != BinaryOp::Coalesce,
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

/// Visits the reads that a pipeline or a comprehension starts from.
pub fn each_input<'n>(node: &'n Node, visit: &mut impl FnMut(&'n Node, &'n Place)) {
    deeper(|| match &node.kind {
        Kind::Read(place) => visit(node, place),
        Kind::CallLibrary { args, .. } => args.iter().for_each(|arg| each_input(arg, visit)),
        Kind::Comprehension(inner) => each_input(inner.clauses[0].node(), visit),
        Kind::Fused { plain, .. } => each_input(plain, visit),
        _ => {}
    });
}

/// Visits the variables of which the node's value may be, or hold, a part.
pub fn each_source(tables: &Tables, node: &Node, visit: &mut impl FnMut(VarId)) {
    let mut inside = |part| deeper(|| each_source(tables, part, visit));
    match &node.kind {
        Kind::Read(place) => visit(place.var),
        Kind::Closure(function) | Kind::Sequence(function) => {
            tables[*function].captures.iter().copied().for_each(visit);
        }
        Kind::Index(base, _) | Kind::Slice(base, _) => inside(base),
        Kind::Format(pieces) => pieces.iter().take(1).for_each(inside),
        Kind::Range(_) | Kind::Change { .. } => {}
        _ if is_small(node) => {}
        _ => node.children().into_iter().for_each(inside),
    }
}

/// The variables of one function, in groups that get their values from each other.
#[derive(Default)]
pub struct Kin(FxHashMap<VarId, VarId>);

impl Kin {
    pub fn of(tables: &Tables, body: &Node) -> Kin {
        let mut kin = Kin::default();
        let mut join = |var: VarId, value: &Node| {
            each_source(tables, value, &mut |source| {
                // What a fixed global holds is shared whatever else lets go of it.
                if tables[source].mutable || !tables[source].is_global() {
                    let (a, b) = (kin.group(var), kin.group(source));
                    kin.0.extend([a, b, var, source].map(|member| (member, a.min(b))));
                }
            });
        };
        body.each(|node| {
            let mut bind = |pattern: &Pattern, value| pattern.each_var(&mut |var| join(var, value));
            match &node.kind {
                Kind::Let(pattern, value)
                | Kind::Is(value, pattern)
                | Kind::For { pattern, items: value, .. } => bind(pattern, value),
                Kind::Match { subject, arms } => {
                    arms.iter().for_each(|arm| bind(&arm.pattern, subject));
                }
                Kind::Comprehension(comprehension) => {
                    for clause in &comprehension.clauses {
                        if let Clause::For(pattern, value) | Clause::Let(pattern, value) = clause {
                            bind(pattern, value);
                        }
                    }
                }
                Kind::Assign { place, op: None, value } if place.path.is_empty() => {
                    join(place.var, value);
                }
                _ => {}
            }
        });
        kin
    }

    /// The variable that stands for its group.
    pub fn group(&self, mut var: VarId) -> VarId {
        while let Some(&above) = self.0.get(&var).filter(|&&above| above != var) {
            var = above;
        }
        var
    }
}
