//! The terminal player.

mod caption;
mod keys;
mod layout;
mod playback;
mod screen;

use std::io;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyEventKind};

use crate::cli::files::paths::reason;
use crate::cli::process::interrupts;
use crate::cli::terminal::console::Stream;
use crate::picture::Show;
use crate::runtime::limits::poll;
use crate::value::Fault;
use keys::Command;
pub use keys::Ending;
use playback::Playback;
use screen::Screen;

/// Between two drawings while playing.
const TICK: Duration = Duration::from_millis(30);
/// Between two looks for a signal while paused.
const REST: Duration = Duration::from_millis(200);

pub fn can_play() -> bool {
    Stream::Out.can_redraw() && Screen::has_keyboard()
}

/// There must be at least one show.
pub fn play(shows: &[Show]) -> Result<Ending, Fault> {
    interrupts::interruptible(|| run(shows))
        .map_err(|error| Fault::new(format!("cannot use the terminal: {}", reason(&error))))
}

fn run(shows: &[Show]) -> io::Result<Ending> {
    let mut screen = Screen::open()?;
    let mut playback = Playback::new(shows, 0);
    let (mut clock, mut is_stale) = (Instant::now(), true);
    while poll().is_ok() {
        let size = Screen::size();
        let room = layout::room(&playback, size);
        if std::mem::take(&mut is_stale) {
            playback.follow(room);
            screen.draw(layout::rows(&playback, size, Stream::Out.has_color()))?;
        }
        let was_playing = playback.is_playing;
        let mut wait = if was_playing { TICK } else { REST };
        // Every waiting key is taken before the next drawing, so that a held key never lags.
        while event::poll(std::mem::take(&mut wait))? {
            is_stale = true;
            match event::read()? {
                Event::Key(key) if key.kind != KeyEventKind::Release => match keys::command(key) {
                    Some(Command::End(ending)) => return Ok(ending),
                    Some(Command::Do(action)) => playback.act(action, room),
                    None => {}
                },
                Event::Resize(..) => screen.forget(),
                _ => {}
            }
        }
        let elapsed = std::mem::replace(&mut clock, Instant::now()).elapsed();
        is_stale |= was_playing && playback.advance(elapsed);
    }
    Ok(Ending::Interrupted)
}
