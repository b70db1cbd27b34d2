//! Each test gives a whole text and expects a whole text.

mod actions;
mod assistance;
mod examples;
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

fn declare(sort: Sort, name: &str, fields: &str) -> Edit {
    Edit::Declare { sort, name: name.into(), fields: fields.into() }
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
        declare(Sort::Event, "hit", "damage: float"),
        "event a // first\nevent hit(damage: float)\nconst X = 1\n",
    );
    check(
        "// Title.\n\n// About M.\nmachine M { }\n",
        declare(Sort::Event, "knock", ""),
        "// Title.\n\nevent knock\n\n// About M.\nmachine M { }\n",
    );
    check(
        "event a\n\nmachine M { }\n",
        declare(Sort::Action, "play", "clip: text"),
        "event a\n\nextern action play(clip: text)\n\nmachine M { }\n",
    );
    check("event a\nevent b\n", Edit::DeleteEvent { name: "a".into() }, "event b\n");
}

#[test]
fn a_declaration_is_new_and_is_one_thing() {
    assert_eq!(refusal("", declare(Sort::Event, "FINISHED", "")), "`FINISHED` is declared already");
    assert_eq!(refusal("", declare(Sort::Event, " ", "")), "a name cannot be empty");
    assert_eq!(
        refusal("", declare(Sort::Event, "a", "x: int); event b(y: int")),
        "`event a(x: int); event b(y: int)` is more than one thing, or has a comment"
    );
}

#[test]
fn a_text_with_a_mistake_of_syntax_is_left_alone() {
    let reason = refusal("machine M {\n    state A {\n}\n", declare(Sort::Event, "a", ""));
    assert_eq!(reason, "first mend line 2 of the text: this `{` is never closed");
}
