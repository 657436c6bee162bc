use std::collections::BTreeSet;

use proptest::prelude::{Strategy, TestCaseError};
use proptest::{prop_assert, prop_assert_eq, proptest};

use super::{Node, Ordering, Search, Space, bfs, dijkstra, toposort};
use crate::engine::number::Num;
use crate::engine::seeded;
use crate::runtime::limits::Halt;

const PLACES: usize = 8;

#[derive(Clone, Debug)]
struct Map {
    roads: Vec<(usize, usize, i64)>,
    goals: BTreeSet<usize>,
    /// Every cost is multiplied by this, to try fractions and big numbers.
    unit: Num,
    limit: Option<i64>,
    estimates: Option<Vec<Num>>,
    /// The place of each node, beginning with the starts.
    places: Vec<usize>,
}

impl Map {
    fn node(&mut self, place: usize) -> Node {
        self.places.iter().position(|&known| known == place).unwrap_or_else(|| {
            self.places.push(place);
            self.places.len() - 1
        }) as Node
    }

    /// Every way from `starts` that visits no place twice and goes beyond no goal, with its cost.
    fn ways(&self, starts: &[usize]) -> Vec<(Vec<usize>, i64)> {
        let mut ways: Vec<_> = starts.iter().map(|&start| (vec![start], 0)).collect();
        let mut index = 0;
        while let Some((way, cost)) = ways.get(index).cloned() {
            let end = way[way.len() - 1];
            for &(from, to, price) in &self.roads {
                let is_near = self.limit.is_none_or(|limit| cost + price <= limit);
                if from == end && is_near && !way.contains(&to) && !self.goals.contains(&end) {
                    ways.push(([way.as_slice(), &[to]].concat(), cost + price));
                }
            }
            index += 1;
        }
        ways
    }

    fn best_ways(&self, starts: &[usize]) -> (Option<i64>, BTreeSet<Vec<usize>>) {
        let mut ways = self.ways(starts);
        ways.retain(|(way, _)| self.goals.contains(&way[way.len() - 1]));
        let best = ways.iter().map(|way| way.1).min();
        (best, ways.into_iter().filter(|way| Some(way.1) == best).map(|way| way.0).collect())
    }

    /// The places on a round trip from `place` that costs nothing.
    fn free_circle(&self, place: usize) -> Vec<usize> {
        let free_from = |start: usize| {
            let mut reached = BTreeSet::new();
            for _ in 0..PLACES {
                for &(from, to, price) in &self.roads {
                    let is_open = price == 0 && !self.goals.contains(&from);
                    reached.extend(
                        (is_open && (from == start || reached.contains(&from))).then_some(to),
                    );
                }
            }
            reached
        };
        free_from(place).into_iter().filter(|&other| free_from(other).contains(&place)).collect()
    }

    fn check(&self, starts: &[usize], search: &Search) -> Result<(), TestCaseError> {
        let places = |nodes: Vec<Node>| nodes.into_iter().map(|node| self.places[node as usize]);
        let scaled = |cost: i64| &Num::from(cost) * &self.unit;
        let (cost, ways) = self.best_ways(starts);
        prop_assert_eq!(search.best_cost(), cost.map(scaled));
        let path = search.best_path().map(|path| places(path).collect::<Vec<_>>());
        prop_assert!(path.map_or(ways.is_empty(), |path| ways.contains(&path)));
        let best = search.best_ways().unwrap();
        let ends: BTreeSet<_> = ways.iter().map(|way| way[way.len() - 1]).collect();
        prop_assert_eq!(places(best.goals().to_vec()).collect::<BTreeSet<_>>(), ends);
        let count = Num::from(ways.len() as i64);
        let mut on_ways: BTreeSet<_> = ways.into_iter().flatten().collect();
        let circling: Vec<_> = on_ways.iter().flat_map(|&place| self.free_circle(place)).collect();
        prop_assert_eq!(best.count(), Ok(circling.is_empty().then_some(count)));
        on_ways.extend(circling);
        prop_assert_eq!(places(best.nodes().unwrap()).collect::<BTreeSet<_>>(), on_ways);
        if self.estimates.is_none() {
            let all = self.ways(starts);
            let least =
                |place| all.iter().filter(|w| w.0.last() == Some(&place)).map(|w| w.1).min();
            let settled = search.settled();
            for &node in &settled {
                let expected = least(self.places[node as usize]).map(scaled);
                prop_assert_eq!(Some(search.cost_of(node)), expected);
            }
            let nearer =
                (0..PLACES).filter_map(least).filter(|&c| cost.is_none_or(|best| c < best));
            prop_assert!(settled.len() >= nearer.count());
        }
        Ok(())
    }
}

impl Space for Map {
    type Error = Halt;

    fn neighbors(&mut self, node: Node, nodes: &mut Vec<Node>) -> Result<(), Halt> {
        let mut steps = Vec::new();
        self.priced_neighbors(node, &mut steps)?;
        nodes.extend(steps.into_iter().map(|step| step.0));
        Ok(())
    }

    fn priced_neighbors(&mut self, node: Node, steps: &mut Vec<(Node, Num)>) -> Result<(), Halt> {
        for (from, to, price) in self.roads.clone() {
            if from == self.places[node as usize] {
                steps.push((self.node(to), &Num::from(price) * &self.unit));
            }
        }
        Ok(())
    }

    fn has_goal(&self) -> bool {
        !self.goals.is_empty()
    }

    fn limit(&self) -> Option<Num> {
        self.limit.map(|limit| &Num::from(limit) * &self.unit)
    }

    fn is_finite(&self) -> bool {
        false
    }

    fn put_off(&mut self, _: Halt) {}

    fn is_goal(&mut self, node: Node) -> Result<bool, Halt> {
        Ok(self.goals.contains(&self.places[node as usize]))
    }

    fn estimate(&mut self, node: Node) -> Result<Option<Num>, Halt> {
        Ok(self.estimates.as_ref().map(|all| all[self.places[node as usize]].clone()))
    }
}

fn any_map(prices: std::ops::Range<i64>) -> impl Strategy<Value = Map> {
    let roads = proptest::collection::vec((0..PLACES, 0..PLACES, prices), 0..30);
    let goals = proptest::collection::btree_set(1..PLACES, 0..3);
    let limit = proptest::option::weighted(0.3, 0..6_i64);
    (roads, goals, 0..3_usize, limit).prop_map(|(roads, goals, starts, limit)| Map {
        limit,
        roads,
        goals,
        unit: Num::ONE,
        estimates: None,
        places: (0..starts.max(1)).collect(),
    })
}

fn any_unit() -> impl Strategy<Value = Num> {
    let half = &Num::ONE / &Num::Small(2);
    proptest::sample::select(&[0, 1, 2, 3][..]).prop_map(move |index| {
        [Num::ONE, half.clone(), Num::Small(1 << 30), Num::Small(1 << 62)][index].clone()
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn bfs_finds_what_trying_every_way_finds(mut map in any_map(1..2)) {
        let starts = map.places.clone();
        let search = bfs(&mut map, starts.len() as Node).unwrap();
        map.check(&starts, &search)?;
    }

    #[test]
    fn dijkstra_finds_what_trying_every_way_finds(
        mut map in (0..2_i64).prop_flat_map(|least| any_map(least..4)),
        unit in any_unit(),
    ) {
        map.unit = unit;
        let starts = map.places.clone();
        let search = dijkstra(&mut map, starts.len() as Node).unwrap();
        map.check(&starts, &search)?;
    }

    /// The estimates never exceed the truth, but jump about from place to place.
    #[test]
    fn any_estimate_that_is_not_too_high_gives_the_same(
        mut map in (0..2_i64).prop_flat_map(|least| any_map(least..5)),
        shortfalls in proptest::collection::vec(proptest::sample::select(&[0, 0, 2, 20][..]), PLACES),
    ) {
        let truth = |place| Map { limit: None, ..map.clone() }.best_ways(&[place]).0.unwrap_or(30);
        map.estimates = Some((0..PLACES).map(|p| Num::from(truth(p) - shortfalls[p])).collect());
        let starts = map.places.clone();
        let search = dijkstra(&mut map, starts.len() as Node).unwrap();
        map.check(&starts, &search)?;
    }

    #[test]
    fn toposort_takes_the_earliest_ready_node_or_shows_a_cycle(
        next in proptest::collection::vec(proptest::collection::vec(0..PLACES, 0..2), PLACES),
    ) {
        let mut order = Vec::new();
        while let Some(ready) = (0..PLACES).find(|node| {
            !order.contains(node) && (0..PLACES).all(|n| order.contains(&n) || !next[n].contains(node))
        }) {
            order.push(ready);
        }
        match toposort(&next).unwrap() {
            Ordering::Sorted(sorted) => prop_assert_eq!(sorted, order),
            Ordering::Cycle(cycle) => {
                prop_assert!(order.len() < PLACES && !cycle.is_empty());
                let mut edges = cycle.iter().zip(cycle.iter().cycle().skip(1));
                prop_assert!(edges.all(|(&from, to)| next[from].contains(to)));
            }
        }
    }
}
