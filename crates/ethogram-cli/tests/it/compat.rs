//! The frozen clients in `compat/fsm`, which change only together with a line in the changelog.
//!
//! A `.run` file is a command, the JSON Lines that it printed, and its exit status. Later releases may
//! add keys and kinds of line, and may reword what is meant for people.

use std::fs;
use std::path::PathBuf;

use serde_json::{Map, Value};

use crate::folder::{ethogram, repository};

pub type Line = Map<String, Value>;

/// Keys whose text is for people.
const WORDING: [&str; 2] = ["cause", "reason"];

fn folder() -> PathBuf {
    repository().join("compat/fsm")
}

pub struct Run {
    command: String,
    pub lines: Vec<Line>,
    exit: Option<String>,
}

impl Run {
    pub fn frozen() -> Vec<Self> {
        let paths = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
        let paths = paths.filter(|path| path.extension().is_some_and(|it| it == "run"));
        Vec::from_iter(paths.map(|path| {
            let text = fs::read_to_string(path).unwrap();
            let command = text.lines().next().unwrap().strip_prefix("$ ethogram ").unwrap();
            Self::read(command, text.lines().skip(1))
        }))
    }

    /// What the same command gives now.
    pub fn again(&self) -> Self {
        let output = ethogram(&folder(), &self.command.replace('\'', ""));
        Self::read(&self.command, output.lines().filter(|line| !line.starts_with('!')))
    }

    fn read<'a>(command: &str, output: impl Iterator<Item = &'a str>) -> Self {
        let (exit, lines): (Vec<_>, Vec<_>) = output.partition(|line| line.starts_with("exit "));
        let lines = lines.iter().map(|line| serde_json::from_str(line).unwrap()).collect();
        Self { command: command.into(), lines, exit: exit.first().map(|it| it.to_string()) }
    }
}

fn keeps(promised: &Line, line: &Line) -> bool {
    promised.iter().all(|(key, value)| match WORDING.contains(&key.as_str()) {
        true => line.get(key).is_some_and(Value::is_string),
        false => line.get(key) == Some(value),
    })
}

#[test]
fn the_frozen_runs_print_what_they_did() {
    let runs = Run::frozen();
    assert!(!runs.is_empty());
    let kinds = Vec::from_iter(runs.iter().flat_map(|run| &run.lines).map(|line| &line["kind"]));
    for frozen in &runs {
        let Run { command, mut lines, exit } = frozen.again();
        lines.retain(|line| kinds.contains(&&line["kind"]));
        for (promised, line) in frozen.lines.iter().zip(&lines) {
            let [was, is] = [promised, line].map(|it| Value::from(it.clone()));
            assert!(keeps(promised, line), "`{command}` printed\n{was}\nand now prints\n{is}");
        }
        assert_eq!((lines.len(), &exit), (frozen.lines.len(), &frozen.exit), "{command}");
    }
}

#[test]
fn the_frozen_tests_pass() {
    let output = ethogram(&folder(), "test .");
    assert!(output.contains("\n4 tests passed\n") && !output.contains("\nexit "), "{output}");
}
