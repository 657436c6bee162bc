//! Changing a text, in place where nothing else holds it.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use super::{Body, LONG, Short, Text, count_chars};
use crate::value::Value;

impl Text {
    /// The last part of a text that is gone takes over its bytes, and characters become bytes again.
    fn take_over(&mut self) {
        if let Body::Chars(both) = &mut self.body {
            self.body = Body::Owned(both.1.take().unwrap_or_else(|| both.0.iter().collect()));
        }
        if let Body::Part(whole, start, end) = &mut self.body
            && let Some(Text { body: Body::Owned(bytes), .. }) = Rc::get_mut(whole)
        {
            bytes.truncate(*end as usize);
            bytes.drain(..*start as usize);
            self.body = Body::Owned(std::mem::take(bytes));
        }
    }

    /// Replaces one character, if it has or should have a place of the same size for each.
    fn set_char(&mut self, index: usize, with: char) -> bool {
        match &mut self.body {
            Body::Chars(both) if both.1.get().is_none() => both.0[index] = with,
            Body::Owned(_)
                if self.index.get().is_some_and(|it| it.has_moved_often()) && self.chars > LONG =>
            {
                self.body =
                    Body::Chars(Box::new((self.as_str().chars().collect(), OnceCell::new())));
                self.index.take();
                return self.set_char(index, with);
            }
            _ => return false,
        }
        self.fingerprint.set(0);
        true
    }
}

impl Value {
    /// The text, if nothing else holds it or its bytes.
    fn unshared_text(&mut self) -> Option<&mut Text> {
        let Value::Text(text) = self else { return None };
        let text = Rc::get_mut(text)?;
        text.take_over();
        Some(text)
    }

    /// This text with `with` for the characters at `range`, which must lie within it. It is changed
    /// in place if nothing else holds it.
    pub fn replaced(mut self, range: Range<usize>, with: &str) -> Value {
        if let (Value::Text(text), 1, Some(char)) = (&mut self, range.len(), with.parse().ok())
            && Rc::get_mut(text).is_some_and(|text| text.set_char(range.start, char))
        {
            return self;
        }
        let bytes = self.bytes_of(&range);
        if let Some(Text { body: Body::Owned(own), chars, fingerprint, index }) =
            self.unshared_text()
            && own.len() - bytes.len() + with.len() > Short::CAPACITY
        {
            let added = count_chars(with);
            if let Some(index) = index.get_mut() {
                let shift = with.len() as isize - bytes.len() as isize;
                index.note_change(bytes.start, (added == 1 && range.len() == 1).then_some(shift));
            }
            own.replace_range(bytes, with);
            *chars = *chars - range.len() + added;
            fingerprint.set(0);
            return self;
        }
        let whole = self.as_str().unwrap_or_default();
        [&whole[..bytes.start], with, &whole[bytes.end..]].concat().into()
    }

    /// This text with `tail` after it, grown in place if nothing else holds it.
    pub fn appended(mut self, tail: &str) -> Value {
        if let Some(Text { body: Body::Owned(head), chars, fingerprint, .. }) = self.unshared_text()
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
