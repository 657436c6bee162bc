//! Grids: a rectangle of cells, found by their points.

use std::rc::Rc;

use crate::diagnostic::Span;
use crate::value::{Value, free_all, glyphs};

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
    cells: Vec<Value>,
    pub origin: Option<Rc<GridOrigin>>,
}

impl Grid {
    /// `cells` are in reading order, `width * height` of them.
    pub fn new(width: usize, height: usize, cells: Vec<Value>) -> Grid {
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
    pub fn cells(&self) -> &[Value] {
        &self.cells
    }

    #[inline(always)]
    pub fn cells_mut(&mut self) -> &mut [Value] {
        &mut self.cells
    }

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
    pub fn get(&self, x: i64, y: i64) -> Option<&Value> {
        self.cells.get(self.index(x, y)?)
    }

    /// The point of an index into `cells`.
    #[inline(always)]
    pub fn point(&self, index: usize) -> Value {
        Value::point((index % self.width) as i64, (index / self.width) as i64)
    }
}

impl Drop for Grid {
    fn drop(&mut self) {
        free_all(&mut self.cells);
        self.cells.drain(..).for_each(std::mem::forget);
    }
}
