//! Where a comprehension's items go.

use crate::diagnostic::Span;
use crate::eval::calls::script_runtime::ScriptRuntime;
use crate::eval::machine::Jump;
use crate::eval::{Eval, Frame, Machine, Site};
use crate::library::Fold;
use crate::value::{Dict, Flow, List, Result, Set, Sink, Value, unknown};

/// It has a plain tag, which is quicker to match on than a hidden one.
#[repr(u8)]
pub enum Output<'a, 'b> {
    Nowhere,
    List(&'a mut List),
    Set(&'a mut Set),
    Dict(&'a mut Dict),
    Fold(&'a Fold, &'a mut Value, &'a Site),
    Library {
        /// `None` once it wants no more, if the loops must run on all the same.
        sink: Option<&'a mut Sink<'b>>,
        site: &'a Site,
        may_stop: bool,
    },
    /// A worker's results, with keys and values in turn for a dict. It ends at the item that would
    /// make `fold` stop or fail.
    Batch {
        items: &'a mut Vec<Value>,
        fold: Option<Fold>,
        state: &'a mut Value,
    },
}

impl Output<'_, '_> {
    #[inline(always)]
    pub fn accept(&mut self, m: &mut Machine, item: Value, span: &Span) -> Eval<()> {
        match (&mut *self, &item) {
            (Output::List(list), _) => list.push(item),
            (Output::Fold(Fold { adds_ints: true, .. }, Value::Int(total), _), &Value::Int(n))
                if let Some(more) = total.checked_add(n) =>
            {
                *total = more;
                std::mem::forget(item);
            }
            (Output::Fold(Fold { passes_over: Some(idle), .. }, ..), _)
                if item.as_bool() == Some(*idle) =>
            {
                std::mem::forget(item);
            }
            (Output::Library { sink: Some(take), site, .. }, _) => {
                return match take(&mut ScriptRuntime::new(m, site), item) {
                    Ok(Flow::Continue) => Ok(()),
                    other => self.stop_feeding(m, other),
                };
            }
            _ => return self.accept_otherwise(m, item, span),
        }
        Ok(())
    }

    #[cold]
    fn stop_feeding(&mut self, m: &mut Machine, outcome: Result<Flow>) -> Eval<()> {
        let Output::Library { sink, site, may_stop } = self else { return Ok(()) };
        outcome.map_err(|fault| m.fail_at(fault, site))?;
        *sink = None;
        if *may_stop { Err(m.leave(Jump::StopFeeding)) } else { Ok(()) }
    }

    #[inline(never)]
    fn accept_otherwise(&mut self, m: &mut Machine, item: Value, span: &Span) -> Eval<()> {
        match self {
            Output::List(list) => list.push(item),
            Output::Set(set) => drop(set.add(item).map_err(|fault| m.fail(fault, span))?),
            Output::Fold(fold, state, site) => match (fold.step)(state, item) {
                Ok(Flow::Continue) => {}
                Ok(Flow::Stop) => return Err(m.leave(Jump::StopFeeding)),
                Err(fault) => return Err(m.fail_at(fault.argument(0), site)),
            },
            Output::Batch { items, fold, state } => {
                let goes_on = fold
                    .is_none_or(|it| matches!((it.step)(state, item.clone()), Ok(Flow::Continue)));
                items.push(item);
                if !goes_on {
                    return Err(m.leave(Jump::StopFeeding));
                }
            }
            Output::Nowhere | Output::Dict(_) | Output::Library { .. } => {}
        }
        Ok(())
    }

    #[inline(always)]
    pub fn accept_entry(
        &mut self,
        m: &mut Machine,
        key: Value,
        value: Value,
        span: &Span,
    ) -> Eval<()> {
        match self {
            Output::Dict(dict) => {
                return dict.insert(key, value).map_err(|fault| m.fail(fault, span));
            }
            Output::Batch { items, .. } => items.extend([key, value]),
            _ => {}
        }
        Ok(())
    }

    /// Takes what a `Batch` has gathered.
    pub fn gather(&mut self, m: &mut Machine, items: Vec<Value>, span: &Span) -> Eval<()> {
        let mut items = items.into_iter();
        while let Some(item) = items.next() {
            match self {
                Output::Dict(_) => {
                    self.accept_entry(m, item, items.next().unwrap_or_default(), span)?;
                }
                _ => self.accept(m, item, span)?,
            }
        }
        Ok(())
    }

    pub fn fold(&self) -> Option<Fold> {
        if let Output::Fold(fold, ..) = self { Some(**fold) } else { None }
    }

    #[inline(always)]
    pub fn may_stop(&self) -> bool {
        matches!(
            self,
            Output::Library { may_stop: true, .. }
                | Output::Fold(Fold { may_stop: true, .. }, ..)
                | Output::Batch { fold: Some(_), .. }
        )
    }
}

/// Runs loops into a fold.
#[inline(always)]
pub fn fold_up(
    m: &mut Machine,
    f: &mut Frame,
    run: impl Fn(&mut Machine, &mut Frame, &mut Output) -> Eval<()>,
    fold: Fold,
    site: &Site,
) -> Eval<Value> {
    let mut state = Value::Unset;
    let result = match run(m, f, &mut Output::Fold(&fold, &mut state, site)) {
        Err(_) if m.jump != Jump::StopFeeding => unknown::recover(state, m.suspend()),
        _ => fold.finish(state),
    };
    m.check(result, site)
}
