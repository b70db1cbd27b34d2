//! A list for each row, with the nodes of all of them in one pool.

use super::{Sparse, clone_in_place};

/// Names an item for as long as it is in its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Node(std::num::NonZeroU32);

impl Node {
    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct List {
    first: Option<Node>,
    last: Option<Node>,
    len: u32,
}

#[derive(Clone, Copy, Debug)]
struct Link<T> {
    item: T,
    previous: Option<Node>,
    next: Option<Node>,
}

#[derive(Debug)]
pub(super) struct Pool<T> {
    links: Vec<Link<T>>,
    /// Unused nodes, chained through `next`.
    free: Option<Node>,
}

clone_in_place!(Pool<T> { plain: free; owning: links; });

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { links: Vec::new(), free: None }
    }
}

impl<T: Copy> Pool<T> {
    fn insert_after(&mut self, list: &mut List, previous: Option<Node>, item: T) {
        let next = previous.map_or(list.first, |previous| self.links[previous.index()].next);
        let link = Link { item, previous, next };
        let node = match self.free {
            Some(node) => {
                self.free = std::mem::replace(&mut self.links[node.index()], link).next;
                node
            }
            None => {
                self.links.push(link);
                let count = u32::try_from(self.links.len()).and_then(TryInto::try_into);
                Node(count.expect("memory ends before 32 bits of nodes do"))
            }
        };
        self.join(list, previous, Some(node));
        self.join(list, Some(node), next);
        list.len += 1;
    }

    fn join(&mut self, list: &mut List, previous: Option<Node>, next: Option<Node>) {
        *previous.map_or(&mut list.first, |it| &mut self.links[it.index()].next) = next;
        *next.map_or(&mut list.last, |it| &mut self.links[it.index()].previous) = previous;
    }

    fn remove(&mut self, list: &mut List, node: Node) -> T {
        let Link { item, previous, next } = self.links[node.index()];
        self.join(list, previous, next);
        self.links[node.index()].next = self.free.replace(node);
        list.len -= 1;
        item
    }

    pub fn push_back(&mut self, list: &mut List, item: T) {
        self.insert_after(list, list.last, item);
    }

    pub fn pop_front(&mut self, list: &mut List) -> Option<T> {
        Some(self.remove(list, list.first?))
    }

    pub fn iter(&self, list: List) -> impl Iterator<Item = (Node, &T)> {
        std::iter::successors(list.first, |node| self.links[node.index()].next)
            .map(|node| (node, &self.links[node.index()].item))
    }
}

#[derive(Debug)]
pub(crate) struct Lists<T> {
    lists: Sparse<List>,
    pool: Pool<T>,
}

clone_in_place!(Lists<T> { owning: lists, pool; });

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { lists: Sparse::default(), pool: Pool::default() }
    }
}

impl<T: Copy> Lists<T> {
    #[inline]
    pub fn len(&self, row: usize) -> usize {
        self.lists.value(row).len as usize
    }

    #[inline]
    pub fn first(&self, row: usize) -> Option<Node> {
        self.lists.value(row).first
    }

    pub fn next(&self, node: Node) -> Option<Node> {
        self.pool.links[node.index()].next
    }

    pub fn get(&self, node: Node) -> &T {
        &self.pool.links[node.index()].item
    }

    pub fn get_mut(&mut self, node: Node) -> &mut T {
        &mut self.pool.links[node.index()].item
    }

    pub fn iter(&self, row: usize) -> impl Iterator<Item = (Node, &T)> {
        self.pool.iter(self.lists.value(row))
    }

    pub fn push_front(&mut self, row: usize, item: T) {
        self.pool.insert_after(self.lists.entry(row), None, item);
    }

    pub fn push_back(&mut self, row: usize, item: T) {
        self.pool.push_back(self.lists.entry(row), item);
    }

    /// Puts the item before those at the end of the list that are `later` than it.
    pub fn insert_in_order(&mut self, row: usize, item: T, later: impl Fn(&T) -> bool) {
        let list = self.lists.entry(row);
        let links = &self.pool.links;
        let previous = std::iter::successors(list.last, |node| links[node.index()].previous)
            .find(|node| !later(&links[node.index()].item));
        self.pool.insert_after(list, previous, item);
    }

    pub fn remove(&mut self, row: usize, node: Node) -> T {
        self.pool.remove(self.lists.entry(row), node)
    }

    pub fn pop_front(&mut self, row: usize) -> Option<T> {
        self.pool.pop_front(self.lists.get_mut(row)?)
    }

    pub fn clear(&mut self, row: usize) {
        while self.pop_front(row).is_some() {}
    }

    /// The lists of the rows that go must be empty.
    pub fn retain_rows(&mut self, keep: &[bool]) {
        self.lists.retain_rows(keep);
    }
}
