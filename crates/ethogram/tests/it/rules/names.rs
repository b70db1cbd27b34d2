//! What a name means when several things have it.

use ethogram::{Error, Library, Machine, Source, TimeStep};

use crate::rig::{Rig, Trace, machine, observed_world};

/// `main.fsm`, where every import leads to the other text.
fn importing(main: &str, other: &str) -> Result<Library<Trace>, Error> {
    Library::load([Source::new("main.fsm", main)], |import| Ok(Source::new(import.name(), other)))
}

#[test]
fn the_innermost_name_wins() {
    let mut rig = Rig::new(
        "const a = 0; const b = 0; const c = 0; const d = 0; shared dt = 0; event e(d: int)
         machine M {
             var b = 1; var c = 1; var d = 1
             state A { var c = 2; var d = 2; on e(d) { log \"{dt}{a}{b}{c}{d}\"; let d = 4; log d } }
         }",
    );
    assert_eq!(rig.take(), "+A");
    assert_eq!(rig.dispatch(("e", 3)), "'00123' '4'");
}

#[test]
fn a_statement_with_brackets_is_still_the_statement() {
    let mut rig = machine(
        "fn last() -> int { if true { return 1 }; log(2); return 3 }
         state A { run { log(last()); wait(2s); race { wait (1s) => { log(4) } } } }",
    );
    assert_eq!(rig.take(), "+A '1'");
    assert_eq!(rig.ticks(2, 1000), "");
    assert_eq!(rig.ticks(1, 1000), "@1 '4'");
}

#[test]
fn a_function_hides_a_statement_with_brackets_whichever_file_declares_it() {
    let functions = "fn log(n: int) -> int { n + 1 }; fn wait(a: int, b: int) { log a + b }";
    let main = "fn next() -> int { log(1) }; machine M { enter { log(0); wait(next(), 5) } }";
    let apart = importing(&format!("import \"other.fsm\"; {main}"), functions).unwrap();
    assert_eq!(Rig::linked(apart).take(), "'7'");
    assert_eq!(Rig::new(&format!("{functions}; {main}")).take(), "'7'");
}

const MODULE: &str = "const A = 1; const B = 1; event e(n: int); extern action f(n: int)
    extern fn g(); fn h() -> int { 1 }; extern fn kept()";
const OWN: &str = "const A = 2; shared B = 3; event e; extern fn f() -> int; fn g() -> int { 5 }
    extern fn h() -> int
    machine M { enter { raise e }; on e { log \"{A}{B}{f()}{g()}{h()}\" } }";

#[test]
fn a_files_own_declaration_replaces_a_modules() {
    let together = importing(&format!("import game; {OWN}"), MODULE).unwrap();
    let later = (importing("import game", MODULE).unwrap())
        .include([Source::new("later.fsm", OWN)], |_| Err("no files".into()))
        .unwrap();
    for library in [together, later] {
        let mut externs = Vec::from_iter(library.externs().map(|it| it.name()));
        externs.sort();
        assert_eq!(externs, ["f", "h", "kept"]);
        let library = library.function("f", |_, _, ()| 4).function("h", |_, _, ()| 6);
        assert_eq!(Rig::linked(library).take(), "'23456'");
    }
}

#[test]
fn a_module_replaces_an_event_of_the_engine() {
    let main =
        "import engine; import game; machine M { enter { raise HIT(true) }; on HIT(x) { log x } }";
    assert_eq!(Rig::linked(importing(main, "event HIT(x: bool)").unwrap()).take(), "'true'");
}

#[test]
fn files_do_not_replace_each_other_and_nor_do_modules() {
    for main in ["import \"game.fsm\"; const A = 2", "import one; import two"] {
        assert_eq!(importing(main, "const A = 1").err().unwrap().code(), "E0101", "{main}");
    }
}

#[test]
fn a_name_is_the_same_however_the_file_and_the_host_store_its_accents() {
    let forms = ["é", "e\u{301}"];
    for (filed, given) in forms.into_iter().flat_map(|filed| forms.map(|given| (filed, given))) {
        let text = "event é; shared sé = 0; extern fn fé() -> int
            machine Mé { group é; var vé = 0; state A { on é -> B }; state B { }
                state Cé { label é { log sé + vé + fé() } } }";
        let name = |first: &str| format!("{first}{given}");
        let library = Library::<Trace>::parse("a.fsm", &text.replace('é', filed)).unwrap();
        let library = library.function(&name("f"), |_, _, ()| 4);
        let built = Machine::builder(name("N")).state(name("D"), |s| s.on(given, "E")).states("E");
        let machines = library.machine(built).link().unwrap();

        let (mut world, mut trace) = (observed_world(0), Trace::new());
        let [agent, _] =
            ["M", "N"].map(|it| world.spawn(machines.get(name(it)).unwrap(), &mut trace).unwrap());
        world.broadcast(given).unwrap();
        world.tick_group(given, TimeStep::hz(1), &mut trace).check().unwrap();
        world.tick(TimeStep::hz(1), &mut trace).check().unwrap();
        world.set_shared(name("s"), 1).unwrap();
        world.set(agent, name("v"), 2).unwrap();
        world.goto(agent, (name("C"), given), &mut trace).unwrap();
        assert_eq!(trace.join(" "), "+A Né#1:+Dé -A +B Né#1:-Dé Né#1:+E -B +Cé '7'");
    }
}
