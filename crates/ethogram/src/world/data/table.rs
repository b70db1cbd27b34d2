//! The agents of one machine in one group, a row each, in spawn order.

use rand_pcg::Pcg32;

use super::agenda::Agenda;
use super::clock::Clock;
use super::columns::Columns;
use super::directory::{Directory, Location};
use super::frames::Frames;
use super::queues::Queues;
use super::tempo::Tempo;
use crate::program::{Definition, Program};
use crate::storage::{
    Alarms, Cold, RareGrid, RowSet, Sparse, clone_in_place, push_sparingly, retain_rows,
};
use crate::typed::StateIndex;
use crate::value::{Agent, Word};

/// Where an agent is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// An agent of another group has spawned it, and it starts in its own group's next tick.
    Starting,
    /// It takes its turns.
    Running,
    /// It entered a top-level final state. It can be read, and does nothing more.
    Ended,
    /// A [`Fault`](crate::Fault) stopped it.
    Faulted,
    /// It is gone, and its handle is stale.
    Despawned,
}

#[derive(Debug)]
pub(crate) struct Table {
    pub definition: Definition,
    pub rows: Rows,
}

clone_in_place!(Table { plain: definition; owning: rows; });

#[derive(Debug, Default)]
pub(crate) struct Rows {
    pub table: u32,
    pub group: u32,
    pub group_name: std::sync::Arc<str>,
    /// Whether the host is asked, on each turn, if an agent's context is still valid.
    pub validated: bool,
    /// The world's `shared` values, by this machine's indices.
    pub shared: Cold<Vec<Word>>,
    /// How many rows have ever been added, and how many of those that are here have despawned.
    pub added: u64,
    pub vacant: usize,

    pub slots: Vec<u32>,
    pub status: Vec<Status>,
    pub keys: Sparse<u64>,
    /// Seeded at the first draw, since many machines never make one.
    pub random: Sparse<Option<Pcg32>>,
    pub pace: Sparse<Pace>,
    /// How far ahead of its group's clock an agent's own is, if it came from another group or world,
    /// or has had a tempo of its own.
    pub clock_offsets: Sparse<i64>,
    pub tempos: Sparse<Tempo>,
    /// The rows whose tempo is not the default.
    pub out_of_step: RowSet,
    pub variables: Columns,
    pub frames: Frames,
    /// The tracks that history states remember.
    pub history: RareGrid<StateIndex>,
    /// For each limited arm of a `choose`: its picks in a row, or if negative, its misses.
    pub counters: RareGrid<i32>,
    pub queues: Option<Box<Queues>>,

    /// Rows with work in every tick: those whose work can all be done in bulk, and the rest.
    pub bulk: RowSet,
    pub polling: RowSet,
    /// Rows with work in the next tick.
    pub due: RowSet,
    /// Rows in which the host has made a label ready, or has set the state.
    pub unsettled: RowSet,
    pub time_alarms: Alarms,
    pub tick_alarms: Alarms,
    pub agenda: Cold<Agenda>,
    /// During a tick, whether the bulk rows have had no batch.
    pub bulk_rows_wait: bool,
    /// Whether batches are paying off. It decides the speed, and nothing else.
    pub batch_was_wasted: bool,
    pub ticks_of_rest: u8,
}

clone_in_place!(Rows {
    plain: table, group, group_name, validated, added, vacant, bulk_rows_wait,
        batch_was_wasted, ticks_of_rest;
    owning: shared, slots, status, keys, random, pace, clock_offsets, tempos, out_of_step, variables, frames, history,
        counters, bulk, polling, due, unsettled, time_alarms, tick_alarms, agenda;
    nested: queues;
});

/// For a machine whose `rate` is above 1.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pace {
    pub phase: u32,
    pub last_poll: i64,
}

impl Table {
    pub fn new(definition: Definition, table: u32, group: u32, shared: Vec<Word>) -> Self {
        let layout = &definition.program().layout;
        let mut rows = Rows {
            table,
            group,
            variables: Columns::new(layout),
            frames: Frames::new(layout.frame),
            history: RareGrid::new(layout.history),
            counters: RareGrid::new(layout.counters),
            ..Rows::default()
        };
        shared.into_iter().for_each(|word| rows.shared.push(word));
        Self { definition, rows }
    }

    /// Gives an agent its row. It has no state yet, and each variable is its type's zero.
    pub fn add_row(&mut self, agent: Agent, clock: &Clock, directory: &mut Directory) -> Location {
        let (rows, program) = (&mut self.rows, self.definition.program());
        let row = rows.slots.len();
        push_sparingly(&mut rows.slots, agent.slot);
        push_sparingly(&mut rows.status, Status::Starting);
        rows.variables.grow_to(row + 1);
        rows.frames.push_row();
        rows.history.push_row();
        rows.counters.push_row();
        for variable in &program.variables {
            rows.variables.set(variable, row, self.definition.unit.module.zero(variable.ty));
        }
        if program.rate > 1 {
            let phase = (rows.added % u64::from(program.rate)) as u32;
            *rows.pace.entry(row) = Pace { phase, last_poll: clock.now };
        }
        rows.added += 1;
        let location = Location { table: rows.table, row: row as u32 };
        directory.slots[agent.slot as usize].location = location;
        location
    }
}

impl Rows {
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn living(&self) -> usize {
        self.len() - self.vacant
    }

    pub fn is_living(&self, row: usize) -> bool {
        self.status[row] != Status::Despawned
    }

    /// The time on an agent's own clock.
    #[inline]
    pub fn now(&self, row: usize, clock: &Clock) -> i64 {
        clock.now.saturating_add(self.clock_offsets.value(row))
    }

    #[inline]
    pub fn elapsed(&self, row: usize, program: &Program, state: StateIndex, clock: &Clock) -> i64 {
        clock.now.saturating_sub(self.frames.entered[(row, program.state(state).entry(state))])
    }

    /// The tracks of the top of the stack, even while a paused state is swapped in.
    #[inline]
    pub fn top_tracks(&self, row: usize) -> &[StateIndex] {
        match self.queues.as_deref() {
            Some(Queues { displaced: Some(frame), paused, .. }) => &paused.tracks[*frame as usize],
            _ => &self.frames.tracks[row],
        }
    }

    /// The first row at or after `from` whose agent can still be reached by a broadcast.
    pub fn first_listening(&self, from: usize) -> Option<usize> {
        (from..self.len())
            .find(|&row| matches!(self.status[row], Status::Starting | Status::Running))
    }

    /// Marks every row whose alarm is due in the tick that `clock` has just begun.
    #[inline(always)]
    pub fn wake(
        &mut self,
        program: &Program,
        before: &Clock,
        clock: &Clock,
        space: &mut Cold<Vec<u32>>,
    ) {
        if !self.out_of_step.is_empty() {
            self.keep_tempos(before, clock, program.rate);
        }
        self.time_alarms.take_due(clock.now, &mut self.due, space);
        self.tick_alarms.take_due(clock.tick, &mut self.due, space);
    }

    /// A despawn only leaves a gap, which keeps the rows in spawn order. Closing the gaps once they
    /// are half of the table makes a despawn cost a constant on average.
    pub fn has_many_gaps(&self) -> bool {
        self.vacant >= 32 && self.vacant * 2 >= self.len()
    }

    /// `keep` is filled with a flag for each of the old rows.
    pub fn close_gaps(&mut self, keep: &mut Vec<bool>, directory: &mut Directory) {
        keep.clear();
        keep.extend(self.status.iter().map(|&status| status != Status::Despawned));
        retain_rows(&mut self.slots, keep);
        retain_rows(&mut self.status, keep);
        self.keys.retain_rows(keep);
        self.random.retain_rows(keep);
        self.pace.retain_rows(keep);
        self.clock_offsets.retain_rows(keep);
        self.tempos.retain_rows(keep);
        self.out_of_step.retain_rows(keep);
        self.variables.retain_rows(keep);
        self.frames.retain_rows(keep);
        self.history.retain_rows(keep);
        self.counters.retain_rows(keep);
        self.queues.iter_mut().for_each(|queues| queues.retain_rows(keep));
        self.bulk.retain_rows(keep);
        self.polling.retain_rows(keep);
        self.due.retain_rows(keep);
        self.unsettled.retain_rows(keep);
        self.time_alarms.retain_rows(keep);
        self.tick_alarms.retain_rows(keep);
        self.vacant = 0;
        for (row, &slot) in (0..).zip(&self.slots) {
            directory.slots[slot as usize].location.row = row;
        }
    }
}
