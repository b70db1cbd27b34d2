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
