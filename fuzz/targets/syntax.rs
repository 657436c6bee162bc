//! Any text is checked, and its errors drawn, without a panic.

#![no_main]

libfuzzer_sys::fuzz_target!(|script: &str| {
    if let Err(error) = puz::check(script) {
        assert!(!error.to_string().contains('\x1b'), "an escape sequence reached the terminal");
    }
});
