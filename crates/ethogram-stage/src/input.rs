//! What can be asked of the stage. A host, a scene's script and a machine all ask in these words.

use serde::{Deserialize, Serialize};

/// Something that the player does, or that the game is to do. It takes effect as the next tick begins.
///
/// A save holds those that are queued, so the names of the variants are part of its format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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
