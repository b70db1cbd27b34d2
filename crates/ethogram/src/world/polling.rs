//! The part of a turn that comes in every tick: polled waits, then `update` hooks, then `when`.
//!
//! Mostly nothing comes of it. So where the machine has a routine, the hooks and guards are simply run
//! from that list, and the rules are only consulted from the first that stirs something.

use std::cell::OnceCell;

use super::actor::Actor;
use super::clock;
use super::cx::{Cx, Phase};
use super::frames::{Thread, Wait};
use super::host::{Host, Reply};
use crate::kernel::Resume;
use crate::program::{Duty, DutyKind, Owner, SiteKind, Trigger};
use crate::storage::set_bits;
use crate::typed::ROOT;
use crate::value::Word;

impl<'a> Actor<'a> {
    /// Whether the machine's `rate` has the agent poll in this tick. If so, sets `dt`.
    #[inline]
    pub(super) fn keep_pace(&mut self) -> bool {
        let rate = self.program.rate;
        if rate <= 1 {
            return rate == 1;
        }
        let pace = self.rows.pace.entry(self.row);
        let polls = pace.phase == self.clock.polling_phase(rate);
        if polls {
            let last = std::mem::replace(&mut pace.last_poll, self.clock.now);
            self.common.visit.dt = clock::seconds(self.clock.now.saturating_sub(last));
        }
        polls
    }

    /// Goes on for as long as the states stay as they are.
    #[inline]
    pub(super) fn poll(&mut self, host: &mut dyn Host) {
        self.common.visit.changed = false;
        if self.program.layout.frame.threads > 0 && !self.poll_threads(host) {
            return;
        }
        match &self.program.state(self.leaf()).routine {
            Some(routine) if !(self.common.visit.stirred && self.has_business()) => {
                self.run_routine(host, routine)
            }
            _ => self.resume_turn(host, Resume::Update(0)),
        }
    }

    #[inline]
    fn is_undisturbed(&self) -> bool {
        !self.common.visit.changed && self.is_running()
    }

    /// Returns whether the turn goes on.
    #[inline]
    fn poll_threads(&mut self, host: &mut dyn Host) -> bool {
        let mut from = 0;
        while let Some(skipped) = self.threads()[from..].iter().position(Thread::needs_polling) {
            if self.poll_thread(host, from + skipped) || self.is_asking() {
                self.common.visit.stirred = true;
                self.settle(host);
            }
            if !self.is_undisturbed() {
                return false;
            }
            from += skipped + 1;
        }
        if self.highest_paused().is_some() && self.paused_threads().any(Thread::is_polled) {
            self.each_paused(|this| {
                this.top_threads().for_each(|it| _ = this.poll_if_action(host, it))
            });
        }
        self.is_running()
    }

    /// Returns whether the thread took a step.
    #[inline]
    fn poll_thread(&mut self, host: &mut dyn Host, index: usize) -> bool {
        match self.site_of(index).kind {
            SiteKind::Until { test } => self.wake_if(host, index, test),
            SiteKind::EveryTick { body } => {
                self.run_thread(host, index, body);
                true
            }
            _ => self.poll_if_action(host, index),
        }
    }

    /// Returns whether the thread awaited an action that has now ended. One that started in this
    /// turn is first polled in the next.
    #[inline]
    fn poll_if_action(&mut self, host: &mut dyn Host, thread: usize) -> bool {
        let before_the_turn = self.common.visit.tickets_before_the_turn;
        matches!(self.threads()[thread].wait, Wait::Action(it) if it.polled && it.number <= before_the_turn)
            && self.is_running()
            && self.poll_action(host, thread, Phase::Poll)
    }

    #[inline]
    fn run_routine(&mut self, host: &mut dyn Host, routine: &[Duty]) {
        let stirred_earlier = std::mem::take(&mut self.common.visit.stirred);
        for duty in routine {
            let holds = matches!(duty.kind, DutyKind::Decide { .. })
                || self.execute(host, duty.code, duty.origin.owner).is_true();
            if holds || self.common.visit.stirred {
                return self.resume_turn(host, duty.resume(holds));
            }
        }
        self.common.visit.stirred = stirred_earlier;
    }

    /// Goes on with a turn from where a batch or a routine has left it.
    pub(super) fn resume_turn(&mut self, host: &mut dyn Host, resume: Resume) {
        (self.common.visit.changed, self.common.visit.stirred) = (false, true);
        match resume {
            Resume::Update(entry) => self.update_from(host, entry as usize),
            Resume::Guard { transition, holds: Some(true) } if self.wins_outright(transition) => {
                self.take(host, transition);
                return self.settle(host);
            }
            Resume::Guard { transition, holds } => {
                self.common.visit.answered = Some((transition, holds));
                if matches!(self.program.transition(transition).trigger, Trigger::Always) {
                    self.settle(host);
                }
            }
        }
        if self.is_undisturbed() {
            self.check_conditions(host);
        }
        self.common.visit.answered = None;
    }

    fn update_from(&mut self, host: &mut dyn Host, entry: usize) {
        for entry in entry..self.entries() {
            if self.is_asking() {
                self.settle(host);
            }
            if !self.is_undisturbed() {
                return;
            }
            if let Some((index, state)) = self.state_at(entry) {
                self.run(host, state.update, Owner::State(index));
            }
        }
        self.settle(host);
    }

    #[inline]
    pub fn check_conditions(&mut self, host: &mut dyn Host) {
        let took = self.decide(host, |_, state| state.when.iter().copied());
        let visit = &self.common.visit;
        if took || self.is_asking() || visit.meddled || !visit.raised.is_empty() {
            self.settle(host);
        }
    }

    /// Gives their turns to steady agents whose routines are all closures, until something comes of
    /// one. There is a bit for each of the rows from this one. Leaves `row` at the last that had it.
    pub(super) fn run_closure_routines(&mut self, host: &mut dyn Host, rows: u64) {
        self.begin_visit();
        self.common.visit.arguments.clear();
        if let Some(resume) = host.run_routines(self, rows) {
            self.visit(host, |this, host| {
                this.catch_up(host);
                this.resume_turn(host, resume);
            });
        }
    }

    /// The loop of `Host::run_routines`. It is compiled once for each type of context, so that
    /// nothing but the routines themselves is called through a pointer.
    #[inline(always)]
    pub fn each_routine<'r, R>(
        &'r mut self,
        rows: u64,
        routines: &'r [Option<R>],
        mut run: impl for<'c> FnMut(usize, &'c R, &mut Cx<'c>) -> Option<Resume>,
    ) -> Option<Resume> {
        let (first, grid) = (self.row, &self.rows.frames.lanes);
        let (count, mut leaves) = ((u64::BITS - rows.leading_zeros()) as usize, [ROOT; 64]);
        let lanes = &grid.cells()[first * grid.width()..][..count * grid.width()];
        match grid.width() {
            1 => leaves[..count].copy_from_slice(lanes),
            // A state comes after its ancestors.
            width => leaves
                .iter_mut()
                .zip(lanes.chunks_exact(width))
                .for_each(|(leaf, lanes)| *leaf = lanes.iter().copied().fold(ROOT, u16::max)),
        }
        let origin = &self.origin(ROOT);
        let mut cx = Cx { actor: self.reborrow(), origin, action: None, misread: OnceCell::new() };
        let mut resume = None;
        for at in set_bits(rows) {
            cx.actor.row = first + at;
            if let Some(routine) = &routines[usize::from(leaves[at % 64])] {
                resume = run(first + at, routine, &mut cx);
                if resume.is_some() {
                    break;
                }
            }
        }
        cx.own_up();
        self.row = cx.row();
        resume
    }
}

impl<'a> Cx<'a> {
    /// Makes one call of a routine. If anything comes of it, gives whether it returned true.
    #[inline(always)]
    pub(crate) fn do_duty(
        &mut self,
        duty: &'a Duty,
        call: impl FnOnce(&mut Self) -> Reply,
    ) -> Option<bool> {
        self.origin = &duty.origin;
        let holds = matches!(call(self), Reply::Done(Word::Bool(true)));
        (holds || self.actor.common.visit.stirred || self.misread.get().is_some()).then_some(holds)
    }
}
