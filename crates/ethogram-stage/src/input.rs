//! What can be asked of the stage. A host, a scene's script and a machine all ask in these words.

use serde::{Deserialize, Serialize};

use crate::error::unknown;
use crate::plan::Plan;

/// Something that the player does, or that the game is to do. It takes effect as the next tick begins.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// The button of this name goes down. Any name will do.
    Press(String),
    /// It comes up.
    Release(String),
    /// The cursor moves to a point.
    Cursor([f32; 2]),
    /// The player aims at a point, from now on.
    Aim([f32; 2]),
    /// The player uses what is aimed at, or else what is nearest.
    Action,
    /// The scene's dormant agent of this name is spawned.
    Wake(String),
    /// A cutscene starts, or goes on after a pause.
    PlayCutscene(String),
    /// A cutscene that plays stands still.
    PauseCutscene(String),
    /// A cutscene ends early.
    StopCutscene(String),
    /// Time stops. Ticks go on, so that agents can still answer input.
    Pause,
    /// Time goes on.
    Resume,
    /// The game is saved in the slot of this name, at the end of the tick.
    Save(String),
    /// The game in a slot is loaded.
    Load(String),
    /// Every agent despawns, and the level begins again.
    Restart,
}

/// An input in a save. It is apart so that serde's traits are no promise of [`Input`]'s.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Input", rename_all = "snake_case")]
pub(crate) enum Written {
    Press(String),
    Release(String),
    Cursor([f32; 2]),
    Aim([f32; 2]),
    Action,
    Wake(String),
    PlayCutscene(String),
    PauseCutscene(String),
    StopCutscene(String),
    Pause,
    Resume,
    Save(String),
    Load(String),
    Restart,
}

impl Input {
    /// Finds what is wrong with it whenever it comes.
    pub(crate) fn check(&self, plan: &Plan) -> Result<(), String> {
        match self {
            Self::Cursor(point) | Self::Aim(point) if !point.iter().all(|it| it.is_finite()) => {
                Err("a point must be finite".into())
            }
            Self::Wake(name) if !plan.dormant.contains_key(name) => {
                Err(unknown("dormant agent", name, plan.dormant.keys().map(String::as_str)))
            }
            Self::PlayCutscene(name) | Self::PauseCutscene(name) | Self::StopCutscene(name)
                if !plan.cutscenes.contains_key(name) =>
            {
                Err(unknown("cutscene", name, plan.cutscenes.keys().map(String::as_str)))
            }
            _ => Ok(()),
        }
    }
}
