//! The `next` of a search or a graph: a function or a dict that tells where a state leads.

use crate::library::framework::{Blamed, DICT, FUNCTION, parameter, wrong};
use crate::runtime::limits::afford;
use crate::value::{Fault, Result, Runtime, Set, Table, Value};

#[derive(Clone, Copy)]
pub struct Next<'a> {
    pub value: &'a Value,
    pub slot: usize,
}

parameter!(Next<'a>: FUNCTION | DICT, Role::Called, |value, slot| match value {
    Value::Function(_) | Value::Dict(_) => Ok(Next { value, slot }),
    _ => Err(wrong(value, slot, "a function or a dict that gives the next states")),
});

impl Next<'_> {
    pub fn is_dict(&self) -> bool {
        matches!(self.value, Value::Dict(_))
    }

    /// Visits the states one step on.
    #[inline(always)]
    pub fn each_state(
        &self,
        runtime: &mut dyn Runtime,
        state: &Value,
        visit: impl FnMut(Value) -> Result<()>,
    ) -> Result<()> {
        self.ask(runtime, state)?
            .map_or(Ok(()), |answer| each_state_in(&answer, state, visit))
            .blame(self.slot)
    }

    /// Visits the positions among `nodes` of the states one step on.
    pub fn each_among(
        &self,
        runtime: &mut dyn Runtime,
        state: &Value,
        nodes: &Set,
        mut visit: impl FnMut(usize),
    ) -> Result<()> {
        match self.ask(runtime, state)? {
            Some(Value::Set(all)) if all.len() > 4 * nodes.len() => each_shared(&all, nodes, visit),
            Some(Value::Dict(all)) if all.len() > 4 * nodes.len() => {
                each_shared(&all, nodes, visit)
            }
            Some(answer) => each_state_in(&answer, state, |next| {
                nodes.position(&next)?.into_iter().for_each(&mut visit);
                Ok(())
            }),
            None => Ok(()),
        }
        .blame(self.slot)
    }

    /// Visits what should be `(state, cost)` pairs.
    #[inline(always)]
    pub fn each_pair(
        &self,
        runtime: &mut dyn Runtime,
        state: &Value,
        visit: impl FnMut(&Value) -> Result<()>,
    ) -> Result<()> {
        self.ask(runtime, state)?
            .map_or(Ok(()), |answer| each(&answer, state, visit))
            .blame(self.slot)
    }

    #[inline(always)]
    fn ask(&self, runtime: &mut dyn Runtime, state: &Value) -> Result<Option<Value>> {
        match self.value {
            Value::Dict(dict) => dict.lookup(state).map(Option::<&Value>::cloned),
            function => runtime.apply(function, state.clone()).map(Some),
        }
        .blame(self.slot)
    }
}

/// Visits the positions of the few `nodes` that are among the many keys of `all`, in its order.
fn each_shared<V>(all: &Table<V>, nodes: &Set, mut visit: impl FnMut(usize)) -> Result<()> {
    let mut shared = Vec::new();
    for (position, node) in nodes.keys().enumerate() {
        shared.extend(all.position(node)?.map(|rank| (rank, position)));
    }
    shared.sort_unstable();
    shared.into_iter().for_each(|(_, position)| visit(position));
    Ok(())
}

/// Visits the states that come after this one. Where they come as a dict, they are its keys.
#[inline(always)]
pub fn each_state_in(
    answer: &Value,
    state: &Value,
    mut visit: impl FnMut(Value) -> Result<()>,
) -> Result<()> {
    match answer {
        Value::Dict(dict) => dict.keys().try_for_each(|key| visit(key.clone())),
        _ => each(answer, state, |next| visit(next.clone())),
    }
}

#[inline(always)]
fn each(answer: &Value, state: &Value, mut visit: impl FnMut(&Value) -> Result<()>) -> Result<()> {
    if let Value::List(list) = answer {
        return list.iter().try_for_each(visit);
    }
    let wrong = || {
        let hint = if answer.is_unknown() {
            "for `connected` with unknown edges, make each edge a node whose `next` is its two ends"
        } else {
            "write `[x]` for one way on, and `[]` for none"
        };
        Fault::expected(&format!("a list of what comes after {state:?}"), answer).hint(hint)
    };
    // A point and a text have items too, but after one of their own kind they are meant whole.
    let is_one_state = (answer.as_point().is_some() && state.as_seq().is_some())
        || (answer.is_text() && state.char_count().is_some_and(|count| count != 1));
    let items = answer.items().ok().filter(|_| !is_one_state).ok_or_else(wrong)?;
    afford::<Value>(items.must_end()?)?;
    for item in items {
        visit(&item?)?;
    }
    Ok(())
}
