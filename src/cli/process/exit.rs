//! The exit statuses.

/// An error in a script or its input, a failed example, or a limit reached.
pub const FAILED: i32 = 1;
/// Wrong usage, or a file that cannot be opened.
pub const MISUSED: i32 = 2;
pub const INTERRUPTED: i32 = 130;
