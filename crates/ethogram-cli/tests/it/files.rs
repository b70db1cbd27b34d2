//! Files as editors on other systems save them.

use insta::assert_snapshot;

use crate::folder::Folder;

const MACHINE: &str = "machine Лиса {\n    state 走る { enter { log \"é\" } }\n}\n";
const SCENE: &str = "machines = ['a.fsm']\n[[agent]]\nname = '🦊'\nmachine = 'Лиса'\n";

/// Each way to store a text that must make no difference.
pub const STORES: [fn(&str) -> Vec<u8>; 6] = [
    |text| text.into(),
    |text| text.replace('\n', "\r\n").into(),
    |text| text.replace('\n', "\r").into(),
    |text| format!("\u{feff}{text}").into(),
    |text| windows(text).encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| windows(text).encode_utf16().flat_map(u16::to_be_bytes).collect(),
];

fn windows(text: &str) -> String {
    format!("\u{feff}{text}").replace('\n', "\r\n")
}

#[test]
fn the_encoding_and_line_ends_change_no_result_and_no_place() {
    let outputs = STORES.map(|store| {
        let folder = Folder::with(&[]);
        folder.write("a.fsm", store(MACHINE));
        folder.write("scene.toml", store(SCENE));
        folder.write("bad.toml", store(&format!("{SCENE}postion = [1, 2]\n")));
        folder.ethogram("run scene.toml --ticks 0") + &folder.ethogram("check bad.toml")
    });
    assert!(outputs.iter().all(|output| *output == outputs[0]), "{outputs:#?}");
    assert_snapshot!(outputs[0], @r"
    0  🦊  -> 走る
       🦊  log é                     a.fsm:2

    stopped after tick 0 (0s), with 1 agent
      1 Лиса in 走る
    ! error[E1100]: unknown key `postion`, expected one of `name`, `machine`, `position`, `count`, `scatter`, `dormant`, `parameters`
    !  --> bad.toml:5:1
    !   |
    ! 5 | postion = [1, 2]
    !   | ^^^^^^^
    !
    ! checked 1 file: 1 error
    exit 1
    ");
}

#[test]
fn a_file_that_is_not_text_is_refused_with_the_cause() {
    let folder = Folder::with(&[]);
    folder.write("latin.fsm", b"event a\n// caf\xe9\n");
    folder.write("cut.fsm", b"\xff\xfea\0b");
    folder.write("unmarked.fsm", b"e\0v\0");
    std::fs::File::create(folder.path("huge.fsm")).unwrap().set_len((16 << 20) + 1).unwrap();
    assert_snapshot!(folder.ethogram("check latin.fsm cut.fsm unmarked.fsm huge.fsm"), @r"
    ! error: cannot read `latin.fsm`: line 2 is not valid UTF-8; save the file as UTF-8
    ! error: cannot read `cut.fsm`: line 1 is not valid UTF-16LE; save the file as UTF-8
    ! error: cannot read `unmarked.fsm`: line 1 has a NUL, as UTF-16 with no byte-order mark would; save the file as UTF-8
    ! error: cannot read `huge.fsm`: it is larger than the limit of 16 MiB
    ! checked 4 files: 4 errors
    exit 1
    ");
}
