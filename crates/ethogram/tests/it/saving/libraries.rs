//! Libraries whose machines share a name.

use ethogram::{Error, ErrorKind, Library, Machine, Machines, Migration, World};

use super::{fixtures, through_bytes};
use crate::rig::Trace;

/// Each `Guard State` becomes a machine with that state, which notes its tag in every tick.
fn link(file: &str, tag: &str, machines: &[&str]) -> Machines<Trace> {
    let machine = |it: &&str| {
        let (name, state) = it.rsplit_once(' ').unwrap();
        format!("machine {name} {{ state {state} {{ update {{ say(\"{tag}\") }} }} }}\n")
    };
    let source =
        format!("extern fn say(tag: text)\n{}", String::from_iter(machines.iter().map(machine)));
    let library = Library::<Trace>::parse(file, &source).unwrap();
    library.function("say", |trace, _, tag: String| trace.push(tag)).link().unwrap()
}

fn guard(file: &str, tag: &str) -> Machines<Trace> {
    link(file, tag, &["Guard Idle"])
}

/// With an agent of the first machine of each.
fn world(libraries: &[Machines<Trace>]) -> World<Trace> {
    let (mut world, firsts) = (World::new(0), libraries.iter().map(|it| it.iter().next().unwrap()));
    world.spawn_all(firsts, &mut Trace::new()).unwrap();
    world
}

/// The tag that each agent has afterwards, or the start of the error.
fn outcome(world: &mut World<Trace>, result: Result<Migration, Error>) -> String {
    if let Err(error) = result {
        assert_eq!(error.kind(), ErrorKind::UnknownName);
        return error.to_string().split(',').next().unwrap().into();
    }
    let mut trace = Trace::new();
    world.tick(std::time::Duration::from_secs(1), &mut trace);
    trace.join(" ")
}

fn loaded(old: &[Machines<Trace>], new: &[Machines<Trace>]) -> String {
    let (save, mut world) = (through_bytes(world(old).save().unwrap()), World::new(0));
    let result = world.load(&save, new, &mut Trace::new());
    outcome(&mut world, result)
}

fn reloaded(old: &[Machines<Trace>], new: &[Machines<Trace>]) -> String {
    let mut world = world(old);
    let result = world.reload(new, &mut Trace::new());
    outcome(&mut world, result)
}

fn both(old: &[Machines<Trace>], new: &[Machines<Trace>]) -> [String; 2] {
    [loaded(old, new), reloaded(old, new)]
}

const GONE: &str = "`Guard` has agents";
const UNCLEAR: &str = "several libraries have a `Guard`";

#[test]
fn each_goes_by_its_file_even_if_both_are_patched_or_moved() {
    let old = [guard("game/a/ai.fsm", "a"), guard("game/b/ai.fsm", "b")];
    for new in [
        [guard("game/b/ai.fsm", "B"), guard("game/a/ai.fsm", "A")],
        [guard("D:\\moved\\b\\ai.fsm", "B"), guard("D:\\moved\\a\\ai.fsm", "A")],
        [guard("renamed.fsm", "B"), guard("game/a/ai.fsm", "A")],
    ] {
        assert_eq!(both(&old, &new), ["A B"; 2]);
    }
}

#[test]
fn where_files_tell_nothing_the_text_the_neighbours_or_the_states_may() {
    let old = [guard("m.fsm", "a"), guard("m.fsm", "b")];
    assert_eq!(both(&old, &[guard("m.fsm", "B"), guard("m.fsm", "a")]), ["a B"; 2]);
    assert_eq!(both(&old, &[guard("m.fsm", "B"), guard("m.fsm", "A")]), [UNCLEAR; 2]);

    let with = |tag, other| link("m.fsm", tag, &["Guard Idle", other]);
    let old = [with("a", "Dog Idle"), with("b", "Cat Idle")];
    assert_eq!(both(&old, &[with("B", "Cat Idle"), with("A", "Dog Idle")]), ["A B"; 2]);

    let old = [link("m.fsm", "a", &["Guard Idle"]), link("m.fsm", "b", &["Guard Busy"])];
    let new = [link("m.fsm", "B", &["Guard Busy"]), link("m.fsm", "A", &["Guard Idle"])];
    assert_eq!(both(&old, &new), ["A B"; 2]);
    assert_eq!(both(&old, &new[..1]), [UNCLEAR; 2]);
}

#[test]
fn one_library_never_takes_the_agents_of_another() {
    let old = [guard("a.fsm", "a"), guard("b.fsm", "b")];
    assert_eq!(both(&old, &[guard("b.fsm", "B")]), [GONE, "a B"]);
    assert_eq!(both(&old, &[guard("c.fsm", "C")]), [UNCLEAR; 2]);
    assert_eq!(both(&old, &[link("a.fsm", "A", &["Dog Idle"]), guard("b.fsm", "B")]), [GONE; 2]);

    // The second library's `Guard` has no agents, or is new.
    let new = [link("b.fsm", "B", &["Cat Idle", "Guard Idle"])];
    let old = [guard("a.fsm", "a"), link("b.fsm", "b", &["Cat Idle", "Guard Idle"])];
    assert_eq!(both(&old, &new), [GONE, "a B"]);
    assert_eq!(reloaded(&[guard("a.fsm", "a"), link("b.fsm", "b", &["Cat Idle"])], &new), "a B");
}

#[test]
fn a_file_may_be_renamed_or_split() {
    let old = [link("a.fsm", "a", &["Guard Idle", "Dog Idle"])];
    assert_eq!(both(&old, &[link("b.fsm", "B", &["Guard Busy"])]), ["B"; 2]);
    let split = |guard| [link("a.fsm", "A", &["Dog Idle"]), link("b.fsm", "B", &[guard])];
    assert_eq!(both(&old, &split("Guard Idle")), ["B"; 2]);
    assert_eq!(both(&old, &split("Sentry was \"Guard\" Busy")), ["B"; 2]);
    assert_eq!(both(&old, &split("Guard Busy")), [GONE; 2]);
}

#[test]
fn the_versions_of_one_library_go_on_together() {
    let old = [guard("a.fsm", "first"), guard("a.fsm", "second"), guard("b.fsm", "b")];
    assert_eq!(both(&old, &[guard("b.fsm", "B"), guard("a.fsm", "A")]), ["A A B"; 2]);
    assert_eq!(both(&old, &old), ["first second b"; 2]);
}

#[test]
fn a_rename_without_was_is_an_error_in_a_reload_too() {
    let old = [guard("a.fsm", "a")];
    assert_eq!(both(&old, &[link("a.fsm", "A", &["Sentry Busy"])]), [GONE; 2]);
    assert_eq!(both(&old, &[link("a.fsm", "A", &["Sentry was \"Guard\" Busy"])]), ["A"; 2]);
    assert_eq!(reloaded(&old, &[link("b.fsm", "B", &["Sentry Idle"])]), "a");
    let old = [link("a.fsm", "a", &["Guard Idle", "Dog Idle"])];
    assert_eq!(reloaded(&old, &[link("b.fsm", "B", &["Sentry Idle", "Dog Idle"])]), GONE);

    let built =
        |name, state| [Machine::<Trace>::builder(name).states(state).build().unwrap().machines()];
    assert_eq!(reloaded(&built("Guard", "Idle"), &built("Sentry", "Idle")), GONE);
    assert_eq!(reloaded(&built("Guard", "Idle"), &built("Door", "Shut")), "");
}

#[test]
fn a_save_of_format_1_goes_by_the_text_and_a_tie_is_an_error() {
    let save = ethogram::Save::from_bytes(&fixtures::read("world.save")).unwrap();
    let ((machines, keeper), mut world) = (fixtures::machines(), fixtures::world());
    let [one, other] = ["a.fsm", "b.fsm"].map(|file| link(file, file, &["Keeper Idle"]));
    let tie = world.load(&save, (&machines, &one, other), &mut Trace::new());
    assert_eq!(outcome(&mut world, tie), "several libraries have a `Keeper`");
    assert!(world.load(&save, (machines, one, keeper), &mut Trace::new()).unwrap().is_empty());
}
