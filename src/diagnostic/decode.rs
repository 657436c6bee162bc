//! Turns the bytes of a file, however it was saved, into a clean source.

use std::borrow::Cow;
use std::rc::Rc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::{Diagnostic, Source, Span};

pub const MAX_SCRIPT_BYTES: usize = 16 << 20;
const MAX_INPUT_BYTES: usize = 1 << 30;

/// Zero-width spaces and marks of direction, which come along when a web page is copied or files
/// are joined. A script keeps them, as it may spell one in a text.
const INVISIBLE: [char; 5] = ['\u{200b}', '\u{200e}', '\u{200f}', '\u{2060}', '\u{feff}'];

/// What a file is read as, which decides how large it may be.
#[derive(Clone, Copy)]
pub enum FileKind {
    Script,
    Input,
}

impl FileKind {
    pub fn max_bytes(self) -> u64 {
        match self {
            FileKind::Script => MAX_SCRIPT_BYTES as u64,
            FileKind::Input => MAX_INPUT_BYTES as u64,
        }
    }

    pub fn check_size(self, name: &str, bytes: u64) -> Result<(), Diagnostic> {
        let past = |limit| Diagnostic::error(format!("{name} is past {limit}"));
        match self {
            _ if bytes <= self.max_bytes() => Ok(()),
            FileKind::Script => {
                Err(past("a script's limit of 16 MiB").hint("keep large data in the input file"))
            }
            FileKind::Input => Err(past("an input's limit of 1 GiB")),
        }
    }
}

pub fn decode_script(name: &str, bytes: Vec<u8>) -> Result<Rc<Source>, Diagnostic> {
    FileKind::Script.check_size(name, bytes.len() as u64)?;
    decode(name, bytes, &[])
}

pub fn decode_input(name: &str, bytes: Vec<u8>) -> Result<Rc<Source>, Diagnostic> {
    FileKind::Input.check_size(name, bytes.len() as u64)?;
    let source = decode(name, bytes, &INVISIBLE)?;
    let what = if is_web_page(&source.text) {
        "a web page"
    } else if is_login_reply(&source.text) {
        "a request to log in"
    } else {
        return Ok(source);
    };
    let first_line = source.text.lines().next().map_or(0, str::len);
    Err(Diagnostic::error(format!("{name} holds {what}, not a puzzle's input"))
        .at(&Span::new(&source, 0..first_line))
        .hint("log in to the puzzle's site, open the input there, and save it as plain text"))
}

fn decode(name: &str, bytes: Vec<u8>, dropped: &[char]) -> Result<Rc<Source>, Diagnostic> {
    if bytes.get(2..).is_some_and(|rest| rest.starts_with(b"ACROSS&DOWN\0")) {
        return Err(Diagnostic::error(format!("{name} is a crossword file"))
            .hint("crosswords also end in .puz; open this one with a crossword program"));
    }
    let mut text = to_text(bytes).map_err(|readable| not_text(name, readable))?;
    if let Some(at) = memchr::memchr(0, text.as_bytes()) {
        text.truncate(at);
        return Err(not_text(name, text));
    }
    if !text.is_ascii() {
        text.retain(|character| !dropped.contains(&character));
    }
    let mut text = normalize(text);
    let (lines_skipped, spaces) = trim_blank_lines(&mut text);
    Ok(Rc::new(Source {
        name: name.to_owned(),
        text,
        lines_skipped,
        spaces_dropped: spaces.into(),
    }))
}

/// The text, or else as much of its start as can be read.
fn to_text(bytes: Vec<u8>) -> Result<String, String> {
    // The playground hands over UTF-8, and does without the large tables of other encodings.
    if cfg!(target_family = "wasm") {
        return String::from_utf8(bytes).map_err(|_| String::new());
    }
    let (text, _, has_errors) = unmarked_encoding(&bytes).decode(&bytes);
    if has_errors {
        return Err(text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().into());
    }
    match text {
        // Plain UTF-8, which may be a gibibyte, is not copied.
        Cow::Borrowed(whole) if whole.len() == bytes.len() => {
            String::from_utf8(bytes).map_err(|_| String::new())
        }
        text => Ok(text.into_owned()),
    }
}

/// For a file with no byte-order mark. In UTF-16, the zero halves of ASCII characters give it away.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    let (sample, _) = bytes[..bytes.len().min(512)].as_chunks::<2>();
    let mostly_ascii = |low: usize| {
        let is_ascii =
            |pair: &&[u8; 2]| pair[1 - low] == 0 && matches!(pair[low], 9..=13 | 32..127);
        2 * sample.iter().filter(is_ascii).count() > sample.len()
    };
    [UTF_16LE, UTF_16BE].into_iter().zip(0..).find(|it| mostly_ascii(it.1)).map_or(UTF_8, |it| it.0)
}

fn not_text(name: &str, readable: String) -> Diagnostic {
    let mut text = normalize(readable);
    let at = text.len();
    text.push(char::REPLACEMENT_CHARACTER);
    let source = Source::new(name, text);
    let span = Span::new(&source, at..source.text.len());
    let (line, _) = span.line_and_column();
    Diagnostic::error(format!("line {line} of {name} holds bytes that are not text"))
        .at(&span)
        .hint("if this is the right file, save it as UTF-8")
}

/// Drops the byte-order mark, and leaves one kind of line break and one kind of space.
pub fn normalize(mut text: String) -> String {
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    if !text.is_ascii() {
        text = text.trim_start_matches('\u{feff}').replace(['\u{a0}', '\u{2007}', '\u{202f}'], " ");
    }
    text
}

/// Gives the number of lines dropped at the start, and the lengths of the dropped lines next to
/// what is left.
fn trim_blank_lines(text: &mut String) -> (usize, [usize; 2]) {
    const BLANK: [char; 3] = [' ', '\t', '\n'];
    let last = text.trim_end_matches(BLANK).len();
    let end =
        if last == 0 { 0 } else { text[last..].find('\n').map_or(text.len(), |at| last + at) };
    let after = text[end..].lines().nth(1).map_or(0, str::len);
    text.truncate(end);
    let first = text.len() - text.trim_start_matches(BLANK).len();
    let start = text[..first].rfind('\n').map_or(0, |at| at + 1);
    let before = text[..start].lines().next_back().map_or(0, str::len);
    (text.drain(..start).filter(|&character| character == '\n').count(), [before, after])
}

/// Some puzzles are about tags, so only what a browser or a server would write counts.
fn is_web_page(text: &str) -> bool {
    let text = text.trim_start();
    if !text.starts_with('<') {
        return false;
    }
    let start = text[..text.floor_char_boundary(2048)].to_ascii_lowercase();
    start.starts_with("<!doctype html")
        || start.starts_with("<html")
            && (start.contains("<head") || start.contains("<body"))
            && text[text.floor_char_boundary(text.len().saturating_sub(2048))..]
                .to_ascii_lowercase()
                .contains("</html>")
}

fn is_login_reply(text: &str) -> bool {
    if text.len() > 200 || text.contains('\n') {
        return false;
    }
    let reply = text.to_ascii_lowercase();
    reply.contains("please log in") && reply.contains("input")
}

/// `text` with the encoding, byte-order mark and line ends of the file that held `saved`.
pub fn encode_like(saved: &[u8], text: &str) -> Vec<u8> {
    let (written, encoding, _) = unmarked_encoding(saved).decode(saved);
    let mark = if Encoding::for_bom(saved).is_some() { "\u{feff}" } else { "" };
    let text = format!("{mark}{}", text.replace('\n', line_end(&written)));
    if encoding == UTF_8 {
        return text.into_bytes();
    }
    let bytes = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
    text.encode_utf16().flat_map(bytes).collect()
}

/// How the first line of `text` ends.
pub fn line_end(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}
