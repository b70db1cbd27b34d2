//! The requests and replies of docs/debug-protocol.md.

use serde::{Deserialize, Serialize};

use super::answer::View;
use super::breaks::Break;
use super::catalogue::Catalogue;
use crate::host::Lent;
use crate::runtime::World;
use crate::save::Migration;
use crate::source::Place;
use crate::value::Agent;
use crate::world::AgentView;

/// It changes only when one side would misread the other. Keys may be added without that: a
/// game refuses a request with a key that it does not know, so it never does half of what was asked.
pub const VERSION: u32 = 1;

/// What the studio asks. Values are texts, as [`read_value`](super::read_value) takes them.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "ask", rename_all = "snake_case", deny_unknown_fields)]
#[expect(missing_docs, reason = "the protocol's page has them")]
pub enum Request {
    Look(Look),
    /// With no braces, serde would let unknown keys pass.
    Machines {},
    Send {
        /// `None` is everyone.
        agent: Option<String>,
        event: String,
        #[serde(default)]
        payload: Vec<String>,
    },
    Set {
        agent: String,
        variable: String,
        value: String,
    },
    Force {
        agent: String,
        state: String,
    },
    Reload {
        files: Vec<File>,
    },
    Breaks {
        breaks: Vec<Break>,
    },
    Pause {},
    Step {},
    Resume {},
}

/// Which part of a world to show.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    /// The agent to inspect. With none, it is the first that is listed.
    pub agent: Option<String>,
    /// Lists only the agents that have this in their name, machine or active states.
    pub search: String,
    /// Whether the timeline is only that of the inspected agent.
    pub alone: bool,
    /// The last tick of the timeline.
    pub until: Option<u64>,
}

/// A source, by the name that the game loaded it under.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "SourceText"))]
#[serde(deny_unknown_fields)]
#[expect(missing_docs)]
pub struct File {
    pub name: String,
    pub text: String,
}

/// The answer to a request that succeeded.
#[derive(Debug, Serialize)]
#[serde(untagged)]
#[expect(missing_docs)]
pub enum Reply {
    View(Box<View>),
    Machines(Catalogue),
    Reloaded(Reloaded),
    Done {},
}

/// What a reload had to change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reloaded {
    /// A line for each.
    pub adjustments: Vec<String>,
}

impl From<Migration> for Reloaded {
    fn from(migration: Migration) -> Self {
        Self { adjustments: migration.adjustments().iter().map(ToString::to_string).collect() }
    }
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub(super) struct Line {
    file: String,
    line: u32,
    column: u32,
}

impl From<Place<'_>> for Line {
    fn from(place: Place<'_>) -> Self {
        Self { file: brief(place.file()), line: place.line(), column: place.column() }
    }
}

/// A handle is a text, since a JSON number may not hold 64 bits.
pub(super) fn id(agent: Agent) -> String {
    agent.to_bits().to_string()
}

pub(super) fn agent(id: &str) -> Result<Agent, String> {
    id.parse().ok().and_then(Agent::from_bits).ok_or_else(|| "that is no agent's id".into())
}

pub(super) fn view<'a, H: Lent + ?Sized>(world: &'a World<H>, id: &str) -> Option<AgentView<'a>> {
    world.agent(agent(id).ok()?).ok()
}

/// A text that is only for showing, cut short so that its size has a bound.
pub(super) fn brief(text: impl std::fmt::Display) -> String {
    const CHARACTERS: usize = 400;
    let text = text.to_string();
    match text.char_indices().nth(CHARACTERS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}
