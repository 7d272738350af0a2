#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| citecheck::invariants::readers::secrets(input));
