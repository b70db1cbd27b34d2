//! The contexts that a world keeps for its agents, and what it has been told of their types.

use std::any::{Any, TypeId, type_name};

use super::World;
use crate::error::{Error, ErrorKind};
use crate::host::Lent;
use crate::storage::Sparse;
use crate::value::Agent;

/// A context, or why the bytes are none.
pub(crate) type Decoded = Result<Box<dyn Any>, String>;

/// Turns contexts of one type into bytes for a save, and back.
pub(crate) struct Codec {
    pub ty: TypeId,
    pub write: fn(&dyn Any) -> Result<Vec<u8>, String>,
    /// It lists the saved fields that the type ignores.
    pub read: fn(&[u8], &mut Vec<String>) -> Decoded,
    /// For format 1.
    pub read_postcard: fn(&[u8]) -> Decoded,
}

/// Copies a table's contexts, which are of one type, for a snapshot.
#[derive(Clone, Copy)]
pub(crate) struct Copier {
    pub ty: TypeId,
    /// Returns their footprint.
    pub copy: fn(&mut dyn Any, &dyn Any) -> usize,
}

impl<H: Lent + ?Sized> World<H> {
    /// The context that the world keeps for an agent. It is an error if that is no `T`.
    #[inline]
    pub fn context<T: 'static>(&self, agent: Agent) -> Result<&T, Error> {
        let location = self.engine.locate(agent)?;
        let contexts = self.bindings[location.table as usize].contexts();
        let contexts = contexts.downcast_ref::<Sparse<Option<T>>>();
        contexts.and_then(|it| it.get(location.row as usize)?.as_ref()).ok_or_else(not_kept::<T>)
    }

    /// The same, to change.
    #[inline]
    pub fn context_mut<T: 'static>(&mut self, agent: Agent) -> Result<&mut T, Error> {
        let location = self.engine.locate(agent)?;
        let contexts = self.bindings[location.table as usize].contexts_mut();
        let contexts = contexts.downcast_mut::<Sparse<Option<T>>>();
        contexts
            .and_then(|it| it.get_mut(location.row as usize)?.as_mut())
            .ok_or_else(not_kept::<T>)
    }
}

fn not_kept<T>() -> Error {
    let name = type_name::<T>();
    Error::new(ErrorKind::Context, format_args!("the world keeps no `{name}` for the agent"))
}
