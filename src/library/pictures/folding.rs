//! A sheet folded one crease at a time.

use super::convert::{lay_dots, spots};
use crate::diagnostic::plural;
use crate::engine::fold;
use crate::engine::number::Num;
use crate::library::framework::{Blamed, COLLECTION, DICT, OneOf};
use crate::library::points::coordinates::{AXES, Points};
use crate::library::points::folding::{creases, fold};
use crate::picture::{Crease, Frame, Ground, Picture, Recorder, Spot, Window};
use crate::value::{Fault, Result, Value};

pub(super) fn folding(points: Points, list: OneOf<{ COLLECTION | DICT }>) -> Result<Picture> {
    let creases = list.read(creases)?;
    let mut recorder = Recorder::new();
    let mut dots = Value::from(points.read(|points| fold(points, &[]))?);
    let mut sheet: Option<Window> = None;
    for next in creases.iter().map(Some).chain([None]) {
        let spots = spots(&dots).blame(points.slot)?;
        let window = match (sheet, lay_dots(&mut recorder, &spots)?) {
            (Some(sheet), around) => around.map_or(sheet, |around| around.union(sheet)),
            (None, around) => around.map_or(Window::of_size(1, 1), whole_sheet),
        };
        let mut frame = Frame::new(window, Ground::Plane);
        frame.caption = plural(spots.len(), "dot");
        if let Some(next) = next {
            let crease = drawable(next).blame(list.slot)?;
            frame.caption =
                format!("{}, fold along {}={}", frame.caption, AXES[next.axis], next.at);
            frame.crease = Some(crease);
            sheet = Some(crease.fold(window));
            dots = fold(&dots, std::slice::from_ref(next))?.into();
        } else {
            frame.caption = format!("{} after {}", frame.caption, plural(creases.len(), "fold"));
        }
        recorder.shoot(frame)?;
    }
    Ok(recorder.finish())
}

/// A sheet starts at the origin, unless its dots lie far from there.
fn whole_sheet(mut dots: Window) -> Window {
    if (0..=dots.width()).contains(&dots.least.x) {
        dots.least.x = 0;
    }
    if (0..=dots.height()).contains(&dots.least.y) {
        dots.least.y = 0;
    }
    dots
}

fn drawable(crease: &fold::Crease) -> Result<Crease> {
    let doubled = (&crease.at * &Num::Small(2)).to_i64();
    match doubled.filter(|doubled| Spot::checked(doubled / 2, 0).is_some()) {
        Some(doubled) if crease.axis < 2 => Ok(Crease { is_upright: crease.axis == 0, doubled }),
        _ => Err(Fault::new(format!(
            "a fold along {}={} cannot be drawn",
            AXES[crease.axis], crease.at
        ))
        .hint("a picture folds along x or y, at a whole or half number within 10 ** 15 of 0")),
    }
}
