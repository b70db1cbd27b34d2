use ethogram::{Machine, MachineBuilder, Progress, StateBuilder, Steps, Target, Value};

use super::{SECOND, m, say};
use crate::rig::Trace;

#[track_caller]
fn errors(builder: MachineBuilder<Trace>) -> Vec<String> {
    let error = builder.build().unwrap_err();
    error.diagnostics().iter().map(|it| format!("{} {}", it.code(), it.message())).collect()
}

/// The one error in a state, without the words that say where it is.
#[track_caller]
fn in_state(state: impl FnOnce(StateBuilder<Trace>) -> StateBuilder<Trace>) -> String {
    let errors = errors(m().state("A", state)).join("\n");
    errors
        .strip_suffix(" (in state `A` of machine `M`)")
        .unwrap_or_else(|| panic!("{errors}"))
        .into()
}

#[track_caller]
fn in_label(steps: impl FnOnce(Steps<Trace>) -> Steps<Trace>) -> String {
    in_state(|s| s.run(steps))
}

#[test]
fn an_error_has_the_machine_the_state_the_line_and_a_remedy() {
    let door = Machine::<()>::builder("Door").states("Open");
    let (line, error) = (line!(), door.state("Shut", |s| s.on("go", "Opne")).build().unwrap_err());
    let [only] = error.diagnostics() else { panic!("{error}") };
    assert_eq!(only.message(), "unknown state `Opne` (in state `Shut` of machine `Door`)");
    assert_eq!(only.help(), Some("did you mean `Open`?"));
    assert_eq!((error.code(), error.place().unwrap().line()), ("E0105", line));
    assert!(error.to_string().contains(&format!("{}:{line}:", file!())), "{error}");
}

#[test]
fn every_error_is_reported_at_once_in_the_order_of_the_calls() {
    let errors =
        errors(m().urgent().state("A", |s| s.run(|l| l.jump("nowhere"))).states("B").states("B"));
    let codes: Vec<_> = errors.iter().map(|error| &error[..5]).collect();
    assert_eq!(codes, ["E0800", "E0106", "E0101"], "{errors:#?}");
}

#[test]
fn a_call_that_amends_needs_something_to_amend() {
    let stay = Target::stay;
    let cases = [
        (in_state(|s| s.guard(|_, _| true)), "`.guard` does not follow a transition"),
        (
            in_state(|s| s.on("go", stay()).enter(say("in")).then(say("?"))),
            "`.then` does not follow a transition",
        ),
        (in_state(|s| s.on("go", stay().at("l"))), "`.at` does not follow a target with a state"),
        (in_state(|s| s.var_was("n", "m")), "`.var_was` does not follow a variable `n`"),
        (in_state(|s| s.label_was("l", "k")), "`.label_was` does not follow a label `l`"),
        (
            in_label(|l| l.wait(SECOND).on_cancel(say("?"))),
            "`.on_cancel` does not follow `.action`",
        ),
        (
            in_label(|l| l.then(say("!")).receive(|_, _, _: i64| ())),
            "`.receive` does not follow a step that gives a value",
        ),
        (in_label(|l| l.otherwise(|l| l)), "`.otherwise` does not follow `.if_then` or `.else_if`"),
        (
            in_label(|l| {
                l.if_then(|_, _| true, |l| l).otherwise(|l| l).else_if(|_, _| true, |l| l)
            }),
            "`.else_if` does not follow `.if_then` or `.else_if`",
        ),
        (in_label(|l| l.choose(|c| c.streak(1).arm(1, |l| l))), "`.streak` does not follow an arm"),
    ];
    for (error, expected) in cases {
        assert_eq!(error, format!("E0800 {expected}"));
    }
}

#[test]
fn earlier_names_are_checked_as_in_text() {
    assert_eq!(
        errors(m().event_was("e", "f")),
        ["E0800 `.event_was` does not follow an event `e` (in machine `M`)"]
    );
    assert_eq!(
        errors(m().event::<()>("e").event_was("e", ["f", "f"])),
        ["E0113 the earlier name `f` is given twice"]
    );
    assert_eq!(
        in_state(|s| s.run(|l| l).label_was("run", "run")),
        "E0113 `run` is the name that it has now"
    );
}

#[test]
fn a_type_must_suit_its_place() {
    assert_eq!(
        in_state(|s| s.enter(|_, _| Progress::<()>::Running)),
        "E0801 this closure returns a `Progress`, which only an action may"
    );
    assert_eq!(
        in_state(|s| s.var_with("n", |_, _| Value::Int(1))),
        "E0801 a type is only known at run time"
    );
    assert_eq!(
        in_state(|s| s.var("n", Value::Nothing)),
        "E0801 `nothing` cannot be part of a definition"
    );
    assert_eq!(
        errors(m().event::<Vec<Value>>("any")),
        ["E0801 a type is only known at run time (in machine `M`)"]
    );
}

#[test]
fn the_checks_of_the_language_apply() {
    let code = |error: String| error[..5].to_owned();
    assert_eq!(code(in_label(|l| l.forever(|l| l.log("spin")))), "E0504");
    assert_eq!(code(in_label(|l| l.race(|r| r.arm(|l| l.log("now"), |l| l)))), "E0503");
    assert_eq!(code(in_label(|l| l.choose(|c| c.arm(-1, |l| l)))), "E0304");
    assert_eq!(code(in_label(|l| l.call("missing", ()))), "E0104");
    assert_eq!(code(in_label(|l| l.wait_for("go").receive(|_, _, _: i64| ()))), "E0208");
    assert_eq!(code(in_label(|l| l.action("a", |_, _| true).receive(|_, _, _: f32| ()))), "E0200");
    assert_eq!(code(in_state(|s| s.on("go", Target::states([""; 0])))), "E0404");
    let outside_the_table = m().state("A", |s| s.on("go", "B")).states("B").allow("B", "A");
    assert_eq!(errors(outside_the_table).len(), 1);
}

#[test]
fn nesting_past_the_limit_is_an_error() {
    fn nest(state: StateBuilder<Trace>, depth: u32) -> StateBuilder<Trace> {
        if depth == 0 { state } else { state.state(format!("S{depth}"), |s| nest(s, depth - 1)) }
    }
    assert!(m().state("A", |s| nest(s, 63)).build().is_ok());
    assert_eq!(m().state("A", |s| nest(s, 64)).build().unwrap_err().code(), "E0701");
}

#[test]
fn a_machine_keeps_its_warnings() {
    let machine = m().state("A", |s| s.on("go", "A").on("go", "A")).states("Lost").build().unwrap();
    assert_eq!(Vec::from_iter(machine.warnings().iter().map(|it| it.code())), ["W0101", "W0100"]);
}
