//! What the user sees: the two streams, colour, the status line and the player.

pub mod colors;
pub mod columns;
pub mod console;
pub mod player;
pub mod status;
pub mod stream;
