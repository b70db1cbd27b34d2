//! Fetches the next window's columns while the kernels work on this one's.
//!
//! Otherwise a large table would be either waiting for memory or computing, and never both.

use std::collections::VecDeque;
use std::ops::Range;

use crate::storage::{LINE, prefetch};

/// More at once would only queue up.
const MOST_LINES_IN_A_STEP: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Ahead {
    /// Addresses that are yet to be fetched, in the order in which they will be needed.
    ranges: VecDeque<Range<usize>>,
    /// How many lines this window has asked for, and how many steps it has run.
    lines: usize,
    steps: usize,
    lines_in_a_step: usize,
}

impl Ahead {
    /// Adds as much memory again as lies in `run`, from its end on.
    pub fn follow<T>(&mut self, run: &[T]) {
        let end = run.as_ptr_range().end.addr();
        self.ranges.push_back(end..end + size_of_val(run));
        self.lines += size_of_val(run) / LINE;
    }

    /// Sets a pace that would have ended the last window's fetches two thirds of the way through its steps.
    ///
    /// Spread over all of the steps, the last lines come too late when two threads share the memory.
    pub fn begin_window(&mut self) {
        let pace = (self.lines * 3).div_ceil(self.steps.max(1) * 2);
        self.lines_in_a_step = pace.min(MOST_LINES_IN_A_STEP);
        (self.lines, self.steps) = (0, 0);
        self.ranges.clear();
    }

    /// Fetches a step's share, but for the `woven` lines that it will fetch as it goes. Gives their address.
    #[inline(always)]
    pub fn fetch_some(&mut self, woven: usize) -> Option<usize> {
        self.steps += 1;
        self.fetch(self.lines_in_a_step.saturating_sub(woven));
        let range = self.ranges.front_mut()?;
        let start = range.start;
        range.start += woven * LINE;
        if range.start >= range.end {
            self.ranges.pop_front();
        }
        Some(start)
    }

    #[inline(always)]
    fn fetch(&mut self, mut lines: usize) {
        while let Some(range) = self.ranges.front_mut() {
            while lines > 0 && range.start < range.end {
                prefetch(range.start);
                (range.start, lines) = (range.start + LINE, lines - 1);
            }
            if range.start < range.end {
                return;
            }
            self.ranges.pop_front();
        }
    }
}
