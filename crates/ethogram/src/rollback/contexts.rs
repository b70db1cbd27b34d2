//! The contexts that a world keeps, in a snapshot.

use std::any::{Any, TypeId};

use crate::error::{Error, ErrorKind};
use crate::host::Lent;
use crate::runtime::{Copier, World};
use crate::storage::{Footprint, Sparse};

impl<H: Lent + ?Sized> World<H> {
    /// Has this world's snapshots hold its [`Kept<T>`](crate::Kept) contexts. Without this, a
    /// snapshot of a machine that keeps them is an error.
    pub fn register_for_snapshots<T: Clone + 'static>(&mut self) {
        let copy = |to: &mut dyn Any, from: &dyn Any| {
            let both = to.downcast_mut::<Sparse<Option<T>>>().zip(from.downcast_ref());
            let (to, from) = both.expect("the bindings are alike");
            to.clone_from(from);
            to.footprint()
        };
        if self.copiers.iter().all(|copier| copier.ty != TypeId::of::<T>()) {
            self.copiers.push(Copier { ty: TypeId::of::<T>(), copy });
        }
    }

    pub(super) fn check_copiers(&self) -> Result<(), Error> {
        for (binding, machine) in self.bindings.iter().zip(&self.engine.common.machines) {
            if let Some((ty, name)) = binding.context_type()
                && self.copiers.iter().all(|copier| copier.ty != ty)
            {
                let message = format_args!(
                    "a snapshot would lose the contexts of `{machine}`: \
                     call `register_for_snapshots::<{name}>()` on the world"
                );
                return Err(Error::new(ErrorKind::Context, message));
            }
        }
        Ok(())
    }

    /// Makes these bindings like those of `source`, whose engine this world has already copied.
    /// Returns the footprint of the contexts.
    pub(super) fn copy_bindings(&mut self, source: &Self) -> usize {
        let pairs = self.bindings.iter().zip(&source.bindings);
        let alike = pairs.take_while(|(ours, theirs)| ours.identity() == theirs.identity()).count();
        self.bindings.truncate(alike);
        let new = source.bindings[alike..].iter().zip(&source.engine.tables[alike..]);
        self.bindings.extend(new.map(|(binding, table)| binding.sibling(table.definition.machine)));

        let mut footprint = 0;
        for (ours, theirs) in self.bindings.iter_mut().zip(&source.bindings) {
            let ty = theirs.context_type().map(|(ty, _)| ty);
            if let Some(copier) = source.copiers.iter().find(|copier| Some(copier.ty) == ty) {
                footprint += (copier.copy)(ours.contexts_mut(), theirs.contexts());
            }
        }
        footprint
    }
}
