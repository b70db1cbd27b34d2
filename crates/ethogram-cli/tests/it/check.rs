use insta::assert_snapshot;

use crate::folder::{Folder, ethogram, repository};

#[test]
fn a_folder_is_searched_and_each_mistake_is_shown_once() {
    let folder = Folder::with(&[
        ("a.fsm", "import \"parts/bad.fsm\"\nmachine A { state S { } }"),
        ("b.fsm", "machine B { var idle = 0; state S { } }"),
        ("parts/bad.fsm", "const N = 1 + true"),
        (".hidden/c.fsm", "nonsense"),
        ("Cargo.toml", "nonsense"),
    ]);
    assert_snapshot!(folder.ethogram("check .").replace('\\', "/"), @r"
    ! error[E0201]: `+` does not take `int` and `bool`
    !  --> ./parts/bad.fsm:1:11
    !   |
    ! 1 | const N = 1 + true
    !   |           ^^^^^^^^
    !   |
    !   = help: give both sides the same type
    !
    ! warning[W0104]: variable `idle` is never used (in machine `B`)
    !  --> ./b.fsm:1:17
    !   |
    ! 1 | machine B { var idle = 0; state S { } }
    !   |                 ^^^^
    !   |
    !   = help: remove it; if only the host uses it, start its name with `_`
    !
    ! checked 3 files: 1 error, 1 warning
    exit 1
    ");
}

#[test]
fn warnings_and_unbound_externs_do_not_fail() {
    let text = "event idle\nextern fn f()\nmachine M { state S { enter { f() } } }";
    assert_snapshot!(Folder::with(&[("a.fsm", text)]).ethogram("check a.fsm"), @r"
    ! warning[W0103]: event `idle` is never used
    !  --> a.fsm:1:7
    !   |
    ! 1 | event idle
    !   |       ^^^^
    !   |
    !   = help: remove it; if only the host uses it, start its name with `_`
    !
    ! checked 1 file: 1 warning
    ");
}

#[test]
fn a_file_is_loaded_once_however_it_is_reached() {
    let folder = Folder::with(&[
        ("a.fsm", "import \"parts/b.fsm\"\nmachine A { state S { on go -> S } }"),
        ("parts/b.fsm", "import \"../a.fsm\"\nimport \"./b.fsm\"\nevent go"),
    ]);
    assert_eq!(folder.ethogram("check a.fsm"), "! checked 1 file: no problems\n");
}

#[test]
fn the_files_of_a_scene_are_checked_together_unless_named() {
    let folder = Folder::with(&[
        ("scene.toml", "machines = ['a.fsm', 'b.fsm']\nagent = [{ machine = 'A' }]"),
        ("a.fsm", "machine A { state S { on go -> S } }"),
        ("b.fsm", "event go"),
    ]);
    assert_eq!(folder.ethogram("check ."), "! checked 3 files: no problems\n");
    assert!(folder.ethogram("check a.fsm").ends_with("1 error\nexit 1\n"));
}

#[test]
fn nothing_to_check_is_a_failure() {
    let folder = Folder::with(&[("empty/notes.txt", ""), ("a.fsm", "import stgae")]);
    assert_snapshot!(folder.ethogram("check empty") + &folder.ethogram("check a.fsm"), @r"
    ! error: there are no .fsm files or scenes in `empty`
    exit 1
    ! error[E0022]: cannot import `stgae`: the modules are `engine` and `stage`
    !  --> a.fsm:1:8
    !   |
    ! 1 | import stgae
    !   |        ^^^^^
    !   |
    !   = help: import a file by its path in quotes, or a module such as `engine`
    !
    ! checked 1 file: 1 error
    exit 1
    ");
    assert!(folder.ethogram("check lost.fsm").starts_with("! error: cannot read `lost.fsm`: "));
}

#[test]
fn the_examples_are_sound_and_tidy() {
    assert!(ethogram(&repository(), "check examples").ends_with(" files: no problems\n"));
    assert_eq!(ethogram(&repository(), "fmt --check examples"), "");
}

#[test]
fn explain_says_which_states_run_in_batches() {
    let text = "extern fn sees() -> bool
machine M {
    var x = 0.0
    state Walk { update { x += dt }; when x > 3 -> Look }
    state Look { when sees() -> Walk }
}";
    assert_snapshot!(Folder::with(&[("a.fsm", text)]).ethogram("check --explain a.fsm"), @r"
    machine M
      Walk: in batches
      Look: one at a time: a call to the host's `sees` (a.fsm:5:23)
    ! checked 1 file: no problems
    ");
}
