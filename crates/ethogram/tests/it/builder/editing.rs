use ethogram::{Library, Machine, MachineBuilder, Target};

use super::{m, play, say};
use crate::rig::{Rig, Trace, observed_world, stocked};

fn rig(machine: &Machine<Trace>) -> Rig {
    let (mut world, mut trace) = (observed_world(0), Trace::new());
    let agent = world.spawn(machine, &mut trace).unwrap();
    Rig { world, machines: machine.machines(), agent, trace }
}

#[track_caller]
fn edited(edit: MachineBuilder<Trace>, script: &str) -> String {
    play(rig(&edit.build().unwrap()), script)
}

fn original() -> Machine<Trace> {
    m().state("A", |s| s.update(say("a")).on(["go", "next"], "C").on("go", "D"))
        .state("P", |s| s.initial("C").states(["B", "C"]).on("back", "A"))
        .states("D")
        .build()
        .unwrap()
}

#[test]
fn an_edit_adds_and_leaves_the_original_alone() {
    let original = original();
    let edit = original.edit().state("E", |s| s.enter(say("new")));
    let edit = edit.edit_state("C", |s| s.on("go", "E"));
    assert_eq!(edited(edit, "* go go"), "+A/'a'/-A +P +C/-C -P +E 'new'");
    assert_eq!(play(rig(&original), "go go"), "+A/-A +P +C/[dropped go: nothing took it]");
}

#[test]
fn a_removed_state_takes_its_mentions_with_it() {
    assert_eq!(
        edited(original().edit().remove_state("C"), "goto:P back go"),
        "+A/-A +P +B/-B -P +A/-A +D"
    );
    assert_eq!(edited(original().edit().remove_state("P"), "go"), "+A/-A +D");
    let strict = m().state("A", |s| s.blocks("B")).states(["B", "C"]).allow("A", "B");
    assert_eq!(
        edited(strict.build().unwrap().edit().remove_state("B"), "goto:C"),
        "+A/[refused goto C: from A the `allow` table leads to nothing]"
    );
}

#[test]
fn transitions_and_hooks_are_removed() {
    let edit = |change: fn(_) -> _| original().edit().edit_state("A", change);
    assert_eq!(edited(edit(|s| s.remove_transitions_to("C")), "go"), "+A/-A +D");
    assert_eq!(
        edited(edit(|s| s.remove_transitions_on("go")), "go next"),
        "+A/[dropped go: nothing took it]/-A +P +C"
    );
    assert_eq!(edited(edit(|s| s.replace_update(say("b"))), "*"), "+A/'b'");
    assert_eq!(edited(edit(|s| s.clear_behaviour().on("go", "B")), "* go"), "+A//-A +P +B");
}

#[test]
fn a_machine_from_text_is_edited_with_its_library() {
    let text = r#"machine First { }; machine M { state A { enter { ask("a", true) } } }"#;
    let machine = stocked(text).link().unwrap().get("M").unwrap();
    let edit = machine.edit().states("B").edit_state("A", |s| s.on("hit", "B"));
    let edit = edit.build().unwrap();
    assert_eq!(play(rig(&edit), "hit:1"), "+A ?a/-A +B");
    assert_eq!(format!("{:?}", edit.machines()), r#"[Machine("First"), Machine("M")]"#);
}

#[test]
fn an_edit_may_give_an_event_its_payload() {
    let edit = original().edit().event::<i64>("go").on("go", Target::stay()).build().unwrap();
    let mut rig = rig(&edit);
    assert_eq!(rig.world.send(rig.agent, "go").unwrap_err().code(), "E1002");
}

#[test]
fn an_edit_of_what_is_not_there_is_an_error() {
    let edit = original().edit().remove_state("Q").edit_state("Z", |s| s);
    let edit = edit.edit_state("D", |s| s.remove_transitions_to("A").remove_transitions_on("go"));
    let error = edit.build().unwrap_err();
    let found = error.diagnostics().iter().map(|it| format!("{} {}", it.code(), it.message()));
    let expected = [
        "E0802 there is no state `Q` to edit (in machine `M`)",
        "E0802 there is no state `Z` to edit (in machine `M`)",
        "E0802 no transition leads to `A` (in state `D` of machine `M`)",
        "E0802 no transition is on `go` (in state `D` of machine `M`)",
    ];
    assert_eq!(Vec::from_iter(found), expected);
    assert_eq!(Library::new().machine(original().edit()).link().unwrap_err().code(), "E0802");
}

#[test]
fn an_edit_that_would_remove_only_a_part_is_an_error() {
    let source = "template T() { update { } }
        machine B { state Q { } }; machine M extends B { extend state Q { }; state J = T() }";
    let machine = stocked(source).link().unwrap().get("M").unwrap();
    let edits = [
        ("Q", machine.edit().remove_state("Q")),
        ("J", machine.edit().edit_state("J", |s| s.replace_update(say("new")))),
        ("M", machine.edit().clear_behaviour()),
    ];
    for (name, edit) in edits {
        let error = edit.build().unwrap_err();
        let messages = Vec::from_iter(error.diagnostics().iter().map(|it| it.message()));
        let site = if name == "J" { "state `J` of machine `M`" } else { "machine `M`" };
        assert_eq!(
            messages,
            [format!("`{name}` comes in part from a base or a template (in {site})")]
        );
    }
}
