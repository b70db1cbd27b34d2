//! The machines that a save is loaded into.

use std::collections::HashSet;

use crate::host::{Lent, RunsIn};
use crate::library::{Machine, Machines};
use crate::runtime::Candidate;

/// Machines that a `World<H>` can run: a [`Machine`], the [`Machines`] of a library, or a
/// reference, slice, `Vec` or tuple of any of these. A tuple may mix kinds of context.
pub trait MachineSet<H: Lent + ?Sized>: sealed::MachineSet<H> {}

impl<H: Lent + ?Sized, S: sealed::MachineSet<H> + ?Sized> MachineSet<H> for S {}

impl<H: Lent + ?Sized> Candidate<H> {
    /// One that is given twice is listed once.
    pub fn all(machines: &impl MachineSet<H>) -> Vec<Self> {
        let mut all = Vec::new();
        machines.list(&mut all);
        let mut seen = HashSet::new();
        all.retain(|it| seen.insert(it.definition.identity()));
        all
    }
}

#[expect(private_interfaces, reason = "users cannot name this trait, and so cannot call it")]
mod sealed {
    use super::{Candidate, Lent, Machine, Machines, RunsIn};

    pub trait MachineSet<H: Lent + ?Sized> {
        fn list(&self, all: &mut Vec<Candidate<H>>);
    }

    impl<H: Lent + ?Sized, C: RunsIn<H> + ?Sized> MachineSet<H> for Machine<C> {
        fn list(&self, all: &mut Vec<Candidate<H>>) {
            all.push(Candidate::new(self));
        }
    }

    impl<H: Lent + ?Sized, C: RunsIn<H> + ?Sized> MachineSet<H> for Machines<C> {
        fn list(&self, all: &mut Vec<Candidate<H>>) {
            self.iter().for_each(|machine| machine.list(all));
        }
    }

    impl<H: Lent + ?Sized, S: MachineSet<H> + ?Sized> MachineSet<H> for &S {
        fn list(&self, all: &mut Vec<Candidate<H>>) {
            (**self).list(all);
        }
    }

    impl<H: Lent + ?Sized, S: MachineSet<H>> MachineSet<H> for [S] {
        fn list(&self, all: &mut Vec<Candidate<H>>) {
            self.iter().for_each(|set| set.list(all));
        }
    }

    impl<H: Lent + ?Sized, S: MachineSet<H>> MachineSet<H> for Vec<S> {
        fn list(&self, all: &mut Vec<Candidate<H>>) {
            self[..].list(all);
        }
    }

    macro_rules! tuples {
        ($(($($index:tt $part:ident),*))*) => {$(
            impl<H: Lent + ?Sized, $($part: MachineSet<H>),*> MachineSet<H> for ($($part,)*) {
                fn list(&self, all: &mut Vec<Candidate<H>>) {
                    $(self.$index.list(all);)*
                }
            }
        )*};
    }

    tuples! {
        (0 A, 1 B)
        (0 A, 1 B, 2 C)
        (0 A, 1 B, 2 C, 3 D)
    }
}
