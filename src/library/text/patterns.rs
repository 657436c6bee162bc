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

fn is_digit(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_letter(text: &str) -> bool {
    !text.is_empty() && text.chars().all(char::is_alphabetic)
}
