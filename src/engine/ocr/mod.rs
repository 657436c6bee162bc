//! Reads the capital letters that puzzles draw in dots.
//!
//! Each font file holds a letter, its rows and a blank line, over and over. The shapes are those
//! of Advent of Code, as collected by its community: each agrees in at least three of
//! mstksg/advent-of-code-ocr, bsoyka/advent-of-code-ocr, encse/adventofcode,
//! fornwall/advent-of-code and wimglenn/advent-of-code-wim.

#[cfg(test)]
mod tests;

use std::ops::Range;

const FONTS: [(usize, &str); 2] =
    [(6, include_str!("font6.txt")), (10, include_str!("font10.txt"))];

/// A bit for each row, the top one lowest.
type Column = u16;

#[derive(Debug, PartialEq, Eq)]
pub enum Unreadable {
    /// No font is as tall as the picture.
    Height,
    /// The shape in these columns is no letter.
    Shape { columns: Range<usize>, letters_before: String },
}

/// Reads a picture that is cropped to its `lit` cells. Letters may stand any distance apart.
pub fn read(
    width: usize,
    height: usize,
    lit: impl IntoIterator<Item = (usize, usize)>,
) -> Result<String, Unreadable> {
    let (_, font) = FONTS.iter().find(|(rows, _)| *rows == height).ok_or(Unreadable::Height)?;
    let glyphs = glyphs(font, height);
    let mut columns: Vec<Column> = vec![0; width];
    for (x, y) in lit {
        columns[x] |= 1 << y;
    }

    let mut letters = String::new();
    let (mut at, mut shape_start, mut letters_before_shape) = (0, 0, 0);
    while at < width {
        if columns[at] == 0 {
            at += 1;
            (shape_start, letters_before_shape) = (at, letters.len());
        } else if let Some((letter, glyph)) = glyphs
            .iter()
            .filter(|(_, glyph)| columns[at..].starts_with(glyph))
            .max_by_key(|(_, glyph)| glyph.len())
        {
            letters.push(*letter);
            at += glyph.len();
        } else {
            let end = (at..width).find(|&x| columns[x] == 0).unwrap_or(width);
            letters.truncate(letters_before_shape);
            return Err(Unreadable::Shape { columns: shape_start..end, letters_before: letters });
        }
    }
    Ok(letters)
}

/// Each letter with its columns, blank ones left out.
fn glyphs(font: &str, height: usize) -> Vec<(char, Vec<Column>)> {
    let glyph = |lines: &[&str]| {
        let mut columns = Vec::new();
        for (y, row) in lines[1..].iter().enumerate() {
            columns.resize(row.len(), 0);
            for (column, cell) in columns.iter_mut().zip(row.bytes()) {
                *column |= Column::from(cell == b'#') << y;
            }
        }
        columns.retain(|&column| column != 0);
        Some((lines[0].chars().next()?, columns))
    };
    let lines: Vec<&str> = font.split_ascii_whitespace().collect();
    lines.chunks(1 + height).filter_map(glyph).collect()
}
