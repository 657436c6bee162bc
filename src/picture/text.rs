//! Frames as plain text.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::terminal::{Drawing, Size, View, Zoom, whole_board};
use super::{Ground, Ink, Picture, Show, Spot, Stage, one_line};
use crate::runtime::limits::{Halt, afford, poll};

/// Points are printed one to a character if they fit in the first, and else shrunk to the second.
const LARGEST_PLANE: Size = Size { columns: 200, rows: 200 };
const SHRUNK_PLANE: Size = Size { columns: 100, rows: 40 };

/// How many columns each cell of a frame takes, so that they line up.
pub(super) fn cell_width(stage: &Stage) -> usize {
    if stage.frame().ground == Ground::Text {
        return 1;
    }
    let room = |ink: &Ink| {
        let text = ink.text();
        text.width() + usize::from(text.graphemes(true).nth(1).is_some())
    };
    let is_wide = |ink: &Ink| room(ink) > 1;
    if !stage.picture.inks.iter().any(is_wide) {
        return 1;
    }
    stage.cells().map(|(_, id)| room(stage.picture.ink(id))).fold(1, usize::max)
}

/// What a cell with no ink shows.
fn background(stage: &Stage, spot: Spot) -> &'static str {
    let frame = stage.frame();
    match frame.crease.filter(|crease| crease.crosses(spot)) {
        Some(crease) if crease.is_upright => "|",
        Some(_) => "-",
        None => frame.ground.blank(),
    }
}

/// Every cell of the frame, with a line break between rows.
fn full_size(stage: &Stage) -> Result<String, Halt> {
    if stage.frame().ground == Ground::Board {
        return whole_board(stage).map(|board| joined(&board));
    }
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

/// The frame at full size if there is room, and else shrunk, with a last line that says so.
pub fn fitted(stage: &Stage, room: Size) -> Result<String, Halt> {
    if fits(stage, room) { full_size(stage) } else { Ok(shrunk(stage, room)) }
}

fn fits(stage: &Stage, room: Size) -> bool {
    let zoom = if stage.frame().ground == Ground::Board { Zoom::Wide } else { Zoom::Narrow };
    zoom.holds(stage, room)
}

fn joined(drawing: &Drawing) -> String {
    drawing.rows.iter().map(|row| row.trim_end()).collect::<Vec<_>>().join("\n")
}

fn shrunk(stage: &Stage, room: Size) -> String {
    let room = Size { rows: room.rows.saturating_sub(1), ..room };
    let (view, window) = (View::fitting(stage, room), stage.frame().window);
    let rows = joined(&view.draw(stage, room, false));
    let how = if view.sight(stage, room) == window { "shrunk" } else { "cut" };
    format!("{rows}\n({} by {}, {how} to fit)", window.width(), window.height())
}

/// Gives `write` each frame that is not just passing, under a heading.
pub fn each_frame(show: &Show, mut write: impl FnMut(&str)) -> Result<(), Halt> {
    let frames = show.picture.frames();
    let kept: Vec<usize> = (0..frames.len()).filter(|&index| !frames[index].is_passing).collect();
    let lead = if show.picture.has_long_captions() { "\n  " } else { ": " };
    let mut stage = Stage::new(&show.picture, 0);
    for (number, &index) in (1..).zip(&kept) {
        stage.seek(index);
        let frame = stage.frame();
        let count =
            if kept.len() > 1 { format!(" ({number}/{})", kept.len()) } else { String::new() };
        let caption: String =
            frame.caption.lines().map(|line| lead.to_owned() + &one_line(line)).collect();
        let body = if frame.ground == Ground::Plane && !fits(&stage, LARGEST_PLANE) {
            poll().map(|()| shrunk(&stage, SHRUNK_PLANE))
        } else {
            full_size(&stage)
        }?;
        write(&format!("{}{count}{caption}\n{body}", one_line(&show.title)));
    }
    Ok(())
}
