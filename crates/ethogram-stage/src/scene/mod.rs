//! A scene file: which machines to load, what is on the stage, what happens to it, and when it is over.
//!
//! A scene reads no files itself. Its names can be checked only once the machines are loaded, so it
//! keeps its text, and a later mistake still gets its line.

mod cast;
mod ending;
mod mistakes;
mod scenery;
mod script;
mod spawning;
mod values;
mod written;

use std::fmt::Display;

use cast::Cast;
pub(crate) use cast::Role;
pub(crate) use ending::Ending;
use ethogram::{Lent, Library, Machines};
use mistakes::{MALFORMED, Mistakes, UNREADABLE};
pub(crate) use spawning::{spawn_cast, spawn_woken};

use crate::error::StageError;
use crate::plan::Plan;

/// The contents of a `scene.toml`.
#[derive(Clone, Debug)]
pub struct Scene {
    name: String,
    text: String,
    written: written::File,
}

impl Scene {
    /// Reads the text of a scene. `name` is what diagnostics call it.
    pub fn parse(name: &str, text: &str) -> Result<Self, StageError> {
        let mut scene = Self { name: name.into(), text: text.into(), written: Default::default() };
        let parsed = toml::from_str(text).map(|written| scene.written = written);
        let mut mistakes = Mistakes::new(&scene);
        match parsed {
            Ok(()) if scene.written.agents.is_empty() => {
                let message = "the scene has no agents; add an `[[agent]]` with its `machine`";
                mistakes.add(MALFORMED, 0..0, message);
            }
            Ok(()) => {}
            Err(error) => {
                let at = error.span().unwrap_or_default();
                mistakes.add(MALFORMED, at.clone(), explain(error.message(), text, at.start));
            }
        }
        mistakes.or(())?;
        Ok(scene)
    }

    /// Has `read` read each of its machine files, whose paths are relative to the scene's folder.
    pub fn read_machines<T, E: Display>(
        &self,
        mut read: impl FnMut(&str) -> Result<T, E>,
    ) -> Result<Vec<T>, StageError> {
        let mut mistakes = Mistakes::new(self);
        let paths = self.written.machines.iter();
        let files = paths.filter_map(|it| mistakes.take(UNREADABLE, it.span(), read(it.get_ref())));
        let files = files.collect();
        mistakes.or(files)
    }

    /// Checks all of it, and puts it in a plan that has its machines' anatomies.
    pub(crate) fn fill<H: Lent + ?Sized>(
        &self,
        plan: &mut Plan,
        library: &Library<H>,
        machines: &Machines<H>,
    ) -> Result<(), StageError> {
        let (file, mut mistakes) = (&self.written, Mistakes::new(self));
        let cast = Cast::new(&file.agents, &mut mistakes);
        scenery::fill(plan, file, &cast, &mut mistakes);
        cast.fill(plan, machines, &mut mistakes);
        script::fill_tracks(plan, file, &cast, &|event| library.parse_event(event), &mut mistakes);
        script::fill_inputs(plan, file, &mut mistakes);
        plan.ending = Ending::new(&file.ends, &cast, machines, &mut mistakes);
        mistakes.or(())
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
