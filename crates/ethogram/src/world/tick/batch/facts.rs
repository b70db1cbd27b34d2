//! Reads what agents have beside their variables into a strip.

use super::Surroundings;
use super::steps::Runner;
use super::workspace::Workspace;
use crate::kernel::{Block, Fact, Number, Strip};
use crate::value::formulas::to_seconds;
use crate::world::data::Timer;

impl Runner<'_, '_> {
    pub fn read(&mut self, fact: Fact, to: Strip) {
        let Surroundings { definition, rows, clock, common } = self.around;
        let (program, frames) = (definition.program(), &rows.frames);
        match fact {
            Fact::TimeScale => self.fill(to, |row| rows.tempos.value(row).scale),
            Fact::Dt if program.rate == 1 => self.fill(to, |row| rows.dt(row, clock)),
            Fact::Dt => {
                let (pace, start) = (std::mem::take(&mut self.share.pace), self.share.rows.start);
                self.fill(to, |row| {
                    to_seconds(clock.now.saturating_sub(pace[row - start].last_poll))
                });
                self.share.pace = pace;
            }
            Fact::Now => {
                self.fill(to, |row| clock.now.saturating_add(rows.clock_offsets.value(row)))
            }
            Fact::Elapsed(state) => {
                let entered = frames.entered.column(program.state(state).entry(state));
                self.fill(to, |row| clock.now.saturating_sub(entered(row)));
            }
            Fact::In(state) if state == crate::typed::ROOT => self.fill(to, |_| true),
            // A history has no track, and the number that it carries may be past the last.
            Fact::In(state) if program.state(state).kind.is_history() => self.fill(to, |_| false),
            Fact::In(state) => {
                let track = frames.tracks.column(program.state(state).track as usize);
                self.fill(to, |row| track(row) == state);
            }
            // A gap's slot may be anyone's by now, but nothing uses what is read for a gap.
            Fact::This => {
                self.fill(to, |row| common.directory.handle(rows.slots[row]).to_bits() as i64)
            }
            Fact::IsOff(timer) => {
                let timer = frames.timers.column(timer);
                self.fill(to, |row| matches!(timer(row), Timer::Off));
            }
            Fact::IsBiding(timer) => {
                let timer = frames.timers.column(timer);
                self.fill(to, |row| match timer(row) {
                    Timer::Counting(deadline) => !clock.has_reached(deadline),
                    other => other == Timer::Spent,
                });
            }
        }
    }

    #[inline(always)]
    fn fill<N: Number>(&mut self, to: Strip, of_row: impl Fn(usize) -> N) {
        let Workspace { rows, first_row, packed, .. } = &*self.space;
        let (blocks, width) = (self.strips.of::<N>(to), self.width);
        // Each way of finding a row has its own loop, since to ask costs as much as to read.
        match (*first_row, self.packed) {
            (Some(row), false) => fill(blocks, width, |at| of_row(row + at).encode()),
            (Some(row), true) => {
                fill(blocks, width, |at| of_row(row + usize::from(packed[at])).encode())
            }
            (None, is_packed) => fill(blocks, width, |at| {
                of_row(rows[if is_packed { packed[at].into() } else { at }] as usize).encode()
            }),
        }
    }
}

#[inline(always)]
fn fill<T>(blocks: &[Block<T>], width: usize, of_position: impl Fn(usize) -> T) {
    for (at, bits) in blocks.as_flattened()[..width].iter().enumerate() {
        bits.set(of_position(at));
    }
}
