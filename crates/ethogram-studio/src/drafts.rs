//! Reading and changing texts that the page holds. Nothing here writes to the disk.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use ethogram::edit::{Draft, Edit, Reading};
use ethogram::{Source, quote_name};
use ethogram_files::Reader;
use ethogram_stage::Scene;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::refusal::Refusal;
use crate::workspace::Workspace;

/// By name, the page's texts that are not saved.
pub type Unsaved = HashMap<String, String>;

/// A file, and the page's text for it and for each other file that is not saved.
#[derive(Deserialize, TS)]
pub struct Texts {
    file: String,
    texts: Unsaved,
}

#[derive(Deserialize, TS)]
pub struct Editing {
    #[serde(flatten)]
    texts: Texts,
    machine: String,
    edit: Edit,
}

#[derive(Serialize, TS)]
pub struct Edited {
    text: String,
    reading: Reading,
    /// The new texts of other files that mention a renamed state.
    others: BTreeMap<String, String>,
    /// The scenes that may mention it, which are the user's to change.
    scenes: Vec<String>,
}

pub fn read(workspace: &Workspace, Texts { file, texts }: Texts) -> Result<Reading, Refusal> {
    Ok(load(workspace, &file, &texts)?.reading())
}

pub fn edit(workspace: &Workspace, request: Editing) -> Result<Edited, Refusal> {
    let Editing { texts: Texts { file, mut texts }, machine, edit } = request;
    let text = load(workspace, &file, &texts)?.apply(&machine, &edit)?;
    let (mut others, mut scenes) = (BTreeMap::new(), Vec::new());
    if let Edit::RenameState { state, name } = &edit {
        let (listing, spelling) = (workspace.list(), quote_name(state));
        let mut reader = workspace.reader().with_unsaved(texts.clone());
        let mut has = |other: &str, words: &str| {
            let read = workspace.path(other).and_then(|path| reader.read(&path));
            read.is_ok_and(|(_, text)| text.contains(words))
        };
        for other in listing.machines {
            // A name with accents can be stored in more than one way.
            if other != file && (!state.is_ascii() || has(&other, spelling.trim_matches('"'))) {
                let renamed =
                    load(workspace, &other, &texts)?.follow_rename(&file, &machine, state, name);
                others.extend(renamed.map(|text| (other, text)));
            }
        }
        let own = workspace.path(&file)?;
        let listed =
            workspace.scenes_above(&own).filter_map(|it| workspace.reader().name(&it).ok());
        scenes.extend(listed.filter(|scene| has(scene, &format!("\"{state}\""))));
    }
    texts.extend(others.clone());
    texts.insert(file.clone(), text.clone());
    Ok(Edited { reading: load(workspace, &file, &texts)?.reading(), text, others, scenes })
}

fn load(workspace: &Workspace, file: &str, texts: &Unsaved) -> Result<Draft, String> {
    company(workspace, file, texts).map(Company::draft)
}

/// A file, and those that share its namespace.
pub struct Company {
    reader: Reader,
    own: Source,
    others: Vec<Source>,
}

/// The files of a scene are one namespace, so a file is loaded with those of the nearest scene that
/// lists it.
pub fn company(workspace: &Workspace, file: &str, texts: &Unsaved) -> Result<Company, String> {
    let path = workspace.path(file)?;
    let new_reader = || workspace.reader().with_unsaved(texts.clone());
    let listed_by = |scene_path: PathBuf| -> Option<(Reader, _)> {
        let mut reader = new_reader();
        let (name, text) = reader.read(&scene_path).ok()?;
        let sources = reader.machines_of(&Scene::parse(&name, &text).ok()?, &scene_path).ok()?;
        let is_listed = reader.files().any(|it| it == path);
        is_listed.then_some((reader, sources))
    };
    let found = workspace.scenes_above(&path).find_map(listed_by);
    let (mut reader, others) = found.unwrap_or_else(|| (new_reader(), Vec::new()));
    Ok(Company { own: reader.source(&path)?, reader, others })
}

impl Company {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.reader.files()
    }

    pub fn draft(self) -> Draft {
        let Self { mut reader, own, others } = self;
        Draft::load(own, others, |import| reader.import(import))
    }
}
