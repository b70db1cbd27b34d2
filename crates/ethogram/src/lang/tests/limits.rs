//! These run on a test thread's 2 MiB of stack, which is what they prove to be enough.

use super::{errors, read};
use crate::lang::format;
use crate::limits::{DIAGNOSTICS, NESTING, SOURCE_BYTES};

/// What comes before and after the nest, and what opens, fills and closes it.
const NESTS: &[[&str; 5]] = &[
    ["machine M { ", " }", "state S { ", "", " }"],
    ["fn f() { ", " }", "{ ", "", " }"],
    ["fn f() { ", " }", "if a { ", "", " }"],
    ["fn f() { ", " }", "choose { 1 => { ", "", " } }"],
    ["fn f() { ", " }", "race { wait a => { ", "", " } }"],
    ["const C = ", "", "(", "a", ")"],
    ["const C = ", "", "[", "a", "]"],
    ["const C = ", "", "f(", "a", ")"],
    ["const C = ", "", "a[", "a", "]"],
    ["const C = ", "", "!", "a", ""],
    ["const C = ", "", "-", "a", ""],
    ["const C = ", "", "", "a", ".b"],
    ["const C = ", "", "", "a", "[0]"],
    ["const C = ", "", "\"{", "a", "}\""],
    ["const C = ", "", "if ", "a", " { a } else { a }"],
];

fn nest([before, after, open, inside, close]: [&str; 5], depth: usize) -> String {
    [before, &open.repeat(depth), inside, &close.repeat(depth), after].concat()
}

fn codes(text: &str) -> Vec<String> {
    read(text).1.iter().map(|error| error.code().into()).collect()
}

#[test]
fn nesting_is_legal_up_to_the_limit() {
    for &parts in NESTS {
        assert_eq!(codes(&nest(parts, NESTING)), [""; 0], "{parts:?}");
        assert_eq!(codes(&nest(parts, NESTING + 1)), ["E0020"], "{parts:?}");
    }
}

#[test]
fn huge_nesting_is_one_error_closed_or_not() {
    for &parts @ [before, _, open, ..] in NESTS {
        let depth = 200_000 / open.len().max(1);
        assert_eq!(codes(&nest(parts, depth)), ["E0020"], "{parts:?}");
        if !open.is_empty() {
            assert_eq!(codes(&nest([before, "", open, "", ""], depth)), ["E0020"], "{parts:?}");
        }
    }
}

#[test]
fn members_of_nested_operands_add_up() {
    assert_eq!(codes(&nest(["const C = ", "", "(", "a", ").b"], NESTING / 2)), [""; 0]);
    assert_eq!(codes(&nest(["const C = ", "", "(", "a", ").b"], NESTING / 2 + 1)), ["E0020"]);
}

#[test]
fn the_deepest_legal_file_fits_the_stack() {
    let every_operator = "a || a && a == a | a ^ a & a << a + a * (";
    let expression = nest(["x = ", "", every_operator, "a", ")"], NESTING);
    let blocks = nest(["run { ", " }", "race { wait a => { ", &expression, " } }"], NESTING);
    let text = nest(["machine M { ", " }", "state S { ", &blocks, " }"], NESTING);
    assert!(format("deep.fsm", &text).is_ok());
}

#[test]
fn long_chains_are_flat() {
    let sum = format!("const C = 1{}", " + 1".repeat(100_000));
    let choices = format!("fn f() {{ if a {{ }}{} }}", " else if a { }".repeat(100_000));
    let name = format!("event {}", "я".repeat(500_000));
    for text in [sum, choices, name] {
        assert!(format("long.fsm", &text).is_ok());
    }
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    assert_eq!(errors(&" ".repeat(SOURCE_BYTES + 1)), ["1:1 E0021"]);
}

#[test]
fn problems_are_capped() {
    let last = |count| errors(&"@\n".repeat(count)).split_off(DIAGNOSTICS - 1);
    assert_eq!(last(DIAGNOSTICS), ["100:1 E0001"]);
    assert_eq!(last(50_000), ["100:1 E0001", "E0099"]);
}
