//! Fitting a value to a pattern, and saying why it does not fit.

pub mod template;

use std::rc::Rc;
use std::slice::from_ref;

use self::template::Template;
use super::frames::NOWHERE;
use super::machine::Unwind;
use super::variables::Slot;
use super::{Builder, Eval, Frame, Machine};
use crate::diagnostic::{Span, plural};
use crate::engine::template::Strictness;
use crate::ir::{Pattern, PatternKind};
use crate::value::access::known_field;
use crate::value::unknown::{Need, not_known_yet};
use crate::value::{Fault, FieldName, Slice, Value, equal, same_at_a_glance};

pub struct Matcher {
    fit: Fit,
    /// The `Value::leading_word` of all that fits, if a literal settles it.
    pub leading: Option<u64>,
    /// For a sequence of nothing but local names and `_`, which is `NOWHERE`.
    plain_slots: Option<Box<[usize]>>,
    is_template: bool,
    span: Span,
}

/// The tags are far apart, so that a `match` compares them. The processor foresees that better than
/// a jump through a table.
#[repr(u8)]
enum Fit {
    Local(usize) = 0,
    Literal(Value) = 25,
    Ignore = 50,
    Sequence(Box<[Matcher]>) = 75,
    /// With the index of the pattern that takes the rest.
    WithRest(Box<[Matcher]>, usize) = 100,
    Bind(Slot) = 125,
    Either(Box<[Matcher]>) = 150,
    Record(Box<[(FieldName, Matcher)]>) = 175,
    Template(Box<Template>) = 200,
}

impl Fit {
    /// What the first item must fit, or the pattern itself if it has no items.
    fn first(&self) -> Option<&Fit> {
        match self {
            Fit::WithRest(_, 0) => None,
            Fit::Sequence(items) | Fit::WithRest(items, _) => items.first().map(|item| &item.fit),
            other => Some(other),
        }
    }
}

impl Builder<'_> {
    pub fn matcher(&self, pattern: &Pattern) -> Matcher {
        let all = |patterns: &[Pattern]| patterns.iter().map(|inner| self.matcher(inner)).collect();
        let fit = match &pattern.kind {
            PatternKind::Ignore => Fit::Ignore,
            PatternKind::Bind(var) => match self.slot(*var) {
                Slot::Local(slot) => Fit::Local(slot),
                slot => Fit::Bind(slot),
            },
            PatternKind::Literal(value) => Fit::Literal(value.clone()),
            PatternKind::Either(options) => {
                let flat = |option: &Pattern| match self.matcher(option) {
                    Matcher { fit: Fit::Either(inner), .. } => inner.into_vec(),
                    single => vec![single],
                };
                Fit::Either(options.iter().flat_map(flat).collect())
            }
            PatternKind::Sequence { items, rest: None } => Fit::Sequence(all(items)),
            PatternKind::Sequence { items, rest: Some(rest) } => Fit::WithRest(all(items), *rest),
            PatternKind::Record(fields) => Fit::Record(
                fields.iter().map(|(name, field)| (*name, self.matcher(field))).collect(),
            ),
            PatternKind::Template(pieces, holes) => {
                let slots = holes.iter().map(|var| var.map(|var| self.slot(var))).collect();
                Fit::Template(Box::new(Template::new(pieces, slots, &pattern.span)))
            }
        };
        let leading = match fit.first().and_then(Fit::first) {
            Some(Fit::Literal(literal)) => literal.leading_word(),
            _ => None,
        };
        let plain_slots = if let (Fit::Sequence(items), false) = (&fit, self.is_plain) {
            items.iter().map(Matcher::plain_slot).collect()
        } else {
            None
        };
        Matcher {
            fit,
            leading,
            plain_slots,
            is_template: pattern.is_template(),
            span: pattern.span.clone(),
        }
    }
}

impl Matcher {
    /// The slot, if the pattern is one local name.
    #[inline(always)]
    pub fn local(&self) -> Option<usize> {
        if let Fit::Local(slot) = self.fit { Some(slot) } else { None }
    }

    #[inline(always)]
    pub fn is_pair(&self) -> bool {
        matches!(&self.fit, Fit::Sequence(items) if items.len() == 2)
    }

    /// The slot of a local name, or `NOWHERE` for `_`.
    #[inline(always)]
    pub fn plain_slot(&self) -> Option<usize> {
        if let Fit::Ignore = self.fit { Some(NOWHERE) } else { self.local() }
    }

    #[inline(always)]
    pub fn is_template(&self) -> bool {
        self.is_template
    }

    /// The templates that it is, or is a choice of.
    pub fn templates(&self) -> impl Iterator<Item = &Template> + Clone {
        let options = if let Fit::Either(options) = &self.fit { options } else { from_ref(self) };
        options.iter().filter_map(|option| {
            if let Fit::Template(template) = &option.fit { Some(&**template) } else { None }
        })
    }

    /// False only if a value with this leading word cannot fit.
    #[inline(always)]
    pub fn may_lead_with(&self, word: Option<u64>) -> bool {
        self.leading.zip(word).is_none_or(|(wanted, word)| wanted == word)
    }

    /// As an arm of `match` tries it.
    #[inline(always)]
    pub fn fits(&self, m: &mut Machine, f: &mut Frame, value: &Value) -> Eval<bool> {
        match &self.fit {
            Fit::Literal(wanted) if !value.is_unknown() => {
                equal(value, wanted).map_err(|fault| m.fail(fault, &self.span))
            }
            Fit::Ignore => Ok(true),
            _ if self.plain_slots.is_some() && !value.is_unknown_item() => {
                Ok(self.fits_plainly(f, value))
            }
            Fit::Sequence(patterns) if !value.is_unknown() => {
                fit_items(patterns, m, f, value, Strictness::Exact)
            }
            Fit::WithRest(patterns, rest) if !value.is_unknown() => {
                fit_around(patterns, *rest, m, f, value, Strictness::Exact)
            }
            _ => self.fit(m, f, value, Strictness::Exact),
        }
    }

    /// As `let` and `for` do it: a value that does not fit is an error.
    #[inline(always)]
    pub fn bind(&self, m: &mut Machine, f: &mut Frame, value: Value) -> Eval<()> {
        match (&self.fit, &value) {
            (Fit::Local(slot), _) => f[*slot].set(value),
            (Fit::Sequence(items), &Value::Point(point))
                if let [Matcher { fit: Fit::Local(x), .. }, Matcher { fit: Fit::Local(y), .. }] =
                    **items =>
            {
                std::mem::forget(value);
                f[x].set(Value::Int(point.x()));
                f[y].set(Value::Int(point.y()));
            }
            _ => return self.bind_otherwise(m, f, value),
        }
        Ok(())
    }

    #[inline(never)]
    fn bind_otherwise(&self, m: &mut Machine, f: &mut Frame, value: Value) -> Eval<()> {
        let bound = self.bind_borrowed(m, f, &value);
        value.discard();
        bound
    }

    /// `bind` for a value that stays where it is.
    #[inline(always)]
    pub fn bind_borrowed(&self, m: &mut Machine, f: &mut Frame, value: &Value) -> Eval<()> {
        if self.fits_plainly(f, value) || self.fit(m, f, value, Strictness::Forgiving)? {
            return Ok(());
        }
        Err(self.misfit(m, f, value))
    }

    /// `bind` for the tuple or list that `make` would give.
    #[inline(always)]
    pub fn bind_row(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        row: &[Value],
        make: fn(&[Value]) -> Value,
    ) -> Eval<()> {
        match &self.fit {
            Fit::Sequence(patterns)
                if patterns.len() == row.len()
                    && fit_all(patterns, m, f, row, Strictness::Forgiving)? =>
            {
                Ok(())
            }
            _ => self.bind_otherwise(m, f, make(row)),
        }
    }

    /// Binds a sequence of plain names, if that is what the pattern is and the value fits it.
    #[inline(always)]
    fn fits_plainly(&self, f: &mut Frame, value: &Value) -> bool {
        let Some(slots) = &self.plain_slots else { return false };
        let mut set = |slot: usize, item: &Value| {
            if let Some(slot) = f.get_mut(slot) {
                slot.set(item.clone());
            }
        };
        if let (&[x, y], Value::Point(point)) = (&**slots, value) {
            set(x, &Value::Int(point.x()));
            set(y, &Value::Int(point.y()));
            return true;
        }
        let Some(items) = value.as_seq_of(slots.len()) else {
            return false;
        };
        slots.iter().zip(items.iter()).for_each(|(&slot, item)| set(slot, item));
        true
    }

    /// `bind` for a pair that has not been made.
    #[inline(always)]
    pub fn bind_pair(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        first: Value,
        second: Value,
    ) -> Eval<()> {
        match &self.fit {
            Fit::Sequence(items) if let [a, b] = &**items => {
                a.bind(m, f, first)?;
                b.bind(m, f, second)
            }
            _ => self.bind_otherwise(m, f, Value::pair(first, second)),
        }
    }

    fn fit(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        value: &Value,
        strictness: Strictness,
    ) -> Eval<bool> {
        match &self.fit {
            Fit::Local(slot) => f[*slot].set(value.clone()),
            Fit::Bind(slot) => slot.declare(m, f, value.clone()),
            Fit::Ignore => {}
            _ if value.is_unknown_item() || value.guarded_items().is_some() => {
                return Err(m.fail(not_known_yet(Need::Pattern), &self.span));
            }
            Fit::Literal(_) if value.is_unknown() => {
                return Err(m.fail(not_known_yet(Need::Pattern), &self.span));
            }
            Fit::Literal(wanted) => {
                return equal(value, wanted).map_err(|fault| m.fail(fault, &self.span));
            }
            Fit::Template(template) => return template.fit(m, f, value, strictness),
            Fit::Sequence(patterns) => {
                return fit_items(patterns, m, f, value, strictness);
            }
            Fit::WithRest(patterns, rest) => {
                return fit_around(patterns, *rest, m, f, value, strictness);
            }
            Fit::Either(options) => {
                for &strictness in strictness.in_turn() {
                    for option in options {
                        if option.fit(m, f, value, strictness)? {
                            return Ok(true);
                        }
                    }
                }
                return Ok(false);
            }
            Fit::Record(fields) => {
                for (name, pattern) in fields {
                    let field = known_field(value, *name);
                    if !field.map_or(Ok(false), |field| pattern.fit(m, f, &field, strictness))? {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    /// Raises the error for the innermost part of the pattern that `value` does not fit.
    #[cold]
    fn misfit(&self, m: &mut Machine, f: &mut Frame, value: &Value) -> Unwind {
        let mut parts: Vec<(&Matcher, Value)> = Vec::new();
        let wanted = match (&self.fit, value.as_seq()) {
            (Fit::Template(template), _) if value.is_text() => {
                return m.raise(template.mismatch(value));
            }
            (Fit::Template(_), _) => "a text to read with this template".into(),
            (Fit::Sequence(patterns), Some(items)) if items.len() == patterns.len() => {
                parts.extend(patterns.iter().zip(items.iter().cloned()));
                String::new()
            }
            (Fit::WithRest(patterns, rest), Some(items)) if items.len() + 1 >= patterns.len() => {
                parts.extend(patterns[..*rest].iter().zip(items.iter().cloned()));
                parts.extend(patterns[rest + 1..].iter().rev().zip(items.iter().rev().cloned()));
                String::new()
            }
            (Fit::Sequence(patterns), _) => {
                format!("a tuple or list of {}", plural(patterns.len(), "item"))
            }
            (Fit::WithRest(patterns, _), _) => {
                format!("a tuple or list of at least {}", plural(patterns.len() - 1, "item"))
            }
            (Fit::Record(fields), _) => {
                parts.extend(
                    fields
                        .iter()
                        .filter_map(|(name, pattern)| Some((pattern, known_field(value, *name)?))),
                );
                let missing = fields.iter().find(|(name, _)| known_field(value, *name).is_none());
                missing
                    .map(|(name, _)| format!("a record with the field `{}`", name.as_str()))
                    .unwrap_or_default()
            }
            _ => self.span.text().into(),
        };
        for (pattern, part) in parts {
            match pattern.fit(m, f, &part, Strictness::Forgiving) {
                Ok(true) => {}
                Ok(false) => return pattern.misfit(m, f, &part),
                Err(unwind) => return unwind,
            }
        }
        m.fail(not_fitting(&wanted, value), &self.span)
    }
}

fn not_fitting(wanted: &str, value: &Value) -> Fault {
    let Some(items) = value.as_seq() else {
        let fault = Fault::expected(wanted, value);
        return if value.is_text() {
            fault.hint("`split`, `words`, `chars` or a template takes a text apart")
        } else {
            fault
        };
    };
    let fault = Fault::new(format!(
        "expected {wanted}, found {} with {}: {value:?}",
        value.a_kind(),
        plural(items.len(), "item")
    ));
    match (items.first().and_then(Value::origin), items.last().and_then(Value::origin)) {
        (Some(first), Some(last)) if Rc::ptr_eq(&first.source, &last.source) => {
            fault.in_data(&first.to(last), "the items come from here")
        }
        _ => fault,
    }
}

#[inline(always)]
fn fit_all(
    patterns: &[Matcher],
    m: &mut Machine,
    f: &mut Frame,
    items: &[Value],
    strictness: Strictness,
) -> Eval<bool> {
    for (pattern, item) in patterns.iter().zip(items) {
        match (&pattern.fit, item) {
            (Fit::Local(slot), _) => f[*slot].set(item.clone()),
            (Fit::Ignore, _) => {}
            (Fit::Literal(wanted), _) if let Some(same) = same_at_a_glance(item, wanted) => {
                if !same {
                    return Ok(false);
                }
            }
            (Fit::Sequence(inner), Value::List(_)) => {
                if !fit_items(inner, m, f, item, strictness)? {
                    return Ok(false);
                }
            }
            _ if pattern.fits_plainly(f, item) || pattern.fit(m, f, item, strictness)? => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}

#[inline(never)]
fn fit_items(
    patterns: &[Matcher],
    m: &mut Machine,
    f: &mut Frame,
    value: &Value,
    strictness: Strictness,
) -> Eval<bool> {
    let unpacked;
    let items = match value {
        Value::List(list) if list.len() != patterns.len() => return Ok(false),
        _ if let Some(items) = value.stored_items() => items,
        _ => {
            unpacked = value.as_seq();
            let Some(items) = &unpacked else { return Ok(false) };
            items
        }
    };
    Ok(items.len() == patterns.len() && fit_all(patterns, m, f, items, strictness)?)
}

#[inline(never)]
fn fit_around(
    patterns: &[Matcher],
    rest: usize,
    m: &mut Machine,
    f: &mut Frame,
    value: &Value,
    strictness: Strictness,
) -> Eval<bool> {
    let fit = |items: Slice| {
        let Some(left_over) = (items.len() + 1).checked_sub(patterns.len()) else {
            return Ok(false);
        };
        let (before, after) = (&patterns[..rest], &patterns[rest + 1..]);
        for (patterns, start) in [(before, 0), (after, rest + left_over)] {
            let spelt_out;
            let items = match items.part(start..start + patterns.len()) {
                Slice::Values(items) => items,
                narrow => {
                    spelt_out = narrow.to_vec();
                    &spelt_out
                }
            };
            if !fit_all(patterns, m, f, items, strictness)? {
                return Ok(false);
            }
        }
        let middle = || match value {
            Value::List(list) => Rc::clone(list).slice(rest..rest + left_over, false),
            _ => items.part(rest..rest + left_over).to_vec().into(),
        };
        let rest = &patterns[rest];
        Ok(matches!(rest.fit, Fit::Ignore) || rest.fit(m, f, &middle(), strictness)?)
    };
    value.with_slice(fit).unwrap_or(Ok(false))
}

#[cold]
pub fn no_arm_fits(
    m: &mut Machine,
    f: &mut Frame,
    value: &Value,
    arms: &mut dyn Iterator<Item = &Matcher>,
    subject: &Span,
) -> Unwind {
    let fault =
        Fault::new(format!("no arm of this `match` fits {}", value.describe())).about(value);
    let mut error =
        fault.into_diagnostic().at(subject).hint("a last arm `_ => …` takes whatever is left");
    for arm in arms {
        let mut fits = |strictness| matches!(arm.fit(m, f, value, strictness), Ok(true));
        let differs_in_case = |wanted: &Value| {
            wanted
                .as_str()
                .zip(value.as_str())
                .is_some_and(|(a, b)| a.to_lowercase() == b.trim().to_lowercase())
        };
        let is_near = matches!(&arm.fit, Fit::Literal(wanted) if differs_in_case(wanted));
        if (is_near || fits(Strictness::Forgiving)) && !fits(Strictness::Exact) {
            error = error
                .label(&arm.span, "this one nearly fits")
                .hint("it differs only in letter case or spaces, which `match` does not ignore");
            break;
        }
    }
    m.raise(error)
}
