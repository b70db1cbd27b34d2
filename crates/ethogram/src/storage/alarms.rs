//! The time at which each row must next be woken.
//!
//! It is a tournament tree, not a heap: each node holds the earliest alarm under it. So changing an
//! alarm leaves no stale entry behind, and the due rows come out in row order, which is the order
//! of their turns.

use super::clone_in_place;

/// Children of a node. Sixteen alarms fill two cache lines.
const FAN: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct Alarms {
    /// The first level has an alarm for each row. The last is no longer than `FAN`.
    levels: Vec<Vec<i64>>,
}

clone_in_place!(Alarms { nested: levels; });

impl Alarms {
    pub const NEVER: i64 = i64::MAX;

    #[inline]
    pub fn get(&self, row: usize) -> i64 {
        self.levels.first().and_then(|rows| rows.get(row)).copied().unwrap_or(Self::NEVER)
    }

    /// A node may be earlier than all that is under it. `take_due` mends that when it gets there.
    #[inline]
    pub fn set(&mut self, row: usize, time: i64) {
        if self.get(row) == time {
            return;
        }
        if self.levels.first().is_none_or(|rows| row >= rows.len()) {
            self.grow(row + 1);
        }
        self.levels[0][row] = time;
        let mut index = row;
        for level in &mut self.levels[1..] {
            index /= FAN;
            if level[index] <= time {
                break;
            }
            level[index] = time;
        }
    }

    fn grow(&mut self, rows: usize) {
        let mut length = rows;
        for depth in 0.. {
            if depth == self.levels.len() {
                let below = self.levels.last().map_or(&[][..], Vec::as_slice);
                let earliest = |nodes: &[i64]| nodes.iter().copied().fold(Self::NEVER, i64::min);
                self.levels.push(below.chunks(FAN).map(earliest).collect());
            }
            self.levels[depth].resize(length, Self::NEVER);
            if length <= FAN {
                break;
            }
            length = length.div_ceil(FAN);
        }
    }

    /// Gives each row whose alarm is at or before `now`, in order, and clears its alarm.
    pub fn take_due(&mut self, now: i64, mut due: impl FnMut(usize)) {
        take_due_under(&mut self.levels, 0, now.min(Self::NEVER - 1), &mut due);
    }

    pub fn retain_rows(&mut self, keep: &[bool]) {
        self.levels.truncate(1);
        if let Some(rows) = self.levels.first_mut() {
            super::retain_rows(rows, keep);
            let rows = rows.len();
            self.grow(rows);
        }
    }
}

/// Returns the earliest alarm that is left under `parent`.
fn take_due_under(
    levels: &mut [Vec<i64>],
    parent: usize,
    now: i64,
    due: &mut impl FnMut(usize),
) -> i64 {
    let Some((level, below)) = levels.split_last_mut() else {
        return Alarms::NEVER;
    };
    let mut earliest = Alarms::NEVER;
    for (index, alarm) in level.iter_mut().enumerate().skip(parent * FAN).take(FAN) {
        if *alarm <= now {
            if below.is_empty() {
                due(index);
            }
            *alarm = take_due_under(below, index, now, due);
        }
        earliest = earliest.min(*alarm);
    }
    earliest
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
        assert_eq!(due(&mut alarms, 9), []);
        assert_eq!(due(&mut alarms, 20), [16, 17, 5000]);
        assert_eq!(due(&mut alarms, 20), []);
        alarms.retain_rows(&(0..5001).map(|row| row != 0).collect::<Vec<_>>());
        assert_eq!(due(&mut alarms, i64::MAX), [2, 299]);
    }
}
