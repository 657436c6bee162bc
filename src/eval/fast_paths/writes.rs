//! Assignments that find their place unshared, and their ints without overflow.

use std::rc::Rc;

use crate::diagnostic::Span;
use crate::eval::frames::{fill, on_stack};
use crate::eval::operand::{Child, Operand};
use crate::eval::places::assign::Assignment;
use crate::eval::places::path::{Hop, unshared_place};
use crate::eval::places::release::Releases;
use crate::eval::typed::Address;
use crate::eval::typed::operators::{Add, Operator, in_general, with_operator};
use crate::eval::variables::Slot;
use crate::eval::{Builder, Eval, Frame, Machine, Stmt, closure};
use crate::ir::{Node, Place};
use crate::syntax::ast::BinaryOp;
use crate::value::Value;
use crate::value::access::{unshared_field, unshared_slot};

struct Write {
    root: Address,
    op: Option<BinaryOp>,
    inline: fn(&Value, &Value) -> Option<Value>,
    value: Operand,
    releases: Releases,
    general: Assignment,
}

impl Write {
    /// What the operator gives, if that owns nothing.
    #[inline(always)]
    fn updated(&self, old: &Value, value: &Value) -> Option<Value> {
        match (self.op, old, value) {
            (Some(BinaryOp::Add), &Value::Int(a), &Value::Int(b)) => {
                Add::ints(a, b).map(Value::Int)
            }
            _ => (self.inline)(&old.borrowed(), &value.borrowed()),
        }
    }

    /// An item of a list or a cell of a grid, where neither it nor the new one owns anything.
    #[inline(always)]
    fn put_item(&self, base: &mut Value, key: &Value, value: &Value) -> Option<()> {
        let (list, at) = unshared_slot(base, key)?;
        let old = list.replace_inline(
            at,
            #[inline(always)]
            |old| match self.op {
                None => value.is_inline().then(|| value.clone()),
                Some(_) => self.updated(old, value),
            },
        );
        old.map(std::mem::forget)
    }

    /// Any other place in `base` that nothing else can see. Gives the value back if there is none.
    #[inline(never)]
    fn put(&self, base: &mut Value, (last, key): (&Hop, &Value), value: Value) -> Option<Value> {
        let place = match (base, last.field) {
            (Value::Dict(dict), None) => Rc::get_mut(dict).and_then(|dict| match self.op {
                None => dict.entry(key.clone(), Value::default).ok(),
                Some(_) => dict.lookup_mut(key).ok()?,
            }),
            (base, Some(name)) => unshared_field(base, name),
            (base, None) => unshared_slot(base, key).and_then(|(list, at)| list.place(at)),
        };
        match (place, self.op) {
            (Some(place), None) => place.set(value),
            (Some(place), Some(_)) if let Some(new) = self.updated(place, &value) => {
                fill(place, new);
                std::mem::forget(value);
            }
            _ => return Some(value),
        }
        None
    }

    /// Gives the value back unless its place is at hand.
    #[inline(always)]
    fn put_inside<const N: usize>(
        &self,
        root: &mut Value,
        keys: &[Value],
        value: Value,
    ) -> Option<Value> {
        let (hops, key) = (&self.general.route.hops[..N], &keys[N - 1]);
        let Some(base) = unshared_place(root, &hops[..N - 1], keys) else { return Some(value) };
        // The key of a field is `none`, which is no index.
        if self.put_item(base, key, &value).is_some() {
            std::mem::forget(value);
            return None;
        }
        self.put(base, (&hops[N - 1], key), value)
    }

    #[inline(never)]
    fn otherwise<const N: usize>(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        keys: &[Value],
        mut value: Value,
    ) -> Eval<()> {
        let root = &self.general.route.root;
        if let Slot::Shared(_) = root.slot {
            let refused = root.change(m, f, |root| self.put_inside::<N>(root, keys, value))?;
            let Some(refused) = refused else { return Ok(()) };
            value = refused;
        }
        self.releases.run(m, f);
        self.general.finish(m, f, keys, value)
    }

    /// A place that is `N` hops inside a variable.
    fn inside<const N: usize>(self) -> Stmt {
        closure(move |m, f| {
            let hops = &self.general.route.hops[..N];
            on_stack::<N, _>(
                N,
                #[inline(always)]
                |keys| {
                    for (key, hop) in keys.iter_mut().zip(hops) {
                        fill(key, hop.index.eval(m, f)?);
                    }
                    let value = self.value.eval(m, f)?;
                    let refused = match self.root.place(m, f) {
                        Some(root) => self.put_inside::<N>(root, keys, value),
                        None => Some(value),
                    };
                    refused.map_or(Ok(()), |value| self.otherwise::<N>(m, f, keys, value))
                },
            )
        })
    }

    /// `x += value` on a whole variable.
    fn update<Op: Operator>(self) -> Stmt {
        closure(move |m, f| {
            let (root, value) = (&self.general.route.root, self.value.eval(m, f)?);
            if let Some(old) = self.root.place(m, f)
                && let Some(new) = Op::inline(old, &value)
            {
                fill(old, new);
                std::mem::forget(value);
                return Ok(());
            }
            self.releases.run(m, f);
            let old = root.change(m, f, |old| std::mem::replace(old, Value::None))?;
            let new = in_general::<Op>(m, old, value, &self.general.site)?;
            root.slot.reach(m, f, |place| fill(place, new));
            Ok(())
        })
    }
}

impl Builder<'_> {
    pub(super) fn fast_assign(
        &mut self,
        place: &Place,
        op: Option<BinaryOp>,
        value: &Node,
        span: &Span,
    ) -> Option<Stmt> {
        let build: fn(Write) -> Stmt = match (place.path.len(), op) {
            (0, None) => {
                let (root, value) = (self.variable(place), self.operand(value));
                return Some(closure(move |m, f| {
                    let value = value.eval(m, f)?;
                    root.change(m, f, |old| old.set(value))
                }));
            }
            (0, Some(op)) => with_operator!(op, Op => Write::update::<Op>),
            (1, _) => Write::inside::<1>,
            (2, _) => Write::inside::<2>,
            (3, _) => Write::inside::<3>,
            _ => return None,
        };
        let general = self.assignment(place, op, value, span);
        let (value, releases) = self.without_releases(value);
        let inline: fn(&Value, &Value) -> _ =
            with_operator!(op.unwrap_or(BinaryOp::Add), Op => Op::inline);
        let (root, value) = (self.slot(place.var).into(), self.operand(value));
        Some(build(Write { root, op, inline, value, releases, general }))
    }
}
