//! A scene once it has been checked against its machines: all about a level that never changes.

use std::collections::BTreeMap;

use crate::input::Input;
use crate::scene::{Ending, Role};
use crate::space::{Anatomies, Walls, Zones};
use crate::tracks::{Clip, Cutscene};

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

/// The first three hold for an agent that has no variable of the same name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub sight: f32,
    pub radius: f32,
    pub speed: f32,
    /// How far from the player, centre to centre, an agent can be used.
    pub reach: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { sight: 10.0, radius: 0.5, speed: 3.0, reach: 2.0 }
    }
}
