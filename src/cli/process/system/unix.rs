//! Linux and macOS.

use std::fs::File;
use std::os::fd::AsFd;
use std::os::unix::fs::FileTypeExt;
use std::time::Duration;

/// Writes to standard error with no lock and no allocation, as a signal handler must.
pub fn write_unbuffered(text: &[u8]) {
    // SAFETY: the pointer and the length are those of a slice.
    unsafe { libc::write(2, text.as_ptr().cast(), text.len()) };
}

/// The least of the machine's memory, the process's limit and its container's, in bytes.
pub fn memory() -> Option<u64> {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
    // SAFETY: `limit` outlives the call that fills it in.
    let (pages, page_size) = unsafe {
        libc::getrlimit(libc::RLIMIT_AS, &raw mut limit);
        (libc::sysconf(libc::_SC_PHYS_PAGES), libc::sysconf(libc::_SC_PAGESIZE))
    };
    let machine = u64::try_from(pages).ok()?.checked_mul(page_size.try_into().ok()?)?;
    #[cfg(target_os = "linux")]
    let machine = machine.min(super::container::memory_limit().unwrap_or(u64::MAX));
    Some(machine.min(limit.rlim_cur as _))
}

/// Has `action` called in a second. A signal handler may ask for that.
pub fn soon(action: fn()) {
    static ACTION: std::sync::OnceLock<fn()> = std::sync::OnceLock::new();
    extern "C" fn on_alarm(_: libc::c_int) {
        ACTION.get().into_iter().for_each(|action| action());
    }
    if ACTION.set(action).is_ok() {
        // SAFETY: both calls are safe in a handler, and `action` is as safe as its caller.
        unsafe {
            libc::signal(libc::SIGALRM, on_alarm as *const () as libc::sighandler_t);
            libc::alarm(1);
        }
    }
}

/// Whether the process was started deaf to a signal, as `nohup` starts one.
pub fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, which outlives the call that fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// Makes standard input be at its end, also for a read that a signal has broken into.
pub fn end_stdin() {
    // SAFETY: both calls are safe in a handler, and the first descriptor stays open.
    unsafe { libc::dup2(libc::open(c"/dev/null".as_ptr(), libc::O_RDONLY), 0) };
}

/// Whether standard input is a pipe or a file, rather than a terminal or a device.
pub fn stdin_has_data() -> bool {
    let stdin = std::io::stdin().as_fd().try_clone_to_owned().map(File::from);
    let kind = stdin.and_then(|file| file.metadata()).map(|facts| facts.file_type());
    kind.is_ok_and(|kind| kind.is_file() || kind.is_fifo() || kind.is_socket())
}

/// Waits for standard input to give something or to end, or for a signal.
pub fn stdin_is_ready(patience: Duration) -> bool {
    let mut stdin = libc::pollfd { fd: 0, events: libc::POLLIN, revents: 0 };
    // SAFETY: the pointer is to one `pollfd`, and the count says so.
    unsafe { libc::poll(&raw mut stdin, 1, patience.as_millis() as i32) > 0 }
}

/// Columns and rows. crossterm's `size` would run `tput` where the terminal does not tell.
pub fn terminal_size() -> Option<(u16, u16)> {
    crossterm::terminal::window_size().ok().map(|size| (size.columns, size.rows))
}

pub fn enable_escape_codes() -> bool {
    true
}

/// Here a terminal marks what is pasted, so that it never arrives as keys.
pub fn is_pasting() -> bool {
    false
}
