use ethogram::{Inheritance, StateOutline};

use super::started;

#[test]
fn an_heir_replaces_states_functions_values_and_defaults() {
    let mut rig = started(
        "machine Elite(bounty = 500, title: text = \"sir\") extends Knight {
             override var energy = 300
             override fn cry() -> text { \"{title}!\" }
             override state Strike { enter { log \"twice\" } }
             extend state Attack { override var combo = 2 }
         }
         machine Knight(bounty: int = 5, speed = 2) {
             var energy = 100.0
             var reserve = energy / 8
             fn cry() -> text { \"ha\" }
             state Chase { enter { log \"{bounty} {speed} {reserve} {cry()}\" }; on go -> Strike }
             state Attack { var combo = 1; enter { log combo }; state Strike { enter { log \"once\" } } }
         }",
        "+Chase '500 2 37.5 sir!'",
    );
    assert_eq!(rig.dispatch("go"), "-Chase +Attack '2' +Strike 'twice'");
    rig.spawn("Knight", "k");
    assert_eq!(rig.take(), "k:+Chase k:'5 2 12.5 ha'");
}

#[test]
fn an_heirs_hooks_lie_inside_its_bases_and_its_transitions_come_first() {
    let hooks = |who: &str| {
        let hook = |it| format!("{it} {{ log \"{who} {it}\" }}\n");
        String::from_iter(["enter", "update", "exit", "pause", "resume", "run"].map(hook))
    };
    let mut rig = started(
        &format!(
            "machine Heir extends Base {{ extend state A {{ {} on go -> C }}; state C {{ }} }}
             machine Base {{ state A {{ {} on go -> B }}; state B {{ }} }}",
            hooks("heir"),
            hooks("base")
        ),
        "+A 'base enter' 'heir enter' 'heir run'",
    );
    assert_eq!(rig.ticks(1, 10), "@1 'base update' 'heir update'");
    assert_eq!(rig.push("B"), "|A 'heir pause' 'base pause' +B");
    assert_eq!(rig.pop(), "-B >A 'base resume' 'heir resume'");
    assert_eq!(rig.dispatch("go"), "-A 'heir exit' 'base exit' +C");
}

#[test]
fn a_return_ends_only_the_hook_of_its_own_machine() {
    started(
        "machine Heir extends Base { enter { log \"heir\" } }
         machine Base {
             enter { repeat 2 { loop { log \"base\"; return }; log \"no\" }; log \"no\" }
             enter { log \"no\" }
         }",
        "'base' 'heir'",
    );
}

#[test]
fn a_base_does_not_see_what_an_heir_adds() {
    started(
        "const name = \"file\"
         fn who() -> text { \"file\" }
         machine Heir extends Base {
             var name = \"heir\"
             fn who() -> text { \"heir\" }
             extend state A { var count = 2; enter { log \"{name} {who()} {count}\" } }
         }
         machine Base { var count = 1; state A { enter { log \"{name} {who()} {count}\" } } }",
        "+A 'file file 1' 'heir heir 2'",
    );
}

#[test]
fn an_heir_is_its_base_but_not_the_reverse() {
    let mut rig = started(
        "machine Elite extends Knight { on go { force self -> Enemy.B } }
         machine Knight extends Enemy { }
         machine Enemy { state A { }; state B { } }",
        "+A",
    );
    rig.send("go");
    assert_eq!(rig.ticks(1, 10), "@1 -A +B");
    let knight = rig.spawn("Knight", "k");
    let knight = rig.world.agent(knight).unwrap();
    assert_eq!(["Enemy", "Knight", "Elite"].map(|it| knight.is_a(it)), [true, true, false]);
}

#[test]
fn the_outline_tells_where_each_part_comes_from() {
    let rig = started(
        "machine Heir extends Base {
             extend state A { on go -> C }
             override state C = T
             state D { }
         }
         machine Base { state A { on back -> B }; state B = T; state C { } }
         template T { state In { } }",
        "+A",
    );
    type Row<'a> = (&'a str, Inheritance, Option<&'a str>, Option<&'a str>);
    fn rows<'a>(state: StateOutline<'a>) -> Vec<Row<'a>> {
        let own = (state.name(), state.inheritance(), state.template(), state.copied_from());
        [own].into_iter().chain(state.children().flat_map(rows)).collect()
    }
    let heir = rig.machines.get("Heir").unwrap();
    let expected = [
        ("Heir", Inheritance::Own, None, None),
        ("A", Inheritance::Extended, None, Some("Base")),
        ("B", Inheritance::Inherited, Some("T"), Some("Base")),
        ("B.In", Inheritance::Inherited, None, Some("T")),
        ("C", Inheritance::Overridden, Some("T"), None),
        ("C.In", Inheritance::Own, None, Some("T")),
        ("D", Inheritance::Own, None, None),
    ];
    assert_eq!(rows(heir.outline()), expected);
    assert_eq!(Vec::from_iter(heir.outline().bases()), ["Base"]);
    let transitions = heir.outline().children().flat_map(|it| it.transitions());
    assert_eq!(Vec::from_iter(transitions.map(|it| it.copied_from())), [None, Some("Base")]);
}
