//! Why a test failed, put into words.

use std::collections::HashSet;
use std::fmt::{self, Write};

use super::bench::{Bench, Seen};
use crate::diagnostic::{Diagnostic, Problem, printable};
use crate::value::Value;

/// Why a [`Test`](super::Test) failed.
///
/// It displays as the source line, the values that the expectation saw, and the recent trace.
#[derive(Clone)]
pub struct TestFailure {
    diagnostic: Box<Diagnostic>,
    details: String,
}

impl TestFailure {
    pub(super) fn new(test: &str, problem: Problem, bench: &Bench) -> Self {
        let sources = &bench.machines.unit.module.sources;
        let diagnostic = Box::new(Diagnostic::new(&problem, sources));
        let clock = bench.world.engine.clock;
        let (tick, time) = (clock.tick, Value::Duration(clock.now - clock.now % 1_000_000));
        let mut lines = vec![format!("test {test:?} failed after tick {tick} ({time})")];
        lines.extend(seen(bench).into_iter().map(|line| format!("  {line}")));
        lines.extend(trace(bench));
        let mut details = String::new();
        lines.iter().for_each(|line| _ = write!(details, "\n{}", printable::message(line)));
        Self { diagnostic, details }
    }

    /// Its code, its message and its place.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.diagnostic
    }

    /// What `Display` gives, with ANSI colours.
    pub fn colored(&self) -> String {
        self.diagnostic.colored() + &self.details
    }
}

/// A line for each value that the source line does not itself give away.
fn seen(bench: &Bench) -> Vec<String> {
    let sources = &bench.machines.unit.module.sources;
    let lines = bench.notes.iter().filter_map(|(span, seen)| {
        let written = Vec::from_iter(sources.excerpt(*span)?.lines().map(str::trim)).join(" ");
        let shown = match seen {
            Seen::States(agent) => return Some(format!("`{written}` {}", states(bench, agent))),
            Seen::Value { value, quoted: true } => format!("{:?}", bench.show(value)),
            Seen::Value { value, quoted: false } => bench.show(value),
        };
        let is_number = written.trim_start_matches('-').starts_with(|it: char| it.is_ascii_digit())
            && written[1..].chars().all(|it| it.is_alphanumeric() || "._".contains(it));
        (written != shown && !is_number).then(|| format!("`{written}` is {shown}"))
    });
    let mut known = HashSet::new();
    lines.filter(|line| known.insert(line.clone())).collect()
}

/// What an agent is doing, in words that follow its name.
fn states(bench: &Bench, agent: &Value) -> String {
    let Ok(agent) = bench.agent(agent) else { return "has despawned".into() };
    let mut text = match Vec::from_iter(agent.active()).join(", ") {
        active if active.is_empty() => "is in no state".into(),
        active => format!("is in {active}"),
    };
    let paused = Vec::from_iter(agent.stack().skip(1));
    if !paused.is_empty() {
        text += &format!(", and has paused {}", paused.join(", "));
    }
    text
}

fn trace(bench: &Bench) -> Vec<String> {
    let (recent, forgotten) = (&bench.stand_in.recent, bench.stand_in.forgotten);
    let heading = match (recent.len(), forgotten) {
        (0, _) => return Vec::new(),
        (_, 0) => "trace:".into(),
        (shown, _) => format!("trace, the last {shown} of {} lines:", shown + forgotten),
    };
    let digits = recent.iter().map(|line| line.tick.to_string().len()).max().unwrap_or(0);
    let width = recent.iter().map(|line| line.who.chars().count()).max().unwrap_or(0).min(40);
    let lines = recent
        .iter()
        .map(|line| format!("  tick {:digits$}  {:width$}  {}", line.tick, line.who, line.what));
    std::iter::once(heading).chain(lines).collect()
}

impl fmt::Display for TestFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.diagnostic, self.details)
    }
}

/// The same as `Display`, so that `unwrap` and `?` in a Rust test show something to read.
impl fmt::Debug for TestFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for TestFailure {}
