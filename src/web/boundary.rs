//! What the module exports to `playground/page/interpreter.js`, and what it imports from there.

#![expect(unsafe_code, reason = "naming exports and imports is unsafe")]

use std::cell::RefCell;
use std::rc::Rc;

use super::running::{self, with_program};
use super::{SCRIPT, allocator, editing, messages};
use crate::diagnostic::{Source, normalize};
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

/// Where to write that many bytes: of the script, of the input, and then of the name and the input
/// of each part that has its own.
#[unsafe(no_mangle)]
extern "C" fn room_for(length: usize) -> *mut u8 {
    let mut text = vec![0; length];
    let start = text.as_mut_ptr();
    TEXTS.with_borrow_mut(|texts| texts.push(text));
    start
}

#[unsafe(no_mangle)]
extern "C" fn run(columns: usize, explanations: usize) {
    let (script, mut inputs) = begin();
    messages::COLUMNS.set(columns);
    with_program(script, explanations, |session, program| {
        running::run(session, program, inputs.next().unwrap_or_default(), inputs.as_slice())
    });
}

#[unsafe(no_mangle)]
extern "C" fn test(columns: usize) {
    let (script, _) = begin();
    messages::COLUMNS.set(columns);
    with_program(script, 0, running::test);
}

#[unsafe(no_mangle)]
extern "C" fn problems() {
    answer(editing::problems);
}

#[unsafe(no_mangle)]
extern "C" fn complete(at: usize) {
    answer(|script| editing::complete(script, at));
}

#[unsafe(no_mangle)]
extern "C" fn hover(at: usize) {
    answer(|script| editing::hover(script, at));
}

#[unsafe(no_mangle)]
extern "C" fn colours() {
    answer(editing::colours);
}

#[unsafe(no_mangle)]
extern "C" fn outline() {
    answer(editing::outline);
}

#[unsafe(no_mangle)]
extern "C" fn format() {
    answer(editing::format);
}

/// Sends the one reply to a question of the editor's.
fn answer(reply_for: impl FnOnce(&Rc<Source>) -> String) {
    let (script, _) = begin();
    let script = normalize(String::from_utf8_lossy(&script).into_owned());
    send(&reply_for(&Source::new(SCRIPT, script)));
}

/// Gives the script, and the other texts.
fn begin() -> (Vec<u8>, std::vec::IntoIter<Vec<u8>>) {
    limits::clear_alarm();
    limits::set_memory_limit(allocator::LIMIT);
    std::panic::set_hook(Box::new(|panic| messages::line("panic", &panic.to_string())));
    let mut texts = TEXTS.take().into_iter();
    (texts.next().unwrap_or_default(), texts)
}
