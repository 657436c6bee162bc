//! Lists of unknown length, in which each item is there or not.

use super::{Owner, Sort};
use crate::engine::linear::LinearForm;
use crate::engine::logic::Claim;
use crate::engine::number::Num;
use crate::runtime::limits::poll;
use crate::value::{Fault, List, Result, Value};

impl Value {
    /// Whether it is an item that is only there under some claim.
    #[inline(always)]
    pub fn is_guarded(&self) -> bool {
        matches!(self.sort(), Some(Sort::Guarded(..)))
    }

    /// Whether it is such an item, and is known not to be there.
    pub fn is_absent(&self) -> bool {
        self.unguarded().0 == Claim::FALSE
    }

    /// The claim that an item is there, and the item.
    pub fn unguarded(&self) -> (Claim, &Value) {
        match self.sort() {
            Some(Sort::Guarded(is_there, item)) => (*is_there, item),
            _ => (Claim::TRUE, self),
        }
    }

    /// The items of a list of unknown length, of which some are guarded.
    #[inline]
    pub fn guarded_items(&self) -> Option<&[Value]> {
        if let Some(Sort::List(items)) = self.sort() { Some(items) } else { None }
    }
}

impl Owner {
    /// Refuses items whose guards are claims of another block.
    pub fn check_guards<'a>(&self, items: impl IntoIterator<Item = &'a Value>) -> Result<()> {
        let guarded = items.into_iter().filter(|item| item.is_guarded());
        guarded.filter_map(Value::owner).try_for_each(|owner| self.check(owner))
    }

    /// An item that is there only if the claim holds.
    pub fn guarded_item(&self, is_there: Claim, item: &Value) -> Value {
        let (inner, item) = item.unguarded();
        if item.is_unknown_item() && item.is_always(|_| false) {
            return self.absent_item();
        }
        let is_there = self.model().both(is_there, inner);
        self.unknown(Sort::Guarded(is_there, item.clone()))
    }

    /// Where no item is left, it keeps a list unknown, so that its `first` is no error to use.
    pub fn absent_item(&self) -> Value {
        self.guarded_item(Claim::FALSE, &Value::None)
    }

    /// How many of the items are there.
    pub fn length(&self, items: &[Value]) -> Result<Value> {
        let claims: Vec<Claim> = items.iter().map(|item| item.unguarded().0).collect();
        self.derived(|model| model.count(&claims))
    }
}

/// The list of these items, whose length is unknown if any is guarded.
pub fn list_of(items: impl Into<List>) -> Result<Value> {
    let items: List = items.into();
    match items.as_slice().wide().iter().find(|item| item.is_guarded()).and_then(Value::owner) {
        Some(owner) => {
            owner.check_guards(items.iter()).map(|()| owner.unknown(Sort::List(items.to_vec())))
        }
        None => Ok(items.into()),
    }
}

/// What `work` makes of a guarded item, under its guard and with it.
#[cold]
pub fn if_there(item: &Value, work: impl FnOnce(&Value) -> Result<Value>) -> Result<Value> {
    let (Some(owner), (is_there, inner)) = (item.owner(), item.unguarded()) else {
        return Ok(item.clone());
    };
    if item.is_absent() {
        return Ok(owner.absent_item());
    }
    let result = owner.under(&owner.truth(is_there), true, || work(inner))?;
    Ok(owner.guarded_item(is_there, &result.unwrap_or_else(|| owner.item(Vec::new()))))
}

/// The item, if it is there and has passed a test. The verdict is guarded as the item is.
#[cold]
pub fn if_passed(item: Value, verdict: &Value) -> Result<Value> {
    let (Some(owner), (is_there, verdict)) = (verdict.owner(), verdict.unguarded()) else {
        return Ok(item);
    };
    let passes = if is_there == Claim::FALSE { is_there } else { owner.claim(verdict)? };
    let is_kept = owner.model().both(is_there, passes);
    Ok(owner.guarded_item(is_kept, item.unguarded().1))
}

/// The items up to the first that fails its test, where some verdict is unknown.
#[cold]
pub fn prefix(owner: &Owner, tested: &[(Value, Value)]) -> Result<Vec<Value>> {
    owner.check_guards(tested.iter().map(|(item, _)| item))?;
    let (mut all_pass, mut kept) = (Claim::TRUE, Vec::with_capacity(tested.len()));
    for (item, verdict) in tested {
        poll()?;
        if verdict.is_absent() {
            kept.push(owner.absent_item());
            continue;
        }
        let (is_there, verdict) = verdict.unguarded();
        let passes = owner.claim(verdict)?;
        let is_no_bar = owner.model().any([!is_there, passes]);
        all_pass = owner.model().both(all_pass, is_no_bar);
        kept.push(owner.guarded_item(all_pass, item));
    }
    Ok(kept)
}

/// The end of a slice, as it is written.
pub struct End {
    pub value: Value,
    pub is_inclusive: bool,
    /// Whether -1 stands for no end.
    pub runs_through_last: bool,
}

/// `base[start..end]`, where an end or the list's length is unknown.
#[cold]
pub fn slice(owner: &Owner, base: &Value, start: &Value, end: Option<End>) -> Result<Value> {
    let stored = base.as_seq();
    let items = base.guarded_items().or(stored.as_deref()).ok_or_else(|| {
        Fault::new(format!("only a list can be sliced by an unknown, not {}", base.describe()))
            .hint("`.list()` gives a list of any items, and of a text's characters")
            .argument(0)
    })?;
    owner.check_guards(items)?;
    let bound = |value: &Value| owner.form(value).and_then(|form| owner.whole(form));
    let (start, len) = (bound(start)?, owner.form(&owner.length(items)?)?);
    let len =
        if base.is_unknown() { len } else { LinearForm::of_constant((items.len() as i64).into()) };
    let end = end.map(|end| bound(&end.value).map(|form| (form, end))).transpose()?;
    let (mut position, mut sliced) = (LinearForm::default(), Vec::with_capacity(items.len()));
    for item in items {
        poll()?;
        let mut model = owner.model();
        // Whether a bound is at or before this item, from the front or from the back.
        let mut is_reached = |bound: &LinearForm| {
            let bound = model.simple(bound.clone());
            let from_front =
                [model.at_most(&LinearForm::default(), &bound), model.at_most(&bound, &position)];
            let either = [model.all(from_front), model.at_most(&bound, &position.minus(&len))];
            model.any(either)
        };
        let has_started = is_reached(&start);
        let has_ended = end.as_ref().map_or(Claim::FALSE, |(form, end)| {
            is_reached(&form.clone().plus(&Num::Small(end.is_inclusive.into())))
        });
        let is_endless = match &end {
            Some((form, end)) if end.runs_through_last => {
                model.is_zero(form.clone().plus(&Num::ONE))
            }
            _ => Claim::FALSE,
        };
        let is_before_end = model.any([is_endless, !has_ended]);
        let is_inside = model.all([has_started, is_before_end]);
        position = LinearForm::sum([position, model.indicator(item.unguarded().0)]);
        drop(model);
        sliced.push(owner.guarded_item(is_inside, item));
    }
    Ok(owner.unknown(Sort::List(sliced)))
}

/// The first of the items that is there, or `none`.
pub(super) fn first(owner: &Owner, items: &[Value]) -> Result<Value> {
    let (mut is_found, mut cases) = (Claim::FALSE, Vec::new());
    for (is_there, item) in items.iter().map(Value::unguarded) {
        poll()?;
        cases.push((owner.model().both(!is_found, is_there), item.clone()));
        is_found = !owner.model().both(!is_found, !is_there);
    }
    let found = if let Some(options) = known_numbers(items) {
        owner.derived(|model| model.first_of(&options))?
    } else {
        cases.push((!is_found, owner.item(Vec::new())));
        owner.select(cases)?
    };
    owner.or_none(is_found, found)
}

/// Each item with the claim that it is there, if all are known numbers and there are some.
pub(super) fn known_numbers(items: &[Value]) -> Option<Vec<(Claim, Num)>> {
    let options = items.iter().filter(|item| !item.is_absent()).map(Value::unguarded);
    let options: Option<Vec<_>> =
        options.map(|(claim, it)| Some((claim, it.as_number()?))).collect();
    options.filter(|options| !options.is_empty())
}
