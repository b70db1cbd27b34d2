//! For each row, a list of letters: a header of the owner's choosing, and a payload of any length.

use super::lists::{List, Pool};
use super::{Lists, Node, clone_in_place};
use crate::value::{Symbol, Word};

#[derive(Debug)]
pub(crate) struct Mailbox<H> {
    letters: Lists<(H, List)>,
    words: Pool<Word>,
}

clone_in_place!(Mailbox<H> { owning: letters, words; });

impl<H> Default for Mailbox<H> {
    fn default() -> Self {
        Self { letters: Lists::default(), words: Pool::default() }
    }
}

impl<H: Copy> Mailbox<H> {
    #[inline]
    pub fn len(&self, row: usize) -> usize {
        self.letters.len(row)
    }

    #[inline]
    pub fn first(&self, row: usize) -> Option<Node> {
        self.letters.first(row)
    }

    pub fn next(&self, node: Node) -> Option<Node> {
        self.letters.next(node)
    }

    pub fn header(&self, node: Node) -> H {
        self.letters.get(node).0
    }

    pub fn header_mut(&mut self, node: Node) -> &mut H {
        &mut self.letters.get_mut(node).0
    }

    pub fn payload(&self, node: Node) -> impl Iterator<Item = Word> {
        self.words.iter(self.letters.get(node).1).map(|(_, &word)| word)
    }

    pub fn nodes(&self, row: usize) -> impl Iterator<Item = Node> {
        self.letters.iter(row).map(|(node, _)| node)
    }

    /// Adds the symbols in a row's payloads, and the one that `event` finds in each header.
    pub fn symbols(&self, row: usize, event: impl Fn(H) -> Symbol, symbols: &mut Vec<Symbol>) {
        for node in self.nodes(row) {
            symbols.push(event(self.header(node)));
            symbols.extend(self.payload(node).map(Word::symbol));
        }
    }

    pub fn push(&mut self, row: usize, header: H, payload: &[Word]) {
        self.insert_in_order(row, header, payload, |_| false);
    }

    /// Puts the letter before those at the end of the list that are `later` than it.
    pub fn insert_in_order(
        &mut self,
        row: usize,
        header: H,
        payload: &[Word],
        later: impl Fn(&H) -> bool,
    ) {
        let mut words = List::default();
        payload.iter().for_each(|&word| self.words.push_back(&mut words, word));
        self.letters.insert_in_order(row, (header, words), |(other, _)| later(other));
    }

    pub fn remove(&mut self, row: usize, node: Node) {
        let (_, mut words) = self.letters.remove(row, node);
        while self.words.pop_front(&mut words).is_some() {}
    }

    /// Takes the first letter, and leaves its payload in `payload`.
    pub fn pop(&mut self, row: usize, payload: &mut Vec<Word>) -> Option<H> {
        let (header, mut words) = self.letters.pop_front(row)?;
        payload.clear();
        payload.extend(std::iter::from_fn(|| self.words.pop_front(&mut words)));
        Some(header)
    }

    pub fn clear(&mut self, row: usize) {
        while let Some(node) = self.first(row) {
            self.remove(row, node);
        }
    }

    /// The lists of the rows that go must be empty.
    pub fn retain_rows(&mut self, keep: &[bool]) {
        self.letters.retain_rows(keep);
    }
}
