//! Variables, payloads and `shared` values go by name.

use ethogram::World;

use super::{library, listed, machines, patched, through_bytes};
use crate::rig::{Rig, Trace, observed_world};

#[test]
fn a_payload_goes_by_the_names_of_its_fields() {
    let old = "enum Kind { Grunt, Brute }; event loot(xp: int, gold: int, from: Kind)";
    for way in ["send loot(9000, 5, Brute) after 2s", "raise loot(9000, 5, Brute)", "log \"\""] {
        let machine = |enter: &str, on: &str| {
            let event = on.split('(').next().unwrap();
            format!(
                r#"machine M {{ enter {{ {enter} }}; state A {{ defer {event}; after 2s -> B }}; state B {{ on {on} }} }}"#
            )
        };
        for (new, on, report, got) in [
            (
                "event loot(gold: int)",
                r#"loot(gold) { log "{gold}" }"#,
                "FieldLost loot.xp, FieldLost loot.from",
                "'5'",
            ),
            (
                "enum Sort { Ogre was Brute }; event prize was loot(from: Sort, bonus: int = 3, coins was gold: float, xp: int)",
                r#"prize(a, b, c, d) { log "{a} {b} {c} {d}" }"#,
                "",
                "'Ogre 3 5 9000'",
            ),
            ("event loot(xp: int, gold: text)", "loot { log \"misread\" }", "EventLost loot", ""),
            ("event loot(xp: int, luck: int)", "loot { log \"misread\" }", "EventLost loot", ""),
            ("event other", "other { }", "EventLost loot", ""),
        ] {
            let mut rig = Rig::linked(library(&format!("{old}\n{}", machine(way, "loot() { }"))));
            if way.starts_with("log") {
                rig.send(("loot", (9000, 5, "Brute")));
            }
            let on = if on.contains('(') { on.to_owned() } else { on.replacen(' ', "() ", 1) };
            assert_eq!(
                rig.edit_file(&format!("{new}\n{}", machine("", &on))),
                [report, ""],
                "{way}: {new}"
            );
            let logs = rig.ticks(3, 1000);
            assert_eq!(logs.split_once("-A +B").unwrap().1.trim(), got, "{way}: {new}");
        }
    }
}

#[test]
fn delayed_mail_goes_by_the_declaration_of_its_receiver() {
    let sender = machines(
        "event gift(a: int, b: int)\nmachine S(to: agent) { enter { send gift(1, 2) to to after 2s } }",
    );
    let receiver = |fields| {
        format!(r#"event gift({fields}); machine M {{ on gift(x, y) {{ log "{{x}} {{y}}" }} }}"#)
    };
    let mut rig = Rig::linked(library(&receiver("a: int, b: int")));
    rig.world.spawn(sender.get("S").unwrap().agent().set("to", rig.agent), &mut rig.trace).unwrap();
    assert!(
        rig.world.reload(machines(&receiver("b: int, a: int")), &mut rig.trace).unwrap().is_empty()
    );
    assert_eq!(rig.ticks(2, 1000), "@2 '2 1'");
}

#[test]
fn a_variable_moves_widens_and_follows_its_enum() {
    let old = "enum Kind { Grunt, Brute }\nmachine M { var hp = 0; var kind = Kind.Grunt
        state A { var gold = 0; enter { gold = 5; hp = 7; kind = Brute } } }";
    let file = |head: &str, own: &str, of_a: &str, show: &str| {
        format!(
            "{head}\nmachine M {{ {own}; state A {{ {of_a}; update {{ log \"{show}\"; goto B }} }}; state B {{ }} }}"
        )
    };
    for (new, report, shown) in [
        (
            file(
                "enum Kind { Grunt, Ogre was Brute }",
                r#"var gold was "A.gold" = 0.0; var kind = Kind.Grunt"#,
                "var hp was hp = 0",
                "{gold} {hp} {kind}",
            ),
            "",
            "5 7 Ogre",
        ),
        (
            file(
                "enum Sort { Brute, Grunt }",
                "var kind = Sort.Grunt",
                r#"var gold = 0; var life was "M.hp" = 0"#,
                "{gold} {life} {kind}",
            ),
            "",
            "5 7 Brute",
        ),
        (
            file(
                "enum Kind { Grunt was Brute, Imp }",
                "var hp = 0; var kind = Kind.Imp",
                "var gold = 0",
                "{kind}",
            ),
            "",
            "Grunt",
        ),
        (
            file(
                "enum Kind { Brute, Giant was Brute }",
                "var hp = 0; var kind = Kind.Brute",
                "var gold = 0",
                "{kind}",
            ),
            "",
            "Giant",
        ),
        (
            file(
                "enum Kind { Grunt }",
                "var hp = \"\"; var kind = Kind.Grunt",
                "var gold = 0",
                "{kind}",
            ),
            "VariableReset hp, VariableReset kind",
            "Grunt",
        ),
    ] {
        assert_eq!(
            patched(old, 1, &new),
            [report.to_owned(), format!("@1 '{shown}' -A +B")],
            "{new}"
        );
    }
    let rounded = patched("machine M { var n = 20000001 }", 1, "machine M { var n = 0.5 }");
    assert_eq!(rounded, ["ValueRounded n", ""]);
}

#[test]
fn a_shared_value_follows_its_name_and_its_variant() {
    let mut rig = Rig::linked(library(
        "enum Sky { Dry, Wet }; shared sky = Sky.Dry; shared luck = 1\nmachine M { }",
    ));
    rig.world.set_shared("sky", "Wet").unwrap();
    rig.world.set_shared("luck", 2).unwrap();
    let new = "enum Sky { Dry, Rain was Wet }; shared weather was sky = Sky.Dry\nmachine M { }";
    assert_eq!(rig.edit_file(new), ["VariableLost luck", ""]);
    assert_eq!(rig.world.shared::<String>("weather").unwrap(), "Rain");
    assert_eq!(rig.edit_file(new), ["", ""]);
}

#[test]
fn a_rename_with_was_is_no_edit_to_the_code_that_uses_it() {
    let old = r#"enum K { A, B }; event e(n: int, k: K); shared s = 1
        machine M { var x = 0; var y = 0
            state P { run { x += s; raise e(1, A); wait 2s; y += s; raise e(2, B); jump l }; label l { log "{x} {y}" }
                after 1s { x += 1 }; after 3s { y += 1 } } }"#;
    let new = r#"enum K { C was A, D was B }; event f was e(k: K, m was n: int); shared t was s = 1
        machine M { var y2 was y = 0; var x2 was x = 0
            state Q was P { run { x2 += t; raise f(C, 1); wait 2s; y2 += t; raise f(D, 2); jump m }; label m was l { log "{x2} {y2}" }
                after 4s { y2 += 1 }; after 4s { x2 += 1 } } }"#;
    assert_eq!(patched(old, 1, new), ["", "@1 '2 1' [dropped f(D, 2): nothing took it]"]);
    assert_eq!(machines(old).diff(&machines(new)).to_string(), "");
}

#[test]
fn a_shared_value_follows_its_name_in_a_library_that_has_had_no_agent() {
    let mut world = World::<Trace>::new(0);
    for (name, value) in [("sky", "Wet"), ("mood", "Grim"), ("unknown", "kept")] {
        world.set_shared(name, value).unwrap();
    }
    let save = through_bytes(world.save().unwrap());
    let new = machines(
        "enum Sky { Dry, Rain was Wet }; shared weather was sky = Sky.Dry; shared mood = 0
        machine M { enter { log \"{weather} {mood}\" } }",
    );
    let mut loaded = observed_world(0);
    let reports = [
        save.preview::<Trace>(&new),
        loaded.load(&save, &new, &mut Trace::new()),
        world.reload(&new, &mut Trace::new()),
    ];
    assert_eq!(reports.map(|it| listed(&it.unwrap())), ["VariableReset mood"; 3]);
    assert_eq!(world.shared::<String>("weather").unwrap(), "Rain");
    assert_eq!(world.shared::<String>("unknown").unwrap(), "kept");
    let mut trace = Trace::new();
    loaded.spawn(new.get("M").unwrap(), &mut trace).unwrap();
    assert_eq!(trace, ["'Rain 0'"]);
}

#[test]
fn to_remove_an_event_is_a_loss_only_if_something_took_it() {
    for (body, is_loss) in [
        ("", false),
        ("enter { broadcast ping }", false),
        ("on ping { }", true),
        ("observe ping { }", true),
        ("fn listen() { wait for ping }; run { listen() }", true),
    ] {
        let forecast = machines(&format!("event ping\nmachine M {{ {body} }}"))
            .diff(&machines("machine M { }"));
        let dropped = forecast.adjustments().iter().filter(|it| it.subject() == "ping");
        assert_eq!(Vec::from_iter(dropped.map(|it| it.is_loss())), [is_loss], "{body}");
    }
}
