//! What an agent sends to others, and what it does with a letter.

use super::actor::Actor;
use super::host::Host;
use super::requests::Ask;
use super::scratch::Afterwards;
use crate::name::Key;
use crate::program::{Origin, Owner};
use crate::trace::{Operation, Reason, Trigger, Why};
use crate::typed::{Destination, ROOT};
use crate::value::{Agent, Symbol, Word};
use crate::world::data::{Birth, Deadline, Delayed, Letter, Post, Status, Work};

impl Actor<'_> {
    /// The payload is in `scratch.letter`, here and in the methods below.
    pub fn send(&mut self, to: Option<Agent>, post: Post, origin: Origin) {
        if let Some(to) = self.living(to, post) {
            self.post(Some(to), post, origin);
        }
    }

    fn living(&mut self, to: Option<Agent>, post: Post) -> Option<Agent> {
        let to = to.filter(|&to| self.common.directory.get(to).is_some());
        if let (None, Post::Event(event), true) = (to, post, self.common.observed) {
            self.scratch.todo.afterwards.push_back(Afterwards::Undeliverable(event));
        }
        to
    }

    /// One with no receiver is a broadcast. Returns whether the sender could pay for it.
    pub fn post(&mut self, to: Option<Agent>, post: Post, origin: Origin) -> bool {
        let receivers = if to.is_some() { 1 } else { self.agents_in_its_group() };
        if !self.spend(Work::Letter(receivers + self.scratch.letter.len()), origin) {
            return false;
        }
        let (serial, sender, round) = (self.serial(), self.agent(), &mut self.common.outbox.posted);
        let start = round.words.len() as u32;
        round.words.extend_from_slice(&self.scratch.letter);
        let (order, payload) =
            ((serial, round.letters.len() as u32), start..round.words.len() as u32);
        round.letters.push(Letter { order, sender, group: self.rows.group, to, post, payload });
        true
    }

    pub fn send_later(
        &mut self,
        to: Option<Agent>,
        event: Symbol,
        deadline: Deadline,
        origin: Origin,
    ) {
        let Some(to) = self.living(to, Post::Event(event)) else { return };
        let row = self.row;
        let delayed = self.queues_mut().delayed.iter().map(|it| it.len(row)).sum();
        if let Some(problem) = self.lack_of_room(delayed, "events are delayed") {
            self.fault(origin, format_args!("{problem}"));
        } else if let Some(queues) = &mut self.rows.queues {
            queues.delay(row, Delayed { event, to, deadline }, &self.scratch.letter);
        }
    }

    /// Withdraws its delayed mail of an event.
    pub fn cancel_mail(&mut self, event: Symbol, origin: Origin) {
        let Some(queues) = &mut self.rows.queues else { return };
        let searched = queues.cancel(self.row, event);
        self.spend(Work::Instructions(searched as u32), origin);
    }

    /// Takes the first letter of a queue of delayed mail, and leaves its payload in `vm.payload`.
    pub fn next_delayed_letter(&mut self, queue: usize) -> Option<(Symbol, Agent)> {
        let queues = self.rows.queues.as_mut()?;
        let (_, (event, to, payload)) = queues.delayed[queue].pop(self.row)?;
        queues.read(payload, &mut self.scratch.vm.payload);
        queues.free(payload);
        Some((event, to))
    }

    /// Sends that letter. One to the agent itself acts as a timer.
    pub fn release_delayed(&mut self, host: &mut dyn Host, queue: usize) {
        let Some((event, to)) = self.next_delayed_letter(queue) else { return };
        if to == self.agent() {
            self.receive(host, event);
        } else {
            (*self.scratch.letter).clone_from(&self.scratch.vm.payload);
            self.send(Some(to), Post::Event(event), self.origin(ROOT));
            self.catch_up(host);
        }
    }

    /// The new agent gets its row, and starts, in the next round of mail.
    pub fn spawn(&mut self, machine: u32, origin: Origin) -> Option<Agent> {
        let (serial, agent) =
            (self.common.directory.spawned, self.common.directory.upcoming().next()?);
        if !self.has_room_to_spawn(machine, origin) || !self.post(Some(agent), Post::Start, origin)
        {
            return None;
        }
        let (definition, parent_table) = (self.definition.sibling(machine), self.rows.table);
        self.common.outbox.births.push(Birth { agent, serial, definition, parent_table });
        Some(self.common.directory.allocate())
    }

    /// Whether the letter that starts it is still in the post, behind the one in hand.
    pub fn is_unborn(&self) -> bool {
        self.status() == Status::Starting
            && self.queues().is_none_or(|queues| queues.inbox.first(self.row).is_none())
    }

    /// Keeps a letter for the agent's next turn.
    pub fn keep_letter(&mut self, post: Post, payload: &[Word]) {
        let row = self.row;
        self.queues_mut().keep_letter(row, post, payload);
        self.rows.due.insert(row);
    }

    /// The same for one whose payload is in `vm.payload`, if there is room for it.
    pub fn keep_in_hand(&mut self, post: Post) -> Result<(), String> {
        let waiting = self.queues().map_or(0, |queues| queues.inbox.len(self.row));
        self.lack_of_room(waiting, "events are undelivered").map_or(Ok(()), Err)?;
        let payload = std::mem::take(&mut self.scratch.vm.payload);
        self.keep_letter(post, &payload);
        self.scratch.vm.payload = payload;
        Ok(())
    }

    /// A full inbox is neither the sender's fault nor the receiver's, so neither is stopped.
    pub fn keep_or_drop(&mut self, host: &mut dyn Host, post: Post) {
        if let Err(problem) = self.keep_in_hand(post) {
            let name =
                if post == Post::Force { self.common.texts.intern("force") } else { post.name() };
            self.warn_of_loss(name.symbol(), &problem);
            self.drop_event(host, name.symbol(), &problem);
        }
    }

    #[cold]
    pub fn warn_of_loss(&mut self, event: Symbol, problem: &str) {
        let (agent, name, machine) =
            (self.agent(), self.common.texts.get(event).to_owned(), self.program.name());
        let message = || format!("an agent of `{machine}` lost `{name}`: {problem}");
        self.common.notes.warn(("loss", event), Some(agent), message);
    }

    /// Whether it is due for something that has no alarm.
    pub fn has_work_waiting(&self) -> bool {
        self.rows.unsettled.contains(self.row)
            || self.queues().is_some_and(|it| it.inbox.len(self.row) > 0)
    }

    /// Takes a letter from the inbox, and leaves its payload in `vm.payload`.
    #[inline]
    pub fn next_letter(&mut self) -> Option<Post> {
        let queues = self.rows.queues.as_mut()?;
        let (post, payload) = queues.inbox.pop_front(self.row)?;
        queues.read(payload, &mut self.scratch.vm.payload);
        queues.free(payload);
        Some(post)
    }

    /// Acts on a letter whose payload is in `vm.payload`, and settles.
    pub fn open(&mut self, host: &mut dyn Host, post: Post) {
        match post {
            Post::Event(event) => _ = self.receive(host, event),
            Post::Force => self.obey_force(host),
            Post::Start => self.start(host, Trigger::Agent),
        }
        self.settle(host);
    }

    fn obey_force(&mut self, host: &mut dyn Host) {
        let why = Why::new(Trigger::Agent, Operation::Force);
        let [machine, state] = [0, 1].map(|at| self.scratch.vm.payload[at].symbol());
        let (text, own) = (self.common.texts.get(state), self.program.state(ROOT));
        let is_heir = || self.definition.typed().bases.iter().any(|it| Symbol::of(it) == machine);
        let found = if machine == Symbol::EMPTY || machine == own.symbol || is_heir() {
            let key = Key { text, symbol: state, hint: u32::MAX };
            self.definition.find_state(key).map_err(|error| error.to_string())
        } else {
            Err(format!("the agent is a {}, not a {}", own.name, self.common.texts.get(machine)))
        };
        match found {
            Ok(state) => {
                let ask = Ask::Force(Destination { state, label: None });
                _ = self.request_as(ask, Owner::State(ROOT), why);
            }
            Err(problem) => _ = self.refuse(why, Reason::Misaddressed(problem.into())),
        }
        self.catch_up(host);
    }
}
