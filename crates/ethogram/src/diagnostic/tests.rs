use super::{Diagnostic, Problem, Severity};
use crate::limits::DIAGNOSTICS;
use crate::source::{SourceFile, Sources, Span};

fn locate(file: SourceFile, problems: Vec<Problem>) -> Vec<Diagnostic> {
    let mut sources = Sources::default();
    sources.add(file);
    Diagnostic::all(problems, &sources)
}

fn at(start: u32) -> Span {
    Span { file: 0, start, end: start + 1 }
}

#[test]
fn a_huge_line_and_a_huge_name_are_shortened() {
    let text = format!("\n{}x{}", "é".repeat(100_000), "b".repeat(100_000));
    let problem = Problem::error("E0001", at(200_001), format!("`{}` is bad", "n".repeat(9_999)));
    let shown = locate(SourceFile::text("a.fsm".into(), text), vec![problem])[0].to_string();
    let expected = format!(
        "error[E0001]: `{}...` is bad\n --> a.fsm:2:100001\n  |\n2 | ...{}x{}...\n  | {}^",
        "n".repeat(120),
        "é".repeat(60),
        "b".repeat(119),
        " ".repeat(63),
    );
    assert_eq!(shown, expected);
}

#[test]
fn control_characters_are_made_visible() {
    let evil = "\u{1b}[2J\u{9b}\u{202e}";
    let problem = Problem::error("E0001", at(0), evil).help(evil);
    let diagnostics = locate(SourceFile::text(evil.into(), evil.into()), vec![problem]);
    let expected = "error[E0001]: X\n --> X:1:1\n  |\n1 | X\n  | ^\n  |\n  = help: X";
    assert_eq!(diagnostics[0].to_string(), expected.replace('X', "␛[2J\u{fffd}\u{fffd}"));
    assert!(diagnostics[0].colored().starts_with("\u{1b}["));
}

#[test]
fn a_call_to_the_builder_has_a_place_and_no_excerpt() {
    let call = crate::source::Caller::foreign("door.c", 7);
    let problem = Problem::warning("W0001", at(0), "odd");
    let diagnostics = locate(SourceFile::Builder { calls: vec![call] }, vec![problem]);
    assert_eq!(diagnostics[0].to_string(), "warning[W0001]: odd\n--> door.c:7:1");
}

#[test]
fn warnings_never_crowd_out_an_error() {
    let mut problems = vec![Problem::warning("W0001", at(0), "odd"); DIAGNOSTICS];
    problems.push(Problem::error("E0001", at(1), "bad"));
    let diagnostics = locate(SourceFile::text("a.fsm".into(), "ab".into()), problems);
    let last: Vec<_> =
        diagnostics[DIAGNOSTICS - 1..].iter().map(|it| (it.code(), it.severity())).collect();
    assert_eq!(last, [("E0001", Severity::Error), ("E0099", Severity::Warning)]);
}
