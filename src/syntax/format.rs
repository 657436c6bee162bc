//! What follows the colon in a template's hole: a base or decimals, and a width.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub padding: Padding,
    /// In characters, a sign included.
    pub width: u32,
    pub notation: Notation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Padding {
    SpacesBefore,
    SpacesAfter,
    Zeros,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Usual,
    Base(u8),
    CapitalHex,
    Decimals(u32),
}

fn count(digits: &str) -> Option<u32> {
    digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok())?
}

impl Format {
    /// Reads a width after `0`, `<` or `>`, then a base's letter or `.places`. Either may be missing.
    pub fn parse(written: &str) -> Option<Format> {
        let (width, notation) =
            written.split_at(written.find(['.', 'x', 'X', 'b', 'o']).unwrap_or(written.len()));
        let notation = match notation {
            "" => Notation::Usual,
            "x" => Notation::Base(16),
            "o" => Notation::Base(8),
            "b" => Notation::Base(2),
            "X" => Notation::CapitalHex,
            _ => Notation::Decimals(count(notation.strip_prefix('.')?)?),
        };
        let (padding, width) = match width.split_at_checked(1) {
            None if width.is_empty() && notation != Notation::Usual => (Padding::SpacesBefore, 0),
            Some(("0", digits)) => (Padding::Zeros, count(digits)?),
            Some((_, digits)) if digits.starts_with('0') && digits != "0" => return None,
            Some((">", digits)) => (Padding::SpacesBefore, count(digits)?),
            Some(("<", digits)) => (Padding::SpacesAfter, count(digits)?),
            _ => return None,
        };
        Some(Format { padding, width, notation })
    }
}
