//! What a host's closure can see and do.

mod action;
mod requests;

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::time::Duration;

pub(crate) use action::ActionCall;
pub use action::Phase;

use super::actor::Actor;
use super::host::{Arguments, Reply};
use super::scratch::Afterwards;
use crate::error::{Error, ErrorKind};
use crate::name::{Key, Name};
use crate::program::Origin;
use crate::program::Public;
use crate::trace::{Cause, Names};
use crate::typed::ROOT;
use crate::value::{self, Agent, FromValue, FromValues, IntoValue, Value, Word, composed};
use crate::world::data::{between, happens};

/// The agent whose hook, guard, function or action is running.
///
/// It reaches other agents only by mail. A mistake in a call, such as an unknown name or a value of
/// the wrong type, faults the agent; the call then does nothing, or gives its type's default.
#[repr(transparent)]
pub struct Cx<'a> {
    pub(in crate::world) actor: Actor<'a>,
}

/// For the code that calls and wraps the host's closures.
impl<'a> Cx<'a> {
    #[inline(always)]
    #[expect(unsafe_code, reason = "to copy the actor for each call slows the `enemies` benchmark")]
    pub(crate) fn of<'r>(actor: &'r mut Actor<'a>) -> &'r mut Self {
        // SAFETY: `Cx` is a transparent wrapper of `Actor`, and both lifetimes stay as they are.
        unsafe { &mut *std::ptr::from_mut(actor).cast() }
    }

    /// Whether the closure has done anything that the rules must look at.
    #[inline(always)]
    pub(crate) fn needs_the_rules(&self) -> bool {
        self.actor.call.needs_the_rules.get()
    }

    #[inline(always)]
    pub(crate) fn set_reply(&mut self, reply: Reply) {
        self.actor.call.reply = reply;
    }

    /// Ends a call that needs the rules.
    #[cold]
    pub(crate) fn end(&mut self) {
        self.fault_on_misread();
        self.actor.call.needs_the_rules.set(false);
    }

    /// The way to the agent for all that a closure does, beyond reading and writing its data.
    fn act<T>(&mut self, work: impl FnOnce(&mut Actor<'a>, Origin) -> T) -> T {
        self.actor.scratch.has_acted = true;
        self.actor.call.needs_the_rules.set(true);
        let origin = self.actor.call.origin;
        work(&mut self.actor, origin)
    }

    #[inline]
    pub(crate) fn table(&self) -> usize {
        self.actor.rows.table as usize
    }

    #[inline]
    pub(crate) fn row(&self) -> usize {
        self.actor.row
    }

    #[inline(always)]
    pub(crate) fn word(&mut self, value: Value) -> Word {
        self.actor.common.texts.word(value)
    }

    #[cfg(feature = "lang")]
    pub(crate) fn show(&self, value: &Value) -> String {
        self.actor.common.show(value)
    }

    #[inline(always)]
    pub(crate) fn arguments<A: FromValues>(&mut self) -> Option<A> {
        let Actor { rows, common, scratch, row, .. } = &self.actor;
        let words = match self.actor.call.arguments.clone() {
            _ if A::TYPES.is_some_and(<[_]>::is_empty) => &[],
            Arguments::Registers(range) => &scratch.vm.registers[range],
            Arguments::Locals(range) => &rows.frames.locals[*row][range],
        };
        let arguments = A::take(words, &common.texts);
        if arguments.is_none() {
            let wanted = std::any::type_name::<A>();
            self.fault(format_args!("an argument is `none` or out of range for `{wanted}`"));
        }
        arguments
    }

    #[inline]
    fn checked<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.reject(error)).ok()
    }

    #[cold]
    fn reject(&mut self, mistake: Error) {
        self.fault(&mistake);
        self.actor.scratch.misread = mistake.into();
    }

    #[inline]
    fn or_default<T: Default>(&self, read: Result<T, Error>) -> T {
        read.map_err(|error| self.misread(error)).unwrap_or_default()
    }

    #[cold]
    fn misread(&self, error: Error) {
        _ = self.actor.scratch.misread.set(error);
        self.actor.call.needs_the_rules.set(true);
    }

    /// Faults the agent if a read has failed.
    fn fault_on_misread(&mut self) {
        if let Some(error) = self.actor.scratch.misread.take() {
            self.fault(error);
        }
    }

    fn draw(&mut self) -> u64 {
        self.actor.rows.draw(self.actor.row, self.actor.common)
    }

    fn between(&mut self, low: Word, high: Word) -> Word {
        between(self.draw(), low, high)
    }

    fn afterwards(&mut self, work: Afterwards) {
        self.act(|actor, _| actor.scratch.todo.afterwards.push_back(work));
    }
}

impl Cx<'_> {
    /// The agent's handle.
    #[inline]
    pub fn agent(&self) -> Agent {
        self.actor.agent()
    }

    /// The agent's name.
    pub fn name(&self) -> Cow<'_, str> {
        self.name_of(self.agent()).unwrap_or_default()
    }

    /// The name of any agent that is alive, such as one in an argument.
    pub fn name_of(&self, agent: Agent) -> Option<Cow<'_, str>> {
        self.actor.common.agent_name(agent)
    }

    /// Renames the agent.
    pub fn set_name(&mut self, name: &str) {
        let slot = self.actor.slot() as usize;
        *self.actor.common.directory.names.entry(slot) = Some(name.into());
    }

    /// The number that ties the agent to the game's own object.
    #[inline]
    pub fn key(&self) -> u64 {
        self.actor.rows.keys.value(self.actor.row)
    }

    /// Changes the agent's key.
    pub fn set_key(&mut self, key: u64) {
        *self.actor.rows.keys.entry(self.actor.row) = key;
    }

    /// The name of the agent's machine.
    pub fn machine(&self) -> &str {
        self.actor.program.name()
    }

    /// The state whose code this is, or `None` if it is the machine's own.
    pub fn state(&self) -> Option<&str> {
        let state = self.actor.call.origin.owner.state();
        (state != ROOT).then(|| &*self.actor.program.state(state).name)
    }

    /// Whether a state is active. A paused state is not, nor is one that the machine lacks.
    pub fn is_in(&self, state: impl Name) -> bool {
        self.actor
            .definition
            .state_index(Key::of(&state))
            .is_some_and(|it| self.actor.is_active(it))
    }

    /// Whether a handle is not yet stale.
    pub fn is_alive(&self, agent: Agent) -> bool {
        self.actor.common.directory.get(agent).is_some()
    }

    /// The length of the tick in seconds, or with a `rate`, the time since the last update.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.actor.scratch.vm.dt
    }

    /// The time on the agent's clock.
    pub fn now(&self) -> Duration {
        value::duration(self.actor.now())
    }

    /// How many ticks the agent's group has begun.
    pub fn tick(&self) -> u64 {
        self.actor.clock.tick as u64
    }

    /// Whether this tick has been played before, and is played again after a
    /// [`restore`](crate::World::restore). Use it to skip a sound, never to change what happens.
    pub fn is_replay(&self) -> bool {
        self.actor.is_replay()
    }

    /// How long this code's state has run.
    pub fn elapsed(&self) -> Duration {
        value::duration(self.actor.elapsed(self.actor.call.origin.owner.state()))
    }

    /// In an `enter`, `exit`, `pause` or `resume` hook, or between them in a transition's action:
    /// why the states are changing.
    pub fn cause(&self) -> Option<Cause<'_>> {
        Some(Cause { why: self.actor.scratch.change.cause?, definition: self.actor.definition })
    }

    /// The event that is being delivered.
    pub fn event(&self) -> Option<&str> {
        Some(self.actor.common.text(self.actor.scratch.event?))
    }

    /// The first fields of the event that is being delivered, if there is one and it has as many as
    /// `P`. It is a mistake if they are of other types.
    pub fn payload<P: FromValues>(&self) -> Option<P> {
        let (common, event) = (&*self.actor.common, self.event()?);
        let (words, types) = (&self.actor.scratch.vm.payload, P::TYPES.unwrap_or_default());
        let mut fields = words.get(..types.len())?.iter().zip(types);
        if let Some((word, Some(ty))) = fields.find(|(it, ty)| ty.is_some_and(|ty| ty != it.ty())) {
            let message = format_args!("`{event}` gives {} where {ty} is read", word.ty());
            return self.or_default(Err(Error::new(ErrorKind::WrongType, message)));
        }
        P::take(words, &common.texts)
    }

    /// Reads a variable or a parameter. A state's data is named like `Patrol.laps`.
    #[inline]
    pub fn get<T: FromValue + Default>(&self, variable: impl Name) -> T {
        let Actor { definition, rows, common, row, .. } = &self.actor;
        self.or_default(rows.read(definition, *row, Key::of(&variable), &common.texts))
    }

    /// Writes a variable.
    #[inline]
    pub fn set(&mut self, variable: impl Name, value: impl IntoValue) {
        let written = self.actor.set_variable(Key::of(&variable), value.into_value());
        self.checked(written);
    }

    /// Reads a public variable of another agent, as `other.health` does: during a tick, as it was when
    /// that began. This machine's library must declare the name.
    pub fn get_from<T: FromValue + Default>(&mut self, other: Agent, variable: impl Name) -> T {
        let (unit, name) = (&self.actor.definition.unit, Key::of(&variable));
        let declared =
            || unit.module.machines.iter().flat_map(|it| &it.variables).filter(|it| it.public);
        let Some(ty) = declared().find(|it| *it.name == *composed(name.text)).map(|it| it.ty)
        else {
            return self.or_default(Err(Error::unknown(
                "the library",
                "public variable",
                name.text,
                declared().map(|it| &*it.name),
            )));
        };
        let word = self
            .actor
            .read_public(other, Public::key(&unit.module, &composed(name.text), Some(ty)));
        self.or_default(
            self.actor.common.texts.read(word.unwrap_or(unit.module.zero(ty)), name.text),
        )
    }

    /// Whether another agent is in a public state, as `other in State` tells.
    pub fn sees_in(&mut self, other: Agent, state: impl Name) -> bool {
        self.actor.read_public(other, Key::of(&state).symbol).is_some_and(Word::is_true)
    }

    /// Reads a `shared` value that the machine's library declares.
    pub fn shared<T: FromValue + Default>(&self, name: impl Name) -> T {
        let Actor { definition, rows, common, .. } = &self.actor;
        let (name, declared) =
            (&*composed(name.name()), || definition.unit.module.shared.iter().map(|it| &*it.name));
        let read = match declared().position(|it| it == name) {
            Some(index) => common.texts.read(rows.shared[index], name),
            None => Err(Error::unknown("the library", "shared value", name, declared())),
        };
        self.or_default(read)
    }

    /// The next number of the agent's own stream, in a range that excludes its end.
    pub fn random(&mut self, range: Range<f32>) -> f32 {
        self.between(Word::Float(range.start), Word::Float(range.end)).number() as f32
    }

    /// The next number of the agent's own stream, in a range that includes both ends.
    pub fn random_int(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.between(Word::Int(*range.start()), Word::Int(*range.end())).int()
    }

    /// The next number of the agent's own stream, as a time in a range that excludes its end.
    pub fn random_duration(&mut self, range: Range<Duration>) -> Duration {
        let [low, high] = [range.start, range.end].map(|it| Word::Duration(value::nanoseconds(it)));
        let word = self.between(low, high);
        Duration::from_value(self.actor.common.value(word)).unwrap_or_default()
    }

    /// True with this probability, by the next number of the agent's own stream.
    pub fn chance(&mut self, probability: f32) -> bool {
        happens(self.draw(), probability.into())
    }

    /// Adds a line to the trace. The text is only formatted if there is an observer.
    pub fn log(&mut self, text: impl Display) {
        if self.actor.common.observed {
            self.afterwards(Afterwards::Log(
                text.to_string(),
                self.actor.call.origin.owner.state(),
                self.actor.call.origin.span,
            ));
        }
    }

    /// The mistake, if there was one, in the calls since the last check. It faults the agent whether
    /// or not this is called; a binding uses it to stop its user's code there.
    #[inline]
    pub fn check(&mut self) -> Result<(), Error> {
        self.actor.scratch.misread.take().inspect(|mistake| self.fault(mistake)).map_or(Ok(()), Err)
    }

    /// Faults the agent, as returning an `Err` does.
    #[cold]
    pub fn fault(&mut self, reason: impl Display) {
        self.fault_on_misread();
        self.act(|actor, origin| actor.fault(origin, format_args!("{reason}")));
    }
}
