//! Number literals.

use dashu_int::{IBig, UBig};

use super::Built;
use crate::diagnostic::{Diagnostic, Span};
use crate::engine::number::{Num, has_too_many_digits};
use crate::runtime::limits::MAX_NUMBER_BITS;
use crate::syntax::mistakes::quote;

pub fn read_number(span: &Span) -> Built<Num> {
    let written = span.text();
    if let Ok(small) = written.parse::<i64>() {
        return Ok(Num::from(small));
    }
    let (radix, body) = match written.split_at_checked(2) {
        Some(("0x", body)) => (16, body),
        Some(("0b", body)) => (2, body),
        _ => (10, written),
    };
    let (whole, fraction) = body.split_once('.').filter(|_| radix == 10).unwrap_or((body, ""));
    let is_digit = |c: &char| *c != '_';
    let digits: String = whole.chars().chain(fraction.chars()).filter(is_digit).collect();
    if digits.is_empty() || written.ends_with('_') || !digits.chars().all(|c| c.is_digit(radix)) {
        return Err(malformed(span));
    }
    if has_too_many_digits(digits.trim_start_matches('0').len(), radix) {
        return Err(too_large(span));
    }
    let scaled = Num::from(IBig::from_str_radix(&digits, radix).map_err(|_| malformed(span))?);
    let scale = UBig::from(10_u8).pow(fraction.chars().filter(is_digit).count());
    let number = if fraction.is_empty() { scaled } else { &scaled / &IBig::from(scale).into() };
    if number.bits() > MAX_NUMBER_BITS { Err(too_large(span)) } else { Ok(number) }
}

fn too_large(span: &Span) -> Diagnostic {
    Diagnostic::error("this number is past the limit of 2^26 bits").at(span)
}

fn malformed(span: &Span) -> Diagnostic {
    let written = span.text();
    let error = Diagnostic::error(format!("`{}` is not a number", quote(written))).at(span);
    let letters = written.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '_');
    let factor = quote(&written[..written.len() - letters.len()]);
    let after = &span.source.text[span.range().end - letters.len()..];
    if let Some(exponent) = after.strip_prefix(['e', 'E']).and_then(leading_int) {
        let power = format!("10**{}", quote(exponent));
        let form = if factor == "1" { power } else { format!("({factor} * {power})") };
        return error.hint(format!("write `{form}`"));
    }
    if factor != "0" && letters.starts_with(char::is_alphabetic) {
        return error.hint(format!(
            "to multiply, write `{factor} * {}`; a name cannot start with a digit",
            quote(letters)
        ));
    }
    error.hint("numbers are written like `42`, `1_000`, `1.25`, `0xff` and `0b101`")
}

fn leading_int(text: &str) -> Option<&str> {
    let text = text.strip_prefix('+').unwrap_or(text);
    let sign = usize::from(text.starts_with('-'));
    let digits = text[sign..].bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then(|| &text[..sign + digits])
}
