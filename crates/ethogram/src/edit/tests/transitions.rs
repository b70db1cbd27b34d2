use super::super::Way;
use super::*;

/// A machine with this line in it, and the place where the line starts.
fn around(line: &str) -> (String, At) {
    (format!("machine M {{\n    state Ü {{ {line} }} // note\n}}\n"), (2, 15))
}

#[track_caller]
fn check_line(before: &str, edit: impl Fn(At) -> Edit, after: &str) {
    let (text, at) = around(before);
    check(&text, edit(at), &around(after).0);
}

fn trigger(trigger: &str) -> impl Fn(At) -> Edit {
    move |at| Edit::SetTrigger { at, trigger: trigger.into() }
}

fn guard(guard: &str) -> impl Fn(At) -> Edit {
    move |at| Edit::SetGuard { at, guard: guard.into() }
}

fn retarget(old: Option<&str>) -> impl Fn(At) -> Edit {
    move |at| Edit::Retarget { at, target: "Z".into(), old: old.map(Into::into) }
}

#[test]
fn a_new_transition_is_asked_last() {
    let add = |state: Option<&str>| Edit::AddTransition {
        state: state.map(Into::into),
        trigger: "after 1s".into(),
        target: "A".into(),
    };
    let text = "machine M {\n    var x = 1\n    state A {\n        on a -> A // first\n        exit { }\n    }\n}";
    check(text, add(Some("A")), &text.replace("first\n", "first\n        after 1s -> A\n"));
    check(text, add(None), &text.replace("= 1\n", "= 1\n    after 1s -> A\n"));
}

#[test]
fn every_form_of_target_can_be_changed() {
    check_line("on a  ->  B { x() }", retarget(None), "on a  ->  Z { x() }");
    check_line("on a -> restart B at lunge", retarget(None), "on a -> restart Z");
    check_line("on a -> push B", retarget(None), "on a -> push Z");
    check_line("on a -> B, C", retarget(Some("B")), "on a -> Z, C");
    check_line("on a -> pop", retarget(None), "on a -> Z");
    check_line("on a if b { x() }", retarget(None), "on a if b -> Z { x() }");
    let (text, _) = around("run { wait 1s; queue push B at x }");
    check(&text, retarget(None)(at(&text, "queue")), &text.replace("B at x", "Z"));
}

#[test]
fn trigger_guard_and_urgency_change_apart() {
    check_line("urgent on a, b if c -> B", trigger(" after 2s "), "urgent after 2s if c -> B");
    check_line("when a for 1s { x() }", trigger("on hit(n)"), "on hit(n) { x() }");
    check_line("urgent on a if c -> B", trigger("urgent on b if d"), "urgent on b if d -> B");
    check_line("on a -> B", guard("x > 1"), "on a if x > 1 -> B");
    check_line("on a  if  x -> B", guard("!y"), "on a  if  !y -> B");
    check_line("always if x -> B", guard(""), "always -> B");
    check_line("on a -> B", |at| Edit::SetUrgent { at, urgent: true }, "urgent on a -> B");
    check_line("urgent on a -> B", |at| Edit::SetUrgent { at, urgent: false }, "on a -> B");
    check_line("on a -> B; on b -> C", |at| Edit::DeleteTransition { at }, "on b -> C");
}

#[test]
fn what_is_typed_cannot_reach_past_its_own_part() {
    let (text, at) = around("on a if b -> B");
    assert_eq!(
        refusal(&text, trigger("knock")(at)),
        "a trigger starts with `on`, `when`, `after` or `always`"
    );
    assert_eq!(
        refusal(&text, trigger("when c")(at)),
        "a `when` has no guard; clear the guard, and join the two with `&&`"
    );
    for typed in ["x -> B; on c", "x // hidden", "x { } } state Y { on c", "x >", "(x"] {
        refusal(&text, guard(typed)(at));
        refusal(&text, trigger(&format!("on a if {typed}"))(at));
    }
}

#[test]
fn a_transition_changes_its_way_and_keeps_the_rest() {
    let machine = |line: &str| format!("machine M {{ state A {{ {line} }} }}");
    for (before, way, after) in [
        ("on e if x -> A at l { f() }", Way::Push, "on e if x -> push A at l { f() }"),
        ("on e -> push A", Way::Restart, "on e -> restart A"),
        ("on e -> restart A, B", Way::Goto, "on e -> A, B"),
        ("on e -> A", Way::Pop, "on e -> pop"),
        ("on e -> pop", Way::Push, "on e -> push Z"),
        ("on e -> A", Way::Stay, "on e { }"),
        ("on e if x { f() }", Way::Goto, "on e if x -> Z { f() }"),
    ] {
        let edit = Edit::SetWay { at: (1, 23), way, target: "Z".into() };
        check(&machine(before), edit, &machine(after));
    }
}

#[test]
fn a_transition_changes_places_with_the_next() {
    let swap = |at| Edit::SwapTransitions { at };
    check(
        "machine M {\n    // First.\n    on a -> A\n    var v = 1\n    on b -> B // second\n}",
        swap((3, 5)),
        "machine M {\n    on b -> B // second\n    var v = 1\n    // First.\n    on a -> A\n}",
    );
    check("machine M { on a { } on b -> B }", swap((1, 13)), "machine M { on b -> B; on a { } }");
    assert_eq!(
        refusal("machine M { on a { } }", swap((1, 13))),
        "no transition comes after that one"
    );
}
