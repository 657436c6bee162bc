//! New pictures from old ones.

use rustc_hash::FxHashMap;

use super::{Colour, Frame, InkId, Picture, Recorder, Spot, Window};
use crate::runtime::limits::{Halt, poll};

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
            |frame| Frame {
                window: match around {
                    Some(around) if self.changes.is_empty() && frame.window.area() == 1 => around,
                    Some(around) => around.union(frame.window),
                    None => frame.window,
                },
                ..frame.clone()
            },
        )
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
