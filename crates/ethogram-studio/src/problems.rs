//! The errors and warnings of the whole folder, with the page's texts in place of the saved ones.

use std::collections::HashSet;

use ethogram::edit::Problem;

use crate::drafts::{self, Unsaved};
use crate::workspace::Workspace;

pub fn all(workspace: &Workspace, texts: Unsaved) -> Vec<Problem> {
    let (listing, mut found, mut checked) = (workspace.list(), Vec::new(), HashSet::new());
    let reader = workspace.reader().with_unsaved(texts);
    for file in listing.machines {
        // The files of a scene are checked together, and so only once.
        if !checked.contains(&file) {
            match drafts::company(workspace, &file, &reader) {
                Ok(mut company) => {
                    checked.extend(company.reader.files().map(|path| workspace.name(path)));
                    found.extend(company.draft().diagnose());
                }
                Err(reason) => found.push(Problem::placeless(reason)),
            }
        }
    }
    for path in listing.scenes.iter().flat_map(|scene| workspace.path(scene)) {
        found.extend(ethogram_files::check_scene(&path, reader.clone()));
    }
    let mut seen = HashSet::new();
    found.retain(|problem| seen.insert(problem.clone()));
    found
}
