//! That no two of some items are equal, where they hold unknowns.

use super::{Leniency, Owner, Sort, same};
use crate::engine::linear::LinearForm;
use crate::engine::logic::Claim;
use crate::engine::number::Num;
use crate::value::{Result, Value};

/// A number for each item that tells it from the others, if all are pairs of ints with few values.
fn numbered_pairs(owner: &Owner, items: &[Value]) -> Option<Vec<LinearForm>> {
    const MOST_WIDTH: i64 = 32;
    let pair = |item: &Value| match item.as_seq().as_deref()? {
        [x, y] if x.is_scalar() && y.is_scalar() => {
            Some((owner.form(x).ok()?, owner.form(y).ok()?))
        }
        _ => None,
    };
    let (xs, ys): (Vec<LinearForm>, Vec<LinearForm>) =
        items.iter().map(pair).collect::<Option<_>>()?;
    let model = owner.model();
    let is_narrow = |form: &LinearForm| {
        let span = model.span(form);
        span.whole && span.width().is_some_and(|width| width < Num::Small(MOST_WIDTH))
    };
    let stride =
        &model.hull(&xs).width().filter(|_| xs.iter().chain(&ys).all(is_narrow))? + &Num::ONE;
    Some(xs.into_iter().zip(ys).map(|(x, y)| LinearForm::sum([x, y.times(&stride)])).collect())
}

/// That each value is that of at most one item that is there, if they are ints of few values.
fn differ_by_value(owner: &Owner, items: &[Value]) -> Option<Claim> {
    const MOST_VALUES: i64 = 64;
    let items = items.iter().filter(|item| !item.is_absent()).map(Value::unguarded);
    let items =
        items.map(|(claim, it)| it.is_scalar().then(|| Some((claim, owner.form(it).ok()?)))?);
    let (claims, forms): (Vec<Claim>, Vec<LinearForm>) = items.collect::<Option<_>>()?;
    let model = &mut *owner.model();
    let hull = Some(model.hull(&forms)).filter(|hull| hull.whole)?;
    let (width, least) =
        (hull.width()?.to_i64().filter(|width| *width < MOST_VALUES)?, hull.least?);
    let forms: Vec<LinearForm> = forms.into_iter().map(|form| model.simple(form)).collect();
    let mut all = Vec::new();
    for value in (0..=width).map(|excess| LinearForm::of_constant(&least + &Num::Small(excess))) {
        let takers = claims.iter().zip(&forms).map(|(is_there, form)| {
            let has_it = model.equal(form, &value);
            model.all([*is_there, has_it])
        });
        let takers: Vec<Claim> = takers.collect();
        let count = model.count(&takers);
        all.push(model.at_most(&count, &LinearForm::of_constant(Num::ONE)));
    }
    Some(model.all(all))
}

/// That no two of the items are equal. Some may be guarded.
pub fn all_differ(owner: &Owner, items: &[Value]) -> Result<Value> {
    owner.check_guards(items)?;
    let are_numbers = items.iter().all(Value::is_scalar);
    let key = |item: &Value| match item.sort() {
        _ if are_numbers => owner.form(item).map(Some),
        None | Some(Sort::Item(_)) => owner.code_of(item),
        Some(_) => Ok(None),
    };
    let forms = items.iter().map(key).collect::<Result<Option<Vec<LinearForm>>>>()?;
    if let Some(forms) = forms.or_else(|| numbered_pairs(owner, items)) {
        let claim = owner.model().distinct(&forms);
        return Ok(owner.truth(claim));
    }
    if let Some(claim) = differ_by_value(owner, items) {
        return Ok(owner.truth(claim));
    }
    let (items, mut all): (Vec<_>, _) =
        (items.iter().filter(|it| !it.is_absent()).collect(), Vec::new());
    for (at, a) in items.iter().enumerate() {
        for b in &items[..at] {
            let ((has_a, a), (has_b, b)) = (a.unguarded(), b.unguarded());
            let is_same = owner.claim(&same(owner, a, b, Leniency::Lenient)?)?;
            all.push(!owner.model().all([has_a, has_b, is_same]));
        }
    }
    let claim = owner.model().all(all);
    Ok(owner.truth(claim))
}
