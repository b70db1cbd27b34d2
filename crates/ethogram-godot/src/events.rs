//! Events from scripts.

use ethogram::{Agent, AgentView, Shape, Value};
use godot::prelude::*;

use crate::report::{self, Result};
use crate::runtime::{Host, World};
use crate::value;

pub struct Event {
    name: String,
    payload: Vec<Variant>,
}

/// An array that may be left out of a call.
#[derive(Clone, Debug, GodotConvert)]
#[godot(transparent)]
pub struct Payload(AnyArray);

impl Default for Payload {
    fn default() -> Self {
        Self(VarArray::new().upcast_any_array())
    }
}

// SAFETY: all calls share a default argument, so it must never change. Only `Event::new` sees a
// payload, and that copies it.
#[expect(unsafe_code, reason = "the crate allows no default for an untyped array")]
unsafe impl godot::meta::GodotImmutable for Payload {}

impl Event {
    pub fn new(name: &StringName, payload: &Payload) -> Self {
        // It may have to wait, and the script is free to change its arrays meanwhile.
        Self { name: name.to_string(), payload: payload.0.duplicate_deep().iter_shared().collect() }
    }

    pub fn send(&self, world: &mut World, agent: Agent) -> Result {
        let Some(payload) = self.payload_for(world, agent)? else { return Ok(()) };
        Ok(world.send(agent, (&self.name, payload))?)
    }

    pub fn dispatch(&self, world: &mut World, mut runtime: Host, agent: Agent) -> Result {
        let Some(payload) = self.payload_for(world, agent)? else { return Ok(()) };
        Ok(world.dispatch(agent, (&self.name, payload), &mut runtime).map(drop)?)
    }

    pub fn broadcast(&self, world: &mut World, runtime: Host) -> Result {
        let knower = world.agents().find(|it| it.payload_types(&self.name).is_some());
        if let Some(payload) = knower.map(|it| self.convert(it)).transpose()? {
            return Ok(world.broadcast((&self.name, payload))?);
        }
        // It is no mistake if those that knew it are all gone.
        if runtime.libraries.borrow().find(|it| it.event_id(&self.name).ok()).is_none() {
            report::warning(format_args!("no behaviour in use has the event `{}`", self.name));
        }
        Ok(())
    }

    /// Gives nothing if the agent has gone while the event waited, or does not know the event.
    fn payload_for(&self, world: &World, agent: Agent) -> Result<Option<Vec<Value>>> {
        let Ok(view) = world.agent(agent) else { return Ok(None) };
        if view.payload_types(&self.name).is_none() {
            let (name, machine) = (view.name(), view.machine());
            report::warning(format_args!("{name}: `{machine}` has no event `{}`", self.name));
            return Ok(None);
        }
        self.convert(view).map(Some)
    }

    fn convert(&self, view: AgentView) -> Result<Vec<Value>> {
        let mut shapes =
            view.payload_types(&self.name).into_iter().flatten().map(|it| view.shape(it));
        let field = |(number, given)| {
            value::from_godot(given, &shapes.next().unwrap_or(Shape::Any)).map_err(|error| {
                format!("{}: field {number} of `{}`: {error}", view.name(), self.name).into()
            })
        };
        (1..).zip(&self.payload).map(field).collect()
    }
}
