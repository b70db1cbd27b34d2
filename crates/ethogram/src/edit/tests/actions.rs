use super::super::Mode;
use super::*;

fn state() -> Option<String> {
    Some("A".into())
}

fn add(statement: &str) -> Edit {
    Edit::AddAction { state: state(), statement: statement.into() }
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
    let added = ["flash()", "await play(\"creak\")", "every tick { flash() }"].map(add);
    assert_eq!(added.into_iter().fold(NONE.into(), apply), THREE);
    assert!(crate::Library::<()>::parse("m.fsm", THREE).is_ok());
    let removed = [1, 1, 0].map(|index| Edit::RemoveAction { state: state(), index });
    assert_eq!(removed.into_iter().fold(THREE.into(), apply), NONE);
}

#[test]
fn an_action_changes_a_value_or_its_mode() {
    let set = |index, value: &str| Edit::SetArgument {
        state: state(),
        index,
        position: 0,
        value: value.into(),
    };
    check(THREE, set(1, "\"slam\""), &THREE.replace("creak", "slam"));
    let instant = Edit::SetMode { state: state(), index: 2, mode: Mode::Instant };
    check(THREE, instant, &THREE.replace("every tick { flash() }", "flash()"));
    assert_eq!(
        refusal(THREE, set(1, "\"a\"; f()")),
        "`let _ = \"a\"; f()` is more than one thing, or has a comment"
    );
    assert_eq!(refusal(THREE, set(3, "1")), "`A` has no such action");
}

#[test]
fn each_value_of_an_action_has_its_name_and_type() {
    let text =
        "enum Mood { Calm, Angry }\nevent e(loud: bool)\nextern action feel(mood: Mood, by: float)
        machine M { var hp = 1.5; state A { run {
            await feel(Calm, 1 + 2); hp -= 1; wait 2 ticks; send e(true) to self after 1s; log 1
        } } }";
    let shown = format!("{:?}", draft(text).reading());
    for expected in [
        r#""feel", arguments: Some([Argument { name: "mood", ty: "Mood", value: "Calm", choices: ["Calm", "Angry"] }, Argument { name: "by", ty: "float", value: "1 + 2", choices: [] }])"#,
        r#""hp -=", arguments: Some([Argument { name: "value", ty: "float", value: "1", choices: [] }])"#,
        r#""wait", arguments: Some([Argument { name: "time", ty: "duration", value: "2 ticks", choices: [] }])"#,
        r#""send e", arguments: Some([Argument { name: "loud", ty: "bool", value: "true", choices: ["false", "true"] }, Argument { name: "to", ty: "agent", value: "self", choices: [] }, Argument { name: "time""#,
        r#""log 1", arguments: None"#,
        r#"does: ["run: feel, set hp, wait, send e, log"]"#,
    ] {
        assert!(shown.contains(expected), "{expected}\n{shown}");
    }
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
        add("f()"),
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
        check(&lines(&["g()", endless]), add("f()"), &lines(&["g()", "f()", endless]));
    }
    for ending in ["loop { wait 1s; if g() { break } }", "while g() { wait 1s }"] {
        check(&lines(&[ending]), add("f()"), &lines(&[ending, "f()"]));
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
