//! Edits to what a machine has from a base or a template.

use super::{at, check, declare, draft, refusal};
use crate::edit::{Edit, Sort};

const BASE: &str = "extern fn say(line: text)
template T { state In { } }
machine B { var title = \"Sir\"; state A { run { wait 1s } }; public state C { } }
";

fn heir(body: &str) -> String {
    format!("{BASE}machine M extends B {{\n    {body}\n}}\n")
}

#[test]
fn an_action_does_not_replace_those_that_are_inherited() {
    let add = Edit::AddAction { state: Some("A".into()), statement: "wait 2s".into() };
    assert_eq!(
        refusal(&heir("extend state A { }"), add),
        "`A` has its actions from a base or a template, and one here would replace them all"
    );
}

#[test]
fn to_delete_an_extension_keeps_the_ways_to_the_state() {
    for word in ["extend", "override"] {
        check(
            &heir(&format!(
                "{word} state A {{ state N {{ }} }}\n    state F {{ after 1s -> A; after 2s -> N }}"
            )),
            Edit::DeleteStates { states: vec!["A".into()] },
            &heir("state F { after 1s -> A }"),
        );
    }
}

#[test]
fn a_use_gets_braces_when_it_needs_them() {
    let add = Edit::AddTransition {
        state: Some("U".into()),
        trigger: "after 1s".into(),
        target: "A".into(),
    };
    check(&heir("state U = T()"), add, &heir("state U = T() {\n        after 1s -> A\n    }"));
}

#[test]
fn a_copy_of_an_override_is_a_plain_state_and_an_extension_has_none() {
    let copy = |body| draft(&heir(body)).copy("M", &["A".into()]);
    assert_eq!(copy("override state A { }").unwrap(), "state A { }\n");
    assert_eq!(copy("extend state A { }").unwrap_err(), "only a part of `A` is written here");
}

#[test]
fn a_pasted_public_state_leaves_other_machines_alone() {
    let text = |more| {
        format!(
            "machine M {{\n    public state A {{ }}\n{more}}}\nmachine W(it: agent) {{ when it in A {{ }} }}\n"
        )
    };
    let paste = Edit::Paste { parent: None, copied: "public state A { }".into() };
    check(&text(""), paste, &text("    public state A2 { }\n"));
}

#[test]
fn a_text_argument_is_code_if_it_can_be_and_else_words() {
    let text = |value: &str| heir(&format!("state F {{ run {{ say({value}) }} }}"));
    for (typed, written) in [
        ("title", "title"),
        ("titles", r#""titles""#),
        (r#"Halt (or "else")"#, r#""Halt (or \"else\")""#),
        ("{title}!", r#""{title}!""#),
    ] {
        let set = Edit::SetArgument {
            state: Some("F".into()),
            index: 0,
            position: 0,
            value: typed.into(),
        };
        check(&text(r#""""#), set, &text(written));
    }
}

#[test]
fn a_variable_never_gets_a_name_that_would_be_a_text() {
    let text = "machine M { var title = \"Sir\"; enter { log title } }";
    assert_eq!(
        refusal(text, Edit::Rename { at: at(text, "title"), name: "my title".into() }),
        "that name means something else where this one is used"
    );
    assert_eq!(
        refusal(text, declare(Sort::Variable, "hit points", " = 0")),
        "a variable cannot be called `hit points`; use one word that the language does not"
    );
}
