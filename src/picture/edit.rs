//! New pictures from old ones.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Colour, Frame, Ground, InkId, Picture, Recorder, Spot, Stroke, Window};
use crate::runtime::limits::{Halt, afford, poll};

impl Picture {
    pub fn cropped(&self, window: Window) -> Result<Picture, Halt> {
        self.retouched(
            &[],
            |_, spot, ink| window.contains(spot).then_some(ink),
            |frame| Frame {
                window,
                focus: frame.focus.filter(|&focus| window.contains(focus)),
                ..frame.clone()
            },
        )
    }

    /// With the marks over every frame, whose window grows to hold them. A later mark wins.
    pub fn marked(&self, marks: &[(Spot, Colour)]) -> Result<Picture, Halt> {
        let spots: Vec<Spot> = marks.iter().map(|mark| mark.0).collect();
        let around = Window::around(spots.iter().copied());
        let colours: FxHashMap<Spot, Colour> = marks.iter().copied().collect();
        self.retouched(
            &spots,
            |recorder, spot, ink| {
                let patch = |&colour| recorder.ink(self.ink(ink).patched(colour));
                Some(colours.get(&spot).map_or(ink, patch))
            },
            |frame| Frame { window: self.grown(frame, around), ..frame.clone() },
        )
    }

    /// With every frame as a board, and the strokes over it. Its window grows to hold them.
    pub fn on_board(&self, strokes: &[Stroke]) -> Result<Picture, Halt> {
        let around = strokes.iter().map(|stroke| stroke.extent()).reduce(Window::union);
        let mut board = self.retouched(
            &[],
            |recorder, _, id| {
                let ink = self.ink(id).on_board().filter(|_| id != InkId::BLANK);
                Some(ink.map_or(InkId::BLANK, |ink| recorder.ink(ink)))
            },
            |frame| Frame {
                window: self.grown(frame, around),
                ground: Ground::Board,
                crease: None,
                ..frame.clone()
            },
        )?;
        // Frames that had the same strokes share them still, as a walk has very many.
        for run in board.frames.chunk_by_mut(Frame::has_strokes_of) {
            afford::<Stroke>(run[0].strokes.len() + strokes.len())?;
            let all: Rc<[Stroke]> = run[0].strokes.iter().chain(strokes).copied().collect();
            run.iter_mut().for_each(|frame| frame.strokes = Rc::clone(&all));
        }
        Ok(board)
    }

    /// For their captions and reasons.
    pub fn frames_mut(&mut self) -> &mut [Frame] {
        &mut self.frames
    }

    /// The frame's window, holding `around` too. An empty picture has no place of its own to keep.
    fn grown(&self, frame: &Frame, around: Option<Window>) -> Window {
        let Some(around) = around else { return frame.window };
        let is_empty =
            self.changes.is_empty() && frame.window.area() == 1 && frame.ground != Ground::Board;
        let first_cell = Window { least: around.least, greatest: around.least };
        around.union(if is_empty { first_cell } else { frame.window })
    }

    /// Passes each change through `paint`, after a blank one for each of the `extra` spots.
    fn retouched(
        &self,
        extra: &[Spot],
        paint: impl Fn(&mut Recorder, Spot, InkId) -> Option<InkId>,
        reframe: impl Fn(&Frame) -> Frame,
    ) -> Result<Picture, Halt> {
        let mut recorder = Recorder::new();
        // Taken in order, the inks keep their ids.
        for ink in &self.inks[1..] {
            recorder.ink(ink.clone());
        }
        let mut blanks = extra.iter().map(|&spot| (spot, InkId::BLANK));
        for (index, frame) in self.frames.iter().enumerate() {
            for (spot, ink) in blanks.by_ref().chain(self.changes_of(index).iter().copied()) {
                poll()?;
                if let Some(ink) = paint(&mut recorder, spot, ink) {
                    recorder.put(spot, ink);
                }
            }
            recorder.shoot(Frame { graph: None, ..reframe(frame) })?;
        }
        Ok(recorder.finish())
    }
}
