//! Making texts from other values and other texts.

use rustc_hash::FxHashMap;

use super::patterns::places;
use crate::library::framework::{
    Arg, Builtin, Gives, INT, OneOf, Quick, Stream, TEXT, Text, Whole, builtin,
};
use crate::runtime::limits::{afford, poll};
use crate::value::print::{display, write_display};
use crate::value::{Result, Value};

pub static BUILTINS: &[Builtin] = &[
    builtin!("str(x)", str)
        .quick(Quick::One(|x| match *x {
            Value::Int(n) => Some(itoa::Buffer::new().format(n).into()),
            _ => None,
        }))
        .doc("The value as `print` writes it.")
        .example(r#"str(12) + str((3, "a"))"#, r#"12(3, "a")"#),
    builtin!(r#"join(items, sep = "")"#, join)
        .doc("The items as `print` writes them, with `sep` between them.")
        .example(r#"[1, 2, 3].join("-")"#, "1-2-3"),
    builtin!("upper(text)", |text: &str| recased(text, str::to_ascii_uppercase, str::to_uppercase))
        .quick(Quick::One(|text| recased_letter(text, char::to_ascii_uppercase)))
        .doc("The text in uppercase letters.")
        .example(r#""Día 1".upper()"#, "DÍA 1"),
    builtin!("lower(text)", |text: &str| recased(text, str::to_ascii_lowercase, str::to_lowercase))
        .quick(Quick::One(|text| recased_letter(text, char::to_ascii_lowercase)))
        .doc("The text in lowercase letters.")
        .example(r#""Día 1".lower()"#, "día 1"),
    builtin!("replace(text, old, new)", replace)
        .doc("The text with `new` in place of every `old`.")
        .example(r#""a-b-c".replace("-", "+")"#, "a+b+c"),
    builtin!("translate(text, from, to)", translate)
        .doc(
            "The text with each character of `from` replaced by the one at its place in `to`, \
            which must be as long.",
        )
        .example(r#""FBBF".translate("FB", "01")"#, "0110"),
    builtin!("letters", || "abcdefghijklmnopqrstuvwxyz")
        .doc("The lowercase letters from a to z, as one text.")
        .example("letters[..3].upper()", "ABC"),
    builtin!(r#"pad_left(text, width, fill = " ")"#, pad_left)
        .doc("The text with the character `fill` before it, often enough to be `width` long.")
        .example(r#""101".pad_left(8, "0")"#, "00000101"),
    builtin!("ord(char)", code_of)
        .quick(Quick::One(|char| Some(code_of(char.as_char()?).into())))
        .doc("A character's Unicode code point.")
        .example(r#"ord("c") - ord("a")"#, "2"),
    builtin!("chr(code)", chr)
        .quick(Quick::One(character))
        .doc("The character with this Unicode code point.")
        .example(r#"chr(ord("a") + 2)"#, "c"),
];

fn str(x: Value) -> Result<Gives<TEXT>> {
    Ok(Gives(if x.is_text() { x } else { display(&x)?.into() }))
}

fn join(mut items: Stream, sep: Option<OneOf<TEXT>>) -> Result<String> {
    let separator = match &sep {
        None => "",
        Some(sep) => sep.value.as_str().ok_or_else(|| {
            let fault = sep.wrong("a text to put between the items");
            let hint = format!("the items come first: `xs.join({:?})`", items.value);
            if items.value.is_text() { fault.hint(hint) } else { fault }
        })?,
    };
    if !items.value.is_narrow()
        && let Some(texts) = items.value.stored_items()
        && let Some(size) = joined_size(texts, separator)
    {
        afford::<u8>(size)?;
        return join_texts(texts, sep.map(|sep| &*sep.value), size);
    }
    if !items.value.is_lazy()
        && let Some(len) = items.value.items().ok().and_then(|items| items.total())
    {
        afford::<u8>(len.saturating_mul(separator.len().max(1)))?;
    }
    let (mut joined, mut before) = (String::new(), None);
    let between = sep.as_ref().map(|sep| &*sep.value);
    items.each(|_, item| {
        if let Some(before) = std::mem::replace(&mut before, between) {
            write_display(before, &mut joined)?;
        }
        write_display(&item, &mut joined)?;
        item.discard();
        Ok(())
    })?;
    Ok(joined)
}

/// How many bytes joining the items takes, if they are all texts.
fn joined_size(items: &[Value], separator: &str) -> Option<usize> {
    let separators = separator.len().saturating_mul(items.len().saturating_sub(1));
    items.iter().try_fold(separators, |size, item| Some(size.saturating_add(item.as_str()?.len())))
}

fn join_texts(texts: &[Value], between: Option<&Value>, size: usize) -> Result<String> {
    // A short text is written as a whole word.
    let (mut joined, mut before) = (String::with_capacity(size + size_of::<u64>()), None);
    for text in texts {
        if let Some(before) = std::mem::replace(&mut before, between) {
            write_display(before, &mut joined)?;
        }
        write_display(text, &mut joined)?;
    }
    Ok(joined)
}

/// `push_str`, without its call to copy memory for what is most often one character or none.
#[inline(always)]
fn append(text: &mut String, more: &str) {
    match *more.as_bytes() {
        [] => {}
        [byte @ ..0x80] => text.push(char::from(byte)),
        _ => text.push_str(more),
    }
}

fn recased(text: &str, of_ascii: fn(&str) -> String, of_any: fn(&str) -> String) -> Result<String> {
    afford::<u8>(text.len())?;
    Ok(if text.is_ascii() { of_ascii(text) } else { of_any(text) })
}

#[inline(always)]
fn recased_letter(text: &Value, recase: fn(&char) -> char) -> Option<Value> {
    text.as_char().filter(char::is_ascii).map(|letter| recase(&letter).into())
}

fn replace(text: &str, old: &str, new: &str) -> Result<String> {
    let size = |count: usize| {
        count.saturating_mul(new.len().saturating_sub(old.len())).saturating_add(text.len())
    };
    // The places are counted only if the worst case would not fit.
    if afford::<u8>(size(text.len() + 1)).is_err() {
        afford::<u8>(size(text.matches(old).count()))?;
    }
    // The standard library swaps one byte for another with vector instructions.
    if old.is_empty() || old.len() == 1 && new.len() == 1 {
        return Ok(text.replace(old, new));
    }
    let (mut replaced, mut copied) = (String::with_capacity(text.len()), 0);
    for at in places(text, old) {
        append(&mut replaced, &text[copied..at]);
        append(&mut replaced, new);
        copied = at + old.len();
    }
    replaced.push_str(&text[copied..]);
    Ok(replaced)
}

fn translate(text: &str, from: Arg<&str>, to: Arg<&str>) -> Result<String> {
    let (old, new) = (from.chars().count(), to.chars().count());
    if old != new {
        let message = format!("this text has the length {new}, but the one before it has {old}");
        return Err(to.fault(message).hint("give one character for each"));
    }
    let (mut ascii, mut others) = ([None; 128], FxHashMap::default());
    for (old, new) in from.chars().zip(to.chars()) {
        let known = match ascii.get_mut(old as usize) {
            Some(known) => known.get_or_insert(new),
            None => others.entry(old).or_insert(new),
        };
        if *known != new {
            let [old, known, new] = [old, *known, new].map(Value::from);
            let message = format!("{old:?} would become both {known:?} and {new:?}");
            return Err(from.fault(message));
        }
    }
    afford::<u8>(text.len())?;
    if from.is_ascii() && to.is_ascii() {
        let mut table: [u8; 256] = std::array::from_fn(|byte| byte as u8);
        from.bytes().zip(to.bytes()).for_each(|(old, new)| table[usize::from(old)] = new);
        let bytes = text.bytes().map(|byte| table[usize::from(byte)]).collect();
        return Ok(String::from_utf8(bytes).unwrap_or_default());
    }
    let mut translated = String::with_capacity(text.len());
    for c in text.chars() {
        poll()?;
        let new = ascii.get(c as usize).copied().unwrap_or_else(|| others.get(&c).copied());
        translated.push(new.unwrap_or(c));
    }
    Ok(translated)
}

fn pad_left(text: Result<Text>, Whole(width): Whole, fill: Option<char>) -> Result<String> {
    let Text { text, value } =
        text.map_err(|fault| fault.hint("`str(x)` makes a text of any value"))?;
    let width = usize::try_from(width.saturated().max(0)).unwrap_or(usize::MAX);
    let fill = fill.unwrap_or(' ');
    let missing = width.saturating_sub(value.char_count().unwrap_or(0));
    afford::<u8>(missing.saturating_mul(fill.len_utf8()).saturating_add(text.len()))?;
    Ok([&fill.encode_utf8(&mut [0; 4]).repeat(missing), text].concat())
}

fn code_of(c: char) -> i64 {
    u32::from(c).into()
}

fn character(code: &Value) -> Option<Value> {
    let &Value::Int(code) = code else { return None };
    char::from_u32(code.try_into().ok()?).map(Value::from)
}

fn chr(code: OneOf<INT>) -> Result<Gives<TEXT>> {
    character(code.value).map(Gives).ok_or_else(|| code.wrong("the Unicode number of a character"))
}
