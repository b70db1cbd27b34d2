//! Each file in `cases/` holds tiny scripts, each under a `=== title` line. A line such as
//! `//^ E0100 message` expects that problem on the code line above it, and a script must give
//! exactly the problems that it lists. `UPDATE=1` writes those that are found into the files.

mod limits;
mod module;
mod origins;

use std::collections::BTreeSet;

use super::check;
use crate::chart::Chart;
use crate::diagnostic::{Problem, Severity};
use crate::lang::{Source, load};
use crate::typed::Module;

fn chart(text: &str) -> Chart {
    let (chart, problems) =
        load(Default::default(), vec![Source::new("test.fsm", text)], &mut |_| {
            Err("no files".into())
        });
    assert!(problems.is_empty(), "{problems:?}");
    chart
}

fn module(text: &str) -> Module {
    let (module, problems) = check(&chart(text));
    module.unwrap_or_else(|| panic!("{problems:?}"))
}

/// Each problem's code and message.
fn problems(chart: &Chart) -> Vec<String> {
    check(chart).1.iter().map(|problem| format!("{} {}", problem.code, problem.message)).collect()
}

fn code_lines(script: &str) -> Vec<&str> {
    script.lines().filter(|line| !line.trim_start().starts_with("//^")).collect()
}

/// The script, with the problems that it really has in place of those that it expects.
fn annotated(script: &str) -> String {
    let lines = code_lines(script);
    let (chart, mut found) =
        load(Default::default(), vec![Source::new("test.fsm", lines.join("\n"))], &mut |_| {
            Err("no files".into())
        });
    let (module, problems) = check(&chart);
    if found.is_empty() {
        let is_sound = problems.iter().all(|problem| problem.severity == Severity::Warning);
        assert_eq!(module.is_some(), is_sound, "{script}");
    }
    found.extend(problems);

    let mut annotated = String::new();
    for (number, line) in (1..).zip(lines) {
        annotated += &format!("{line}\n");
        let indent = &line[..line.len() - line.trim_start().len()];
        for Problem { code, message, help, .. } in
            found.iter().filter(|problem| chart.sources.place(problem.span).line() == number)
        {
            annotated += &format!("{indent}//^ {code} {message}\n");
            annotated +=
                &format!("{indent}//^ help: {}\n", help.as_ref().expect("every problem has help"));
        }
    }
    annotated
}

/// Each title, and its script.
fn scripts(cases: &str) -> impl Iterator<Item = (&str, &str)> {
    cases.split("=== ").skip(1).map(|case| case.split_once('\n').unwrap())
}

fn run(topic: &str, cases: &str) {
    if std::env::var_os("UPDATE").is_some() {
        let found =
            scripts(cases).map(|(title, script)| format!("=== {title}\n{}", annotated(script)));
        let path = format!("{}/src/check/tests/cases/{topic}.txt", env!("CARGO_MANIFEST_DIR"));
        return std::fs::write(path, String::from_iter(found)).unwrap();
    }
    for (title, script) in scripts(cases) {
        let found = annotated(script);
        assert!(found.lines().eq(script.lines()), "{title}: found\n{found}\nexpected\n{script}");
    }
}

macro_rules! cases {
    ($($topic:ident),*) => {
        $(#[test]
        fn $topic() {
            run(stringify!($topic), include_str!(concat!("cases/", stringify!($topic), ".txt")));
        })*

        const ALL_CASES: &[&str] = &[$(include_str!(concat!("cases/", stringify!($topic), ".txt"))),*];
    };
}

cases!(
    names,
    renames,
    defaults,
    types,
    constants,
    states,
    placement,
    cycles,
    test_blocks,
    warnings,
    reentry,
    collections,
    templates,
    inheritance
);

#[test]
fn every_documented_code_has_a_case_and_every_case_a_documented_code() {
    let is_ours = |word: &&str| {
        word.len() == 5 && word.starts_with(['E', 'W']) && matches!(word[1..].parse(), Ok(100..800))
    };
    let codes = |text: &'static str| text.split([' ', '"']).filter(is_ours);
    let tested = ALL_CASES.iter().chain([&include_str!("limits.rs")]).flat_map(|text| codes(text));
    let rows = include_str!("../../../../../docs/errors.md").lines();
    // Those are the test runner's, not the checker's.
    let documented = rows.filter(|row| !row.contains("| When a test runs:")).flat_map(codes);
    assert_eq!(BTreeSet::from_iter(tested), BTreeSet::from_iter(documented));
}

/// `annotated` asserts that a module is withheld only with an error, so no fault goes unreported.
#[test]
fn a_script_with_a_word_lost_or_changed_gives_a_module_or_an_error() {
    for (_, script) in ALL_CASES.iter().flat_map(|cases| scripts(cases)) {
        let script = code_lines(script).join("\n");
        let words: Vec<_> = script.split_inclusive([' ', '\n', '(', ')', '.', ':', ',']).collect();
        for at in (0..words.len()).step_by(5) {
            for replacement in ["", words[(at * 7 + 3) % words.len()]] {
                annotated(&[&words[..at], &[replacement], &words[at + 1..]].concat().concat());
            }
        }
    }
}
