//! Reading the ints that texts spell.

use std::ops::Range;

use crate::engine::number::is_minus;
use crate::library::framework::{
    Arg, BOOL, Blamed, Builtin, Gives, INT, OneOf, Quick, TEXT, builtin, parameter,
};
use crate::runtime::limits::poll;
use crate::value::arithmetic::spelt;
use crate::value::{Fault, Result, Value, unknown};

pub static BUILTINS: &[Builtin] = &[
    builtin!("ints(text)", ints)
        .doc(
            "Every int in the text. `-`, or a typeset `−` or `–`, is a sign unless a letter or \
            digit stands before it.",
        )
        .example(r#""2-4, x=-5".ints()"#, "[2, 4, -5]"),
    builtin!("int(x, base = 10)", int)
        .quick(Quick::One(quick_int))
        .doc(
            "The int that a text spells, spaces around it ignored; 1 or 0 for a bool. `base` is \
            from 2 to 36.",
        )
        .example(r#"[" -12 ".int(), "ff".int(base: 16), int(true)]"#, "[-12, 255, 1]"),
];

/// So many decimal digits always fit an `i64`.
const SMALL_DIGITS: usize = 18;

#[inline]
fn small_decimal(digits: &[u8]) -> i64 {
    digits.iter().fold(0, |n, digit| n * 10 + i64::from(digit - b'0'))
}

fn ints(Arg { value: text, slot }: Arg<&str>) -> Result<Vec<Value>> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    let mut end = 0;
    while let Some(skipped) = bytes[end..].iter().position(u8::is_ascii_digit) {
        poll()?;
        let start = end + skipped;
        end = start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let negative = text[..start]
            .strip_suffix(is_minus)
            .is_some_and(|before| !before.ends_with(char::is_alphanumeric));
        found.push(if end - start <= SMALL_DIGITS {
            let n = small_decimal(&bytes[start..end]);
            Value::Int(if negative { -n } else { n })
        } else {
            let n = spelt(&text[start..end], 10).blame(slot)?;
            if negative { -&n } else { n }.into()
        });
    }
    Ok(found)
}

fn quick_int(x: &Value) -> Option<Value> {
    let (sign, digits) = match x.as_str().map(str::as_bytes) {
        Some([b'-', digits @ ..]) => (-1, digits),
        Some(digits) => (1, digits),
        None => return x.as_bool().map(|truth| Value::Int(truth.into())),
    };
    ((1..=SMALL_DIGITS).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit))
        .then(|| Value::Int(sign * small_decimal(digits)))
}

struct Radix(u32);

parameter!(Radix: INT, "a base from 2 to 36", |value| match *value {
    Value::Int(base @ 2..=36) => Some(Radix(base as u32)),
    _ => None,
});

fn int(x: OneOf<{ TEXT | BOOL | INT }>, base: Option<Radix>) -> Result<Gives<INT>> {
    x.read(|x| int_of(x, base.map_or(10, |Radix(base)| base))).map(Gives)
}

fn int_of(x: &Value, base: u32) -> Result<Value> {
    let wrong = || Fault::expected("a text or a bool", x);
    match x {
        _ if x.is_text() => read_int(x, base),
        Value::Linear(_) | Value::Unknown(_) => unknown::as_int(x, &|known| int_of(known, base)),
        _ if base != 10 => {
            Err(Fault::expected("a text to read in this base", x).hint(cure_in_base(x, base)))
        }
        Value::Int(_) | Value::Big(_) => Ok(x.clone()),
        Value::True => Ok(Value::Int(1)),
        Value::False => Ok(Value::Int(0)),
        Value::Rat(_) => Err(wrong().hint("`floor`, `ceil` and `round` make an int of a rat")),
        Value::List(_) => {
            Err(wrong()
                .hint("`xs.map(int)` reads each item, and `xs.join().int()` all as one number"))
        }
        _ => Err(wrong()),
    }
}

#[cold]
fn cure_in_base(value: &Value, base: u32) -> String {
    match value.as_seq() {
        // Joined, a digit past 9 would be read as two.
        Some(digits) if base > 10 && digits.iter().all(Value::is_number) => {
            format!("`xs.from_digits({base})` makes one number of the digits")
        }
        Some(_) => format!("`xs.join().int({base})` reads the items as the digits of one number"),
        None => "`n.digits(base)` writes a number in another base".into(),
    }
}

fn read_int(value: &Value, base: u32) -> Result<Value> {
    let whole = value.as_str().unwrap_or_default();
    let text = whole.trim();
    let unsigned = text.strip_prefix(|c| c == '+' || is_minus(c)).unwrap_or(text);
    let digits = match (base, unsigned.as_bytes()) {
        (16, [b'0', b'x' | b'X', _, ..])
        | (8, [b'0', b'o' | b'O', _, ..])
        | (2, [b'0', b'b' | b'B', _, ..]) => &unsigned[2..],
        _ => unsigned,
    };
    let stray = match digits.char_indices().find(|(_, c)| !c.is_digit(base)) {
        Some((at, c)) => {
            let at = whole.trim_end().len() - digits.len() + at;
            at..at + c.len_utf8()
        }
        None if digits.is_empty() => 0..whole.len(),
        None => {
            let n = spelt(digits, base)?;
            return Ok(if text.starts_with(is_minus) { -&n } else { n }.into());
        }
    };
    Err(no_int(value, base, stray))
}

#[cold]
fn no_int(value: &Value, base: u32, stray: Range<usize>) -> Fault {
    let text = value.as_str().unwrap_or_default().trim();
    let in_base = if base == 10 { String::new() } else { format!(" in base {base}") };
    let mut fault = Fault::new(format!("the text {value:?} does not spell an int{in_base}"));
    if let Some(origin) = value.origin() {
        fault = fault.in_data(&origin.part(stray), "expected a digit here");
    }
    if text.is_empty() {
        fault.hint("it is blank; `.words()` and `.ints()` give no blank pieces")
    } else if base == 10 && text.contains('.') && text.parse::<f64>().is_ok() {
        fault.hint("`.parse()` reads a decimal fraction exactly")
    } else if base == 10 && text.contains(|c: char| c.is_ascii_digit()) {
        fault.hint("`.ints()` finds every int in a text")
    } else {
        fault
    }
}
