//! Telling whether two ways into a variable lead to the same place.

use crate::ir::{Access, Key, Kind, Node, VarId};
use crate::syntax::ast::BinaryOp;
use crate::value::{Value, equal, same_inline};

/// The way from a variable to a place, as far as it is known. It stops before a coordinate, since
/// a point has those only while all of it is there.
#[derive(Clone, Copy)]
pub struct Path<'a> {
    pub steps: &'a [Access],
    /// How many of the steps would lead to the same place from here.
    known: usize,
}

impl<'a> Path<'a> {
    pub const WHOLE: Path<'static> = Path { steps: &[], known: 0 };

    pub fn of(var: VarId, steps: &'a [Access]) -> Path<'a> {
        let is_axis = |step: &Access| matches!(step.key, Key::Field(name) if name.axis().is_some());
        let steps = &steps[..steps.iter().position(is_axis).unwrap_or(steps.len())];
        let is_known = |step: &&Access| step.index().is_none_or(is_repeatable);
        let mut path = Path { steps, known: steps.iter().take_while(is_known).count() };
        path.forget(|other| other == var);
        path
    }

    pub fn is_known(self) -> bool {
        self.known == self.steps.len()
    }

    /// For when variables that its indices may use are about to change.
    pub fn forget(&mut self, changes: impl Fn(VarId) -> bool) {
        let uses =
            |index: &Node| index.any(&mut |node| node.place().is_some_and(|it| changes(it.var)));
        let first = self.steps[..self.known].iter().position(|step| step.index().is_some_and(uses));
        self.known = first.unwrap_or(self.known);
    }

    /// Whether the other is surely this place or inside it.
    pub fn holds(self, other: Path) -> bool {
        self.is_known()
            && self.steps.len() <= other.known
            && self.steps.iter().zip(other.steps).all(|(a, b)| match (&a.key, &b.key) {
                (Key::Field(a), Key::Field(b)) => a == b,
                (Key::Index(a), Key::Index(b)) => is_same(a, b),
                _ => false,
            })
    }

    pub fn may_overlap(self, other: Path) -> bool {
        // Only a collection, not a text or a slice, has items that lie apart.
        let is_apart = |(a, b): (&Access, &Access)| match (&a.key, &b.key) {
            (Key::Field(a), Key::Field(b)) => Some(a != b),
            (Key::Index(a), Key::Index(b)) => match (a.constant()?, b.constant()?) {
                (Value::Int(..0), _) | (_, Value::Int(..0)) => None,
                (a, b) => same_inline(a, b).map(|same| !same),
            },
            _ => None,
        };
        !self.steps.iter().zip(other.steps).map_while(is_apart).any(|apart| apart)
    }
}

/// Whether an index is cheap, and gives the same each time while its variables stay as they are.
pub fn is_repeatable(index: &Node) -> bool {
    use BinaryOp::{Add, FloorDivide, Modulo, Multiply, Subtract};
    let mut size = 0;
    !index.any(&mut |node| {
        size += 1;
        size > 12
            || !matches!(
                node.kind,
                Kind::Const(_)
                    | Kind::Read(_)
                    | Kind::Tuple(_)
                    | Kind::Negate(_)
                    | Kind::Binary(Add | Subtract | Multiply | FloorDivide | Modulo, ..)
            )
    })
}

/// Whether two repeatable indices are written alike.
pub fn is_same(a: &Node, b: &Node) -> bool {
    let is_same_kind = match (&a.kind, &b.kind) {
        (Kind::Const(a), Kind::Const(b)) => equal(a, b).unwrap_or(false),
        (Kind::Read(a), Kind::Read(b)) => {
            let field =
                |step: &Access| if let Key::Field(name) = step.key { Some(name) } else { None };
            a.var == b.var && a.path.iter().map(field).eq(b.path.iter().map(field))
        }
        (Kind::Binary(a, ..), Kind::Binary(b, ..)) => a == b,
        (Kind::Tuple(a), Kind::Tuple(b)) => a.len() == b.len(),
        (Kind::Negate(_), Kind::Negate(_)) => true,
        _ => false,
    };
    is_same_kind && a.children().into_iter().zip(b.children()).all(|(a, b)| is_same(a, b))
}
