//! A scene once it has been checked against its machines: all about a level that never changes.

mod ending;
mod tracks;

use std::collections::BTreeMap;

pub(crate) use ending::{End, Ending, Gauge};
use ethogram::{Lent, Shape, Value, World};
use parry2d::bounding_volume::Aabb;
pub(crate) use tracks::{Clip, Cue, Cutscene, Track};

use crate::input::Input;
use crate::space::{Anatomies, Body, Settings, Walls, Zones};
use crate::unknown::unknown;

#[derive(Debug, Default)]
pub(crate) struct Plan {
    /// Without a scene there is no level, and so no `LEVEL_LOADED`.
    pub level: Option<String>,
    pub settings: Settings,
    pub player: Option<String>,
    pub anatomies: Anatomies,
    /// Whether bodies matter. To read them costs a pass over the agents in each tick.
    pub has_space: bool,
    /// Whether any machine could be told that two agents touch. To find out costs far more.
    pub has_contacts: bool,
    pub roles: Vec<Role>,
    /// Indices of roles.
    pub dormant: BTreeMap<String, usize>,
    pub walls: Walls,
    pub zones: Zones,
    pub clips: BTreeMap<String, Clip>,
    pub cutscenes: BTreeMap<String, Cutscene>,
    pub script: BTreeMap<u64, Vec<Input>>,
    pub ending: Ending,
}

/// One `[[agent]]`, checked.
#[derive(Debug, Default)]
pub(crate) struct Role {
    pub machine: String,
    pub name: Option<String>,
    /// Whether it has a `count`. Its agents are then numbered, and nothing can name one.
    pub is_crowd: bool,
    pub count: usize,
    pub values: Vec<(String, Value)>,
    /// The values that have agents in them, each of which is there by its name.
    pub links: Vec<(String, Shape, Value)>,
    pub scatter: Option<Aabb>,
    pub is_dormant: bool,
}

impl Plan {
    /// The bodies of the agents that have a place, in spawn order.
    pub fn bodies<H: Lent + ?Sized>(&self, world: &World<H>) -> impl Iterator<Item = Body> {
        world.agents().filter_map(|agent| self.anatomies.body(agent, self.settings))
    }

    /// Finds what is wrong with an input whenever it comes.
    pub fn check(&self, input: &Input) -> Result<(), String> {
        match input {
            Input::Cursor(point) | Input::Aim(point) if !point.iter().all(|it| it.is_finite()) => {
                Err("a point must be finite".into())
            }
            Input::Wake(name) if !self.dormant.contains_key(name) => {
                Err(unknown("dormant agent", name, self.dormant.keys().map(String::as_str)))
            }
            Input::PlayCutscene(name) | Input::PauseCutscene(name) | Input::StopCutscene(name)
                if !self.cutscenes.contains_key(name) =>
            {
                Err(unknown("cutscene", name, self.cutscenes.keys().map(String::as_str)))
            }
            _ => Ok(()),
        }
    }
}
