//! A scene file: which machines to load, who is on the stage, and when it is over.
//!
//! A scene reads no files itself. Its names can be checked only once the machines are loaded, so it
//! keeps its text, and a later mistake still gets its line.

mod cast;
mod ending;
mod mistakes;
mod written;

use std::collections::HashSet;
use std::fmt::Display;

pub use ending::Ending;
pub use mistakes::SceneError;
use mistakes::{MALFORMED, Mistakes, UNREADABLE, WRONG_VALUE};

use crate::stage::Settings;

/// The contents of a `scene.toml`.
#[derive(Clone, Debug)]
pub struct Scene {
    name: String,
    text: String,
    written: written::File,
}

impl Scene {
    /// Reads the text of a scene. `name` is what diagnostics call it.
    pub fn parse(name: &str, text: &str) -> Result<Self, SceneError> {
        let mut scene = Self { name: name.into(), text: text.into(), written: Default::default() };
        let parsed = toml::from_str(text).map(|written| scene.written = written);
        let mut mistakes = Mistakes::new(&scene);
        match parsed {
            Ok(()) => scene.check(&mut mistakes),
            Err(error) => {
                let at = error.span().unwrap_or_default();
                mistakes.add(MALFORMED, at.clone(), explain(error.message(), text, at.start));
            }
        }
        mistakes.or(())?;
        Ok(scene)
    }

    /// Finds what is wrong whatever the machines are.
    fn check(&self, mistakes: &mut Mistakes<'_>) {
        let written::File { stage, agents, .. } = &self.written;
        for (key, size) in [("sight", &stage.sight), ("radius", &stage.radius)] {
            if let Some(size) = size.as_ref().filter(|it| !(0.0..).contains(it.get_ref())) {
                mistakes.add(WRONG_VALUE, size.span(), format_args!("`{key}` must be 0 or more"));
            }
        }
        let mut taken = HashSet::new();
        for name in agents.iter().filter_map(|agent| agent.name.as_ref()) {
            if name.get_ref().trim().is_empty() {
                mistakes.add(
                    WRONG_VALUE,
                    name.span(),
                    "a name cannot be blank; write one, or leave out the key",
                );
            } else if !taken.insert(name.get_ref()) {
                let message = format_args!("two agents are called `{name}`; rename one");
                mistakes.add(WRONG_VALUE, name.span(), message);
            }
        }
        if agents.is_empty() {
            let message = "the scene has no agents; add an `[[agent]]` with its `machine`";
            mistakes.add(MALFORMED, 0..0, message);
        }
    }

    /// Has `read` read each of its machine files, whose paths are relative to the scene's folder.
    pub fn read_machines<T, E: Display>(
        &self,
        mut read: impl FnMut(&str) -> Result<T, E>,
    ) -> Result<Vec<T>, SceneError> {
        let mut mistakes = Mistakes::new(self);
        let paths = self.written.machines.iter();
        let files = paths.filter_map(|it| mistakes.take(UNREADABLE, it.span(), read(it.get_ref())));
        let files = files.collect();
        mistakes.or(files)
    }

    /// What it says under `[stage]`.
    pub fn settings(&self) -> Settings {
        let (written, default) = (&self.written.stage, Settings::default());
        Settings {
            sight: written.sight.as_ref().map_or(default.sight, |it| *it.get_ref()),
            radius: written.radius.as_ref().map_or(default.radius, |it| *it.get_ref()),
        }
    }
}

/// A message of the TOML reader's about the offset `at`, in a designer's words.
fn explain(message: &str, text: &str, at: usize) -> String {
    let words = [
        (" field `", " key `"),
        ("expected f32", "expected a number"),
        ("expected u64", "expected a whole number from 0"),
    ];
    let message = words.iter().fold(message.to_owned(), |it, (from, to)| it.replace(from, to));
    // Text that was pasted from a page may have spaces that only look like one.
    let start = text.get(..at).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    match line.chars().find(|it| it.is_whitespace() && !it.is_ascii()) {
        Some(odd) => format!("{message}; this line has U+{:04X} for a plain space", odd as u32),
        None => message,
    }
}
