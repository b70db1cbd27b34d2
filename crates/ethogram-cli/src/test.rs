//! `ethogram test`: runs `test` blocks, each once however many files import it.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use ethogram::{Test, TestFailure};

use crate::failure::Failure;
use crate::load::Loaded;
use crate::survey::{Spot, survey};
use crate::terminal::{ERROR, count, harmless};

const PASSED: Style = AnsiColor::Green.on_default();

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and scenes, or folders to search for .fsm, .scxml and scene.toml files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run only the tests whose names contain this
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// The seed of the random numbers
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    seed: u64,
}

pub fn main(arguments: &Arguments) -> Result<(), Failure> {
    let (mut seen, mut results) = (HashSet::new(), Results::default());
    let only = arguments.only.as_deref();
    let tally = survey(&arguments.paths, |_, Loaded::<()> { library, .. }, tally| {
        tally.add(library.warnings());
        for test in library.tests()? {
            let is_wanted = only.is_none_or(|text| test.name().contains(text));
            if is_wanted && seen.insert(Spot::from(test.place())) {
                results.run(&test, arguments.seed);
            }
        }
        Ok(())
    })?;

    results.failures.iter().for_each(|failure| print(format_args!("\n{}", failure.colored())));
    let (passed, failed) = (results.passed, results.failures.len());
    let files = count(tally.files, "file");
    let verdict = match (passed + failed, only) {
        (0, _) if tally.errors > 0 => "no tests were run".into(),
        (0, Some(text)) => format!("no test in {files} has `{}` in its name", harmless(text)),
        (0, None) => format!("there are no tests in {files}"),
        _ if failed == 0 => format!("\n{} passed", count(passed, "test")),
        (all, _) => format!("\n{failed} of {} {ERROR}failed{ERROR:#}", count(all, "test")),
    };
    match tally.errors {
        0 => print(verdict),
        errors => print(format_args!("{verdict}; {} in the files", count(errors, "error"))),
    }
    if failed + tally.errors > 0 { Err(Failure::Reported) } else { Ok(()) }
}

#[derive(Default)]
struct Results {
    /// The file whose name was last shown.
    file: Option<String>,
    passed: usize,
    failures: Vec<TestFailure>,
}

impl Results {
    fn run(&mut self, test: &Test, seed: u64) {
        let (file, name) = (test.place().file(), harmless(test.name()));
        if self.file.as_deref() != Some(file) {
            print(harmless(self.file.insert(file.into())));
        }
        match test.run(seed) {
            Ok(()) => {
                print(format_args!("  {PASSED}ok{PASSED:#}    {name}"));
                self.passed += 1;
            }
            Err(failure) => {
                print(format_args!("  {ERROR}FAIL{ERROR:#}  {name}"));
                self.failures.push(failure);
            }
        }
    }
}

/// With nobody reading the results, the exit status must still be the verdict.
fn print(line: impl Display) {
    _ = writeln!(anstream::stdout(), "{line}");
}
