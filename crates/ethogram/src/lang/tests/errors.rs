use super::{EVERYTHING, errors, read, shape};

#[test]
fn every_form_parses() {
    assert_eq!(errors(EVERYTHING), [""; 0]);
}

#[test]
fn a_diagnostic_shows_its_place_line_and_remedy() {
    let (_, diagnostics) = read("machine M {\n    stat Idle { }\n    rate 1\n    rate 2\n}");
    let shown: Vec<_> = diagnostics.iter().map(ToString::to_string).collect();
    let misspelt = "\
error[E0013]: `stat` does not start a declaration
 --> test.fsm:2:5
  |
2 |     stat Idle { }
  |     ^^^^
  |
  = help: did you mean `state`?";
    let repeated = "\
error[E0018]: `rate` is given twice
 --> test.fsm:4:5
  |
4 |     rate 2
  |     ^^^^^^
  |
  = help: a machine has one rate
note: first given here
 --> test.fsm:3:10
  |
3 |     rate 1
  |          ^";
    assert_eq!(shown, [misspelt, repeated]);
}

/// Puts `line` in a block, between lines that would show any cascade, and gives its one error.
#[track_caller]
fn assert_one_error(header: &str, line: &str, code: &str, help: &str) {
    let text = format!(
        "machine M {{\n  state A {{\n    {header} {{\n      {line}\n    }}\n    on e -> B\n  }}\n  state B {{ }}\n}}"
    );
    let (chart, diagnostics) = read(&text);
    let found: Vec<_> = diagnostics.iter().map(|it| (it.code(), it.help().unwrap())).collect();
    assert!(matches!(found[..], [(c, h)] if c == code && h.contains(help)), "{line}: {found:?}");
    assert_eq!(diagnostics[0].place().unwrap().line(), 4, "{line}");
    let states = &chart.machines[0].root.children;
    assert_eq!((states.len(), states[0].transitions.len()), (2, 1), "{line}");
}

#[test]
fn a_slip_in_code_is_one_error_that_names_its_cause() {
    for (line, code, help) in [
        ("x = a ？ b", "E0001", "write `?`"),
        ("x = a ? b : c", "E0001", "`if condition"),
        ("x = 1 − 2", "E0001", "write `-`"),
        ("log “a {b}”", "E0002", "straight"),
        ("log «a»", "E0002", "straight"),
        ("log 「a」", "E0002", "straight"),
        ("log\u{200b} 1", "E0001", "invisible"),
        ("// a note\u{2028}f()", "E0001", "line end"),
        ("x = 1,5", "E0010", "`1.5`"),
        ("wait 0,5s", "E0010", "`1.5`"),
        ("wait 1ｓ", "E0010", "full-width"),
        ("log 'a'", "E0002", "straight"),
        ("/* a { */", "E0003", "`//`"),
        ("# it's {", "E0003", "`//`"),
        ("if a { log \"b }", "E0004", "same line"),
        ("play(\"b)", "E0004", "same line"),
        (r#"log "C:\games""#, "E0005", "backslash"),
        ("log \"a {b\"", "E0006", "`{{`"),
        ("wait 5ticks", "E0007", "space"),
        ("wait 2sec", "E0007", "units"),
        ("x = 0xg", "E0007", "digits"),
        ("x = 9223372036854775808", "E0008", "`int`"),
        ("x = 1e39", "E0008", "largest"),
        ("wait 0.5ns", "E0008", "whole number"),
        ("wait 1e99min", "E0008", "292 years"),
        ("wait 2 s", "E0010", "join the unit"),
        ("x = .5", "E0010", "before the point"),
        ("x = 1.", "E0010", "after the point"),
        ("let x = wait for e", "E0010", "only `await`"),
        ("race { let x = wait 1s => { } }", "E0010", "only `await`"),
        ("if x { -> B }", "E0010", "write `goto`"),
        ("x++", "E0010", "`+= 1`"),
        ("x = [1, 2: 3]", "E0010", "no keys"),
        ("x = [1: 2, 3]", "E0010", "`key: value`"),
        ("x = R(a: 1, 2)", "E0010", "name each"),
        ("x = f(1, a: 2)", "E0010", "by position"),
        ("x = m.highest(k, v => v)", "E0010", "in brackets"),
        ("let x: List<int> = y", "E0010", "`[int]`"),
        ("let x: [int: ] = y", "E0010", "a name starts"),
        ("match x { A if y => { } }", "E0010", "no guard"),
        ("match x { A => 1 B => 2 }", "E0010", "no braces"),
        ("match x { A -> { } }", "E0015", "`=>`"),
        ("match x { else => 1, else => 2 }", "E0018", "keep one"),
        ("choose best { 1 streak 2 => { } }", "E0010", "nothing to chance"),
        ("for i, j in 0..3 { }", "E0010", "keep one"),
        ("for i in 0..=3 { }", "E0010", "`0..n + 1`"),
        ("x = Mood::Calm", "E0010", "`.`"),
        ("&& b", "E0010", "end of that line"),
        ("-- a note", "E0010", "`//`"),
        ("x = 0..3", "E0010", "in a loop"),
        ("log \"a {} b\"", "E0010", "`{{`"),
        ("f(1 2)", "E0010", "`,`"),
        ("spawn M(1)", "E0010", "name each"),
        ("f(1, g(2)", "E0011", "`)`"),
        ("f() }", "E0012", "remove"),
        ("wiat 1s", "E0013", "`wait`"),
        ("var x = 1", "E0013", "`let`"),
        ("on e -> B", "E0014", "inside a `machine`"),
        ("if a and b { }", "E0015", "`&&`"),
        ("if not a { }", "E0015", "`!`"),
        ("if a = b { } else { }", "E0015", "`==`"),
        ("if a { } elif b { }", "E0015", "`else if`"),
        ("let mut x = 1", "E0015", "remove"),
        ("choose { 1 -> { } }", "E0015", "`=>`"),
        ("x = a < b < c", "E0016", "&&"),
        ("let none = 1", "E0017", "another name"),
        ("choose { else => { } else => { } }", "E0018", "keep one"),
    ] {
        assert_one_error("enter", line, code, help);
    }
}

#[test]
fn a_slip_in_a_state_is_one_error_that_names_its_cause() {
    for (line, code, help) in [
        ("on e B", "E0010", "`-> Target`"),
        ("state D = T(1)", "E0010", "name each"),
        ("override run { }", "E0014", "replaces its namesake"),
        ("extend var x = 1", "E0014", "`extend state"),
        ("extend Chase { }", "E0010", "`extend state"),
        ("public enter { }", "E0014", "only a `var` or a state"),
        ("override extend state D { }", "E0018", "keep one"),
        ("template T { }", "E0014", "top level of the file"),
        ("wait 1s", "E0010", "code goes inside"),
        ("var x", "E0010", "a value, a type"),
        ("var x = 1 was \"y\"", "E0010", "right after the name"),
        ("enter f(); g() }", "E0010", "in braces"),
        ("defer a, b", "E0010", "for each event"),
        ("enter { f()", "E0011", "`}`"),
        ("entry { }", "E0013", "`enter`"),
        ("let x = 1", "E0013", "`var`"),
        ("rate 2", "E0014", "top level of a machine"),
        ("event e", "E0014", "top level of the file"),
        ("on e => B", "E0015", "`->`"),
        ("state \"\" { }", "E0017", "between the quotes"),
    ] {
        assert_one_error("state C", line, code, help);
    }
}

#[test]
fn indentation_tells_which_brace_is_missing() {
    let unclosed = "machine M {\n  state A {\n    enter {\n      f()\n    on e -> B\n  }\n}";
    assert_eq!(errors(unclosed), ["3:11 E0011"]);
    let unopened = "machine M {\n  state A\n    on e -> B\n  }\n  state B { }\n}";
    assert_eq!(errors(unopened), ["2:10 E0010"]);
}

#[test]
fn every_error_is_reported_and_what_was_read_is_kept() {
    let text = "\
event hit(damage, from: agent)
machine M(a: int = , b: int) {
    var x =
    state A B {
        enter { let y = 1 +; f(*, *) }
    }
}";
    let expected = ["1:17", "2:20", "3:12", "4:13", "5:28", "5:32", "5:35"];
    assert_eq!(errors(text), expected.map(|place| format!("{place} E0010")));
    let (chart, _) = read(text);
    let machine = &chart.machines[0];
    assert_eq!((chart.events[0].fields.len(), machine.parameters.len()), (2, 2));
    assert_eq!(
        shape(&machine.root.variables),
        "[Variable { name: x, was: [], ty: None, value: Some(Invalid), public: false, modifier: None }]"
    );
    assert_eq!(
        shape(&machine.root.children[0].hooks[0].body),
        "[Let { name: y, ty: None, value: Invalid }, Expr(Invalid)]"
    );
}
