//! The stage's data: its settings, and where everyone was when the tick began.
//!
//! Only the settings are its own. The rest is read again from the agents before each tick, so a
//! save or a rollback needs nothing from here.

use std::collections::HashMap;

use ethogram::{Agent, Context, Lent, Machines, World};
use serde::{Deserialize, Serialize};

use crate::body::{Anatomy, Body};
use crate::crowd::Crowd;

/// The same as the constant in `stage.fsm`.
const ANYONE: &str = "*";

/// What holds for an agent that has no variable of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// How far it sees, from centre to centre.
    pub sight: f32,
    /// Its size. Two agents touch when their circles meet.
    pub radius: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { sight: 10.0, radius: 0.5 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sense {
    Sight,
    Touch,
}

/// The host's data for machines that `import stage`. It can be a world's data itself, or a part of
/// it that `AsMut` reaches.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    settings: Settings,
    /// For each machine, by name: its index, and its agents' bodies or why they have none.
    machines: HashMap<String, (usize, Result<Anatomy, String>)>,
    /// Sorted by handle.
    bodies: Vec<Body>,
    /// For one machine or for all. Each is built when it is first asked for in a tick.
    crowds: HashMap<(Sense, Option<usize>), Crowd>,
}

impl Stage {
    /// A stage for agents of these machines. After a reload, make a new one.
    pub fn new<C: Context + ?Sized>(machines: &Machines<C>, settings: Settings) -> Self {
        let machines = machines.iter().enumerate();
        let machines = machines.map(|(index, it)| (it.name().into(), (index, Anatomy::of(&it))));
        Self { settings, machines: machines.collect(), ..Self::default() }
    }

    /// Notes where everyone is. Call it before each tick, so that what an agent senses does not
    /// depend on who has moved before it.
    pub fn sense<H: Lent + ?Sized>(&mut self, world: &World<H>) {
        self.crowds.clear();
        self.bodies.clear();
        self.bodies.extend(world.agents().enumerate().filter_map(|(order, agent)| {
            let (machine, anatomy) = self.machines.get(agent.machine())?;
            anatomy.as_ref().ok()?.body(agent, order, *machine, self.settings)
        }));
        self.bodies.sort_unstable_by_key(|body| body.agent);
    }

    /// Where an agent was when the stage last sensed.
    pub fn position(&self, agent: Agent) -> Option<[f32; 2]> {
        self.body(agent).map(|body| body.position)
    }

    fn body(&self, agent: Agent) -> Option<Body> {
        let found = self.bodies.binary_search_by_key(&agent, |body| body.agent);
        found.ok().map(|index| self.bodies[index])
    }

    /// The index of a machine whose agents have bodies.
    fn placed_machine(&self, name: &str) -> Result<usize, String> {
        let Some((index, anatomy)) = self.machines.get(name) else {
            let mut known = Vec::from_iter(self.machines.keys().map(String::as_str));
            known.sort_unstable();
            return Err(format!("there is no machine `{name}`, only {}", known.join(", ")));
        };
        anatomy.as_ref().map(|_| *index).map_err(String::clone)
    }

    /// The nearest agent of the machine `wanted` that `agent`, whose machine is `own`, senses.
    /// A question that could never have an answer is an error, and not a quiet `none`.
    pub(crate) fn nearest(
        &mut self,
        sense: Sense,
        agent: Agent,
        own: &str,
        wanted: &str,
    ) -> Result<Option<Agent>, String> {
        let wanted = (wanted != ANYONE).then(|| self.placed_machine(wanted)).transpose()?;
        let Some(from) = self.body(agent) else { return self.placed_machine(own).map(|_| None) };
        let takes_part = |body: &Body| sense == Sense::Sight || body.solid;
        if !takes_part(&from) {
            return Ok(None);
        }
        let crowd = self.crowds.entry((sense, wanted)).or_insert_with(|| {
            let is_wanted = |body: &Body| wanted.is_none_or(|machine| machine == body.machine);
            Crowd::new(self.bodies.iter().copied().filter(is_wanted).filter(takes_part))
        });
        let found = crowd.nearest(&from, |radius| match sense {
            Sense::Sight => from.sight,
            Sense::Touch => from.radius + radius,
        });
        Ok(found.map(|body| body.agent))
    }
}

impl AsMut<Stage> for Stage {
    fn as_mut(&mut self) -> &mut Stage {
        self
    }
}
