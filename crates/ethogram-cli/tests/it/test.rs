use insta::assert_snapshot;

use crate::folder::{Folder, ethogram, repository};

const LAMP: &str = "machine Lamp {
    var _lit = chance(0.5)
    state On { after 1s -> Off }
    state Off { }
}
test \"it goes out\" { let lamp = spawn Lamp(); advance 1s; expect lamp in Off }
";

const WRONG: &str = "import \"lamp.fsm\"
test \"it stays on\" {
    let lamp = spawn Lamp()
    advance 2s
    expect lamp in On
}
test \"time starts at zero\" { expect now == 0s }
";

#[test]
fn failures_follow_the_list_and_an_imported_test_runs_once() {
    let folder = Folder::with(&[("lamp.fsm", LAMP), ("wrong.fsm", WRONG)]);
    assert_snapshot!(folder.ethogram("test lamp.fsm wrong.fsm"), @r#"
    lamp.fsm
      ok    it goes out
    wrong.fsm
      FAIL  it stays on
      ok    time starts at zero

    error[E0610]: expected `lamp in On`
     --> wrong.fsm:5:12
      |
    5 |     expect lamp in On
      |            ^^^^^^^^^^
    test "it stays on" failed after tick 120 (2s)
      `lamp` is in Off
    trace:
      tick  0  lamp  spawn
      tick  0  lamp  enter On
      tick 60  lamp  exit On
      tick 60  lamp  enter Off

    1 of 3 tests failed
    exit 1
    "#);
}

#[test]
fn a_bad_file_fails_the_run_and_the_others_are_still_tested() {
    let folder = Folder::with(&[("a/bad.fsm", "test \"t\" { expect 1 }"), ("b/lamp.fsm", LAMP)]);
    assert_snapshot!(folder.ethogram("test a b").replace('\\', "/"), @r#"
    b/lamp.fsm
      ok    it goes out

    1 test passed; 1 error in the files
    ! error[E0200]: expected `bool`, found `int`
    !  --> a/bad.fsm:1:19
    !   |
    ! 1 | test "t" { expect 1 }
    !   |                   ^
    !   |
    !   = help: compare it: `1 != 0`
    !
    exit 1
    "#);
    assert!(folder.ethogram("test a").starts_with("no tests were run; 1 error in the files\n"));
}

#[test]
fn it_says_when_there_is_nothing_to_run() {
    let folder = Folder::with(&[("a.fsm", "machine A { }"), ("lamp.fsm", LAMP), ("b/c.txt", "")]);
    assert_eq!(folder.ethogram("test a.fsm"), "there are no tests in 1 file\n");
    assert_eq!(folder.ethogram("test . --only dim"), "no test in 2 files has `dim` in its name\n");
    assert_eq!(
        folder.ethogram("test b"),
        "! error: there are no .fsm files or scenes in `b`\nexit 1\n"
    );
}

#[test]
fn tests_are_picked_by_name() {
    let folder = Folder::with(&[("lamp.fsm", LAMP), ("wrong.fsm", WRONG)]);
    assert_eq!(
        folder.ethogram("test wrong.fsm --only zero"),
        "wrong.fsm\n  ok    time starts at zero\n\n1 test passed\n"
    );
}

#[test]
fn the_seed_reaches_the_agents() {
    let text = format!("{LAMP}test \"lit\" {{ let lamp = spawn Lamp(); expect lamp._lit }}");
    let folder = Folder::with(&[("a.fsm", &text)]);
    let passes = |seed| folder.ethogram(&format!("test a.fsm --seed {seed}")).ends_with("passed\n");
    assert!((0..16).any(passes) && !(0..16).all(passes));
}

#[test]
fn a_name_stays_text_and_a_windows_file_is_read() {
    let text = "\u{feff}test \"a\\u{1b}[2J\\nb\" {\r\n\texpect now == 0s\r\n}\r\n";
    assert_eq!(
        Folder::with(&[("a.fsm", text)]).ethogram("test a.fsm"),
        "a.fsm\n  ok    a\\u{1b}[2J\\nb\n\n1 test passed\n"
    );
}

#[test]
fn every_example_passes_with_no_warning() {
    let output = ethogram(&repository(), "test examples");
    assert!(output.ends_with(" tests passed\n") && !output.contains("\n!"), "{output}");
}
