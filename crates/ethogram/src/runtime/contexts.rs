//! The contexts that a world keeps for its agents, and what it has been told of their types.

use std::any::{Any, TypeId};

use super::World;
use crate::host::Lent;
use crate::storage::Sparse;
use crate::value::Agent;

/// A context, or why the bytes are none.
type Decoded = Result<Box<dyn Any>, String>;

/// Turns contexts of one type into bytes for a save, and back.
pub(crate) struct Codec {
    pub ty: TypeId,
    pub write: fn(&dyn Any) -> postcard::Result<Vec<u8>>,
    pub read: fn(&[u8]) -> Decoded,
}

/// Copies a table's contexts, which are of one type, for a snapshot.
#[derive(Clone, Copy)]
pub(crate) struct Copier {
    pub ty: TypeId,
    /// Returns their footprint.
    pub copy: fn(&mut dyn Any, &dyn Any) -> usize,
}

impl<H: Lent + ?Sized> World<H> {
    /// The context that the world keeps for an agent, if it is a `T`.
    #[inline]
    pub fn context<T: 'static>(&self, agent: Agent) -> Option<&T> {
        let seat = self.engine.common.directory.get(agent)?.seat;
        let contexts = self.bindings[seat.table as usize].contexts();
        contexts.downcast_ref::<Sparse<Option<T>>>()?.get(seat.row as usize)?.as_ref()
    }

    /// The same, to change.
    #[inline]
    pub fn context_mut<T: 'static>(&mut self, agent: Agent) -> Option<&mut T> {
        let seat = self.engine.common.directory.get(agent)?.seat;
        let contexts = self.bindings[seat.table as usize].contexts_mut();
        contexts.downcast_mut::<Sparse<Option<T>>>()?.get_mut(seat.row as usize)?.as_mut()
    }
}
