//! The caches of `memo fn`s.
//!
//! A collection among the arguments is given a number, which stands for it in the key. So one
//! that is passed down unchanged, as a grid often is, is hashed once rather than at every call.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::diagnostic::Span;
use crate::eval::{Builder, Eval, Expr, Frame, Machine, Stmt, closure};
use crate::ir::{Memo, VarId};
use crate::value::{Opaque, Result, Table, Value};

/// How many parameters have a bit of their own in `Numbered`.
const TRACKED: usize = 64;

/// Which places of a key hold a number for an argument, rather than the argument.
type Numbered = u64;

#[derive(Default)]
pub struct Cache {
    /// `Unset` marks a call that is still running.
    results: Vec<(Numbered, Table<Value>)>,
    /// The collections seen, each paired with its `Value::exact_hash`.
    collections: Table<()>,
    /// The numbers of those, by their addresses, which hold as long as the table holds them.
    by_address: FxHashMap<usize, i64>,
    /// The latest few that were equal to others seen before, and their numbers.
    lookalikes: VecDeque<(Value, i64)>,
    epoch: u64,
}

impl Opaque for RefCell<Cache> {
    fn kind(&self) -> &'static str {
        "cache"
    }
}

/// Whether it is quick to hash, and equal only to what behaves just the same.
#[inline(always)]
fn is_plain(arg: &Value) -> bool {
    match arg {
        Value::Unset => false,
        Value::Pair(_) => arg.stored_items().is_some_and(|items| items.iter().all(Value::is_flat)),
        _ => arg.is_flat(),
    }
}

#[inline(always)]
fn key_of(args: &[Value]) -> Value {
    match args {
        [only] => only.clone(),
        _ => Value::tuple_from(args),
    }
}

impl Cache {
    /// An argument left out is -1.
    fn number(&mut self, arg: &Value) -> Result<i64> {
        const MOST_LOOKALIKES: usize = 8;
        if arg.is_unset() {
            return Ok(-1);
        }
        let address = arg.address();
        let lookalike = || {
            self.lookalikes.iter().find(|(other, _)| other.is_same_allocation(arg)).map(|it| &it.1)
        };
        if let Some(&number) =
            address.and_then(|address| self.by_address.get(&address)).or_else(lookalike)
        {
            return Ok(number);
        }
        let described = Value::pair(arg.clone(), Value::Int(arg.exact_hash()? as i64));
        let (number, is_new) = self.collections.find_or_add(described, || ())?;
        if is_new {
            self.by_address.extend(address.map(|address| (address, number as i64)));
        } else {
            self.lookalikes.truncate(MOST_LOOKALIKES - 1);
            self.lookalikes.push_front((arg.clone(), number as i64));
        }
        Ok(number as i64)
    }

    #[inline(never)]
    fn numbered_key(&mut self, args: &[Value]) -> Result<(Numbered, Value)> {
        let (mut numbered, mut parts) = (0, SmallVec::new());
        for (parameter, arg) in args.iter().enumerate() {
            if parameter < TRACKED && is_plain(arg) {
                parts.push(arg.clone());
            } else {
                numbered |= 1 << parameter.min(TRACKED - 1);
                parts.push(Value::Int(self.number(arg)?));
            }
        }
        Ok((
            numbered,
            if let [only] = &mut parts[..] { Value::take(only) } else { Value::tuple_of(parts) },
        ))
    }

    /// The table and the position where the result for these arguments goes.
    #[inline(always)]
    fn reserve(&mut self, args: &[Value], epoch: u64) -> Result<(usize, usize)> {
        if self.epoch != epoch {
            *self = Cache { epoch, ..Cache::default() };
        }
        let is_simple = args.len() < TRACKED && args.iter().all(is_plain);
        let (numbered, key) = if is_simple { (0, key_of(args)) } else { self.numbered_key(args)? };
        let table =
            self.results.iter().position(|(known, _)| *known == numbered).unwrap_or_else(|| {
                self.results.push((numbered, Table::default()));
                self.results.len() - 1
            });
        Ok((table, self.results[table].1.find_or_add(key, Value::default)?.0))
    }

    #[inline(always)]
    fn result(&mut self, (table, position): (usize, usize)) -> &mut Value {
        self.results[table].1.value_at_mut(position)
    }
}

struct Memoised {
    body: Expr,
    arity: usize,
    span: Span,
}

impl Memoised {
    #[inline(always)]
    fn call(&self, m: &mut Machine, f: &mut Frame, cache: &RefCell<Cache>) -> Eval<Value> {
        let place = cache.borrow_mut().reserve(&f[..self.arity], m.context.epoch.get()).map_err(
            |fault| {
                m.fail(
                    fault.hint("the arguments of a `memo fn` are the key of its cache"),
                    &self.span,
                )
            },
        )?;
        if let known = cache.borrow_mut().result(place)
            && !known.is_unset()
        {
            return Ok(known.clone());
        }
        let result = (self.body)(m, f)?;
        cache.borrow_mut().result(place).set(result.clone());
        Ok(result)
    }
}

impl Builder<'_> {
    pub fn memoised(&self, memo: Memo, body: Expr, span: &Span) -> Expr {
        let facts = &self.tables[self.function];
        // A `var` that it names is refused before the run; one behind a function value only here.
        let may_reach_var = facts.effects.calls_unknown
            && (self.tables.is_open_ended || facts.effects.uses_any_var());
        let body = match facts.name.clone().filter(|_| may_reach_var) {
            Some(name) => closure(move |m, f| m.sealed_off(&name, |m| body(m, f))),
            None => body,
        };
        let function = Memoised { body, arity: facts.params.len(), span: span.clone() };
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

    pub fn new_cache(&self, cache: VarId) -> Stmt {
        let slot = self.frame_index(cache);
        closure(move |_, f| {
            f[slot] = Value::object(RefCell::<Cache>::default());
            Ok(())
        })
    }
}
