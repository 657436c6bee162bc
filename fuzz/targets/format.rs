//! Any script is formatted without a panic, and a second pass changes nothing.

#![no_main]

use puz::fuzzing::format;

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    if let Some(once) = format(script) {
        assert_eq!(format(once.as_bytes()), Some(once));
    }
});
