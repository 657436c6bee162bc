//! A search over points: the front spreading, and then the best path.

use super::convert::spot;
use crate::diagnostic::plural;
use crate::engine::number::Num;
use crate::engine::search::Node;
use crate::library::search::SearchValue;
use crate::picture::{Colour, Frame, Ground, Ink, Recorder, Shape, Spot, Window};
use crate::runtime::limits::poll;
use crate::value::{Fault, Result, Value};

/// The best path is drawn in about a quarter as many frames as the front took.
const FRONT_FRAMES_PER_PATH_FRAME: usize = 4;

pub(super) fn record(recorder: &mut Recorder, found: &SearchValue) -> Result<()> {
    let search = found.search();
    let spots_of = |nodes: &[Node]| -> Result<Vec<Spot>> {
        nodes.iter().map(|&node| position(found.state(node))).collect()
    };
    let settled = search.settled();
    let spots = spots_of(&settled)?;
    let window = Window::around(spots.iter().copied()).unwrap_or(Window::of_size(1, 1));
    let still = Frame::new(window, Ground::Grid);
    let passing = |caption, focus| Frame { caption, focus, is_passing: true, ..still.clone() };
    let [front, behind, best] = [("*", Colour::Cyan), ("o", Colour::Wash), ("#", Colour::Orange)]
        .map(|(text, colour)| recorder.ink(Ink::new(text, colour, Shape::Block)));

    recorder.replace_cells(&[])?;
    let (mut start, mut fronts) = (0, 0_usize);
    while let Some(&first) = settled.get(start) {
        let cost: Num = search.cost_of(first);
        let count =
            settled[start..].iter().take_while(|&&node| search.cost_of(node) <= cost).count();
        let reached = &spots[start..start + count];
        reached.iter().try_for_each(|&spot| poll().map(|()| recorder.put(spot, front)))?;
        (start, fronts) = (start + count, fronts + 1);
        recorder.shoot(passing(format!("cost {cost}, {}", plural(start, "state")), None))?;
        for &spot in reached {
            recorder.put(spot, behind);
        }
    }

    let states = plural(settled.len(), "state");
    let Some((path, cost)) = search.best_path().zip(search.best_cost()) else {
        let caption = format!("{states} explored, no goal reached");
        return Ok(recorder.shoot(Frame { caption, ..still })?);
    };
    let (path, caption) = (spots_of(&path)?, format!("best path: cost {cost}, {states} explored"));
    let stride = path.len().div_ceil(fronts.div_ceil(FRONT_FRAMES_PER_PATH_FRAME).max(1));
    for (index, &spot) in path.iter().enumerate() {
        recorder.put(spot, best);
        if (index + 1) % stride == 0 && index + 1 < path.len() {
            recorder.shoot(passing(caption.clone(), Some(spot)))?;
        }
    }
    Ok(recorder.shoot(Frame { caption, ..still })?)
}

/// A state is a point, or a tuple that starts with one, such as `(position, heading)`.
fn position(state: &Value) -> Result<Spot> {
    let is_flat = |value: &Value| value.as_point().is_some_and(|point| point.len() == 2);
    match state.as_seq().as_deref() {
        _ if is_flat(state) => spot(state),
        Some([first, ..]) if is_flat(first) => spot(first),
        _ => {
            Err(Fault::new(format!("this search cannot be drawn: its state {state:?} is no point"))
                .hint("each state must be a point of two ints, or a tuple that starts with one"))
        }
    }
}
