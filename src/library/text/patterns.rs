//! Asking what a text holds.

use crate::library::framework::{Builtin, Quick, builtin};

pub static BUILTINS: &[Builtin] = &[
    builtin!("starts_with(text, prefix)", |text: &str, prefix: &str| text.starts_with(prefix))
        .quick(Quick::Two(|text, prefix| {
            let (text, prefix) = (text.as_bytes()?, prefix.as_bytes()?);
            // Most tests fail at once, which is quicker to see than to call `memcmp`.
            let may_fit = prefix.is_empty() || text.first() == prefix.first();
            Some((may_fit && text.starts_with(prefix)).into())
        }))
        .doc("Whether the text begins with `prefix`.")
        .example(r#""turn on".starts_with("turn")"#, "true"),
    builtin!("ends_with(text, suffix)", |text: &str, suffix: &str| text.ends_with(suffix))
        .quick(Quick::Two(|text, suffix| {
            Some(text.as_bytes()?.ends_with(suffix.as_bytes()?).into())
        }))
        .doc("Whether the text ends with `suffix`.")
        .example(r#""183cm".ends_with("in")"#, "false"),
    builtin!("is_digit(text)", is_digit)
        .quick(Quick::One(|text| Some(is_digit(text.as_str()?).into())))
        .doc("Whether the text is one or more of the digits 0 to 9, and nothing else.")
        .example(r#"["7", "42", "-1", ""].map(is_digit)"#, "[true, true, false, false]"),
    builtin!("is_letter(text)", is_letter)
        .quick(Quick::One(|text| Some(is_letter(text.as_str()?).into())))
        .doc("Whether the text is one or more letters of any alphabet, and nothing else.")
        .example(r#"["é", "abc", "a1", ""].map(is_letter)"#, "[true, true, false, false]"),
];

/// The bytes at which `part`, which must not be empty, starts in the text, without overlaps.
pub fn places<'a>(text: &'a str, part: &'a str) -> impl Iterator<Item = usize> + 'a {
    let (text, part, mut from) = (text.as_bytes(), part.as_bytes(), 0);
    // Preparing a search takes longer than trying each place of a short text.
    let mut finder = (text.len() > 64).then(|| Box::new(memchr::memmem::find_iter(text, part)));
    std::iter::from_fn(move || {
        if let Some(finder) = &mut finder {
            return finder.next();
        }
        let fits = |it: &[u8]| it[0] == part[0] && it.iter().eq(part);
        let at = from + text[from..].windows(part.len()).position(fits)?;
        from = at + part.len();
        Some(at)
    })
}

fn is_digit(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_letter(text: &str) -> bool {
    !text.is_empty() && text.chars().all(char::is_alphabetic)
}
