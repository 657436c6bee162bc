//! Frames as plain text.

use unicode_width::UnicodeWidthStr;

use super::{Ground, Ink, Picture, Spot, Stage};
use crate::engine::limits::{Halt, afford, poll};

/// How many columns each cell of a frame takes, so that they line up.
pub(super) fn cell_width(stage: &Stage) -> usize {
    if stage.frame().ground == Ground::Text {
        return 1;
    }
    let room = |ink: &Ink| {
        let text = ink.text();
        text.width() + usize::from(text.chars().nth(1).is_some())
    };
    let is_wide = |ink: &Ink| room(ink) > 1;
    if !stage.picture.inks.iter().any(is_wide) {
        return 1;
    }
    stage.cells().map(|(_, id)| room(stage.picture.ink(id))).fold(1, usize::max)
}

/// What a cell with no ink shows.
pub(super) fn background(stage: &Stage, spot: Spot) -> &'static str {
    let frame = stage.frame();
    match frame.crease.filter(|crease| crease.crosses(spot)) {
        Some(crease) if crease.is_upright => "|",
        Some(_) => "-",
        None => frame.ground.blank(),
    }
}

/// Every cell of the frame, with a line break between rows.
pub fn full_size(stage: &Stage) -> Result<String, Halt> {
    let (window, width) = (stage.frame().window, cell_width(stage));
    afford::<u8>(usize::try_from(window.area()).unwrap_or(usize::MAX).saturating_mul(width))?;
    let mut rows = Vec::new();
    for y in window.least.y..=window.greatest.y {
        let mut row = String::new();
        for spot in (window.least.x..=window.greatest.x).map(|x| Spot::new(x, y)) {
            poll()?;
            let text = stage.at(spot).map_or_else(|| background(stage, spot), Ink::plain_text);
            if stage.frame().ground != Ground::Text {
                row.extend(std::iter::repeat_n(' ', width.saturating_sub(text.width())));
            }
            row.push_str(text);
        }
        row.truncate(row.trim_end_matches(' ').len());
        rows.push(row);
    }
    Ok(rows.join("\n"))
}

pub fn last_frame(picture: &Picture) -> Result<String, Halt> {
    full_size(&Stage::new(picture, picture.last_index()))
}
