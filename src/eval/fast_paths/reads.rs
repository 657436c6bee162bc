//! Reading inside a variable, in the usual cases that have no fault.

use super::fixed::{Fixed, Name, fixing_leaf};
use crate::eval::frames::{fill, on_stack};
use crate::eval::operand::{Child, Shape};
use crate::eval::places::reads::Route;
use crate::eval::variables::Slot;
use crate::eval::{Builder, Eval, Expr, Frame, Machine, closure};
use crate::ir::{Access, Key, Node, Place};
use crate::value::access::nearest_item;
use crate::value::{Dict, FieldName, Value};

#[inline(always)]
fn is_held(value: &Value) -> bool {
    !value.is_released()
}

/// The item, where it is stored as a value.
#[inline(always)]
fn stored_item<'a>(base: &'a Value, key: &Value) -> Option<&'a Value> {
    #[inline(never)]
    fn of_dict<'a>(dict: &'a Dict, key: &Value) -> Option<&'a Value> {
        dict.lookup(key).ok()?
    }
    match (base, key) {
        (Value::Dict(dict), _) => of_dict(dict, key),
        (Value::Pair(_) | Value::Tuple(_), &Value::Int(index)) => {
            base.stored_items()?.get(usize::try_from(index).ok()?)
        }
        _ => nearest_item(base, key),
    }
}

/// A character, or an item of a tuple that lies inside the value itself.
#[inline(always)]
fn inline_item(base: &Value, key: &Value) -> Option<Value> {
    let &Value::Int(index) = key else { return None };
    let index = usize::try_from(index).ok()?;
    match base {
        Value::Packed(packed) => packed.get(index).map(Value::Int),
        _ => base.ascii_at(index),
    }
}

/// The same, or an item of any other tuple or of a slice.
#[inline(always)]
fn unstored_item(base: &Value, key: &Value) -> Option<Value> {
    let &Value::Int(index) = key else { return None };
    let index = usize::try_from(index).ok()?;
    if base.is_text() { base.ascii_at(index) } else { base.item_at(index) }
}

/// A field's name, and the coordinate that it would be of a point.
#[derive(Clone, Copy)]
struct Field(FieldName, Option<usize>);

impl Field {
    #[inline(always)]
    fn stored(self, base: &Value) -> Option<&Value> {
        if let Value::Record(record) = base { record.get(self.0) } else { None }
    }

    #[inline(always)]
    fn of(self, base: &Value) -> Option<Value> {
        match (base, self.1) {
            (Value::Point(point), Some(0)) => Some(Value::Int(point.x())),
            (Value::Point(point), Some(1)) => Some(Value::Int(point.y())),
            (Value::Packed(packed), Some(axis)) => packed.get(axis).map(Value::Int),
            _ => self.stored(base).cloned(),
        }
    }
}

/// What is read of a variable by keys that lie at hand, with no call.
trait Glance: 'static {
    fn find(&self, base: &Value, m: &Machine, f: &Frame) -> Option<Value>;

    /// The same in a dict or a tuple, which take more registers.
    #[inline(always)]
    fn find_further(&self, _: &Value, _: &Machine, _: &Frame) -> Option<Value> {
        None
    }
}

struct At<K>(K);

struct RowAndKey<R, K>(R, K);

impl<K: Fixed> Glance for At<K> {
    #[inline(always)]
    fn find(&self, base: &Value, m: &Machine, f: &Frame) -> Option<Value> {
        self.0.glance(
            m,
            f,
            #[inline(always)]
            |key| nearest_item(base, key).cloned().or_else(|| inline_item(base, key)),
        )
    }

    #[inline(always)]
    fn find_further(&self, base: &Value, m: &Machine, f: &Frame) -> Option<Value> {
        self.0.glance(
            m,
            f,
            #[inline(always)]
            |key| match base {
                Value::Dict(dict) => dict.lookup_at_a_glance(key).cloned(),
                _ => unstored_item(base, key),
            },
        )
    }
}

impl<R: Fixed, K: Fixed> Glance for RowAndKey<R, K> {
    #[inline(always)]
    fn find(&self, base: &Value, m: &Machine, f: &Frame) -> Option<Value> {
        let row = self.0.glance(m, f, |key| nearest_item(base, key))?;
        match row {
            Value::Text(_) => row.ascii_at(usize::try_from(self.1.peek_int(m, f)?).ok()?),
            _ => self.1.glance(m, f, |key| nearest_item(row, key)).cloned(),
        }
    }
}

impl Glance for Field {
    #[inline(always)]
    fn find(&self, base: &Value, _: &Machine, _: &Frame) -> Option<Value> {
        self.of(base)
    }
}

struct Reading<G> {
    root: Name,
    glance: G,
    general: Expr,
}

impl<G: Glance> Reading<G> {
    fn into_expr(self) -> Expr {
        closure(move |m, f| {
            let found = self.glance.find(self.root.peek(m, f), m, f);
            found.filter(is_held).map_or_else(|| self.further(m, f), Ok)
        })
    }

    #[inline(never)]
    fn further(&self, m: &mut Machine, f: &mut Frame) -> Eval<Value> {
        let found = self.glance.find_further(self.root.peek(m, f), m, f);
        found.filter(is_held).map_or_else(|| (self.general)(m, f), Ok)
    }
}

/// Only lets a closure carry an attribute.
#[inline(always)]
fn inlined<F: Fn(&Value) -> Option<Value>>(find: F) -> F {
    find
}

/// For `N` hops, of which those whose bit is set in `FIELDS` are fields.
fn by_hops<const N: usize, const FIELDS: u8>(route: Route) -> Expr {
    let is_field = |at: usize| FIELDS >> at & 1 == 1;
    let fields: [Field; N] = std::array::from_fn(|at| {
        let name = route.hops[at].field.unwrap_or_else(|| FieldName::new(""));
        Field(name, name.axis())
    });
    let root = Name::new(route.root.clone());
    closure(move |m, f| {
        on_stack::<N, _>(
            N,
            #[inline(always)]
            |keys| {
                for (at, hop) in route.hops[..N].iter().enumerate() {
                    if !is_field(at) {
                        fill(&mut keys[at], hop.index.eval(m, f)?);
                    }
                }
                let usual = inlined(
                    #[inline(always)]
                    |mut base| {
                        for at in 0..N - 1 {
                            base = if is_field(at) {
                                fields[at].stored(base)?
                            } else {
                                stored_item(base, &keys[at])?
                            };
                        }
                        if is_field(N - 1) {
                            return fields[N - 1].of(base);
                        }
                        match stored_item(base, &keys[N - 1]) {
                            Some(item) => Some(item.clone()),
                            None => unstored_item(base, &keys[N - 1]),
                        }
                    },
                );
                let found = match root.peek(m, f) {
                    slot @ Value::Shared(_) => {
                        m.seal.cell(slot).and_then(|it| usual(&it.value.borrow()))
                    }
                    root => usual(root),
                };
                match found.filter(is_held) {
                    Some(found) => Ok(found),
                    None => route.read(m, f, keys),
                }
            },
        )
    })
}

impl Builder<'_> {
    /// A constant or a whole variable.
    pub(super) fn leaf(&mut self, node: &Node) -> Option<Shape> {
        node.is_leaf().then(|| self.shape(node))
    }

    pub(super) fn fast_read(&mut self, place: &Place) -> Option<Expr> {
        let are_fields: Vec<bool> = place.path.iter().map(|step| step.index().is_none()).collect();
        let build = match are_fields[..] {
            [false] => by_hops::<1, 0b0>,
            [true] => by_hops::<1, 0b1>,
            [false, false] => by_hops::<2, 0b00>,
            [true, false] => by_hops::<2, 0b01>,
            [false, true] => by_hops::<2, 0b10>,
            [true, true] => by_hops::<2, 0b11>,
            [false, false, false] => by_hops::<3, 0b000>,
            [true, false, false] => by_hops::<3, 0b001>,
            [false, true, false] => by_hops::<3, 0b010>,
            _ => return None,
        };
        let (general, variable) = (build(self.route(place)), self.variable(place));
        if let Slot::Shared(_) = variable.slot {
            return Some(general);
        }
        let root = Name::new(variable);
        let mut leaf = |step: &Access| self.leaf(step.index()?);
        Some(match &place.path[..] {
            &[Access { key: Key::Field(name), .. }] => {
                Reading { root, glance: Field(name, name.axis()), general }.into_expr()
            }
            [step] if let Some(key) = leaf(step) => {
                fixing_leaf!(key => Reading { root, glance: At(key), general }.into_expr(), general)
            }
            [first, second] if let (Some(row), Some(key)) = (leaf(first), leaf(second)) => {
                fixing_leaf!(row => fixing_leaf!(key => {
                    Reading { root, glance: RowAndKey(row, key), general }.into_expr()
                }, general), general)
            }
            _ => general,
        })
    }
}
