#![cfg(target_os = "linux")]

use std::process::Command;

use crate::folder::Folder;

/// What bash offers for the last word of the line.
fn offers(folder: &Folder, line: &str) -> String {
    let script = r#"source ethogram.bash
        read -r _ function _ < <(complete -p ethogram | grep -o -e '-F .*')
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        "$function" ethogram "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        printf %s "${COMPREPLY[*]}""#;
    let mut bash = Command::new("bash");
    bash.current_dir(folder.path("")).args(["-c", script, "bash"]).args(line.split(' '));
    String::from_utf8(bash.output().unwrap().stdout).unwrap()
}

#[test]
fn bash_completes_subcommands_flags_and_values() {
    let folder = Folder::with(&[]);
    folder.write("ethogram.bash", folder.ethogram("completions bash"));
    assert_eq!(offers(&folder, "ethogram c"), "check completions");
    assert_eq!(offers(&folder, "ethogram run --s"), "--seed --send --save");
    assert_eq!(offers(&folder, "ethogram studio --n"), "--no-open");
    assert_eq!(offers(&folder, "ethogram graph --format "), "mermaid dot");
}
