//! A walk, step by step.

use rustc_hash::FxHashMap;

use super::convert::lay_grid;
use crate::diagnostic::plural;
use crate::engine::walk::{Cell, State, Trace};
use crate::library::walks::{WalkValue, route_mark};
use crate::picture::{Colour, Direction, Frame, Ink, InkId, Recorder, Shape, Spot};
use crate::runtime::limits::poll;
use crate::value::Result;

/// A longer walk takes several steps in each frame.
const MOST_FRAMES: usize = 500_000;

pub(super) fn record(recorder: &mut Recorder, walk: &WalkValue) -> Result<()> {
    let (trace, still) = (walk.trace()?, lay_grid(recorder, walk.grid())?);
    let obstacle = recorder.ink(Ink::new("O", Colour::Red, Shape::Letters));
    let mut route = Route::new(walk, trace);
    for cell in walk.walk().changed_cells() {
        recorder.put(spot(cell), obstacle);
        route.keep(cell);
    }

    let generations = generations(trace);
    let (mut start, mut steps) = (0, vec![0; trace.states.len()]);
    for ends in generations.chunks(generations.len().div_ceil(MOST_FRAMES).max(1)) {
        let (last, end) = (ends.len() - 1, ends[ends.len() - 1]);
        for index in start..end {
            poll()?;
            let from = trace.reached_from[index] as usize;
            steps[index] =
                steps[from] + usize::from(trace.states[from].at != trace.states[index].at);
            route.extend(recorder, index);
        }
        let newest = last.checked_sub(1).map_or(start, |before| ends[before]);
        let walkers = &trace.states[newest..end];
        let covered = route.place_walkers(recorder, walkers);
        let caption = format!("step {}", steps[end - 1]);
        let focus = Some(spot(walkers[0].at));
        recorder.shoot(Frame { caption, focus, is_passing: true, ..still.clone() })?;
        covered.into_iter().rev().for_each(|(spot, ink)| recorder.put(spot, ink));
        start = end;
    }

    let loops = walk.loops()?;
    if loops {
        route.mark_loop(recorder);
    }
    let caption = format!(
        "{}{}, {} visited",
        if loops { "caught in a loop: " } else { "" },
        plural(trace.steps as usize, "step"),
        plural(trace.visited.len(), "cell")
    );
    Ok(recorder.shoot(Frame { caption, ..still })?)
}

fn spot(cell: Cell) -> Spot {
    Spot::new(cell.x.into(), cell.y.into())
}

/// Where each run of states ends that walkers reach at the same moment.
fn generations(trace: &Trace) -> Vec<usize> {
    let (mut ends, mut start) = (Vec::new(), 0);
    for (index, &from) in trace.reached_from.iter().enumerate() {
        if (start..index).contains(&(from as usize)) {
            ends.push(index);
            start = index;
        }
    }
    ends.extend((!trace.states.is_empty()).then_some(trace.states.len()));
    ends
}

/// The trail left so far.
struct Route<'a> {
    walk: &'a WalkValue,
    trace: &'a Trace,
    /// By cell: whether it shows what it held, and never the trail.
    kept: Vec<bool>,
    /// A cell's mark, and the directions in which the trail leaves it.
    marks: FxHashMap<Cell, (char, u8)>,
}

impl<'a> Route<'a> {
    fn new(walk: &'a WalkValue, trace: &'a Trace) -> Route<'a> {
        let kept = walk.walk().cells_with_rules();
        let mut route = Route { walk, trace, kept, marks: FxHashMap::default() };
        route.keep(walk.walk().start());
        route
    }

    fn index(&self, cell: Cell) -> usize {
        cell.y as usize * self.walk.grid().width() + cell.x as usize
    }

    fn keep(&mut self, cell: Cell) {
        let index = self.index(cell);
        self.kept[index] = true;
    }

    fn direction(&self, state: State) -> Direction {
        let [dx, dy] = &self.walk.walk().headings()[usize::from(state.heading)];
        Direction::toward(dx.saturated(), dy.saturated())
    }

    /// Draws the way into one more state.
    fn extend(&mut self, recorder: &mut Recorder, index: usize) {
        let state = self.trace.states[index];
        let before = self.trace.states[self.trace.reached_from[index] as usize];
        let heading = &self.walk.walk().headings()[usize::from(state.heading)];
        let turns_here = self.trace.states.get(index + 1).is_some_and(|next| next.at == state.at);
        let way_out = if turns_here { 0 } else { self.direction(state).bit() };
        let way_in =
            if before.at == state.at { 0 } else { self.direction(before).opposite().bit() };
        let (mark, ways) = self.marks.get(&state.at).copied().unzip();
        let ways = ways.unwrap_or(0) | way_in | way_out;
        self.marks.insert(state.at, (route_mark(mark, heading), ways));
        self.paint(recorder, state.at, Colour::Blue);
    }

    fn paint(&self, recorder: &mut Recorder, cell: Cell, colour: Colour) {
        if !self.kept[self.index(cell)] {
            let (mark, ways) = self.marks[&cell];
            let ink = recorder.ink(Ink::new(&mark.to_string(), colour, Shape::Trail(ways)));
            recorder.put(spot(cell), ink);
        }
    }

    /// Gives what their arrows cover.
    fn place_walkers(&self, recorder: &mut Recorder, walkers: &[State]) -> Vec<(Spot, InkId)> {
        let place = |&state: &State| {
            let (at, arrow) = (spot(state.at), recorder.ink(Ink::arrow(self.direction(state))));
            let covered = recorder.at(at);
            recorder.put(at, arrow);
            (at, covered)
        };
        walkers.iter().map(place).collect()
    }

    fn mark_loop(&self, recorder: &mut Recorder) {
        for state in &self.trace.states[self.trace.loop_start().unwrap_or(0)..] {
            self.paint(recorder, state.at, Colour::Red);
        }
    }
}
