//! Which show and frame are on, how fast they go, and what is in sight.

use std::time::Duration;

use crate::picture::terminal::{Size, View};
use crate::picture::{Show, Spot, Stage};

const SLOWEST: f64 = 0.1;
const FASTEST: f64 = 1e6;

#[derive(Clone, Copy)]
pub enum Action {
    PlayOrPause,
    Step(isize),
    /// Multiplies the speed.
    Speed(f64),
    ZoomIn,
    ZoomOut,
    Fit,
    Pan(i64, i64),
    NextShow,
    PreviousShow,
}

pub struct Playback<'a> {
    pub shows: &'a [Show],
    pub current: usize,
    pub stage: Stage<'a>,
    pub has_long_captions: bool,
    pub is_playing: bool,
    /// Frames a second.
    pub pace: f64,
    /// The part of a frame's time that has gone by.
    phase: f64,
    /// `None` fits each frame to the screen.
    zoomed: Option<View>,
    /// Panning takes the view away from the walker.
    follows: bool,
}

impl<'a> Playback<'a> {
    pub fn new(shows: &'a [Show], current: usize) -> Playback<'a> {
        let picture = &shows[current].picture;
        Playback {
            shows,
            current,
            stage: Stage::new(picture, 0),
            has_long_captions: picture.has_long_captions(),
            is_playing: picture.last_index() > 0,
            pace: picture.pace(),
            phase: 0.0,
            zoomed: None,
            follows: true,
        }
    }

    pub fn show(&self) -> &'a Show {
        &self.shows[self.current]
    }

    fn is_at_end(&self) -> bool {
        self.stage.index() == self.show().picture.last_index()
    }

    pub fn view(&self, room: Size) -> View {
        self.zoomed.unwrap_or_else(|| View::fitting(&self.stage, room))
    }

    /// Gives whether the frame has changed.
    pub fn advance(&mut self, elapsed: Duration) -> bool {
        if !self.is_playing {
            return false;
        }
        let due = self.phase + elapsed.as_secs_f64() * self.pace;
        self.phase = due.fract();
        self.stage.seek(self.stage.index().saturating_add(due as usize));
        self.is_playing = !self.is_at_end();
        due >= 1.0
    }

    /// Moves the view once the walker nears its edge.
    pub fn follow(&mut self, room: Size) {
        if let (Some(view), Some(focus), true) =
            (&mut self.zoomed, self.stage.frame().focus, self.follows)
        {
            let sight = view.sight(&self.stage, room);
            if (focus.x - sight.middle().x).abs() > sight.width() * 2 / 5 {
                view.centre.x = focus.x;
            }
            if (focus.y - sight.middle().y).abs() > sight.height() * 2 / 5 {
                view.centre.y = focus.y;
            }
        }
    }

    pub fn act(&mut self, action: Action, room: Size) {
        let (view, count) = (self.view(room), self.shows.len());
        match action {
            Action::PlayOrPause => {
                if self.is_at_end() {
                    self.stage.seek(0);
                }
                (self.is_playing, self.phase) = (!self.is_playing && !self.is_at_end(), 0.0);
            }
            Action::Step(frames) => {
                self.is_playing = false;
                self.stage.seek(self.stage.index().saturating_add_signed(frames));
            }
            Action::Speed(factor) => self.pace = (self.pace * factor).clamp(SLOWEST, FASTEST),
            Action::ZoomIn => self.zoom_to(View { zoom: view.zoom.closer(), ..view }, room),
            Action::ZoomOut => self.zoom_to(View { zoom: view.zoom.further(), ..view }, room),
            Action::Fit => (self.zoomed, self.follows) = (None, true),
            Action::Pan(dx, dy) => {
                let sight = view.sight(&self.stage, room);
                // A large board is partly out of sight even when it is fitted.
                if self.zoomed.is_some() || sight != self.stage.frame().window {
                    let stride = |length: i64| (length / 4).max(1);
                    let Spot { x, y } = sight.middle();
                    let centre =
                        Spot::new(x + dx * stride(sight.width()), y + dy * stride(sight.height()));
                    (self.zoomed, self.follows) = (Some(View { centre, ..view }), false);
                }
            }
            Action::NextShow => *self = Playback::new(self.shows, (self.current + 1) % count),
            Action::PreviousShow => {
                *self = Playback::new(self.shows, (self.current + count - 1) % count);
            }
        }
    }

    fn zoom_to(&mut self, view: View, room: Size) {
        if view.zoom < View::fitting(&self.stage, room).zoom {
            self.zoomed = Some(view);
        } else {
            self.act(Action::Fit, room);
        }
    }
}
