//! The time at which each row must next be woken.
//!
//! It is a tournament tree, not a heap: each node holds the earliest alarm under it. So changing an
//! alarm leaves no stale entry behind, and the space that it takes depends only on the rows.

use multiversion::multiversion;

use super::{Cold, RowSet, clone_in_place, prefetch_item, push_sparingly, set_bits, top_bits};

/// Children of a node. Sixteen alarms fill two cache lines.
const FAN: usize = 16;

/// How many nodes ahead of the search one is fetched.
const NODES_AHEAD: usize = 16;

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Node([i64; FAN]);

impl Node {
    const EMPTY: Self = Self([Alarms::NEVER; FAN]);

    #[inline(always)]
    fn prefetch(&self) {
        prefetch_item(&self.0, 0);
        prefetch_item(&self.0, FAN - 1);
    }

    /// The children whose alarms are at or before `now`.
    #[inline(always)]
    fn due(&self, now: i64) -> impl Iterator<Item = usize> + use<> {
        let later = self.0.map(|alarm| if alarm > now { u8::MAX } else { 0 });
        set_bits((!top_bits(later)).into())
    }

    #[inline(always)]
    fn earliest(&self) -> i64 {
        self.0.iter().copied().fold(Alarms::NEVER, i64::min)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Alarms {
    /// The first level has an alarm for each row. The last is one node.
    levels: Vec<Vec<Node>>,
}

clone_in_place!(Alarms { nested: levels; });

impl Alarms {
    pub const NEVER: i64 = i64::MAX;

    #[inline(always)]
    pub fn get(&self, row: usize) -> i64 {
        let node = self.levels.first().and_then(|nodes| nodes.get(row / FAN));
        node.map_or(Self::NEVER, |node| node.0[row % FAN])
    }

    #[inline(always)]
    pub fn prefetch(&self, row: usize) {
        if let Some(node) = self.levels.first().and_then(|nodes| nodes.get(row / FAN)) {
            prefetch_item(&node.0, row % FAN);
        }
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, time: i64) {
        if self.get(row) != time {
            self.change(row, time);
        }
    }

    /// A node may be earlier than all that is under it. `take_due` mends that when it gets there.
    fn change(&mut self, row: usize, time: i64) {
        if self.levels.first().is_none_or(|nodes| row / FAN >= nodes.len()) {
            self.grow(row / FAN + 1);
        }
        self.levels[0][row / FAN].0[row % FAN] = time;
        let mut index = row;
        for level in &mut self.levels[1..] {
            index /= FAN;
            let earliest = &mut level[index / FAN].0[index % FAN];
            if *earliest <= time {
                break;
            }
            *earliest = time;
        }
    }

    #[cold]
    fn grow(&mut self, mut nodes: usize) {
        for depth in 0.. {
            if depth == self.levels.len() {
                let mut top = Node::EMPTY;
                top.0[0] = self.levels.last().map_or(Self::NEVER, |below| below[0].earliest());
                push_sparingly(&mut self.levels, vec![top]);
            }
            self.levels[depth].resize(nodes, Node::EMPTY);
            if nodes == 1 {
                break;
            }
            nodes = nodes.div_ceil(FAN);
        }
    }

    /// Adds each row whose alarm is at or before `now` to `due`, and clears its alarm. `nodes` is
    /// working space, and is left empty.
    #[inline(always)]
    pub fn take_due(&mut self, now: i64, due: &mut RowSet, nodes: &mut Cold<Vec<u32>>) {
        let now = now.min(Self::NEVER - 1);
        match &mut self.levels[..] {
            [] => {}
            [only] => take_only(&mut only[0], now, due),
            levels => search(levels, now, due, nodes),
        }
    }

    pub fn retain_rows(&mut self, keep: &[bool]) {
        let rows = self.levels.first().map_or(0, |nodes| nodes.len() * FAN).min(keep.len());
        for (new, old) in (0..rows).filter(|&row| keep[row]).enumerate() {
            let time = self.get(old);
            self.set(old, Self::NEVER);
            self.set(new, time);
        }
    }
}

#[inline(never)]
fn take_only(node: &mut Node, now: i64, due: &mut RowSet) {
    take_rows(node, 0, now, due);
}

#[inline(always)]
fn take_rows(node: &mut Node, index: usize, now: i64, due: &mut RowSet) {
    for child in node.due(now) {
        node.0[child % FAN] = Alarms::NEVER;
        due.insert(index * FAN + child);
    }
}

/// Goes down a level at a time, so that it knows the nodes that it needs well before it needs them,
/// and then back up to mend those that it passed.
#[multiversion(targets("x86_64+avx2"))]
fn search(levels: &mut [Vec<Node>], now: i64, due: &mut RowSet, nodes: &mut Vec<u32>) {
    // Where each level's due nodes lie in `nodes`. Rows are counted in 32 bits, and so fill no more.
    let mut found = [const { 0..0 }; (u32::BITS / FAN.ilog2()) as usize];
    let top = levels.len() - 1;
    nodes.push(0);
    found[top] = 0..1;
    for depth in (1..=top).rev() {
        let (level, start) = (&levels[depth][..], nodes.len());
        for at in found[depth].clone() {
            if let Some(&later) = nodes[..start].get(at + NODES_AHEAD) {
                level[later as usize].prefetch();
            }
            let node = nodes[at] as usize;
            level[node].due(now).for_each(|child| nodes.push((node * FAN + child) as u32));
        }
        found[depth - 1] = start..nodes.len();
    }

    let (lowest, leaves) = (&mut levels[0][..], &nodes[found[0].clone()]);
    for (at, &node) in leaves.iter().enumerate() {
        if let Some(&later) = leaves.get(at + NODES_AHEAD) {
            lowest[later as usize].prefetch();
        }
        take_rows(&mut lowest[node as usize], node as usize, now, due);
    }
    for depth in 0..top {
        let [level, above, ..] = &mut levels[depth..] else { break };
        for node in nodes[found[depth].clone()].iter().map(|&node| node as usize) {
            above[node / FAN].0[node % FAN] = level[node].earliest();
        }
    }
    nodes.clear();
}

#[cfg(test)]
mod tests {
    use super::*;

    fn due(alarms: &mut Alarms, now: i64) -> Vec<usize> {
        let (mut due, mut rows) = (RowSet::default(), Vec::new());
        alarms.take_due(now, &mut due, &mut Cold::default());
        due.drain(|row| rows.push(row));
        rows
    }

    #[test]
    fn due_rows_come_once_in_row_order_as_last_set() {
        let mut alarms = Alarms::default();
        for (row, time) in [(3, 50), (5000, 10), (17, 20), (300, 5), (300, 90), (16, 20)] {
            alarms.set(row, time);
        }
        assert!(due(&mut alarms, 9).is_empty());
        assert_eq!(due(&mut alarms, 20), [16, 17, 5000]);
        assert!(due(&mut alarms, 20).is_empty());
        alarms.retain_rows(&(0..5001).map(|row| row != 0).collect::<Vec<_>>());
        assert_eq!(due(&mut alarms, i64::MAX), [2, 299]);
    }
}
