use std::collections::{HashMap, HashSet, VecDeque};

use proptest::prelude::{Just, Strategy, any};
use proptest::{prop_assert_eq, prop_oneof, proptest};

use super::{Answer, Board, Cell, Heading, Kind, Rules, TooManyHeadings, Walk, WalkError, When};
use crate::engine::seeded;

type Point = (i64, i64);

#[derive(Clone, Copy, Debug)]
enum Rule {
    Right,
    Left,
    Back,
    Same,
    Mirror,
    Face(Point),
    Stop,
    Split,
    FailsGoingLeft,
}

impl Rule {
    fn apply(self, (x, y): Point) -> Option<Vec<Point>> {
        Some(match self {
            Rule::FailsGoingLeft if x < 0 => return None,
            Rule::Right | Rule::FailsGoingLeft => vec![(-y, x)],
            Rule::Left => vec![(y, -x)],
            Rule::Back => vec![(-x, -y)],
            Rule::Same => vec![(x, y)],
            Rule::Mirror => vec![(y, x)],
            Rule::Face(heading) => vec![heading],
            Rule::Stop => vec![],
            Rule::Split => vec![(-y, x), (y, -x)],
        })
    }
}

#[derive(Clone, Debug)]
struct Puzzle {
    width: usize,
    kinds: Vec<Kind>,
    /// The rule ahead of and the rule on each kind from 1.
    rules: Vec<(Option<Rule>, Option<Rule>)>,
    start: usize,
    facing: Point,
    wraps: bool,
}

#[derive(Debug, Default, PartialEq)]
struct Summary {
    path: Vec<(Point, Point)>,
    visited: Vec<Point>,
    steps: u64,
    turns: u64,
    loops: bool,
}

impl Puzzle {
    fn rule(&self, kind: Kind, when: When) -> Option<Rule> {
        let (ahead, on) = self.rules.get((kind as usize).checked_sub(1)?)?;
        *if when == When::Ahead { ahead } else { on }
    }

    fn cell(&self, index: usize) -> Cell {
        Cell { x: (index % self.width) as u32, y: (index / self.width) as u32 }
    }

    fn walk(&self) -> Result<Walk, WalkError> {
        let heading = |(x, y): Point| [x.into(), y.into()];
        let answer = |kind, when, asked: &Heading| -> Result<Answer, TooManyHeadings> {
            Ok(match self.rule(kind, when).map(|rule| rule.apply(small(asked))) {
                None => Answer::NoRule,
                Some(None) => Answer::Fails(0),
                Some(Some(headings)) => {
                    Answer::Headings(headings.into_iter().map(heading).collect())
                }
            })
        };
        let rules = Rules::ask(heading(self.facing), self.rules.len() as Kind, answer).unwrap();
        let start = self.cell(self.start);
        let (size, kinds) = ((self.width, self.kinds.len() / self.width), self.kinds.clone());
        Walk::new(Board::new(size, Box::new(move |at| kinds[at]), rules, start, self.wraps)?)
    }

    /// The manual's three rules, word for word. `None` if a walker gets to a failing rule.
    fn plain_walk(&self) -> Option<Summary> {
        let (width, height) = (self.width as i64, (self.kinds.len() / self.width) as i64);
        let rule = |(x, y): Point, when| self.rule(self.kinds[(y * width + x) as usize], when);
        let mut summary = Summary::default();
        let mut edges: HashMap<(Point, Point), Vec<(Point, Point)>> = HashMap::new();
        let start = point(self.cell(self.start));
        let mut moves = VecDeque::from([(None, start, self.facing, rule(start, When::On))]);
        while let Some((from, at, heading, applied)) = moves.pop_front() {
            if !summary.visited.contains(&at) {
                summary.visited.push(at);
            }
            for new in applied.unwrap_or(Rule::Same).apply(heading)? {
                summary.turns += u64::from(new != heading);
                if let Some(from) = from {
                    edges.entry(from).or_default().push((at, new));
                }
                if summary.path.contains(&(at, new)) {
                    continue;
                }
                summary.path.push((at, new));
                let mut next = (at.0 + new.0, at.1 + new.1);
                if self.wraps {
                    next = (next.0.rem_euclid(width), next.1.rem_euclid(height));
                }
                if !((0..width).contains(&next.0) && (0..height).contains(&next.1)) {
                    continue;
                }
                moves.push_back(if let Some(ahead) = rule(next, When::Ahead) {
                    (Some((at, new)), at, new, Some(ahead))
                } else {
                    summary.steps += 1;
                    (Some((at, new)), next, new, rule(next, When::On))
                });
            }
        }
        // Whatever is left after dropping dead ends again and again holds a cycle.
        let mut left: HashSet<_> = summary.path.iter().collect();
        while let Some(dead_end) = summary.path.iter().rev().find(|state| {
            left.contains(state)
                && !edges.get(state).into_iter().flatten().any(|s| left.contains(s))
        }) {
            left.remove(dead_end);
        }
        summary.loops = !left.is_empty();
        Some(summary)
    }
}

fn small([x, y]: &Heading) -> Point {
    (x.saturated(), y.saturated())
}

fn point(cell: Cell) -> Point {
    (cell.x.into(), cell.y.into())
}

fn summary(walk: &Walk) -> Option<Summary> {
    let trace = walk.trace().ok()?;
    let heading = |number: u8| small(&walk.headings()[usize::from(number)]);
    Some(Summary {
        path: trace.states.iter().map(|state| (point(state.at), heading(state.heading))).collect(),
        visited: trace.visited.iter().copied().map(point).collect(),
        steps: trace.steps,
        turns: trace.turns,
        loops: walk.loops().ok()?,
    })
}

fn any_heading() -> impl Strategy<Value = Point> {
    let any_step = (-2..=2_i64, -2..=2_i64).prop_filter("a step", |&step| step != (0, 0));
    prop_oneof![3 => Just((0, -1)), 1 => any_step]
}

fn any_rule() -> impl Strategy<Value = Option<Rule>> {
    proptest::option::of(prop_oneof![
        8 => Just(Rule::Right),
        3 => Just(Rule::Left),
        2 => Just(Rule::Back),
        2 => Just(Rule::Mirror),
        1 => Just(Rule::Same),
        1 => any_heading().prop_map(Rule::Face),
        1 => Just(Rule::Stop),
        2 => Just(Rule::Split),
        1 => Just(Rule::FailsGoingLeft),
    ])
}

fn any_puzzle() -> impl Strategy<Value = Puzzle> {
    (1..9_usize, 1..9_usize).prop_flat_map(|(width, height)| {
        let kinds =
            proptest::collection::vec(prop_oneof![3 => Just(0), 1 => 1..4_u32], width * height);
        let rules = proptest::collection::vec((any_rule(), any_rule()), 3);
        (kinds, rules, 0..width * height, any_heading(), proptest::bool::weighted(0.15)).prop_map(
            move |(kinds, rules, start, facing, wraps)| Puzzle {
                width,
                kinds,
                rules,
                start,
                facing,
                wraps,
            },
        )
    })
}

proptest! {
    #![proptest_config(seeded(1500))]

    /// Each change builds on any earlier walk, so the shared tables go back and forth.
    #[test]
    fn any_tree_of_changes_walks_like_a_changed_copy(
        puzzle in any_puzzle(),
        changes in proptest::collection::vec((0..4_usize, 0..64_usize, 0..4_u32, any::<bool>()), 30),
    ) {
        let first = puzzle.walk().ok();
        prop_assert_eq!(first.as_ref().and_then(summary), puzzle.plain_walk());
        let Some(first) = first else { return Ok(()) };
        let mut family = vec![(puzzle, first)];
        for (back, place, kind, in_full) in changes {
            let (puzzle, walk) = &family[family.len().saturating_sub(1 + back * back)];
            let (mut changed, place) = (puzzle.clone(), place % puzzle.kinds.len());
            changed.kinds[place] = kind;
            let (walk, expected) = (walk.what_if(puzzle.cell(place), kind), changed.plain_walk());
            prop_assert_eq!(walk.loops().ok(), expected.as_ref().map(|summary| summary.loops));
            if in_full {
                prop_assert_eq!(summary(&walk), expected);
            }
            family.push((changed, walk));
        }
    }

    #[test]
    fn every_single_change_loops_like_a_changed_copy(puzzle in any_puzzle(), kind in 0..4_u32) {
        let Ok(walk) = puzzle.walk() else { return Ok(()) };
        for place in 0..puzzle.kinds.len() {
            let mut changed = puzzle.clone();
            changed.kinds[place] = kind;
            let loops = walk.what_if(puzzle.cell(place), kind).loops().ok();
            prop_assert_eq!(loops, changed.plain_walk().map(|summary| summary.loops));
        }
    }
}

#[test]
fn a_long_chain_of_changes_is_asked_at_each_link_and_freed() {
    let rules = vec![(Some(Rule::Back), None)];
    let corridor =
        Puzzle { width: 4, kinds: vec![1, 0, 0, 0], rules, start: 1, facing: (1, 0), wraps: false };
    let mut walk = corridor.walk().unwrap();
    for link in 0..300_000 {
        walk = walk.what_if(corridor.cell(3), link % 2);
        assert_eq!(walk.loops(), Ok(link % 2 == 1));
    }
}

#[test]
fn sixty_four_headings_are_allowed_and_no_more() {
    let count_to = |last: i64| {
        Rules::ask([1_i64.into(), 0_i64.into()], 1, |_, _, [x, y]| -> Result<_, TooManyHeadings> {
            Ok(Answer::Headings(vec![[(x.saturated() % last + 1).into(), y.clone()]]))
        })
    };
    assert!(count_to(64).is_ok());
    assert!(count_to(65).is_err());
}
