//! Text as people and their editors save it.

use super::{EVERYTHING, errors, meaning, read};

#[test]
fn line_ends_marks_and_spaces_change_no_meaning() {
    for text in [
        format!("\u{feff}{}", EVERYTHING.replace('\n', "\r\n")),
        EVERYTHING.replace('\n', "\r"),
        EVERYTHING.replace('\n', " \t\n").trim_end().into(),
        EVERYTHING.replace("\n    ", "\n\t"),
        EVERYTHING.replace("\n    ", "\n\u{a0}\u{3000}"),
        EVERYTHING.replace("state ", "state \u{200f}"),
    ] {
        assert_eq!(errors(&text), [""; 0]);
        assert_eq!(meaning(&text), meaning(EVERYTHING));
    }
}

#[test]
fn a_name_is_composed_and_a_text_or_a_path_is_not() {
    let names = r#"machine é { state "é 1" { enter { log é } } }"#;
    let apart = |text: &str| text.replace('é', "e\u{301}");
    assert_eq!(meaning(&apart(names)), meaning(names));
    let text = r#"const A = "é""#;
    assert_ne!(meaning(&apart(text)), meaning(text));
    let (_, diagnostics) = read(&apart(r#"import "é""#));
    assert_eq!(diagnostics[0].message(), apart("cannot import `é`: there is no such file"));
}
