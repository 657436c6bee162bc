//! Variables, and what lies inside them.

use std::cell::Cell;

use super::terms::{Leaf, Term, inline_node, shaped};
use super::{Part, Typer};
use crate::eval::variables::Slot;
use crate::eval::{Frame, Machine};
use crate::ir::{Key, Node, Place};
use crate::value::{Borrowed, FieldName, Value, access};

struct Field<B> {
    base: B,
    name: FieldName,
    /// The coordinate that it would be of a point.
    axis: Option<usize>,
    last_place: Cell<usize>,
}

impl<B: Part> Part for Field<B> {
    const GLANCES: bool = B::IS_LEAF;

    #[inline(always)]
    fn get<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<Borrowed<'a>> {
        self.base.get(m, f)?.inside(
            #[inline(always)]
            |base| match (base, self.axis) {
                (Value::Record(it), _) => {
                    it.get_near(self.name, &self.last_place).map(Value::borrowed)
                }
                (Value::Point(point), Some(0)) => Some(Borrowed::int(point.x())),
                (Value::Point(point), Some(1)) => Some(Borrowed::int(point.y())),
                (Value::Packed(packed), Some(axis)) => packed.get(axis).map(Borrowed::int),
                _ => None,
            },
        )
    }

    #[inline(always)]
    fn glance<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<Value> {
        self.get(m, f).filter(|found| !found.is_vacant()).as_deref().cloned()
    }
}

struct Item<B, K>(B, K);

#[inline(always)]
fn item_of<'a>(base: &Borrowed<'a>, key: &Value) -> Option<Borrowed<'a>> {
    base.inside(
        #[inline(always)]
        |base| access::item(base, key),
    )
}

impl<B: Part, K: Part> Part for Item<B, K> {
    const GLANCES: bool = B::IS_LEAF && K::IS_LEAF;

    #[inline(always)]
    fn get<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<Borrowed<'a>> {
        let key = self.1.get(m, f)?;
        item_of(&self.0.get(m, f)?, &key)
    }

    #[inline(always)]
    fn glance<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<Value> {
        let (base, key) = (self.0.get(m, f)?, self.1.get(m, f)?);
        access::item_at_a_glance(&base, &key).filter(|found| !found.is_vacant()).as_deref().cloned()
    }
}

fn item(base: Term, key: Term) -> Term {
    shaped!(base => shaped!(key => Term::of(Item(base, key))))
}

fn field(base: Term, name: FieldName) -> Term {
    shaped!(base => Term::of(Field { base, name, axis: name.axis(), last_place: Cell::new(0) }))
}

/// `rows[y][x]`, in one node.
fn cell(terms: [Term; 3]) -> Term {
    inline_node!(terms, |[rows, y, x], m, f| {
        let (y, x) = (y.get(m, f)?, x.get(m, f)?);
        item_of(&item_of(&rows.get(m, f)?, &y)?, &x)
    })
}

#[expect(unsafe_code, reason = "no guard could be kept while the value is in use")]
fn shared(slot: usize) -> Term {
    inline_node!(slot, |&slot, m, f| {
        // SAFETY: a `var` is changed only by a machine that is lent for changing, which this one is
        // not until the tree has ended. Nothing in the tree runs another machine.
        unsafe { m.seal.cell(f.get(slot)?)?.value.try_borrow_unguarded() }.ok().map(Value::borrowed)
    })
}

impl Typer<'_, '_> {
    /// A collection to look into. It is no leaf, so no glance forgets that it may have to be moved.
    fn base(&mut self, node: &Node) -> Option<Term> {
        self.term(node).map(|term| if term.is_leaf() { Term::of(term.leaf) } else { term })
    }

    pub(super) fn index(&mut self, base: &Node, key: &Node) -> Option<Term> {
        Some(item(self.base(base)?, self.term(key)?))
    }

    pub(super) fn field(&mut self, base: &Node, name: FieldName) -> Option<Term> {
        Some(field(self.base(base)?, name))
    }

    pub(super) fn read(&mut self, place: &Place) -> Option<Term> {
        let (mut term, mut path) = match self.builder.slot(place.var) {
            Slot::Shared(_) if place.is_last_use => return None,
            Slot::Shared(slot) => (shared(slot), &place.path[..]),
            slot => {
                self.moved.extend(place.is_last_use.then_some(super::Address::from(slot)));
                (Leaf::variable(slot.into()).into(), &place.path[..])
            }
        };
        while let [step, rest @ ..] = path
            && path.len() < super::DEEPEST
        {
            (term, path) = match (&step.key, rest.first().and_then(|next| next.index())) {
                (Key::Field(name), _) => (field(term, *name), rest),
                (Key::Index(y), Some(x)) => {
                    (cell([term, self.term(y)?, self.term(x)?]), &rest[1..])
                }
                (Key::Index(key), None) => (item(term, self.term(key)?), rest),
            };
        }
        path.is_empty().then_some(term)
    }
}
