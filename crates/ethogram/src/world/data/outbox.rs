//! The mail that agents have posted since the last round.

use std::ops::Range;

use super::queues::Post;
use crate::program::Definition;
use crate::storage::Empty;
use crate::value::{Agent, Word};

#[derive(Debug, Default)]
pub(crate) struct Outbox {
    pub letters: Vec<Letter>,
    pub words: Vec<Word>,
    /// In spawn order.
    pub births: Vec<Birth>,
    /// How many of the letters are broadcasts. Each counts as undelivered mail for every agent.
    pub broadcasts: usize,
    /// Births since the host last called.
    pub spawns: usize,
}

impl Empty for Outbox {
    const EMPTY: &'static Self = &Self {
        letters: Vec::new(),
        words: Vec::new(),
        births: Vec::new(),
        broadcasts: 0,
        spawns: 0,
    };
}

#[derive(Clone, Debug)]
pub(crate) struct Letter {
    /// The sender's spawn number, then the letter's own place in the outbox.
    pub order: (u64, usize),
    /// The sender's group.
    pub group: u32,
    pub to: Receiver,
    pub post: Post,
    pub payload: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Receiver {
    One(Agent),
    AllBut(Agent),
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
