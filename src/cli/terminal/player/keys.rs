//! What each key does.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::playback::Action;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Quit,
    Interrupted,
}

/// Each key as the last line lists it, and what it does.
pub const LEGEND: [(&str, &str); 8] = [
    ("space", "play"),
    ("←→", "step"),
    ("↑↓", "speed"),
    ("g G", "ends"),
    ("+-0", "zoom"),
    ("wasd", "pan"),
    ("n", "next"),
    ("q", "quit"),
];

pub enum Command {
    Do(Action),
    End(Ending),
}

pub fn command(key: KeyEvent) -> Option<Command> {
    if key.modifiers.contains(KeyModifiers::CONTROL) {
        return match key.code {
            KeyCode::Char('c') => Some(Command::End(Ending::Interrupted)),
            KeyCode::Char('d') => Some(Command::End(Ending::Quit)),
            _ => None,
        };
    }
    Some(Command::Do(match key.code {
        KeyCode::Char('q' | 'Q') | KeyCode::Esc => return Some(Command::End(Ending::Quit)),
        KeyCode::Char(' ') => Action::PlayOrPause,
        KeyCode::Left => Action::Step(-1),
        KeyCode::Right => Action::Step(1),
        KeyCode::Up => Action::Speed(2.0),
        KeyCode::Down => Action::Speed(0.5),
        KeyCode::Home | KeyCode::Char('g') => Action::Step(isize::MIN),
        KeyCode::End | KeyCode::Char('G') => Action::Step(isize::MAX),
        KeyCode::Char('+' | '=') => Action::ZoomIn,
        KeyCode::Char('-' | '_') => Action::ZoomOut,
        KeyCode::Char('0') => Action::Fit,
        KeyCode::Char('w' | 'k') => Action::Pan(0, -1),
        KeyCode::Char('a' | 'h') => Action::Pan(-1, 0),
        KeyCode::Char('s' | 'j') => Action::Pan(0, 1),
        KeyCode::Char('d' | 'l') => Action::Pan(1, 0),
        KeyCode::Char('n') | KeyCode::Tab | KeyCode::Enter => Action::NextShow,
        KeyCode::Char('p') | KeyCode::BackTab => Action::PreviousShow,
        _ => return None,
    }))
}
