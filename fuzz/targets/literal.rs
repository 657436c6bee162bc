//! What `parse` reads prints as a literal that it reads again as the same value.

#![no_main]

const SCRIPT: &str = "let v = input.parse(); assert(str([v]).parse() == [v], \"it changed\")";

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(error) = puz::fuzzing::run_briefly(SCRIPT, text) {
        assert_ne!(error.message(), "it changed");
    }
});
