use super::super::Mode;
use super::*;

fn state() -> Option<String> {
    Some("A".into())
}

fn add(mode: Mode, call: &str) -> Edit {
    Edit::AddAction { state: state(), mode, call: call.into() }
}

const NONE: &str = "\
extern fn flash()
extern action play(clip: text)
machine M {
    state A {
        on FINISHED -> A
    }
}
";

const THREE: &str = "\
extern fn flash()
extern action play(clip: text)
machine M {
    state A {
        run {
            all {
                flash()
                await play(\"creak\")
                every tick { flash() }
            }
        }
        on FINISHED -> A
    }
}
";

#[test]
fn actions_of_each_mode_come_and_go() {
    let apply = |text: String, edit: Edit| applied(&draft(&text), "M", edit);
    let added = [
        add(Mode::Instant, "flash()"),
        add(Mode::Timed, "play(\"creak\")"),
        add(Mode::EveryTick, "flash()"),
    ];
    assert_eq!(added.into_iter().fold(NONE.into(), apply), THREE);
    assert!(crate::Library::<()>::parse("m.fsm", THREE).is_ok());
    let removed = [1, 1, 0].map(|index| Edit::RemoveAction { state: state(), index });
    assert_eq!(removed.into_iter().fold(THREE.into(), apply), NONE);
}

#[test]
fn an_action_changes_its_call_or_its_mode() {
    let set = |index, mode, call: &str| Edit::SetAction {
        state: state(),
        index,
        mode,
        call: call.into(),
    };
    check(THREE, set(1, Mode::Timed, "play(\"slam\")"), &THREE.replace("creak", "slam"));
    check(
        THREE,
        set(2, Mode::Instant, "flash()"),
        &THREE.replace("every tick { flash() }", "flash()"),
    );
    assert_eq!(
        refusal(THREE, set(0, Mode::Timed, "x = 1")),
        "an action is one call, such as `play(\"creak\")`"
    );
    assert_eq!(refusal(THREE, set(3, Mode::Timed, "f()")), "`A` has no such action");
}

#[test]
fn actions_swap_with_their_comments() {
    let run = |code: &str| format!("machine M {{ state A {{ run {{{code}}} }} }}");
    let swap = || Edit::SwapActions { state: state(), index: 0 };
    check(
        &run("\n  // one\n  a()\n  b() // two\n"),
        swap(),
        &run("\n  b() // two\n  // one\n  a()\n"),
    );
    check(&run(" a(); b() "), swap(), &run(" b(); a() "));
    check(&run(" every tick { a() } b() "), swap(), &run(" b(); every tick { a() } "));
}

#[test]
fn a_sequence_stays_one_and_still_ends_in_its_goto() {
    check(
        "machine M {\n  state A {\n    run { wait 1s; goto A }\n  }\n}",
        add(Mode::Instant, "f()"),
        "machine M {\n  state A {\n    run {\n      wait 1s\n      f()\n      goto A\n    }\n  }\n}",
    );
}

#[test]
fn a_new_action_goes_before_one_that_never_ends() {
    let run =
        |code: &str| format!("machine M {{\n  state A {{\n    run {{\n{code}\n    }}\n  }}\n}}");
    let lines = |lines: &[&str]| run(&format!("      {}", lines.join("\n      ")));
    for endless in [
        "loop { wait 1s }",
        "loop { repeat 2 { break }; wait 1s }",
        "while true { wait 1s }",
        "every tick { g() }",
        "hold { all { g(); loop { wait 1s } } }",
    ] {
        check(
            &lines(&["g()", endless]),
            add(Mode::Instant, "f()"),
            &lines(&["g()", "f()", endless]),
        );
    }
    for ending in ["loop { wait 1s; if g() { break } }", "while g() { wait 1s }"] {
        check(&lines(&[ending]), add(Mode::Instant, "f()"), &lines(&[ending, "f()"]));
    }
}

#[test]
fn a_run_with_an_earlier_name_outlives_its_last_action() {
    check(
        "machine M { state A { run was forge { f() } } }",
        Edit::RemoveAction { state: state(), index: 0 },
        "machine M { state A { run was forge { } } }",
    );
}
