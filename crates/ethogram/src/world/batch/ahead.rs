//! Fetches the next window's columns while the kernels work on this one's.
//!
//! Otherwise a large table would be either waiting for memory or computing, and never both.

use std::ops::Range;

use crate::storage::{LINE, prefetch};

/// More at once would only queue up.
const LINES_AT_A_TIME: usize = 12;

/// Addresses that are yet to be fetched.
#[derive(Debug, Default)]
pub(super) struct Ahead(Vec<Range<usize>>);

impl Ahead {
    /// Adds as much memory again as lies in `run`, from its end on.
    pub fn follow<T>(&mut self, run: &[T]) {
        let end = run.as_ptr_range().end.addr();
        self.0.push(end..end + size_of_val(run));
    }

    pub fn forget(&mut self) {
        self.0.clear();
    }

    #[inline(always)]
    pub fn fetch_some(&mut self) {
        if let Some(range) = self.0.last_mut() {
            (0..LINES_AT_A_TIME).for_each(|line| prefetch(range.start + line * LINE));
            range.start += LINES_AT_A_TIME * LINE;
            if range.start >= range.end {
                self.0.pop();
            }
        }
    }
}
