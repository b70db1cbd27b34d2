//! A container that takes one word until something is put in it.
//!
//! A world has dozens of lists that a simple machine never uses, and an `Instance` is a whole world.

use std::collections::{HashMap, VecDeque};
use std::hash::BuildHasherDefault;
use std::ops::{Deref, DerefMut};

use super::Footprint;

/// To borrow it mutably allocates it, so code that only empties it goes through `in_use`.
#[derive(Debug)]
pub(crate) struct Cold<T>(Option<Box<T>>);

pub(crate) trait Empty: Default + 'static {
    const EMPTY: &'static Self;
}

impl<T: 'static> Empty for Vec<T> {
    const EMPTY: &'static Self = &Self::new();
}

impl<T: 'static> Empty for VecDeque<T> {
    const EMPTY: &'static Self = &Self::new();
}

impl Empty for String {
    const EMPTY: &'static Self = &Self::new();
}

impl<K: 'static, V: 'static, H: 'static> Empty for HashMap<K, V, BuildHasherDefault<H>> {
    const EMPTY: &'static Self = &Self::with_hasher(BuildHasherDefault::new());
}

impl<T> Cold<T> {
    pub const UNUSED: Self = Self(None);

    #[inline(always)]
    pub fn in_use(&mut self) -> Option<&mut T> {
        self.0.as_deref_mut()
    }
}

impl<T: Empty> Deref for Cold<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.0.as_deref().unwrap_or(T::EMPTY)
    }
}

impl<T: Empty> DerefMut for Cold<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.0.get_or_insert_with(allocate)
    }
}

#[cold]
fn allocate<T: Default>() -> Box<T> {
    Box::default()
}

impl<T> Default for Cold<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Clone> Clone for Cold<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl<T: Footprint> Footprint for Cold<T> {
    fn footprint(&self) -> usize {
        self.0.as_ref().map_or(0, Footprint::footprint)
    }
}
