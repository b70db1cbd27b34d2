//! A queue for each row, whose items are sorted into piles by their kind.
//!
//! What makes a queued item wait is mostly its kind. So a reader passes over a whole pile at once, and
//! finds an item from the back of a long queue as quickly as one from the front.

use super::lists::{List, Pool};
use super::{Lists, Node, clone_in_place};

#[derive(Clone, Copy, Debug)]
struct Pile<K> {
    kind: K,
    /// Never empty.
    items: List,
    /// Where the last search ended. No later one need look at the items before it.
    bookmark: Option<Node>,
}

/// An item, and where it lies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found<K, T> {
    /// Items are numbered as they arrive, from 1.
    pub number: u64,
    pub kind: K,
    pub item: T,
    pile: Node,
    node: Node,
}

impl<K, T> Found<K, T> {
    pub fn is_in_pile_of(&self, other: &Self) -> bool {
        self.pile == other.pile
    }
}

#[derive(Debug)]
pub(crate) struct Piles<K, T> {
    piles: Lists<Pile<K>>,
    items: Pool<(u64, T)>,
    pub arrivals: u64,
    /// The items of all rows.
    pub total: usize,
}

clone_in_place!(Piles<K, T> { plain: arrivals, total; owning: piles, items; });

impl<K, T> Default for Piles<K, T> {
    fn default() -> Self {
        Self { piles: Lists::default(), items: Pool::default(), arrivals: 0, total: 0 }
    }
}

impl<K: Copy + PartialEq, T: Copy> Piles<K, T> {
    #[inline]
    pub fn is_empty(&self, row: usize) -> bool {
        self.piles.len(row) == 0
    }

    pub fn len(&self, row: usize) -> usize {
        self.piles.iter(row).map(|(_, pile)| pile.items.len()).sum()
    }

    fn found(&self, pile: Node, node: Node) -> Found<K, T> {
        let (number, item) = self.items[node];
        Found { number, kind: self.piles.get(pile).kind, item, pile, node }
    }

    /// The oldest item of each pile.
    pub fn firsts(&self, row: usize) -> impl Iterator<Item = Found<K, T>> {
        self.piles.iter(row).filter_map(|(at, pile)| Some(self.found(at, pile.items.first()?)))
    }

    pub fn in_order(&self, row: usize) -> Vec<Found<K, T>> {
        let items = |(at, pile): (Node, &Pile<K>)| {
            self.items.iter(pile.items).map(move |(node, _)| self.found(at, node))
        };
        let mut all = Vec::from_iter(self.piles.iter(row).flat_map(items));
        all.sort_unstable_by_key(|it| it.number);
        all
    }

    /// The oldest item in the pile of `first` whose number is at least `from`. The bookmark that it
    /// leaves serves for a higher `from`, until [`sort_again`](Self::sort_again).
    pub fn find_from(&mut self, first: Found<K, T>, from: u64) -> Option<Found<K, T>> {
        let pile = self.piles.get_mut(first.pile);
        let mut node = pile.bookmark.unwrap_or(first.node);
        while self.items[node].0 < from {
            pile.bookmark = Some(node);
            node = self.items.next(node)?;
        }
        Some(self.found(first.pile, node))
    }

    pub fn push(&mut self, row: usize, kind: K, item: T) {
        let known = self.piles.iter(row).find(|(_, pile)| pile.kind == kind).map(|(at, _)| at);
        let new = Pile { kind, items: List::default(), bookmark: None };
        let pile = known.unwrap_or_else(|| self.piles.push_back(row, new));
        (self.arrivals, self.total) = (self.arrivals + 1, self.total + 1);
        self.items.push_back(&mut self.piles.get_mut(pile).items, (self.arrivals, item));
    }

    pub fn remove(&mut self, row: usize, found: Found<K, T>) {
        let pile = self.piles.get_mut(found.pile);
        if pile.bookmark == Some(found.node) {
            pile.bookmark = self.items.previous(found.node);
        }
        self.items.remove(&mut pile.items, found.node);
        self.total -= 1;
        if pile.items.len() == 0 {
            self.piles.remove(row, found.pile);
        }
    }

    /// Changes each item in the piles that `wanted` picks.
    pub fn change(&mut self, row: usize, wanted: impl Fn(K) -> bool, change: impl Fn(&mut T)) {
        for (_, pile) in self.piles.iter(row).filter(|(_, pile)| wanted(pile.kind)) {
            let mut next = pile.items.first();
            while let Some(node) = next {
                change(&mut self.items[node].1);
                next = self.items.next(node);
            }
        }
    }

    /// Gives the pile of `first` a kind, and takes its bookmark out. Piles of one kind become one.
    pub fn sort_again(&mut self, row: usize, first: Found<K, T>, kind: K) {
        let like = |&(at, pile): &(Node, &Pile<K>)| at != first.pile && pile.kind == kind;
        let other = (kind != first.kind).then(|| self.piles.iter(row).find(like)).flatten();
        let mut from = other.map(|(at, _)| at).map(|at| self.piles.remove(row, at).items);
        let pile = self.piles.get_mut(first.pile);
        (pile.kind, pile.bookmark) = (kind, None);
        from.iter_mut().for_each(|from| self.items.merge(&mut pile.items, from, |it| it.0));
    }

    /// The rows that go must be empty.
    pub fn retain_rows(&mut self, keep: &[bool]) {
        self.piles.retain_rows(keep);
    }
}
