use std::fs;

use insta::assert_snapshot;

use crate::files::STORES;
use crate::folder::Folder;

const UNTIDY: &str = "// naïve\nmachine M{\nstate S{}\n}\n";
const TIDY: &str = "// naïve\nmachine M {\n    state S { }\n}\n";

#[test]
fn a_file_keeps_its_encoding_and_line_ends() {
    for store in STORES {
        let folder = Folder::with(&[]);
        folder.write("a.fsm", store(UNTIDY));
        assert_eq!(folder.ethogram("fmt --check a.fsm"), "would format a.fsm\nexit 1\n");
        assert_eq!(folder.read("a.fsm"), store(UNTIDY));
        assert_eq!(folder.ethogram("fmt a.fsm"), "formatted a.fsm\n");
        assert_eq!(folder.read("a.fsm"), store(TIDY));
        assert_eq!(folder.ethogram("fmt --check ."), "");
        assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
    }
}

#[test]
fn a_file_that_cannot_be_formatted_is_left_alone_and_the_rest_are_done() {
    let files = [("broken.fsm", "machine  M {"), ("locked.fsm", UNTIDY), ("scene.toml", "")];
    let folder = Folder::with(&files);
    folder.write("good.fsm", UNTIDY);
    let mut permissions = fs::metadata(folder.path("locked.fsm")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("locked.fsm"), permissions).unwrap();
    assert_snapshot!(folder.ethogram("fmt broken.fsm locked.fsm scene.toml good.fsm"), @r"
    formatted good.fsm
    ! error[E0011]: this `{` is never closed
    !  --> broken.fsm:1:12
    !   |
    ! 1 | machine  M {
    !   |            ^
    !   |
    !   = help: end its body with `}`
    !
    ! error: cannot write `locked.fsm`: it is read-only, or no ordinary file
    ! error: cannot format `scene.toml`: it is no .fsm file
    exit 1
    ");
    assert_eq!(folder.read("good.fsm"), TIDY.as_bytes());
    files.iter().for_each(|(name, text)| assert_eq!(folder.read(name), text.as_bytes()));
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::with(&[("real/a.fsm", UNTIDY)]);
    fs::set_permissions(folder.path("real/a.fsm"), fs::Permissions::from_mode(0o660)).unwrap();
    symlink("real/a.fsm", folder.path("link.fsm")).unwrap();
    assert_eq!(folder.ethogram("fmt link.fsm"), "formatted link.fsm\n");
    assert!(folder.path("link.fsm").is_symlink());
    assert_eq!(folder.read("real/a.fsm"), TIDY.as_bytes());
    assert_eq!(
        fs::metadata(folder.path("real/a.fsm")).unwrap().permissions().mode() & 0o777,
        0o660
    );
}
