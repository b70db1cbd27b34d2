//! Loading a file as an editor sees it: with its scene, and whatever mistakes it has.

use std::path::{Path, PathBuf};

use ethogram::edit::{Draft, Problem};
use ethogram::{Cx, Error, Library, Source, Value};
use ethogram_stage::{Level, Scene};

use crate::reader::Reader;

/// A file, and those that share its namespace.
pub struct Company {
    /// It knows which files have been read.
    pub reader: Reader,
    /// The one that lists the file.
    pub scene: Option<PathBuf>,
    sources: Vec<Source>,
}

impl Company {
    /// The files of a scene are one namespace, so a file is loaded with those of the first of `scenes`
    /// that lists it. `path` is canonical, and `reader` has read nothing.
    pub fn of(
        path: &Path,
        scenes: impl IntoIterator<Item = PathBuf>,
        reader: &Reader,
    ) -> Result<Self, String> {
        let listed_by = |scene: PathBuf| {
            let mut reader = reader.clone();
            let (name, text) = reader.read(&scene).ok()?;
            let sources = reader.machines_of(&Scene::parse(&name, &text).ok()?, &scene).ok()?;
            let is_listed = reader.files().any(|it| it == path);
            is_listed.then_some(Self { reader, scene: Some(scene), sources })
        };
        let alone = || Self { reader: reader.clone(), scene: None, sources: Vec::new() };
        let mut company = scenes.into_iter().find_map(listed_by).unwrap_or_else(alone);
        company.sources.insert(0, company.reader.source(path)?);
        Ok(company)
    }

    /// For an editor.
    pub fn draft(&mut self) -> Draft {
        let (own, others) = (self.sources[0].clone(), self.sources[1..].to_vec());
        Draft::load(own, others, |import| self.reader.import(import))
    }

    /// To run.
    pub fn library(mut self) -> Result<Library<()>, Error> {
        Library::load(self.sources, |import| Ok(self.reader.import(import)?))
    }
}

/// The errors of a scene, or else those of its machines.
pub fn check_scene(path: &Path, mut reader: Reader) -> Vec<Problem> {
    let (name, text) = match reader.read(path) {
        Ok(file) => file,
        Err(reason) => return vec![Problem::placeless(reason)],
    };
    let level = Scene::parse(&name, &text).and_then(|scene| {
        let sources = reader.machines_of(&scene, path)?;
        let library = Library::load(sources, |import| Ok(reader.import(import)?))?;
        let library = ethogram_stage::stand_in(library, |declared| {
            let zero = declared.zero();
            move |(): &mut (), _: &mut Cx<'_>, _: &[Value]| zero.clone()
        });
        Level::new(library, &scene)
    });
    match level {
        Ok(_) => Vec::new(),
        Err(error) if error.diagnostics().is_empty() => {
            vec![Problem::placeless(format!("{name}: {error}"))]
        }
        Err(error) => error.diagnostics().iter().map(Problem::of).collect(),
    }
}
