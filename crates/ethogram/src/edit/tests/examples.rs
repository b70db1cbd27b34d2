//! Edits at every place in real files, and readings of those files broken at every place.

use super::super::syntax::{self, is_state, is_transition, name_of};
use super::*;
use crate::lang::kind::Kind;

const EXAMPLES: [(&str, &str); 2] = [
    ("Boss", include_str!("../../../../../examples/boss/boss.fsm")),
    ("Courier", include_str!("../../../../../examples/courier/courier.fsm")),
];

fn comments(text: &str) -> Vec<String> {
    let parts = syntax::parse(text).unwrap().descendants_with_tokens();
    let mut found =
        Vec::from_iter(parts.filter(|it| it.kind() == Kind::Comment).map(|it| it.to_string()));
    found.sort();
    found
}

/// Outside comments.
fn words(text: &str) -> usize {
    text.lines().flat_map(|line| line.split("//").next().unwrap().split_whitespace()).count()
}

#[test]
fn any_state_can_be_renamed_nested_and_deleted() {
    for (machine, text) in EXAMPLES {
        let original = draft(text);
        let apply = |edit: Edit| applied(&original, machine, edit);
        let roomy = draft(&apply(Edit::AddState { parent: None, name: "Room".into() }));
        for node in original.tree().descendants().filter(is_state) {
            let state = || name_of(&node);
            let renamed = apply(Edit::RenameState { state: state(), name: "Zz".into() });
            assert!(crate::Library::<()>::parse("m.fsm", &renamed).is_ok());
            assert_eq!(renamed.replace("Zz", &state()), text);

            let nest = Edit::NestState { state: state(), parent: Some("Room".into()) };
            assert_eq!(comments(&applied(&roomy, machine, nest)), comments(text));

            let left = draft(&apply(Edit::DeleteStates { states: vec![state()] })).tree().clone();
            let count =
                |tree: &crate::lang::tree::Node| tree.descendants().filter(is_state).count();
            assert_eq!(count(&left), count(original.tree()) - count(&node));
        }
        for node in original.tree().descendants().filter(is_transition) {
            let left = apply(Edit::DeleteTransition { at: original.place(&node) });
            assert_eq!(words(&left) + words(&node.to_string()), words(text));
        }
    }
}

#[test]
fn a_text_that_is_half_typed_still_shows_its_machine() {
    let (_, text) = EXAMPLES[0];
    let text = &text[..text.find("\ntest ").unwrap()];
    let inside = text.find("machine Boss {").unwrap() + "machine Boss {".len();
    for (at, _) in text.match_indices([' ', '(']).filter(|&(at, _)| at > inside).step_by(17) {
        let end = text[at..].find('\n').map_or(text.len(), |length| at + length);
        let broken = draft(&[&text[..at], &text[end..]].concat());
        assert!(format!("{:?}", broken.reading()).contains("Sketch { name: \"Boss\""), "{at}");
    }
}
