//! Rollback of the agents and the stage together.

use std::fmt;
use std::sync::Arc;

use ethogram::{Error, Snapshot};

use super::Stage;
use crate::host::Host;
use crate::level::Level;
use crate::state::{Game, Run};

/// All that was on a [`Stage`] at one moment, but for the host's own data.
pub struct StageSnapshot<H: 'static = ()> {
    world: Snapshot<Host<H>>,
    level: Level<H>,
    game: Game,
    run: Run,
}

impl<H: 'static> StageSnapshot<H> {
    /// The number of the last tick before it.
    pub fn ticks(&self) -> u64 {
        self.run.tick
    }

    /// About how many bytes it holds. The level and the saved games are shared, and not counted.
    pub fn size(&self) -> usize {
        /// With its share of a map's node, and a short path.
        const ENTRY: usize = 96;
        let Game { names, walks, clips, projectiles, visits, touches, leans, promised, .. } =
            &self.game;
        let jobs = [names.len(), walks.len(), clips.len(), projectiles.len(), promised.len()];
        let contacts = [visits.len(), touches.len(), leans.len()];
        self.world.size() + ENTRY * jobs.iter().chain(&contacts).sum::<usize>()
    }
}

impl<H: 'static> Stage<H> {
    /// Copies the agents and the stage, as [`World::snapshot`](ethogram::World::snapshot) does.
    pub fn snapshot(&self) -> Result<StageSnapshot<H>, Error> {
        let (game, run) = (self.host.set.game.clone(), self.host.set.run.clone());
        Ok(StageSnapshot { world: self.world.snapshot()?, level: self.level.clone(), game, run })
    }

    /// Goes back to a snapshot, and to the level that it had. No agent runs.
    pub fn restore(&mut self, snapshot: &StageSnapshot<H>) {
        self.world.restore(&snapshot.world);
        if !Arc::ptr_eq(&self.level.plan, &snapshot.level.plan) {
            self.set_level(snapshot.level.clone());
        }
        self.host.set.game.clone_from(&snapshot.game);
        self.host.set.run.clone_from(&snapshot.run);
        self.read_bodies();
    }
}

impl<H: 'static> fmt::Debug for StageSnapshot<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StageSnapshot").field("ticks", &self.ticks()).finish_non_exhaustive()
    }
}
