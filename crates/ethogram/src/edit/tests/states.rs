use super::super::Shape;
use super::*;

fn add(parent: Option<&str>, name: &str) -> Edit {
    Edit::AddState { parent: parent.map(Into::into), name: name.into() }
}

fn rename(state: &str, name: &str) -> Edit {
    Edit::RenameState { state: state.into(), name: name.into() }
}

fn nest(state: &str, parent: Option<&str>) -> Edit {
    Edit::NestState { state: state.into(), parent: parent.map(Into::into) }
}

fn delete(state: &str) -> Edit {
    Edit::DeleteStates { states: vec![state.into()] }
}

#[test]
fn a_new_state_is_indented_as_the_file_is() {
    check("machine M { }", add(None, "A"), "machine M {\n    state A { }\n}");
    check(
        "machine M {\n\tstate A { var x = 1; keep_time } // kept\n}\n",
        add(Some("A"), "pop"),
        "machine M {\n\tstate A {\n\t\tvar x = 1\n\t\tkeep_time\n\n\t\tstate \"pop\" { }\n\t} // kept\n}\n",
    );
    check(
        "machine M {\n  state A { }   // odd   spacing\n  // last words\n}\n",
        add(None, "B"),
        "machine M {\n  state A { }   // odd   spacing\n  state B { }\n  // last words\n}\n",
    );
    check(
        "machine M {\n  state A { } }",
        add(None, "B"),
        "machine M {\n  state A { }\n  state B { }\n}",
    );
}

#[test]
fn a_rename_reaches_each_use_of_the_state_and_nothing_else() {
    let text = r#"
enum Mood { Old }
event Old
machine M {
    allow @, X -> @
    var mood = Mood.Old
    initial P
    on Old if in(@) && @.count > 0 -> push @ // Old
    state P {
        initial @
        history H -> @
        state @ was Older { var count = 0; label Old { jump Old } }
        state X { blocks all except @; run { log "Old {@.count}"; goto @ at Old } }
    }
    fn back() { queue push @ }
}
machine N {
    state Old { on Old -> Old { force self -> M.@; force self -> N.Old } }
}
test "Old" {
    let m = spawn M()
    let n = spawn N()
    expect m in @ && n in Old && m.@.count == 0
}
"#;
    check(&text.replace('@', "Old"), rename("Old", "Néw"), &text.replace('@', "Néw"));
    check(&text.replace('@', "Old"), rename("Old", "a b"), &text.replace('@', "\"a b\""));
    assert_eq!(
        refusal(&text.replace('@', "Old"), rename("Old", "X")),
        "there is a state `X` already"
    );
}

#[test]
fn a_state_moves_with_its_comments() {
    let flat = "\
machine M {
    state Outer { }

    // About A.
    state A {
        // Inside.

        after 1s -> Outer
    } // After.
}
";
    let nested = "\
machine M {
    state Outer {
        // About A.
        state A {
            // Inside.

            after 1s -> Outer
        } // After.
    }
}
";
    check(flat, nest("A", Some("Outer")), nested);
    check(nested, nest("A", None), &flat.replacen("\n\n", "\n", 1));
    assert_eq!(refusal(nested, nest("Outer", Some("A"))), "a state cannot go inside itself");
}

#[test]
fn what_started_in_a_state_still_does_when_that_is_nested() {
    let text =
        |first: &str| format!("machine M {{\n{first}    state A {{ }}\n    state P {{ }}\n}}");
    let nested = |first: &str| {
        format!("machine M {{\n{first}    state P {{\n        state A {{ }}\n    }}\n}}")
    };
    check(&text(""), nest("A", Some("P")), &nested("    initial A\n"));
    for said in ["    initial P\n", "    on START -> A\n", "    state First { }\n"] {
        check(&text(said), nest("A", Some("P")), &nested(said));
    }
}

#[test]
fn a_parent_no_longer_starts_in_a_state_that_has_left_it() {
    check(
        "machine M {\n    initial B\n    state P { initial B; history H -> B; state A { }; state B { } }\n}",
        nest("B", None),
        "machine M {\n    initial B\n    state P { history H; state A { } }\n    state B { }\n}",
    );
}

#[test]
fn a_deleted_state_takes_its_transitions_and_leaves_every_list() {
    let before = "\
machine M {
    allow A, Gone, B -> Inner, A
    allow Gone -> *
    initial Gone

    state A {
        blocks Gone, // why
            B
        after 1s -> Gone // goes
        after 2s -> B
        after 3s -> push Gone
    }

    // About Gone.
    state Gone {
        state Inner { after 1s -> A }
    }

    state B { blocks all except Gone; after 1s -> Inner { log \"x\" }; run { goto Gone } }
    state C {
        after 1s -> Gone
        after 2s -> Gone
    }
}
";
    let after = "\
machine M {
    allow A, B -> A

    state A {
        blocks B // why
        after 2s -> B
    }

    state B { blocks all; run { goto Gone } }
    state C { }
}
";
    check(before, delete("Gone"), after);
}

#[test]
fn a_state_changes_its_kind_or_becomes_the_first() {
    let text = "machine M {\n    state A { }\n    state B { }\n}";
    check(
        text,
        Edit::SetKind { state: "B".into(), kind: Shape::Final },
        &text.replace("state B", "final B"),
    );
    let starting_in = |name: &str| text.replacen('{', &format!("{{\n    initial {name}"), 1);
    check(text, Edit::SetInitial { state: "B".into() }, &starting_in("B"));
    check(&starting_in("B"), Edit::SetInitial { state: "A".into() }, &starting_in("A"));
}

#[test]
fn pasted_states_get_new_names_and_lead_to_each_other() {
    let text = "\
machine M {
    // Why.
    state A was Old { var n = 0; after 1s -> B; state In { after 1s -> C } }
    state B { when A.n > 0 -> A }
    state C { }
}
";
    let copied = draft(text).copy("M", &["B", "In", "A"].map(String::from)).unwrap();
    let pasted = "\
    // Why.
    state A2 { var n = 0; after 1s -> B2; state In2 { after 1s -> C } }
    state B2 { when A2.n > 0 -> A2 }
}
";
    let paste = |copied: &str| Edit::Paste { parent: None, copied: copied.into() };
    check(text, paste(&copied), &format!("{}    {pasted}", text.strip_suffix("}\n").unwrap()));
    for other in ["", "var x = 1", "state X { } } machine N {"] {
        assert_eq!(refusal(text, paste(other)), "only states can be pasted into the graph");
    }
    let delete = Edit::DeleteStates { states: ["A", "In", "B"].map(String::from).into() };
    check(text, delete, "machine M {\n    state C { }\n}\n");
}
