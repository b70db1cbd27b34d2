//! Any text is refused with a reason, or becomes `.fsm` that loads and runs.
#![no_main]

use ethogram::Library;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match ethogram_scxml::import("fuzz.scxml", text, &["t.sent", "START"]) {
        Ok(imported) => {
            let library = Library::parse("fuzz.fsm", imported.text()).expect("the import loads");
            ethogram_fuzz::run(library, imported.text());
        }
        Err(error) => assert!(!error.diagnostics().is_empty()),
    }
});
