//! What the closures of a stage's machines are given: the stage's data, and the host's own.

use std::fmt;

use ethogram::{Agent, Cx};

use crate::rules::Set;
use crate::space::Sense;

/// The context of a stage's machines. `H` is whatever your own closures and observer need.
///
/// ```
/// use ethogram::{Library, TimeStep};
/// use ethogram_stage::{Host, Level, Scene, Stage};
///
/// let bell = "extern fn ring()\nmachine Bell { state Ringing { update { ring() } } }";
/// let library = Library::<Host<u32>>::parse("bell.fsm", bell)?
///     .function("ring", |host, _, ()| *host.data_mut() += 1);
/// let scene = Scene::parse("scene.toml", "machines = []\nagent = [{ machine = 'Bell' }]")?;
///
/// let mut stage = Stage::new(Level::new(library, &scene)?, 0, 0);
/// stage.start()?;
/// stage.tick(TimeStep::hz(60))?.check()?;
/// assert_eq!(*stage.data(), 1);
/// # Ok::<(), ethogram::Error>(())
/// ```
pub struct Host<H = ()> {
    data: H,
    pub(crate) set: Set,
}

impl<H> Host<H> {
    pub(crate) fn new(data: H, set: Set) -> Self {
        Self { data, set }
    }

    /// Your own data.
    pub fn data(&self) -> &H {
        &self.data
    }

    /// The same, to change. Saves and snapshots do not hold it.
    pub fn data_mut(&mut self) -> &mut H {
        &mut self.data
    }

    /// What `seen(machine)` gives the agent.
    pub fn seen(&mut self, cx: &Cx<'_>, machine: &str) -> Result<Option<Agent>, String> {
        self.set.nearest(Sense::Sight, cx, machine)
    }

    /// What `touched(machine)` gives the agent.
    pub fn touched(&mut self, cx: &Cx<'_>, machine: &str) -> Result<Option<Agent>, String> {
        self.set.nearest(Sense::Touch, cx, machine)
    }

    /// Where an agent was as the tick began.
    pub fn position(&self, agent: Agent) -> Option<[f32; 2]> {
        self.set.bodies.get(agent).map(|body| body.position())
    }
}

impl<H: fmt::Debug> fmt::Debug for Host<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host").field("data", &self.data).finish_non_exhaustive()
    }
}
