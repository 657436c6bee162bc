//! Any script runs to a result or an error, within limits of time and memory, and to the same one
//! in the plain mode as in the optimised.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &str| {
    let (script, input) = data.split_once("\n--- input\n").unwrap_or((data, "1,2\n3,4"));
    drop(puz::fuzzing::run_briefly(script, input));
    puz::fuzzing::run_both_ways(script);
});
