//! Looking inside a value by an unknown index, key or point, or inside an unknown item.

use super::select::Cases;
use super::{Leniency, Owner, refused, same};
use crate::engine::linear::LinearForm;
use crate::engine::logic::Claim;
use crate::engine::number::Num;
use crate::runtime::limits::{afford, poll};
use crate::value::access::{self as known, stored_len};
use crate::value::{Dict, Fault, FieldName, Grid, Result, Value};

/// `base.name`, if `base` is an unknown item.
#[cold]
pub fn field(base: &Value, name: FieldName) -> Option<Result<Value>> {
    let owner = base.owner()?;
    let item = owner.as_item(base).ok()??;
    Some(owner.for_each_case(item, |base| known::field(base, name)))
}

/// `base[key]`, if `base` is an unknown item or `key` holds an unknown.
#[cold]
pub fn index(base: &Value, key: &Value) -> Option<Result<Value>> {
    let owner = if base.is_unknown_item() { base.owner() } else { key.owner() };
    Some(pick(owner?, base, key))
}

/// Where an unknown chose the collection or the key, a bad one only rules that choice out.
fn index_of_case(base: &Value, key: &Value) -> Result<Value> {
    let is_missing = || matches!(known::get(base, key), Ok(None));
    known::index(base, key).map_err(|fault| if is_missing() { fault.undefined() } else { fault })
}

fn pick(owner: &Owner, base: &Value, key: &Value) -> Result<Value> {
    if let Some(item) = owner.as_item(base)? {
        return owner.for_each_case(item, |base| index_of_case(base, key));
    }
    if let Some(item) = owner.as_item(key)? {
        return owner.for_each_case(item, |key| index_of_case(base, key));
    }
    if let Value::Grid(grid) = base {
        refuse_outside(grid, key)?;
    }
    let (mut cases, is_valid) = owner.cases_by_key(base, key, true)?;
    let default = if let Value::Dict(dict) = base { dict.default.clone() } else { None };
    if default.is_none() {
        owner.demand(is_valid)?;
    }
    cases.push((!is_valid, default.unwrap_or_else(|| owner.item(Vec::new()))));
    owner.select(cases)
}

/// `base.get(key)`, if `base` is an unknown item or `key` holds an unknown. `get` is that for any two.
#[cold]
pub fn get(
    base: &Value,
    key: &Value,
    default: Value,
    get: &dyn Fn(&Value, &Value) -> Result<Value>,
) -> Option<Result<Value>> {
    let owner = if base.is_unknown_item() { base.owner() } else { key.owner() }?;
    let picked = || {
        if let Some(item) = owner.as_item(base)? {
            return owner.for_each_case(item, |base| get(base, key));
        }
        if let Some(item) = owner.as_item(key)? {
            return owner.for_each_case(item, |key| get(base, key));
        }
        let (mut cases, is_found) = owner.cases_by_key(base, key, false)?;
        let is_optional = default.is_none();
        cases.push((!is_found, if is_optional { owner.item(Vec::new()) } else { default }));
        let found = owner.select(cases)?;
        if is_optional { owner.or_none(is_found, found) } else { Ok(found) }
    };
    Some(picked())
}

/// A coordinate that is known, and is outside the grid, is an error and not a choice.
fn refuse_outside(grid: &Grid, point: &Value) -> Result<()> {
    for (at, (axis, len)) in [("x", grid.width()), ("y", grid.height())].into_iter().enumerate() {
        if let Some(Value::Int(n)) = point.item_at(at)
            && !(0..len as i64).contains(&n)
        {
            let fault = Fault::new(format!("this grid has no cell whose {axis} is {n}"));
            return Err(fault.hint("ask first whether the point is `in` the grid").argument(1));
        }
    }
    Ok(())
}

impl Owner {
    /// What an unknown key may find, and the claim that it finds something. An index may be
    /// negative if it `wraps`.
    fn cases_by_key(&self, base: &Value, key: &Value, wraps: bool) -> Result<(Cases, Claim)> {
        match base {
            Value::Dict(dict) => self.entries(dict, key),
            Value::Grid(grid) => Ok((self.cells(grid, key)?, self.is_inside(grid, key)?)),
            _ if key.is_unknown_bool() => Err(known::not_an_index(&Value::True)),
            _ => self.positions(base, &self.form(key).map_err(|fault| fault.argument(1))?, wraps),
        }
    }

    /// That a form is a whole number from `start` up to but not including `end`.
    fn is_within(&self, form: &LinearForm, start: i64, end: i64) -> Result<Claim> {
        let mut model = self.model();
        if !model.span(form).whole {
            return Err(Fault::new("an index must be an int, but this may be a fraction")
                .hint("`/` is exact; `//` divides and rounds down")
                .argument(1));
        }
        let [start, end] =
            [start, end].map(|bound| model.at_most(&LinearForm::of_constant(bound.into()), form));
        Ok(model.all([start, !end]))
    }

    /// Each such number that it may be, with the claim that it is.
    fn options(&self, form: &LinearForm, start: i64, end: i64) -> Result<Vec<(i64, Claim)>> {
        let mut model = self.model();
        let span = model.span(form);
        let first = span.least.map_or(start, |least| least.saturated().max(start));
        let last = span.greatest.map_or(end - 1, |greatest| greatest.saturated().min(end - 1));
        afford::<[Value; 32]>(usize::try_from(last.saturating_sub(first)).unwrap_or(0))?;
        let form = if span.whole { model.simple(form.clone()) } else { form.clone() };
        (first..=last)
            .map(|n| Ok(poll().map(|()| (n, model.is_zero(form.clone().plus(&Num::Small(-n)))))?))
            .collect()
    }

    fn positions(&self, base: &Value, index: &LinearForm, wraps: bool) -> Result<(Cases, Claim)> {
        let len = match base {
            Value::Range(range) => {
                range.len().ok_or_else(crate::value::Range::endless)?.saturated()
            }
            _ if base.is_text() || base.as_seq().is_some() => stored_len(base).unwrap_or(0) as i64,
            _ => {
                return Err(known::index(base, &Value::Int(0))
                    .err()
                    .unwrap_or_else(|| refused(base)));
            }
        };
        let first = if wraps { -len } else { 0 };
        let is_valid = self.is_within(index, first, len)?;
        let options = self.options(index, first, len)?.into_iter();
        let cases = options.map(|(at, claim)| Ok((claim, known::index(base, &Value::Int(at))?)));
        Ok((cases.collect::<Result<_>>()?, is_valid))
    }

    fn entries(&self, dict: &Dict, key: &Value) -> Result<(Cases, Claim)> {
        let is_key = |(other, value): &(Value, Value)| {
            Ok((self.claim(&same(self, key, other, Leniency::Lenient)?)?, value.clone()))
        };
        let cases: Cases = dict.iter().map(is_key).collect::<Result<_>>()?;
        let is_found = self.model().any(cases.iter().map(|(claim, _)| *claim));
        Ok((cases, is_found))
    }

    fn coordinates(&self, point: &Value) -> Result<[LinearForm; 2]> {
        match point.as_seq().as_deref() {
            Some([x, y]) if x.may_be_number() && y.may_be_number() => {
                Ok([self.form(x)?, self.form(y)?])
            }
            _ => Err(Fault::new(format!(
                "expected a point of two ints to find a grid's cell, found {}",
                point.describe()
            ))
            .argument(1)),
        }
    }

    pub(super) fn is_inside(&self, grid: &Grid, point: &Value) -> Result<Claim> {
        let [x, y] = self.coordinates(point)?;
        let both = [
            self.is_within(&x, 0, grid.width() as i64)?,
            self.is_within(&y, 0, grid.height() as i64)?,
        ];
        Ok(self.model().all(both))
    }

    fn cells(&self, grid: &Grid, point: &Value) -> Result<Cases> {
        let [x, y] = self.coordinates(point)?;
        let columns = self.options(&x, 0, grid.width() as i64)?;
        let mut cases = Vec::new();
        for (y, in_row) in self.options(&y, 0, grid.height() as i64)? {
            poll()?;
            for &(x, in_column) in &columns {
                cases.push((
                    self.model().all([in_row, in_column]),
                    grid.get(x, y).as_deref().cloned().into(),
                ));
            }
        }
        Ok(cases)
    }
}
