//! The rows of the player's screen: a heading, the picture, its caption, a progress bar, the keys.

use unicode_width::UnicodeWidthStr;

use super::caption;
use super::keys::LEGEND;
use super::playback::Playback;
use crate::cli::terminal::columns::fitted;
use crate::cli::terminal::console::{Stream, Style};
use crate::picture::Ground;
use crate::picture::terminal::{Drawing, Size};

/// The heading and the progress bar.
const FIXED_ROWS: usize = 2;

/// The rows, and the columns, that the picture's border takes. A board has its own.
fn border(playback: &Playback) -> usize {
    if playback.stage.frame().ground == Ground::Board { 0 } else { 2 }
}

/// What is left for the picture.
pub fn room(playback: &Playback, screen: Size) -> Size {
    let taken = FIXED_ROWS + caption_height(playback, screen) + legend(screen.columns).len();
    Size {
        columns: screen.columns.saturating_sub(border(playback)).max(1),
        rows: screen.rows.saturating_sub(taken + border(playback)).max(1),
    }
}

fn caption_height(playback: &Playback, screen: Size) -> usize {
    if playback.has_long_captions { caption::height(&playback.show().picture, screen) } else { 0 }
}

pub fn rows(playback: &Playback, screen: Size, has_colour: bool) -> Vec<String> {
    let room = room(playback, screen);
    let (frame, view) = (playback.stage.frame(), playback.view(room));
    let border = border(playback);
    let picture = centred(view.draw(&playback.stage, room, has_colour), room, border > 0);
    let above = (room.rows + border).saturating_sub(picture.len()) / 2;
    let mut rows = vec![heading(playback, screen.columns)];
    rows.extend(std::iter::repeat_n(String::new(), above).chain(picture));
    rows.resize(room.rows + border + FIXED_ROWS - 1, String::new());
    let below = Size { rows: caption_height(playback, screen), ..screen };
    rows.extend(caption::rows(&frame.caption, below));
    rows.push(progress(playback, room, screen.columns));
    rows.extend(legend(screen.columns));
    rows.truncate(screen.rows);
    rows
}

fn dim(text: &str) -> String {
    Stream::Out.styled(Style::Dim, text)
}

fn heading(playback: &Playback, columns: usize) -> String {
    let count = match playback.shows.len() {
        1 => String::new(),
        count => format!(" [{}/{count}]", playback.current + 1),
    };
    let title = fitted(&format!(" {}{count}", playback.show().title), columns);
    let caption = if playback.has_long_captions { "" } else { &playback.stage.frame().caption };
    let caption = format!("  {caption}");
    Stream::Out.styled(Style::Bold, &title)
        + &fitted(&caption, columns.saturating_sub(title.width()))
}

fn centred(Drawing { rows, columns }: Drawing, room: Size, has_border: bool) -> Vec<String> {
    let (indent, edge) =
        (" ".repeat(room.columns.saturating_sub(columns) / 2), "─".repeat(columns));
    if !has_border {
        return rows.iter().map(|row| format!("{indent}{row}")).collect();
    }
    let side = dim("│");
    let mut bordered = vec![format!("{indent}{}", dim(&format!("╭{edge}╮")))];
    bordered.extend(rows.iter().map(|row| format!("{indent}{side}{row}{side}")));
    bordered.push(format!("{indent}{}", dim(&format!("╰{edge}╯"))));
    bordered
}

fn progress(playback: &Playback, room: Size, columns: usize) -> String {
    let (stage, last) = (&playback.stage, playback.show().picture.last_index());
    let (window, sight) = (stage.frame().window, playback.view(room).sight(stage, room));
    let place = if sight == window {
        format!("{} × {}", window.width(), window.height())
    } else {
        format!(
            "x {}…{}, y {}…{}",
            sight.least.x, sight.greatest.x, sight.least.y, sight.greatest.y
        )
    };
    if last == 0 {
        return dim(&fitted(&format!(" {place}"), columns));
    }
    let (total, decimals) = ((last + 1).to_string(), usize::from(playback.pace < 10.0));
    let state = if playback.is_playing { "playing" } else { "paused " };
    let left = format!(" {state} {:>1$}/{total} ", stage.index() + 1, total.len());
    let right = format!(" {:.decimals$}/s  {place} ", playback.pace);
    let Some(bar) = columns.checked_sub(left.width() + right.width()) else {
        return fitted(&left, columns);
    };
    let done = bar * stage.index() / last;
    format!("{left}{}{}", "━".repeat(done), dim(&("─".repeat(bar - done) + &right)))
}

/// The keys, on as many rows as they need.
fn legend(columns: usize) -> Vec<String> {
    let (mut rows, mut used) = (vec![String::new()], 0);
    for (keys, meaning) in LEGEND {
        let width = keys.width() + meaning.width() + 3;
        if used > 0 && used + width > columns {
            rows.push(String::new());
            used = 0;
        }
        used += width;
        if let Some(row) = rows.last_mut() {
            row.extend([" ", keys, " ", &dim(meaning), " "]);
        }
    }
    rows
}
