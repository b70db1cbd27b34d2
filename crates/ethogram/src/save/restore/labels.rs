//! Restores the label of a state, by the plan that the mapping has for where its threads stood.

use super::agent::Restorer;
use crate::error::Error;
use crate::limits;
use crate::program::{ITEMS, LAPS, MEMO};
use crate::save::mapping::{Fresh, Plan, Resume};
use crate::save::model::{self, Entry, Value, Waiting};
use crate::save::report::{AdjustmentKind, Note};
use crate::save::{damaged, item};
use crate::typed::StateIndex;
use crate::value::{Holder, Type, Word};
use crate::world::{Orphan, Pending, Thread, Ticket, Wait};

impl<'m> Restorer<'_, 'm> {
    pub(super) fn label(&mut self, index: StateIndex, saved: &Entry) -> Result<(), Error> {
        let (state, mapping) = (self.actor.program.state(index), self.mapping);
        let started = |label: u32| {
            let subject = (Some(&state.name), &state.labels[label as usize].name);
            (label, Note::new(AdjustmentKind::LabelStarted, subject))
        };
        let start = match saved.threads.first() {
            None => {
                let gained = state.default_label.filter(|_| mapping.new_labels.contains(&index));
                gained.map(started).map(|(label, note)| (label, note.harmless()))
            }
            Some(first) => {
                let script = &mapping.saved.description.scripts[self.wait(first)?.script as usize];
                if script.state != saved.state {
                    return Err(damaged("a state runs the label of another"));
                }
                saved.threads.iter().try_for_each(|thread| self.wait(thread).map(drop))?;
                if let Some(plan) =
                    mapping.plan(saved.threads.iter().map(|it| (it.wait, it.waiting)))?
                {
                    let label = &mapping.labels[self.wait(first)?.script as usize];
                    label.iter().flat_map(|it| &it.renamed).for_each(|it| self.report(it));
                    return self.follow(&plan, index, &saved.threads);
                }
                self.orphan_actions(saved.threads.iter())?;
                self.repairs.settles = true;
                let (at, label) = (script.state as usize, script.label as usize);
                let successor = mapping.names.labels[at][label];
                if successor.is_none() {
                    let name = &mapping.saved.description.states[at].labels[label];
                    self.note(AdjustmentKind::LabelLost, (Some(&state.name), name));
                }
                successor.or(state.default_label).map(started)
            }
        };
        if let Some((label, note)) = start {
            self.actor.start_label(index, label);
            self.repairs.settles = true;
            self.report(&note);
        }
        Ok(())
    }

    fn wait(&self, thread: &model::Thread) -> Result<&'m model::Wait, Error> {
        let wait = item(&self.mapping.saved.description.waits, thread.wait, "wait")?;
        match wait.locals.len() == thread.locals.len() {
            true => Ok(wait),
            false => Err(damaged("a label has the wrong number of locals")),
        }
    }

    fn follow(
        &mut self,
        plan: &Plan,
        index: StateIndex,
        saved: &[model::Thread],
    ) -> Result<(), Error> {
        let (program, state) = (self.actor.program, self.actor.program.state(index));
        let label = program.site(plan.threads[0].0).label;
        let subject = (Some(&state.name), &state.labels[label as usize].name);
        plan.notes.iter().for_each(|note| self.report(note));

        for carried in &plan.locals {
            let local = &program.locals[carried.local as usize];
            let kept = carried.saved.map(|(thread, at)| {
                let (described, values) =
                    (&self.wait(&saved[thread])?.locals, &saved[thread].locals);
                let walked = local.previous.map(|it| &program.locals[it as usize]);
                if let (Some(walked), Some(before)) = (walked, at.checked_sub(1))
                    && [&*walked.name, &described[before].name, &local.name] == [ITEMS, ITEMS, LAPS]
                    && let (Value::Collection(items), Value::Int(laps)) =
                        (values[before], values[at])
                    && let Some(laps) =
                        self.count_survivors(items, laps, (described[before].ty, walked.ty))?
                {
                    return Ok(Some(Word::Int(laps)));
                }
                self.convert(values[at], (described[at].ty, local.ty), subject)
            });
            let word = kept.transpose()?.flatten().unwrap_or_else(|| {
                carried.note.iter().for_each(|note| self.report(note));
                match carried.fresh {
                    Fresh::Word(word) => word,
                    Fresh::Initialiser => {
                        self.repairs.locals.push((index, carried.local));
                        self.actor.definition.unit.module.zero(local.ty)
                    }
                }
            });
            self.actor.rows.frames.locals[self.actor.row]
                [state.locals.start + local.register as usize] = word;
        }

        for &(site, resume) in &plan.threads {
            let wait = match resume {
                Resume::As(thread) => self.waiting(saved[thread].waiting),
                Resume::Branches => Wait::Branches,
                Resume::Now => Wait::Ready(self.actor.clock.now),
            };
            self.actor.threads()[program.site(site).thread as usize] = Thread { site, wait };
        }
        self.repairs.settles |= plan.settles;
        self.orphan_actions(plan.dropped.iter().map(|&thread| &saved[thread]))
    }

    /// How many of the first entries of a saved collection are still in it. A loop that had passed them
    /// would otherwise skip as many as are gone.
    fn count_survivors(
        &mut self,
        collection: u32,
        count: i64,
        (saved, ty): (model::Type, Type),
    ) -> Result<Option<i64>, Error> {
        let ((sort, values), texts) =
            (self.translation.parts(collection)?, &mut self.actor.common.texts);
        let end = usize::try_from(count).ok().and_then(|it| it.checked_mul(sort.width()));
        let Some(passed) = end.and_then(|end| values.get(..end)) else { return Ok(None) };
        let (passed, _) = self.translation.collect(sort, passed, limits::NESTING, texts)?;
        let kept = self.mapping.library.convert(passed, saved, ty, texts);
        Ok(kept.map(|it| (texts.contents(it.word).words.len() / sort.width()) as i64))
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

    /// Has the actions of threads that do not go on cancelled. This host never knew a newcomer's.
    pub(super) fn orphan_actions<'t>(
        &mut self,
        threads: impl Iterator<Item = &'t model::Thread>,
    ) -> Result<(), Error> {
        for thread in threads {
            let wait = self.wait(thread)?;
            let (Waiting::Action { ticket, .. }, false) = (thread.waiting, self.is_newcomer())
            else {
                continue;
            };
            let memo = wait.locals.iter().rposition(|local| &*local.name == MEMO);
            let memo = memo
                .map(|at| self.translation.word(thread.locals[at], &mut self.actor.common.texts));
            let model::Ticket { number, epoch } = ticket;
            self.repairs.orphans.push(Orphan {
                ticket: Ticket { agent: self.actor.agent(), number, epoch },
                action: wait.action.as_ref().and_then(|name| *self.mapping.actions.get(name)?),
                memo: memo.transpose()?.map_or(Word::Nothing, |(word, _)| word),
            });
        }
        Ok(())
    }
}
