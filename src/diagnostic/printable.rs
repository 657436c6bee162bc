//! Keeps a script's or an input's text from steering the terminal.

use std::borrow::Cow;

/// `text` with a visible stand-in for each control or invisible character. Line breaks and tabs
/// stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_hidden) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        push_printable(&mut shown, character);
    }
    Cow::Owned(shown)
}

pub(super) fn push_printable(shown: &mut String, character: char) {
    match character {
        _ if !is_hidden(character) => shown.push(character),
        // Unicode has a picture, one column wide, for each ASCII control.
        '\0'..='\x1f' => shown.extend(char::from_u32(0x2400 + u32::from(character))),
        '\x7f' => shown.push('␡'),
        _ => shown.extend(character.escape_unicode()),
    }
}

fn is_hidden(character: char) -> bool {
    match character {
        '\n' | '\t' => false,
        // Marks that change the direction of text, break its lines or take no room.
        '\u{ad}'
        | '\u{61c}'
        | '\u{200b}'
        | '\u{200e}'
        | '\u{200f}'
        | '\u{feff}'
        | '\u{2028}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}' => true,
        _ => character.is_control(),
    }
}
