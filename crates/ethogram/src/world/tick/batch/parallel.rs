//! Shares a table's batches out among threads.
//!
//! Each thread claims whole windows for as long as there are any, so one that starts late, or whose
//! rows are busier, holds no one up. Handovers are then put in row order, so who ran what cannot
//! change a result.

use std::ops::Range;
use std::sync::Mutex;

use rand_pcg::Pcg32;

use super::{Share, Surroundings, Worker};
use crate::kernel::WINDOW;
use crate::world::data::{Columns, Pace, Rows};

/// To wake a thread takes as long as the batches of several thousand agents.
const FEWEST_FOR_A_THREAD: usize = 8 * WINDOW;

pub(super) fn are_worthwhile(rows: &Rows) -> bool {
    rows.len() >= 2 * FEWEST_FOR_A_THREAD
}

/// A range of rows, with all that kernels may write for them.
struct Claim<'a> {
    share: Share<'a>,
    narrow: Vec<&'a mut [u32]>,
    wide: Vec<&'a mut [i64]>,
}

impl Claim<'_> {
    /// Takes the first rows off. Claims start large, since nothing is fetched ahead for the first window
    /// of each, and shrink so that the threads end together.
    fn split_off(&mut self, threads: usize) -> Option<Self> {
        let Range { start, end } = self.share.rows;
        let count = ((end - start) / (2 * threads)).max(2 * WINDOW).next_multiple_of(WINDOW);
        self.share.rows.start = end.min(start + count);
        (start < end).then(|| Self {
            share: Share {
                rows: start..self.share.rows.start,
                random: take(&mut self.share.random, count),
                pace: take(&mut self.share.pace, count),
            },
            narrow: self.narrow.iter_mut().map(|column| take(column, count)).collect(),
            wide: self.wide.iter_mut().map(|column| take(column, count)).collect(),
        })
    }
}

/// Takes up to `count` items off the front. A sparse column may have fewer.
fn take<'a, T>(rest: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    rest.split_off_mut(..count.min(rest.len())).unwrap_or_default()
}

/// Leaves all the handovers with the first of `workers`.
pub(super) fn run(
    around: Surroundings<'_>,
    columns: &mut Columns,
    random: &mut [Option<Pcg32>],
    pace: &mut [Pace],
    workers: &mut Vec<Worker>,
) {
    let threads = rayon::current_num_threads().min(around.rows.len() / FEWEST_FOR_A_THREAD);
    workers.resize_with(workers.len().max(threads), Worker::default);
    let unclaimed = Mutex::new(Claim {
        share: Share { rows: 0..around.rows.len(), random, pace },
        narrow: columns.narrow.iter_mut().map(|column| &mut column[..]).collect(),
        wide: columns.wide.iter_mut().map(|column| &mut column[..]).collect(),
    });
    let claim = || unclaimed.lock().ok()?.split_off(threads);
    let work = |worker: &mut Worker| {
        let _floats = crate::value::StandardFloats::enter();
        while let Some(Claim { share, mut narrow, mut wide }) = claim() {
            worker.run(around, share, &mut narrow, &mut wide);
        }
    };

    let [own, others @ ..] = &mut workers[..threads] else { return };
    rayon::in_place_scope(|scope| {
        others.iter_mut().for_each(|worker| scope.spawn(|_| work(worker)));
        work(own);
    });
    others.iter_mut().for_each(|worker| own.handovers.append(&mut worker.handovers));
    // The stable sort merges runs that are in order already.
    own.handovers.sort_by_key(|handover| handover.row);
}
