//! A machine file and its layout on disk, and the work on them that has not been saved.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use ethogram_files::{self as files, TextFile};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::layout::{self, Positions};
use crate::refusal::Refusal;
use crate::workspace::{Workspace, digest};

/// Two saves must not both find a file unchanged.
static SAVING: Mutex<()> = Mutex::new(());

/// What the disk has.
#[derive(Serialize, TS)]
pub struct Stored {
    text: String,
    /// Tells this content of the file from any other. `None` if there is no file.
    version: Option<String>,
    positions: Positions,
    /// Why the layout cannot be read.
    trouble: Option<String>,
}

/// What the page has, and what that was made from.
#[derive(Deserialize, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Work {
    text: String,
    positions: Positions,
    old_version: Option<String>,
    old_positions: Positions,
}

#[derive(Serialize, TS)]
pub struct Saved {
    version: String,
    /// Why the layout was not saved, though the text was.
    trouble: Option<String>,
}

pub fn open(workspace: &Workspace, name: &str) -> Result<Stored, String> {
    let file = read(&workspace.machine_path(name)?)?;
    let positions = positions(workspace, name);
    Ok(Stored {
        version: file.as_ref().map(|file| digest(&file.text)),
        text: file.map(|file| file.text).unwrap_or_default(),
        trouble: positions.as_ref().err().cloned(),
        positions: positions.unwrap_or_default(),
    })
}

/// Stores the text as the file was stored, and the positions if they have moved. If either would
/// replace what the work was not made from, neither is written.
pub fn save(workspace: &Workspace, name: &str, work: &Work) -> Result<Saved, Refusal> {
    let _alone = SAVING.lock().unwrap_or_else(PoisonError::into_inner);
    let (path, text) = (workspace.machine_path(name)?, &work.text);
    let file = read(&path)?;
    let layout = (work.positions != work.old_positions).then(|| positions(workspace, name));
    if file.as_ref().map(|file| digest(&file.text)) != work.old_version
        || matches!(&layout, Some(Ok(found)) if *found != work.old_positions)
    {
        return Err(Refusal::ChangedOnDisk);
    }
    if text.contains('\0') {
        let reason = "the text has a NUL character, with which it could not be read again";
        return Err(Refusal::Message(reason.into()));
    }
    match file {
        Some(file) if file.text == *text => {}
        Some(file) => files::write(&path, &file.encode(text))?,
        None => files::write(&path, text.as_bytes())?,
    }
    let write_layout =
        |_| files::write(&workspace.layout_path(name)?, layout::write(&work.positions).as_bytes());
    let trouble = layout.and_then(|found| found.and_then(write_layout).err());
    Ok(Saved { version: digest(text), trouble })
}

/// Puts unsaved work where a later run of the studio finds it. `None` forgets it.
pub fn keep(workspace: &Workspace, name: &str, work: Option<&Work>) -> Result<(), String> {
    let path = workspace.unsaved_path(name)?;
    match work {
        Some(work) => files::write(&path, &serde_json::to_vec(work).map_err(|it| it.to_string())?),
        None => match fs::remove_file(&path) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(format!("cannot remove `{}`: {error}", workspace.name(&path)))
            }
            _ => Ok(()),
        },
    }
}

pub fn kept(workspace: &Workspace, name: &str) -> Result<Option<Work>, String> {
    let path = workspace.unsaved_path(name)?;
    let cannot = |error| format!("cannot read `{}`: {error}", workspace.name(&path));
    read(&path)?.map(|file| serde_json::from_str(&file.text).map_err(cannot)).transpose()
}

fn positions(workspace: &Workspace, name: &str) -> Result<Positions, String> {
    let path = workspace.layout_path(name)?;
    let Some(file) = read(&path)? else { return Ok(Positions::new()) };
    layout::read(&file.text).map_err(|error| {
        format!("cannot read `{}`: {error}; mend it or delete it", workspace.name(&path))
    })
}

fn read(path: &Path) -> Result<Option<TextFile>, String> {
    path.exists().then(|| TextFile::read(path)).transpose()
}
