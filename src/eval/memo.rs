//! The caches of `memo fn`s.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Builder, Eval, Expr, Frame, Machine, Stmt, closure};
use crate::diagnostic::Span;
use crate::engine::stack::deeper;
use crate::resolve::Memo;
use crate::resolve::tree::VarId;
use crate::value::{self, Opaque, Table, Value};

#[derive(Default)]
pub struct Cache {
    /// For keys with no list in them, and for the others. `Unset` marks a call still running.
    results: [Table<Value>; 2],
    epoch: u64,
}

impl Opaque for RefCell<Cache> {
    fn kind(&self) -> &'static str {
        "cache"
    }
}

/// A hash of where a value has lists, which keys otherwise take for tuples; 0 if it has none.
#[inline]
fn list_layout(value: &Value) -> u64 {
    fn mix(so_far: u64, part: u64) -> u64 {
        let product = (so_far ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        product ^ product >> 31
    }
    fn in_order<'a>(items: impl Iterator<Item = &'a Value>, seed: u64) -> u64 {
        let layouts = items.map(list_layout).zip(1..);
        deeper(|| {
            layouts
                .filter(|(layout, _)| *layout != 0)
                .fold(seed, |so_far, (layout, i)| mix(mix(so_far, i), layout))
        })
    }
    match value {
        _ if value.is_inline() || value.is_text() || crate::engine::limits::poll().is_err() => 0,
        Value::List(list) => in_order(list.iter(), 1),
        Value::Set(set) => in_order(set.keys(), 0),
        Value::Dict(dict) => in_order(dict.iter().flat_map(|(key, value)| [key, value]), 0),
        Value::Record(record) => in_order(record.fields().map(|(_, value)| value), 0),
        Value::Grid(grid) => in_order(grid.cells().iter(), 0),
        Value::Heap(heap) => in_order(heap.items().iter(), 0),
        _ => value.stored_items().map_or(0, |items| in_order(items.iter(), 0)),
    }
}

/// The key for some arguments, and which table it belongs in.
#[inline(always)]
fn key_of(args: &[Value], has_defaults: bool) -> (Value, usize) {
    let key = match args {
        _ if has_defaults => {
            let given = |arg: &Value| Value::tuple((!arg.is_unset()).then(|| arg.clone()));
            Value::tuple(args.iter().map(given))
        }
        [only] => only.clone(),
        [a, b] => Value::pair(a.clone(), b.clone()),
        _ => Value::inline_tuple(args).unwrap_or_else(|| Value::tuple(args.iter().cloned())),
    };
    let is_flat = |arg: &Value| arg.is_inline() || arg.is_text();
    match if args.iter().all(is_flat) { 0 } else { list_layout(&key) } {
        0 => (key, 0),
        layout => (Value::pair(key, Value::Int(layout as i64)), 1),
    }
}

struct Memoised {
    body: Expr,
    arity: usize,
    has_defaults: bool,
    span: Span,
}

impl Memoised {
    #[inline(always)]
    fn call(&self, m: &mut Machine, f: &mut Frame, cache: &RefCell<Cache>) -> Eval<Value> {
        let (key, table) = key_of(&f[..self.arity], self.has_defaults);
        let found = cache.borrow_mut().reserve(table, key, m.epoch);
        let (position, known) = found.map_err(|fault| {
            m.fail(fault.hint("the arguments of a `memo fn` are the key of its cache"), &self.span)
        })?;
        if !known.is_unset() {
            return Ok(known);
        }
        let result = (self.body)(m, f)?;
        cache.borrow_mut().results[table].value_at_mut(position).set(result.clone());
        Ok(result)
    }
}

impl Cache {
    /// Where the key's result goes, and what is there now.
    #[inline(always)]
    fn reserve(&mut self, table: usize, key: Value, epoch: u64) -> value::Result<(usize, Value)> {
        if self.epoch != epoch {
            *self = Cache { epoch, ..Cache::default() };
        }
        let (position, _) = self.results[table].find_or_add(key, Value::default)?;
        Ok((position, self.results[table].at(position).1.clone()))
    }
}

impl Builder<'_> {
    pub(super) fn memoised(&self, memo: Memo, body: Expr, span: &Span) -> Expr {
        let params = &self.tables[self.function].params;
        let has_defaults = params.iter().any(|param| !param.required);
        let function = Memoised { body, arity: params.len(), has_defaults, span: span.clone() };
        match memo {
            Memo::TopLevel => {
                let cache = Rc::clone(&self.functions[self.function.0].cache);
                closure(move |m, f| function.call(m, f, &cache))
            }
            Memo::Local(cache) => {
                let slot = self.frame_index(cache);
                closure(move |m, f| match f[slot].clone().as_object() {
                    Some(cache) => function.call(m, f, cache),
                    None => (function.body)(m, f),
                })
            }
        }
    }

    pub(super) fn new_cache(&self, cache: VarId) -> Stmt {
        let slot = self.frame_index(cache);
        closure(move |_, f| {
            f[slot] = Value::object(RefCell::<Cache>::default());
            Ok(())
        })
    }
}
