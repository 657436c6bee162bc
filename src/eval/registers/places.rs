//! The ints and bools inside the collections that a loop holds.

use std::mem::ManuallyDrop;

use super::terms::{Part, Term, shaped};
use super::{Allocator, Sort, State};
use crate::eval::typed::operators::{Add, Operator, with_operator};
use crate::ir::{Kind, Node, Place, VarId};
use crate::syntax::ast::BinaryOp;
use crate::value::{Point, Value, access};

pub(super) const MOST_HELD: usize = 4;

/// What a loop has moved out of its variables while it runs.
#[derive(Default)]
pub(super) struct Held {
    pub values: [Value; MOST_HELD],
    /// What has been overwritten since the loop last paused.
    pub lost: Vec<(Item, ManuallyDrop<Value>)>,
}

/// Which of those values, which of its rows if it is a list of lists, and where in that.
pub(super) struct Item(usize, Option<i64>, ManuallyDrop<Value>);

impl Held {
    /// Gives the old item to `new`, and then back.
    #[inline(always)]
    fn replace(
        &mut self,
        Item(number, row, key): &Item,
        new: impl FnOnce(&Value) -> Option<Value>,
    ) -> Option<Value> {
        let mut base = &mut self.values[number % MOST_HELD];
        if let Some(row) = *row {
            let (rows, at) = access::unshared_slot(base, &ManuallyDrop::new(Value::Int(row)))?;
            base = rows.place(at)?;
        }
        let (list, at) = access::unshared_slot(base, key)?;
        list.replace_inline(at, new)
    }

    #[cold]
    pub fn take_back(&mut self) {
        while let Some((item, old)) = self.lost.pop() {
            self.replace(&item, |_| Some(ManuallyDrop::into_inner(old)));
        }
    }
}

/// The way from a variable to an item.
trait Way: 'static {
    fn item(&self, number: usize, s: &mut State) -> Option<Item>;
}

struct Index<I>(I);
struct InRow(Term, Term);
struct Cell(Term, Term);

impl<I: Part> Way for Index<I> {
    #[inline(always)]
    fn item(&self, number: usize, s: &mut State) -> Option<Item> {
        Some(Item(number, None, ManuallyDrop::new(Value::Int(self.0.get(s)))))
    }
}

impl Way for InRow {
    #[inline(always)]
    fn item(&self, number: usize, s: &mut State) -> Option<Item> {
        Some(Item(number, Some(self.0.get(s)), ManuallyDrop::new(Value::Int(self.1.get(s)))))
    }
}

impl Way for Cell {
    #[inline(always)]
    fn item(&self, number: usize, s: &mut State) -> Option<Item> {
        let point = Point::checked(self.0.get(s), self.1.get(s))?;
        Some(Item(number, None, ManuallyDrop::new(Value::Point(point))))
    }
}

/// Evaluates `$body` with `$way` as the `Way` to a place.
macro_rules! with_way {
    ($allocator:ident, $place:ident, $way:ident => $body:expr) => {{
        let keys: Vec<&Node> = $place.path.iter().map(|step| step.index()).collect::<Option<_>>()?;
        match keys[..] {
            [Node { kind: Kind::Tuple(point), .. }] => {
                let [x, y] = $allocator.ints(point)?;
                let $way = Cell(x, y);
                Some($body)
            }
            [index] => {
                let index = $allocator.int(index)?;
                shaped!(index => { let $way = Index(index); Some($body) })
            }
            [row, index] => {
                let $way = InRow($allocator.int(row)?, $allocator.int(index)?);
                Some($body)
            }
            _ => None,
        }
    }};
}

fn reading(number: usize, way: impl Way, sort: Sort) -> Term {
    #[inline(never)]
    fn any_item(s: &mut State, Item(number, row, key): Item, sort: Sort) -> i64 {
        let find = |held: &Held| {
            let mut base = held.values[number % MOST_HELD].borrowed();
            if let Some(row) = row {
                base = base.inside(|rows| access::item(rows, &Value::Int(row)))?;
            }
            sort.read(&*access::item(&base, &key)?)
        };
        let found = s.held.as_deref().and_then(find);
        s.checked(found)
    }
    Term::node(move |s| {
        let Some(item) = way.item(number, s) else { return s.checked(None) };
        if let Some(held) = &s.held
            && let base = &held.values[number % MOST_HELD]
            && let Some(base) = match item.1 {
                Some(row) => access::listed_item(base, &ManuallyDrop::new(Value::Int(row))),
                None => Some(base.borrowed()),
            }
            && let Some(found) = access::listed_item(&base, &item.2)
            && let Some(n) = sort.read(&found)
        {
            return n;
        }
        any_item(s, item, sort)
    })
}

fn writing(
    number: usize,
    way: impl Way,
    op: Option<BinaryOp>,
    (value, sort): (Term, Sort),
) -> Term {
    let ints: fn(i64, i64) -> Option<i64> =
        with_operator!(op.unwrap_or(BinaryOp::Add), Op => Op::ints);
    Term::checked(
        #[inline(always)]
        move |s| {
            let (item, n) = (way.item(number, s)?, value.get(s));
            let held = s.held.as_mut()?;
            let old = held.replace(
                &item,
                #[inline(always)]
                |old| match op {
                    None => Some(sort.value(n)),
                    Some(BinaryOp::Add) => Add::ints(Sort::Int.read(old)?, n).map(Value::Int),
                    Some(_) => ints(Sort::Int.read(old)?, n).map(Value::Int),
                },
            )?;
            held.lost.push((item, ManuallyDrop::new(old)));
            Some(0)
        },
    )
}

impl Allocator<'_, '_> {
    /// The number of a variable among those that the loop holds.
    pub(super) fn hold(&mut self, var: VarId) -> Option<usize> {
        let is_free = self.find(var, false).is_none() && !self.builder.tables[var].is_shared;
        let held = self.held.as_mut().filter(|_| is_free)?;
        if !held.contains(&var) {
            held.push(var);
        }
        held.iter().position(|&other| other == var).filter(|&number| number < MOST_HELD)
    }

    pub(super) fn read(&mut self, place: &Place, sort: Sort) -> Option<Term> {
        let number = self.hold(place.var)?;
        with_way!(self, place, way => reading(number, way, sort))
    }

    /// An inner loop could overwrite any number of items in one pass, so it has a tree of its own.
    pub(super) fn write(
        &mut self,
        place: &Place,
        op: Option<BinaryOp>,
        value: (Term, Sort),
    ) -> Option<Term> {
        let number = self.hold(place.var).filter(|_| self.loops == 0)?;
        with_way!(self, place, way => writing(number, way, op, value))
    }

    pub(super) fn among_held(&mut self, item: &Node, collection: VarId) -> Option<Term> {
        let (item, number) = (self.int(item)?, self.hold(collection)?);
        Some(Term::checked(
            #[inline(always)]
            move |s| {
                let item = ManuallyDrop::new(Value::Int(item.get(s)));
                let collection = &s.held.as_ref()?.values[number % MOST_HELD];
                access::contains(collection, &item).ok().map(i64::from)
            },
        ))
    }
}
