//! Runs a table's kernels before the turns of a tick.
//!
//! That order cannot be seen: a kernel touches only its agents' own data, and others read only
//! the copies on the board. Only **bulk** agents take part, whose turn would be nothing but hooks and guards.

mod ahead;
mod copying;
mod draws;
mod facts;
mod lookups;
#[cfg(feature = "parallel")]
mod parallel;
mod picks;
mod steps;
mod window;
mod worker;
mod workspace;

use rand_pcg::Pcg32;
pub(crate) use worker::Worker;

use crate::kernel::{BLOCK, Batch};
use crate::program::Definition;
use crate::storage::Cold;
use crate::world::data::{Clock, Common, Pace, Rows, Table};

/// With fewer agents than this, a turn each is faster than a batch.
const FEWEST: usize = 6;

/// If two batches running hand most of their agents over, the table does without for this many ticks.
const REST: u8 = 16;

/// How a world runs the hooks and guards that touch only an agent's own data. It changes the speed
/// of a run and nothing else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Batching {
    /// One agent at a time.
    Off,
    /// Many agents at once, on the thread that ticks.
    #[default]
    On,
    /// The same, with large crowds shared out among the threads of the current rayon pool.
    #[cfg(feature = "parallel")]
    Parallel,
}

/// What kernels may read. The columns that they write have been taken out of `rows`.
#[derive(Clone, Copy)]
struct Surroundings<'a> {
    definition: &'a Definition,
    rows: &'a Rows,
    clock: &'a Clock,
    common: &'a Common,
}

impl<'a> Surroundings<'a> {
    fn batch(self) -> &'a Batch {
        let program = self.definition.program();
        program
            .scaled_batch
            .as_ref()
            .filter(|_| !self.rows.out_of_step.is_empty())
            .unwrap_or(&program.batch)
    }
}

/// What they may write beside variables, for a range of rows. Each slice begins with the first of them.
struct Share<'a> {
    rows: std::ops::Range<usize>,
    random: &'a mut [Option<Pcg32>],
    pace: &'a mut [Pace],
}

impl Table {
    /// Gives each bulk agent that is not due its turn, or as much of it as kernels can. Those that
    /// have some left become due.
    #[inline]
    pub fn run_batches(
        &mut self,
        clock: &Clock,
        common: &Common,
        batching: Batching,
        workers: &mut Cold<Vec<Worker>>,
    ) {
        self.rows.ticks_of_rest = self.rows.ticks_of_rest.saturating_sub(1);
        let has_batches =
            batching != Batching::Off && self.rows.len() >= FEWEST && self.rows.ticks_of_rest == 0;
        self.rows.bulk_rows_wait = !has_batches || self.definition.program().has.chains;
        if !self.rows.bulk_rows_wait && !self.rows.bulk.is_empty() {
            self.run_workers(clock, common, batching, workers);
        }
    }

    #[inline(never)]
    fn run_workers(
        &mut self,
        clock: &Clock,
        common: &Common,
        batching: Batching,
        workers: &mut Vec<Worker>,
    ) {
        let Self { definition, rows } = self;
        if definition.program().batch.draws_random {
            rows.random.entry(rows.slots.len() - 1);
        }
        rows.variables.grow_to(rows.len().next_multiple_of(BLOCK));
        let mut variables = std::mem::take(&mut rows.variables);
        let (mut random, mut pace) =
            (std::mem::take(&mut rows.random), std::mem::take(&mut rows.pace));
        let around = Surroundings { definition, rows, clock, common };
        let (all, streams, paces) = (0..rows.len(), random.written_mut(), pace.written_mut());
        match batching {
            #[cfg(feature = "parallel")]
            Batching::Parallel if parallel::are_worthwhile(rows) => {
                parallel::run(around, &mut variables, streams, paces, workers);
            }
            _ => {
                if workers.is_empty() {
                    workers.push(Worker::default());
                }
                let share = Share { rows: all, random: streams, pace: paces };
                workers[0].run(around, share, &mut variables.narrow, &mut variables.wide);
            }
        }
        (rows.variables, rows.random, rows.pace) = (variables, random, pace);

        for handover in workers.iter_mut().flat_map(|worker| worker.handovers.drain(..)) {
            rows.due.insert(handover.row as usize);
            rows.agenda.handovers.push_back(handover);
        }
        let took_part: usize = workers.iter_mut().map(|it| std::mem::take(&mut it.took_part)).sum();
        let wasted = rows.agenda.handovers.len() * 2 > took_part;
        if std::mem::replace(&mut rows.batch_was_wasted, wasted) && wasted {
            rows.ticks_of_rest = REST;
        }
    }
}
