//! One frame of a picture with all its cells, and the way to any other.

use rustc_hash::FxHashMap;

use super::{Frame, Ink, InkId, Picture, Spot};

pub struct Stage<'a> {
    pub(super) picture: &'a Picture,
    /// How many frames' changes have been made.
    played: usize,
    cells: FxHashMap<Spot, InkId>,
    /// What each change made so far replaced.
    replaced: Vec<InkId>,
}

impl<'a> Stage<'a> {
    pub fn new(picture: &'a Picture, index: usize) -> Stage<'a> {
        let mut stage =
            Stage { picture, played: 0, cells: FxHashMap::default(), replaced: Vec::new() };
        stage.seek(index);
        stage
    }

    pub fn index(&self) -> usize {
        self.played - 1
    }

    pub fn frame(&self) -> &'a Frame {
        &self.picture.frames[self.index()]
    }

    /// Goes to that frame, or to the last if there are fewer.
    pub fn seek(&mut self, index: usize) {
        let index = index.min(self.picture.last_index());
        let end = self.picture.ends[index];
        while self.replaced.len() < end {
            let (spot, ink) = self.picture.changes[self.replaced.len()];
            let replaced = self.put(spot, ink);
            self.replaced.push(replaced);
        }
        while self.replaced.len() > end
            && let Some(ink) = self.replaced.pop()
        {
            self.put(self.picture.changes[self.replaced.len()].0, ink);
        }
        self.played = index + 1;
    }

    fn put(&mut self, spot: Spot, ink: InkId) -> InkId {
        let before = if ink == InkId::BLANK {
            self.cells.remove(&spot)
        } else {
            self.cells.insert(spot, ink)
        };
        before.unwrap_or(InkId::BLANK)
    }

    pub(super) fn at(&self, spot: Spot) -> Option<&'a Ink> {
        self.cells.get(&spot).map(|&id| self.picture.ink(id))
    }

    /// The cells that are not blank, in no order.
    pub(super) fn cells(&self) -> impl Iterator<Item = (Spot, InkId)> {
        let window = self.frame().window;
        self.cells.iter().map(|(&spot, &id)| (spot, id)).filter(move |cell| window.contains(cell.0))
    }
}
