//! Each test gives a whole text and expects a whole text.

mod actions;
mod assistance;
mod examples;
mod reuse;
mod states;
mod transitions;

use super::{At, Draft, Edit, Sort};
use crate::Source;

fn draft(text: &str) -> Draft {
    Draft::load(Source::new("m.fsm", text), Vec::new(), |_| Err("there are no files".into()))
}

#[track_caller]
fn applied(draft: &Draft, machine: &str, edit: Edit) -> String {
    draft.apply(machine, &edit, Vec::new).unwrap().remove("m.fsm").unwrap()
}

/// Applies the edit to the machine `M`.
#[track_caller]
fn check(before: &str, edit: Edit, after: &str) {
    let found = applied(&draft(before), "M", edit);
    assert!(found == after, "expected:\n{after}\nfound:\n{found}");
}

#[track_caller]
fn refusal(text: &str, edit: Edit) -> String {
    draft(text).apply("M", &edit, Vec::new).unwrap_err()
}

/// Where `part` first is.
fn at(text: &str, part: &str) -> At {
    let before = &text[..text.find(part).unwrap()];
    let column = before.chars().rev().take_while(|&it| it != '\n').count();
    (before.matches('\n').count() as u32 + 1, column as u32 + 1)
}

fn declare(sort: Sort, name: &str, rest: &str) -> Edit {
    Edit::Declare { sort, name: name.into(), rest: rest.into() }
}

#[test]
fn a_machine_goes_at_the_end() {
    let add = || Edit::AddMachine { name: "Big door".into() };
    check("", add(), "machine \"Big door\" { }\n");
    check("// to do", add(), "// to do\n\nmachine \"Big door\" { }\n");
}

#[test]
fn a_declaration_joins_its_sort_or_goes_above_the_code() {
    check(
        "event a // first\nconst X = 1\n",
        declare(Sort::Event, "hit", "(damage: float)"),
        "event a // first\nevent hit(damage: float)\nconst X = 1\n",
    );
    check(
        "// Title.\n\n// About M.\nmachine M { }\n",
        declare(Sort::Event, "knock", ""),
        "// Title.\n\nevent knock\n\n// About M.\nmachine M { }\n",
    );
    check(
        "event a\n\nmachine M { }\n",
        declare(Sort::Action, "play", "(clip: text)"),
        "event a\n\nextern action play(clip: text)\n\nmachine M { }\n",
    );
}

#[test]
fn variables_and_parameters_come_and_go() {
    let steps = [
        (declare(Sort::Parameter, "a", " = 1"), "machine M(a = 1) { }"),
        (declare(Sort::Parameter, "b", ": text"), "machine M(a = 1, b: text) { }"),
        (
            declare(Sort::Variable, "c", ": float = 2"),
            "machine M(a = 1, b: text) {\n    var c: float = 2\n}",
        ),
        (
            Edit::Redeclare { at: (2, 9), rest: " = a".into() },
            "machine M(a = 1, b: text) {\n    var c = a\n}",
        ),
        (Edit::Undeclare { at: (2, 9) }, "machine M(a = 1, b: text) { }"),
        (Edit::Undeclare { at: (1, 11) }, "machine M(b: text) { }"),
        (Edit::Undeclare { at: (1, 11) }, "machine M { }"),
    ];
    steps.into_iter().fold("machine M { }", |before, (edit, after)| {
        check(before, edit, after);
        after
    });
    let taken = refusal("machine M(a = 1) { }", declare(Sort::Variable, "a", " = 2"));
    assert_eq!(taken, "`a` is declared already");
}

#[test]
fn a_declaration_is_changed_with_nothing_lost() {
    let to = |rest: &str| Edit::Redeclare { at: (1, 11), rest: rest.into() };
    check(
        "extern fn f was g() // why",
        to("(a: int) -> bool"),
        "extern fn f was g(a: int) -> bool // why",
    );
    for text in ["extern fn f() was g", "extern fn f(\n    a: int, // why\n)"] {
        assert_eq!(
            refusal(text, to("()")),
            "that has more in it than the form shows; change it in the text"
        );
    }
    check("event a\nevent b\n", Edit::Undeclare { at: (1, 7) }, "event b\n");
}

#[test]
fn a_declaration_is_new_and_is_one_thing() {
    assert_eq!(refusal("", declare(Sort::Event, "FINISHED", "")), "`FINISHED` is declared already");
    assert_eq!(refusal("", declare(Sort::Event, " ", "")), "a name cannot be empty");
    assert_eq!(
        refusal("", declare(Sort::Event, "a", "(x: int); event b(y: int)")),
        "`event a(x: int); event b(y: int)` is more than one thing, or has a comment"
    );
}

#[test]
fn a_text_with_a_mistake_of_syntax_is_left_alone() {
    let reason = refusal("machine M {\n    state A {\n}\n", declare(Sort::Event, "a", ""));
    assert_eq!(reason, "first mend line 2 of the text: this `{` is never closed");
}
