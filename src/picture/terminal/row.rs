//! A row of coloured characters.

use std::fmt::Write;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::picture::Colour;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pen {
    Faint,
    Solid(Colour),
    Bold(Colour),
    /// The first colour on a ground of the second.
    On(Colour, Colour),
}

pub(super) const CREASE: Pen = Pen::Solid(Colour::Red);

pub(super) struct Row {
    text: String,
    pen: Pen,
    has_colour: bool,
    columns: usize,
    most_columns: usize,
}

/// Among the 256 colours, one that can be seen on both black and white.
fn code(colour: Colour) -> u8 {
    match colour {
        Colour::Plain => 247,
        Colour::Wash => 67,
        Colour::Red => 197,
        Colour::Orange => 208,
        Colour::Yellow => 178,
        Colour::Green => 35,
        Colour::Cyan => 44,
        Colour::Blue => 33,
        Colour::Purple => 135,
        Colour::Magenta => 170,
        Colour::Gray => 243,
        Colour::Black => 234,
        Colour::White => 255,
    }
}

impl Row {
    pub fn new(most_columns: usize, has_colour: bool) -> Row {
        let pen = Pen::Solid(Colour::Plain);
        Row { text: String::new(), pen, has_colour, columns: 0, most_columns }
    }

    /// Leaves out what there is no room for.
    pub fn push(&mut self, pen: Pen, text: &str) {
        self.switch_to(pen);
        for glyph in text.graphemes(true) {
            let width = glyph.width();
            if self.columns + width <= self.most_columns {
                self.columns += width;
                self.text.push_str(glyph);
            }
        }
    }

    /// Faint text counts as blank. Without colour, the line is made of characters.
    pub fn push_underlined(&mut self, pen: Pen, text: &str) {
        // The line has the colour of its text, and must not be faint.
        let (pen, text) =
            if pen == Pen::Faint { (Pen::Solid(Colour::Plain), " ") } else { (pen, text) };
        if self.has_colour {
            self.switch_to(pen);
            self.text.push_str("\x1b[4m");
            self.push(pen, text);
            self.text.push_str("\x1b[24m");
        } else if text == " " {
            self.push(pen, "_");
        } else {
            text.graphemes(true).for_each(|glyph| self.push(pen, &format!("{glyph}\u{332}")));
        }
    }

    fn switch_to(&mut self, pen: Pen) {
        if !self.has_colour || std::mem::replace(&mut self.pen, pen) == pen {
            return;
        }
        let _ = match pen {
            Pen::Faint => write!(self.text, "\x1b[0;2m"),
            Pen::Solid(Colour::Plain) => write!(self.text, "\x1b[0m"),
            Pen::Solid(colour) => write!(self.text, "\x1b[0;38;5;{}m", code(colour)),
            Pen::Bold(colour) => write!(self.text, "\x1b[0;1;38;5;{}m", code(colour)),
            Pen::On(ink, ground) => {
                write!(self.text, "\x1b[0;38;5;{};48;5;{}m", code(ink), code(ground))
            }
        };
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Pads it to that many columns.
    pub fn finish(mut self, columns: usize) -> String {
        self.switch_to(Pen::Solid(Colour::Plain));
        self.text + &" ".repeat(columns.saturating_sub(self.columns))
    }
}
