//! Windows.

use std::io::{self, Write};
use std::os::windows::io::AsRawHandle;
use std::ptr::null_mut;
use std::time::{Duration, Instant};

use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_DISK, FILE_TYPE_PIPE, GetFileType};
use windows_sys::Win32::System::Console::{INPUT_RECORD, KEY_EVENT, PeekConsoleInputW};
use windows_sys::Win32::System::Pipes::PeekNamedPipe;
use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};

/// Ctrl-C is handled on a thread of its own here, which may wait for a lock.
pub fn write_unbuffered(text: &[u8]) {
    let _ = io::stderr().write_all(text);
}

/// The machine's memory in bytes.
pub fn memory() -> Option<u64> {
    let mut status =
        MEMORYSTATUSEX { dwLength: size_of::<MEMORYSTATUSEX>() as u32, ..Default::default() };
    // SAFETY: `status` states its own size, and outlives the call that fills it in.
    (unsafe { GlobalMemoryStatusEx(&raw mut status) } != 0).then_some(status.ullTotalPhys)
}

/// Has `action` called in a second.
pub fn soon(action: fn()) {
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_secs(1));
        action();
    });
}

fn stdin_kind() -> u32 {
    // SAFETY: any handle may be asked for its kind.
    unsafe { GetFileType(io::stdin().as_raw_handle()) }
}

/// Whether standard input is a pipe or a file, rather than a terminal or a device.
pub fn stdin_has_data() -> bool {
    matches!(stdin_kind(), FILE_TYPE_DISK | FILE_TYPE_PIPE)
}

/// Waits for a pipe on standard input to give something or to end. Nothing else is waited for.
pub fn stdin_is_ready(patience: Duration) -> bool {
    let (stdin, started) = (io::stdin().as_raw_handle(), Instant::now());
    while stdin_kind() == FILE_TYPE_PIPE {
        let mut waiting = 0;
        // SAFETY: no bytes are asked for, and `waiting` outlives the call that fills it in.
        let is_open = unsafe {
            PeekNamedPipe(stdin, null_mut(), 0, null_mut(), &raw mut waiting, null_mut())
        };
        if is_open == 0 || waiting > 0 {
            break;
        } else if started.elapsed() >= patience {
            return false;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    true
}

/// Columns and rows.
pub fn terminal_size() -> Option<(u16, u16)> {
    crossterm::terminal::size().ok()
}

/// Gives whether the console takes them.
pub fn enable_escape_codes() -> bool {
    crossterm::ansi_support::supports_ansi()
}

/// The console sends a paste as keys. It shows in that more of them are waiting already.
pub fn is_pasting() -> bool {
    let (mut events, mut count) = ([INPUT_RECORD::default(); 8], 0);
    let stdin = io::stdin().as_raw_handle();
    // SAFETY: the length is that of `events`, and an event's type says which part of it is set.
    unsafe {
        PeekConsoleInputW(stdin, events.as_mut_ptr(), events.len() as u32, &raw mut count);
        events[..count as usize].iter().any(|event| {
            u32::from(event.EventType) == KEY_EVENT && event.Event.KeyEvent.bKeyDown != 0
        })
    }
}
