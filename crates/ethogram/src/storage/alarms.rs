//! The time at which each row must next be woken.
//!
//! It is a tournament tree, not a heap: each node holds the earliest alarm under it. So changing an
//! alarm leaves no stale entry behind, and the due rows come out in row order, which is the order
//! of their turns.

use multiversion::multiversion;

use super::{clone_in_place, prefetch_item, push_sparingly, top_bits};

/// Children of a node. Sixteen alarms fill two cache lines.
const FAN: usize = 16;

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
}

#[multiversion(targets("x86_64+avx2"))]
fn due_in(node: &Node, now: i64) -> u32 {
    let mut flags = [0; FAN];
    for (flag, &alarm) in flags.iter_mut().zip(&node.0) {
        *flag = if alarm <= now { u8::MAX } else { 0 };
    }
    top_bits(flags).into()
}

#[multiversion(targets("x86_64+avx2"))]
fn earliest_in(node: &Node) -> i64 {
    node.0.iter().copied().fold(Alarms::NEVER, i64::min)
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

    #[inline]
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
                top.0[0] = self.levels.last().map_or(Self::NEVER, |below| earliest_in(&below[0]));
                push_sparingly(&mut self.levels, vec![top]);
            }
            self.levels[depth].resize(nodes, Node::EMPTY);
            if nodes == 1 {
                break;
            }
            nodes = nodes.div_ceil(FAN);
        }
    }

    /// Gives each row whose alarm is at or before `now`, in order, and clears its alarm.
    #[inline]
    pub fn take_due(&mut self, now: i64, mut due: impl FnMut(usize)) {
        if !self.levels.is_empty() {
            take_due_under(&mut self.levels, 0, now.min(Self::NEVER - 1), &mut due);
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

#[inline(always)]
fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize % FAN);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// Returns the earliest alarm that is left in the node.
fn take_due_under(
    levels: &mut [Vec<Node>],
    node: usize,
    now: i64,
    due: &mut impl FnMut(usize),
) -> i64 {
    let Some((level, below)) = levels.split_last_mut() else { return Alarms::NEVER };
    let (children, first) = (&mut level[node], node * FAN);
    let due_children = due_in(children, now);
    let each_due = || set_bits(due_children);
    if let [_, .., nodes] = &*below {
        // Has the processor fetch them all at once, and not one after another.
        each_due().for_each(|child| nodes[first + child].prefetch());
    }
    if let [lowest, nodes] = &*below {
        // And those under them, since most nodes have only one or two children that are due.
        for node in each_due().map(|child| first + child) {
            set_bits(due_in(&nodes[node], now)).for_each(|it| lowest[node * FAN + it].prefetch());
        }
    }
    for child in each_due() {
        children.0[child] = if below.is_empty() {
            due(first + child);
            Alarms::NEVER
        } else {
            take_due_under(below, first + child, now, due)
        };
    }
    earliest_in(children)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn due(alarms: &mut Alarms, now: i64) -> Vec<usize> {
        let mut rows = Vec::new();
        alarms.take_due(now, |row| rows.push(row));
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
