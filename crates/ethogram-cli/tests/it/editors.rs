//! What is in `editors` agrees with the lexer and the manual.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::folder::repository;

#[test]
fn the_grammar_lists_exactly_the_keywords_of_the_language() {
    let read = |name| fs::read_to_string(repository().join(name)).unwrap();
    let kinds = read("crates/ethogram/src/lang/kind.rs");
    let table = kinds.rsplit_once("keywords {").unwrap().1.split_once('}').unwrap().0;
    let keywords = BTreeSet::from_iter(table.split('"').skip(1).step_by(2));

    let grammar: Value = serde_json::from_str(&read("editors/vscode/fsm.tmLanguage.json")).unwrap();
    let rules = grammar["repository"]["keywords"]["patterns"].as_array().unwrap();
    let listed = BTreeSet::from_iter(rules.iter().flat_map(|rule| {
        let words = rule["match"].as_str().unwrap().strip_prefix(r"\b(?:").unwrap();
        words.strip_suffix(r")\b").unwrap().split('|')
    }));
    let odd = Vec::from_iter(keywords.symmetric_difference(&listed));
    assert!(odd.is_empty(), "only one of the lexer and editors/vscode has {odd:?}");
}

#[test]
fn the_manual_has_the_lines_for_neovim_that_are_tested() {
    let read = |name| fs::read_to_string(repository().join(name)).unwrap();
    assert!(read("docs/editors.md").contains(&read("editors/neovim/ethogram.lua")));
}
