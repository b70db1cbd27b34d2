//! What is wrong with a scene, shown as the mistakes in a machine are.

use std::fmt;
use std::ops::Range;

use ethogram::Diagnostic;

use super::Scene;

/// The file is not TOML, or has a key that is unknown, missing or of the wrong type.
pub(super) const MALFORMED: &str = "E1100";
pub(super) const UNKNOWN_NAME: &str = "E1101";
pub(super) const WRONG_VALUE: &str = "E1102";
pub(super) const UNREADABLE: &str = "E1103";

/// Each diagnostic costs a pass over the file, and a generated scene may repeat one mistake in
/// every agent.
const SHOWN: usize = 20;

/// The mistakes in a scene, each with its line.
#[derive(Clone)]
pub struct SceneError(Vec<Diagnostic>);

impl SceneError {
    /// The first twenty that were found.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(Diagnostic::to_string)).join("\n\n"))
    }
}

impl fmt::Debug for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for SceneError {}

/// Gathers mistakes, so that one pass reports them all.
pub(super) struct Mistakes<'a> {
    scene: &'a Scene,
    found: Vec<Diagnostic>,
}

impl<'a> Mistakes<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self { scene, found: Vec::new() }
    }

    pub fn add(&mut self, code: &'static str, at: Range<usize>, message: impl fmt::Display) {
        if self.found.len() < SHOWN {
            let (Scene { name, text, .. }, message) = (self.scene, message.to_string());
            // The library's errors give their remedy after a semicolon, and so do those here.
            let (message, help) = match message.split_once("; ") {
                Some((message, help)) => (message, Some(help)),
                None => (&*message, None),
            };
            self.found.push(Diagnostic::error_in(name, text, at, code, message, help));
        }
    }

    /// The result's value, or else a mistake.
    pub fn take<T>(
        &mut self,
        code: &'static str,
        at: Range<usize>,
        result: Result<T, impl fmt::Display>,
    ) -> Option<T> {
        result.map_err(|error| self.add(code, at, error)).ok()
    }

    pub fn or<T>(self, value: T) -> Result<T, SceneError> {
        if self.found.is_empty() { Ok(value) } else { Err(SceneError(self.found)) }
    }
}
