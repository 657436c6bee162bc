//! Declaring variables, and changing them or the places inside them.

use std::rc::Rc;

use super::operand::{Child, Fixed, Operand, fixing};
use super::operators::{General, Operator, apply, with_operator};
use super::reads::{PathStep, eval_keys, field_fault};
use super::variables::{Slot, Variable};
use super::{Builder, Eval, Frame, Machine, Site, Stmt, closure};
use crate::diagnostic::Span;
use crate::engine::stack::deeper;
use crate::resolve::tree::{Node, Pattern, Place, VarId};
use crate::syntax::ast::BinaryOp;
use crate::value::{self, Fault, Value, access};

/// A fault, with the operation that met it.
pub type Sited<'s, T> = Result<T, (Fault, &'s Site)>;

/// Follows the steps from `base`, unsharing each collection on the way, and changes what it finds.
#[inline(always)]
pub fn change_inside<'s, T>(
    mut base: &mut Value,
    steps: &'s [PathStep],
    keys: &[Value],
    change: impl FnOnce(&mut Value) -> Sited<'s, T>,
) -> Sited<'s, T> {
    for (i, (step, key)) in steps.iter().zip(keys).enumerate() {
        if base.is_tuple() {
            let (mut change, mut result) = (Some(change), None);
            change_tuple(base, &steps[i..], &keys[i..], &mut |value| {
                result = change.take().map(|change| change(value)).transpose()?;
                Ok(())
            })?;
            return result.ok_or_else(|| (Fault::new("this place cannot be changed"), &*step.site));
        }
        base = step_into(base, step, key).map_err(|fault| (fault, &*step.site))?;
    }
    change(base)
}

#[inline(always)]
fn step_into<'v>(
    base: &'v mut Value,
    step: &PathStep,
    key: &Value,
) -> value::Result<&'v mut Value> {
    let Some(name) = step.field else { return access::index_mut(base, key) };
    if !matches!(base, Value::Record(record) if record.get(name).is_some()) {
        return Err(field_fault(access::no_field(base, name), base, name));
    }
    let found =
        if let Value::Record(record) = base { Rc::make_mut(record).get_mut(name) } else { None };
    found.ok_or_else(|| Fault::new("this place cannot be changed"))
}

/// A tuple's form depends on its items, so it is unpacked, changed and packed again.
#[inline(never)]
fn change_tuple<'s>(
    tuple: &mut Value,
    steps: &'s [PathStep],
    keys: &[Value],
    change: &mut dyn FnMut(&mut Value) -> Sited<'s, ()>,
) -> Sited<'s, ()> {
    let step = &steps[0];
    let mut items = tuple.as_seq().map(|items| items.to_vec()).unwrap_or_default();
    let at = match (step.field, &keys[0]) {
        (Some(name), _) => {
            access::coordinate(tuple, name).ok_or_else(|| access::no_field(tuple, name))
        }
        (None, Value::Int(index)) if let Some(at) = access::position(*index, items.len()) => Ok(at),
        (None, key) => {
            Err(access::index(tuple, key).err().unwrap_or_else(|| access::not_an_index(key)))
        }
    };
    let at = at.map_err(|fault| (fault, &*step.site))?;
    *tuple = Value::Unset;
    let outcome = deeper(|| change_inside(&mut items[at], &steps[1..], &keys[1..], change));
    *tuple = Value::tuple(items);
    outcome
}

/// An assigning operator, chosen when the tree is built.
#[derive(Clone, Copy)]
struct Update {
    ints: fn(i64, i64) -> Option<i64>,
    general: General,
}

impl Update {
    /// The old value is moved into the operator, so that it can be changed in place.
    #[inline(always)]
    fn apply<'s>(self, target: &mut Value, value: Value, site: &'s Site) -> Sited<'s, ()> {
        if let (Value::Int(old), &Value::Int(n)) = (&mut *target, &value)
            && let Some(new) = (self.ints)(*old, n)
        {
            *old = new;
            std::mem::forget(value);
            return Ok(());
        }
        *target = (self.general)(target.take(), value).map_err(|fault| (fault, site))?;
        Ok(())
    }
}

#[inline(always)]
fn settle(m: &mut Machine, outcome: Sited<()>) -> Eval<()> {
    outcome.map_err(|(fault, site)| m.fail_at(fault, site))
}

/// `x += value` on a whole variable.
fn update_variable<Op: Operator, const IS_GLOBAL: bool>(
    (target, slot): (Variable, usize),
    value: impl Fixed,
    site: Box<Site>,
) -> Stmt {
    #[inline(never)]
    fn otherwise<Op: Operator>(
        m: &mut Machine,
        f: &mut Frame,
        target: &Variable,
        value: Value,
        site: &Site,
    ) -> Eval<()> {
        let old = target.change(m, f, Value::take)?;
        let new = apply::<Op>(m, old, value, site)?;
        target.slot.declare(m, f, new);
        Ok(())
    }
    closure(move |m, f| {
        let value = value.eval(m, f)?;
        if let (Value::Int(old), &Value::Int(n)) =
            (if IS_GLOBAL { &mut m.globals[slot] } else { &mut f[slot] }, &value)
            && let Some(new) = Op::ints(*old, n)
        {
            *old = new;
            std::mem::forget(value);
            return Ok(());
        }
        otherwise::<Op>(m, f, &target, value, &site)
    })
}

fn set_local(slot: usize, value: Operand) -> Stmt {
    match value {
        Operand::Node(value) => closure(move |m, f| value(m, f).map(|value| f[slot].set(value))),
        value => closure(move |m, f| value.eval(m, f).map(|value| f[slot].set(value))),
    }
}

impl Builder<'_> {
    pub(super) fn let_statement(&mut self, pattern: &Pattern, value: &Node) -> Stmt {
        let (pattern, value) = (self.matcher(pattern), self.operand(value));
        if let Some(slot) = pattern.local() {
            return set_local(slot, value);
        }
        closure(move |m, f| {
            let value = value.eval(m, f)?;
            pattern.bind(m, f, value)
        })
    }

    pub(super) fn default(&mut self, parameter: VarId, value: &Node) -> Stmt {
        let slot = self.frame_index(parameter);
        let set = set_local(slot, self.operand(value));
        closure(move |m, f| if f[slot].is_unset() { set(m, f) } else { Ok(()) })
    }

    pub(super) fn assign(
        &mut self,
        place: &Place,
        op: Option<BinaryOp>,
        value: &Node,
        span: &Span,
    ) -> Stmt {
        let target_span = place.steps.last().map_or(&place.var_span, |(_, span)| span);
        let site = Site::new(span, [target_span, &value.span]);
        let (root, steps, value) = (self.variable(place), self.path(place), self.operand(value));
        match (op, root.slot, steps.is_empty()) {
            (None, Slot::Local(slot), true) => set_local(slot, value),
            (None, Slot::Global(slot), true) if self.tables[self.function].is_step => {
                let value = value.into_expr();
                closure(move |m, f| value(m, f).map(|value| m.globals[slot].set(value)))
            }
            (None, _, true) => closure(move |m, f| {
                let value = value.eval(m, f)?;
                root.change(m, f, |old| old.set(value))
            }),
            (None, _, false) => store(root, steps, value),
            (Some(op), Slot::Local(slot), true) => {
                with_operator!(op, Op => fixing!(value => update_variable::<Op, false>((root, slot), value, site)))
            }
            (Some(op), Slot::Global(slot), true) => {
                with_operator!(op, Op => fixing!(value => update_variable::<Op, true>((root, slot), value, site)))
            }
            (Some(op), ..) => {
                let update =
                    with_operator!(op, Op => Update { ints: Op::ints, general: Op::GENERAL });
                update_inside(root, steps, update, value, site)
            }
        }
    }
}

/// `place = value`, where the last step may add a key to a dict.
fn store(root: Variable, mut steps: Vec<PathStep>, value: Operand) -> Stmt {
    #[inline(always)]
    fn last_step<'s>(
        base: &mut Value,
        step: &'s PathStep,
        key: Value,
        value: Value,
    ) -> Sited<'s, ()> {
        if step.field.is_none() && !base.is_tuple() {
            return access::store(base, key, value).map_err(|fault| (fault, &*step.site));
        }
        change_inside(base, std::slice::from_ref(step), &[key], |target| {
            target.set(value);
            Ok(())
        })
    }
    if steps.len() == 1 {
        let step = steps.remove(0);
        return closure(move |m, f| {
            let (key, value) = (step.index.eval(m, f)?, value.eval(m, f)?);
            let outcome = root.change(m, f, |base| last_step(base, &step, key, value))?;
            settle(m, outcome)
        });
    }
    closure(move |m, f| {
        let (mut keys, value) = (eval_keys(&steps, m, f)?, value.eval(m, f)?);
        let (Some((last, before)), Some(key)) = (steps.split_last(), keys.pop()) else {
            return Ok(());
        };
        let outcome = root.change(m, f, |base| {
            change_inside(base, before, &keys, |base| last_step(base, last, key, value))
        })?;
        settle(m, outcome)
    })
}

fn update_inside(
    root: Variable,
    mut steps: Vec<PathStep>,
    update: Update,
    value: Operand,
    site: Box<Site>,
) -> Stmt {
    if steps.len() == 1 {
        let step = steps.remove(0);
        return closure(move |m, f| {
            let (key, value) = (step.index.eval(m, f)?, value.eval(m, f)?);
            let outcome = root.change(m, f, |base| {
                change_inside(
                    base,
                    std::slice::from_ref(&step),
                    std::slice::from_ref(&key),
                    |target| update.apply(target, value, &site),
                )
            })?;
            key.discard();
            settle(m, outcome)
        });
    }
    closure(move |m, f| {
        let (keys, value) = (eval_keys(&steps, m, f)?, value.eval(m, f)?);
        let outcome = root.change(m, f, |base| {
            change_inside(base, &steps, &keys, |target| update.apply(target, value, &site))
        })?;
        settle(m, outcome)
    })
}
