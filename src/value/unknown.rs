//! The unknowns of a `solve` as values: sums of them, and the constraints that comparing gives.

use std::rc::Rc;

use smallvec::SmallVec;

use super::arithmetic::product;
use super::{Fault, Result, Value, strictly_equal};
use crate::engine::linear::{Constraint, Form, Relation};
use crate::engine::number::Num;
use crate::runtime::limits::poll;
use crate::runtime::stack::deeper;

/// Stands for one run of a `solve` block. While anything else holds it, an unknown is alive.
pub type Owner = Rc<()>;

/// Always has a term: a sum whose unknowns cancel becomes a number.
#[derive(Clone)]
pub struct Linear {
    pub form: Form,
    pub owner: Owner,
}

#[derive(Clone)]
pub struct Constraints {
    pub all: SmallVec<[Constraint; 2]>,
    pub owner: Owner,
}

#[cold]
pub fn not_known_yet() -> Fault {
    Fault::new("this needs the value of an unknown, which is not known until `solve` is done").hint(
        "unknowns can be added, subtracted, scaled by a number, and compared to state a constraint",
    )
}

#[cold]
pub fn not_linear(why: &str) -> Fault {
    Fault::new(format!("this is not linear: {why}"))
        .hint("`solve` takes sums of unknowns, each multiplied by a known number")
}

pub fn check_owner(owner: &Owner, other: &Owner) -> Result<()> {
    if Rc::ptr_eq(owner, other) {
        return Ok(());
    }
    Err(Fault::new("this mixes the unknowns of two `solve` blocks")
        .hint("declare them all in one block"))
}

impl Linear {
    pub fn unknown(index: usize, owner: &Owner) -> Value {
        let mut form = Form::default();
        form.terms.push((index, Num::ONE));
        Value::Linear(Rc::new(Linear { form, owner: Rc::clone(owner) }))
    }

    /// Adds `factor` times a number or another sum.
    fn add_scaled(&mut self, other: &Value, factor: &Num) -> Result<()> {
        let form = &mut self.form;
        let Value::Linear(other) = other else {
            let number = other.as_number().ok_or_else(|| Fault::expected("a number", other))?;
            form.constant = &form.constant + &(&number * factor);
            return Ok(());
        };
        check_owner(&self.owner, &other.owner)?;
        form.constant = &form.constant + &(&other.form.constant * factor);
        for (unknown, coefficient) in &other.form.terms {
            let added = coefficient * factor;
            match form.terms.binary_search_by_key(unknown, |term| term.0) {
                Err(at) if at == form.terms.len() => form.terms.push((*unknown, added)),
                Err(at) => form.terms.insert(at, (*unknown, added)),
                Ok(at) => {
                    form.terms[at].1 = &form.terms[at].1 + &added;
                    if form.terms[at].1.is_zero() {
                        form.terms.remove(at);
                    }
                }
            }
        }
        Ok(())
    }

    /// This sum plus `factor` times `other`.
    pub(super) fn plus(mut self: Rc<Linear>, other: &Value, factor: &Num) -> Result<Value> {
        Rc::make_mut(&mut self).add_scaled(other, factor)?;
        Ok(if self.form.terms.is_empty() {
            self.form.constant.clone().into()
        } else {
            Value::Linear(self)
        })
    }

    pub(super) fn scaled(&self, factor: &Num) -> Result<Value> {
        if factor.is_zero() {
            return Ok(Value::Int(0));
        }
        let mut form = Form { constant: product(&self.form.constant, factor)?, ..Form::default() };
        for (unknown, coefficient) in &self.form.terms {
            form.terms.push((*unknown, product(coefficient, factor)?));
        }
        Ok(Value::Linear(Rc::new(Linear { form, owner: Rc::clone(&self.owner) })))
    }
}

impl Value {
    /// Whether it is an unknown or a constraint, or a collection with one inside.
    pub fn holds_unknown(&self) -> bool {
        fn any<'a>(mut values: impl Iterator<Item = &'a Value>) -> bool {
            poll().is_ok()
                && deeper(|| values.any(|value| !value.is_inline() && value.holds_unknown()))
        }
        match self {
            Value::Linear(_) | Value::Constraints(_) => true,
            Value::Dict(dict) => any(dict.values()),
            Value::Record(record) => any(record.fields().map(|(_, value)| value)),
            Value::Grid(grid) => any(grid.cells().iter()),
            _ => self.stored_items().is_some_and(|items| any(items.iter())),
        }
    }
}

/// Gathers constraints and plain truths into what `and` makes of them.
#[derive(Default)]
pub struct Conjunction {
    constraints: Option<Constraints>,
    is_false: bool,
}

impl Conjunction {
    fn constraints_of(&mut self, owner: Owner) -> Result<&mut SmallVec<[Constraint; 2]>> {
        match &mut self.constraints {
            Some(constraints) => {
                check_owner(&constraints.owner, &owner)?;
                Ok(&mut constraints.all)
            }
            empty => Ok(&mut empty.insert(Constraints { all: SmallVec::new(), owner }).all),
        }
    }

    /// Adds a bool or a constraint.
    pub fn require(&mut self, truth: Value) -> Result<()> {
        match truth {
            Value::True => {}
            Value::False => self.is_false = true,
            Value::Constraints(more) => {
                let Constraints { all, owner } = Rc::unwrap_or_clone(more);
                self.constraints_of(owner)?.extend(all);
            }
            other => return Err(Fault::expected("a constraint or a bool", &other)),
        }
        Ok(())
    }

    /// Adds that `a - b` stands in `relation` to zero. One of them is a sum of unknowns.
    pub fn relate(&mut self, a: Value, relation: Relation, b: Value) -> Result<()> {
        if let Some(other) = [&a, &b].into_iter().find(|side| !side.is_scalar()) {
            let message = format!("an unknown cannot be compared with {}", other.describe());
            return Err(Fault::new(message).hint("an unknown stands for one number"));
        }
        match super::arithmetic::subtract(a, b)? {
            Value::Linear(difference) => {
                let Linear { form, owner } = Rc::unwrap_or_clone(difference);
                self.constraints_of(owner)?.push(Constraint { form, relation });
            }
            known => {
                let sign = known.as_number().map_or(0, |number| number.signum());
                self.is_false |= match relation {
                    Relation::Equal => sign != 0,
                    Relation::AtMost => sign > 0,
                    Relation::Below => sign >= 0,
                };
            }
        }
        Ok(())
    }

    /// Adds `a == b`, which for points and lists is one constraint for each item.
    pub fn equate(&mut self, a: Value, b: Value) -> Result<()> {
        match (a, b) {
            (a @ Value::Linear(_), b) | (a, b @ Value::Linear(_)) => {
                self.relate(a, Relation::Equal, b)
            }
            (Value::Pair(a), b) if b.is_tuple() && b.as_seq().is_some_and(|b| b.len() == 2) => {
                let ([a0, a1], Some(b)) = (a.split(), b.as_seq()) else { return Ok(()) };
                deeper(|| {
                    self.equate(a0, b[0].clone()).and_then(|()| self.equate(a1, b[1].clone()))
                })
            }
            (a, b) => {
                let (Some(left), Some(right)) = (a.as_seq(), b.as_seq()) else {
                    return self.require(strictly_equal(&a, &b)?.into());
                };
                if left.len() != right.len() {
                    let message =
                        format!("one side has {} items and the other {}", left.len(), right.len());
                    return Err(
                        Fault::new(message).hint("`==` states one constraint for each item")
                    );
                }
                poll()?;
                let mut pairs = left.iter().zip(right.iter());
                deeper(|| pairs.try_for_each(|(a, b)| self.equate(a.clone(), b.clone())))
            }
        }
    }

    pub fn finish(self) -> Value {
        match self.constraints {
            Some(constraints) if !self.is_false => Value::Constraints(Rc::new(constraints)),
            _ => (!self.is_false).into(),
        }
    }
}
