//! What a new agent is to be given.

use std::sync::Arc;

use super::Machine;
use crate::host::{Context, Kept};
use crate::name::Name;
use crate::value::{Agent, IntoValue, Value};

/// An agent to spawn. [`Machine::agent`] starts one, and a machine alone stands for one with
/// nothing set. Its names and types are checked by [`World::spawn`](crate::World::spawn).
#[must_use = "pass it to `World::spawn`"]
pub struct Spawn<C: Context + ?Sized = ()> {
    pub(crate) machine: Machine<C>,
    pub(crate) name: Option<Arc<str>>,
    pub(crate) key: u64,
    pub(crate) group: Option<String>,
    pub(crate) values: Vec<(String, Value)>,
    /// Indices of `values`, each with what makes that value once the agents have their handles.
    pub(crate) links: Vec<(usize, Link)>,
    pub(crate) history: bool,
    pub(crate) context: Option<C::Own>,
}

pub(crate) type Link = Box<dyn Fn(&dyn Fn(usize) -> Agent) -> Value + Send + Sync>;

impl<C: Context + ?Sized> Machine<C> {
    /// Describes an agent of this machine, to spawn.
    pub fn agent(&self) -> Spawn<C> {
        self.clone().into()
    }
}

impl<T: Send + Sync + 'static> Machine<Kept<T>> {
    /// Describes an agent of this machine, with the context that the world is to keep for it.
    pub fn with(&self, context: T) -> Spawn<Kept<T>> {
        Spawn { context: Some(context), ..self.agent() }
    }
}

impl<C: Context + ?Sized> From<Machine<C>> for Spawn<C> {
    fn from(machine: Machine<C>) -> Self {
        let (values, links) = (Vec::new(), Vec::new());
        Self {
            machine,
            name: None,
            key: 0,
            group: None,
            values,
            links,
            history: false,
            context: None,
        }
    }
}

impl<C: Context + ?Sized> From<&Machine<C>> for Spawn<C> {
    fn from(machine: &Machine<C>) -> Self {
        machine.agent()
    }
}

impl<C: Context + ?Sized> Spawn<C> {
    /// Its name in traces and faults.
    pub fn name(self, name: impl AsRef<str>) -> Self {
        Self { name: Some(name.as_ref().into()), ..self }
    }

    /// A number that ties it to the game's own object.
    pub fn key(self, key: u64) -> Self {
        Self { key, ..self }
    }

    /// A group other than its machine's.
    pub fn group(self, group: impl Name) -> Self {
        Self { group: Some(group.name().to_owned()), ..self }
    }

    /// A value for a parameter, or for a variable in place of its initial one.
    pub fn set(mut self, variable: impl Name, value: impl IntoValue) -> Self {
        self.values.push((variable.name().to_owned(), value.into_value()));
        self
    }

    /// Gives a variable of type `agent` the agent at this index in the same
    /// [`World::spawn_all`](crate::World::spawn_all), so that two can know each other from the start.
    pub fn link(self, variable: impl Name, index: usize) -> Self {
        self.link_with(variable, move |agent_at| agent_at(index))
    }

    /// The same for a value that has such agents inside it, which `value` makes from their indices:
    /// `.link_with("squad", |agent_at| vec![agent_at(1), agent_at(2)])`. It is called twice.
    pub fn link_with<T: IntoValue>(
        mut self,
        variable: impl Name,
        value: impl Fn(&dyn Fn(usize) -> Agent) -> T + Send + Sync + 'static,
    ) -> Self {
        self.links
            .push((self.values.len(), Box::new(move |agent_at| value(agent_at).into_value())));
        self.set(variable, Value::Nothing)
    }

    /// Has it keep its last 100 changes, for [`AgentView::history`](crate::AgentView::history).
    pub fn keep_history(self) -> Self {
        Self { history: true, ..self }
    }
}
