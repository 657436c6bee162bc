//! Starting puz again, as a process of its own.

use std::io;
use std::process::Command;

/// The program's file may have been removed or replaced since it started, as by an upgrade. Linux
/// then gives a path that leads nowhere, but keeps the old program within reach.
pub fn command() -> io::Result<Command> {
    let path = std::env::current_exe()?;
    let is_gone = cfg!(target_os = "linux") && !path.exists();
    Ok(Command::new(if is_gone { "/proc/self/exe".into() } else { path }))
}
