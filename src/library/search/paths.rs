//! `bfs`, `dijkstra`, and what can be asked of a finished search.

use super::space::States;
use crate::engine::search::{self, BestWays, Node, Search};
use crate::library::framework::cached::Cached;
use crate::library::{Args, Builtin};
use crate::runtime::limits::poll;
use crate::value::{Dict, Fault, Opaque, Result, Runtime, Set, Table, Value};

/// A script in which `s` is a search with two best ways, followed by its last line.
macro_rules! diamond {
    ($last_line:literal) => {
        concat!("let s = bfs([1], {1: [2, 3, 5], 2: [4], 3: [4]}, goal: 4)\n", $last_line)
    };
}

pub(super) static BUILTINS: &[Builtin] = &[
    Builtin::calling("bfs(starts, next, goal: what)", |args, runtime| run(args, runtime, false))
        .doc("A breadth-first search. `next(state)` gives the states one step away.")
        .example("bfs([1], n => [n + 1, n * 3], goal: 10).path()", "[1, 3, 9, 10]"),
    Builtin::calling("dijkstra(starts, next, goal: what, estimate: f)", |args, runtime| {
        run(args, runtime, true)
    })
    .doc(
        "A search in which `next(state)` gives `(state, cost)` pairs. A negative cost is an error. \
         With `estimate` it is A*; `f(state)` must never exceed the cost from there to a goal.",
    )
    .example("dijkstra([1], n => [(n + 1, 1), (n * 3, 5)], goal: 10).cost()", "8"),
    Builtin::plain("cost(s)", |args| Ok(with_goal(args, "a search")?.search.best_cost().into()))
        .doc("The cost of a cheapest way to the goal, or `none`.")
        .example(diamond!("s.cost()"), "2"),
    Builtin::plain("path(s)", path)
        .doc(
            "The states of a cheapest way to the goal, both ends included, or `none`. Which of \
             several is not promised, but is the same on every run.",
        )
        .example("bfs([0], n => [n + 2], goal: 4).path()", "[0, 2, 4]"),
    Builtin::plain("costs(s)", costs)
        .doc("A dict of each state settled and its cost, in the order they were settled.")
        .example("bfs([1], n => [n * 2 % 7]).costs()", "{1: 0, 2: 1, 4: 2}"),
    Builtin::plain("on_best_paths(s)", on_best_paths)
        .doc(
            "The set of states on any cheapest way to the goal. A step of cost 0 is an error here.",
        )
        .example(diamond!("s.on_best_paths()"), "{1, 2, 3, 4}"),
    Builtin::plain("count_paths(s)", |args| {
        Ok(with_goal(args, "a search")?.best_ways()?.count()?.into())
    })
    .doc("How many cheapest ways lead to the goal. A step of cost 0 is an error here.")
    .example(diamond!("s.count_paths()"), "2"),
];

/// A finished search, as a script's value.
pub struct SearchValue {
    /// A state's position is its node.
    states: Set,
    search: Search,
    has_goal: bool,
    path: Cached,
    costs: Cached,
    on_best_paths: Cached,
}

impl Opaque for SearchValue {
    fn kind(&self) -> &'static str {
        "search"
    }

    fn summary(&self) -> String {
        let states = match self.states.len() {
            1 => "1 state".into(),
            count => format!("{count} states"),
        };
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
            Fault::new("this search has a step of cost 0, so its best ways may never end")
                .hint("give every step a cost above 0; `cost()` and `path()` work as it is")
                .argument(0)
        })
    }
}

fn run(args: &mut Args, runtime: &mut dyn Runtime, priced: bool) -> Result<Value> {
    let mut states = States::new(args, runtime)?;
    let starts = states.seen.len() as Node;
    let search = if priced {
        search::dijkstra(&mut states, starts)
    } else {
        search::bfs(&mut states, starts)
    }?;
    if search.best_cost().is_none() {
        states.refuse_list_of_goals(args)?;
    }
    Ok(Value::object(SearchValue {
        states: states.seen,
        search,
        has_goal: args.has(2),
        path: Cached::default(),
        costs: Cached::default(),
        on_best_paths: Cached::default(),
    }))
}

fn with_goal<'a>(args: &'a Args, wanted: &str) -> Result<&'a SearchValue> {
    let found: &SearchValue = args.object(0, wanted)?;
    if found.has_goal {
        return Ok(found);
    }
    Err(Fault::new("this search has no goal, so there is no way to ask about")
        .hint("give the search a `goal: …`, or ask for `costs()`")
        .argument(0))
}

fn path(args: &mut Args) -> Result<Value> {
    let found = with_goal(args, "a search or a walk")?;
    let states = |path: Vec<Node>| path.into_iter().map(|node| found.state(node).clone()).collect();
    found.path.get(|| Ok(found.search.best_path().map_or(Value::None, states)))
}

fn costs(args: &mut Args) -> Result<Value> {
    let found: &SearchValue = args.object(0, "a search")?;
    found.costs.get(|| {
        let mut costs = Table::with_capacity(found.states.len());
        found.search.each_settled(|node, cost| {
            poll()?;
            costs.insert(found.state(node).clone(), cost.into())
        })?;
        Ok(Dict::new(costs, None).into())
    })
}

fn on_best_paths(args: &mut Args) -> Result<Value> {
    let found = with_goal(args, "a search")?;
    found.on_best_paths.get(|| {
        let nodes = found.best_ways()?.nodes()?;
        Ok(Set::of(nodes.into_iter().map(|node| found.state(node).clone()))?.into())
    })
}
