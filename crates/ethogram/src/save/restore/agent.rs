//! Restores one agent: its variables, and the parts that are neither states nor queues.

use std::sync::Arc;

use rand_pcg::Pcg32;

use super::{Berth, Translation};
use crate::error::Error;
use crate::limits;
use crate::save::mapping::Mapping;
use crate::save::model::{self, Change, Part, Value};
use crate::save::report::{AdjustmentKind, Note, Reporter, Subject};
use crate::save::{damaged, item};
use crate::source::Span;
use crate::trace::{Fault, Past, RecordKind, Why};
use crate::typed::{ROOT, StateIndex};
use crate::value::{Type, Word};
use crate::world::{Actor, Deadline, Pace, Repairs, Status, Tempo, random_stream};

pub(super) struct Restorer<'a, 'm> {
    pub actor: Actor<'a>,
    pub berth: Berth<'m>,
    pub mapping: &'m Mapping<'m>,
    pub translation: &'a mut Translation<'m>,
    pub reporter: &'a mut Reporter,
    pub repairs: Repairs,
}

pub(super) fn restore<'a, 'm>(
    saved: &model::Agent,
    actor: Actor<'a>,
    berth: Berth<'m>,
    translation: &'a mut Translation<'m>,
    reporter: &'a mut Reporter,
) -> Result<Repairs, Error> {
    let (mapping, repairs) = (berth.mapping, Repairs::default());
    let mut it = Restorer { actor, berth, mapping, translation, reporter, repairs };
    it.set_status(saved)?;
    if berth.regrouped {
        it.note(AdjustmentKind::GroupChanged, (None, &mapping.group));
    }
    it.variables(&saved.variables)?;
    it.personal(saved)?;
    it.stack(saved)?;
    it.queues(&saved.parts)?;
    it.actor.schedule();
    Ok(it.repairs)
}

impl<'m> Restorer<'_, 'm> {
    pub fn note(&mut self, kind: AdjustmentKind, subject: Subject<'_>) {
        self.report(&Note::new(kind, subject));
    }

    pub fn report(&mut self, note: &Note) {
        self.reporter.add(self.actor.program.name(), note, Some(self.actor.agent()));
    }

    /// Notes something of a state by its present name.
    pub fn note_state(&mut self, kind: AdjustmentKind, state: StateIndex) {
        self.note(kind, (None, &self.actor.program.state(state).name));
    }

    pub fn is_newcomer(&self) -> bool {
        self.translation.handles.is_some()
    }

    /// What a saved state has become, and what it was.
    pub fn state(&self, position: u32) -> Result<(Option<StateIndex>, &'m model::State), Error> {
        let saved = item(&self.mapping.saved.description.states, position, "state")?;
        Ok((self.mapping.names.states[position as usize], saved))
    }

    /// `holder` is named in the report, if the value is a handle that is lost.
    pub fn word(&mut self, value: Value, holder: Subject<'_>) -> Result<Word, Error> {
        let (word, has_lost_a_handle) =
            self.translation.word(value, &mut self.actor.common.texts)?;
        if has_lost_a_handle {
            self.note(AdjustmentKind::HandleLost, holder);
        }
        Ok(word)
    }

    /// A saved value as one of a present type, if it can be one.
    pub fn convert(
        &mut self,
        value: Value,
        (saved, ty): (model::Type, Type),
        holder: Subject<'_>,
    ) -> Result<Option<Word>, Error> {
        let word = self.word(value, holder)?;
        let fitted = self.mapping.library.convert(word, saved, ty, &mut self.actor.common.texts);
        fitted.iter().flat_map(|it| it.losses()).for_each(|loss| self.note(loss, holder));
        Ok(fitted.map(|it| it.word))
    }

    pub fn time(&self, time: i64) -> i64 {
        time.saturating_add(self.berth.time)
    }

    pub fn deadline(&self, deadline: model::Deadline) -> Deadline {
        match deadline {
            model::Deadline::Time(time) => Deadline::Time(self.time(time)),
            model::Deadline::Tick(tick) => Deadline::Tick(tick.saturating_add(self.berth.ticks)),
        }
    }

    /// A newcomer's ticket could match one of this world's, so it gets another.
    pub fn ticket(&mut self, model::Ticket { number, epoch }: model::Ticket) -> (u64, u32) {
        let new = self.is_newcomer().then(|| self.actor.new_ticket());
        self.translation.tickets.extend(new.map(|new| ((number, epoch), new)));
        new.map_or((number, epoch), |it| (it.number, it.epoch))
    }

    pub fn why(&mut self, why: model::Why) -> Result<Why, Error> {
        let model::Why { trigger, operation, span, event, from, to } = why;
        let event = event
            .map(|it| self.translation.symbol(it, &mut self.actor.common.texts))
            .transpose()?;
        let (from, to) = (self.state(from)?.0.unwrap_or(ROOT), self.state(to)?.0.unwrap_or(ROOT));
        Ok(Why { trigger, operation, span: span.and_then(|it| self.span(it)), event, from, to })
    }

    fn span(&self, model::Span { file, start, end }: model::Span) -> Option<Span> {
        let (span, sources) =
            (Span { file, start, end }, &self.actor.definition.unit.module.sources);
        (self.mapping.has_same_source && sources.holds(span)).then_some(span)
    }

    fn set_status(&mut self, saved: &model::Agent) -> Result<(), Error> {
        let count = |is: fn(&Part) -> bool| saved.parts.iter().filter(|part| is(part)).count();
        let (status, starts, faults) = match saved.status {
            model::Status::Starting => (Status::Starting, 1, 0),
            model::Status::Running => (Status::Running, 0, 0),
            model::Status::Ended => (Status::Ended, 0, 0),
            model::Status::Faulted => (Status::Faulted, 0, 1),
        };
        if count(|it| matches!(it, Part::Start(_))) != starts
            || count(|it| matches!(it, Part::Fault { .. })) != faults
        {
            return Err(damaged("an agent's status does not agree with the rest of it"));
        }
        self.actor.rows.status[self.actor.row] = status;
        Ok(())
    }

    /// The variable that a saved one has become, and the value, if that fits it.
    pub fn variable(&mut self, position: u32, value: Value) -> Result<Option<(u32, Word)>, Error> {
        let Some(index) = *item(&self.mapping.names.variables, position, "variable")? else {
            return Ok(None);
        };
        let variable = &self.actor.program.variables[index as usize];
        let types = (self.mapping.saved.description.variables[position as usize].ty, variable.ty);
        Ok(self.convert(value, types, (None, &variable.name))?.map(|word| (index, word)))
    }

    fn variables(&mut self, values: &[Value]) -> Result<(), Error> {
        let (saved, variables) = (self.mapping.saved.description, &self.actor.program.variables);
        if values.len() != saved.variables.len() {
            return Err(damaged("an agent has the wrong number of variables"));
        }
        let mut is_set = smallvec::SmallVec::<[bool; 32]>::from_elem(false, variables.len());
        for (position, &value) in (0..).zip(values) {
            if let Some((index, word)) = self.variable(position, value)? {
                self.actor.rows.variables.set(&variables[index as usize], self.actor.row, word);
                is_set[index as usize] = true;
            } else if self.mapping.names.variables[position as usize].is_none() {
                self.report(&self.mapping.lost_variable(position as usize));
            }
        }
        let is_starting = self.actor.status() == Status::Starting;
        for index in (0..variables.len()).filter(|&index| !is_set[index]) {
            self.report(&self.mapping.reset_variable(index));
            self.repairs.variables.extend((!is_starting).then_some(index as u32));
        }
        Ok(())
    }

    fn personal(&mut self, saved: &model::Agent) -> Result<(), Error> {
        let (row, slot, rate) =
            (self.actor.row, self.actor.slot() as usize, self.actor.program.rate);
        let (mut random, mut clock_offset) = (None, 0);
        for part in &saved.parts {
            match *part {
                Part::Name(ref name) => {
                    *self.actor.common.directory.names.entry(slot) = Some(name.clone())
                }
                Part::Key(key) => *self.actor.rows.keys.entry(row) = key,
                Part::Random { state, stream } => random = Some(Pcg32::from_state(state, stream)),
                Part::Pace { phase, last_poll } if rate > 1 => {
                    let phase =
                        (i64::from(phase) - self.berth.ticks).rem_euclid(rate.into()) as u32;
                    *self.actor.rows.pace.entry(row) =
                        Pace { phase, last_poll: self.time(last_poll) };
                }
                Part::Tempo { scale, in_force, is_suspended } => {
                    if ![scale, in_force].iter().all(|it| (0.0..=f32::MAX).contains(it)) {
                        return Err(damaged("an agent's time scale is out of range"));
                    }
                    self.actor.rows.set_tempo(row, Tempo { scale, in_force, is_suspended });
                }
                Part::ClockOffset(offset) => clock_offset = offset,
                Part::Unsettled if self.actor.is_running() => self.actor.settle_next_turn(),
                Part::Remembered { history, ref states } => self.remember(history, states)?,
                Part::Counters { choose, ref arms } => self.counters(choose, arms)?,
                Part::Fault { ref name, state, span, ref message, reported } => {
                    self.fault(name, state, span, message, reported)?
                }
                Part::Past(ref past) => self.past(past)?,
                _ => {}
            }
        }
        // A newcomer has another spawn number, and perhaps the world another seed.
        let own = || {
            self.is_newcomer()
                .then(|| random_stream(self.translation.model.seed, saved.spawn_number))
        };
        if let Some(random) = random.or_else(own) {
            *self.actor.rows.random.entry(row) = Some(random);
        }
        match clock_offset.saturating_sub(self.berth.time) {
            0 => {}
            offset => *self.actor.rows.clock_offsets.entry(row) = offset,
        }
        Ok(())
    }

    fn counters(&mut self, position: u32, arms: &[i32]) -> Result<(), Error> {
        let fate = item(&self.mapping.chooses, position, "`choose`")?;
        for (arm, &count) in arms.iter().enumerate().filter(|&(_, &count)| count != 0) {
            match fate.now.get(arm).copied().flatten() {
                Some(counter) => self.actor.rows.counters[self.actor.row][counter] = count,
                None => self.report(&fate.lost),
            }
        }
        fate.guess.iter().for_each(|guess| self.report(guess));
        Ok(())
    }

    fn fault(
        &mut self,
        name: &Arc<str>,
        state: u32,
        span: model::Span,
        message: &Arc<str>,
        reported: bool,
    ) -> Result<(), Error> {
        let (agent, state) = (self.actor.agent(), self.state(state)?.0.unwrap_or(ROOT));
        let span = self.span(span).unwrap_or(self.actor.origin(state).span);
        let (name, message, definition) =
            (name.clone(), message.clone(), self.actor.definition.clone());
        let (fault, common) =
            (Fault { agent, name, definition, state, span, message }, &mut self.actor.common);
        common.notes.faults.extend((!reported).then(|| fault.clone()));
        *common.directory.faults.entry(agent.slot as usize) = Some(Arc::new(fault));
        Ok(())
    }

    /// The changes of states that are gone are left out.
    fn past(&mut self, saved: &[model::Past]) -> Result<(), Error> {
        let mut history = std::collections::VecDeque::new();
        for &model::Past { change, state, why, tick, time } in
            &saved[saved.len().saturating_sub(limits::HISTORY)..]
        {
            let kind = match change {
                Change::Enter => RecordKind::Enter,
                Change::Exit => RecordKind::Exit,
                Change::Pause => RecordKind::Pause,
                Change::Resume => RecordKind::Resume,
                Change::Set => RecordKind::Set,
            };
            let why = self.why(why)?;
            history.extend(self.state(state)?.0.map(|state| Past { kind, state, why, tick, time }));
        }
        let slot = self.actor.slot() as usize;
        *self.actor.common.directory.histories.entry(slot) = Some(history);
        Ok(())
    }
}
