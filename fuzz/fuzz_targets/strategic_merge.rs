#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| jobsmith::laws::strategic_merge(input));
