//! Frees the texts and collections that nothing holds.

use std::sync::Arc;

use super::budget::Limit;
use super::common::Common;
use super::table::{Rows, Table};
use super::texts::{Texts, size_of_text};
use crate::program::Program;
use crate::storage::{Empty, clone_in_place};
use crate::value::{Constant, Symbol, SymbolMap, Type, Word};

/// The `shared` values that the host has set, with their names.
pub(crate) type SharedValues = SymbolMap<(Arc<str>, Word)>;

/// A sweep that is under way. Between sweeps it is only space.
#[derive(Debug, Default)]
pub(crate) struct Roots {
    /// The words that refer to memory, each with the table that holds it, if one does.
    words: Vec<(Word, Option<u32>)>,
    /// How many words were looked at, which is what a sweep costs.
    searched: usize,
    table: Option<u32>,
    /// What has not been reached yet, and the bytes that have been through each table.
    texts: SymbolMap<Arc<str>>,
    orphans: SymbolMap<Arc<Constant>>,
    held: Vec<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct LastSweep {
    /// What it kept, in number and in bytes, and how many words it had to search.
    kept: (usize, usize),
    searched: usize,
    /// If that was more than the limit, the tables that held much of it.
    pub hoarders: Vec<u32>,
    /// Whether it was past the limit by more than a half.
    pub is_far_over: bool,
    /// Whether it was in the present call from the host.
    pub is_fresh: bool,
    space: Space,
}

/// What the next sweep will work in. A copy of a world need not have it.
#[derive(Debug, Default)]
struct Space(Option<Box<Roots>>);

impl Clone for Space {
    fn clone(&self) -> Self {
        Self(None)
    }

    fn clone_from(&mut self, _: &Self) {}
}

clone_in_place!(LastSweep { plain: kept, searched, is_far_over, is_fresh, space; owning: hoarders; });

impl Empty for LastSweep {
    const EMPTY: &'static Self = &Self {
        kept: (0, 0),
        searched: 0,
        hoarders: Vec::new(),
        is_far_over: false,
        is_fresh: false,
        space: Space(None),
    };
}

impl Roots {
    pub fn add(&mut self, words: impl IntoIterator<Item = Word>) {
        for word in words {
            self.searched += 1;
            if word.symbol() != Symbol::EMPTY || matches!(word, Word::Collection(_)) {
                self.words.push((word, self.table));
            }
        }
    }

    pub fn add_table(&mut self, program: &Program, rows: &Rows) {
        self.add(rows.shared.iter().copied());
        self.table = Some(rows.table);
        let living = || (0..rows.len()).filter(|&row| rows.is_living(row));
        for variable in
            program.variables.iter().filter(|it| it.ty == Type::Text || it.ty.is_collection())
        {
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
    /// A sweep reads every agent, so it waits until there is as much to gain, or the limit may be passed.
    #[inline]
    pub fn needs_sweep(&self) -> bool {
        let (LastSweep { kept, searched, .. }, (count, bytes)) =
            (&*self.texts.last_sweep, self.texts.size());
        let cost = self.directory.alive.max(*searched);
        let is_over = || bytes as u64 > self.budget.limit(Limit::Memory);
        let growth = || if is_over() { kept.1 / 4 } else { kept.1 + (cost << 4) };
        count > 2 * kept.0 + cost + 256 || bytes > kept.1 + growth() + (1 << 20)
    }

    /// `add_roots` adds all that is outside of `self`.
    pub fn sweep(&mut self, add_roots: impl FnOnce(&mut Roots)) {
        let mut space = self.texts.last_sweep.space.0.take().unwrap_or_default();
        let roots = &mut *space;
        add_roots(roots);
        roots.add(self.in_hand.iter().copied());
        roots.add(self.board.words());
        for mail in [&self.outbox.posted, &self.outbox.arriving] {
            roots.add(mail.words.iter().copied());
            roots.add(mail.letters.iter().map(|letter| letter.post.name()));
        }
        self.texts.keep(roots);

        let (kept, last) = (self.texts.size(), &mut *self.texts.last_sweep);
        (last.kept, last.searched, last.is_fresh) =
            (kept, std::mem::take(&mut roots.searched), true);
        let is_over = kept.1 as u64 > self.budget.limit(Limit::Memory);
        last.is_far_over = kept.1 as u64 / 3 * 2 > self.budget.limit(Limit::Memory);
        let hoards = |&(_, bytes): &(u32, usize)| {
            is_over && !self.budget.is_small_share(bytes as u64, Limit::Memory)
        };
        last.hoarders.clear();
        last.hoarders
            .extend((0..).zip(roots.held.drain(..)).filter(hoards).map(|(table, _)| table));
        last.space.0 = Some(space);
    }
}

impl Texts {
    /// In number and in bytes.
    #[inline]
    pub fn size(&self) -> (usize, usize) {
        (
            self.dynamic.len() + self.heap.orphans.len() + self.heap.len(),
            self.text_bytes + self.heap.bytes,
        )
    }

    /// Frees all that the roots do not reach.
    fn keep(&mut self, roots: &mut Roots) {
        roots.texts.extend(self.dynamic.drain());
        roots.orphans.extend(self.heap.orphans.drain());
        self.text_bytes = 0;
        while let Some((word, table)) = roots.words.pop() {
            roots.table = table;
            let mut bytes = 0;
            if let Some((symbol, text)) = roots.texts.remove_entry(&word.symbol()) {
                bytes = size_of_text(&text);
                self.text_bytes += bytes;
                self.dynamic.insert(symbol, text);
            } else if let Some((size, words)) = self.heap.mark(word) {
                bytes = size;
                roots.add(words.iter().copied());
            } else if let Some((hash, orphan)) =
                word.handle().constant().and_then(|it| roots.orphans.remove_entry(&it))
            {
                roots.add(orphan.contents().words.iter().copied());
                self.heap.orphans.insert(hash, orphan);
            }
            if let Some(table) = table.map(|table| table as usize) {
                roots.held.resize(roots.held.len().max(table + 1), 0);
                roots.held[table] += bytes;
            }
        }
        roots.table = None;
        roots.texts.clear();
        roots.orphans.clear();
        self.heap.sweep();
    }
}
