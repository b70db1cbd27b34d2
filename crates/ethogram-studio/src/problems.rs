//! The errors and warnings of the whole folder, with the page's texts in place of the saved ones.

use std::collections::HashSet;
use std::path::Path;

use ethogram::edit::Problem;
use ethogram::{Cx, Error, Library, Value};
use ethogram_files::Reader;
use ethogram_stage::{Level, Scene};

use crate::drafts::{self, Unsaved};
use crate::workspace::Workspace;

pub fn all(workspace: &Workspace, texts: &Unsaved) -> Vec<Problem> {
    let (listing, mut found, mut checked) = (workspace.list(), Vec::new(), HashSet::new());
    for file in listing.machines {
        // The files of a scene are checked together, and so only once.
        if !checked.contains(&file) {
            match drafts::company(workspace, &file, texts) {
                Ok(company) => {
                    checked.extend(company.paths().map(|path| workspace.name(path)));
                    found.extend(company.draft().diagnose());
                }
                Err(reason) => found.push(Problem::placeless(reason)),
            }
        }
    }
    for scene in listing.scenes {
        let mut reader = workspace.reader().with_unsaved(texts.clone());
        let read = workspace.path(&scene).and_then(|path| Ok((reader.read(&path)?.1, path)));
        match read.map(|(text, path)| check_scene(reader, &scene, &text, &path)) {
            Ok(Ok(())) => {}
            Ok(Err(error)) if !error.diagnostics().is_empty() => {
                found.extend(error.diagnostics().iter().map(Problem::of));
            }
            Ok(Err(error)) => found.push(Problem::placeless(format!("{scene}: {error}"))),
            Err(reason) => found.push(Problem::placeless(reason)),
        }
    }
    let mut seen = HashSet::new();
    found.retain(|problem| seen.insert(problem.clone()));
    found
}

fn check_scene(mut reader: Reader, name: &str, text: &str, path: &Path) -> Result<(), Error> {
    let scene = Scene::parse(name, text)?;
    let sources = reader.machines_of(&scene, path)?;
    let library = Library::load(sources, |import| Ok(reader.import(import)?))?;
    let library = ethogram_stage::stand_in(library, |declared| {
        let zero = declared.zero();
        move |(): &mut (), _: &mut Cx<'_>, _: &[Value]| zero.clone()
    });
    Level::new(library, &scene).map(drop)
}
