//! Running `puz` in a pseudo-terminal, typing at it and reading its screen.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::program::APART;

pub const CTRL_C: &str = "\x03";
pub const CTRL_D: &str = "\x04";
pub const DOWN: &str = "\x1b[B";
pub const UP: &str = "\x1b[A";

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    _master: Box<dyn MasterPty + Send>,
}

impl Terminal {
    /// Starts `puz` in `folder`, which is also its home, on 40 rows of 100 columns.
    pub fn start(folder: &Path, args: &[&str]) -> Terminal {
        Terminal::sized(folder, args, 40, 100)
    }

    pub fn sized(folder: &Path, args: &[&str], rows: u16, cols: u16) -> Terminal {
        let mut command = CommandBuilder::new(crate::program::program());
        command.args(args);
        Terminal::running(folder, command, rows, cols)
    }

    /// Runs a line of the shell, in which `$0` is `puz`.
    pub fn shell(folder: &Path, line: &str) -> Terminal {
        let mut command = CommandBuilder::new("bash");
        command.args(["-c", line, crate::program::program()]);
        Terminal::running(folder, command, 40, 100)
    }

    fn running(folder: &Path, mut command: CommandBuilder, rows: u16, cols: u16) -> Terminal {
        command.cwd(folder);
        command.env("TERM", "xterm-256color");
        command.env("HOME", folder);
        command.env_remove("NO_COLOR");
        APART.iter().for_each(|(name, value)| command.env(name, value));
        let pty =
            native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        let child = pty.slave.spawn_command(command).expect("puz starts");
        let mut reader = pty.master.try_clone_reader().unwrap();
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut chunk)
                && sender.send(chunk[..count].to_vec()).is_ok()
            {}
        });
        let keys = pty.master.take_writer().unwrap();
        let parser = vt100::Parser::new(rows.try_into().unwrap(), cols.try_into().unwrap(), 0);
        Terminal { child, keys, output, parser, _master: pty.master }
    }

    /// `\r` is the Enter key.
    pub fn press(&mut self, keys: &str) {
        self.keys.write_all(keys.as_bytes()).and_then(|()| self.keys.flush()).unwrap();
    }

    /// Sends `text` as a terminal sends what is pasted.
    pub fn paste(&mut self, text: &str) {
        self.press(&format!("\x1b[200~{text}\x1b[201~"));
    }

    /// Waits for the REPL to have said `text` last, and to want the next entry.
    #[track_caller]
    pub fn wait_for_prompt_after(&mut self, text: &str) {
        let ending = format!("{text}\npuz>");
        self.wait_until(&ending, |screen| {
            let rows: Vec<String> =
                screen.contents().lines().map(|row| row.trim_end().into()).collect();
            rows.join("\n").trim_end().ends_with(&ending)
        });
    }

    /// The screen as it was when the last wait ended.
    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    pub fn text(&self) -> String {
        self.screen().contents()
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        self.wait_until(text, |screen| screen.contents().contains(text));
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, is_there: impl Fn(&vt100::Screen) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !is_there(self.screen()) {
            assert!(self.read(deadline), "puz ended before {what:?}:\n{}", self.text());
        }
    }

    /// Waits for `puz` to end, and gives its exit status as a shell would.
    #[track_caller]
    pub fn status(&mut self) -> u32 {
        let deadline = Instant::now() + PATIENCE;
        while self.read(deadline) {}
        let status = self.child.wait().unwrap();
        if status.signal().is_some_and(|name| name.starts_with("Interrupt")) {
            130
        } else {
            status.exit_code()
        }
    }

    /// Whether there was more to read.
    #[track_caller]
    fn read(&mut self, deadline: Instant) -> bool {
        match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(bytes) if Instant::now() < deadline => self.parser.process(&bytes),
            Err(RecvTimeoutError::Disconnected) => return false,
            _ => panic!("the wait was in vain, and the screen is:\n{}", self.text()),
        }
        true
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            let _ = self.child.kill();
        }
    }
}
