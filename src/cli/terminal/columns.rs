//! Making text fit a number of columns.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::diagnostic::printable;

/// As much of `text` as fits on one row.
pub fn fitted(text: &str, columns: usize) -> String {
    let mut used = 0;
    let fits = |character: &char| {
        used += character.width().unwrap_or(1);
        used <= columns
    };
    printable(text).replace(['\n', '\t'], " ").chars().take_while(fits).collect()
}

/// The pieces, with a line break before each that would not fit. Spaces at a line's end are dropped.
pub fn wrapped<'a>(pieces: impl IntoIterator<Item = &'a str>, columns: usize) -> String {
    let (mut text, mut used) = (String::new(), 0);
    for piece in pieces {
        if used > 0 && used + piece.width() > columns {
            text.truncate(text.trim_end().len());
            text.push('\n');
            used = 0;
        }
        text.push_str(piece);
        used += piece.width();
    }
    text
}

#[cfg(test)]
mod tests {
    use super::{fitted, wrapped};

    #[test]
    fn text_is_cut_and_wrapped_by_columns() {
        assert_eq!(fitted("a\n日本語", 5), "a 日");
        assert_eq!(
            wrapped("a 日本 b overlong c".split_inclusive(' '), 7),
            "a 日本\nb\noverlong\nc"
        );
    }
}
