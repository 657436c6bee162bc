//! Assignments that find their place unshared, and their ints without overflow.

use std::rc::Rc;

use super::fixed::{Address, Fixed, fixing};
use super::operators::{Operator, apply, with_operator};
use super::stores::Store;
use crate::diagnostic::Span;
use crate::eval::frames::{fill, on_stack};
use crate::eval::operand::{Child, Operand, Shape};
use crate::eval::places::assign::Assignment;
use crate::eval::places::release::Releases;
use crate::eval::variables::Slot;
use crate::eval::{Builder, Eval, Frame, Machine, Stmt, closure};
use crate::ir::{Node, Pattern, Place};
use crate::syntax::ast::BinaryOp;
use crate::value::Value;
use crate::value::access::{nearest_unshared, unshared_field};

type Ints = fn(i64, i64) -> Option<i64>;

fn set_local(slot: usize, value: Shape) -> Stmt {
    fn setting(slot: usize, value: impl Child<Value>) -> Stmt {
        closure(move |m, f| {
            let value = value.eval(m, f)?;
            f[slot].set(value);
            Ok(())
        })
    }
    match value {
        Shape::Node(node) => setting(slot, node),
        leaf => setting(slot, Operand::from(leaf)),
    }
}

struct Write {
    root: Address,
    /// The operator on ints, if it has one.
    ints: Option<Ints>,
    releases: Releases,
    general: Assignment,
}

impl Write {
    /// Gives the value back if it cannot be put there at a glance.
    #[inline(always)]
    fn put(&self, target: &mut Value, value: Value) -> Option<Value> {
        match (self.ints, target, &value) {
            (None, target, _) => target.set(value),
            (Some(ints), Value::Int(old), &Value::Int(n)) if let Some(new) = ints(*old, n) => {
                *old = new;
                std::mem::forget(value);
            }
            _ => return Some(value),
        }
        None
    }

    /// A key of a dict, or else whatever is rare.
    #[inline(never)]
    fn otherwise(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        keys: &[Value],
        mut value: Value,
    ) -> Eval<()> {
        if let ([key], Some(Value::Dict(dict))) = (keys, self.root.place(m, f))
            && self.general.route.hops[0].field.is_none()
            && let Some(dict) = Rc::get_mut(dict)
        {
            let place = match self.ints {
                None => dict.entry(key.clone(), Value::default).ok(),
                Some(_) => dict.lookup_mut(key).ok().flatten(),
            };
            if let Some(place) = place {
                let Some(refused) = self.put(place, value) else { return Ok(()) };
                value = refused;
            }
        }
        self.releases.run(m, f);
        self.general.finish(m, f, keys, value)
    }

    /// For `N` hops, of which those whose bit is set in `FIELDS` are fields.
    fn by_hops<const N: usize, const FIELDS: u8>(self, value: Operand) -> Stmt {
        let is_field = |at: usize| FIELDS >> at & 1 == 1;
        closure(move |m, f| {
            let hops = &self.general.route.hops[..N];
            on_stack::<N, _>(
                N,
                #[inline(always)]
                |keys| {
                    for (at, hop) in hops.iter().enumerate() {
                        if !is_field(at) {
                            fill(&mut keys[at], hop.index.eval(m, f)?);
                        }
                    }
                    let value = value.eval(m, f)?;
                    let mut place = self.root.place(m, f);
                    for (at, hop) in hops.iter().enumerate() {
                        place = place.and_then(
                            #[inline(always)]
                            |base| {
                                if is_field(at) {
                                    unshared_field(base, hop.field?)
                                } else {
                                    nearest_unshared(base, &keys[at])
                                }
                            },
                        );
                    }
                    let refused = match place {
                        Some(place) => self.put(place, value),
                        None => Some(value),
                    };
                    refused.map_or(Ok(()), |value| self.otherwise(m, f, keys, value))
                },
            )
        })
    }

    /// `x += value` on a whole variable.
    fn update<Op: Operator, V: Fixed>(self, value: V) -> Stmt {
        closure(move |m, f| {
            if !V::IS_LEAF {
                let value = value.eval(m, f)?;
                if let Value::Int(n) = value
                    && self.update_int::<Op>(m, f, n)
                {
                    std::mem::forget(value);
                    return Ok(());
                }
                return self.update_otherwise::<Op>(m, f, value);
            }
            match value.peek_int(m, f) {
                Some(n) if self.update_int::<Op>(m, f, n) => Ok(()),
                _ => self.update_apart::<Op>(m, f, &value),
            }
        })
    }

    #[inline(always)]
    fn update_int<Op: Operator>(&self, m: &mut Machine, f: &mut Frame, n: i64) -> bool {
        let Some(Value::Int(old)) = self.root.place(m, f) else { return false };
        Op::ints(*old, n).map(|new| *old = new).is_some()
    }

    #[inline(never)]
    fn update_apart<Op: Operator>(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        value: &impl Fixed,
    ) -> Eval<()> {
        let value = value.eval(m, f)?;
        self.update_otherwise::<Op>(m, f, value)
    }

    #[inline(never)]
    fn update_otherwise<Op: Operator>(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        value: Value,
    ) -> Eval<()> {
        let root = &self.general.route.root;
        self.releases.run(m, f);
        let old = root.change(m, f, |old| std::mem::replace(old, Value::None))?;
        let new = apply::<Op>(m, old, value, &self.general.site)?;
        root.slot.reach(m, f, |place| fill(place, new));
        Ok(())
    }
}

impl Builder<'_> {
    pub(super) fn fast_let(&mut self, pattern: &Pattern, value: &Node) -> Option<Stmt> {
        let slot = self.matcher(pattern).local()?;
        let general = set_local(slot, self.shape(value));
        Some(self.fused_store(Store { slot: Slot::Local(slot), general }, value))
    }

    pub(super) fn fast_assign(
        &mut self,
        place: &Place,
        op: Option<BinaryOp>,
        value: &Node,
        span: &Span,
    ) -> Option<Stmt> {
        let are_fields: Vec<bool> = place.path.iter().map(|step| step.index().is_none()).collect();
        let build = match (&are_fields[..], op) {
            ([], None) => return Some(self.set_whole(place, value)),
            ([], Some(_)) => None,
            ([false], _) => Some(Write::by_hops::<1, 0b0> as fn(Write, Operand) -> Stmt),
            ([true], _) => Some(Write::by_hops::<1, 0b1> as _),
            ([false, false], _) => Some(Write::by_hops::<2, 0b00> as _),
            ([true, false], _) => Some(Write::by_hops::<2, 0b01> as _),
            ([false, true], _) => Some(Write::by_hops::<2, 0b10> as _),
            ([false, false, false], _) => Some(Write::by_hops::<3, 0b000> as _),
            ([false, true, false], _) => Some(Write::by_hops::<3, 0b010> as _),
            _ => return None,
        };
        let general = self.assignment(place, op, value, span);
        let (node, releases) = self.without_releases(value);
        let ints = op.map(|op| with_operator!(op, Op => Op::ints as Ints));
        let (write, value) = (
            Write { root: self.slot(place.var).into(), ints, releases, general },
            self.shape(node),
        );
        Some(match (build, op) {
            (Some(build), None) => self.item_store(place, node, build(write, value.into())),
            (Some(build), Some(_)) => build(write, value.into()),
            (None, op) => with_operator!(op?, Op => fixing!(value => write.update::<Op, _>(value))),
        })
    }

    fn set_whole(&mut self, place: &Place, node: &Node) -> Stmt {
        let (root, value) = (self.variable(place), self.shape(node));
        let (slot, general) = match root.slot {
            Slot::Local(slot) => (root.slot, set_local(slot, value)),
            // The top level only sees the globals that have a value.
            Slot::Global(slot) if self.tables[self.function].is_step => {
                let value = value.into_expr();
                (
                    root.slot,
                    closure(move |m, f| value(m, f).map(|value| m.globals[slot].set(value))),
                )
            }
            _ => {
                let value = Operand::from(value);
                return closure(move |m, f| {
                    let value = value.eval(m, f)?;
                    root.change(m, f, |old| old.set(value))
                });
            }
        };
        self.fused_store(Store { slot, general }, node)
    }
}
