//! When a scene is over.

use std::ops::RangeInclusive;

use ethogram::{AgentView, Id, Lent, Value, World};

use crate::state::Game;

/// A scene's `[[end]]` tables, with their names looked up. The default one is never reached.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ending(pub Vec<End>);

/// It is reached when all of its parts hold.
#[derive(Clone, Debug)]
pub(crate) struct End {
    pub tick: u64,
    /// `None` is anyone.
    pub who: Option<String>,
    pub state: Option<Id>,
    pub gauge: Option<Gauge>,
}

/// A number in a variable, and the values at which it ends the scene.
#[derive(Clone, Debug)]
pub(crate) struct Gauge {
    pub variable: Id,
    pub axis: Option<usize>,
    pub range: RangeInclusive<f32>,
    /// Those that have the variable. To ask another for it would build an error on each tick.
    pub machines: Vec<String>,
}

impl Ending {
    /// Whether the scene is over, now that `tick` has run.
    pub fn is_reached<H: Lent + ?Sized>(&self, world: &World<H>, game: &Game, tick: u64) -> bool {
        self.0.iter().filter(|end| tick >= end.tick).any(|end| match &end.who {
            _ if end.state.is_none() && end.gauge.is_none() => true,
            None => world.agents().any(|agent| end.holds_for(agent)),
            Some(name) => {
                let agent = game.named(name).and_then(|it| world.agent(it).ok());
                agent.is_some_and(|it| end.holds_for(it))
            }
        })
    }
}

impl End {
    fn holds_for(&self, agent: AgentView<'_>) -> bool {
        self.state.as_ref().is_none_or(|state| agent.is_in(state))
            && self.gauge.as_ref().is_none_or(|gauge| gauge.holds_for(agent))
    }
}

impl Gauge {
    fn holds_for(&self, agent: AgentView<'_>) -> bool {
        self.machines.iter().any(|machine| machine == agent.machine())
            && self.range.contains(&match (agent.get(&self.variable), self.axis) {
                (Ok(Value::Int(value)), None) => value as f32,
                (Ok(Value::Float(value)), None) => value,
                (Ok(Value::Vec2(parts)), Some(axis)) => parts[axis],
                (Ok(Value::Vec3(parts)), Some(axis)) => parts[axis],
                _ => return false,
            })
    }
}
