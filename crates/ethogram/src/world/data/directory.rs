//! From an agent's handle to its row, and to what is known of it outside its table.

use std::collections::VecDeque;
use std::num::NonZeroU32;
use std::sync::Arc;

use crate::storage::{Cold, Sparse, clone_in_place, push_sparingly};
use crate::trace::{Fault, Past};
use crate::value::Agent;

/// Where an agent's data is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Location {
    pub table: u32,
    pub row: u32,
}

impl Location {
    /// For an agent that a script has spawned, until the round of mail that gives it a row.
    pub const AWAITED: Self = Self { table: u32::MAX, row: 0 };
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    /// That of the present agent's handle, or of the next one's.
    pub generation: NonZeroU32,
    pub occupied: bool,
    pub location: Location,
    /// The agent's spawn number, which orders the turns.
    pub serial: u64,
}

#[derive(Debug, Default)]
pub(crate) struct Directory {
    pub slots: Vec<Slot>,
    pub free: Cold<Vec<u32>>,
    pub spawned: u64,
    pub alive: usize,
    /// Whether an agent has gone, or a group has come, since the tables were last tidied.
    pub has_released: bool,

    pub names: Sparse<Option<Arc<str>>>,
    pub faults: Sparse<Option<Arc<Fault>>>,
    pub histories: Sparse<Option<VecDeque<Past>>>,
}

clone_in_place!(Directory {
    plain: spawned, alive, has_released;
    owning: slots, free, names, faults, histories;
});

impl Directory {
    pub fn allocate(&mut self) -> Agent {
        let (location, serial) = (Location::AWAITED, self.spawned);
        let slot = self.free.in_use().and_then(Vec::pop).unwrap_or_else(|| {
            push_sparingly(
                &mut self.slots,
                Slot { generation: NonZeroU32::MIN, occupied: false, location, serial },
            );
            self.slots.len() as u32 - 1
        });
        let entry = &mut self.slots[slot as usize];
        *entry = Slot { occupied: true, location, serial, ..*entry };
        self.spawned += 1;
        self.alive += 1;
        self.handle(slot)
    }

    /// The handles that [`allocate`](Self::allocate) will give, in order.
    pub fn upcoming(&self) -> impl Iterator<Item = Agent> {
        let unused = self.slots.len() as u32..;
        let freed = self.free.iter().rev().map(|&slot| self.handle(slot));
        freed.chain(unused.map(|slot| Agent { slot, generation: NonZeroU32::MIN }))
    }

    pub fn release(&mut self, slot: u32) {
        let index = slot as usize;
        self.slots[index].occupied = false;
        self.alive -= 1;
        self.has_released = true;
        self.names.take(index);
        self.faults.take(index);
        self.histories.take(index);
        // A slot whose generations have run out is retired, so no handle ever comes back to life.
        if let Some(next) = self.slots[index].generation.checked_add(1) {
            self.slots[index].generation = next;
            self.free.push(slot);
        }
    }

    #[inline]
    pub fn handle(&self, slot: u32) -> Agent {
        Agent { slot, generation: self.slots[slot as usize].generation }
    }

    #[inline]
    pub fn get(&self, agent: Agent) -> Option<&Slot> {
        let slot = self.slots.get(agent.slot as usize)?;
        (slot.occupied && slot.generation == agent.generation).then_some(slot)
    }
}
