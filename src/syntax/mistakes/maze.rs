//! A puzzle's input given in place of its script. A wall of `#` reads as comments.

use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Source, Span};

/// The warning for a script that is several lines of comments, none of which is prose.
pub fn maze_as_script(source: &Rc<Source>) -> Option<Diagnostic> {
    let rows = || source.text.lines().map(str::trim).take_while(|row| !row.is_empty());
    let is_word = |piece: &str| piece.chars().filter(|c| c.is_alphabetic()).count() > 2;
    let is_row = |row: &str| row.starts_with('#') && !row.split(' ').skip(1).any(is_word);
    let is_blank = |line: &str| line.trim_start().chars().next().is_none_or(|c| c == '#');
    (rows().all(is_row) && rows().count() > 1 && source.text.lines().all(is_blank)).then(|| {
        Diagnostic::warning("this script does nothing, since each line starts a comment")
            .at(&Span::new(source, 0..source.text.lines().next().map_or(0, str::len)))
            .hint("if this is a puzzle's input, give it after the script: `puz day.puz input.txt`")
    })
}
