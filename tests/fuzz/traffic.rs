#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| citecheck::invariants::readers::traffic(input));
