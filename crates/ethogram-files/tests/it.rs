//! Projects as other systems leave them.

use std::fs;

use ethogram::Library;
use ethogram_files::{Fence, Reader, TextFile, scene_in};
use ethogram_stage::Scene;

#[test]
fn paths_are_followed_as_on_windows_and_macos() {
    let top = tempfile::tempdir().unwrap();
    let folder = top.path().canonicalize().unwrap();
    fs::create_dir(folder.join("My Parts")).unwrap();
    for (name, text) in [
        ("Scene.TOML", "machines = ['my parts\\WOLF.fsm']\ragent = [{ machine = 'Wolf' }]\r"),
        ("My Parts/wolf.FSM", r#"import "..\\Café.fsm"; machine Wolf { on howl { } }"#),
        ("cafe\u{301}.fsm", "event howl"),
    ] {
        fs::write(folder.join(name), text).unwrap();
    }
    for mut reader in [Reader::default(), Reader::within(Fence::around(&folder).unwrap())] {
        let path = scene_in(&folder).unwrap();
        let (name, text) = reader.read(&path).unwrap();
        let sources = reader.machines_of(&Scene::parse(&name, &text).unwrap(), &path).unwrap();
        _ = Library::<()>::load(sources, |import| Ok(reader.import(import)?)).unwrap();
        assert_eq!(reader.files().count(), 3);
    }
}

#[test]
fn a_refusal_does_not_tell_what_is_outside_the_fence() {
    let top = tempfile::tempdir().unwrap();
    let folder = top.path().canonicalize().unwrap().join("in");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("../Secret.fsm"), "").unwrap();
    fs::write(folder.join("a.fsm"), r#"import "../secret.fsm""#).unwrap();
    let mut reader = Reader::within(Fence::around(&folder).unwrap());
    let source = reader.source(&folder.join("a.fsm")).unwrap();
    let error = Library::<()>::load([source], |import| Ok(reader.import(import)?)).unwrap_err();
    assert_eq!(
        error.diagnostics()[0].message(),
        "cannot import `../secret.fsm`: `../secret.fsm` is no file in the open folder"
    );
}

#[test]
fn a_file_of_mixed_line_ends_is_read_plainly_and_stored_as_it_was() {
    let (folder, stored) = (tempfile::tempdir().unwrap(), "\u{feff}a\nb\r\nc\rd");
    fs::write(folder.path().join("a"), stored).unwrap();
    let file = TextFile::read(&folder.path().join("a")).unwrap();
    assert_eq!(file.text, "a\nb\nc\nd");
    assert_eq!(file.encode("a\nB\nc\nd"), stored.replace('b', "B").as_bytes());
}
