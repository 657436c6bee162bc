//! Making a picture, one frame after another.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Change, Colour, Frame, Ink, InkId, Picture, Shape, Spot, Window};
use crate::runtime::limits::{Halt, poll};

pub struct Recorder {
    picture: Picture,
    ids: FxHashMap<Ink, InkId>,
    cells: FxHashMap<Spot, InkId>,
}

impl Recorder {
    pub fn new() -> Recorder {
        let inks = vec![Ink::new("", Colour::Plain, Shape::Letters)];
        let picture = Picture { inks, frames: Vec::new(), changes: Vec::new(), ends: Vec::new() };
        Recorder { picture, ids: FxHashMap::default(), cells: FxHashMap::default() }
    }

    pub fn ink(&mut self, ink: Ink) -> InkId {
        let inks = &mut self.picture.inks;
        *self.ids.entry(ink).or_insert_with_key(|ink| {
            inks.push(ink.clone());
            InkId(inks.len() as u32 - 1)
        })
    }

    pub fn at(&self, spot: Spot) -> InkId {
        self.cells.get(&spot).copied().unwrap_or(InkId::BLANK)
    }

    pub fn put(&mut self, spot: Spot, ink: InkId) {
        let before = if ink == InkId::BLANK {
            self.cells.remove(&spot)
        } else {
            self.cells.insert(spot, ink)
        };
        let Picture { changes, ends, .. } = &mut self.picture;
        let this_frame = ends.last().copied().unwrap_or(0);
        match changes[this_frame..].last_mut() {
            Some(last) if last.0 == spot => last.1 = ink,
            _ if before.unwrap_or(InkId::BLANK) != ink => changes.push((spot, ink)),
            _ => {}
        }
    }

    /// Makes these the only cells.
    pub fn replace_cells(&mut self, cells: &[Change]) -> Result<(), Halt> {
        if !self.cells.is_empty() {
            let kept: FxHashSet<Spot> = cells.iter().map(|cell| cell.0).collect();
            let mut gone: Vec<Spot> =
                self.cells.keys().copied().filter(|spot| !kept.contains(spot)).collect();
            gone.sort_unstable();
            for spot in gone {
                self.put(spot, InkId::BLANK);
            }
        }
        cells.iter().try_for_each(|&(spot, ink)| poll().map(|()| self.put(spot, ink)))
    }

    /// Ends a frame with the cells as they now are.
    pub fn shoot(&mut self, frame: Frame) -> Result<(), Halt> {
        self.picture.frames.push(frame);
        self.picture.ends.push(self.picture.changes.len());
        poll()
    }

    /// Adds all the frames of another picture.
    pub fn append(&mut self, other: &Picture) -> Result<(), Halt> {
        let inks = other.inks[1..].iter().map(|ink| self.ink(ink.clone()));
        let ids: Vec<InkId> = [InkId::BLANK].into_iter().chain(inks).collect();
        for (index, frame) in other.frames.iter().enumerate() {
            let changes =
                other.changes_of(index).iter().map(|&(spot, ink)| (spot, ids[ink.index()]));
            if index == 0 {
                self.replace_cells(&changes.collect::<Vec<_>>())?;
            } else {
                changes.for_each(|(spot, ink)| self.put(spot, ink));
            }
            self.shoot(frame.clone())?;
        }
        Ok(())
    }

    /// Gives the frames with these indices one window that holds them all, if it is small enough.
    pub fn share_window(&mut self, shares: &[usize], most_cells: u64) {
        let frames = &mut self.picture.frames;
        let union = shares.iter().map(|&index| frames[index].window).reduce(Window::union);
        if let Some(union) = union.filter(|union| union.area() <= most_cells) {
            for &index in shares {
                frames[index].window = union;
            }
        }
    }

    pub fn last_window(&self) -> Option<Window> {
        self.picture.frames.last().map(|frame| frame.window)
    }

    pub fn frame_count(&self) -> usize {
        self.picture.frames.len()
    }

    /// At least one frame must have been shot.
    pub fn finish(self) -> Picture {
        debug_assert!(!self.picture.frames.is_empty());
        self.picture
    }
}
