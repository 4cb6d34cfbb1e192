#![no_main]

#[allow(dead_code)]
#[path = "../../tests/interpolate/laws.rs"]
mod laws;

libfuzzer_sys::fuzz_target!(|input: &str| laws::placeholders(input));
