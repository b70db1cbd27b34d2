use super::{EVERYTHING, errors, read};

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
