//! What one agent reads of another.

use super::actor::Actor;
use crate::value::{Agent, Symbol, Word};

impl Actor<'_> {
    /// The public variable or state with this key, if the other agent has it.
    pub fn read_public(&mut self, other: Agent, key: Symbol) -> Option<Word> {
        if self.common.ticking {
            return self.common.board.reader(key)(other);
        }
        let location = self.common.directory.get(other)?.location;
        let (program, rows) = match self.elsewhere.table(location.table) {
            Some(table) => (table.definition.program(), &table.rows),
            None => (location.table == self.rows.table).then_some((self.program, &*self.rows))?,
        };
        let word = rows.find_public(program, location.row as usize, key)?;
        self.common.texts.heap.in_use().into_iter().for_each(|heap| heap.share(word));
        Some(word)
    }
}
