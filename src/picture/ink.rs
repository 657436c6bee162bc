//! How one cell looks.

use crate::diagnostic::printable;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ink {
    /// Holds no control character.
    text: String,
    pub colour: Colour,
    pub shape: Shape,
    /// Whether the text spells a bool or `none`, which a board does not write out.
    is_keyword: bool,
}

/// A place in a picture's list of inks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct InkId(pub(super) u32);

impl InkId {
    pub const BLANK: InkId = InkId(0);

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// What is drawn where there is more than text to draw with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Letters,
    Block,
    /// The cell's text on a coloured ground.
    Patch,
    /// A line from the middle toward each direction whose bit is set.
    Trail(u8),
    Arrow(Direction),
}

/// One of eight, counted clockwise from up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Direction(u8);

impl Direction {
    pub(super) const STEPS: [(i64, i64); 8] =
        [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

    pub fn toward(dx: i64, dy: i64) -> Direction {
        let found = Direction::STEPS.iter().position(|&step| step == (dx.signum(), dy.signum()));
        Direction(found.unwrap_or(0) as u8)
    }

    pub(super) fn index(self) -> usize {
        self.0.into()
    }

    pub fn opposite(self) -> Direction {
        Direction((self.0 + 4) % 8)
    }

    pub fn bit(self) -> u8 {
        1 << self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Colour {
    /// That of ordinary text.
    Plain,
    /// A tint for large areas.
    Wash,
    Red,
    Orange,
    Yellow,
    Green,
    Cyan,
    Blue,
    Purple,
    Magenta,
    Gray,
    Black,
    White,
}

impl Colour {
    /// Those that a script can ask for, each with the letter that stands for it in plain text.
    pub const NAMED: [(Colour, &str, &str); 11] = [
        (Colour::Red, "red", "R"),
        (Colour::Orange, "orange", "O"),
        (Colour::Yellow, "yellow", "Y"),
        (Colour::Green, "green", "G"),
        (Colour::Cyan, "cyan", "C"),
        (Colour::Blue, "blue", "B"),
        (Colour::Purple, "purple", "P"),
        (Colour::Magenta, "magenta", "M"),
        (Colour::Gray, "gray", "X"),
        (Colour::Black, "black", "K"),
        (Colour::White, "white", "W"),
    ];

    pub(super) fn name(self) -> &'static str {
        match Colour::NAMED.iter().find(|named| named.0 == self) {
            Some(named) => named.1,
            None if self == Colour::Wash => "wash",
            None => "plain",
        }
    }

    /// For text on a ground of this colour.
    pub(super) fn contrast(self) -> Colour {
        if self == Colour::Black { Colour::White } else { Colour::Black }
    }

    pub fn named(name: &str) -> Option<Colour> {
        let name = if name.eq_ignore_ascii_case("grey") { "gray" } else { name };
        Colour::NAMED.iter().find(|named| named.1.eq_ignore_ascii_case(name)).map(|named| named.0)
    }
}

impl Ink {
    pub fn new(text: &str, colour: Colour, shape: Shape) -> Ink {
        Ink { text: one_line(text), colour, shape, is_keyword: false }
    }

    /// A cell of a grid, in which `#` is a wall.
    pub fn of_cell(text: &str) -> Ink {
        match text {
            "#" | "█" => Ink::new(text, Colour::Gray, Shape::Block),
            _ => Ink::new(text, Colour::Plain, Shape::Letters),
        }
    }

    /// A cell of a grid that holds a bool or `none`.
    pub fn of_keyword(text: &str) -> Ink {
        Ink { is_keyword: true, ..Ink::of_cell(text) }
    }

    pub fn dot() -> Ink {
        Ink::new("#", Colour::Blue, Shape::Block)
    }

    pub fn arrow(direction: Direction) -> Ink {
        let text = ["^", "↗", ">", "↘", "v", "↙", "<", "↖"][direction.index()];
        Ink::new(text, Colour::Orange, Shape::Arrow(direction))
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn patched(&self, colour: Colour) -> Ink {
        let keeps_text = matches!(self.shape, Shape::Letters | Shape::Patch);
        let patch = Ink::new(if keeps_text { &self.text } else { "" }, colour, Shape::Patch);
        Ink { is_keyword: self.is_keyword, ..patch }
    }

    /// On a board `true` is shaded, and `false`, `none` and a dot are blank but for their marks.
    pub(super) fn on_board(&self) -> Option<Ink> {
        match self.shape {
            _ if !self.is_keyword && self.text != "." => Some(self.clone()),
            Shape::Patch => Some(Ink::new("", self.colour, Shape::Patch)),
            _ => (self.text == "true").then(|| Ink::new("", Colour::Black, Shape::Patch)),
        }
    }

    /// Where several cells share a place, the highest rank is seen. One of rank 0 never is.
    pub(super) fn rank(&self) -> u8 {
        match (self.shape, self.colour) {
            (Shape::Letters, _) if self.text.trim().is_empty() => 0,
            (Shape::Arrow(_), _) => 6,
            (_, Colour::Gray) | (Shape::Letters, Colour::Plain) => 1,
            (_, Colour::Wash) => 2,
            (Shape::Trail(_) | Shape::Block, Colour::Blue) => 3,
            (Shape::Letters, _) => 5,
            _ => 4,
        }
    }

    /// What stands for it where there is no colour.
    pub(super) fn plain_text(&self) -> &str {
        let named = Colour::NAMED.iter().find(|named| named.0 == self.colour);
        named.filter(|_| self.shape == Shape::Patch).map_or(&self.text, |named| named.2)
    }
}

/// `text` with a visible stand-in for anything that would move a terminal's cursor.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "␊").replace('\t', "␉")
}
