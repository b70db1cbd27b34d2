//! Collections and time scales in saves, and across patches.

use ethogram::Save;

use super::{Rig, library, listed, patched, through_bytes};
use crate::rig::observed_world;

fn holding(types: &str, variable: &str) -> String {
    format!("{types}\nmachine M {{ var it: {variable}; run {{ wait 2s; log it }} }}")
}

#[track_caller]
fn patch(old: [&str; 2], new: [&str; 2]) -> [String; 2] {
    patched(&holding(old[0], old[1]), 1, &holding(new[0], new[1]))
}

#[test]
fn fields_and_variants_go_by_name() {
    assert_eq!(
        patch(
            [
                "enum Kind { Imp, Ogre }; record Stats { speed: int, hp: int }",
                "[Kind: [Stats]] = [Ogre: [Stats(speed: 1, hp: 2)], Imp: []]"
            ],
            [
                "enum Kind { Troll was Ogre, Imp }; record Traits was Stats { health was hp: float, luck: int = 7, speed: int }",
                "[Kind: [Traits]]"
            ],
        ),
        ["", "@1 '[Troll: [(health: 2, luck: 7, speed: 1)], Imp: []]'"]
    );
}

#[test]
fn what_is_gone_is_reported_and_the_rest_is_kept() {
    let [pair, kinds] = ["record Pair { a: int, b: int }", "enum Kind { Imp, Ogre }"];
    let one = [pair, "[Pair] = [Pair(a: 1, b: 2)]"];
    assert_eq!(patch(one, ["record Pair { b: int }", "[Pair]"]), ["PartLost it", "@1 '[(b: 2)]'"]);
    assert_eq!(
        patch(one, ["record Pair { a: text = \"x\", b: int }", "[Pair]"]),
        ["PartLost it", "@1 '[(a: x, b: 2)]'"]
    );
    assert_eq!(patch(one, [pair, "[int] = [5]"]), ["VariableReset it", "@1 '[5]'"]);
    assert_eq!(
        patch([kinds, "[Kind: int] = [Imp: 1, Ogre: 2]"], ["enum Kind { Ogre }", "[Kind: int]"]),
        ["PartLost it", "@1 '[Ogre: 2]'"]
    );
    assert_eq!(
        patch(["", "[int] = [20000001]"], ["", "[float]"]),
        ["ValueRounded it", "@1 '[20000000]'"]
    );
}

#[test]
fn a_loop_that_waits_goes_on_through_the_items_that_it_began_with() {
    let walk = |name: &str| {
        format!(
            "machine M {{ var xs = [1, 2]; run {{ xs.add(3); for {name} in xs {{ xs.clear(); wait 1s; log {name} }} }} }}"
        )
    };
    assert_eq!(patched(&walk("x"), 1, &walk("item")), ["", "@1 '2' @2 '3'"]);
}

#[test]
fn mail_on_its_way_follows_a_patch_of_its_record() {
    let source = |field: &str| {
        let name = field.split(' ').next().unwrap();
        format!(
            "record R {{ {field}: int }}; event give(r: [R])\nmachine M {{ enter {{ send give([R({name}: 4)]) after 2s }}; on give(r) {{ log r }} }}"
        )
    };
    assert_eq!(patched(&source("old"), 1, &source("new was old")), ["", "@1 '[(new: 4)]'"]);
}

#[test]
fn handles_inside_are_translated_when_agents_move() {
    let mut rig = Rig::linked(library(
        "machine M { var crew: [agent]; var threat: [agent: int]; observe go { log \"{crew} {threat}\" } }",
    ));
    let [along, behind] = ["along", "behind"].map(|name| rig.spawn("M", name));
    rig.set("crew", vec![behind, along]);
    rig.set("threat", std::collections::BTreeMap::from([(along, 1), (behind, 2)]));
    let save = through_bytes(rig.world.save_agents([rig.agent, along]).unwrap());

    rig.world = observed_world(1);
    ["x", "y", "z"].into_iter().for_each(|name| _ = rig.spawn("M", name));
    let migration = rig.world.load_agents(&save, &rig.machines, &mut rig.trace).unwrap();
    assert_eq!(listed(&migration), "HandleLost crew, HandleLost threat");
    rig.agent = migration.agents().next().unwrap().1;
    assert_eq!(rig.dispatch("go"), "M#3:'[none, along] [along: 1]'");
}

#[test]
fn a_list_that_a_crowd_shares_is_saved_once_and_counts_in_the_checksum() {
    let mut rig = Rig::linked(library(
        "shared route: [int]; machine M { var own = route; observe go { own[999] += 1 } }",
    ));
    rig.world.set_shared("route", Vec::from_iter(0..5000)).unwrap();
    rig.agent = (0..100).map(|_| rig.spawn("M", "m")).last().unwrap();
    assert!(rig.world.save().unwrap().to_bytes().len() < 30_000);
    let before = rig.world.checksum();
    assert_eq!(rig.loaded().world.checksum(), before);
    rig.dispatch("go");
    assert_ne!(rig.world.checksum(), before);
}

#[test]
fn a_time_scale_and_a_suspension_are_saved() {
    let mut rig =
        super::running("enter { time_scale = 0.5 }; state A { after 2s -> B }; state B { }");
    rig.ticks(1, 1000);
    assert_eq!(rig.loaded().ticks(4, 1000), "@3 -A +B");
    let before = rig.world.checksum();
    rig.world.set_suspended(rig.agent, true).unwrap();
    assert_ne!(rig.world.checksum(), before);
    assert_eq!(rig.loaded().ticks(9, 1000), "");
}

/// Holds one of each thing that collections and time scales add to the format.
const HOLDER: &str = r#"enum Kind { Imp, Ogre }; record Job { kind: Kind, at: [vec2] }; event give(jobs: [Job])
    machine M {
        var jobs: [agent: [Job]]
        enter { time_scale = 0.5; jobs[self].add(Job(kind: Ogre, at: [vec2(1, 2)])); send give(jobs[self]) after 1s }
        on give(given) { log "{given == jobs[self]} {jobs}" }
        run { for word in ["a{now}", "b"] { wait 2s; log word } }
    }"#;

const FIXTURE: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-2/collections.save");

#[test]
fn the_fixture_of_format_2_goes_on() {
    let (mut rig, save) =
        (Rig::linked(library(HOLDER)), Save::from_bytes(&std::fs::read(FIXTURE).unwrap()).unwrap());
    assert_eq!(listed(&rig.world.load(&save, &rig.machines, &mut rig.trace).unwrap()), "");
    assert_eq!(rig.ticks(9, 1000), "@1 'true [M#0: [(kind: Ogre, at: [(1, 2)])]]' @3 'a0s' @7 'b'");
}

#[test]
#[ignore = "it is for making the fixtures of a new format"]
fn write_the_fixture() {
    let mut rig = Rig::linked(library(HOLDER));
    rig.ticks(1, 1000);
    let mut file = std::fs::File::create_new(FIXTURE).unwrap();
    std::io::Write::write_all(&mut file, &rig.world.save().unwrap().to_bytes()).unwrap();
}

#[test]
fn a_loop_goes_on_through_what_is_left_of_what_it_began_with() {
    let walking = |declarations: &str, items: &str| {
        format!(
            "{declarations}\nmachine M {{ var all = XS; run {{ for it in {items} {{ log it; wait 1.5s }} }} }}"
        )
    };
    let old = "enum K { A, B, C }; const XS = [K.A, K.B, K.C]";
    for items in ["K", "XS", "all"] {
        let patch = |new| patched(&walking(old, items), 2, &walking(new, items));
        assert_eq!(patch("enum K { C, A, B }; const XS = [K.C, K.C, K.A]"), ["", "@1 'C'"]);
        assert_eq!(
            patch("enum K { B, C }; const XS = [K.B, K.C]"),
            ["PartLost all, PartLost M.run", "@1 'C'"]
        );
    }
}

#[test]
fn a_collection_that_a_patch_takes_past_the_limit_still_loads_and_shrinks() {
    let source = |more| {
        format!(
            "record R {{ a: int = 0{more} }}
            machine M {{ var xs: [R]; enter {{ repeat 45000 {{ xs.add(R()) }} }}
                on go {{ xs.remove_at(0); log len(xs) }} }}"
        )
    };
    let mut rig = Rig::linked(library(&source("")));
    assert_eq!(rig.edit_file(&source(", b: int = 0")), ["", ""]);
    assert_eq!(rig.loaded().dispatch("go"), "'44999'");
}

#[test]
fn keys_that_become_one_are_foreseen() {
    let [old, new] = ["A, B", "B was A"].map(|variants| {
        library(&holding(&format!("enum K {{ {variants} }}"), "[K: int]")).link().unwrap()
    });
    assert_eq!(listed(&old.diff(&new)), "PartLost it");
}

#[test]
fn an_overriding_use_has_the_earlier_names_of_what_it_replaces() {
    let source = |declared, name| {
        format!(
            "template T() {{ state W {{ var n = 0; update {{ n += 1 }}; after 3s {{ log n }} }} }}
            machine M extends B {{ override state {name} = T() }}; machine B {{ state {declared} {{ }} }}"
        )
    };
    assert_eq!(patched(&source("J", "J"), 2, &source("K was J", "K")), ["", "@1 '2'"]);
}
