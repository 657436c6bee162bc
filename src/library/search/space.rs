//! A script's states and functions, as the search engine needs them.

use super::next::Next;
use crate::engine::number::Num;
use crate::engine::search::{Node, Space};
use crate::library::Args;
use crate::library::framework::args::Blamed;
use crate::library::framework::item_test::ItemTest;
use crate::value::{Fault, Result, Runtime, Set, Value};

/// Where `bfs` and `dijkstra` have these parameters.
const STARTS: usize = 0;
const GOAL: usize = 2;
const LIMIT: usize = 3;
const ESTIMATE: usize = 4;

pub(super) struct States<'a> {
    /// A state's position is its node.
    pub seen: Set,
    next: Next,
    goal: Option<ItemTest>,
    limit: Option<Num>,
    estimate: Option<Value>,
    /// An error that only a question about all the best ways raises.
    pub put_off: Option<Fault>,
    runtime: &'a mut dyn Runtime,
}

impl<'a> States<'a> {
    pub fn new(args: &mut Args, runtime: &'a mut dyn Runtime) -> Result<States<'a>> {
        let starts = &args[STARTS];
        if !matches!(starts, Value::List(_) | Value::Set(_) | Value::Range(_)) {
            let hint = format!("for one start, write it in a list: `[{starts:?}]`");
            return Err(args.wrong(STARTS, "a list or set of the states to start from").hint(hint));
        }
        let has_estimate = args.0.len() > ESTIMATE && args.has(ESTIMATE);
        if has_estimate && !args.has(GOAL) {
            return Err(Fault::new("an estimate is of the cost to a goal, but there is no goal")
                .hint("add `goal: …`")
                .argument(ESTIMATE));
        }
        let limit = args.optional(LIMIT, Args::number)?;
        if limit.as_ref().is_some_and(Num::is_negative) {
            return Err(args.wrong(LIMIT, "a limit of 0 or more"));
        }
        Ok(States {
            limit,
            put_off: None,
            seen: Set::of(args.vec(STARTS)?).blame(STARTS)?,
            next: Next::new(args)?,
            goal: args.has(GOAL).then(|| ItemTest::lenient(args, GOAL)),
            estimate: has_estimate.then(|| args.function(ESTIMATE)).transpose()?,
            runtime,
        })
    }

    /// A list is one state, so a list of goals is never reached, even where its items are.
    pub fn refuse_list_of_goals(&self, args: &Args) -> Result<()> {
        let Value::List(goals) = &args[GOAL] else { return Ok(()) };
        let Some(reached) = goals.iter().find(|goal| self.seen.contains(goal).unwrap_or(false))
        else {
            return Ok(());
        };
        Err(Fault::new(format!("no state equals this list, but its item {reached:?} is a state"))
            .hint("several goals are written as a set: `goal: {a, b}` or `goal: set(goals)`")
            .argument(GOAL))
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
        let Some(estimate) = &self.estimate else { return Ok(None) };
        let state = self.state(node);
        let guess = self.runtime.apply(estimate, state).blame(ESTIMATE)?;
        let wrong = || Fault::expected("the estimate to give a number", &guess).argument(ESTIMATE);
        guess.as_number().map(Some).ok_or_else(wrong)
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
