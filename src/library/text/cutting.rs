//! Cutting a text into pieces, which keep their place in the input.

use crate::library::framework::gather::gather;
use crate::library::{Args, Builtin};
use crate::value::{Fault, Result, Value};

pub static BUILTINS: &[Builtin] = &[
    Builtin::plain("lines(text)", |args| pieces(args, lines(args.text(0)?)))
        .doc(
            "Its lines, blank ones included; `[]` for an empty text. A final line break adds no \
            line.",
        )
        .example(r#""a\n\nb\n".lines()"#, r#"["a", "", "b"]"#),
    Builtin::plain("blocks(text)", |args| pieces(args, blocks(args.text(0)?)))
        .doc("The pieces between runs of blank lines.")
        .example(r#""a\nb\n\n\nc".blocks()"#, r#"["a\nb", "c"]"#),
    Builtin::plain("words(text)", |args| pieces(args, args.text(0)?.split_whitespace()))
        .doc("The pieces between runs of white space.")
        .example(r#"" move  3 up\n".words()"#, r#"["move", "3", "up"]"#),
    Builtin::plain("chars(text)", chars)
        .one_by_one(|args, _| {
            args.text(0)?;
            args.items(0).map(Some)
        })
        .doc("The list of its characters.")
        .example(r#""héy".chars()"#, r#"["h", "é", "y"]"#),
    Builtin::plain("split(text, sep)", split)
        .doc("The pieces between each `sep`, empty ones included.")
        .example(r#""a,b,,c".split(",")"#, r#"["a", "b", "", "c"]"#),
    Builtin::plain("trim(text)", trim)
        .doc("The text without the white space at its ends.")
        .example(r#"["  a b\n".trim()]"#, r#"["a b"]"#),
];

fn pieces<'a>(args: &Args, parts: impl Iterator<Item = &'a str>) -> Result<Value> {
    gather(0, parts.map(|part| args[0].piece(part)))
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
    let is_filled = |line: &&str| !line.trim_start().is_empty();
    let offset = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
    let mut lines = lines(text);
    std::iter::from_fn(move || {
        let first = lines.find(is_filled)?;
        let last = lines.by_ref().take_while(is_filled).last().unwrap_or(first);
        Some(&text[offset(first)..offset(last) + last.len()])
    })
}

fn chars(args: &mut Args) -> Result<Value> {
    gather(args[0].char_count().unwrap_or(0), args.text(0)?.chars().map(Value::from))
}

fn split(args: &mut Args) -> Result<Value> {
    let (text, separator) = (args.text(0)?, args.text(1)?);
    match separator.as_bytes() {
        [] => Err(Fault::new("a text cannot be split at an empty separator")
            .hint("`.chars()` gives its characters")
            .argument(1)),
        &[byte] => pieces(args, between(text, byte)),
        _ => pieces(args, text.split(separator)),
    }
}

fn trim(args: &mut Args) -> Result<Value> {
    let text = args.text(0)?;
    let trimmed = text.trim();
    Ok(if trimmed.len() == text.len() { args.take(0) } else { args[0].piece(trimmed) })
}
