//! The commonest uses of variables, answered without a call.
//!
//! A closure that calls nothing needs no stack frame, which is half the cost of a small node. So
//! each of these stands before the general closure, and jumps to it whenever it cannot tell.

use super::operand::{Fixed, Global, Local, Shape, fixing_leaf};
use super::reads::Field;
use super::variables::Slot;
use super::{Builder, Closure, Eval, Expr, Frame, Machine, Test, closure};
use crate::ir::{Node, Place, Step};
use crate::value::{Value, same_at_a_glance};

fn before<T: 'static>(
    general: Closure<T>,
    glance: impl Fn(&Machine, &Frame) -> Option<T> + 'static,
) -> Closure<T> {
    closure(move |m, f| match glance(m, f) {
        Some(answer) => Ok(answer),
        None => general(m, f),
    })
}

/// What is read of a variable, by keys that lie at hand.
trait Path: 'static {
    fn find(&self, base: &Value, m: &Machine, f: &Frame) -> Option<Value>;

    /// The same in a dict or a text, which take more registers.
    #[inline(always)]
    fn find_further(&self, _: &Value, _: &Machine, _: &Frame) -> Option<Value> {
        None
    }
}

struct Key<K>(K);

struct RowAndKey<R, K>(R, K);

/// A field, and whether a record must let go of it if it is on the heap.
struct Named(Field, bool);

#[inline(always)]
fn item<'a>(base: &'a Value, key: &impl Fixed, m: &Machine, f: &Frame) -> Option<&'a Value> {
    match base {
        Value::List(list) => list.own_item(key.peek_int(m, f)?),
        Value::Grid(grid) if let Value::Point(at) = key.peek(m, f) => grid.get(at.x(), at.y()),
        _ => None,
    }
}

#[inline(always)]
fn further_item(base: &Value, key: &impl Fixed, m: &Machine, f: &Frame) -> Option<Value> {
    let index = || usize::try_from(key.peek_int(m, f)?).ok();
    match base {
        Value::Dict(dict) => dict.lookup_at_a_glance(key.peek(m, f)).cloned(),
        _ if base.is_text() => base.ascii_at(index()?),
        _ => base.item_at(index()?),
    }
}

impl<K: Fixed> Path for Key<K> {
    #[inline(always)]
    fn find(&self, base: &Value, m: &Machine, f: &Frame) -> Option<Value> {
        item(base, &self.0, m, f).cloned()
    }

    #[inline(always)]
    fn find_further(&self, base: &Value, m: &Machine, f: &Frame) -> Option<Value> {
        further_item(base, &self.0, m, f)
    }
}

impl<R: Fixed, K: Fixed> Path for RowAndKey<R, K> {
    #[inline(always)]
    fn find(&self, base: &Value, m: &Machine, f: &Frame) -> Option<Value> {
        let row = item(base, &self.0, m, f)?;
        match row {
            Value::Text(_) => row.ascii_at(usize::try_from(self.1.peek_int(m, f)?).ok()?),
            _ => item(row, &self.1, m, f).cloned(),
        }
    }
}

impl Path for Named {
    #[inline(always)]
    fn find(&self, base: &Value, _: &Machine, _: &Frame) -> Option<Value> {
        self.0.usual_if(base, |found| !self.1 || found.is_inline())
    }
}

/// `IS_LAST` if the variable, a local one, must let go of its value.
struct Reading<R, P, const IS_LAST: bool> {
    root: R,
    slot: usize,
    path: P,
    general: Expr,
}

impl<R: Fixed, P: Path, const IS_LAST: bool> Reading<R, P, IS_LAST> {
    fn into_expr(self) -> Expr {
        closure(move |m, f| self.by::<false>(m, f).map_or_else(|| self.further(m, f), Ok))
    }

    #[inline(never)]
    fn further(&self, m: &mut Machine, f: &mut Frame) -> Eval<Value> {
        self.by::<true>(m, f).map_or_else(|| (self.general)(m, f), Ok)
    }

    #[inline(always)]
    fn by<const FURTHER: bool>(&self, m: &Machine, f: &mut Frame) -> Option<Value> {
        let base = self.root.peek(m, f);
        if IS_LAST && base.is_last_reference() {
            return None;
        }
        let found =
            if FURTHER { self.path.find_further(base, m, f) } else { self.path.find(base, m, f) }?;
        if IS_LAST {
            f[self.slot].take().discard_shared();
        }
        Some(found)
    }
}

impl Builder<'_> {
    /// A constant or a whole variable. It needs no letting go, as only small keys are answered.
    fn leaf(&mut self, node: &Node) -> Option<Shape> {
        node.is_leaf().then(|| self.shape(node))
    }

    fn reading(&self, place: &Place, path: impl Path, general: Expr) -> Expr {
        let variable = self.variable(place);
        match (variable.slot, place.is_last_use) {
            (Slot::Local(slot), true) => {
                Reading::<_, _, true> { root: Local(slot, true), slot, path, general }.into_expr()
            }
            (Slot::Local(slot), false) => {
                Reading::<_, _, false> { root: Local(slot, false), slot, path, general }.into_expr()
            }
            (Slot::Global(slot), false) => {
                let root = Global(slot, Box::new(variable));
                Reading::<_, _, false> { root, slot, path, general }.into_expr()
            }
            _ => general,
        }
    }

    pub(super) fn read_at_a_glance(&mut self, place: &Place, general: Expr) -> Expr {
        match &place.steps[..] {
            [(Step::Field(name), _)] => {
                let must_release = place.is_last_use_of_field && !place.is_last_use;
                self.reading(place, Named(Field::new(*name), must_release), general)
            }
            [(Step::Index(key), _)] if let Some(key) = self.leaf(key) => {
                fixing_leaf!(key => self.reading(place, Key(key), general), general)
            }
            [(Step::Index(row), _), (Step::Index(key), _)]
                if let (Some(row), Some(key)) = (self.leaf(row), self.leaf(key)) =>
            {
                fixing_leaf!(row => fixing_leaf!(key => {
                    self.reading(place, RowAndKey(row, key), general)
                }, general), general)
            }
            _ => general,
        }
    }

    /// `item in collection`, which gives `found` if it is there.
    pub(super) fn membership_at_a_glance(
        &mut self,
        [item, collection]: [&Node; 2],
        found: bool,
        general: Test,
    ) -> Test {
        let is_kept = collection.place().is_some_and(|place| !place.is_last_use);
        let (Some(item), Some(collection), true) =
            (self.leaf(item), self.leaf(collection), is_kept)
        else {
            return general;
        };
        fixing_leaf!(item => fixing_leaf!(collection => before(general, move |m, f| {
            let item = item.peek(m, f);
            Some(found == match collection.peek(m, f) {
                Value::Set(set) => set.get_at_a_glance(item)?.is_some(),
                Value::Dict(dict) => dict.get_at_a_glance(item)?.is_some(),
                Value::Grid(grid) if let Value::Point(at) = item => grid.index(at.x(), at.y()).is_some(),
                _ => return None,
            })
        }), general), general)
    }

    /// `variable == wanted`, which gives `same` if they are equal.
    pub(super) fn equality_at_a_glance(
        &mut self,
        variable: &Node,
        wanted: Value,
        same: bool,
        general: Test,
    ) -> Test {
        let Some(variable) = self.leaf(variable) else { return general };
        fixing_leaf!(variable => before(general, move |m, f| {
            Some(same == same_at_a_glance(variable.peek(m, f), &wanted)?)
        }), general)
    }
}
