//! Grids: a rectangle of cells, found by their points.

use std::rc::Rc;

use crate::diagnostic::Span;
use crate::value::{Borrowed, List, Slice, Value, glyphs};

/// Where in a file each row of a grid was read.
pub struct GridOrigin {
    pub rows: Vec<Span>,
}

impl GridOrigin {
    pub fn cell(&self, x: usize, y: usize) -> Option<Span> {
        let row = self.rows.get(y)?;
        let at = glyphs(row.text()).take(x).map(str::len).sum();
        Some(row.part(at..at + glyphs(&row.text()[at..]).next()?.len()))
    }
}

#[derive(Clone)]
pub struct Grid {
    width: usize,
    height: usize,
    cells: List,
    pub origin: Option<Rc<GridOrigin>>,
}

impl Grid {
    /// `cells` are in reading order, `width * height` of them.
    pub fn new(width: usize, height: usize, cells: impl Into<List>) -> Grid {
        let cells = cells.into();
        debug_assert_eq!(cells.len(), width * height);
        Grid { width, height, cells, origin: None }
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    pub fn height(&self) -> usize {
        self.height
    }

    #[inline(always)]
    pub fn cells(&self) -> &List {
        &self.cells
    }

    /// Their number must stay as it is.
    #[inline(always)]
    pub fn cells_mut(&mut self) -> &mut List {
        &mut self.cells
    }

    pub fn row(&self, y: usize) -> Slice<'_> {
        self.cells.as_slice().part(y * self.width..(y + 1) * self.width)
    }

    /// The rows as values, which a narrow grid has to spell out.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &[Value]> {
        (0..self.height).map(|y| &self.cells[y * self.width..][..self.width])
    }

    /// The index into `cells` of a point, if it is inside.
    #[inline(always)]
    pub fn index(&self, x: i64, y: i64) -> Option<usize> {
        let inside = (x as u64) < self.width as u64 && (y as u64) < self.height as u64;
        inside.then(|| y as usize * self.width + x as usize)
    }

    #[inline(always)]
    pub fn get(&self, x: i64, y: i64) -> Option<Borrowed<'_>> {
        self.cells.item(self.index(x, y)?)
    }

    /// `index` must be less than the number of cells.
    #[inline(always)]
    pub fn cell(&self, index: usize) -> Borrowed<'_> {
        self.cells.item(index).expect("the index is of a cell")
    }

    /// The indices of the cells that are side by side: each with the one to its right, and then
    /// with the one below.
    pub fn sides(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.cells.len()).flat_map(|at| {
            let right = Some(at + 1).filter(|next| next % self.width > 0);
            let below = Some(at + self.width).filter(|next| *next < self.cells.len());
            right.into_iter().chain(below).map(move |next| (at, next))
        })
    }

    /// The point of an index into `cells`.
    #[inline(always)]
    pub fn point(&self, index: usize) -> Value {
        Value::point((index % self.width) as i64, (index / self.width) as i64)
    }
}
