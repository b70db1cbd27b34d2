//! A list for each row, with the nodes of all of them in one pool.

use std::ops::{Index, IndexMut};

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

impl List {
    pub fn len(self) -> usize {
        self.len as usize
    }

    pub fn first(self) -> Option<Node> {
        self.first
    }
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
    fn insert_after(&mut self, list: &mut List, previous: Option<Node>, item: T) -> Node {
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
        node
    }

    fn join(&mut self, list: &mut List, previous: Option<Node>, next: Option<Node>) {
        *previous.map_or(&mut list.first, |it| &mut self.links[it.index()].next) = next;
        *next.map_or(&mut list.last, |it| &mut self.links[it.index()].previous) = previous;
    }

    pub fn remove(&mut self, list: &mut List, node: Node) -> T {
        let Link { item, previous, next } = self.links[node.index()];
        self.join(list, previous, next);
        self.links[node.index()].next = self.free.replace(node);
        list.len -= 1;
        item
    }

    pub fn push_back(&mut self, list: &mut List, item: T) -> Node {
        self.insert_after(list, list.last, item)
    }

    /// Empties `from` into `list`. Both are in the order of `key`, and mostly one follows the other.
    pub fn merge(&mut self, list: &mut List, from: &mut List, key: impl Fn(&T) -> u64) {
        if list.len < from.len {
            std::mem::swap(list, from);
        }
        let mut previous = list.last;
        while let Some(item) = from.last.map(|last| self.remove(from, last)) {
            while let Some(later) = previous.filter(|&node| key(&self[node]) > key(&item)) {
                previous = self.previous(later);
            }
            self.insert_after(list, previous, item);
        }
    }

    pub fn next(&self, node: Node) -> Option<Node> {
        self.links[node.index()].next
    }

    pub fn previous(&self, node: Node) -> Option<Node> {
        self.links[node.index()].previous
    }

    pub fn pop_front(&mut self, list: &mut List) -> Option<T> {
        Some(self.remove(list, list.first?))
    }

    pub fn iter(&self, list: List) -> impl Iterator<Item = (Node, &T)> {
        std::iter::successors(list.first, |node| self.links[node.index()].next)
            .map(|node| (node, &self.links[node.index()].item))
    }
}

impl<T> Index<Node> for Pool<T> {
    type Output = T;

    fn index(&self, node: Node) -> &T {
        &self.links[node.index()].item
    }
}

impl<T> IndexMut<Node> for Pool<T> {
    fn index_mut(&mut self, node: Node) -> &mut T {
        &mut self.links[node.index()].item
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
        self.pool.next(node)
    }

    pub fn get(&self, node: Node) -> &T {
        &self.pool[node]
    }

    pub fn get_mut(&mut self, node: Node) -> &mut T {
        &mut self.pool[node]
    }

    pub fn iter(&self, row: usize) -> impl Iterator<Item = (Node, &T)> {
        self.pool.iter(self.lists.value(row))
    }

    pub fn push_front(&mut self, row: usize, item: T) {
        self.pool.insert_after(self.lists.entry(row), None, item);
    }

    pub fn push_back(&mut self, row: usize, item: T) -> Node {
        self.pool.push_back(self.lists.entry(row), item)
    }

    pub fn remove(&mut self, row: usize, node: Node) -> T {
        self.pool.remove(self.lists.entry(row), node)
    }

    pub fn pop_front(&mut self, row: usize) -> Option<T> {
        self.pool.pop_front(self.lists.get_mut(row)?)
    }

    /// The lists of the rows that go must be empty.
    pub fn retain_rows(&mut self, keep: &[bool]) {
        self.lists.retain_rows(keep);
    }
}
