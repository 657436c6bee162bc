//! `bfs`, `dijkstra`, and what can be asked of a finished search.

use super::next::Next;
use super::space::{Limit, Starts, States};
use crate::diagnostic::plural;
use crate::engine::search::{self, BestWays, Node, Search, Space};
use crate::library::framework::{
    Arg, Blamed, Builtin, Cached, Callback, DICT, Gives, INT, ItemTest, LIST, NONE, SEARCH, SET,
    builtin, parameter, results,
};
use crate::runtime::limits::poll;
use crate::value::{Dict, Fault, Opaque, Result, Runtime, Set, Table, Value};

/// A script in which `s` is a search with two best ways, followed by its last line.
macro_rules! diamond {
    ($last_line:literal) => {
        concat!("let s = bfs([1], {1: [2, 3, 5], 2: [4], 3: [4]}, goal: 4)\n", $last_line)
    };
}

const UNKNOWN_WAYS: &str =
    "`connected`, `region_sizes`, `one_loop` and `no_loop` state how unknowns hang together";

pub(super) static BUILTINS: &[Builtin] = &[
    builtin!("bfs(starts, next, goal: what, limit: n)", bfs)
        .on_unknowns(UNKNOWN_WAYS)
        .doc(
            "A breadth-first search, for shortest paths and all that can be reached. \
             `next(state)` returns the states one step away.",
        )
        .example("bfs([1], n => [n + 1, n * 3], goal: 10).path()", "[1, 3, 9, 10]"),
    builtin!("dijkstra(starts, next, goal: what, limit: n, estimate: f)", dijkstra)
        .on_unknowns(UNKNOWN_WAYS)
        .doc(
            "A search for shortest paths by weight, in which `next(state)` returns `(state, \
             cost)` pairs. A negative cost is an error. With `estimate` it is A*; `f(state)` \
             must never exceed the cost from there to a goal.",
        )
        .example("dijkstra([1], n => [(n + 1, 1), (n * 3, 5)], goal: 10).cost()", "8"),
    builtin!("cost(s)", |s: Arg<&SearchValue>| Ok(with_goal(s)?.search.best_cost()))
        .doc("The cost of a cheapest path to the goal, or `none`.")
        .example(diamond!("s.cost()"), "2"),
    builtin!("path(s)", path)
        .doc(
            "The states of a cheapest path to the goal, both ends included, or `none`. Which of \
             several is not promised, but is the same on every run.",
        )
        .example("bfs([0], n => [n + 2], goal: 4).path()", "[0, 2, 4]"),
    builtin!("costs(s)", costs)
        .doc("A dict of each state settled and its cost, in the order they were settled.")
        .example("bfs([1], n => [n * 2 % 7]).costs()", "{1: 0, 2: 1, 4: 2}"),
    builtin!("on_best_paths(s)", on_best_paths)
        .doc(
            "The set of states on any cheapest path to the goal. Steps of cost 0 that a function \
             returns might never end, so past the first goal the search follows them only for \
             50,000 states plus four times as many as it had reached. If that is too few, this \
             is an error, as are `count_paths` and `goals`.",
        )
        .example(diamond!("s.on_best_paths()"), "{1, 2, 3, 4}"),
    builtin!("count_paths(s)", count_paths)
        .doc(
            "How many cheapest paths lead to the goal. A path is a list of states, so several \
             steps between the same two count once. A cycle of cost 0 on one of them is an \
             error.",
        )
        .example(diamond!("s.count_paths()"), "2"),
    builtin!("goals(s)", goals)
        .doc("The list of the goals that were reached at the least cost.")
        .example("bfs([0], n => [n + 2, n + 3], goal: n => n > 4).goals()", "[5, 6]"),
];

/// A finished search, as a script's value.
pub struct SearchValue {
    /// A state's position is its node.
    states: Set,
    search: Search,
    has_goal: bool,
    /// Why the search could not find all the best ways.
    failure: Option<Fault>,
    path: Cached,
    costs: Cached,
    on_best_paths: Cached,
    count: Cached,
    goals: Cached,
}

parameter!(&'a SearchValue: SEARCH, "a search", Value::as_object);
results!(SearchValue: SEARCH, Value::object;);

impl Opaque for SearchValue {
    fn kind(&self) -> &'static str {
        "search"
    }

    fn summary(&self) -> String {
        let states = plural(self.search.met, "state");
        match self.search.best_cost() {
            Some(cost) => format!("<search of {states}, goal at cost {cost}>"),
            None if self.has_goal => format!("<search of {states}, goal not reached>"),
            None => format!("<search of {states}>"),
        }
    }
}

impl SearchValue {
    pub fn search(&self) -> &Search {
        &self.search
    }

    pub fn state(&self, node: Node) -> &Value {
        self.states.at(node as usize).0
    }

    fn best_ways(&self) -> Result<BestWays<'_>> {
        self.search.best_ways().ok_or_else(|| {
            let endless = || {
                Fault::new("steps of cost 0 lead this search on too far to find all its best ways")
                    .hint("give `next` as a dict, or end those steps; `cost()` and `path()` work as it is")
            };
            self.failure.clone().unwrap_or_else(endless)
        })
    }
}

fn bfs(
    starts: Starts,
    next: Next,
    goal: Option<ItemTest>,
    limit: Option<Limit>,
    runtime: &mut dyn Runtime,
) -> Result<SearchValue> {
    run(States::new(starts, next, goal, limit, None, runtime)?, false)
}

fn dijkstra(
    starts: Starts,
    next: Next,
    goal: Option<ItemTest>,
    limit: Option<Limit>,
    estimate: Option<Callback>,
    runtime: &mut dyn Runtime,
) -> Result<SearchValue> {
    run(States::new(starts, next, goal, limit, estimate, runtime)?, true)
}

fn run(mut states: States, priced: bool) -> Result<SearchValue> {
    let starts = states.seen.len() as Node;
    let search = if priced {
        search::dijkstra(&mut states, starts)
    } else {
        search::bfs(&mut states, starts)
    }?;
    if search.best_cost().is_none() {
        states.refuse_list_of_goals()?;
    }
    Ok(SearchValue {
        has_goal: states.has_goal(),
        states: states.seen,
        search,
        failure: states.put_off,
        path: Cached::default(),
        costs: Cached::default(),
        on_best_paths: Cached::default(),
        count: Cached::default(),
        goals: Cached::default(),
    })
}

fn with_goal(search: Arg<&SearchValue>) -> Result<&SearchValue> {
    if search.has_goal {
        return Ok(search.value);
    }
    Err(search
        .fault("this search has no goal, so there is no way to ask about")
        .hint("give the search a `goal: …`, or ask for `costs()`"))
}

fn path(s: Arg<&SearchValue>) -> Result<Gives<{ LIST | NONE }>> {
    let found = with_goal(s)?;
    let states = |path: Vec<Node>| path.into_iter().map(|node| found.state(node).clone()).collect();
    found.path.get(|| Ok(found.search.best_path().map_or(Value::None, states)))
}

fn costs(found: &SearchValue) -> Result<Gives<DICT>> {
    found.costs.get(|| {
        let mut costs = Table::with_capacity(found.states.len());
        found.search.each_settled(|node, cost| {
            poll()?;
            costs.insert(found.state(node).clone(), cost.into())
        })?;
        Ok(Dict::new(costs, None).into())
    })
}

fn on_best_paths(s: Arg<&SearchValue>) -> Result<Gives<SET>> {
    let found = with_goal(s)?;
    found.on_best_paths.get(|| {
        let nodes = found.best_ways().blame(s.slot)?.nodes()?;
        Ok(Set::of(nodes.into_iter().map(|node| found.state(node).clone()))?.into())
    })
}

fn count_paths(s: Arg<&SearchValue>) -> Result<Gives<INT>> {
    let found = with_goal(s)?;
    let endless = || {
        s.fault("a cycle of cost 0 lies on this search's best ways, so they are endless")
            .hint("`on_best_paths()` gives the states on them")
    };
    found
        .count
        .get(|| found.best_ways().blame(s.slot)?.count()?.map(Value::from).ok_or_else(endless))
}

fn goals(s: Arg<&SearchValue>) -> Result<Gives<LIST>> {
    let found = with_goal(s)?;
    let state = |&goal: &Node| found.state(goal).clone();
    found.goals.get(|| Ok(found.best_ways().blame(s.slot)?.goals().iter().map(state).collect()))
}
