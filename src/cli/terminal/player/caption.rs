//! Captions of several lines, which stand under the picture.

use crate::cli::terminal::columns::{fitted, wrapped};
use crate::diagnostic::plural;
use crate::picture::Picture;
use crate::picture::terminal::Size;

/// Captions take at most one in so many of the screen's rows.
const SCREEN_SHARE: usize = 3;

/// How many rows to keep for them. It is the same in every frame, so that the picture stays put.
pub fn height(picture: &Picture, screen: Size) -> usize {
    let heights = picture.frames().iter().map(|frame| lines(&frame.caption, screen.columns).len());
    heights.max().unwrap_or(0).min(screen.rows / SCREEN_SHARE)
}

/// Exactly as many rows as the room has. The last counts the lines that are left out, if any are.
pub fn rows(caption: &str, room: Size) -> Vec<String> {
    let mut rows = lines(caption, room.columns);
    if rows.len() > room.rows && room.rows > 1 {
        let left_out = plural(rows.len() - (room.rows - 1), "more line");
        rows[room.rows - 1] = fitted(&format!(" … {left_out}"), room.columns);
    }
    rows.resize(room.rows, String::new());
    rows
}

/// What does not fit a row goes on in the next, indented.
fn lines(caption: &str, columns: usize) -> Vec<String> {
    let mut rows = Vec::new();
    for line in caption.lines() {
        let line = wrapped(line.split_inclusive(' '), columns.saturating_sub(3));
        for (index, row) in line.split('\n').enumerate() {
            rows.push(fitted(&format!("{}{row}", if index == 0 { " " } else { "   " }), columns));
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::{Size, rows};

    #[test]
    fn a_caption_is_wrapped_and_then_cut_or_padded() {
        let caption = "one two three four\n\x1b[31m\nlast";
        let within = |count| rows(caption, Size { columns: 17, rows: count });
        assert_eq!(within(5), [" one two three", "   four", " ␛[31m", " last", ""]);
        assert_eq!(within(3), [" one two three", "   four", " … 2 more lines"]);
    }
}
