//! What each kind of hole takes, and its value.

use crate::engine::number::{Num, is_minus};
use crate::engine::template::{Run, is_word_char};
use crate::runtime::limits::poll;
use crate::syntax::ast::HoleKind;
use crate::value::arithmetic::{scaled, spelt};
use crate::value::{Result, Value};

pub fn run_of(kind: HoleKind) -> Run {
    match kind {
        HoleKind::Any => Run::Any,
        HoleKind::Int => Run::Int,
        HoleKind::Word => Run::Word,
        HoleKind::Char => Run::Char,
        HoleKind::Ints => Run::Ints,
        HoleKind::Point => Run::Point,
        HoleKind::Words => Run::Words,
        HoleKind::Hex => Run::Hex,
        HoleKind::Bin => Run::Bin,
        HoleKind::Digit => Run::Digit,
        HoleKind::Number => Run::Number,
        HoleKind::Numbers => Run::Numbers,
        HoleKind::Text => Run::Text,
    }
}

#[inline]
pub fn read_hole(kind: HoleKind, whole: &Value, piece: &str) -> Result<Value> {
    let items = || piece.split([',', ' ', '\t']);
    match kind {
        HoleKind::Any | HoleKind::Text | HoleKind::Word | HoleKind::Char => Ok(whole.piece(piece)),
        HoleKind::Int | HoleKind::Digit => read_int(piece),
        HoleKind::Hex => Ok(spelt(piece, 16)?.into()),
        HoleKind::Bin => Ok(spelt(piece, 2)?.into()),
        HoleKind::Number => read_number(piece),
        HoleKind::Ints => each(items(), read_int).collect(),
        HoleKind::Numbers => each(items(), read_number).collect(),
        HoleKind::Point => Value::try_tuple(each(items(), read_int)),
        HoleKind::Words => {
            each(piece.split(|c| !is_word_char(c)), |word| Ok(whole.piece(word))).collect()
        }
    }
}

#[inline]
fn each<'a>(
    parts: impl Iterator<Item = &'a str>,
    read: impl Fn(&str) -> Result<Value>,
) -> impl Iterator<Item = Result<Value>> {
    parts.filter(|part| !part.is_empty()).map(move |part| {
        poll()?;
        read(part)
    })
}

/// `piece` holds digits, and perhaps spaces and a sign.
#[inline]
fn read_int(piece: &str) -> Result<Value> {
    if piece.len() > 18 {
        let size = spelt(piece.trim_matches(|c: char| !c.is_ascii_digit()), 10)?;
        return Ok(if piece.contains(is_minus) { -&size } else { size }.into());
    }
    let (mut size, mut sign) = (0, 1);
    for byte in piece.bytes() {
        match byte {
            b'0'..=b'9' => size = size * 10 + i64::from(byte - b'0'),
            // Only a typeset minus is not ASCII.
            b'-' | 0x80.. => sign = -1,
            _ => {}
        }
    }
    Ok(Value::Int(sign * size))
}

fn read_number(piece: &str) -> Result<Value> {
    let (written, exponent) =
        piece.trim_end().split_once(['e', 'E']).unwrap_or((piece.trim_end(), "0"));
    let decimals = written.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let number = |text: &str| read_int(text).map(|it| it.as_number().unwrap_or_default());
    let tens = &number(exponent)? - &Num::Small(decimals as i64);
    Ok(scaled(number(&written.replace('.', ""))?, tens)?.into())
}
