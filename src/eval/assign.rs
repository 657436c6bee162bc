//! Declaring variables, and changing them or the places inside them.

use std::rc::Rc;
use std::slice::from_ref;

use super::calls::fill;
use super::operand::{Child, Fixed, NOWHERE, Operand, Shape, fixing};
use super::operators::{General, Operator, apply, with_operator};
use super::reads::{PathStep, eval_keys, field_fault, with_keys};
use super::variables::{Slot, Variable};
use super::{Builder, Eval, Expr, Frame, Machine, Site, Stmt, closure};
use crate::diagnostic::Span;
use crate::ir::{Node, Pattern, Place, VarId};
use crate::runtime::stack::deeper;
use crate::syntax::ast::BinaryOp;
use crate::value::{self, Dict, Fault, Value, access, unshared};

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
    if let (Value::List(_), Some(axis)) = (&*base, name.axis())
        && access::coordinate(base, name).is_some()
    {
        return access::index_mut(base, &axis.into());
    }
    if !matches!(base, Value::Record(record) if record.get(name).is_some()) {
        return Err(field_fault(access::no_field(base, name), base, name));
    }
    let found =
        if let Value::Record(record) = base { unshared(record).get_mut(name) } else { None };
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

/// What an assignment does to the place that it reaches.
trait Action: 'static {
    /// With the place at hand.
    fn apply<'s>(&'s self, target: &mut Value, value: Value) -> Sited<'s, ()>;

    #[inline(always)]
    fn apply_to_key<'s>(
        &'s self,
        dict: &mut Dict,
        key: &mut Value,
        site: &'s Site,
        value: Value,
    ) -> Sited<'s, ()> {
        self.apply(access::value_mut(dict, key).map_err(|fault| (fault, site))?, value)
    }

    /// By any steps, with any fault.
    #[inline(never)]
    fn apply_inside<'s>(
        &'s self,
        base: &mut Value,
        steps: &'s [PathStep],
        keys: &mut [Value],
        value: Value,
    ) -> Sited<'s, ()> {
        change_inside(base, steps, keys, |target| self.apply(target, value))
    }
}

/// `place = value`
struct Store;

impl Action for Store {
    #[inline(always)]
    fn apply<'s>(&'s self, target: &mut Value, value: Value) -> Sited<'s, ()> {
        target.set(value);
        Ok(())
    }

    #[inline(always)]
    fn apply_to_key<'s>(
        &'s self,
        dict: &mut Dict,
        key: &mut Value,
        site: &'s Site,
        value: Value,
    ) -> Sited<'s, ()> {
        dict.insert(key.take(), value).map_err(|fault| (fault.argument(1), site))
    }

    /// The last step may add a key to a dict.
    #[inline(never)]
    fn apply_inside<'s>(
        &'s self,
        base: &mut Value,
        steps: &'s [PathStep],
        keys: &mut [Value],
        value: Value,
    ) -> Sited<'s, ()> {
        let (Some((last, before)), Some((key, keys))) = (steps.split_last(), keys.split_last_mut())
        else {
            return self.apply(base, value);
        };
        change_inside(base, before, keys, |base| match base {
            Value::Dict(dict) if last.field.is_none() => {
                self.apply_to_key(unshared(dict), key, &last.site, value)
            }
            _ => change_inside(base, from_ref(last), from_ref(key), |target| {
                self.apply(target, value)
            }),
        })
    }
}

/// `place += value` and its like.
struct Update {
    ints: fn(i64, i64) -> Option<i64>,
    general: General,
    site: Box<Site>,
}

impl Action for Update {
    /// The old value is moved into the operator, so that it can be changed in place.
    #[inline(always)]
    fn apply<'s>(&'s self, target: &mut Value, value: Value) -> Sited<'s, ()> {
        if let (Value::Int(old), &Value::Int(n)) = (&mut *target, &value)
            && let Some(new) = (self.ints)(*old, n)
        {
            *old = new;
            std::mem::forget(value);
            return Ok(());
        }
        let new = (self.general)(target.take(), value).map_err(|fault| (fault, &*self.site))?;
        fill(target, new);
        Ok(())
    }
}

/// The place that indices lead to, if the way there is all unshared lists and grids.
#[inline(always)]
fn stored_place<'v>(mut base: &'v mut Value, keys: &[Value]) -> Option<&'v mut Value> {
    for key in keys {
        base = match (base, key) {
            (Value::List(list), &Value::Int(index)) => Rc::get_mut(list)?.own_item_mut(index)?,
            (Value::Grid(grid), Value::Point(point)) => {
                let index = grid.index(point.x(), point.y())?;
                Rc::get_mut(grid)?.cells_mut().get_mut(index)?
            }
            _ => return None,
        };
    }
    Some(base)
}

struct Assignment<A> {
    root: Variable,
    steps: Vec<PathStep>,
    value: Operand,
    action: A,
}

impl<A: Action> Assignment<A> {
    #[inline(never)]
    fn finish(&self, m: &mut Machine, f: &mut Frame, keys: &mut [Value], value: Value) -> Eval<()> {
        let Assignment { root, steps, action, .. } = self;
        let outcome = root.change(
            m,
            f,
            #[inline(always)]
            |base| match (base, &mut *keys) {
                (Value::Dict(dict), [key]) if steps[0].field.is_none() => {
                    action.apply_to_key(unshared(dict), key, &steps[0].site, value)
                }
                (base, keys) => action.apply_inside(base, steps, keys, value),
            },
        )?;
        outcome.map_err(|(fault, site)| m.fail_at(fault, site))
    }

    fn of_depth<const N: usize>(self) -> Stmt {
        let (local, global) = self.root.places();
        closure(move |m, f| {
            with_keys::<N, _>(
                &self.steps,
                m,
                f,
                #[inline(always)]
                |m, f, keys| {
                    let value = self.value.eval(m, f)?;
                    let root =
                        if local == NOWHERE { m.globals.get_mut(global) } else { f.get_mut(local) };
                    let Some(target) = root.and_then(|root| stored_place(root, keys)) else {
                        return self.finish(m, f, keys, value);
                    };
                    self.action.apply(target, value).map_err(|(fault, site)| m.fail_at(fault, site))
                },
            )
        })
    }
}

fn at_place(root: Variable, steps: Vec<PathStep>, value: Operand, action: impl Action) -> Stmt {
    let assignment = Assignment { root, steps, value, action };
    match assignment.steps.len() {
        0 => closure(move |m, f| {
            let value = assignment.value.eval(m, f)?;
            let outcome =
                assignment.root.change(m, f, |target| assignment.action.apply(target, value))?;
            outcome.map_err(|(fault, site)| m.fail_at(fault, site))
        }),
        1 => assignment.of_depth::<1>(),
        2 => assignment.of_depth::<2>(),
        3 => assignment.of_depth::<3>(),
        _ => closure(move |m, f| {
            let mut keys = eval_keys(&assignment.steps, m, f)?;
            let value = assignment.value.eval(m, f)?;
            assignment.finish(m, f, &mut keys, value)
        }),
    }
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

impl Builder<'_> {
    pub(super) fn let_statement(&mut self, pattern: &Pattern, value: &Node) -> Stmt {
        let (pattern, value) = (self.matcher(pattern), self.shape(value));
        if let Some(slot) = pattern.local() {
            return set_local(slot, value);
        }
        let value = Operand::from(value);
        closure(move |m, f| {
            let value = value.eval(m, f)?;
            pattern.bind(m, f, value)
        })
    }

    pub(super) fn take(&mut self, place: &Place) -> Expr {
        let (root, steps) = (self.variable(place), self.path(place));
        closure(move |m, f| {
            let keys = eval_keys(&steps, m, f)?;
            let take = |old: &mut Value| Ok(std::mem::replace(old, Value::None));
            let taken = root.change(m, f, |base| change_inside(base, &steps, &keys, take))?;
            taken.map_err(|(fault, site)| m.fail_at(fault, site))
        })
    }

    pub(super) fn default(&mut self, parameter: VarId, value: &Node) -> Stmt {
        let slot = self.frame_index(parameter);
        let set = set_local(slot, self.shape(value));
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
        let (root, steps, value) = (self.variable(place), self.path(place), self.shape(value));
        match (op, root.slot, steps.is_empty()) {
            (None, Slot::Local(slot), true) => set_local(slot, value),
            (None, Slot::Global(slot), true) if self.tables[self.function].is_step => {
                let value = value.into_expr();
                closure(move |m, f| value(m, f).map(|value| m.globals[slot].set(value)))
            }
            (None, _, true) => {
                let value = Operand::from(value);
                closure(move |m, f| {
                    let value = value.eval(m, f)?;
                    root.change(m, f, |old| old.set(value))
                })
            }
            (None, _, false) => at_place(root, steps, value.into(), Store),
            (Some(op), Slot::Local(slot), true) => {
                with_operator!(op, Op => fixing!(value => update_variable::<Op, false>((root, slot), value, site)))
            }
            (Some(op), Slot::Global(slot), true) => {
                with_operator!(op, Op => fixing!(value => update_variable::<Op, true>((root, slot), value, site)))
            }
            (Some(op), ..) => {
                let update =
                    with_operator!(op, Op => Update { ints: Op::ints, general: Op::GENERAL, site });
                at_place(root, steps, value.into(), update)
            }
        }
    }
}
