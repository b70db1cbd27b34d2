use ethogram::{Library, Machine, Progress, Source, Target, Value};

use super::{built, m, play};
use crate::rig::{Rig, Trace, library, stocked};

#[test]
fn one_error_lists_every_extern_that_is_unbound_or_mistyped() {
    let error = library(
        "extern fn sees() -> bool; extern fn near(at: vec2) -> bool; extern fn size() -> float
        extern action walk(); extern fn soon(); extern fn fine(n: int); extern fn spare()
        machine M { run {
            if sees() && near(vec2(0, 0)) && size() > 0 { await walk(); soon(); fine(1) }
        } }",
    )
    .function("seez", |_, _, ()| true)
    .function("near", |_, _, _: f32| 1)
    .function("walk", |_, _, ()| ())
    .function("soon", |_, _, ()| Progress::<()>::Running)
    .function("fine", |_, _, ()| ())
    .link()
    .unwrap_err();
    let found = error.diagnostics().iter().map(|it| format!("{} {}", it.code(), it.message()));
    let expected = [
        "E0901 `sees` is not bound",
        "E0903 the closure for `near` takes (float), but is given (vec2); and returns int, but must return bool",
        "E0901 `size` is not bound",
        "E0902 `walk` is bound with `.function`",
        "E0903 the closure for `soon` returns a `Progress`, which only an action may",
    ];
    assert_eq!(Vec::from_iter(found), expected);
    assert_eq!(error.diagnostics()[0].help(), Some("did you mean to bind it, and not `seez`?"));
}

#[test]
fn a_result_of_a_dynamic_type_is_checked_when_it_comes() {
    let library = library("extern fn sees() -> bool; machine M { enter { sees() } }");
    let mut rig = Rig::linked(library.function("sees", |_, _, ()| Value::Int(1)));
    assert_eq!(rig.take(), "[fault the result of `sees` must be of type bool, not int]");
}

#[test]
fn a_built_machine_uses_the_declarations_of_text() {
    let steps = m().state("A", |s| {
        s.run(|l| {
            l.call("double", 4)
                .receive(|_, cx, n: i64| cx.log(n))
                .call("ask", ("why", true))
                .await_extern("turn", 1)
                .wait_for("hit")
                .receive(|_, cx, n: i64| cx.log(n))
        })
    });
    let rig = Rig::linked(stocked("fn double(n: int) -> int { n * 2 }").machine(steps));
    assert_eq!(
        play(rig, "* hit:3"),
        "+A '8' ?why [action_start turn(1)]/[action_finish turn(1)]/'3'"
    );
}

#[test]
fn built_and_written_machines_spawn_each_other() {
    let spark = Machine::builder("Spark").parameter::<i64>("heat").state("Hot", |s| {
        s.enter(|_, cx| cx.spawn("Smoke", &[("puffs", cx.get("heat"))]).is_some())
    });
    let text = r#"machine Fire { enter { spawn Spark(heat: 3) } }
        machine Smoke(puffs: int) { enter { log "{puffs}" } }"#;
    let library = Library::<Trace>::new().machine(m()).machine(spark);
    let library = library.include([Source::new("fire.fsm", text)], |_| Err("none".into()));
    let mut rig = Rig::linked(library.unwrap());
    rig.spawn("Fire", "fire");
    assert_eq!(rig.take(), "Spark#2:+Hot Smoke#3:'3'");
}

#[test]
fn text_that_is_included_twice_is_read_once() {
    let source = |name| [Source::new(name, "import engine; import \"common\"")];
    let resolve = |_: &ethogram::Import| Ok(Source::new("common", "machine M { }"));
    let library = Library::<()>::load(source("a"), resolve).unwrap().include(source("b"), resolve);
    assert_eq!(library.unwrap().link().unwrap().iter().len(), 1);
}

#[test]
fn built_machines_may_repeat_a_declaration_but_not_contradict_it() {
    let with =
        |name, alarm: bool| Machine::builder(name).shared("alarm", alarm).event::<f32>("hit");
    let link = |other| Library::<()>::new().machine(with("A", false)).machine(other).link();
    assert_eq!(link(with("B", false)).unwrap().iter().len(), 2);
    for clash in [with("B", true), with("A", false), Machine::builder("B").event::<bool>("hit")] {
        assert_eq!(link(clash).unwrap_err().code(), "E0101");
    }
}

#[test]
fn each_machine_has_its_own_lifecycle_or_else_the_librarys() {
    let own = m()
        .on_spawn(|trace, _| trace.push("born".into()))
        .on_despawn(|trace, _| trace.push("gone".into()))
        .state("A", |s| s.on("go", Target::stay()).then(|_, cx| cx.despawn()));
    let library = Library::<Trace>::new().on_spawn(|trace, _| trace.push("common".into()));
    let mut rig = Rig::linked(library.machine(own).machine(Machine::builder("Plain")));
    rig.spawn("Plain", "plain");
    assert_eq!(play(rig, "go"), "born +A common/-A [despawn] gone");
}

#[test]
fn machines_builders_and_worlds_cross_threads() {
    fn is_send(_: &impl Send) {}
    fn is_sync(_: &(impl Send + Sync)) {}
    let builder = m().states("A");
    is_send(&builder);
    let rig = std::thread::spawn(|| built(builder)).join().unwrap();
    is_sync(&rig.world);
    is_sync(&rig.machines);
    assert_eq!(rig.active(), "A");
}
