//! The values that a declared unknown may take, each known to the model by a number.

use std::cell::OnceCell;

use super::select::Item;
use super::{Owner, Sort};
use crate::engine::linear::{self, LinearForm};
use crate::engine::number::Num;
use crate::runtime::limits::{afford, poll};
use crate::value::{Fault, Result, Set, Value};

#[derive(Clone)]
pub enum Domain {
    Numbers(linear::Unknown),
    /// 0 is false.
    Bools,
    /// `start + step * n`, up to the last `n` if there is one.
    Steps {
        start: Num,
        step: Num,
        last: Option<Num>,
    },
    /// By their positions.
    Items(Vec<Value>),
}

impl Domain {
    pub fn of(items: Value) -> Result<Domain> {
        if let Value::Range(range) = &items {
            let (start, step) = (range.start.clone(), range.step.clone());
            return Ok(if step == Num::ONE {
                let greatest = range.end.as_ref().map(|end| end - &Num::ONE);
                Domain::Numbers(linear::Unknown { whole: true, least: Some(start), greatest })
            } else {
                Domain::Steps { start, step, last: range.len().map(|len| &len - &Num::ONE) }
            });
        }
        if items.holds_unknown() || items.items().is_err() {
            return Err(Fault::expected(
                "`nat`, `int`, `rat`, `bool`, a range or some items",
                &items,
            ));
        }
        Ok(Domain::Items(Set::of(items.into_vec()?)?.keys().cloned().collect()))
    }

    /// The range of the number that stands for a value.
    pub fn range(&self) -> linear::Unknown {
        let greatest = match self {
            Domain::Numbers(range) => return range.clone(),
            Domain::Bools => Some(Num::ONE),
            Domain::Steps { last, .. } => last.clone(),
            Domain::Items(items) => Some(Num::Small(items.len() as i64 - 1)),
        };
        linear::Unknown { whole: true, least: Some(Num::ZERO), greatest }
    }

    /// The value that a number in its range stands for.
    pub fn value(&self, number: &Num) -> Value {
        match self {
            Domain::Numbers(_) => number.clone().into(),
            Domain::Bools => (!number.is_zero()).into(),
            Domain::Steps { start, step, .. } => (start + &(step * number)).into(),
            Domain::Items(items) => items.get(number.saturated() as usize).cloned().into(),
        }
    }

    /// The value of the model's unknown with this index, as the block sees it.
    pub fn unknown(&self, index: usize, owner: &Owner) -> Result<Value> {
        let number = LinearForm::of_unknown(index);
        let items = match self {
            Domain::Numbers(_) => return Ok(owner.number(number)),
            Domain::Steps { start, step, .. } => {
                return Ok(owner.number(number.times(step).plus(start)));
            }
            Domain::Bools => {
                let is_off = owner.model().at_most_zero(number);
                return Ok(owner.truth(!is_off));
            }
            Domain::Items(items) => items,
        };
        if let Some((start, step)) = progression(items.iter().map(Value::as_number)) {
            return Ok(owner.number(number.times(&step).plus(&start)));
        }
        poll()?;
        afford::<[Value; 16]>(items.len())?;
        let is_at =
            |at: usize| owner.model().is_zero(number.clone().plus(&Num::Small(-(at as i64))));
        let chosen = owner.select(
            items.iter().enumerate().map(|(at, item)| (is_at(at), item.clone())).collect(),
        )?;
        let Some(Item { cases, .. }) = owner.as_item(&chosen)? else { return Ok(chosen) };
        let codes = items.iter().map(|item| Some(Num::Small(owner.code(item).ok()? as i64)));
        let code = progression(codes).map(|(start, step)| number.times(&step).plus(&start));
        Ok(owner.unknown(Sort::Item(Item {
            cases: cases.clone(),
            code: code.map_or_else(OnceCell::new, OnceCell::from),
            is_of_domain: true,
        })))
    }

    /// A new unknown that is no part of a solution.
    pub fn helper(&self, owner: &Owner) -> Result<Value> {
        let range = self.range();
        if range.width().is_none() {
            return Err(Fault::new("a helper needs a finite domain")
                .hint("give it a range with an end, or declare it with the block's unknowns"));
        }
        if range.is_empty() {
            return owner.nothing();
        }
        let index = owner.model().add_unknown(range);
        self.unknown(index, owner)
    }
}

/// The first of some numbers and the step, if they are evenly spaced.
fn progression(numbers: impl Iterator<Item = Option<Num>>) -> Option<(Num, Num)> {
    let numbers: Vec<Num> = numbers.collect::<Option<_>>()?;
    let step = numbers.get(1).map_or(Num::ONE, |second| second - &numbers[0]);
    let is_even = numbers.windows(2).all(|pair| &pair[1] - &pair[0] == step);
    Some((numbers.first()?.clone(), step)).filter(|_| is_even)
}
