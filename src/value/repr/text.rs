//! Texts. A short one lives inside the value; one cut from a file remembers its place there.

use std::cell::Cell;
use std::hash::Hasher;
use std::ops::Range;
use std::rc::Rc;

use crate::diagnostic::Span;
use crate::value::Value;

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

    #[inline(always)]
    pub fn checked(text: &str) -> Option<Short> {
        (text.len() <= Short::CAPACITY).then(|| Short::pack(text.as_bytes()))
    }

    #[inline(always)]
    #[expect(unsafe_code, reason = "validating here again doubles the cost of reading a character")]
    pub fn as_str(&self) -> &str {
        let len = (u64::from_le(self.0) >> 56 & 7) as usize;
        // SAFETY: `pack` is only given whole characters, and put these `len` bytes at the start
        // of the word.
        unsafe {
            let bytes = std::slice::from_raw_parts((&raw const self.0).cast::<u8>(), len);
            std::str::from_utf8_unchecked(bytes)
        }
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
    /// Most of an owned text, which saves a copy when a script eats a text from one end.
    Part(Rc<Text>, u32, u32),
}

pub struct Text {
    body: Body,
    chars: usize,
    /// See `Text::fingerprint`; 0 until asked for.
    fingerprint: Cell<u64>,
    /// The last character looked up and its byte, so that stepping through non-ASCII is quick.
    cursor: Cell<(u32, u32)>,
}

impl Text {
    fn value(body: Body, chars: usize) -> Value {
        Value::Text(Rc::new(Text {
            body,
            chars,
            fingerprint: Cell::new(0),
            cursor: Cell::default(),
        }))
    }

    #[inline(always)]
    pub fn as_str(&self) -> &str {
        match &self.body {
            Body::Owned(text) => text,
            Body::Piece(span) => span.text(),
            Body::Part(whole, start, end) => match &whole.body {
                Body::Owned(text) => &text[*start as usize..*end as usize],
                Body::Piece(_) | Body::Part(..) => unreachable!("a part is cut from an owned text"),
            },
        }
    }

    /// Quicker than `as_str`, which checks that its ends fall between characters.
    #[inline(always)]
    fn as_bytes(&self) -> &[u8] {
        match &self.body {
            Body::Owned(text) => text.as_bytes(),
            Body::Piece(span) => span.source.text.as_bytes().get(span.range()).unwrap_or_default(),
            Body::Part(whole, start, end) => match &whole.body {
                Body::Owned(text) => {
                    text.as_bytes().get(*start as usize..*end as usize).unwrap_or_default()
                }
                Body::Piece(_) | Body::Part(..) => &[],
            },
        }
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
        if text.len() == self.chars {
            return index;
        }
        let (known, byte) = self.cursor.get();
        let starts = [(0, 0), (known as usize, byte as usize), (self.chars, text.len())];
        let (from, byte) =
            starts.into_iter().min_by_key(|(at, _)| at.abs_diff(index)).unwrap_or((0, 0));
        let byte = if index >= from {
            byte + nth_boundary(&text[byte..], index - from)
        } else {
            text[..byte].char_indices().nth_back(from - index - 1).map_or(0, |(at, _)| at)
        };
        if let Ok(byte) = u32::try_from(byte)
            && index < self.chars
        {
            self.cursor.set((index as u32, byte));
        }
        byte
    }
}

fn nth_boundary(text: &str, n: usize) -> usize {
    text.char_indices().nth(n).map_or(text.len(), |(at, _)| at)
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
    pub fn origin(&self) -> Option<&Span> {
        match self {
            Value::Text(text) if let Body::Piece(span) = &text.body => Some(span),
            _ => None,
        }
    }

    /// A piece of this text that keeps its origin. `part` must be a slice of `self.as_str()`.
    #[inline]
    pub fn piece(&self, part: &str) -> Value {
        let Value::Text(text) = self else { return part.into() };
        let whole = text.as_str();
        let start = part.as_ptr().addr().wrapping_sub(whole.as_ptr().addr());
        if start > whole.len() || part.len() > whole.len() - start {
            return part.into();
        }
        let chars = || if whole.len() == text.chars { part.len() } else { count_chars(part) };
        let (owner, start) = match &text.body {
            Body::Piece(span) => {
                return Text::value(Body::Piece(span.part(start..start + part.len())), chars());
            }
            Body::Owned(_) => (text, start),
            Body::Part(owner, offset, _) => (owner, *offset as usize + start),
        };
        match u32::try_from(start + part.len()) {
            Ok(end) if Short::checked(part).is_none() && part.len() > owner.as_str().len() / 2 => {
                Text::value(Body::Part(Rc::clone(owner), start as u32, end), chars())
            }
            _ => part.into(),
        }
    }

    /// The characters of a text at `range`, which must lie within it.
    pub fn substring(&self, range: Range<usize>) -> Value {
        let whole = self.as_str().unwrap_or_default();
        if self.char_count() == Some(whole.len()) {
            return self.piece(&whole[range]);
        }
        let byte_of = |index| match self {
            Value::Text(text) => text.byte_of(index),
            _ => nth_boundary(whole, index),
        };
        self.piece(&whole[byte_of(range.start)..byte_of(range.end)])
    }

    /// `char_at` for the usual case, a text that is all ASCII.
    #[inline(always)]
    pub fn ascii_at(&self, index: usize) -> Option<Value> {
        let (bytes, chars) = (self.as_bytes()?, self.char_count()?);
        (bytes.len() == chars).then_some(char::from(bytes.get(index)? & 0x7f).into())
    }

    /// The character of a text at `index`.
    #[inline]
    pub fn char_at(&self, index: usize) -> Option<Value> {
        let c = match self {
            Value::Text(text) if index < text.chars => {
                text.as_str()[text.byte_of(index)..].chars().next()?
            }
            Value::Short(short) => short.as_str().chars().nth(index)?,
            _ => return None,
        };
        Some(c.into())
    }

    /// This text with `tail` after it, grown in place if nothing else holds it.
    pub fn appended(mut self, tail: &str) -> Value {
        if let Value::Text(text) = &mut self
            && let Some(Text { body: Body::Owned(head), chars, fingerprint, .. }) =
                Rc::get_mut(text)
        {
            head.push_str(tail);
            *chars += count_chars(tail);
            fingerprint.set(0);
            return self;
        }
        let head = self.as_str().unwrap_or_default();
        let len = head.len() + tail.len();
        if len <= Short::CAPACITY {
            let mut bytes = [0; Short::CAPACITY];
            head.bytes().chain(tail.bytes()).zip(&mut bytes).for_each(|(byte, to)| *to = byte);
            return Value::Short(Short::pack(&bytes[..len]));
        }
        let mut joined = String::with_capacity(len);
        joined.push_str(head);
        joined.push_str(tail);
        joined.into()
    }
}
