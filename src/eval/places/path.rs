//! Following the way from a value to a place inside it.

use smallvec::SmallVec;

use crate::diagnostic::Span;
use crate::engine::number::Num;
use crate::eval::operand::{Child, Operand};
use crate::eval::{Builder, Eval, Frame, Machine, Site};
use crate::ir::{Access, Key, Node};
use crate::library;
use crate::runtime::stack::deeper;
use crate::value::{self, Fault, FieldName, Range, Slice, Value, access, parts, unshared};

/// A fault, with the operation that met it.
pub type Sited<'s, T> = Result<T, (Fault, &'s Site)>;

/// One step of the way.
pub struct Hop {
    /// `none` for a field.
    pub index: Operand,
    pub field: Option<FieldName>,
    pub site: Box<Site>,
    through_last: [bool; 2],
}

pub type Keys = SmallVec<[Value; 3]>;

/// One key for each hop.
#[inline(always)]
pub fn eval_keys(hops: &[Hop], m: &mut Machine, f: &mut Frame) -> Eval<Keys> {
    let mut keys = Keys::new();
    for hop in hops {
        keys.push(hop.index.eval(m, f)?);
    }
    Ok(keys)
}

impl Hop {
    pub fn to_field(name: FieldName, span: &Span) -> Hop {
        let (index, site) = (Operand::constant(Value::None), Site::new(span, []));
        Hop { index, field: Some(name), site, through_last: [false; 2] }
    }

    pub fn read(&self, base: &Value, key: &Value) -> Sited<'_, Value> {
        match self.field {
            Some(name) => access::field(base, name).map_err(|fault| field_fault(fault, base, name)),
            None if self.through_last == [false; 2] => access::index(base, key),
            None => access::index(base, &self.as_meant(base, key)),
        }
        .map_err(|fault| (fault, &*self.site))
    }

    /// A slice that ends in `..=-1` runs through the last item. A dict's key is what it is.
    fn as_meant(&self, base: &Value, key: &Value) -> Value {
        let opened = |key: &Value, is_open: bool| match key {
            Value::Range(range) if is_open && range.end == Some(Num::ZERO) => {
                Range::new(range.start.clone(), None).into()
            }
            other => other.clone(),
        };
        match (key.as_slice().map(Slice::wide), self.through_last) {
            _ if matches!(base, Value::Dict(_)) => key.clone(),
            (Some([xs, ys]), [x, y]) => Value::pair(opened(xs, x), opened(ys, y)),
            (_, [is_open, _]) => opened(key, is_open),
        }
    }

    /// The place that it leads to, in a base that stores its parts as values.
    #[inline(always)]
    fn enter<'v>(&self, base: &'v mut Value, key: &Value) -> value::Result<&'v mut Value> {
        let Some(name) = self.field else { return access::index_mut(base, key) };
        if let (Value::List(_), Some(axis)) = (&*base, access::coordinate(base, name)) {
            return access::index_mut(base, &axis.into());
        }
        if !matches!(base, Value::Record(record) if record.get(name).is_some()) {
            return Err(field_fault(access::no_field(base, name), base, name));
        }
        let found =
            if let Value::Record(record) = base { unshared(record).get_mut(name) } else { None };
        Ok(found.expect("it has just been found"))
    }

    /// Puts a value at the place, which may be a new key of a dict.
    #[inline(always)]
    pub fn store(&self, base: &mut Value, key: &Value, value: Value) -> Sited<'_, ()> {
        match base {
            Value::Dict(dict) if self.field.is_none() => {
                unshared(dict).insert(key.clone(), value).map_err(|fault| fault.argument(1))
            }
            _ if self.is_unstored(base, key) => return self.repack(base, key, value),
            _ => self.enter(base, key).map(|place| place.set(value)),
        }
        .map_err(|fault| (fault, &*self.site))
    }

    /// A tuple's form depends on its items, and a part or a narrow item has none, so these are read
    /// and put back.
    #[inline(always)]
    fn is_unstored(&self, base: &Value, key: &Value) -> bool {
        base.is_tuple() || self.field.is_none() && (parts::is_part(base, key) || base.is_narrow())
    }

    #[inline(never)]
    fn repack(&self, base: &mut Value, key: &Value, value: Value) -> Sited<'_, ()> {
        if let (Value::Packed(packed), &Value::Int(at), &Value::Int(n)) = (&mut *base, key, &value)
            && let Some(changed) = packed.with(at, n).filter(|_| self.field.is_none())
        {
            *packed = changed;
            return Ok(());
        }
        let sited = |fault| (fault, &*self.site);
        let tuple = if base.is_tuple() { base.as_seq() } else { None };
        let Some(mut items) = tuple.map(|items| items.to_vec()) else {
            return access::replace(base, &self.as_meant(base, key), value).map_err(sited);
        };
        self.read(base, key)?;
        match (self.field.and_then(FieldName::axis), key) {
            (Some(axis), _) => items[axis] = value,
            (None, &Value::Int(index)) if let Some(at) = parts::position(index, items.len()) => {
                items[at] = value;
            }
            _ => {
                let mut list = items.into();
                access::replace(&mut list, &self.as_meant(base, key), value).map_err(sited)?;
                items = list.into_vec().map_err(sited)?;
            }
        }
        *base = Value::tuple(items);
        Ok(())
    }
}

pub fn follow<'s>(base: &Value, hops: &'s [Hop], keys: &[Value]) -> Sited<'s, Value> {
    let (mut base, mut done) = (base.borrowed(), 0);
    // Items are not counted on the way, as far as they are only looked up.
    while let (Some(Hop { field: None, .. }), Some(key)) = (hops.get(done), keys.get(done))
        && let Some(item) = base.inside(|base| access::item(base, key))
        && !item.is_released()
    {
        (base, done) = (item, done + 1);
    }
    let mut value = base.clone();
    for (hop, key) in hops.iter().zip(keys).skip(done) {
        value = hop.read(&value, key)?;
        if value.is_released() {
            return Err((Fault::released(), &*hop.site));
        }
    }
    Ok(value)
}

/// Follows the hops from `base`, unsharing each collection on the way, and changes what it finds.
#[inline(always)]
pub fn change_inside<'s, T>(
    mut base: &mut Value,
    hops: &'s [Hop],
    keys: &[Value],
    change: impl FnOnce(&mut Value) -> Sited<'s, T>,
) -> Sited<'s, T> {
    for (at, (hop, key)) in hops.iter().zip(keys).enumerate() {
        if hop.is_unstored(base, key) {
            let (mut change, mut result) = (Some(change), None);
            change_unstored(base, &hops[at..], &keys[at..], &mut |value| {
                result = change.take().map(|change| change(value)).transpose()?;
                Ok(())
            })?;
            return Ok(result.expect("the change has been made"));
        }
        base = hop.enter(base, key).map_err(|fault| (fault, &*hop.site))?;
    }
    change(base)
}

#[inline(never)]
fn change_unstored<'s>(
    base: &mut Value,
    hops: &'s [Hop],
    keys: &[Value],
    change: &mut dyn FnMut(&mut Value) -> Sited<'s, ()>,
) -> Sited<'s, ()> {
    let mut part = hops[0].read(base, &keys[0])?;
    if base.is_tuple() {
        vacate(base, &hops[..1], &keys[..1]);
    }
    deeper(|| change_inside(&mut part, &hops[1..], &keys[1..], change))?;
    hops[0].repack(base, &keys[0], part)
}

pub fn store_inside<'s>(
    base: &mut Value,
    hops: &'s [Hop],
    keys: &[Value],
    value: Value,
) -> Sited<'s, ()> {
    let (Some((last, before)), Some(key)) = (hops.split_last(), keys.last()) else {
        base.set(value);
        return Ok(());
    };
    change_inside(base, before, keys, |base| last.store(base, key, value))
}

/// The place that the hops lead to, if it is there and nothing else could see it change.
#[inline(always)]
pub fn unshared_place<'v>(
    mut base: &'v mut Value,
    hops: &[Hop],
    keys: &[Value],
) -> Option<&'v mut Value> {
    for (hop, key) in hops.iter().zip(keys) {
        base = match hop.field {
            Some(name) => access::unshared_field(base, name),
            None => access::unshared_item(base, key),
        }?;
    }
    Some(base)
}

/// Replaces a collection with `mark`. Nothing is gained by letting go of any other value.
pub fn let_go(place: &mut Value, mark: Value) {
    if !place.is_inline() && !place.is_scalar() {
        place.set(mark);
    }
}

/// Empties a place while its collection is changed elsewhere, if nothing else could see that. Only
/// `--inspect` can meet the `none` there, after the change has failed.
pub fn vacate(base: &mut Value, hops: &[Hop], keys: &[Value]) {
    unshared_place(base, hops, keys).into_iter().for_each(|place| let_go(place, Value::None));
}

/// Adds the cure for `g.width`, which only a layer that knows the library can give.
#[cold]
pub fn field_fault(fault: Fault, base: &Value, name: FieldName) -> Fault {
    let name = name.as_str();
    match name {
        _ if base.is_none() => fault,
        "length" => fault.hint("write `.len()`"),
        _ if library::overloads(name).any(|overload| !overload.is_constant())
            && !matches!(base, Value::Record(_)) =>
        {
            fault.hint(format!("`{name}` is a function: call it as `.{name}()`"))
        }
        _ => fault,
    }
}

impl Builder<'_> {
    /// `start` is where the value that the way starts from is written.
    pub fn hops(&mut self, start: &Span, path: &[Access]) -> Vec<Hop> {
        let bases = [start].into_iter().chain(path.iter().map(|step| &step.span));
        let hop = |(base, step): (&Span, &Access)| match &step.key {
            Key::Field(name) => Hop::to_field(*name, &step.span),
            Key::Index(index) => self.hop_to_index(base, index, &step.span, step.through_last),
        };
        bases.zip(path).map(hop).collect()
    }

    pub fn hop_to_index(
        &mut self,
        base: &Span,
        index: &Node,
        span: &Span,
        through_last: [bool; 2],
    ) -> Hop {
        Hop {
            index: self.operand(index),
            field: None,
            site: Site::new(span, [base, &index.span]),
            through_last,
        }
    }
}
