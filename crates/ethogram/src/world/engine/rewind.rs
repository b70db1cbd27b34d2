//! Copies of a whole engine, for rollback.

use super::Engine;
use crate::storage::Footprint;
use crate::world::data::Common;

impl Engine {
    /// Copies all that decides the future. Settings, and space that is empty between calls, stay.
    pub fn copy_from(&mut self, source: &Self) {
        let Self { tables, groups, clock, shared, common, .. } = source;
        self.tables.clone_from(tables);
        self.groups.clone_from(groups);
        self.clock = *clock;
        self.shared.clone_from(shared);

        let Common { seed, directory, texts, tickets, epoch, machines, notes, .. } = common;
        let own = &mut self.common;
        (own.seed, own.tickets, own.epoch) = (*seed, *tickets, *epoch);
        own.directory.clone_from(directory);
        own.texts.clone_from(texts);
        own.machines.clone_from(machines);
        own.notes.faults.clone_from(&notes.faults);
    }

    /// Goes back to a copy. What survives is how far each clock had got, so that code can tell a
    /// replay, and that the tickets of the abandoned future have been used.
    pub fn rewind_to(&mut self, copy: &Self) {
        let (epoch, clock) = (self.common.epoch, self.clock);
        let mut reached = std::mem::take(&mut self.buffers.reached);
        reached.extend(self.groups.iter().map(|it| (it.name.clone(), it.clock.frontier())));
        self.copy_from(copy);

        self.common.epoch = epoch.max(copy.common.epoch).wrapping_add(1);
        self.clock.replays_until = clock.frontier();
        for group in &mut self.groups {
            let before = reached.iter().find(|(name, _)| *name == group.name);
            group.clock.replays_until = before.map_or(0, |&(_, tick)| tick);
        }
        reached.clear();
        self.buffers.reached = reached;
    }

    /// Goes on with the replay, if there is one, of the engine that this one is a reload of.
    pub fn continue_replay(&mut self, earlier: &Self) {
        self.clock.replays_until = earlier.clock.replays_until;
        for group in &mut self.groups {
            let before = earlier.groups.iter().find(|it| it.name == group.name);
            group.clock.replays_until = before.map_or(earlier.clock, |it| it.clock).replays_until;
        }
    }
}

impl Footprint for Engine {
    fn footprint(&self) -> usize {
        let tables: usize = self.tables.iter().map(Footprint::footprint).sum();
        let Common { directory, texts, .. } = &self.common;
        tables
            + self.tables.footprint()
            + self.shared.footprint()
            + directory.footprint()
            + texts.footprint()
    }
}
