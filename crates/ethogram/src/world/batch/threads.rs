//! Shares a table's batches out among threads.
//!
//! Each thread has whole windows of its own, and their handovers are joined in row order, so the
//! number of threads cannot change a result.

use rand_pcg::Pcg32;

use super::{Share, Surroundings, Worker};
use crate::kernel::WINDOW;
use crate::world::columns::Columns;
use crate::world::table::{Pace, Rows};

/// To wake a thread takes as long as the batches of several thousand agents.
const FEWEST_FOR_A_THREAD: usize = 8 * WINDOW;

pub(super) fn are_worthwhile(rows: &Rows) -> bool {
    rows.len() >= 2 * FEWEST_FOR_A_THREAD
}

/// Takes up to `count` items off the front. A sparse column may have fewer.
fn take<'a, T>(rest: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    rest.split_off_mut(..count.min(rest.len())).unwrap_or_default()
}

pub(super) fn run(
    around: Surroundings<'_>,
    columns: &mut Columns,
    mut random: &mut [Option<Pcg32>],
    mut pace: &mut [Pace],
    workers: &mut Vec<Worker>,
) {
    let rows = around.rows.len();
    let each = rows.div_ceil(rayon::current_num_threads()).max(FEWEST_FOR_A_THREAD);
    let each = each.next_multiple_of(WINDOW);
    workers.resize_with(workers.len().max(rows.div_ceil(each)), Worker::default);
    let mut narrow = Vec::from_iter(columns.narrow.iter_mut().map(|column| &mut column[..]));
    let mut wide = Vec::from_iter(columns.wide.iter_mut().map(|column| &mut column[..]));
    rayon::in_place_scope(|scope| {
        for (worker, start) in workers.iter_mut().zip((0..rows).step_by(each)) {
            let mut narrow = Vec::from_iter(narrow.iter_mut().map(|column| take(column, each)));
            let mut wide = Vec::from_iter(wide.iter_mut().map(|column| take(column, each)));
            let (random, pace, end) =
                (take(&mut random, each), take(&mut pace, each), start + each);
            let mut work = move || {
                let rows = start..end.min(rows);
                worker.run(around, Share { rows, random, pace }, &mut narrow, &mut wide);
            };
            if end < rows { scope.spawn(move |_| work()) } else { work() }
        }
    });
}
