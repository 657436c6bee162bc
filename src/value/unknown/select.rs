//! The value of whichever of several cases holds.

use std::cell::OnceCell;

use super::{Owner, Sort};
use crate::engine::linear::LinearForm;
use crate::engine::logic::Claim;
use crate::engine::number::Num;
use crate::runtime::limits::poll;
use crate::runtime::stack::deeper;
use crate::value::{Blame, Grid, Record, Result, Value};

/// Values with their claims, of which exactly one holds. With none, there is no solution.
pub(super) type Cases = Vec<(Claim, Value)>;

#[derive(Clone)]
pub(super) struct Item {
    /// No value is itself an unknown item.
    pub cases: Cases,
    /// The number that stands for its value, once that has been needed.
    pub code: OnceCell<LinearForm>,
    /// Whether its values are those of a domain, rather than of data that an unknown picks from.
    pub is_of_domain: bool,
}

/// The values inside a record, grid, tuple or list.
fn parts(value: &Value) -> Option<Vec<Value>> {
    match value {
        Value::Record(record) => Some(record.fields().map(|(_, value)| value.clone()).collect()),
        Value::Grid(grid) => Some(grid.cells().to_vec()),
        _ => Some(value.as_seq()?.to_vec()),
    }
}

fn has_same_shape(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Record(a), Value::Record(b)) => a.fields().map(|f| f.0).eq(b.fields().map(|f| f.0)),
        (Value::Grid(a), Value::Grid(b)) => (a.width(), a.height()) == (b.width(), b.height()),
        _ => {
            a.is_tuple() == b.is_tuple()
                && a.as_seq().zip(b.as_seq()).is_some_and(|(a, b)| a.len() == b.len())
        }
    }
}

fn shaped_like(model: &Value, parts: Vec<Value>) -> Value {
    match model {
        Value::Record(record) => {
            Record::new(record.fields().map(|f| f.0).collect(), parts.into()).into()
        }
        Value::Grid(grid) => Grid::new(grid.width(), grid.height(), parts).into(),
        Value::List(_) => parts.into(),
        _ => Value::tuple(parts),
    }
}

impl Value {
    /// For an unknown item: whether it is none, and what it is otherwise.
    pub fn split_at_none(&self) -> Result<(Value, Value)> {
        let (Some(owner), Some(Sort::Item(item))) = (self.owner(), self.sort()) else {
            return Ok((Value::False, self.clone()));
        };
        let is_none =
            owner.model().any(item.cases.iter().filter(|case| case.1.is_none()).map(|case| case.0));
        let cases = item.cases.iter().map(|(claim, value)| {
            (*claim, if value.is_none() { owner.item(Vec::new()) } else { value.clone() })
        });
        Ok((owner.truth(is_none), owner.select(cases.collect())?))
    }
}

impl Owner {
    /// `if condition { then } else { otherwise }`, where a branch may have had no value.
    pub fn either(
        &self,
        condition: Claim,
        then: Option<Value>,
        otherwise: Option<Value>,
    ) -> Result<Value> {
        match (then, otherwise) {
            (Some(Value::None), Some(Value::None)) => Ok(Value::None),
            (Some(then), Some(otherwise)) => {
                self.select(vec![(condition, then), (!condition, otherwise)])
            }
            (then, otherwise) => self
                .select(then.or(otherwise).map(|only| (Claim::TRUE, only)).into_iter().collect()),
        }
    }

    /// What a search has found, or `none`. It can be compared with `none` even if it never is that.
    pub(super) fn or_none(&self, is_found: Claim, found: Value) -> Result<Value> {
        if is_found == Claim::TRUE && found.is_unknown() && !found.is_unknown_item() {
            return Ok(self.item(vec![(is_found, found)]));
        }
        self.select(vec![(is_found, found), (!is_found, Value::None)])
    }

    pub(super) fn select(&self, cases: Cases) -> Result<Value> {
        poll()?;
        let is_of_domain = cases.iter().all(|(_, value)| {
            matches!(value.sort(), Some(Sort::Item(it)) if it.is_of_domain || it.cases.is_empty())
        });
        let cases = self.flattened(cases)?;
        let values = || cases.iter().map(|(_, value)| value);
        let Some(first) = values().next() else { return Ok(self.item(cases)) };
        if values().all(Value::is_scalar) {
            let forms = cases.iter().map(|(claim, value)| Ok((*claim, self.form(value)?)));
            let forms: Vec<_> = forms.collect::<Result<_>>()?;
            return self.derived(|model| model.cases(forms));
        }
        if values().all(|value| value.as_bool().is_some() || value.is_unknown_bool()) {
            let mut implications = Vec::new();
            for (is_taken, value) in &cases {
                let claim = self.claim(value)?;
                implications.push(self.model().any([!*is_taken, claim]));
            }
            let claim = self.model().all(implications);
            return Ok(self.truth(claim));
        }
        if !values().all(|value| has_same_shape(first, value)) {
            return Ok(self.unknown(Sort::Item(Item {
                cases,
                code: OnceCell::new(),
                is_of_domain,
            })));
        }
        let all_parts: Vec<Vec<Value>> = values().filter_map(parts).collect();
        let chosen = (0..all_parts[0].len()).map(|at| {
            let cases =
                cases.iter().zip(&all_parts).map(|((claim, _), parts)| (*claim, parts[at].clone()));
            deeper(|| self.select(cases.collect()))
        });
        Ok(shaped_like(first, chosen.collect::<Result<_>>()?))
    }

    /// Without what cannot be, and with the cases of unknown items in their place.
    fn flattened(&self, cases: Cases) -> Result<Cases> {
        let mut flat = Vec::with_capacity(cases.len());
        let mut is_lost = Vec::new();
        for (claim, value) in cases.into_iter().filter(|(claim, _)| *claim != Claim::FALSE) {
            let Some(item) = self.as_item(&value)? else {
                flat.push((claim, value));
                continue;
            };
            is_lost.extend(item.cases.is_empty().then_some(claim));
            let inner = item
                .cases
                .iter()
                .map(|(inner, value)| (self.model().all([claim, *inner]), value.clone()));
            flat.extend(inner.filter(|(claim, _)| *claim != Claim::FALSE));
        }
        // What has no value is ruled out where it is reached, but some case must always hold.
        if let Some((claim, _)) = flat.first_mut() {
            *claim = self.model().any(is_lost.into_iter().chain([*claim]));
        }
        Ok(flat)
    }

    pub(super) fn item(&self, cases: Cases) -> Value {
        self.unknown(Sort::Item(Item { cases, code: OnceCell::new(), is_of_domain: false }))
    }

    pub(super) fn as_item<'a>(&self, value: &'a Value) -> Result<Option<&'a Item>> {
        let (Value::Unknown(unknown), Some(Sort::Item(item))) = (value, value.sort()) else {
            return Ok(None);
        };
        self.check(&unknown.owner).map(|()| Some(item))
    }

    /// Does `work` on each value that an item may have, and selects among the results.
    pub(super) fn for_each_case(
        &self,
        item: &Item,
        work: impl Fn(&Value) -> Result<Value>,
    ) -> Result<Value> {
        let mut results = Vec::with_capacity(item.cases.len());
        for (claim, value) in &item.cases {
            poll()?;
            // A `none` that an unknown chose is a failed search, and no solution if it is used.
            let work = || match deeper(|| work(value)) {
                Err(fault) if value.is_none() && fault.blame() != Blame::Limit => {
                    Err(fault.undefined())
                }
                outcome => outcome,
            };
            let result = self.under(&self.truth(*claim), true, work)?;
            results.push((*claim, result.unwrap_or_else(|| self.item(Vec::new()))));
        }
        self.select(results)
    }

    /// A number that equals another's just when the values do, if the value is or picks a key.
    pub(super) fn code_of(&self, value: &Value) -> Result<Option<LinearForm>> {
        let known = |value: &Value| {
            Some(LinearForm::of_constant(Num::Small(self.code(value).ok()? as i64)))
        };
        let Some(item) = self.as_item(value)? else { return Ok(known(value)) };
        if let Some(code) = item.code.get() {
            return Ok(Some(code.clone()));
        }
        let cases = item.cases.iter().map(|(claim, value)| Some((*claim, known(value)?)));
        let Some(cases) = cases.collect::<Option<Vec<_>>>() else { return Ok(None) };
        let code = self.form(&self.derived(|model| model.cases(cases))?)?;
        Ok(Some(item.code.get_or_init(|| code).clone()))
    }
}
