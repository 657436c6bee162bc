//! The rows of the player's screen: a heading, the picture in a border, a progress bar, the keys.

use unicode_width::UnicodeWidthStr;

use super::keys::LEGEND;
use super::playback::Playback;
use crate::cli::terminal::columns::fitted;
use crate::cli::terminal::console::{Stream, Style};
use crate::picture::terminal::{Drawing, Size};

/// The heading, two edges of the border, and the progress bar.
const FIXED_ROWS: usize = 4;

/// What is left for the picture.
pub fn room(screen: Size) -> Size {
    Size {
        columns: screen.columns.saturating_sub(2).max(1),
        rows: screen.rows.saturating_sub(FIXED_ROWS + legend(screen.columns).len()).max(1),
    }
}

pub fn rows(playback: &Playback, screen: Size, has_colour: bool) -> Vec<String> {
    let room = room(screen);
    let picture = bordered(playback.view(room).draw(&playback.stage, room, has_colour), room);
    let above = (room.rows + 2).saturating_sub(picture.len()) / 2;
    let mut rows = vec![heading(playback, screen.columns)];
    rows.extend(std::iter::repeat_n(String::new(), above).chain(picture));
    rows.resize(room.rows + FIXED_ROWS - 1, String::new());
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
    let caption = format!("  {}", playback.stage.frame().caption);
    Stream::Out.styled(Style::Bold, &title)
        + &fitted(&caption, columns.saturating_sub(title.width()))
}

fn bordered(Drawing { rows, columns }: Drawing, room: Size) -> Vec<String> {
    let (indent, edge) =
        (" ".repeat(room.columns.saturating_sub(columns) / 2), "─".repeat(columns));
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
