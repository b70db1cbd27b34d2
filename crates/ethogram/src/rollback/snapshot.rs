//! Taking and restoring snapshots.

use std::fmt;

use crate::error::Error;
use crate::host::Lent;
use crate::runtime::{Instance, World};
use crate::storage::Footprint;

/// All that was in a [`World`] at one moment, for [`World::restore`] to go back to.
///
/// It is a copy of memory, and cannot leave the process. For a file, use [`World::save`].
pub struct Snapshot<H: Lent + ?Sized = ()> {
    /// It never runs.
    pub(super) world: World<H>,
    context_bytes: usize,
}

impl<H: Lent + ?Sized> Snapshot<H> {
    fn of(world: &World<H>) -> Self {
        let mut snapshot = Self { world: World::new(0), context_bytes: 0 };
        snapshot.copy_from(world);
        snapshot
    }

    fn copy_from(&mut self, world: &World<H>) {
        self.world.engine.copy_from(&world.engine);
        self.world.copiers.clone_from(&world.copiers);
        self.context_bytes = self.world.copy_bindings(world);
    }

    /// About how many bytes it holds, without what its kept contexts point to.
    pub fn size(&self) -> usize {
        size_of::<Self>() + self.world.engine.footprint() + self.context_bytes
    }
}

impl<H: Lent + ?Sized> World<H> {
    /// Copies everything in the world. It fails only if it would lose
    /// [kept contexts](Self::register_for_snapshots).
    pub fn snapshot(&self) -> Result<Snapshot<H>, Error> {
        self.check_copiers().map(|()| Snapshot::of(self))
    }

    /// The same, over an earlier snapshot. Once that has been as large, it allocates nothing.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<H>) -> Result<(), Error> {
        self.check_copiers().map(|()| snapshot.copy_from(self))
    }

    /// Goes back to a snapshot, and to the machines that it had. No code of the host's runs, and the
    /// observer stays.
    ///
    /// The handles and tickets of that moment are valid again. A replay gives out the same handles,
    /// but new tickets: one from the abandoned future matches nothing.
    pub fn restore(&mut self, snapshot: &Snapshot<H>) {
        self.engine.rewind_to(&snapshot.world.engine);
        self.copy_bindings(&snapshot.world);
    }
}

impl<C: Lent + ?Sized> Instance<C> {
    /// [`World::snapshot`], of its world.
    pub fn snapshot(&self) -> Result<Snapshot<C>, Error> {
        self.world.snapshot()
    }

    /// [`World::snapshot_into`], of its world.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<C>) -> Result<(), Error> {
        self.world.snapshot_into(snapshot)
    }

    /// [`World::restore`], from a snapshot of this instance.
    pub fn restore(&mut self, snapshot: &Snapshot<C>) {
        self.world.restore(snapshot);
    }

    /// [`World::checksum`], of its world.
    pub fn checksum(&self) -> u64 {
        self.world.checksum()
    }
}

impl<H: Lent + ?Sized> Clone for Snapshot<H> {
    fn clone(&self) -> Self {
        Self::of(&self.world)
    }

    fn clone_from(&mut self, source: &Self) {
        self.copy_from(&source.world);
    }
}

impl<H: Lent + ?Sized> fmt::Debug for Snapshot<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("agents", &self.world.len()).finish_non_exhaustive()
    }
}
