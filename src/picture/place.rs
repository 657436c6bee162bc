//! Places in a picture.

/// Ordered as a page is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Spot {
    pub y: i64,
    pub x: i64,
}

impl Spot {
    /// The furthest from 0 that a coordinate may be, so that a browser holds it exactly.
    pub const REACH: i64 = 1_000_000_000_000_000;

    pub const fn new(x: i64, y: i64) -> Spot {
        Spot { y, x }
    }

    pub fn checked(x: i64, y: i64) -> Option<Spot> {
        let reach = -Spot::REACH..=Spot::REACH;
        (reach.contains(&x) && reach.contains(&y)).then_some(Spot { y, x })
    }
}

/// A rectangle of at least one cell, with both corners included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub least: Spot,
    pub greatest: Spot,
}

impl Window {
    pub fn of_size(width: usize, height: usize) -> Window {
        let last = |length: usize| length.saturating_sub(1) as i64;
        Window { least: Spot::new(0, 0), greatest: Spot::new(last(width), last(height)) }
    }

    /// The smallest that holds all the spots.
    pub fn around(spots: impl IntoIterator<Item = Spot>) -> Option<Window> {
        spots.into_iter().map(|spot| Window { least: spot, greatest: spot }).reduce(Window::union)
    }

    pub fn union(self, other: Window) -> Window {
        let (Window { least, greatest }, Window { least: low, greatest: high }) = (self, other);
        Window {
            least: Spot::new(least.x.min(low.x), least.y.min(low.y)),
            greatest: Spot::new(greatest.x.max(high.x), greatest.y.max(high.y)),
        }
    }

    pub fn width(self) -> i64 {
        self.greatest.x - self.least.x + 1
    }

    pub fn height(self) -> i64 {
        self.greatest.y - self.least.y + 1
    }

    pub fn middle(self) -> Spot {
        Spot::new(self.least.x + self.width() / 2, self.least.y + self.height() / 2)
    }

    pub fn area(self) -> u64 {
        self.width().saturating_mul(self.height()) as u64
    }

    pub fn contains(self, spot: Spot) -> bool {
        (self.least.x..=self.greatest.x).contains(&spot.x)
            && (self.least.y..=self.greatest.y).contains(&spot.y)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crease {
    /// Whether it is a line of equal x.
    pub is_upright: bool,
    /// Twice its coordinate, as it may run between two cells.
    pub doubled: i64,
}

impl Crease {
    /// The column or row that it runs through, or else the one just after it.
    pub fn line(self) -> i64 {
        (self.doubled + 1).div_euclid(2)
    }

    pub fn crosses(self, spot: Spot) -> bool {
        self.line() == if self.is_upright { spot.x } else { spot.y }
    }

    /// What is left of a sheet once it is folded here. The crease's own line is lost.
    pub fn fold(self, mut sheet: Window) -> Window {
        let (least, greatest) = if self.is_upright {
            (&mut sheet.least.x, &mut sheet.greatest.x)
        } else {
            (&mut sheet.least.y, &mut sheet.greatest.y)
        };
        let (low, high) = (*least, *greatest);
        *least = low.min(self.doubled - high);
        *greatest = high.min(self.doubled - low).min(self.line() - 1).max(*least);
        sheet
    }
}
