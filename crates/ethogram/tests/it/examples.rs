//! The behaviours in `examples/` are tidy, and pass their own tests whatever the dice say.

use ethogram::Library;

fn passes(name: &str) {
    let path = format!("{}/../../examples/{name}/{name}.fsm", env!("CARGO_MANIFEST_DIR"));
    let source = std::fs::read_to_string(&path).unwrap();
    let library = Library::<()>::parse(&format!("{name}.fsm"), &source).unwrap();
    assert_eq!(Vec::from_iter(library.warnings().iter().map(|it| it.to_string())), [""; 0]);

    let tests = library.tests().unwrap();
    assert!(!tests.is_empty());
    let failure = |test: &ethogram::Test| {
        (0..4).find_map(|seed| test.run(seed).err().map(|why| format!("seed {seed}: {why}")))
    };
    let failures = Vec::from_iter(tests.iter().filter_map(failure));
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    assert!(ethogram::format(&path, &source).unwrap() == source, "{path} is not formatted");
}

#[test]
fn boss() {
    passes("boss");
}

#[test]
fn gunner() {
    passes("gunner");
}

#[test]
fn ghosts() {
    passes("ghosts");
}

#[test]
fn platformer() {
    passes("platformer");
}
