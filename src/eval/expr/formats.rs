//! Writing a value in the format that its hole asks for.

use crate::engine::number::Num;
use crate::runtime::limits::afford;
use crate::syntax::format::{Format, Notation, Padding};
use crate::value::decimals::with_decimals;
use crate::value::print::display;
use crate::value::{Fault, Result, Value};

pub fn apply(format: Format, value: &Value) -> Result<Value> {
    let mut text = unpadded(format, value)?;
    let missing = (format.width as usize).saturating_sub(text.chars().count());
    if missing > 0 {
        afford::<u8>(text.len().saturating_add(missing.saturating_mul(2)))?;
        let (at, fill) = match format.padding {
            Padding::SpacesBefore => (0, " "),
            Padding::SpacesAfter => (text.len(), " "),
            Padding::Zeros => (usize::from(text.starts_with('-')), "0"),
        };
        text.insert_str(at, &fill.repeat(missing));
    }
    Ok(text.into())
}

fn unpadded(format: Format, value: &Value) -> Result<String> {
    let whole = |purpose| value.as_whole().ok_or_else(|| refused(purpose, value));
    match format.notation {
        Notation::Usual if format.padding == Padding::Zeros => {
            Ok(whole("an int to pad with zeros")?.to_string())
        }
        Notation::Usual => display(value),
        Notation::Base(base) => in_base(&whole("an int to write in this base")?, base),
        Notation::CapitalHex => {
            Ok(in_base(&whole("an int to write in this base")?, 16)?.to_ascii_uppercase())
        }
        Notation::Decimals(places) => match value.as_number() {
            Some(number) => with_decimals(&number, places as usize),
            None => Err(refused("a number to write with decimals", value)),
        },
    }
}

#[cold]
fn refused(wanted: &str, value: &Value) -> Fault {
    let fault = Fault::expected(wanted, value);
    match value {
        Value::Rat(_) => fault.hint("`round(x)` makes an int, and `{x:.2}` writes two decimals"),
        _ if value.is_text() => {
            fault.hint("`int(…)` reads the number in a text, and `pad_left` pads the text itself")
        }
        _ => fault,
    }
}

fn in_base(n: &Num, base: u8) -> Result<String> {
    afford::<u8>(n.bits())?;
    Ok(n.as_big().in_radix(base).to_string())
}

#[cfg(test)]
mod tests {
    use proptest::proptest;

    use super::{Format, apply};
    use crate::engine::number::Num;
    use crate::engine::seeded;

    fn written(format: &str, number: Num) -> String {
        apply(Format::parse(format).unwrap(), &number.into()).unwrap().as_str().unwrap().into()
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn ints_are_written_as_rust_writes_them(n in proptest::num::i128::ANY, shift in 0..128_u32, width in 1..40_usize) {
            let (n, size) = (n >> shift, (n >> shift).unsigned_abs());
            assert_eq!(written(&format!("0{width}"), n.into()), format!("{n:0width$}"));
            assert_eq!(written(&format!("<{width}"), n.into()), format!("{n:<width$}"));
            let sign = if n < 0 { "-" } else { "" };
            assert_eq!(written("X", n.into()), format!("{sign}{size:X}"));
            assert_eq!(written("o", n.into()), format!("{sign}{size:o}"));
            let digits = width - sign.len();
            assert_eq!(written(&format!("0{width}b"), n.into()), format!("{sign}{size:0digits$b}"));
        }

        #[test]
        fn decimals_are_those_of_long_division(top in -5000..5000_i64, bottom in 1..300_i64) {
            let thousandths = (top.abs() * 10_000 / bottom + 5) / 10;
            let sign = if top < 0 && thousandths > 0 { "-" } else { "" };
            let expected = format!("{sign}{}.{:03}", thousandths / 1000, thousandths % 1000);
            assert_eq!(written(".3", &Num::from(top) / &Num::from(bottom)), expected);
        }
    }
}
