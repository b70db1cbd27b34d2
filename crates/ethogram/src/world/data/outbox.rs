//! The mail that agents have posted, until it is delivered.

use std::ops::Range;

use super::queues::Post;
use crate::program::Definition;
use crate::storage::Empty;
use crate::value::{Agent, Word};

#[derive(Debug, Default)]
pub(crate) struct Outbox {
    /// The next round, and the one that is being delivered.
    pub posted: Round,
    pub arriving: Round,
    /// In spawn order.
    pub births: Vec<Birth>,
}

#[derive(Debug, Default)]
pub(crate) struct Round {
    pub letters: Vec<Letter>,
    pub words: Vec<Word>,
}

impl Round {
    const EMPTY: Self = Self { letters: Vec::new(), words: Vec::new() };
}

impl Empty for Outbox {
    const EMPTY: &'static Self =
        &Self { posted: Round::EMPTY, arriving: Round::EMPTY, births: Vec::new() };
}

#[derive(Clone, Debug)]
pub(crate) struct Letter {
    /// The sender's spawn number, then the letter's own place in the round.
    pub order: (u64, u32),
    pub sender: Agent,
    /// The sender's group.
    pub group: u32,
    /// A broadcast has none.
    pub to: Option<Agent>,
    pub post: Post,
    pub payload: Range<u32>,
}

/// An agent that has a handle and no row yet.
#[derive(Debug)]
pub(crate) struct Birth {
    pub agent: Agent,
    pub serial: u64,
    pub definition: Definition,
    pub parent_table: u32,
}

impl Outbox {
    pub fn birth(&self, serial: u64) -> Option<&Birth> {
        let index = self.births.binary_search_by_key(&serial, |birth| birth.serial).ok()?;
        self.births.get(index)
    }
}
