//! The command is copied to a folder of its own, so that no studio that has been built is beside it.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::folder::Folder;

#[test]
fn it_says_how_to_install_the_studio_and_then_hands_over_to_it() {
    let folder = Folder::with(&[]);
    // A copy that this process wrote could still be open in another test's child, and not run.
    let mut copy = Command::new("cp");
    assert!(
        copy.arg(env!("CARGO_BIN_EXE_ethogram")).arg(folder.path("")).status().unwrap().success()
    );
    fs::create_dir(folder.path("bin")).unwrap();
    let studio = || {
        let mut command = Command::new(folder.path("ethogram"));
        command
            .args(["studio", "a b.fsm", "--no-open", "--port", "7", "--attach", "there"])
            .env("PATH", folder.path("bin"));
        command.output().unwrap()
    };

    let missing = studio();
    assert_eq!(missing.status.code(), Some(1));
    let advice = "cargo install --locked --path crates/ethogram-studio";
    assert!(String::from_utf8(missing.stderr).unwrap().contains(advice));

    symlink("/bin/echo", folder.path("bin/ethogram-studio")).unwrap();
    assert_eq!(studio().stdout, b"--port=7 --attach=there --no-open -- a b.fsm\n");
}
