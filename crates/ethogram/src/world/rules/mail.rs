//! What an agent sends to others, and what it does with a letter.

use super::actor::Actor;
use super::host::Host;
use super::requests::Ask;
use super::scratch::Afterwards;
use crate::limits;
use crate::name::Key;
use crate::program::{Origin, Owner};
use crate::trace::{Operation, Reason, Trigger, Why};
use crate::typed::{Destination, ROOT};
use crate::value::{Agent, Symbol, Word};
use crate::world::data::{Birth, Deadline, Delayed, Letter, Post, Receiver, Status};

impl Actor<'_> {
    /// The payload is in `scratch.letter`, here and in the methods below.
    pub fn send(&mut self, to: Option<Agent>, post: Post, origin: Origin) {
        if let Some(to) = self.living(to, post) {
            self.post(Receiver::One(to), post, origin);
        }
    }

    fn living(&mut self, to: Option<Agent>, post: Post) -> Option<Agent> {
        let to = to.filter(|&to| self.common.directory.get(to).is_some());
        if let (None, Post::Event(event), true) = (to, post, self.common.observed) {
            self.scratch.todo.afterwards.push_back(Afterwards::Undeliverable(event));
        }
        to
    }

    /// Faults the sender if the receiver has too much mail already.
    pub fn post(&mut self, to: Receiver, post: Post, origin: Origin) {
        let (sender, common) = (self.serial(), &mut *self.common);
        let outbox = &mut common.outbox;
        let broadcasts = outbox.broadcasts;
        let (count, others) = match to {
            Receiver::One(to) => {
                (Some(common.directory.undelivered.entry(to.slot as usize)), broadcasts)
            }
            Receiver::AllBut(_) => (None, broadcasts),
        };
        if count.as_deref().map_or(0, |&count| count as usize) + others >= limits::MAIL {
            let message =
                format_args!("an agent would have more than {} undelivered events", limits::MAIL);
            return self.fault(origin, message);
        }
        match count {
            Some(count) => *count += 1,
            None => outbox.broadcasts += 1,
        }
        let start = outbox.words.len();
        outbox.words.extend_from_slice(&self.scratch.letter);
        let (order, payload) = ((sender, outbox.letters.len()), start..outbox.words.len());
        outbox.letters.push(Letter { order, group: self.rows.group, to, post, payload });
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
        if self.queues_mut().delayed.iter().map(|it| it.len(row)).sum::<usize>() >= limits::MAIL {
            return self
                .fault(origin, format_args!("more than {} events are delayed", limits::MAIL));
        }
        if let Some(queues) = &mut self.rows.queues {
            queues.delay(row, Delayed { event, to, deadline }, &self.scratch.letter);
        }
    }

    /// Sends the first letter of a queue of delayed mail. One to the agent itself acts as a timer.
    pub fn release_delayed(&mut self, host: &mut dyn Host, queue: usize) {
        let (scratch, queues) = (&mut *self.scratch, self.rows.queues.as_mut());
        let letter = queues.and_then(|it| it.delayed[queue].pop(self.row, &mut scratch.vm.payload));
        let Some(Delayed { event, to, .. }) = letter else { return };
        (*scratch.letter).clone_from(&scratch.vm.payload);
        if to == self.agent() {
            self.receive(host, event);
        } else {
            self.send(Some(to), Post::Event(event), self.origin(ROOT));
            self.catch_up(host);
        }
    }

    /// The new agent gets its row, and starts, in the next round of mail.
    pub fn spawn(&mut self, machine: u32, origin: Origin) -> Option<Agent> {
        let limit = limits::SPAWNS_IN_A_TICK;
        if self.common.outbox.spawns >= limit {
            self.fault(
                origin,
                format_args!("scripts spawned more than {limit} agents in one tick"),
            );
            return None;
        }
        let serial = self.common.directory.spawned;
        let agent = self.common.directory.allocate();
        self.post(Receiver::One(agent), Post::Start, origin);
        if self.common.directory.undelivered.value(agent.slot as usize) == 0 {
            self.common.directory.release(agent.slot);
            return None;
        }
        let (definition, parent_table) = (self.definition.sibling(machine), self.rows.table);
        self.common.outbox.births.push(Birth { agent, serial, definition, parent_table });
        self.common.outbox.spawns += 1;
        Some(agent)
    }

    /// Whether the letter that starts it is still in the post, behind the one in hand.
    pub fn is_unborn(&self) -> bool {
        self.status() == Status::Starting
            && self.queues().is_none_or(|queues| queues.inbox.first(self.row).is_none())
    }

    /// Keeps a letter for the agent's next turn.
    pub fn keep_letter(&mut self, post: Post, payload: &[Word]) {
        let (row, slot) = (self.row, self.slot());
        self.queues_mut().inbox.push(row, post, payload);
        self.rows.due.insert(row);
        *self.common.directory.undelivered.entry(slot as usize) += 1;
    }

    /// Takes a letter from the inbox, and leaves its payload in `vm.payload`.
    #[inline]
    pub fn next_letter(&mut self) -> Option<Post> {
        let post = self.rows.queues.as_mut()?.inbox.pop(self.row, &mut self.scratch.vm.payload)?;
        self.common.directory.delivered(self.rows.slots[self.row]);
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
        let found = if machine == Symbol::EMPTY || machine == own.symbol {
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
