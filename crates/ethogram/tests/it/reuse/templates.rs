use ethogram::{Library, Source};

use super::started;
use crate::rig::{Rig, Trace};

#[test]
fn a_plain_parameter_is_computed_on_each_entry_and_a_var_is_the_users() {
    let mut rig = started(
        "template Melee(wind_up: duration = 1s, damage: int, var stamina: int, then: state) {
             state WindUp { after wind_up -> Strike }
             state Strike { enter { stamina -= 10; log damage }; on FINISHED -> then }
         }
         machine M {
             var energy = 100
             state Jab = Melee(damage: 5, stamina: energy, then: Smash)
             state Smash = Melee(wind_up: 2s, damage: energy / 2, stamina: energy, then: Jab)
         }",
        "+Jab +Jab.WindUp",
    );
    let round = |tick: u32, damage: u32| {
        format!(
            "@{tick} -Jab.WindUp +Jab.Strike '5' -Jab.Strike -Jab +Smash +Smash.WindUp \
             @{} -Smash.WindUp +Smash.Strike '{damage}' -Smash.Strike -Smash +Jab +Jab.WindUp",
            tick + 2
        )
    };
    assert_eq!(rig.ticks(6, 1000), format!("{} {}", round(1, 45), round(4, 35)));
    assert_eq!(rig.get::<i64>("energy"), 60);
}

#[test]
fn names_mean_what_they_do_where_they_are_written() {
    started(
        "const near = \"file\"
         fn who() -> text { \"file\" }
         template Inner(hits: text, var out: text, then: state) {
             state Done { enter { out = \"{hits} {near} {who()}\"; goto then } }
         }
         template Outer(hits: text, var out: text) {
             var kept = \"template\"
             state Work = Inner(hits: \"{hits}+{kept}\", out: out, then: Done)
             state Done { enter { raise go } }
         }
         machine M {
             var near = \"machine\"; var hits = \"own hits\"; var kept = \"own kept\"; var said = \"\"
             fn who() -> text { \"machine\" }
             state A = Outer(hits: \"{hits}+{kept}\", out: said) {
                 on go { log said; log \"{hits}, {kept}, {near}, {A.hits}\" }
             }
             state Done { }
         }",
        "+A +A.Work +A.Work.Done -A.Work.Done -A.Work +A.Done \
         'own hits+own kept+template file file' 'own hits, template, machine, own hits+own kept'",
    );
}

#[test]
fn each_use_has_its_own_data_and_counters() {
    let mut rig = started(
        "template Count(var total: int = 10) {
             var entries = 0
             enter {
                 entries += 1; total += 1
                 choose { 1 streak 1 => { log \"picked {entries} {total}\" } else => { log \"not\" } }
             }
         }
         machine M { state A = Count; state B = Count() }",
        "+A 'picked 1 11'",
    );
    assert_eq!(rig.goto("B"), "-A +B 'picked 1 11'");
    assert_eq!(rig.goto("A"), "-B +A 'not'");
    assert_eq!([rig.get::<i64>("A.entries"), rig.get("B.entries")], [2, 1]);
}

#[test]
fn a_use_finishes_and_takes_members_as_an_extend_does() {
    let mut rig = started(
        "template Errand {
             enter { log \"template\" }
             on back -> restart Errand
             on next { log \"template's\" }
             state Go { on go -> Done }
             final Done { }
         }
         machine M {
             state A = Errand {
                 enter { log \"use\" }
                 on next { log \"use's\" }
                 extend state A.Go { exit { log \"gone\" } }
                 on FINISHED -> B
             }
             state B { on go -> A.Done }
         }",
        "+A 'template' 'use' +A.Go",
    );
    assert_eq!(rig.dispatch("next"), "'use's'");
    assert_eq!(rig.dispatch("back"), "-A.Go 'gone' -A +A 'template' 'use' +A.Go");
    assert_eq!(rig.dispatch("go"), "-A.Go 'gone' +A.Done -A.Done -A +B");
    assert_eq!(rig.dispatch("go"), "-B +A 'template' 'use' +A.Done -A.Done -A +B");
}

#[test]
fn templates_and_bases_are_found_through_imports() {
    let main =
        "import \"parts.fsm\"\nmachine Heir extends Base { override state A = Nap(time: 2s) }";
    let parts = "template Nap(time: duration) { state Asleep { after time { log time } } }
                 machine Base { state A { } }";
    let sources = [Source::new("main.fsm", main)];
    let library = Library::<Trace>::load(sources, |it| Ok(Source::new(it.name(), parts)));
    let mut rig = Rig::linked(library.unwrap());
    assert_eq!(rig.take(), "+A +A.Asleep");
    assert_eq!(rig.ticks(2, 1000), "@2 '2s'");
}

#[test]
fn an_extern_that_only_an_unused_template_calls_need_not_be_bound() {
    let text = "extern fn f()\ntemplate T { enter { f() } }\nmachine M { }";
    let machines = Library::<()>::parse("m.fsm", text).unwrap().link().unwrap();
    assert_eq!(Vec::from_iter(machines.iter().map(|it| it.name().to_owned())), ["M"]);
}
