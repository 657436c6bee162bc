//! What the module exports to `playground/page/worker.js`, and what it imports from there.

#![expect(unsafe_code, reason = "naming exports and imports is unsafe")]

use std::cell::RefCell;

use super::{allocator, messages, with_program};
use crate::runtime::limits;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// The worker only reads these bytes.
    #[link_name = "send"]
    safe fn send_bytes(start: *const u8, length: usize);

    /// In milliseconds.
    pub(super) safe fn now() -> f64;

    /// Throws, which ends the run.
    pub(super) safe fn out_of_memory() -> !;
}

thread_local! {
    static TEXTS: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn send(message: &str) {
    send_bytes(message.as_ptr(), message.len());
}

/// Where to write that many bytes: first of the script, and then of the input.
#[unsafe(no_mangle)]
extern "C" fn room_for(length: usize) -> *mut u8 {
    let mut text = vec![0; length];
    let start = text.as_mut_ptr();
    TEXTS.with_borrow_mut(|texts| texts.push(text));
    start
}

#[unsafe(no_mangle)]
extern "C" fn run() {
    let [script, input] = begin();
    with_program(script, |session, program| super::run(session, program, input));
}

#[unsafe(no_mangle)]
extern "C" fn test() {
    let [script, _] = begin();
    with_program(script, super::test);
}

fn begin() -> [Vec<u8>; 2] {
    limits::set_memory_limit(allocator::LIMIT);
    std::panic::set_hook(Box::new(|panic| messages::line("panic", &panic.to_string())));
    TEXTS.take().try_into().unwrap_or_default()
}
