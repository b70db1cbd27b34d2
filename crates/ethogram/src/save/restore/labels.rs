//! Restores the label of a state: at its place if all of it still fits, and else from its start.

use smallvec::SmallVec;

use super::agent::Restorer;
use crate::chart::ExternKind;
use crate::error::Error;
use crate::program::{MEMO, SiteKind};
use crate::save::mapping::Place;
use crate::save::model::{self, Entry, Waiting};
use crate::save::report::AdjustmentKind;
use crate::save::{damaged, item};
use crate::typed::StateIndex;
use crate::value::{Type, Word};
use crate::world::{Orphan, Pending, Thread, Ticket, Wait};

impl<'m> Restorer<'_, 'm> {
    pub(super) fn label(&mut self, index: StateIndex, saved: &Entry) -> Result<(), Error> {
        let state = self.actor.program.state(index);
        let mut start = state.default_label.filter(|_| self.mapping.new_labels.contains(&index));
        if let Some(first) = saved.threads.first() {
            if self.threads(index, &saved.threads)? {
                return Ok(());
            }
            self.actor.threads()[state.threads.clone()].fill(Thread::default());
            self.orphan_actions(saved)?;
            let wait = self.wait(first)?.0;
            let label = &self.mapping.saved.states[wait.state as usize].labels[wait.label as usize];
            let successor = self.mapping.label(index, label);
            if successor.is_none() {
                self.note(AdjustmentKind::LabelLost, (Some(&state.name), &label.name));
            }
            start = successor.or(state.default_label);
            self.repairs.settles = true;
        }
        if let Some(label) = start {
            self.actor.start_label(index, label);
            self.repairs.settles = true;
            self.note(
                AdjustmentKind::LabelStarted,
                (Some(&state.name), &state.labels[label as usize].name),
            );
        }
        Ok(())
    }

    fn wait(
        &self,
        thread: &model::Thread,
    ) -> Result<(&'m model::Wait, Option<&'m Place<'m>>), Error> {
        let wait = item(&self.mapping.saved.waits, thread.wait, "wait")?;
        if wait.locals.len() != thread.locals.len() {
            return Err(damaged("a label has the wrong number of locals"));
        }
        Ok((wait, self.mapping.waits[thread.wait as usize].as_ref()))
    }

    /// Returns whether they all have their places, and make one label with its open branches. Only
    /// then can no two of them take one register for different things.
    fn threads(&mut self, index: StateIndex, saved: &[model::Thread]) -> Result<bool, Error> {
        let mut placed = SmallVec::<[(usize, Waiting); 4]>::new();
        for thread in saved {
            let Some(place) = self.wait(thread)?.1 else { return Ok(false) };
            let (site, threads) = (self.actor.program.site(place.site), self.actor.threads());
            let is_open = |fork: u32| {
                let parent = threads[self.mapping.definition.program().site(fork).thread as usize];
                (parent.site, parent.wait) == (fork, Wait::Branches)
            };
            let fits = site.state == index
                && threads[site.thread as usize].is_idle()
                && place.fork.is_none_or(is_open)
                && can_wait(&site.kind, thread.waiting);
            if !fits || !self.locals(place, thread)? {
                return Ok(false);
            }
            // An action is given its ticket only once the whole label is known to go on.
            let wait =
                if let Waiting::Branches = thread.waiting { Wait::Branches } else { Wait::Running };
            self.actor.threads()[site.thread as usize] = Thread { site: place.site, wait };
            placed.push((site.thread as usize, thread.waiting));
        }
        for (thread, waiting) in placed {
            self.actor.threads()[thread].wait = self.waiting(waiting);
        }
        Ok(true)
    }

    /// Returns whether each has a value of its type.
    fn locals(&mut self, place: &Place<'_>, thread: &model::Thread) -> Result<bool, Error> {
        let site = self.actor.program.site(place.site);
        let state = self.actor.program.state(site.state);
        let label = &state.labels[site.label as usize].name;
        for &(local, position) in &place.locals {
            let word = self.word(thread.locals[position], (Some(&state.name), label))?;
            let fitted = match local.ty {
                Type::Nothing => Some(word),
                ty => self.actor.definition.unit.fit(word, ty),
            };
            let Some(word) = fitted else { return Ok(false) };
            self.actor.rows.frames.locals[self.actor.row]
                [state.locals.start + local.register as usize] = word;
        }
        Ok(true)
    }

    fn waiting(&mut self, waiting: Waiting) -> Wait {
        match waiting {
            Waiting::Starting => Wait::STARTING,
            Waiting::Ready(since) => Wait::Ready(self.time(since)),
            Waiting::Sleep(deadline) => Wait::Sleep(self.deadline(deadline)),
            Waiting::Event => Wait::Event,
            Waiting::Poll => Wait::Poll,
            Waiting::Action { ticket, polled } => {
                let (number, epoch) = self.ticket(ticket);
                self.repairs.offers_actions = true;
                Wait::Action(Pending { number, epoch, polled })
            }
            Waiting::Branches => Wait::Branches,
        }
    }

    /// Has the actions of a label that does not go on cancelled. This host never knew a newcomer's.
    pub(super) fn orphan_actions(&mut self, entry: &Entry) -> Result<(), Error> {
        for thread in &entry.threads {
            let wait = self.wait(thread)?.0;
            let (Waiting::Action { ticket, .. }, false) = (thread.waiting, self.is_newcomer())
            else {
                continue;
            };
            let memo = wait.locals.iter().rposition(|name| &**name == MEMO);
            let memo = memo
                .map(|at| self.translation.word(thread.locals[at], &mut self.actor.common.texts));
            // Closures of the builder may share a name, and then there is no telling which it was.
            let externs = (0..).zip(&self.actor.definition.unit.module.externs);
            let mut named = externs.filter(|(_, it)| {
                it.kind == ExternKind::Action && Some(&it.name) == wait.action.as_ref()
            });
            let action = named.next().filter(|_| named.next().is_none());
            self.repairs.orphans.push(Orphan {
                ticket: Ticket {
                    agent: self.actor.agent(),
                    number: ticket.number,
                    epoch: ticket.epoch,
                },
                action: action.map(|(index, _)| index),
                memo: memo.unwrap_or(Ok(Word::Nothing))?,
            });
        }
        Ok(())
    }
}

fn can_wait(site: &SiteKind, waiting: Waiting) -> bool {
    matches!(
        (waiting, site),
        (Waiting::Starting | Waiting::Ready(_), _)
            | (Waiting::Sleep(_), SiteKind::Sleep)
            | (Waiting::Event, SiteKind::Event { .. })
            | (Waiting::Poll, SiteKind::Until { .. } | SiteKind::EveryTick { .. })
            | (Waiting::Action { .. }, SiteKind::Action { .. })
            | (Waiting::Branches, SiteKind::All { .. } | SiteKind::Race { .. })
    )
}
