//! The part of a load or a reload that runs code. By now nothing can fail, except as a fault.

use super::actor::Actor;
use super::cx::Phase;
use super::host::Host;
use crate::program::Owner;
use crate::trace::{Operation, RecordKind, Trigger, Why};
use crate::typed::{ROOT, StateIndex};
use crate::value::Word;
use crate::world::data::Ticket;

/// What a restored agent needs before it goes on. With an unchanged machine, at most the offers.
#[derive(Debug, Default)]
pub(crate) struct Repairs {
    /// Whether the host is to be told of its pending actions.
    pub offers_actions: bool,
    pub orphans: Vec<Orphan>,
    /// Those that need their initial values.
    pub variables: Vec<u32>,
    /// Locals that need theirs, each with the state of its label.
    pub locals: Vec<(StateIndex, u32)>,
    /// States that are in their tracks, active or paused, and have not been entered.
    pub entries: Vec<StateIndex>,
    /// New `after` transitions of the states that go on.
    pub timers: Vec<u32>,
    /// States that are owed a `FINISHED`.
    pub finished: Vec<StateIndex>,
    /// Whether the top of the stack is lost, and the next state takes its place.
    pub resumes: bool,
    /// Whether a label has been started or dropped.
    pub settles: bool,
}

/// A pending action that nothing waits for any more.
#[derive(Debug)]
pub(crate) struct Orphan {
    pub ticket: Ticket,
    /// Its extern, if there still is one.
    pub action: Option<u32>,
    pub memo: Word,
}

impl Repairs {
    fn changes_states(&self) -> bool {
        let lists = self.entries.len() + self.timers.len() + self.finished.len();
        self.settles || self.resumes || lists > 0
    }

    pub fn are_needed(&self) -> bool {
        self.offers_actions
            || self.orphans.len() + self.variables.len() + self.locals.len() > 0
            || self.changes_states()
    }
}

impl Actor<'_> {
    pub fn repair(&mut self, host: &mut dyn Host, repairs: &Repairs) {
        for variable in repairs.variables.iter().map(|&it| &self.program.variables[it as usize]) {
            if let Some(code) = variable.initial {
                let result = self.execute(host, code, Owner::State(ROOT));
                let word = result.map_or(Word::Nothing, |it| self.scratch.vm.registers[it]);
                self.rows.variables.set(variable, self.row, word);
            }
        }
        if !repairs.locals.is_empty() {
            self.initialise_locals(host, repairs, false);
            self.each_paused(|this| this.initialise_locals(host, repairs, true));
        }
        repairs.orphans.iter().for_each(|orphan| self.cancel_orphan(host, orphan));
        if repairs.offers_actions {
            self.offer_actions(host);
        }
        if repairs.changes_states() {
            self.scratch.change.cause = Some(Why::new(Trigger::Host, Operation::Migrate));
            self.each_paused(|this| this.leaving(|this| this.repair_top(host, repairs, true)));
            self.repair_top(host, repairs, false);
            if repairs.resumes {
                let resumed = self.paused_tracks().next().map(<[_]>::to_vec);
                self.scratch.change.next = resumed.unwrap_or_default();
                self.resume_top(host);
            }
            self.changed();
            self.settle(host);
        } else if self.is_asking() || !self.scratch.todo.raised.is_empty() {
            // An initialiser has left something to do.
            self.settle(host);
        }
    }

    fn initialise_locals(&mut self, host: &mut dyn Host, repairs: &Repairs, is_paused: bool) {
        for &(state, local) in &repairs.locals {
            if self.is_in_frame(state, is_paused) {
                self.initialise_local(host, state, &self.program.locals[local as usize]);
            }
        }
    }

    /// Whether a state is in the level of the stack that is swapped in.
    fn is_in_frame(&self, state: StateIndex, is_paused: bool) -> bool {
        self.program.is_active(self.tracks(), state) && !(is_paused && state == ROOT)
    }

    fn offer_actions(&mut self, host: &mut dyn Host) {
        let mut ended = false;
        let mut offer = |this: &mut Self, threads: std::ops::Range<usize>| {
            for thread in threads {
                ended |= this.is_running() && this.poll_action(host, thread, Phase::Restored);
            }
        };
        offer(self, 0..self.top_threads().end);
        self.each_paused_as_it_lies(|this| offer(this, this.top_threads()));
        if ended {
            self.settle_next_turn();
        }
    }

    /// A state that is entered under the top of the stack is paused at once, so that the `resume`
    /// that it gets later has its pair.
    fn repair_top(&mut self, host: &mut dyn Host, repairs: &Repairs, is_paused: bool) {
        let (program, row) = (self.program, self.row);
        let is_here = |this: &Self, state| this.is_in_frame(state, is_paused);
        for &transition in &repairs.timers {
            if is_here(self, program.transition(transition).source) {
                self.start_timer(host, transition);
            }
        }
        for &state in &repairs.finished {
            if is_here(self, state) {
                self.announce_finish(state);
            }
        }
        let new: Vec<_> = repairs.entries.iter().copied().filter(|&it| is_here(self, it)).collect();
        self.scratch.change.next = self.tracks().to_vec();
        new.iter()
            .for_each(|&it| self.rows.frames.tracks[row][program.state(it).track as usize] = ROOT);
        for &state in &new {
            self.rows.frames.tracks[row][program.state(state).track as usize] = state;
            self.trace_change(host, RecordKind::Enter, state);
            self.enter(host, state, None);
        }
        new.iter().rev().filter(|_| is_paused).for_each(|&state| self.pause_state(host, state));
    }
}
