//! Which file's machine each agent of a save would run.

use super::{MachineSet, Save};
use crate::error::Error;
use crate::host::Lent;
use crate::runtime::{Candidate, World};
use crate::value::Agent;

impl Save {
    /// For each agent, the [file](crate::Machine::file) of the machine that a load would give it.
    /// That tells apart the agents of two machines with one name. Agents whose machine is gone are
    /// left out.
    pub fn files<H: Lent + ?Sized>(
        &self,
        machines: &impl MachineSet<H>,
    ) -> Result<Vec<(Agent, String)>, Error> {
        let mut spare = World::new(0);
        spare.droppable.extend(self.0.machines.iter().map(|it| it.name.to_string()));
        let (successors, _) = spare.successors(&self.0, &Candidate::all(machines))?;
        let files = self.0.agents.iter().filter_map(|agent| {
            let machine = self.0.crowds.get(agent.crowd as usize)?.machine;
            let definition = &successors.get(machine as usize)?.as_ref()?.definition;
            Some((agent.handle.into(), definition.file().to_owned()))
        });
        Ok(files.collect())
    }
}
