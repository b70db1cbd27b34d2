//! A scene file: which machines to load, what is on the stage, what happens to it, and when it is over.
//!
//! A scene reads no files itself. Its names can be checked only once the machines are loaded, so it
//! keeps its text, and a later mistake still gets its line.

mod cast;
mod ending;
mod mistakes;
mod scenery;
mod script;
mod slips;
mod values;
mod written;

use std::fmt::Display;

use cast::Cast;
use ethogram::{Error, Lent, Library, Machines};
use mistakes::{MALFORMED, Mistakes, UNREADABLE};

use crate::plan::{Ending, Plan};

/// The contents of a `scene.toml`. It reads no files itself.
///
/// ```
/// use ethogram::Source;
/// use ethogram_stage::Scene;
///
/// let scene = Scene::parse("scene.toml", "machines = ['gone.fsm']\nagent = [{ machine = 'Cat' }]")?;
/// let sources = scene.read_machines(|file| {
///     std::fs::read_to_string(file).map(|text| Source::new(file, text))
/// });
/// assert_eq!(sources.unwrap_err().place().unwrap().to_string(), "scene.toml:1:13");
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scene {
    name: String,
    text: String,
    written: written::File,
}

impl Scene {
    /// Reads the text of a scene. `name` is what diagnostics call it.
    ///
    /// # Errors
    /// It is not TOML, or a key is unknown or missing. [`Level::new`](crate::Level::new) checks the rest.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        let mut scene = Self { name: name.into(), text: text.into(), written: Default::default() };
        let parsed =
            toml::from_str(text).map(|it: written::File| scene.written = it.compose_names());
        let mut mistakes = Mistakes::new(name, text);
        match parsed {
            Ok(()) if scene.written.agents.is_empty() => {
                let message = "the scene has no agents; add an `[[agent]]` with its `machine`";
                mistakes.add(MALFORMED, 0..0, message);
            }
            Ok(()) => {}
            Err(error) => {
                let at = error.span().unwrap_or_default();
                mistakes.add(
                    MALFORMED,
                    at.clone(),
                    slips::explain(error.message(), text, at.start),
                );
            }
        }
        mistakes.or(())?;
        Ok(scene)
    }

    /// Has `read` read each of its machine files. A path is relative to the scene's folder, and has
    /// `/` between its parts however it was written.
    ///
    /// # Errors
    /// Each of `read`'s, at the line that names the file.
    pub fn read_machines<T, E: Display>(
        &self,
        mut read: impl FnMut(&str) -> Result<T, E>,
    ) -> Result<Vec<T>, Error> {
        let mut mistakes = Mistakes::new(&self.name, &self.text);
        let mut read = |path: &str| match path.contains(char::is_control) {
            true => Err(format!("a `\\` in this path makes an escape; {}", slips::SLASHES)),
            false => read(&path.replace('\\', "/")).map_err(|error| error.to_string()),
        };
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
    ) -> Result<(), Error> {
        let (file, mut mistakes) = (&self.written, Mistakes::new(&self.name, &self.text));
        let cast = Cast::new(&file.agents, &mut mistakes);
        scenery::fill(plan, file, &cast, &mut mistakes);
        cast.fill(plan, machines, &mut mistakes);
        script::fill_tracks(plan, file, &cast, &|event| library.parse_event(event), &mut mistakes);
        script::fill_inputs(plan, file, &mut mistakes);
        plan.ending = Ending::new(&file.ends, &cast, machines, &mut mistakes);
        mistakes.or(())
    }
}
