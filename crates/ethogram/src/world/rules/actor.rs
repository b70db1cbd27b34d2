//! One agent while the engine runs it.
//!
//! An agent reaches others only by mail, so this is all that it needs: its own table, and the
//! little that the world has in common. The modules beside this one each add the methods for one
//! part of the rules. Those that take a `host` can run users' code; the others cannot.

use super::host::{Call, Host};
use super::scratch::Scratch;
use crate::error::{Error, ErrorKind};
use crate::limits;
use crate::name::Key;
use crate::program::{Definition, Origin, Owner, Program, State};
use crate::storage::Cold;
use crate::trace::{Detail, Past, Record, RecordKind, Why};
use crate::typed::{ROOT, StateIndex, TIME_SCALE};
use crate::value::{Agent, Type, Value};
use crate::world::data::{
    Clock, Common, Marks, Queues, Rows, SharedValues, Status, Table, Tempo, Thread, Ticket, Timer,
};

pub(crate) struct Actor<'a> {
    pub definition: &'a Definition,
    pub program: &'a Program,
    pub clock: &'a Clock,
    pub rows: &'a mut Rows,
    pub common: &'a mut Common,
    pub scratch: &'a mut Scratch,
    pub elsewhere: Elsewhere<'a>,
    pub row: usize,
    pub call: Call,
}

/// The rest of the world, for counting its agents, for sweeping, and for what is read between ticks.
#[derive(Clone, Copy)]
pub(crate) struct Elsewhere<'a> {
    pub before: &'a [Table],
    pub after: &'a [Table],
    pub shared: &'a Cold<SharedValues>,
}

impl<'a> Elsewhere<'a> {
    pub fn tables(self) -> impl Iterator<Item = &'a Table> {
        self.before.iter().chain(self.after)
    }

    pub fn table(self, index: u32) -> Option<&'a Table> {
        let index = index as usize;
        self.before.get(index).or_else(|| self.after.get(index.checked_sub(self.before.len() + 1)?))
    }
}

impl<'a> Actor<'a> {
    #[inline]
    pub fn slot(&self) -> u32 {
        self.rows.slots[self.row]
    }

    #[inline]
    pub fn agent(&self) -> Agent {
        self.common.directory.handle(self.slot())
    }

    pub fn serial(&self) -> u64 {
        self.common.directory.slots[self.slot() as usize].serial
    }

    #[inline]
    pub fn status(&self) -> Status {
        self.rows.status[self.row]
    }

    #[inline]
    pub fn is_running(&self) -> bool {
        self.status() == Status::Running
    }

    /// The time on the agent's own clock.
    #[inline]
    pub fn now(&self) -> i64 {
        self.rows.now(self.row, self.clock)
    }

    /// A call between ticks belongs to the tick that follows it.
    pub fn is_replay(&self) -> bool {
        self.clock.tick + i64::from(!self.common.ticking) <= self.clock.replays_until
    }

    /// The origin of what a state does with no code of its own.
    pub fn origin(&self, state: StateIndex) -> Origin {
        let span = self.definition.typed().states[usize::from(state)].span;
        Origin { owner: Owner::State(state), span }
    }

    #[inline]
    pub fn tracks(&self) -> &[StateIndex] {
        &self.rows.frames.tracks[self.row]
    }

    /// The last active state, which with no regions is the innermost.
    #[inline(always)]
    pub fn leaf(&self) -> StateIndex {
        match self.rows.frames.tracks.width() {
            1 => self.rows.frames.tracks.cells()[self.row],
            // A state comes after its ancestors.
            _ => self.tracks().iter().copied().fold(ROOT, StateIndex::max),
        }
    }

    /// How many entries an agent has: one for the machine, and one for each track.
    #[inline]
    pub fn entries(&self) -> usize {
        self.program.layout.frame.tracks as usize + 1
    }

    /// The state in an entry, if one is active there. In order, they are outermost first.
    #[inline]
    pub fn state_at(&self, entry: usize) -> Option<(StateIndex, &'a State)> {
        let index = match entry.checked_sub(1) {
            None => ROOT,
            Some(track) => {
                Some(self.rows.frames.tracks[(self.row, track)]).filter(|&state| state != ROOT)?
            }
        };
        Some((index, self.program.state(index)))
    }

    /// The machine, then its active states in source order.
    #[inline]
    pub fn active(&self) -> impl Iterator<Item = (StateIndex, &'a State)> {
        (0..self.entries()).filter_map(|entry| self.state_at(entry))
    }

    #[inline]
    pub fn is_active(&self, state: StateIndex) -> bool {
        self.program.is_active(self.rows.top_tracks(self.row), state)
    }

    /// The tracks as they will be when the change that is under way, if any, is complete.
    #[inline]
    pub fn coming_tracks(&self) -> &[StateIndex] {
        if self.scratch.change.cause.is_some() {
            &self.scratch.change.next
        } else {
            self.rows.top_tracks(self.row)
        }
    }

    #[inline]
    pub fn elapsed(&self, state: StateIndex) -> i64 {
        self.rows.elapsed(self.row, self.program, state, self.clock)
    }

    #[inline]
    pub fn marks(&mut self, state: StateIndex) -> &mut Marks {
        &mut self.rows.frames.marks[(self.row, self.program.state(state).entry(state))]
    }

    #[inline]
    pub fn timers(&mut self) -> &mut [Timer] {
        &mut self.rows.frames.timers[self.row]
    }

    #[inline]
    pub fn threads(&mut self) -> &mut [Thread] {
        &mut self.rows.frames.threads[self.row]
    }

    #[inline]
    pub fn queues(&self) -> Option<&Queues> {
        self.rows.queues.as_deref()
    }

    #[inline]
    pub fn queues_mut(&mut self) -> &mut Queues {
        self.rows.queues.get_or_insert_with(|| Queues::new(self.program.layout.frame))
    }

    #[inline]
    pub fn set_variable(&mut self, key: Key<'_>, value: Value) -> Result<(), Error> {
        match self.definition.find_variable(key) {
            Ok((index, _)) => self.set_variable_at(index as usize, value),
            Err(_) if key.text == TIME_SCALE => {
                let (texts, what) = (&mut self.common.texts, format_args!("`{TIME_SCALE}`"));
                let word = texts.word(value);
                let scale = texts.fit(&self.definition.unit, word, Type::Float, what)?;
                self.set_time_scale(scale.float())
            }
            Err(error) => Err(error),
        }
    }

    #[inline(always)]
    pub fn set_variable_at(&mut self, index: usize, value: Value) -> Result<(), Error> {
        let (variable, word) = (&self.program.variables[index], self.common.texts.word(value));
        let word = self.common.texts.fit(
            &self.definition.unit,
            word,
            variable.ty,
            format_args!("`{}`", variable.name),
        )?;
        self.rows.variables.set(variable, self.row, word);
        Ok(())
    }

    /// It takes effect with the next tick.
    pub fn set_time_scale(&mut self, scale: f32) -> Result<(), Error> {
        if !(0.0..=f32::MAX).contains(&scale) {
            let message = format_args!(
                "`time_scale` must be a finite number that is not negative, not {scale}"
            );
            return Err(Error::new(ErrorKind::WrongType, message));
        }
        self.rows
            .set_tempo(self.row, Tempo { scale: scale.abs(), ..self.rows.tempos.value(self.row) });
        Ok(())
    }

    pub fn new_ticket(&mut self) -> Ticket {
        self.common.tickets += 1;
        Ticket { agent: self.agent(), number: self.common.tickets, epoch: self.common.epoch }
    }

    /// Runs code that may ask for no change.
    #[inline]
    pub fn leaving<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scratch.leaving, true);
        let result = work(self);
        self.scratch.leaving = outer;
        result
    }

    #[inline]
    pub fn trace(&self, host: &mut dyn Host, kind: RecordKind, detail: Detail<'_>) {
        if self.common.observed {
            self.observe(host, kind, detail);
        }
    }

    #[cold]
    fn observe(&self, host: &mut dyn Host, kind: RecordKind, detail: Detail<'_>) {
        let record = Record {
            kind,
            detail,
            agent: self.agent(),
            key: self.rows.keys.value(self.row),
            tick: self.clock.tick as u64,
            time: self.now(),
            is_replay: self.is_replay(),
            definition: self.definition,
            names: self.common,
        };
        #[cfg(feature = "debug")]
        self.common.tap.iter().for_each(|tap| tap.note(&record, self.common.directory.alive));
        host.observe(&record);
    }

    /// Traces a state's part in the change that is under way.
    #[inline]
    pub fn trace_change(&mut self, host: &mut dyn Host, kind: RecordKind, state: StateIndex) {
        if self.is_watched() {
            self.remember_and_trace(host, kind, state);
        }
    }

    /// Whether an observer or its own history must be told of its changes.
    #[inline(always)]
    pub fn is_watched(&self) -> bool {
        let histories = &self.common.directory.histories;
        self.common.observed
            || (histories.get(0).is_some()
                && histories.get(self.slot() as usize).is_some_and(Option::is_some))
    }

    #[cold]
    fn remember_and_trace(&mut self, host: &mut dyn Host, kind: RecordKind, state: StateIndex) {
        let why = self.scratch.change.cause.unwrap_or_default();
        let past = Past { kind, state, why, tick: self.clock.tick as u64, time: self.now() };
        let slot = self.slot() as usize;
        if let Some(Some(history)) = self.common.directory.histories.get_mut(slot) {
            if history.len() == limits::HISTORY {
                history.pop_front();
            }
            history.push_back(past);
        }
        self.trace(host, kind, Detail::Change(state, why));
    }

    /// The cause of a change that code asks for.
    pub fn why(&self, origin: Origin, operation: crate::trace::Operation) -> Why {
        let trigger = crate::trace::Trigger::Code;
        Why { span: Some(origin.span), event: self.scratch.event, ..Why::new(trigger, operation) }
    }
}
