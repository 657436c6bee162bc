//! What the standard library does not offer of the operating system.

#![expect(unsafe_code, reason = "these are calls of the C library")]

/// Writes to standard error with no lock and no allocation, as a signal handler must.
pub fn write_unbuffered(text: &[u8]) {
    // SAFETY: the pointer and the length are those of a slice.
    unsafe { libc::write(2, text.as_ptr().cast(), text.len() as _) };
}

/// `handler` must neither allocate nor wait for a lock.
pub fn on_signal(signal: i32, handler: fn()) {
    // SAFETY: the handlers keep to atomics, the clock and plain writes.
    // Should this fail, the signal ends the process, as it does by default.
    let _ = unsafe { signal_hook::low_level::register(signal, handler) };
}

/// Without `HOME`, the home folder is looked up among the users. Asking any source but the plain
/// file loads a shared library, which crashes a statically linked program.
pub fn look_up_users_plainly() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use std::ffi::{c_char, c_int};
        unsafe extern "C" {
            fn __nss_configure_lookup(database: *const c_char, sources: *const c_char) -> c_int;
        }
        // SAFETY: both texts end in a zero and last for ever.
        unsafe { __nss_configure_lookup(c"passwd".as_ptr(), c"files".as_ptr()) };
    }
}

#[cfg(unix)]
pub use unix::{memory, repeat_signal_soon, stdin_has_data, stdin_is_ready};
#[cfg(not(unix))]
pub use {other::memory, other::repeat_signal_soon, other::stdin_has_data, other::stdin_is_ready};

#[cfg(unix)]
mod unix {
    use std::fs::File;
    use std::os::fd::AsFd;
    use std::os::unix::fs::FileTypeExt;
    use std::time::Duration;

    /// The machine's memory in bytes, or the process's own limit if that is lower.
    pub fn memory() -> Option<u64> {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
        // SAFETY: `limit` outlives the call that fills it in.
        let (pages, page_size) = unsafe {
            libc::getrlimit(libc::RLIMIT_AS, &raw mut limit);
            (libc::sysconf(libc::_SC_PHYS_PAGES), libc::sysconf(libc::_SC_PAGESIZE))
        };
        let machine = u64::try_from(pages).ok()?.checked_mul(page_size.try_into().ok()?)?;
        Some(machine.min(limit.rlim_cur as _))
    }

    /// Has the process sent `SIGALRM` in a second.
    pub fn repeat_signal_soon() {
        // SAFETY: it only sets a timer.
        unsafe { libc::alarm(1) };
    }

    /// Whether standard input is a pipe or a file, rather than a terminal or a device.
    pub fn stdin_has_data() -> bool {
        let stdin = std::io::stdin().as_fd().try_clone_to_owned().map(File::from);
        let kind = stdin.and_then(|file| file.metadata()).map(|facts| facts.file_type());
        kind.is_ok_and(|kind| kind.is_file() || kind.is_fifo() || kind.is_socket())
    }

    /// Waits for standard input to give something or to end.
    pub fn stdin_is_ready(patience: Duration) -> bool {
        let mut stdin = libc::pollfd { fd: 0, events: libc::POLLIN, revents: 0 };
        // SAFETY: the pointer is to one `pollfd`, and the count says so.
        unsafe { libc::poll(&raw mut stdin, 1, patience.as_millis() as i32) != 0 }
    }
}

#[cfg(not(unix))]
mod other {
    use std::io::IsTerminal;

    pub fn memory() -> Option<u64> {
        None
    }

    pub fn repeat_signal_soon() {}

    pub fn stdin_has_data() -> bool {
        !std::io::stdin().is_terminal()
    }

    pub fn stdin_is_ready(_patience: std::time::Duration) -> bool {
        true
    }
}

/// How much of the main thread's stack is left. The usual way to ask reads the process's memory
/// map, which takes a tenth of a small run.
#[cfg(target_os = "linux")]
pub fn stack_left() -> Option<usize> {
    const SLACK: usize = 64 << 10;
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both only read the process's state, the first into the struct it is given.
    let (status, program_name) = unsafe {
        (libc::getrlimit(libc::RLIMIT_STACK, &raw mut limit), libc::getauxval(libc::AT_EXECFN))
    };
    // The program's name is the first thing that the kernel puts on the stack.
    let used =
        (program_name as usize).checked_sub((&raw const limit).addr()).filter(|_| status == 0)?;
    (limit.rlim_cur.min(8 << 20) as usize).checked_sub(used + SLACK)
}

#[cfg(not(target_os = "linux"))]
pub fn stack_left() -> Option<usize> {
    None
}
