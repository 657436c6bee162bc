//! Reading indices, slices and fields. What lies inside a variable is read where it is.

use std::rc::Rc;

use smallvec::SmallVec;

use super::assign::Sited;
use super::calls::{fill, on_stack};
use super::operand::{Child, NOWHERE, Operand, Shape};
use super::variables::Variable;
use super::{Builder, Eval, Expr, Frame, Machine, Site, closure};
use crate::diagnostic::Span;
use crate::ir::{Bounds, Kind, Node, Place, Step};
use crate::library;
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

/// Runs `work` on the keys of exactly `N` steps.
#[inline(always)]
pub fn with_keys<const N: usize, T>(
    steps: &[PathStep],
    m: &mut Machine,
    f: &mut Frame,
    work: impl FnOnce(&mut Machine, &mut Frame, &mut [Value]) -> Eval<T>,
) -> Eval<T> {
    on_stack::<N, _>(
        N,
        #[inline(always)]
        |keys| {
            for (key, step) in keys.iter_mut().zip(&steps[..N]) {
                fill(key, step.index.eval(m, f)?);
            }
            work(m, f, keys)
        },
    )
}

/// The item, where it is stored and is found without any fault. All else is for `access::index`.
#[inline(always)]
fn stored_item<'a>(base: &'a Value, key: &Value) -> Option<&'a Value> {
    match (base, key) {
        (Value::List(list), &Value::Int(index)) => list.own_item(index),
        (Value::Grid(grid), Value::Point(point)) => grid.get(point.x(), point.y()),
        (Value::Dict(dict), _) => dict_item(dict, key),
        (Value::Pair(_) | Value::Tuple(_), &Value::Int(index)) => {
            base.stored_items()?.get(usize::try_from(index).ok()?)
        }
        _ => None,
    }
}

#[inline(never)]
fn dict_item<'a>(dict: &'a value::Dict, key: &Value) -> Option<&'a Value> {
    dict.lookup(key).ok()?
}

/// The item, in the usual cases that have no fault.
#[inline(always)]
fn usual_item(base: &Value, key: &Value) -> Option<Value> {
    #[inline(never)]
    fn unstored(base: &Value, key: &Value) -> Option<Value> {
        let &Value::Int(index) = key else { return None };
        let index = usize::try_from(index).ok()?;
        base.ascii_at(index).or_else(|| base.item_at(index))
    }
    stored_item(base, key).cloned().or_else(|| unstored(base, key))
}

#[inline(always)]
fn item(base: &Value, key: &Value) -> value::Result<Value> {
    #[inline(never)]
    fn otherwise(base: &Value, key: &Value) -> value::Result<Value> {
        access::index(base, key)
    }
    usual_item(base, key).map_or_else(|| otherwise(base, key), Ok)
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

/// A field's name, and the coordinate that it would be of a point.
#[derive(Clone, Copy)]
pub struct Field(FieldName, Option<usize>);

impl Field {
    pub fn new(name: FieldName) -> Field {
        Field(name, name.axis())
    }

    #[inline(always)]
    fn stored(self, base: &Value) -> Option<&Value> {
        if let Value::Record(record) = base { record.get(self.0) } else { None }
    }

    /// Its value, in the usual cases that have no fault.
    #[inline(always)]
    fn usual(self, base: &Value) -> Option<Value> {
        self.usual_if(base, |_| true)
    }

    /// The same, unless it is a record's and `may_share` refuses it.
    #[inline(always)]
    pub fn usual_if(self, base: &Value, may_share: impl FnOnce(&&Value) -> bool) -> Option<Value> {
        match (base, self.1) {
            (Value::Point(point), Some(0)) => Some(Value::Int(point.x())),
            (Value::Point(point), Some(1)) => Some(Value::Int(point.y())),
            (Value::Packed(packed), Some(axis)) => packed.get(axis).map(Value::Int),
            _ => self.stored(base).filter(may_share).cloned(),
        }
    }

    #[inline(always)]
    fn of(self, base: &Value) -> value::Result<Value> {
        if let Some(found) = self.usual(base) {
            return Ok(found);
        }
        match (base, self.1) {
            (Value::Tuple(_) | Value::Pair(_), Some(axis))
                if let Some(items) = base.stored_items()
                    && axis < items.len()
                    && items.iter().all(Value::is_number) =>
            {
                Ok(items[axis].clone())
            }
            _ => access::field(base, self.0).map_err(|fault| field_fault(fault, base, self.0)),
        }
    }
}

/// Follows the steps from `base`. A fault comes with the step that met it.
fn follow<'s>(base: &Value, steps: &'s [PathStep], keys: &[Value]) -> Sited<'s, Value> {
    steps.iter().zip(keys).try_fold(base.clone(), |value, (step, key)| {
        let inner =
            step.field.map_or_else(|| item(&value, key), |name| Field::new(name).of(&value));
        value.discard();
        inner.map_err(|fault| (fault, &*step.site))
    })
}

/// A place inside a variable.
struct Read {
    root: Variable,
    steps: Vec<PathStep>,
    releases_field: bool,
}

impl Read {
    #[inline(never)]
    fn by_any_steps(&self, m: &mut Machine, f: &mut Frame, keys: &[Value]) -> Eval<Value> {
        let found = self.root.look(m, f, |base| follow(base, &self.steps, keys))?;
        self.root.release(f);
        found.map_err(|(fault, site)| m.fail_at(fault, site))
    }

    /// Gives `none` where the last step is a key that its dict does not have.
    fn unless_lacking(self) -> Expr {
        closure(move |m, f| {
            let keys = eval_keys(&self.steps, m, f)?;
            let last = keys.len() - 1;
            let lacks = |base: &Value| {
                matches!(follow(base, &self.steps[..last], &keys), Ok(Value::Dict(dict))
                    if matches!(dict.lookup(&keys[last]), Ok(None)))
            };
            if self.root.look(m, f, lacks)? {
                Ok(Value::None)
            } else {
                self.by_any_steps(m, f, &keys)
            }
        })
    }

    /// Has a record that nothing else holds let go of a field, so that it can grow in place.
    #[inline(never)]
    fn release_field(&self, m: &mut Machine, f: &mut Frame, name: FieldName) {
        let (local, global) = self.root.places();
        if let Some(Value::Record(record)) = f.get_mut(local).or(m.globals.get_mut(global))
            && let Some(field) = Rc::get_mut(record).and_then(|record| record.get_mut(name))
        {
            field.set(Value::None);
        }
    }

    /// For `N` steps, of which those whose bit is set in `FIELDS` are fields.
    fn into_expr<const N: usize, const FIELDS: u8>(self) -> Expr {
        let is_field = |at: usize| FIELDS >> at & 1 == 1;
        let unnamed = FieldName::new("");
        let fields: [Field; N] =
            std::array::from_fn(|at| Field::new(self.steps[at].field.unwrap_or(unnamed)));
        let (local, global) = self.root.places();
        closure(move |m, f| {
            on_stack::<N, _>(
                N,
                #[inline(always)]
                |keys| {
                    for (at, step) in self.steps[..N].iter().enumerate() {
                        if !is_field(at) {
                            fill(&mut keys[at], step.index.eval(m, f)?);
                        }
                    }
                    let usual = inlined(
                        #[inline(always)]
                        |mut base| {
                            for at in 0..N - 1 {
                                base = if is_field(at) {
                                    fields[at].stored(base)?
                                } else {
                                    stored_item(base, &keys[at])?
                                };
                            }
                            if is_field(N - 1) {
                                fields[N - 1].usual(base)
                            } else {
                                usual_item(base, &keys[N - 1])
                            }
                        },
                    );
                    let root = if local == NOWHERE { m.globals.get(global) } else { f.get(local) };
                    let found = match root {
                        Some(Value::Shared(shared)) => usual(&shared.value.borrow()),
                        Some(root) => usual(root),
                        None => None,
                    };
                    let Some(found) = found else { return self.by_any_steps(m, f, keys) };
                    if (N, FIELDS) == (1, 0b1) && !found.is_inline() && self.releases_field {
                        self.release_field(m, f, fields[0].0);
                    }
                    self.root.release(f);
                    Ok(found)
                },
            )
        })
    }
}

/// Only lets a closure carry an attribute.
#[inline(always)]
fn inlined<F: Fn(&Value) -> Option<Value>>(find: F) -> F {
    find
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
        let are_fields: Vec<bool> = steps.iter().map(|step| step.field.is_some()).collect();
        let read = Read { root, steps, releases_field: place.is_last_use_of_field };
        let general = match are_fields[..] {
            [.., false] if place.may_lack_key => return read.unless_lacking(),
            [] => return Shape::Variable(read.root).into_expr(),
            [false] => read.into_expr::<1, 0b0>(),
            [true] => read.into_expr::<1, 0b1>(),
            [false, false] => read.into_expr::<2, 0b00>(),
            [true, false] => read.into_expr::<2, 0b01>(),
            [false, true] => read.into_expr::<2, 0b10>(),
            [true, true] => read.into_expr::<2, 0b11>(),
            [false, false, false] => read.into_expr::<3, 0b000>(),
            _ => closure(move |m, f| {
                let keys = eval_keys(&read.steps, m, f)?;
                read.by_any_steps(m, f, &keys)
            }),
        };
        self.read_at_a_glance(place, general)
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
        let (base, field, site) = (self.operand(base), Field::new(name), Site::new(span, []));
        closure(move |m, f| {
            let found = base.look(m, f, |base| field.of(base))?;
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
            let start = ends.clamped(m, 0, start)?;
            let end = match end.map(|end| ends.clamped(m, 1, end)).transpose()? {
                Some(-1) if ends.inclusive && counts_from_the_end => None,
                end => end.map(|end| end.saturating_add(ends.inclusive.into())),
            };
            m.check(access::slice(base, start, end), &site)
        })
    }
}
