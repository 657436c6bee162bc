//! Asking what a text holds.

use crate::library::{Builtin, Quick};
use crate::value::Value;

pub static BUILTINS: &[Builtin] = &[
    Builtin::plain("starts_with(text, prefix)", |args| {
        Ok(args.text(0)?.starts_with(args.text(1)?).into())
    })
    .quick(Quick::Two(|text, prefix| {
        let (text, prefix) = (text.as_bytes()?, prefix.as_bytes()?);
        // Most tests fail at once, which is quicker to see than to call `memcmp`.
        let may_fit = prefix.is_empty() || text.first() == prefix.first();
        Some((may_fit && text.starts_with(prefix)).into())
    }))
    .doc("Whether the text begins with `prefix`.")
    .example(r#""turn on".starts_with("turn")"#, "true"),
    Builtin::plain("ends_with(text, suffix)", |args| {
        Ok(args.text(0)?.ends_with(args.text(1)?).into())
    })
    .quick(Quick::Two(|text, suffix| Some(text.as_bytes()?.ends_with(suffix.as_bytes()?).into())))
    .doc("Whether the text ends with `suffix`.")
    .example(r#""183cm".ends_with("in")"#, "false"),
    Builtin::plain("is_digit(text)", |args| Ok(is_digit(args.text(0)?)))
        .quick(Quick::One(|text| text.as_str().map(is_digit)))
        .doc("Whether the text is one or more of the digits 0 to 9, and nothing else.")
        .example(r#"["7", "42", "-1", ""].map(is_digit)"#, "[true, true, false, false]"),
    Builtin::plain("is_letter(text)", |args| Ok(is_letter(args.text(0)?)))
        .quick(Quick::One(|text| text.as_str().map(is_letter)))
        .doc("Whether the text is one or more letters of any alphabet, and nothing else.")
        .example(r#"["é", "abc", "a1", ""].map(is_letter)"#, "[true, true, false, false]"),
];

fn is_digit(text: &str) -> Value {
    (!text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())).into()
}

fn is_letter(text: &str) -> Value {
    (!text.is_empty() && text.chars().all(char::is_alphabetic)).into()
}
