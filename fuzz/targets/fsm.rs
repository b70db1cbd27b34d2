//! Any text loads or is refused. Formatting keeps that verdict and is done after one pass, and
//! what loads also runs.
#![no_main]

use std::hint::black_box;

use ethogram::{Library, format};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let loaded = Library::<()>::parse("fuzz.fsm", text);
    match format("fuzz.fsm", text) {
        Ok(tidy) => {
            assert_eq!(format("fuzz.fsm", &tidy).expect("formatted text parses"), tidy);
            assert_eq!(Library::<()>::parse("fuzz.fsm", &tidy).is_ok(), loaded.is_ok());
        }
        Err(_) => assert!(loaded.is_err(), "the text loads, but cannot be formatted"),
    }
    match loaded {
        Ok(library) => ethogram_fuzz::run(library, text),
        Err(error) => _ = black_box(error.to_string()),
    }
});
