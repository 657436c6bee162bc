//! Cutting a text into pieces, which keep their place in the input.

use crate::library::framework::{
    Arg, Builtin, Gives, Iterated, Produced, TEXT, Text, builtin, gather,
};
use crate::value::{Result, Value};

pub static BUILTINS: &[Builtin] = &[
    builtin!("lines(text)", |it: Text| pieces(it, lines(it.text)))
        .doc(
            "Its lines, blank ones included; `[]` for an empty text. A final line break adds no \
            line.",
        )
        .example(r#""a\n\nb\n".lines()"#, r#"["a", "", "b"]"#),
    builtin!("blocks(text)", |it: Text| pieces(it, blocks(it.text)))
        .doc("The pieces between runs of blank lines.")
        .example(r#""a\nb\n\n\nc".blocks()"#, r#"["a\nb", "c"]"#),
    builtin!("words(text)", |it: Text| pieces(it, it.text.split_whitespace()))
        .doc("The pieces between runs of white space.")
        .example(r#"" move  3 up\n".words()"#, r#"["move", "3", "up"]"#),
    builtin!("chars(text)", chars)
        .doc("The list of its characters.")
        .example(r#""héy".chars()"#, r#"["h", "é", "y"]"#),
    builtin!("split(text, sep)", split)
        .doc("The pieces between each `sep`, empty ones included.")
        .example(r#""a,b,,c".split(",")"#, r#"["a", "b", "", "c"]"#),
    builtin!("trim(text)", trim)
        .doc("The text without the white space at its ends.")
        .example(r#"["  a b\n".trim()]"#, r#"["a b"]"#),
];

fn pieces<'a>(whole: Text, parts: impl Iterator<Item = &'a str>) -> Result<Vec<Value>> {
    gather(0, parts.map(|part| whole.value.piece(part)))
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    between(text.strip_suffix('\n').unwrap_or(text), b'\n')
        .skip(usize::from(text.is_empty()))
        .map(|line| line.strip_suffix('\r').unwrap_or(line))
}

/// `str::split` on an ASCII byte, but quicker.
fn between(text: &str, separator: u8) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = memchr::memchr_iter(separator, text.as_bytes()).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

fn blocks(text: &str) -> impl Iterator<Item = &str> {
    let is_filled = |line: &&str| {
        line.bytes().next().is_some_and(|byte| byte.is_ascii_graphic())
            || !line.trim_start().is_empty()
    };
    let offset = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
    let mut lines = lines(text);
    std::iter::from_fn(move || {
        let first = lines.find(is_filled)?;
        let last = lines.by_ref().take_while(is_filled).last().unwrap_or(first);
        Some(&text[offset(first)..offset(last) + last.len()])
    })
}

fn chars(Text { text, value }: Text, Iterated(is_iterated): Iterated) -> Result<Produced> {
    if is_iterated {
        return value.items().map(Produced::Items);
    }
    let all = gather(value.char_count().unwrap_or(0), text.chars().map(Value::from))?;
    Ok(Produced::Value(all.into()))
}

fn split(whole: Text, sep: Arg<&str>) -> Result<Vec<Value>> {
    match sep.as_bytes() {
        [] => Err(sep
            .fault("a text cannot be split at an empty separator")
            .hint("`.chars()` gives its characters")),
        &[byte] => pieces(whole, between(whole.text, byte)),
        _ => pieces(whole, whole.text.split(*sep)),
    }
}

fn trim(Text { text, value }: Text) -> Gives<TEXT> {
    let trimmed = text.trim();
    Gives(if trimmed.len() == text.len() { value.clone() } else { value.piece(trimmed) })
}
