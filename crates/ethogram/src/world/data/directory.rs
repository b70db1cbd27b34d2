//! From an agent's handle to its row, and to what is known of it outside its table.
//!
//! A free slot must remember its generation, or a stale handle would come back to life. So that a
//! crowd which has gone does not leave a list as long as itself in every save, a long list of free
//! slots is *pooled*: they all go on from the highest of their generations, and are taken in order.

use std::collections::VecDeque;
use std::num::NonZeroU32;
use std::sync::Arc;

use crate::limits;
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
    /// That of the present agent's handle, or of the next one's. A pooled slot has the lowest.
    pub generation: NonZeroU32,
    pub occupied: bool,
    pub location: Location,
    /// The agent's spawn number, which orders the turns.
    pub serial: u64,
}

impl Slot {
    pub const POOLED: Self = Self {
        generation: NonZeroU32::MIN,
        occupied: false,
        location: Location::AWAITED,
        serial: 0,
    };

    pub fn is_pooled(&self) -> bool {
        !self.occupied && self.generation == NonZeroU32::MIN
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pool {
    /// That of the next handle of each pooled slot.
    pub generation: NonZeroU32,
    /// No slot before this one is pooled.
    pub start: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Directory {
    pub slots: Vec<Slot>,
    /// These are taken first, from the end.
    pub free: Cold<Vec<u32>>,
    pub pool: Option<Pool>,
    pub spawned: u64,
    pub alive: usize,
    /// Whether an agent has gone, or a group has come, since the tables were last tidied.
    pub has_released: bool,

    pub names: Sparse<Option<Arc<str>>>,
    pub faults: Sparse<Option<Arc<Fault>>>,
    pub histories: Sparse<Option<VecDeque<Past>>>,
}

clone_in_place!(Directory {
    plain: pool, spawned, alive, has_released;
    owning: slots, free, names, faults, histories;
});

impl Directory {
    pub fn allocate(&mut self) -> Agent {
        let (location, serial) = (Location::AWAITED, self.spawned);
        let slot = self.free.in_use().and_then(Vec::pop).or_else(|| self.take_pooled());
        let slot = slot.unwrap_or_else(|| {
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

    fn pooled(&self) -> impl Iterator<Item = Agent> {
        self.pool.into_iter().flat_map(|Pool { generation, start }| {
            let slots = (start..).zip(&self.slots[start as usize..]);
            slots.filter(|(_, it)| it.is_pooled()).map(move |(slot, _)| Agent { slot, generation })
        })
    }

    fn take_pooled(&mut self) -> Option<u32> {
        let next = self.pooled().next();
        self.pool.as_mut()?.start = next.map_or(self.slots.len() as u32, |it| it.slot + 1);
        let Agent { slot, generation } = next?;
        self.slots[slot as usize].generation = generation;
        Some(slot)
    }

    /// The search for pooled slots starts over, and passes the living agents again. There have been
    /// more despawns than that since the last time, so it costs each of them little.
    #[cold]
    fn pool_free_slots(&mut self) {
        let mut generation = self.pool.map_or(NonZeroU32::MIN, |it| it.generation);
        for slot in self.free.drain(..) {
            let own = &mut self.slots[slot as usize].generation;
            generation = generation.max(std::mem::replace(own, NonZeroU32::MIN));
        }
        self.pool = Some(Pool { generation, start: 0 });
    }

    /// The handles that [`allocate`](Self::allocate) will give, in order.
    pub fn upcoming(&self) -> impl Iterator<Item = Agent> {
        let unused = self.slots.len() as u32..;
        let freed = self.free.iter().rev().map(|&slot| self.handle(slot));
        let unused = unused.map(|slot| Agent { slot, generation: NonZeroU32::MIN });
        freed.chain(self.pooled()).chain(unused)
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
        let is_long = self.free.len() > self.alive.max(limits::FREE_SLOTS);
        if is_long && self.slots.len() <= limits::POOLED_SLOTS {
            self.pool_free_slots();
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
