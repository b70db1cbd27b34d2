//! Finds the texts that are in use, so that the others can be freed.

use std::sync::Arc;

use super::budget::Limit;
use super::common::Common;
use super::table::{Rows, Table};
use crate::program::Program;
use crate::value::{Symbol, SymbolMap, Type, Word};

/// The `shared` values that the host has set, with their names.
pub(crate) type SharedValues = SymbolMap<(Arc<str>, Word)>;

/// The words that refer to memory, each with the table that holds it, if one does.
#[derive(Default)]
pub(crate) struct Roots {
    pub words: Vec<(Word, Option<u32>)>,
    /// How many words were looked at, which is what a sweep costs.
    pub searched: usize,
    table: Option<u32>,
}

impl Roots {
    pub fn add(&mut self, words: impl IntoIterator<Item = Word>) {
        for word in words {
            self.searched += 1;
            if word.symbol() != Symbol::EMPTY {
                self.words.push((word, self.table));
            }
        }
    }

    pub fn add_table(&mut self, program: &Program, rows: &Rows) {
        self.table = Some(rows.table);
        let living = || (0..rows.len()).filter(|&row| rows.is_living(row));
        for variable in program.variables.iter().filter(|it| it.ty == Type::Text) {
            self.add(living().map(|row| rows.variables.get(variable, row)));
        }
        for row in living() {
            self.add(rows.frames.locals[row].iter().copied());
            rows.queues.iter().for_each(|queues| queues.add_words(row, self));
        }
        self.table = None;
    }

    pub fn add_all<'a>(&mut self, tables: impl Iterator<Item = &'a Table>, shared: &SharedValues) {
        self.add(shared.values().map(|&(_, word)| word));
        tables.for_each(|table| self.add_table(table.definition.program(), &table.rows));
    }
}

impl Common {
    #[inline]
    pub fn needs_sweep(&self) -> bool {
        self.texts.needs_sweep(self.directory.alive)
    }

    /// `roots` has all that is outside of `self`.
    pub fn sweep(&mut self, mut roots: Roots) {
        roots.add(self.in_hand.iter().copied());
        for mail in [&self.outbox.posted, &self.outbox.arriving] {
            roots.add(mail.words.iter().copied());
            roots.add(mail.letters.iter().map(|letter| letter.post.name()));
        }
        let is_small = |bytes| self.budget.is_small_share(bytes as u64, Limit::Memory);
        self.texts.sweep(&roots, self.budget.limit(Limit::Memory), is_small);
    }
}
