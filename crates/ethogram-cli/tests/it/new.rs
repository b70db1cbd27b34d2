use insta::assert_snapshot;

use crate::folder::{Folder, ethogram};

#[test]
fn every_command_accepts_what_it_writes() {
    let folder = Folder::with(&[]);
    let written = folder.ethogram("new yard");
    let then = ["check .", "fmt --check .", "test .", "run ."];
    let then = then.map(|line| ethogram(&folder.path("yard"), line)).concat();
    assert_snapshot!((written + &then).replace('\\', "/"), @r#"
    wrote guard.fsm and scene.toml in `yard`

    In that folder, try:
      ethogram run .           see what happens, and why
      ethogram run . --view    watch it in the terminal
      ethogram test .          run the tests in guard.fsm
      ethogram check .         look for mistakes after an edit
    ! checked 2 files: no problems
    ./guard.fsm
      ok    the guard gives up two seconds after losing sight of the thief

    1 test passed
      0  guard  -> Patrol
         guard  await move_to(vec2(6, 0))  guard.fsm:20
         thief  -> Hiding
     77  guard  Patrol -> Chase            guard.fsm:25  when sees("Thief") -> Chase
         guard  cancel move_to             guard.fsm:20
         guard  log Halt!                  guard.fsm:29
    162  guard  Chase -> Arrest            guard.fsm:31  when touches("Thief") -> Arrest
         guard  end
         thief  event caught
         thief  Hiding -> Caught           guard.fsm:40  on caught -> Caught
         thief  end

    the scene ended after tick 162 (2.7s), with 2 agents
      1 Guard in Arrest (ended)
      1 Thief in Caught (ended)
    "#);
}

#[test]
fn the_folder_may_have_any_name_and_other_files() {
    for name in [".", "a/b/c", "-x", "狐's{1}$HOME", "game.fsm", "game.toml", ".hidden", "end/"] {
        let folder = Folder::with(&[("notes.txt", "mine")]);
        assert!(folder.ethogram(&format!("new -- {name}")).starts_with("wrote"), "{name}");
        assert!(folder.ethogram(&format!("test -- {name}")).ends_with("1 test passed\n"), "{name}");
        assert_eq!(folder.read("notes.txt"), b"mine");
    }
}

#[test]
fn a_file_in_the_way_is_kept_and_nothing_is_left_beside_it() {
    for (mine, other) in [("guard.fsm", "scene.toml"), ("scene.toml", "guard.fsm")] {
        let folder = Folder::with(&[(mine, "mine")]);
        assert_eq!(
            folder.ethogram("new .").replace('\\', "/"),
            format!(
                "! error: `./{mine}` exists, so nothing was written; name another folder\nexit 1\n"
            )
        );
        assert_eq!(folder.read(mine), b"mine");
        assert!(!folder.path(other).exists());
        let refused = folder.ethogram(&format!("new {mine}"));
        assert!(refused.starts_with(&format!("! error: cannot make the folder `{mine}`")));
    }
}

#[cfg(unix)]
#[test]
fn it_does_not_write_through_a_link() {
    let folder = Folder::with(&[]);
    std::os::unix::fs::symlink("elsewhere", folder.path("scene.toml")).unwrap();
    assert!(folder.ethogram("new .").ends_with("exit 1\n"));
    assert!(!folder.path("elsewhere").exists());
}
