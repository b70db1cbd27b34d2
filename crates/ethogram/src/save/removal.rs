//! The agents of machines that are gone: an error, unless the host lets them be dropped.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use super::model::{self, Model, Section};
use super::report::{AdjustmentKind, Reporter};
use crate::diagnostic::printable;
use crate::error::{Error, ErrorKind};
use crate::host::Lent;
use crate::name::Name;
use crate::runtime::World;
use crate::value::{Agent, composed};

impl<H: Lent + ?Sized> World<H> {
    /// From now on, has loads and reloads drop and report the agents of this machine if it is gone,
    /// where they would fail. While the machine is there, it changes nothing.
    ///
    /// No `exit` runs. A reload cancels their pending actions and calls `on_despawn`; a load has no
    /// machine to do that with.
    pub fn drop_if_removed(&mut self, machine: impl Name) {
        let machine = composed(machine.name()).into_owned();
        if !self.droppable.contains(&machine) {
            self.droppable.push(machine);
        }
    }
}

/// In spawn order, each with the name of its machine.
#[derive(Default)]
pub(super) struct Dropped(pub Vec<(Agent, Arc<str>)>);

impl Dropped {
    /// The agents whose machines have no successor.
    pub fn of<T>(model: &Model, successors: &[Option<T>]) -> Self {
        let dropped = |agent: &model::Agent| {
            let machine = model.crowds.get(agent.crowd as usize)?.machine as usize;
            let is_gone = successors.get(machine)?.is_none();
            is_gone.then(|| (agent.handle.into(), model.machines[machine].name.clone()))
        };
        Self(model.agents.iter().filter_map(dropped).collect())
    }

    pub fn check(&self, droppable: &[String]) -> Result<(), Error> {
        let needed = self.0.iter().find(|(_, name)| !droppable.iter().any(|it| **it == **name));
        needed.map_or(Ok(()), |(_, name)| Err(no_such_machine(name)))
    }

    pub fn agents(&self) -> impl Iterator<Item = Agent> {
        self.0.iter().map(|&(agent, _)| agent)
    }

    /// The model as if they had despawned, so that their handles never mean other agents.
    pub fn out_of<'a>(&self, model: &'a Model) -> Cow<'a, Model> {
        if self.0.is_empty() {
            return Cow::Borrowed(model);
        }
        let (mut model, dropped) = (model.clone(), HashSet::<_>::from_iter(self.agents()));
        model.agents.retain(|it| !dropped.contains(&it.handle.into()));
        let next = |it: Agent| Some((it.slot, it.generation.checked_add(1)?.get()));
        for section in &mut model.sections {
            match section {
                Section::World(world) => {
                    for (slot, generation) in self.agents().filter_map(next) {
                        world.free.push(slot);
                        world.generations.push(generation);
                    }
                }
                Section::Slots(slots) => {
                    let spent = self.agents().filter(|&it| next(it).is_none());
                    slots.retired.extend(spent.map(|it| it.slot));
                }
                _ => {}
            }
        }
        Cow::Owned(model)
    }

    pub fn report(&self, reporter: &mut Reporter) {
        for (agent, machine) in &self.0 {
            reporter.note(AdjustmentKind::MachineLost, machine, (None, machine), Some(*agent));
        }
    }
}

pub(super) fn no_such_machine(name: &str) -> Error {
    let message = format!(
        "`{name}` has agents, and there is no such machine; if it was renamed, add `was \"{name}\"` \
         after its new name; if its agents may go, name it in `drop_if_removed`"
    );
    Error::new(ErrorKind::UnknownName, printable::message(&message))
}
