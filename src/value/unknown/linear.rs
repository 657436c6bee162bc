//! Unknown numbers: sums of multiples of the model's unknowns.

use std::rc::Rc;

use super::owner::open_ended;
use super::{Owner, Sort};
use crate::engine::linear::LinearForm;
use crate::engine::logic::Model;
use crate::engine::number::Num;
use crate::value::arithmetic::product;
use crate::value::{Fault, Result, Value};

/// Always has a term: a sum whose unknowns cancel becomes a number.
#[derive(Clone)]
pub struct Linear {
    pub form: LinearForm,
    pub owner: Owner,
}

impl Owner {
    pub fn number(&self, form: LinearForm) -> Value {
        if form.terms.is_empty() {
            return form.constant.into();
        }
        Value::Linear(Rc::new(Linear { form, owner: self.clone() }))
    }

    /// What the model derives, unless that calls for a `<` between rationals.
    pub(super) fn checked<T>(&self, derive: impl FnOnce(&mut Model) -> T) -> Result<T> {
        let mut model = self.model();
        let (known, derived) = (model.open_conditions(), derive(&mut model));
        if model.open_conditions() > known { Err(open_ended()) } else { Ok(derived) }
    }

    /// A number that the model derives from others.
    pub(super) fn derived(&self, derive: impl FnOnce(&mut Model) -> LinearForm) -> Result<Value> {
        let mut form = self.checked(derive)?;
        // Even if the domains decide it, it is an unknown: as an index it is no error.
        if form.terms.is_empty() {
            form = self.model().zero().plus(&form.constant);
        }
        Ok(self.number(form))
    }

    pub fn form(&self, value: &Value) -> Result<LinearForm> {
        match (value, value.sort()) {
            (Value::Linear(sum), _) => self.check(&sum.owner).map(|()| sum.form.clone()),
            (_, Some(Sort::Item(item))) if item.cases.is_empty() => Ok(LinearForm::default()),
            (_, Some(Sort::Item(item))) => {
                self.form(&self.for_each_case(item, |case| self.form(case).map(|_| case.clone()))?)
            }
            _ => value
                .as_number()
                .map(LinearForm::of_constant)
                .ok_or_else(|| Fault::expected("a number", value)),
        }
    }
}

impl Linear {
    /// Adds `factor` times a number or another sum.
    fn add_scaled(&mut self, other: &Value, factor: &Num) -> Result<()> {
        let form = &mut self.form;
        let Value::Linear(other) = other else {
            let number = other.as_number().ok_or_else(|| Fault::expected("a number", other))?;
            form.constant = &form.constant + &(&number * factor);
            return Ok(());
        };
        self.owner.check(&other.owner)?;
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
    pub(in crate::value) fn plus(
        mut self: Rc<Linear>,
        other: &Value,
        factor: &Num,
    ) -> Result<Value> {
        Rc::make_mut(&mut self).add_scaled(other, factor)?;
        Ok(if self.form.terms.is_empty() {
            self.form.constant.clone().into()
        } else {
            Value::Linear(self)
        })
    }

    pub(in crate::value) fn scaled(&self, factor: &Num) -> Result<Value> {
        if factor.is_zero() {
            return Ok(Value::Int(0));
        }
        let mut form =
            LinearForm { constant: product(&self.form.constant, factor)?, ..LinearForm::default() };
        for (unknown, coefficient) in &self.form.terms {
            form.terms.push((*unknown, product(coefficient, factor)?));
        }
        Ok(Value::Linear(Rc::new(Linear { form, owner: self.owner.clone() })))
    }
}
