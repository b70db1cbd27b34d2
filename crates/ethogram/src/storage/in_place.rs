//! Copying that reuses the space of an earlier copy, which a derived `Clone` does not.

use std::collections::{BinaryHeap, HashMap, VecDeque};

pub(crate) trait Footprint {
    /// The bytes that a copy of it would hold on the heap, without what copies share.
    fn footprint(&self) -> usize;
}

impl<T> Footprint for Vec<T> {
    fn footprint(&self) -> usize {
        size_of_val(&self[..])
    }
}

impl<T> Footprint for VecDeque<T> {
    fn footprint(&self) -> usize {
        self.len() * size_of::<T>()
    }
}

impl<T> Footprint for BinaryHeap<T> {
    fn footprint(&self) -> usize {
        self.len() * size_of::<T>()
    }
}

impl<K, V, S> Footprint for HashMap<K, V, S> {
    fn footprint(&self) -> usize {
        self.len() * size_of::<(K, V)>()
    }
}

impl<T: Footprint> Footprint for Box<T> {
    fn footprint(&self) -> usize {
        size_of::<T>() + T::footprint(self)
    }
}

/// Implements `Clone` field by field, and `Footprint`. `plain` fields own no memory, `owning` ones
/// have a footprint, and `nested` ones hold items that have. A field that is left out is an error.
macro_rules! clone_in_place {
    ($name:ident $(<$($parameter:ident),*>)? {
        $(plain: $($plain:tt),*;)?
        $(owning: $($owning:tt),*;)?
        $(nested: $($nested:tt),*;)?
    }) => {
        clone_in_place!(@clone $name $(<$($parameter),*>)?: $($($plain)*)? $($($owning)*)? $($($nested)*)?);

        impl$(<$($parameter),*>)? $crate::storage::Footprint for $name$(<$($parameter),*>)? {
            fn footprint(&self) -> usize {
                let parts = [
                    $($(self.$owning.footprint(),)*)?
                    $($(self.$nested.iter().map(|it| it.footprint()).sum(),)*)?
                ];
                parts.iter().sum()
            }
        }
    };
    (@clone $name:ident $(<$($parameter:ident),*>)?: $($field:tt)*) => {
        impl$(<$($parameter: Clone),*>)? Clone for $name$(<$($parameter),*>)? {
            #[allow(clippy::init_numbered_fields)]
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}

pub(crate) use clone_in_place;
