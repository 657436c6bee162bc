//! Asking what a text holds.

use std::cell::RefCell;
use std::rc::Rc;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::library::framework::args::Blamed;
use crate::library::framework::gather::gather;
use crate::library::{Args, Builtin, Quick};
use crate::value::{Fault, Result, Value};

pub static BUILTINS: &[Builtin] = &[
    Builtin::plain("starts_with(text, prefix)", |args| {
        Ok(args.text(0)?.starts_with(args.text(1)?).into())
    })
    .quick(Quick::Two(|text, prefix| Some(text.as_str()?.starts_with(prefix.as_str()?).into())))
    .doc("Whether the text begins with `prefix`.")
    .example(r#""turn on".starts_with("turn")"#, "true"),
    Builtin::plain("ends_with(text, suffix)", |args| {
        Ok(args.text(0)?.ends_with(args.text(1)?).into())
    })
    .quick(Quick::Two(|text, suffix| Some(text.as_str()?.ends_with(suffix.as_str()?).into())))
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
    Builtin::plain("matches(text, regex)", matches)
        .doc(
            "Every match of a regular expression, without overlaps: its text, or with groups a \
            tuple of them, with `none` for one that took no part. The syntax is that of Rust's \
            `regex` crate, which has no look-around and no backreferences.",
        )
        .example(r#""a=1, b=22".matches(r"(\w)=(\d+)")"#, r#"[("a", "1"), ("b", "22")]"#),
];

fn is_digit(text: &str) -> Value {
    (!text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())).into()
}

fn is_letter(text: &str) -> Value {
    (!text.is_empty() && text.chars().all(char::is_alphabetic)).into()
}

fn matches(args: &mut Args) -> Result<Value> {
    let (text, regex) = (args.text(0)?, compiled(args.text(1)?).blame(1)?);
    let piece = |found: regex::Match| args[0].piece(found.as_str());
    if regex.captures_len() == 1 {
        return gather(0, regex.find_iter(text).map(piece));
    }
    let groups = |found: regex::Captures| {
        Value::tuple(found.iter().skip(1).map(|group| group.map(piece).into()))
    };
    gather(0, regex.captures_iter(text).map(groups))
}

/// Compiling takes far longer than matching a line, so recent expressions are kept.
fn compiled(pattern: &str) -> Result<Rc<Regex>> {
    const KEPT: usize = 64;
    thread_local! {
        static CACHE: RefCell<FxHashMap<Box<str>, Rc<Regex>>> = RefCell::default();
    }
    CACHE.with_borrow_mut(|cache| {
        if let Some(regex) = cache.get(pattern) {
            return Ok(Rc::clone(regex));
        }
        let regex = Rc::new(Regex::new(pattern).map_err(|error| unreadable(&error))?);
        if cache.len() == KEPT {
            cache.clear();
        }
        cache.insert(pattern.into(), Rc::clone(&regex));
        Ok(regex)
    })
}

fn unreadable(error: &regex::Error) -> Fault {
    let regex::Error::Syntax(report) = error else {
        return Fault::new("this regular expression is too large");
    };
    // The report is a heading, the pattern with a mark under it, and the reason.
    let (drawing, reason) = report.rsplit_once("\nerror: ").unwrap_or(("", report));
    let fault = Fault::new(format!("this is no regular expression: {reason}"));
    match drawing.split_once('\n') {
        Some((_, marked)) if marked.len() < 200 => fault.detail(marked),
        _ => fault,
    }
}
