//! Reading indices, slices and fields. What lies inside a variable is read where it is.

use smallvec::SmallVec;

use super::assign::Sited;
use super::operand::{Child, Operand, Shape};
use super::variables::Variable;
use super::{Builder, Eval, Expr, Frame, Machine, Site, closure};
use crate::diagnostic::Span;
use crate::library;
use crate::resolve::tree::{Bounds, Kind, Node, Place, Step};
use crate::value::{self, Fault, FieldName, Value, access};

/// One step from a variable to a place inside it.
pub struct PathStep {
    /// `none` for a field.
    pub index: Operand,
    pub field: Option<FieldName>,
    pub site: Box<Site>,
}

pub type Keys = SmallVec<[Value; 2]>;

/// One key for each step.
#[inline(always)]
pub fn eval_keys(steps: &[PathStep], m: &mut Machine, f: &mut Frame) -> Eval<Keys> {
    let mut keys = Keys::new();
    for step in steps {
        keys.push(step.index.eval(m, f)?);
    }
    Ok(keys)
}

/// The item of a list or a grid, by a key that is inline. It takes no call to find.
#[inline(always)]
fn listed_item<'a>(base: &'a Value, key: &Value) -> Option<&'a Value> {
    match (base, key) {
        (Value::List(list), &Value::Int(index)) => list.get(access::position(index, list.len())?),
        (Value::Grid(grid), Value::Point(point)) => grid.get(point.x(), point.y()),
        _ => None,
    }
}

/// The item, where it is stored and is found without any fault. All else is for `access::index`.
#[inline(always)]
fn stored_item<'a>(base: &'a Value, key: &Value) -> Option<&'a Value> {
    if let Value::Dict(dict) = base {
        return dict_item(dict, key);
    }
    match (base, key) {
        (Value::Pair(_) | Value::Tuple(_), &Value::Int(index)) => {
            base.stored_items()?.get(usize::try_from(index).ok()?)
        }
        _ => listed_item(base, key),
    }
}

#[inline(never)]
fn dict_item<'a>(dict: &'a value::Dict, key: &Value) -> Option<&'a Value> {
    dict.lookup(key).ok()?
}

#[inline(always)]
fn item(base: &Value, key: &Value) -> value::Result<Value> {
    #[inline(never)]
    fn otherwise(base: &Value, key: &Value) -> value::Result<Value> {
        match (base, key) {
            (Value::Point(point), Value::Int(0)) => Ok(Value::Int(point.x())),
            (Value::Point(point), Value::Int(1)) => Ok(Value::Int(point.y())),
            _ => access::index(base, key),
        }
    }
    if let Some(found) = stored_item(base, key) {
        return Ok(found.clone());
    }
    if let &Value::Int(index) = key
        && let Ok(index) = usize::try_from(index)
        && let Some(c) = base.ascii_at(index)
    {
        return Ok(c);
    }
    otherwise(base, key)
}

/// Adds the cure for `g.width`, which only a layer that knows the library can give.
#[cold]
pub fn field_fault(fault: Fault, base: &Value, name: FieldName) -> Fault {
    let name = name.as_str();
    match name {
        _ if base.is_none() => fault,
        "length" => fault.hint("write `.len()`"),
        _ if library::forms(name).any(|form| !form.is_constant())
            && !matches!(base, Value::Record(_)) =>
        {
            fault.hint(format!("`{name}` is a function: call it as `.{name}()`"))
        }
        _ => fault,
    }
}

#[inline(always)]
fn field(base: &Value, name: FieldName, axis: Option<usize>) -> value::Result<Value> {
    match (base, axis) {
        (Value::Point(point), Some(0)) => Ok(Value::Int(point.x())),
        (Value::Point(point), Some(1)) => Ok(Value::Int(point.y())),
        (Value::Packed(packed), Some(axis)) if axis < packed.len() => {
            Ok(Value::Int(packed.ints()[axis]))
        }
        (Value::Tuple(_) | Value::Pair(_), Some(axis))
            if let Some(items) = base.stored_items()
                && axis < items.len()
                && items.iter().all(Value::is_number) =>
        {
            Ok(items[axis].clone())
        }
        (Value::Record(record), _) if let Some(found) = record.get(name) => Ok(found.clone()),
        _ => access::field(base, name).map_err(|fault| field_fault(fault, base, name)),
    }
}

/// Follows the steps from `base`. A fault comes with the step that met it.
#[inline(never)]
fn follow<'s>(base: &Value, steps: &'s [PathStep], keys: &[Value]) -> Sited<'s, Value> {
    let mut stored = base;
    let mut rest = steps.iter().zip(keys).peekable();
    while let Some(inner) = rest.peek().and_then(|(step, key)| match (step.field, stored) {
        (Some(name), Value::Record(record)) => record.get(name),
        (Some(_), _) => None,
        (None, _) => stored_item(stored, key),
    }) {
        stored = inner;
        rest.next();
    }
    rest.try_fold(stored.clone(), |value, (step, key)| {
        step.field
            .map_or_else(|| item(&value, key), |name| field(&value, name, name.axis()))
            .map_err(|fault| (fault, &*step.site))
    })
}

/// A place inside a variable.
struct Read {
    root: Variable,
    steps: Vec<PathStep>,
}

impl Read {
    #[inline(always)]
    fn finish<'s>(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        find: impl FnOnce(&Value) -> Sited<'s, Value>,
    ) -> Eval<Value> {
        let found = self.root.look(m, f, find)?;
        self.root.release(f);
        found.map_err(|(fault, site)| m.fail_at(fault, site))
    }

    #[inline(never)]
    fn by_key(&self, m: &mut Machine, f: &mut Frame, key: Value) -> Eval<Value> {
        let found = self.finish(
            m,
            f,
            #[inline(always)]
            |base| item(base, &key).map_err(|fault| (fault, &*self.steps[0].site)),
        );
        key.discard();
        found
    }

    #[inline(never)]
    fn by_two_keys(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        outer: Value,
        inner: Value,
    ) -> Eval<Value> {
        let found = self.finish(
            m,
            f,
            #[inline(always)]
            |base| match stored_item(base, &outer) {
                Some(row) => item(row, &inner).map_err(|fault| (fault, &*self.steps[1].site)),
                None => follow(base, &self.steps, &[outer.clone(), inner.clone()]),
            },
        );
        outer.discard();
        inner.discard();
        found
    }
}

impl Builder<'_> {
    pub(super) fn path(&mut self, place: &Place) -> Vec<PathStep> {
        let bases = [&place.var_span].into_iter().chain(place.steps.iter().map(|(_, span)| span));
        let steps = bases.zip(&place.steps).map(|(base, (step, span))| match step {
            Step::Field(name) => PathStep {
                index: Operand::constant(Value::None),
                field: Some(*name),
                site: Site::new(span, []),
            },
            Step::Index(index) => PathStep {
                index: self.operand(index),
                field: None,
                site: Site::new(span, [base, &index.span]),
            },
        });
        steps.collect()
    }

    pub(super) fn read(&mut self, place: &Place) -> Expr {
        let (root, steps) = (self.variable(place), self.path(place));
        let fields: Vec<Option<FieldName>> = steps.iter().map(|step| step.field).collect();
        let read = Read { root, steps };
        match fields[..] {
            [] => Shape::Variable(read.root).into_expr(),
            [Some(name)] => {
                let axis = name.axis();
                closure(move |m, f| {
                    read.finish(
                        m,
                        f,
                        #[inline(always)]
                        |base| {
                            field(base, name, axis).map_err(|fault| (fault, &*read.steps[0].site))
                        },
                    )
                })
            }
            [None] => closure(move |m, f| {
                let key = read.steps[0].index.eval(m, f)?;
                if let Some(found) =
                    read.root.lasting(m, f).and_then(|base| listed_item(base, &key))
                {
                    std::mem::forget(key);
                    return Ok(found.clone());
                }
                read.by_key(m, f, key)
            }),
            [None, None] => closure(move |m, f| {
                let (outer, inner) =
                    (read.steps[0].index.eval(m, f)?, read.steps[1].index.eval(m, f)?);
                if let Some(base) = read.root.lasting(m, f)
                    && let Some(row) = listed_item(base, &outer)
                    && let Some(found) = listed_item(row, &inner)
                {
                    std::mem::forget((outer, inner));
                    return Ok(found.clone());
                }
                read.by_two_keys(m, f, outer, inner)
            }),
            _ => closure(move |m, f| {
                let keys = eval_keys(&read.steps, m, f)?;
                read.finish(m, f, |base| follow(base, &read.steps, &keys))
            }),
        }
    }

    pub(super) fn index(&mut self, base: &Node, key: &Node, span: &Span) -> Expr {
        let site = Site::new(span, [&base.span, &key.span]);
        let (base, key) = (self.operand(base), self.operand(key));
        closure(move |m, f| {
            let base = base.eval(m, f)?;
            let found = key.look(m, f, |key| item(&base, key))?;
            base.discard();
            m.check(found, &site)
        })
    }

    pub(super) fn field(&mut self, base: &Node, name: FieldName, span: &Span) -> Expr {
        let (base, axis, site) = (self.operand(base), name.axis(), Site::new(span, []));
        closure(move |m, f| {
            let found = base.look(m, f, |base| field(base, name, axis))?;
            m.check(found, &site)
        })
    }

    pub(super) fn slice(&mut self, base: &Node, bounds: &Bounds, span: &Span) -> Expr {
        let site = Site::new(span, [&base.span]);
        // `xs[a..=-1]` runs through the last item, but `xs[0..=i - 1]` is empty when `i` is 0.
        let counts_from_the_end = bounds.end.as_ref().is_some_and(|end| match &end.kind {
            Kind::Const(_) => end.span.text().trim_start_matches('(').starts_with('-'),
            other => matches!(other, Kind::Negate(_)),
        });
        let (base, ends) = (self.operand(base), self.ends(bounds));
        closure(move |m, f| {
            let base = base.eval(m, f)?;
            let (start, end) = ends.eval(m, f)?;
            if let Value::Dict(_) = base {
                let key = ends.range(m, &start, end.as_ref())?;
                return m.check(access::index(&base, &key), &site);
            }
            let start = ends.whole(m, 0, &start)?.saturated();
            let end =
                match end.map(|end| ends.whole(m, 1, &end)).transpose()?.map(|end| end.saturated())
                {
                    Some(-1) if ends.inclusive && counts_from_the_end => None,
                    end => end.map(|end| end.saturating_add(ends.inclusive.into())),
                };
            m.check(access::slice(base, start, end), &site)
        })
    }
}
