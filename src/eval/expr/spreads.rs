//! Literals with a `..` in them. What is spread first is changed in place if nothing else holds it.

use crate::diagnostic::Span;
use crate::eval::frames::with_frame;
use crate::eval::operand::{Child, eval_all, eval_into};
use crate::eval::places::path::field_fault;
use crate::eval::{Builder, Expr, closure};
use crate::ir::{Brackets, Key, NewField, Node, Piece};
use crate::value::arithmetic::{add, bit_or};
use crate::value::{Dict, Fault, Result, Set, Value, access, unshared};

#[derive(Clone, Copy)]
enum Role {
    Item,
    /// A key, whose value is next.
    Entry,
    Spread,
}

impl Builder<'_> {
    pub fn updated(&mut self, base: &Node, fields: &[NewField]) -> Expr {
        let (span, base) = (base.span.clone(), self.operand(base));
        let values: Vec<_> = fields.iter().map(|field| self.operand(&field.value)).collect();
        let named = |field: &NewField| match field.access.key {
            Key::Field(name) => Some((name, field.access.span.clone())),
            Key::Index(_) => None,
        };
        let names: Vec<_> = fields.iter().filter_map(named).collect();
        closure(move |m, f| {
            let mut whole = base.eval(m, f)?;
            with_frame(
                values.len(),
                #[inline(always)]
                |new| {
                    eval_into(new, &values, m, f)?;
                    let Value::Record(record) = &mut whole else {
                        return Err(
                            m.fail(Fault::expected("a record to change fields of", &whole), &span)
                        );
                    };
                    let record = unshared(record);
                    for ((name, place), value) in names.iter().zip(new) {
                        let Some(field) = record.get_mut(*name) else {
                            let fault = field_fault(access::no_field(&whole, *name), &whole, *name);
                            return Err(m.fail(fault, place));
                        };
                        field.set(value.take());
                    }
                    Ok(())
                },
            )?;
            Ok(whole)
        })
    }

    pub fn spliced(&mut self, brackets: Brackets, pieces: &[Piece]) -> Expr {
        let (mut operands, mut roles) = (Vec::new(), Vec::<(Role, Span)>::new());
        for piece in pieces {
            let (role, first, second) = match piece {
                Piece::Item(item) => (Role::Item, item, None),
                Piece::Entry(key, value) => (Role::Entry, key, Some(value)),
                Piece::Spread(items) => (Role::Spread, items, None),
            };
            operands.extend([first].into_iter().chain(second).map(|node| self.operand(node)));
            roles.push((role, first.span.clone()));
        }
        closure(move |m, f| {
            let mut values = eval_all(&operands, m, f)?.into_iter();
            let mut whole = Value::Unset;
            for (role, span) in &roles {
                let first = values.next().unwrap_or_default();
                let second = if let Role::Entry = role { values.next() } else { None };
                let joined = match brackets {
                    Brackets::Curly => in_braces(whole, *role, first, second),
                    _ => in_a_row(whole, *role, first),
                };
                whole = joined.map_err(|fault| m.fail(fault, span))?;
            }
            Ok(match whole {
                Value::List(items) if brackets == Brackets::Round => Value::tuple(items.into_vec()),
                whole => whole,
            })
        })
    }
}

/// The list so far, which is `Unset` at first, with one more piece.
fn in_a_row(mut whole: Value, role: Role, piece: Value) -> Result<Value> {
    let more = match (role, &mut whole) {
        (Role::Spread, _) if matches!(piece, Value::List(_)) => piece,
        (Role::Spread, _) => piece.into_vec()?.into(),
        (_, Value::List(list)) => {
            unshared(list).push(piece);
            return Ok(whole);
        }
        _ => vec![piece].into(),
    };
    if whole.is_unset() { Ok(more) } else { add(whole, more) }
}

/// The same for a set or a dict, whichever the first piece makes it.
fn in_braces(mut whole: Value, role: Role, piece: Value, value: Option<Value>) -> Result<Value> {
    if let (Role::Item, Value::Set(set)) = (role, &mut whole) {
        unshared(set).add(piece)?;
        return Ok(whole);
    }
    let more = match (role, piece) {
        (Role::Spread, Value::Dict(mut dict))
            if whole.is_unset() || matches!(whole, Value::Dict(_)) =>
        {
            if !whole.is_unset() && dict.default.is_some() {
                unshared(&mut dict).default = None;
            }
            Value::Dict(dict)
        }
        (Role::Spread, piece @ (Value::Set(_) | Value::Dict(_))) => piece,
        (Role::Spread, items) => Set::of(items.into_vec()?)?.into(),
        (Role::Item, item) => Set::of([item])?.into(),
        (Role::Entry, key) => {
            let mut dict = Dict::default();
            dict.insert(key, value.unwrap_or_default())?;
            dict.into()
        }
    };
    match (&whole, &more) {
        (Value::Unset, _) => Ok(more),
        (Value::Set(_), Value::Set(_)) | (Value::Dict(_), Value::Dict(_)) => bit_or(whole, more),
        _ => Err(Fault::new("a dict's entries and loose items cannot stand in the same braces")
            .hint("`..d.keys()` spreads a dict's keys, and `..dict(pairs)` pairs as entries")),
    }
}
