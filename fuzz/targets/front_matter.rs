#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| grove::fuzzing::front_matter(bytes));
