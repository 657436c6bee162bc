//! The protocol's names for files and places: URIs, and lines with columns in UTF-16 units.

use std::ops::Range;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value as Json, json};

use crate::diagnostic::Source;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');

/// `None` for what is no file, such as a buffer that was never saved.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    let path = percent_decode_str(uri.strip_prefix("file://")?).decode_utf8().ok()?;
    Some(match path.strip_prefix('/') {
        Some(with_drive) if cfg!(windows) => with_drive.into(),
        Some(_) => path.as_ref().into(),
        None => format!("//{path}").into(),
    })
}

pub fn uri_of(path: &Path) -> String {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let path = path.trim_start_matches("//?/").trim_start_matches('/');
    format!("file:///{}", utf8_percent_encode(path, ESCAPED))
}

pub struct Lines<'a> {
    source: &'a Source,
    starts: Vec<usize>,
}

impl Lines<'_> {
    pub fn of(source: &Source) -> Lines<'_> {
        let later = memchr::memchr_iter(b'\n', source.text.as_bytes()).map(|at| at + 1);
        Lines { source, starts: std::iter::once(0).chain(later).collect() }
    }

    /// A position past the end of its line, or of the text, counts as that end.
    pub fn offset(&self, position: &Json) -> Option<usize> {
        let (line, column) = (position["line"].as_u64()?, position["character"].as_u64()?);
        let text = &self.source.text;
        let Some(&start) = self.starts.get(line as usize) else { return Some(text.len()) };
        let mut units = 0;
        let is_reached = |character: char| {
            units += character.len_utf16() as u64;
            character == '\n' || units > column
        };
        Some(text[start..].find(is_reached).map_or(text.len(), |at| start + at))
    }

    fn position(&self, offset: usize) -> Json {
        let offset = self.source.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let column = self.source.text[self.starts[line]..offset].encode_utf16().count();
        json!({ "line": self.source.lines_skipped + line, "character": column })
    }

    pub fn range(&self, range: Range<usize>) -> Json {
        json!({ "start": self.position(range.start), "end": self.position(range.end) })
    }
}
