//! Reading and changing texts that the page holds. Nothing here writes to the disk.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use ethogram::edit::{At, Completions, Description, Draft, Edit, Reading, Spot};
use ethogram_files::{Company, Reader};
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
pub struct Pointing {
    #[serde(flatten)]
    texts: Texts,
    at: At,
}

#[derive(Deserialize, TS)]
pub struct Editing {
    #[serde(flatten)]
    texts: Texts,
    machine: String,
    edit: Edit,
}

#[derive(Deserialize, TS)]
pub struct Copying {
    #[serde(flatten)]
    texts: Texts,
    machine: String,
    states: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct Edited {
    text: String,
    reading: Reading,
    /// The new texts of other files that mention what was renamed.
    others: BTreeMap<String, String>,
    /// The scenes that have errors after a rename, which are the user's to change.
    scenes: Vec<String>,
}

pub fn read(workspace: &Workspace, texts: Texts) -> Result<Reading, Refusal> {
    Ok(texts.load(workspace)?.reading())
}

pub fn complete(
    workspace: &Workspace,
    Pointing { texts, at }: Pointing,
) -> Result<Completions, Refusal> {
    Ok(texts.load(workspace)?.complete(at))
}

pub fn hover(
    workspace: &Workspace,
    Pointing { texts, at }: Pointing,
) -> Result<Option<(Spot, Description)>, Refusal> {
    Ok(texts.load(workspace)?.hover(at))
}

pub fn copy(
    workspace: &Workspace,
    Copying { texts, machine, states }: Copying,
) -> Result<String, Refusal> {
    Ok(texts.load(workspace)?.copy(&machine, &states)?)
}

pub fn edit(workspace: &Workspace, request: Editing) -> Result<Edited, Refusal> {
    let Editing { texts: Texts { file, mut texts }, machine, edit } = request;
    let reader = workspace.reader().with_unsaved(texts.clone());
    let load = |file: &str| company(workspace, file, &reader).map(|mut it| it.draft());
    let others = || {
        workspace.list().machines.iter().filter(|it| **it != file).flat_map(|it| load(it)).collect()
    };
    let draft = load(&file)?;
    let mut others = draft.apply(&machine, &edit, others)?;
    // Only what the page may open can be changed.
    others.keys().try_for_each(|name| workspace.path(name).map(drop))?;
    texts.extend(others.clone());
    let text = others.remove(&file).unwrap_or_default();

    let scenes = |texts: &Unsaved| {
        let (reader, own) = (workspace.reader().with_unsaved(texts.clone()), workspace.path(&file));
        let scenes = own.iter().flat_map(|own| workspace.scenes_above(own));
        let is_broken = |scene: &PathBuf| {
            let problems = ethogram_files::check_scene(scene, reader.clone());
            problems.iter().flat_map(|it| &it.spot).any(|it| it.file == workspace.name(scene))
        };
        Vec::from_iter(scenes.filter(is_broken).map(|scene| workspace.name(&scene)))
    };
    let is_rename = matches!(edit, Edit::Rename { .. } | Edit::RenameState { .. });
    let scenes = if is_rename { scenes(&texts) } else { Vec::new() };
    Ok(Edited { reading: Texts { file, texts }.load(workspace)?.reading(), text, others, scenes })
}

impl Texts {
    fn load(self, workspace: &Workspace) -> Result<Draft, String> {
        Ok(company(workspace, &self.file, &workspace.reader().with_unsaved(self.texts))?.draft())
    }
}

pub fn company(workspace: &Workspace, file: &str, reader: &Reader) -> Result<Company, String> {
    let path = workspace.path(file)?;
    Company::of(&path, workspace.scenes_above(&path), reader)
}
