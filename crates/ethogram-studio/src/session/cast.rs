//! From the files on disk to a level that can be played, with a stand-in for each of the game's externs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use ethogram::{Cx, Library, Shape, Type, Value};
use ethogram_files::Reader;
use ethogram_stage::{Level, Scene};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::watch::Watch;
use crate::workspace::Workspace;

/// What to run: a scene, or one agent of a file's machine.
#[derive(Clone, Deserialize, Serialize, TS)]
pub struct Choice {
    pub file: String,
    pub machine: Option<String>,
}

/// Each keyframe shares it.
pub type Answers = Arc<Told>;

/// What the user has told stand-ins, by their names.
#[derive(Clone, Default)]
pub struct Told {
    pub results: BTreeMap<String, Value>,
    /// The actions that go on until the user finishes them.
    pub held: BTreeSet<String>,
}

impl Told {
    /// A reload may have changed the type since.
    pub fn result<'a>(&'a self, name: &str, zero: &'a Value) -> &'a Value {
        self.results.get(name).filter(|it| it.ty() == zero.ty()).unwrap_or(zero)
    }
}

/// An extern that has a stand-in and a result.
pub struct Question {
    pub name: String,
    pub ty: Type,
    pub shape: Shape,
    pub zero: Value,
}

pub struct Cast {
    pub level: Level<Answers>,
    pub questions: Vec<Question>,
    /// Those that have stand-ins.
    pub actions: Vec<String>,
}

impl Cast {
    /// The watch is given the files that were read, even if one of them has a mistake.
    pub fn load(workspace: &Workspace, choice: &Choice, watch: &mut Watch) -> Result<Self, String> {
        let mut reader = workspace.reader();
        let cast = Self::read(&mut reader, &workspace.path(&choice.file)?);
        watch.cover(reader.files());
        cast
    }

    fn read(reader: &mut Reader, path: &Path) -> Result<Self, String> {
        let (scene, sources) = if ethogram_files::is_machine_file(path) {
            (None, vec![reader.source(path)?])
        } else {
            let (name, text) = reader.read(path)?;
            let scene = Scene::parse(&name, &text).map_err(said)?;
            let sources = reader.machines_of(&scene, path).map_err(said)?;
            (Some(scene), sources)
        };
        let library = Library::load(sources, |import| Ok(reader.import(import)?)).map_err(said)?;

        let (mut questions, mut actions) = (Vec::new(), Vec::new());
        let library = ethogram_stage::stand_in(library, |declared| {
            let (name, ty, zero) = (declared.name().to_owned(), declared.result(), declared.zero());
            if ty != Type::Nothing {
                questions.push(Question {
                    name: name.clone(),
                    ty,
                    shape: declared.shape(ty),
                    zero: zero.clone(),
                });
            }
            let is_action = declared.is_action();
            actions.extend(is_action.then(|| name.clone()));
            // A call is all that there is to see of a function that gives nothing.
            let is_logged = ty == Type::Nothing && !is_action;
            move |answers: &mut Answers, cx: &mut Cx<'_>, arguments: &[Value]| {
                if is_logged {
                    let arguments = Vec::from_iter(arguments.iter().map(Value::to_string));
                    cx.log(format_args!("{name}({})", arguments.join(", ")));
                }
                (!is_action || !answers.held.contains(&name))
                    .then(|| answers.result(&name, &zero).clone())
            }
        });
        let level = match &scene {
            Some(scene) => Level::new(library, scene),
            None => Level::empty(library),
        };
        Ok(Self { level: level.map_err(said)?, questions, actions })
    }

    /// The level with which a run begins.
    pub fn opening(&self, choice: &Choice) -> Result<Level<Answers>, String> {
        match &choice.machine {
            Some(machine) => self.level.crowd(machine, 1).map_err(said),
            None => Ok(self.level.clone()),
        }
    }
}

pub fn said(error: impl ToString) -> String {
    error.to_string()
}
