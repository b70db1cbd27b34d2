//! Starts, parks, resumes and cancels the threads of labels.

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use super::actor::Actor;
use super::host::Host;
use crate::program::{Address, Local, Owner, Site, SiteKind, State};
use crate::typed::StateIndex;
use crate::value::Symbol;
use crate::world::data::{Alarm, Deadline, Thread, Wait};
use crate::world::vm::Cursor;

fn widen(threads: &Range<u32>) -> Range<usize> {
    threads.start as usize..threads.end as usize
}

impl<'a> Actor<'a> {
    #[inline]
    fn place(&mut self, site: u32, wait: Wait) {
        let thread = self.program.site(site).thread as usize;
        self.rows.frames.threads[(self.row, thread)] = Thread { site, wait };
    }

    #[inline]
    pub fn site_of(&self, thread: usize) -> &'a Site {
        self.program.site(self.rows.frames.threads[(self.row, thread)].site)
    }

    /// The threads of the top of the stack: all but the machine's own.
    pub fn top_threads(&self) -> Range<usize> {
        let layout = &self.program.layout;
        widen(&(layout.machine.threads..layout.frame.threads))
    }

    #[inline]
    pub fn start_label(&mut self, state: StateIndex, label: u32) {
        self.place(self.program.state(state).labels[label as usize].sites.start, Wait::STARTING);
    }

    pub fn end_label(&mut self, host: &mut dyn Host, state: StateIndex) {
        self.cancel_threads(host, self.program.state(state).threads.clone());
    }

    /// Does nothing in the action of a transition that has left the state.
    pub fn jump(&mut self, host: &mut dyn Host, state: StateIndex, label: u32) {
        if self.is_active(state) {
            self.end_label(host, state);
            self.start_label(state, label);
        }
    }

    pub fn cancel_threads(&mut self, host: &mut dyn Host, threads: Range<usize>) {
        for index in threads {
            let thread = std::mem::take(&mut self.threads()[index]);
            self.abandon_wait(host, thread);
        }
    }

    fn abandon_wait(&mut self, host: &mut dyn Host, thread: Thread) {
        if let Wait::Action(pending) = thread.wait {
            self.cancel_action(host, thread.site, pending);
        }
        if self.held_state(&thread).is_some() {
            self.offer_again();
        }
    }

    /// The thread that goes next: of the outermost state that has any ready, that whose wait ended
    /// first.
    #[inline]
    pub fn next_ready(&self) -> Option<usize> {
        let threads = &self.rows.frames.threads[self.row];
        let first = threads.iter().position(|it| matches!(it.wait, Wait::Ready(_)))?;
        let end = self.program.state(self.site_of(first).state).threads.end;
        let since = |index: usize| match threads[index].wait {
            Wait::Ready(since) => Some((since, index)),
            _ => None,
        };
        (first..end).filter_map(since).min().map(|(_, index)| index)
    }

    /// Runs a thread from `address` to its next wait.
    #[inline]
    pub fn run_thread(&mut self, host: &mut dyn Host, thread: usize, address: Address) {
        let running = &mut self.rows.frames.threads[(self.row, thread)];
        running.wait = Wait::Running;
        let site = self.program.site(running.site);
        let state = self.program.state(site.state);
        let owner = Owner::Label(site.state, site.thread);
        self.load_locals(state);
        self.execute_label(host, address, owner);
        self.store_locals(state);
        let threads = || self.rows.frames.threads[self.row][state.threads.clone()].iter();
        if site.held && threads().all(|thread| self.held_state(thread).is_none()) {
            self.offer_again();
        }
    }

    /// Gives a local that a migration has added its first value.
    pub fn initialise_local(&mut self, host: &mut dyn Host, index: StateIndex, local: &Local) {
        let (state, Some(code)) = (self.program.state(index), local.initialiser) else { return };
        self.load_locals(state);
        let word = self.evaluate(host, code, Owner::State(index));
        if self.is_running() {
            self.rows.frames.locals[self.row][state.locals.start + local.register as usize] = word;
        }
    }

    #[inline(always)]
    fn load_locals(&mut self, state: &State) {
        if !state.locals.is_empty() {
            let locals = &self.rows.frames.locals[self.row][state.locals.clone()];
            self.scratch.vm.registers.iter_mut().zip(locals).for_each(|(to, from)| *to = *from);
        }
    }

    #[inline(always)]
    fn store_locals(&mut self, state: &State) {
        if !state.locals.is_empty() {
            let locals = &mut self.rows.frames.locals[self.row][state.locals.clone()];
            locals.iter_mut().zip(&self.scratch.vm.registers).for_each(|(to, from)| *to = *from);
        }
    }

    #[inline]
    pub fn park(&mut self, site: u32, wait: Wait) -> ControlFlow<()> {
        self.place(site, wait);
        Break(())
    }

    #[inline]
    pub fn sleep(&mut self, site: u32, deadline: Deadline) -> ControlFlow<()> {
        self.place(site, Wait::Sleep(deadline));
        self.add_to_timetable(
            deadline,
            Alarm::Sleep { thread: self.program.site(site).thread as usize },
        );
        Break(())
    }

    pub fn wait(&mut self, host: &mut dyn Host, site: u32, at: &Cursor) -> ControlFlow<()> {
        let wait = match &self.program.site(site).kind {
            SiteKind::Action { .. } => return self.start_action(host, site, at),
            SiteKind::Event { .. } => Wait::Event,
            SiteKind::All(fork) | SiteKind::Race(fork) => {
                fork.branches.iter().for_each(|branch| self.place(branch.start, Wait::STARTING));
                Wait::Branches
            }
            _ => Wait::Poll,
        };
        self.park(site, wait)
    }

    fn branch_threads(&self, site: u32) -> Range<usize> {
        self.program.site(site).kind.fork().map_or(0..0, |fork| widen(&fork.threads))
    }

    pub fn join(&mut self, site: u32, at: &mut Cursor) -> ControlFlow<()> {
        let branches = self.branch_threads(site);
        let threads = self.threads();
        at.owner.thread().into_iter().for_each(|own| threads[own as usize] = Thread::default());
        if !threads[branches].iter().rev().all(Thread::is_idle) {
            return Break(());
        }
        self.become_parent(site, self.program.site(site).resume, at)
    }

    pub fn win(
        &mut self,
        host: &mut dyn Host,
        site: u32,
        body: Address,
        at: &mut Cursor,
    ) -> ControlFlow<()> {
        self.cancel_threads(host, self.branch_threads(site));
        self.become_parent(site, body, at)?;
        self.go_on(at.owner)
    }

    fn become_parent(&mut self, site: u32, address: Address, at: &mut Cursor) -> ControlFlow<()> {
        self.place(site, Wait::Running);
        at.address = address;
        at.owner = Owner::Label(at.owner.state(), self.program.site(site).thread);
        Continue(())
    }

    /// Ends the waits that the event in hand satisfies, and returns whether there were any.
    pub fn wake_on(&mut self, host: &mut dyn Host, event: Symbol, threads: Range<usize>) -> bool {
        let mut woken = false;
        for thread in threads {
            if self.threads()[thread].wait != Wait::Event {
                continue;
            }
            let site = self.site_of(thread);
            let SiteKind::Event { event: awaited, test } = site.kind else { continue };
            woken |= awaited == event && self.wake_if(host, thread, test);
        }
        woken
    }

    /// Ends a thread's wait if the code at `test` gives true, and returns whether it did.
    pub fn wake_if(&mut self, host: &mut dyn Host, thread: usize, test: Address) -> bool {
        let (state, before) = (self.site_of(thread).state, self.threads()[thread].wait);
        self.load_locals(self.program.state(state));
        // A host function in the test may itself end the wait.
        let is_over = self.evaluate(host, test, Owner::State(state)).is_true()
            && self.threads()[thread].wait == before;
        if is_over {
            self.store_locals(self.program.state(state));
            self.threads()[thread].wait = Wait::Ready(self.scratch.base);
        }
        is_over
    }

    pub fn cancel_waits(&mut self, host: &mut dyn Host) {
        self.cancel_top_waits(host);
        self.each_paused(|this| this.cancel_top_waits(host));
    }

    fn cancel_top_waits(&mut self, host: &mut dyn Host) {
        for index in self.top_threads() {
            let thread = self.threads()[index];
            if matches!(thread.wait, Wait::Idle | Wait::Running | Wait::Ready(_)) {
                continue;
            }
            match self.site_of(index).kind {
                // Each branch of an `all` goes on by itself, and `every tick` never ends.
                SiteKind::All(_) | SiteKind::EveryTick { .. } => continue,
                _ => self.threads()[index].wait = Wait::Ready(self.scratch.base),
            }
            self.abandon_wait(host, thread);
            self.cancel_threads(host, self.branch_threads(thread.site));
        }
    }

    /// Spares the labels of states that are just being entered, so that an `enter` hook can stop
    /// those of the others.
    pub fn stop_labels(&mut self, host: &mut dyn Host) {
        for index in self.top_threads() {
            let is_new = self.scratch.change.cause.is_some()
                && self.threads()[index].wait == Wait::STARTING
                && matches!(self.site_of(index).kind, SiteKind::Start);
            if !is_new {
                self.cancel_threads(host, index..index + 1);
            }
        }
        self.each_paused(|this| this.cancel_threads(host, this.top_threads()));
    }
}
