use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{EVERYTHING, meaning, read, shape};
use crate::lang::kind::Kind;
use crate::lang::lexer::lex;
use crate::lang::report::Report;
use crate::lang::{format, parser};

/// Things to put between tokens, many of which leave the file legal.
const GAPS: &[&str] = &[" ", "\t", "\n", "\n\n\n", ";", " // note\n", "\n// note\n", "\n;\n", ","];

const NOISE: &[&str] = &[
    "", "{", "}", "(", ")", "[", "]", "\"", "\"{", "}\"", "\\", "“", "'", "/*", "#", "\0", "é",
    ".", "=>", "-", "=", "1e", "stat", "and", "not", "elif", "\u{200d}", "\u{301}", "\n", "\"\"",
];

fn tokens(text: &str) -> Vec<(Kind, &str)> {
    lex(text, &mut Report::default()).iter().map(|it| (it.kind, &text[it.range()])).collect()
}

fn comments(text: &str) -> Vec<&str> {
    let comments = tokens(text).into_iter().filter(|&(kind, _)| kind == Kind::Comment);
    comments.map(|(_, comment)| comment.trim_end()).collect()
}

fn assert_formats_faithfully(text: &str, tidy: &str) {
    assert_eq!(format("test.fsm", tidy).unwrap(), tidy);
    assert_eq!(meaning(tidy), meaning(text));
    assert_eq!(comments(tidy), comments(text));
}

fn any_token() -> impl Strategy<Value = &'static str> {
    prop_oneof![select(NOISE), select(Kind::ALL).prop_map(Kind::spelling)]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: 64,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_file_is_read_without_loss(
        edits in prop::collection::vec((any::<Index>(), any_token()), 1..8),
        length in any::<Index>(),
    ) {
        let mut pieces: Vec<_> = tokens(EVERYTHING).into_iter().map(|(_, text)| text).collect();
        for (at, replacement) in edits {
            *at.get_mut(&mut pieces) = replacement;
        }
        for text in [pieces.concat(), pieces[..length.index(pieces.len())].concat()] {
            prop_assert_eq!(parser::file(&text, &mut Report::default()).to_string(), &*text);
            let (chart, diagnostics) = read(&text);
            for diagnostic in &diagnostics {
                let place = diagnostic.place().unwrap().to_string();
                prop_assert!(diagnostic.to_string().contains(&place) && diagnostic.help().is_some());
            }
            prop_assert!(!diagnostics.is_empty() || !shape(&chart).contains("Invalid"));
            if let Ok(tidy) = format("test.fsm", &text) {
                assert_formats_faithfully(&text, &tidy);
            }
        }
    }

    #[test]
    fn any_layout_is_formatted_faithfully(
        edits in prop::collection::vec((any::<Index>(), select(GAPS)), 1..8),
    ) {
        let mut text = EVERYTHING.to_owned();
        for (at, gap) in edits {
            let mut pieces: Vec<_> = tokens(&text).into_iter().map(|(_, text)| text).collect();
            pieces.insert(at.index(pieces.len()), gap);
            let edited = pieces.concat();
            if read(&edited).1.is_empty() {
                text = edited;
            }
        }
        assert_formats_faithfully(&text, &format("test.fsm", &text).unwrap());
    }
}
