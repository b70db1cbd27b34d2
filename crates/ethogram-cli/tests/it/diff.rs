use ethogram::{Kept, Library, World};

use crate::folder::Folder;

const NOTHING: &str = "nothing can be lost from old to new\n";

const SMITH: &str = "event order(swords: int)
machine Smith {
    var gold = 0
    state Working {
        run { gold -= 5; wait 2s; gold *= 2 }
        on order -> Resting
    }
    state Resting { after 1s -> Working }
}
";

fn diff(old: &str, new: &str) -> String {
    Folder::with(&[("old.fsm", old), ("new.fsm", new)]).ethogram("diff old.fsm new.fsm")
}

fn diff_folders(files: &[(&str, &str)]) -> String {
    Folder::with(files).ethogram("diff old new")
}

#[test]
fn layout_comments_and_declared_renames_change_nothing() {
    let retyped = SMITH.replace("    ", "\t").replace('\n', " // why\r\n\r\n");
    assert_eq!(diff(SMITH, &format!("\u{feff}{retyped}")), NOTHING);
    let renamed = SMITH.replace("Resting", "Idle").replace("state Idle", "state Idle was Resting");
    assert_eq!(diff(SMITH, &renamed.replace("Smith", "Forge was Smith")), NOTHING);
}

#[test]
fn an_addition_is_only_a_note() {
    assert_eq!(
        diff(SMITH, &SMITH.replace("var gold", "var fame = 1; var gold")),
        "note  Smith: the new variable `fame` gets its default

nothing can be lost from old to new; 1 note
"
    );
}

#[test]
fn losses_come_first_each_with_its_advice() {
    assert_eq!(
        diff(SMITH, &SMITH.replace("Resting", "Idle").replace("order", "job")),
        r#"LOSS  event `order` is dropped
        if `job` is its new name, write `job was "order"`
LOSS  Smith: state `Resting` is lost
        if `Idle` is its new name, write `Idle was "Resting"`
note  Smith: state `Working` is entered

2 possible losses; 1 note
exit 1
"#
    );
}

#[test]
fn several_renames_are_advised_in_order_and_a_states_data_goes_with_it() {
    let old = "machine M { state Walk { var steps = 0 }; state Hide { } }";
    assert_eq!(
        diff(old, &old.replace("Walk", "Roam").replace("Hide", "Cower")),
        r#"LOSS  M: state `Walk` is lost
        if `Roam` is its new name, write `Roam was "Walk"`
LOSS  M: state `Hide` is lost
        if `Cower` is its new name, write `Cower was "Hide"`
LOSS  M: variable `Walk.steps` is lost
note  M: state `Roam` is entered
note  M: the new variable `Roam.steps` gets its default

3 possible losses; 2 notes
exit 1
"#
    );
}

#[test]
fn one_newcomer_is_not_advised_for_all_that_is_gone() {
    assert_eq!(
        diff("event ring; event knock", "event shout"),
        "note  event `ring` is dropped\nnote  event `knock` is dropped\n\nnothing can be lost from old to new; 2 notes\n"
    );
}

#[test]
fn files_may_be_moved_renamed_and_split() {
    let output = diff_folders(&[
        ("old/smith.fsm", SMITH),
        (
            "old/pets.fsm",
            "event purr; shared fed = 0; machine Cat { on purr { } }; machine Dog { }",
        ),
        ("old/a/door.fsm", "machine Door { var a = 0 }"),
        ("old/b/door.fsm", "machine Door { var b = 0 }"),
        ("new/town/forge.fsm", &SMITH.replace("Smith", "Forge was Smith")),
        ("new/pets.fsm", "machine Dog { }"),
        ("new/cat.fsm", "event purr; shared fed = 0; machine Cat { on purr { } }"),
        ("new/town/a/door.fsm", "machine Door { var a = 0 }"),
        ("new/town/b/door.fsm", "machine Door { var b = 0 }"),
    ]);
    assert_eq!(output, NOTHING);
}

#[test]
fn a_namesake_in_another_file_does_not_hide_a_lost_machine() {
    let door = "machine Door { }";
    assert_eq!(
        diff_folders(&[("old/a.fsm", door), ("old/b.fsm", door), ("new/b.fsm", door)]),
        "LOSS  a.fsm: Door: machine `Door` is gone, and its agents are dropped
        a load with such agents fails, unless `drop_if_removed` names it

1 possible loss
exit 1
"
    );
    assert_eq!(
        diff_folders(&[("old/a.fsm", door), ("new/b.fsm", door), ("new/c.fsm", door)]),
        "! error: `Door` of `a.fsm` could now be the one in `b.fsm` or the one in `c.fsm`; \
         give one of them another name\nexit 1\n"
    );
}

#[test]
fn what_an_import_causes_is_listed_once_and_equal_findings_of_two_files_twice() {
    let folder = Folder::with(&[
        (
            "old/parts/bell.fsm",
            "event ring; machine Bell { var rung = 0; observe ring { rung += 1 } }",
        ),
        ("new/parts/bell.fsm", "machine Bell { }"),
    ]);
    for (side, body) in [("old", "var open = true"), ("new", "")] {
        let door = format!("import \"../parts/bell.fsm\"\nmachine Door {{ {body} }}");
        folder.write(&format!("{side}/inn/door.fsm"), &door);
        folder.write(
            &format!("{side}/inn/scene.toml"),
            "machines = ['door.fsm']\nagent = [{ machine = 'Door' }]",
        );
        folder.write(&format!("{side}/shop/door.fsm"), &door);
    }
    assert_eq!(
        folder.ethogram("diff old new"),
        "LOSS  parts/bell.fsm: event `ring` is dropped
LOSS  inn/door.fsm: Door: variable `open` is lost
LOSS  parts/bell.fsm: Bell: variable `rung` is lost
LOSS  shop/door.fsm: Door: variable `open` is lost

4 possible losses
exit 1
"
    );
    assert_eq!(folder.ethogram("diff old/inn/scene.toml old/inn"), NOTHING);
}

#[test]
fn scxml_is_compared_as_it_translates() {
    let chart = |states| {
        format!(
            "<scxml xmlns='http://www.w3.org/2005/07/scxml' version='1.0' name='Door'>{states}</scxml>"
        )
    };
    let (old, new) = (chart("<state id='Shut'/><state id='Open'/>"), chart("<state id='Shut'/>"));
    assert_eq!(
        diff_folders(&[("old/door.scxml", &old), ("new/door.scxml", &new)]),
        "LOSS  door.scxml: Door: state `Open` is lost
note  door.scxml: Door: state `Shut` is entered

1 possible loss; 1 note
exit 1
"
    );
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    assert_eq!(
        diff("event \"a\\u{1b}[2J\"", "event \"b\\u{1b}[2J\""),
        r#"note  event `a␛[2J` is dropped
        if `b\u{1b}[2J` is its new name, write `"b\u{1b}[2J" was "a\u{1b}[2J"`

nothing can be lost from old to new; 1 note
"#
    );
}

fn with_saves() -> Folder {
    let folder = Folder::with(&[
        ("old.fsm", SMITH),
        ("new.fsm", &SMITH.replace("wait 2s; ", "")),
        ("gone.fsm", "event order(swords: int)"),
    ]);
    folder.ethogram("run old.fsm --agents 3 --ticks 2 --save working.save");
    folder.ethogram("run old.fsm --send 1:order(1) --ticks 2 --save resting.save");
    folder
}

#[test]
fn saves_show_whom_it_happens_to_and_are_not_changed() {
    let folder = with_saves();
    let before = folder.read("working.save");
    assert_eq!(
        folder.ethogram("diff old.fsm new.fsm --save working.save --save resting.save"),
        "LOSS  Smith: label `Working.run` loses its wait at `wait 2s`, and goes on

in `working.save`:
LOSS  Smith: label `Working.run` loses its wait at `wait 2s`, and goes on (3 agents)

1 possible loss; a loss in 1 of 2 saves
exit 1
"
    );
    assert_eq!(folder.read("working.save"), before);
}

#[test]
fn a_save_may_be_older_than_both_versions() {
    assert_eq!(
        with_saves().ethogram("diff gone.fsm gone.fsm --save working.save"),
        "in `working.save`:
LOSS  Smith: machine `Smith` is gone, and its agents are dropped (3 agents)
        a load with such agents fails, unless `drop_if_removed` names it

nothing can be lost from old to new; a loss in 1 of 1 save
exit 1
"
    );
}

#[test]
fn a_save_that_would_be_refused_is_a_loss() {
    let folder = with_saves();
    folder.write("twins/a.fsm", SMITH);
    folder.write("twins/b.fsm", SMITH);
    assert_eq!(
        folder.ethogram("diff twins twins --save working.save"),
        "in `working.save`:
LOSS  it cannot be loaded: several libraries have a `Smith`, and there is no telling which its \
agents belong to; give each library that was saved once, under the file name that it had

nothing can be lost from old to new; a loss in 1 of 1 save
exit 1
"
    );
}

#[test]
fn a_games_own_saves_need_none_of_its_code() {
    let source = "machine Pet { var friend: agent }";
    let library = Library::<Kept<u32>>::parse("pet.fsm", source).unwrap();
    let (pet, mut world) = (library.link().unwrap().get("Pet").unwrap(), World::<()>::new(0));
    world.register_for_saves::<u32>();
    let friend = world.spawn(pet.with(1), &mut ()).unwrap();
    let chosen = world.spawn(pet.with(2).set("friend", friend), &mut ()).unwrap();

    let folder = Folder::with(&[("pet.fsm", source)]);
    folder.write("world.save", world.save().unwrap().to_bytes());
    folder.write("chosen.save", world.save_agents([chosen]).unwrap().to_bytes());
    assert_eq!(
        folder.ethogram("diff pet.fsm pet.fsm --save world.save --save chosen.save"),
        "nothing can be lost from old to new; no loss in 2 saves\n"
    );
}

#[test]
fn json_has_a_line_for_each_finding() {
    let folder = with_saves();
    folder.write(
        "new.fsm",
        SMITH.replace("state Resting {", "state Resting { var nap = 0;").replace("swords", "count"),
    );
    assert_eq!(
        folder.ethogram("diff old.fsm new.fsm --json --save resting.save"),
        r#"{"kind":"field_lost","is_loss":true,"file":"old.fsm","subject":"order.swords","description":"the field `order.swords` of an event is lost","advice":"if `count` is its new name, write `count was \"swords\"`"}
{"kind":"event_lost","is_loss":true,"file":"old.fsm","subject":"order","description":"event `order` is dropped, with no value for `count`","advice":"give `count` a default"}
{"kind":"variable_reset","is_loss":false,"file":"old.fsm","machine":"Smith","subject":"Resting.nap","description":"Smith: the new variable `Resting.nap` gets its default"}
{"kind":"variable_reset","is_loss":false,"save":"resting.save","machine":"Smith","subject":"Resting.nap","agents":1,"description":"Smith: the new variable `Resting.nap` gets its default (1 agent)"}
exit 1
"#
    );
    assert_eq!(folder.ethogram("diff old.fsm old.fsm --json"), "");
}

#[test]
fn bad_input_gives_its_error_and_no_findings() {
    let folder =
        Folder::with(&[("old/a.fsm", SMITH), ("new/a.fsm", "machine"), ("empty/notes", "")]);
    let checked = folder.ethogram("check new").replace("! checked 1 file: 1 error\n", "");
    assert_eq!(folder.ethogram("diff old new"), checked);
    assert_eq!(
        folder.ethogram("diff old empty"),
        "! error: there are no .fsm files or scenes in `empty`\nexit 1\n"
    );
    assert_eq!(
        folder.ethogram("diff old old --save old/a.fsm"),
        "! error: cannot load `old/a.fsm`: this is not an Ethogram save\nexit 1\n"
    );
    assert!(folder.ethogram("diff old").ends_with("exit 2\n"));
}
