//! Texts. A short one lives inside the value; one cut from a file remembers its place there.

mod edits;
mod index;

use std::cell::{Cell, OnceCell};
use std::hash::Hasher;
use std::ops::Range;
use std::rc::Rc;

use crate::diagnostic::Span;
use crate::value::Value;
use index::{TextIndex, nth_boundary};

/// So few characters from an end of a text are quicker to count than to look up.
const NEAR: usize = 16;
/// A text up to this long is quicker to read again than to keep notes on.
const LONG: usize = 256;

/// Up to seven bytes of UTF-8 in memory order, then a byte that holds how many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Short(u64);

impl Short {
    const CAPACITY: usize = 7;
    /// Set in the length byte, so that no short text is the word 0.
    const MARK: u64 = 0x40;

    #[inline(always)]
    fn pack(bytes: &[u8]) -> Short {
        let at = |index: usize| u64::from(bytes[index]) << (8 * index);
        // Reads that overlap cover any length without a loop.
        let word = match (bytes.first_chunk(), bytes.last_chunk()) {
            (Some(&first), Some(&last)) => {
                let [first, last] = [first, last].map(|four| u64::from(u32::from_le_bytes(four)));
                first | last << (8 * (bytes.len() - 4))
            }
            _ if bytes.is_empty() => 0,
            _ => at(0) | at(bytes.len() / 2) | at(bytes.len() - 1),
        };
        Short((word | (Short::MARK | bytes.len() as u64) << 56).to_le())
    }

    pub(in crate::value) const fn of_ascii(char: u8) -> Short {
        Short(((char & 0x7f) as u64 | (Short::MARK | 1) << 56).to_le())
    }

    #[inline(always)]
    pub fn checked(text: &str) -> Option<Short> {
        (text.len() <= Short::CAPACITY).then(|| Short::pack(text.as_bytes()))
    }

    #[inline(always)]
    pub fn as_str(&self) -> &str {
        self.bytes::<false>()
    }

    /// With `IS_PADDED`, all of the word.
    #[inline(always)]
    #[expect(unsafe_code, reason = "validating here again doubles the cost of reading a character")]
    fn bytes<const IS_PADDED: bool>(&self) -> &str {
        let len = if IS_PADDED { 8 } else { (u64::from_le(self.0) >> 56 & 7) as usize };
        // SAFETY: `pack` is only given whole characters, and put them at the start of the word.
        // The bytes after them are ASCII.
        unsafe {
            let bytes = std::slice::from_raw_parts((&raw const self.0).cast::<u8>(), len);
            std::str::from_utf8_unchecked(bytes)
        }
    }

    /// Copying a whole word takes no call, unlike copying some of its bytes.
    #[inline(always)]
    pub(in crate::value) fn write(self, out: &mut String) {
        let len = out.len() + self.as_str().len();
        out.push_str(self.bytes::<true>());
        out.truncate(len);
    }

    /// The bytes, less those that go on a character, which start with the bits 10.
    #[inline(always)]
    fn char_count(self) -> usize {
        let continuing = self.0 & !(self.0 << 1) & 0x8080_8080_8080_8080;
        self.as_str().len() - if continuing == 0 { 0 } else { continuing.count_ones() as usize }
    }

    #[inline(always)]
    pub(in crate::value) fn word(self) -> u64 {
        self.0
    }
}

enum Body {
    Owned(String),
    /// Cut from a file.
    Piece(Span),
    /// Much of an owned text, which saves a copy when a script eats a text from one end.
    Part(Rc<Text>, u32, u32),
    /// For a long text whose characters are replaced by wider or narrower ones, which would each
    /// move the rest of it. It is spelt out once something needs its bytes.
    Chars(Box<(Vec<char>, OnceCell<String>)>),
}

pub struct Text {
    body: Body,
    chars: usize,
    /// See `Text::fingerprint`; 0 until asked for.
    fingerprint: Cell<u64>,
    index: OnceCell<Box<TextIndex>>,
}

impl Text {
    fn value(body: Body, chars: usize) -> Value {
        Value::Text(Rc::new(Text {
            body,
            chars,
            fingerprint: Cell::new(0),
            index: OnceCell::new(),
        }))
    }

    #[inline(always)]
    pub fn as_str(&self) -> &str {
        #[inline(never)]
        fn otherwise(text: &Text) -> &str {
            match &text.body {
                Body::Part(whole, start, end) => &whole.as_str()[*start as usize..*end as usize],
                Body::Chars(both) => both.1.get_or_init(|| both.0.iter().collect()),
                Body::Owned(_) | Body::Piece(_) => text.as_str(),
            }
        }
        match &self.body {
            Body::Owned(text) => text,
            Body::Piece(span) => span.text(),
            _ => otherwise(self),
        }
    }

    /// Quicker than `as_str`, which checks that its ends fall between characters.
    #[inline(always)]
    fn stored_bytes(&self) -> Option<&[u8]> {
        match &self.body {
            Body::Owned(text) => Some(text.as_bytes()),
            Body::Piece(span) => span.source.text.as_bytes().get(span.range()),
            Body::Part(whole, start, end) if let Body::Owned(text) = &whole.body => {
                text.as_bytes().get(*start as usize..*end as usize)
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn as_bytes(&self) -> &[u8] {
        self.stored_bytes().unwrap_or_else(|| self.as_str().as_bytes())
    }

    /// Its `Short` form if it has one, and otherwise a hash that is no `Short`.
    #[inline(always)]
    pub(in crate::value) fn fingerprint(&self) -> u64 {
        match self.fingerprint.get() {
            0 => self.take_fingerprint(),
            known => known,
        }
    }

    /// Its `Short` form, if it has one and its fingerprint has been taken.
    #[inline(always)]
    pub(in crate::value) fn known_short(&self) -> Option<Short> {
        let word = self.fingerprint.get();
        (u64::from_le(word) as i64 > 0).then_some(Short(word))
    }

    #[inline(never)]
    fn take_fingerprint(&self) -> u64 {
        let text = self.as_str();
        let word = Short::checked(text).map_or_else(
            || {
                let mut hasher = rustc_hash::FxHasher::default();
                hasher.write(text.as_bytes());
                (hasher.finish() | 1 << 63).to_le()
            },
            Short::word,
        );
        self.fingerprint.set(word);
        word
    }

    #[inline]
    pub(in crate::value) fn is(&self, short: Short) -> bool {
        self.chars <= Short::CAPACITY && self.fingerprint() == short.word()
    }

    #[inline(always)]
    pub(in crate::value) fn same(&self, other: &Text) -> bool {
        self.chars == other.chars
            && match (self.fingerprint.get(), other.fingerprint.get()) {
                (a, b) if a != b && a != 0 && b != 0 => false,
                (a, b) if a == b && a != 0 && u64::from_le(a) >> 63 == 0 => true,
                _ => self.as_str() == other.as_str(),
            }
    }

    /// The byte at which character `index` starts. `index` must be at most the length.
    #[inline]
    fn byte_of(&self, index: usize) -> usize {
        let text = self.as_str();
        match self.chars - index {
            _ if text.len() == self.chars => index,
            _ if index < NEAR => nth_boundary(text, index),
            0 => text.len(),
            after @ ..NEAR => text.char_indices().nth_back(after - 1).map_or(0, |(at, _)| at),
            _ => self.index().byte_of(text, index),
        }
    }

    fn index(&self) -> &TextIndex {
        self.index.get_or_init(Box::default)
    }

    /// How many characters its `part` has, which starts at byte `start`. The shorter of the part
    /// and the rest is read.
    #[inline]
    fn chars_in(&self, part: &str, start: usize) -> usize {
        let whole = self.as_str();
        if whole.len() == self.chars {
            part.len()
        } else if part.len() <= whole.len() / 2 {
            count_chars(part)
        } else {
            self.chars - count_chars(&whole[..start]) - count_chars(&whole[start + part.len()..])
        }
    }
}

#[inline]
fn count_chars(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().count() }
}

impl From<&str> for Value {
    #[inline]
    fn from(text: &str) -> Value {
        match Short::checked(text) {
            Some(short) => Value::Short(short),
            None => Text::value(Body::Owned(text.into()), count_chars(text)),
        }
    }
}

impl From<String> for Value {
    #[inline]
    fn from(text: String) -> Value {
        if let Some(short) = Short::checked(&text) {
            return Value::Short(short);
        }
        let chars = count_chars(&text);
        Text::value(Body::Owned(text), chars)
    }
}

impl From<char> for Value {
    #[inline(always)]
    fn from(c: char) -> Value {
        Value::Short(if c.is_ascii() {
            Short::pack(&[c as u8])
        } else {
            Short::pack(c.encode_utf8(&mut [0; 4]).as_bytes())
        })
    }
}

/// The text at that place in a file.
impl From<Span> for Value {
    fn from(span: Span) -> Value {
        let chars = count_chars(span.text());
        Text::value(Body::Piece(span), chars)
    }
}

impl Value {
    /// A text of these bytes, each less its top bit.
    #[inline]
    #[expect(
        unsafe_code,
        reason = "checking and counting the hex of a hash takes a tenth of `md5`"
    )]
    pub fn from_ascii(bytes: &[u8]) -> Value {
        let ascii: Vec<u8> = bytes.iter().map(|byte| byte & 0x7f).collect();
        // SAFETY: bytes below 128 are UTF-8.
        let text = unsafe { String::from_utf8_unchecked(ascii) };
        Short::checked(&text)
            .map_or_else(|| Text::value(Body::Owned(text), bytes.len()), Value::Short)
    }

    #[inline(always)]
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Value::Short(short) => Some(short.as_str()),
            Value::Text(text) => Some(text.as_str()),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn as_bytes(&self) -> Option<&[u8]> {
        match self {
            Value::Short(short) => Some(short.as_str().as_bytes()),
            Value::Text(text) => Some(text.as_bytes()),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn is_text(&self) -> bool {
        matches!(self, Value::Short(_) | Value::Text(_))
    }

    /// The character of a text of length 1.
    #[inline(always)]
    pub fn as_char(&self) -> Option<char> {
        fn only(text: &str) -> Option<char> {
            let mut chars = text.chars();
            chars.next().filter(|_| chars.next().is_none())
        }
        match self {
            Value::Short(short) if let [byte] = short.as_str().as_bytes() => {
                Some(char::from(*byte))
            }
            _ => only(self.as_str()?),
        }
    }

    /// A text's length in characters.
    #[inline]
    pub fn char_count(&self) -> Option<usize> {
        match self {
            Value::Short(short) => Some(short.char_count()),
            Value::Text(text) => Some(text.chars),
            _ => None,
        }
    }

    /// The place in a file that a text was cut from.
    #[inline]
    pub fn origin(&self) -> Option<&Span> {
        match self {
            Value::Text(text) if let Body::Piece(span) = &text.body => Some(span),
            _ => None,
        }
    }

    /// Whether this is a text with no line break. A long one is read once, for its pieces too.
    #[inline]
    pub fn is_one_line(&self) -> bool {
        match self {
            Value::Text(text) if text.chars > LONG => text.index().is_one_line(text.as_str()),
            _ => self.as_bytes().is_some_and(|bytes| !bytes.contains(&b'\n')),
        }
    }

    /// A piece of this text that keeps its origin. `part` must be a slice of `self.as_str()`.
    #[inline]
    pub fn piece(&self, part: &str) -> Value {
        match Short::checked(part) {
            Some(short) if self.origin().is_none() => Value::Short(short),
            _ => self.piece_with(part, None),
        }
    }

    /// `chars` is the length of `part`, where the caller knows it.
    #[inline]
    fn piece_with(&self, part: &str, chars: Option<usize>) -> Value {
        let Value::Text(text) = self else { return part.into() };
        let whole = text.as_str();
        let start = part.as_ptr().addr().wrapping_sub(whole.as_ptr().addr());
        if start > whole.len() || part.len() > whole.len() - start {
            return part.into();
        }
        let part_of = |owner: &Rc<Text>, start: usize| {
            let end = u32::try_from(start + part.len()).ok()?;
            // A part keeps all of its owner alive, so a small share of it is copied.
            let share = if part.len() > LONG { 32 } else { 2 };
            (part.len() > Short::CAPACITY.max(owner.as_bytes().len() / share))
                .then(|| Body::Part(Rc::clone(owner), start as u32, end))
        };
        let body = match &text.body {
            Body::Piece(span) => Some(Body::Piece(span.part(start..start + part.len()))),
            Body::Owned(_) => part_of(text, start),
            Body::Chars(_) => None,
            Body::Part(owner, offset, _) => part_of(owner, *offset as usize + start),
        };
        let Some(body) = body else { return part.into() };
        let piece = Text::value(body, chars.unwrap_or_else(|| text.chars_in(part, start)));
        if part.len() > LONG
            && let (Some(index), Value::Text(piece)) = (text.index.get(), &piece)
        {
            piece.index().inherit(index, whole, part);
        }
        piece
    }

    /// The characters of a text at `range`, which must lie within it.
    #[inline]
    pub fn substring(&self, range: Range<usize>) -> Value {
        let whole = self.as_str().unwrap_or_default();
        if self.char_count() == Some(whole.len()) {
            return self.piece(&whole[range]);
        }
        self.piece_with(&whole[self.bytes_of(&range)], Some(range.len()))
    }

    fn bytes_of(&self, chars: &Range<usize>) -> Range<usize> {
        let whole = self.as_str().unwrap_or_default();
        let byte_of = |index| match self {
            Value::Text(text) => text.byte_of(index),
            _ => nth_boundary(whole, index),
        };
        let start = byte_of(chars.start);
        match chars.len() {
            len @ ..NEAR => start..start + nth_boundary(&whole[start..], len),
            _ => start..byte_of(chars.end),
        }
    }

    /// `char_at` for the usual case, a text that is all ASCII.
    #[inline(always)]
    pub fn ascii_at(&self, index: usize) -> Option<Value> {
        let byte = match self {
            Value::Short(short)
                if short.0 & 0x8080_8080_8080_8080 == 0 && index < short.as_str().len() =>
            {
                (u64::from_le(short.0) >> (8 * index)) as u8
            }
            Value::Text(text)
                if let Some(bytes) = text.stored_bytes().filter(|it| it.len() == text.chars) =>
            {
                *bytes.get(index)?
            }
            _ => return None,
        };
        Some(Value::Short(Short::of_ascii(byte)))
    }

    /// The character of a text at `index`.
    #[inline]
    pub fn char_at(&self, index: usize) -> Option<Value> {
        let c = match self {
            Value::Text(text) if let Body::Chars(both) = &text.body => *both.0.get(index)?,
            Value::Text(text) if index < text.chars => {
                text.as_str()[text.byte_of(index)..].chars().next()?
            }
            Value::Short(short) => short.as_str().chars().nth(index)?,
            _ => return None,
        };
        Some(c.into())
    }
}
