//! All that the stage itself remembers from one tick to the next.
//!
//! A snapshot clones it and a save writes it as JSON, so **the names of these fields are a file
//! format** (docs/stage.md). A field may be added with a default; none may be renamed or change its
//! meaning without a new version. Whatever is in the scene is named, never numbered, so that a save
//! outlives edits. Every float is finite, since JSON has no others.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ethogram::{Agent, Save, Ticket, Value};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::input::Input;

/// What belongs to the level, and so is replaced when a saved game is loaded.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Game {
    pub paused: bool,
    /// The ticks in which time has passed.
    pub played: u64,
    /// The scene's agents that have been spawned. A dormant one is missing.
    pub names: BTreeMap<String, Handle>,
    /// How many actions have started. Each keeps its number as its memo, which is how it is matched
    /// with its new ticket after a load.
    pub actions: i64,
    pub walks: BTreeMap<Handle, Walk>,
    pub clips: BTreeMap<i64, Playing>,
    /// The actions that are over, and have yet to say so.
    pub ended: BTreeMap<i64, Ended>,
    pub cutscenes: BTreeMap<String, Showing>,
    pub projectiles: Vec<Projectile>,
    /// Who is in which volume or water.
    pub visits: BTreeSet<(Handle, Arc<str>)>,
    /// Who touches whom, the first spawned first.
    pub touches: BTreeSet<(Handle, Handle)>,
    /// Who rests against a wall, with the wall's normal.
    pub leans: BTreeSet<(Handle, [i8; 2])>,
    pub aimed: Option<Handle>,
    pub hovered: Option<Handle>,
    /// A load offers these actions to the host again, so they need not be written.
    #[serde(skip)]
    pub promised: Vec<(Ticket, Value)>,
}

/// What belongs to the one who plays, and goes on when a saved game is loaded.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Run {
    pub tick: u64,
    pub seed: u64,
    /// For the next tick.
    pub orders: Vec<Order>,
    /// The buttons that are down, and for how many nanoseconds.
    pub buttons: BTreeMap<String, u64>,
    pub cursor: Option<Vec2>,
    pub aim: Option<Vec2>,
    /// Each is written as an attachment of its own.
    #[serde(skip)]
    pub slots: BTreeMap<String, Arc<Save>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Order {
    pub input: Input,
    /// The agent that asked, if one did.
    pub by: Option<Handle>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Walk {
    pub action: i64,
    pub target: Vec2,
    /// The points still to pass, the last one first. `None` until it has been searched for.
    pub path: Option<Vec<Vec2>>,
    /// Where the walk left the agent. From anywhere else, a wall may be in the way.
    pub at: Option<Vec2>,
    #[serde(skip)]
    pub ticket: Option<Ticket>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Playing {
    pub clip: Arc<str>,
    pub head: Head,
    #[serde(skip)]
    pub ticket: Option<Ticket>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ended {
    /// A walk's. A clip has none.
    pub result: Option<bool>,
    #[serde(skip)]
    pub ticket: Option<Ticket>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Showing {
    pub head: Head,
    pub paused: bool,
}

/// How far a clip or cutscene has played, in nanoseconds. `None` is before its first instant.
pub(crate) type Head = Option<u64>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Projectile {
    pub from: Handle,
    pub position: Vec2,
    pub velocity: Vec2,
    /// How much farther it can fly.
    pub range: f32,
    pub damage: f32,
}

/// An agent, written as its bits. A load gives each agent the handle that it had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "u64", try_from = "u64")]
pub(crate) struct Handle(pub Agent);

impl From<Handle> for u64 {
    fn from(handle: Handle) -> Self {
        handle.0.to_bits()
    }
}

impl TryFrom<u64> for Handle {
    type Error = &'static str;

    fn try_from(bits: u64) -> Result<Self, Self::Error> {
        Agent::from_bits(bits).map(Self).ok_or("a number is no agent's handle")
    }
}

impl Game {
    /// The handle is stale if the agent has despawned.
    pub fn named(&self, name: &str) -> Option<Agent> {
        self.names.get(name).map(|it| it.0)
    }
}
