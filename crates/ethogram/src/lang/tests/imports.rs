use super::read;
use crate::diagnostic::Diagnostic;
use crate::lang::{Source, load};

#[test]
fn each_file_is_loaded_once_through_diamonds_and_cycles() {
    let mut asked = Vec::new();
    let root = Source::new("a", "import \"b\"\nimport stage\nimport \"b\"\nevent a");
    let (chart, problems) = load(Default::default(), vec![root.clone(), root], &mut |import| {
        asked.push(format!("{} {} {}", import.importer(), import.name(), import.is_module()));
        Ok(Source::new(import.name(), format!("import \"a\"\nevent {}", import.name())))
    });
    assert!(problems.is_empty());
    assert_eq!(asked, ["a b false", "a stage true", "b a false", "stage a false"]);
    let events: Vec<_> = chart.events.iter().map(|event| &*event.name.text).collect();
    assert_eq!((events, chart.roots), (vec!["a", "b", "stage"], vec![0]));
}

#[test]
fn the_engine_is_built_in() {
    let (chart, diagnostics) = read("import engine\nimport engine");
    assert_eq!((chart.events.len(), diagnostics.len()), (36, 0));
}

#[test]
fn a_failed_import_gives_the_reason() {
    let (_, diagnostics) = read("import \"gone.fsm\"");
    let messages: Vec<_> = diagnostics.iter().map(Diagnostic::message).collect();
    assert_eq!(messages, ["cannot import `gone.fsm`: there is no such file"]);
}

#[test]
fn a_path_is_relative_to_its_importer() {
    let cases = [
        ("a.fsm", "b.fsm", "b.fsm"),
        ("./ai/a.fsm", "./b.fsm", "ai/b.fsm"),
        ("ai\\foes\\a.fsm", "../b.fsm", "ai/b.fsm"),
        ("../a.fsm", "../b.fsm", "../../b.fsm"),
        ("/a.fsm", "ai/b.fsm", "/ai/b.fsm"),
        ("ai/a.fsm", "/b.fsm", "/b.fsm"),
    ];
    for (importer, written, expected) in cases {
        let (root, mut paths) =
            (Source::new(importer, format!("import \"{written}\"")), Vec::new());
        load(Default::default(), vec![root], &mut |import| {
            paths.push(import.path());
            Ok(Source::new(import.path(), ""))
        });
        assert_eq!(paths, [expected]);
    }
}

#[test]
fn a_lone_backslash_in_a_path_is_one_error() {
    for text in [r#"import "parts\tools.fsm""#, r#"import "parts\wolf.fsm""#] {
        let (_, diagnostics) = read(text);
        let found = Vec::from_iter(diagnostics.iter().map(|it| (it.code(), it.help())));
        assert_eq!(found, [("E0005", Some("write `/` between folders"))]);
    }
}
