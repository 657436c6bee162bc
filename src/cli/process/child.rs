//! Starting puz again, as a process of its own.

use std::io;
use std::process::Command;
use std::time::Duration;

/// The program's file may have been removed or replaced since it started, as by an upgrade. Linux
/// then gives a path that leads nowhere, but keeps the old program within reach.
pub fn command(name: &str, timeout: Option<Duration>, memory: Option<u64>) -> io::Result<Command> {
    let path = std::env::current_exe()?;
    let is_gone = cfg!(target_os = "linux") && !path.exists();
    let mut command = Command::new(if is_gone { "/proc/self/exe".into() } else { path });
    command.arg(name).args(timeout.map(|time| format!("--timeout={}", time.as_secs_f64())));
    command.args(memory.map(|bytes| format!("--max-memory={bytes}")));
    Ok(command)
}
