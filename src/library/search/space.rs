//! A script's states and functions, as the search engine needs them.

use super::next::Next;
use crate::engine::number::Num;
use crate::engine::search::{Node, Space};
use crate::library::framework::{Callback, ItemTest, LIST, NUMBER, RANGE, SET, parameter, wrong};
use crate::value::{Fault, Result, Runtime, Set, Value};

pub(super) struct Starts(Set);

parameter!(Starts: LIST | SET | RANGE, |starts| match starts {
    Value::List(_) | Value::Set(_) | Value::Range(_) => Set::of(starts.items()?.into_vec()?).map(Starts),
    _ => Err(Fault::expected("a list or set of the states to start from", starts)
        .hint(format!("for one start, write it in a list: `[{starts:?}]`"))),
});

pub(super) struct Limit(Num);

parameter!(Limit: NUMBER, |value| match value.as_number() {
    Some(limit) if !limit.is_negative() => Ok(Limit(limit)),
    Some(_) => Err(Fault::expected("a limit of 0 or more", value)),
    None => Err(Fault::expected("a number", value)),
});

pub(super) struct States<'a> {
    /// A state's position is its node.
    pub seen: Set,
    next: Next<'a>,
    goal: Option<ItemTest<'a>>,
    limit: Option<Num>,
    estimate: Option<Callback<'a>>,
    /// An error that only a question about all the best ways raises.
    pub put_off: Option<Fault>,
    runtime: &'a mut dyn Runtime,
}

impl<'a> States<'a> {
    pub fn new(
        Starts(seen): Starts,
        next: Next<'a>,
        goal: Option<ItemTest<'a>>,
        limit: Option<Limit>,
        estimate: Option<Callback<'a>>,
        runtime: &'a mut dyn Runtime,
    ) -> Result<States<'a>> {
        if let (Some(estimate), None) = (estimate, goal) {
            return Err(Fault::new("an estimate is of the cost to a goal, but there is no goal")
                .hint("add `goal: …`")
                .argument(estimate.slot));
        }
        let (goal, limit) = (goal.map(ItemTest::lenient), limit.map(|Limit(limit)| limit));
        Ok(States { seen, next, goal, limit, estimate, put_off: None, runtime })
    }

    /// A list is one state, so a list of goals is never reached, even where its items are.
    pub fn refuse_list_of_goals(&self) -> Result<()> {
        let Some(ItemTest { wanted: Value::List(goals), slot, .. }) = self.goal else {
            return Ok(());
        };
        let Some(reached) = goals.iter().find(|goal| self.seen.contains(goal).unwrap_or(false))
        else {
            return Ok(());
        };
        Err(Fault::new(format!("no state equals this list, but its item {reached:?} is a state"))
            .hint("several goals are written as a set: `goal: {a, b}` or `goal: set(goals)`")
            .argument(slot))
    }

    #[inline(always)]
    fn state(&self, node: Node) -> Value {
        self.seen.at(node as usize).0.clone()
    }
}

#[inline(always)]
fn node(seen: &mut Set, state: Value) -> Result<Node> {
    Ok(seen.find_or_add(state, || ())?.0 as Node)
}

impl Space for States<'_> {
    type Error = Fault;

    #[inline]
    fn neighbors(&mut self, from: Node, nodes: &mut Vec<Node>) -> Result<()> {
        let state = self.state(from);
        self.next.each_state(self.runtime, &state, |next| {
            nodes.push(node(&mut self.seen, next)?);
            Ok(())
        })
    }

    #[inline]
    fn priced_neighbors(&mut self, from: Node, steps: &mut Vec<(Node, Num)>) -> Result<()> {
        let state = self.state(from);
        self.next.each_pair(self.runtime, &state, |step| {
            let (next, cost) = priced(&state, step)?;
            steps.push((node(&mut self.seen, next)?, cost));
            Ok(())
        })
    }

    fn has_goal(&self) -> bool {
        self.goal.is_some()
    }

    fn limit(&self) -> Option<Num> {
        self.limit.clone()
    }

    fn is_finite(&self) -> bool {
        self.next.is_dict()
    }

    fn put_off(&mut self, error: Fault) {
        self.put_off = Some(error.whole());
    }

    #[inline]
    fn is_goal(&mut self, node: Node) -> Result<bool> {
        let state = self.seen.at(node as usize).0;
        self.goal.as_ref().map_or(Ok(false), |goal| goal.matches(self.runtime, state))
    }

    #[inline]
    fn estimate(&mut self, node: Node) -> Result<Option<Num>> {
        let Some(estimate) = self.estimate else { return Ok(None) };
        let state = self.state(node);
        let guess = estimate.call(self.runtime, [state])?;
        let no_number = || wrong(&guess, estimate.slot, "the estimate to give a number");
        guess.as_number().map(Some).ok_or_else(no_number)
    }
}

/// Reads a `(state, cost)` pair.
#[inline(always)]
fn priced(from: &Value, step: &Value) -> Result<(Value, Num)> {
    match step.as_seq().as_deref() {
        Some([next, cost]) => match cost.as_number() {
            Some(cost) if !cost.is_negative() => Ok((next.clone(), cost)),
            _ => Err(bad_cost(from, next, cost)),
        },
        _ => Err(Fault::expected("a (state, cost) pair", step)
            .hint("where every step costs 1, `bfs` takes the states alone")),
    }
}

#[cold]
fn bad_cost(from: &Value, to: &Value, cost: &Value) -> Fault {
    if cost.is_number() {
        return Fault::new(format!(
            "the step from {from:?} to {to:?} has the negative cost {cost:?}"
        ))
        .hint("`dijkstra` needs costs of 0 or more");
    }
    let fault = Fault::expected("a number as the cost in a (state, cost) pair", cost);
    if cost.is_text() { fault.hint("`int(…)` reads the number in a text") } else { fault }
}
