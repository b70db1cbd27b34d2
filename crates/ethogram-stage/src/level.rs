//! Machines and a scene, checked against each other and ready to play.

use std::fmt;
use std::sync::Arc;

use ethogram::{Error, ErrorKind, Library, Machines};

use crate::host::Host;
use crate::module;
use crate::plan::{Plan, Role};
use crate::scene::Scene;
use crate::space::Anatomies;

/// What a [`Stage`](crate::Stage) plays. It never changes, and is cheap to clone.
pub struct Level<H: 'static = ()> {
    pub(crate) machines: Machines<Host<H>>,
    pub(crate) plan: Arc<Plan>,
}

impl<H: 'static> Level<H> {
    /// Binds those of the stage's externs that the host has not, links the library, and checks the
    /// scene against it. No agent runs.
    ///
    /// # Errors
    /// An extern that nothing binds, or the first twenty mistakes in the scene, each with its line.
    pub fn new(library: Library<Host<H>>, scene: &Scene) -> Result<Self, Error> {
        let library = module::bind(library);
        let machines = library.clone().link()?;
        let mut plan = Plan { has_space: true, ..bare_plan(&machines) };
        scene.fill(&mut plan, &library, &machines)?;
        Ok(Self { machines, plan: Arc::new(plan) })
    }

    /// A level with no scene, and so with no agents.
    pub fn empty(library: Library<Host<H>>) -> Result<Self, Error> {
        let has_space = library.externs().any(|it| it.is_used() && module::provides(&it));
        let machines = module::bind(library).link()?;
        Ok(Self { plan: Arc::new(Plan { has_space, ..bare_plan(&machines) }), machines })
    }

    /// A level with the same machines and no scene: only `count` agents of the one that is named.
    pub fn crowd(&self, machine: &str, count: usize) -> Result<Self, Error> {
        let found = self.machines.get(machine)?;
        let missing = found.required_parameters().map(|(name, ty)| format!("{name}: {ty}"));
        let missing = Vec::from_iter(missing).join("` and `");
        if !missing.is_empty() {
            let help = "give it a default, or a value in a scene";
            let message = format!("machine `{machine}` needs a value for `{missing}`; {help}");
            return Err(Error::new(ErrorKind::WrongType, message));
        }
        let roles = vec![Role { machine: machine.into(), count, ..Role::default() }];
        let plan = Plan { has_space: self.plan.has_space, roles, ..bare_plan(&self.machines) };
        Ok(Self { machines: self.machines.clone(), plan: Arc::new(plan) })
    }

    /// Its machines, to spawn more agents of.
    pub fn machines(&self) -> &Machines<Host<H>> {
        &self.machines
    }

    /// Whether its machines declare an event. The stage raises no others.
    pub(crate) fn declares(&self, event: &str) -> bool {
        declares(&self.machines, event)
    }
}

fn declares<H: 'static>(machines: &Machines<Host<H>>, event: &str) -> bool {
    machines.iter().next().is_some_and(|machine| machine.event_id(event).is_ok())
}

fn bare_plan<H: 'static>(machines: &Machines<Host<H>>) -> Plan {
    let has_contacts = ["CHARACTER_COLLIDED", "CONTACT"].iter().any(|it| declares(machines, it));
    Plan { anatomies: Anatomies::of(machines), has_contacts, ..Plan::default() }
}

impl<H: 'static> Clone for Level<H> {
    fn clone(&self) -> Self {
        Self { machines: self.machines.clone(), plan: self.plan.clone() }
    }
}

impl<H: 'static> fmt::Debug for Level<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Level").field("machines", &self.machines).finish_non_exhaustive()
    }
}
