//! An agent's start, its faults, and its end.

use std::fmt;
use std::sync::Arc;

use super::actor::Actor;
use super::host::{Arguments, Callback, Host, Reply};
use super::scratch::{Afterwards, Raised};
use crate::program::{Origin, Owner};
use crate::trace::{Detail, Fault, Names, Operation, RecordKind, Trigger, Why};
use crate::typed::{Destination, ROOT, START, StateIndex};
use crate::value::Word;
use crate::world::data::{Post, Status, Tempo, Timer};

impl Actor<'_> {
    /// `vm.payload` has the values that the spawn gave, in pairs with their variables' indices.
    pub fn start(&mut self, host: &mut dyn Host, trigger: Trigger) {
        self.rows.status[self.row] = Status::Running;
        self.rows.frames.entered[self.row][0] = self.clock.now;
        self.initialise(host);
        self.tell_host(host, Callback::Spawned);
        self.trace(host, RecordKind::Spawn, Detail::None);
        self.enter_machine(host, Why::new(trigger, Operation::Start));
    }

    fn initialise(&mut self, host: &mut dyn Host) {
        for (index, variable) in (0..).zip(&self.program.variables) {
            let mut given = self.scratch.vm.payload.chunks_exact(2);
            let word = match (given.rfind(|pair| pair[0] == Word::Int(index)), variable.initial) {
                (Some(pair), _) => pair[1],
                (None, Some(code)) => self.evaluate(host, code, Owner::State(ROOT)),
                (None, None) => continue,
            };
            self.rows.variables.set(variable, self.row, word);
        }
    }

    /// Calls the host about the agent as a whole.
    pub fn tell_host(&mut self, host: &mut dyn Host, callback: Callback) -> Reply {
        self.leaving(|this| {
            this.call_host(host, callback, this.origin(ROOT), Arguments::NONE, None)
        });
        self.call.reply
    }

    fn aim_at(&mut self, targets: &[StateIndex], why: Why) {
        let change = &mut self.scratch.change;
        change.next.clear();
        change.next.resize(self.program.layout.frame.tracks as usize, ROOT);
        self.program.complete(&mut change.next, targets, &self.rows.history[self.row]);
        change.cause = Some(Why { to: targets.last().copied().unwrap_or(ROOT), ..why });
    }

    fn enter_machine(&mut self, host: &mut dyn Host, why: Why) {
        let root = self.program.state(ROOT);
        self.aim_at(&root.initial, why);
        self.enter(host, ROOT, None);
        self.enter_tracks(host, root.inner, None);
        self.changed();

        if self.program.has.start_listeners {
            let start = self.definition.unit.module.events[START as usize].symbol;
            // With no state active, what the machine's own `enter` raised would find no one.
            let raised = &mut *self.scratch.todo.raised;
            raised.insert(
                if root.initial.is_empty() { 0 } else { raised.len() },
                Raised::Event(start, 0),
            );
        }
    }

    /// Stops the agent. The first fault is the one that counts.
    #[cold]
    pub fn fault(&mut self, origin: Origin, message: fmt::Arguments<'_>) {
        (self.scratch.failed, self.scratch.has_acted) = (true, true);
        if self.status() == Status::Faulted {
            return;
        }
        // A crowd that makes one mistake shares one message.
        let (agent, message) = (self.agent(), message.to_string());
        let same = self.common.notes.faults.last().filter(|it| *it.message == message);
        let message = same.map_or_else(|| message.into(), |it| it.message.clone());
        let fault = Fault {
            agent,
            name: self.common.agent_name(agent).unwrap_or_default().into(),
            definition: self.definition.clone(),
            state: origin.owner.state(),
            span: origin.span,
            message,
        };
        self.rows.status[self.row] = Status::Faulted;
        *self.common.directory.faults.entry(agent.slot as usize) = Some(Arc::new(fault.clone()));
        self.common.notes.faults.push(fault.clone());
        self.scratch.todo.afterwards.push_back(Afterwards::Faulted(fault));
    }

    /// Cancels all that an agent which has stopped was waiting for. Its states stay.
    #[cold]
    pub fn wind_down(&mut self, host: &mut dyn Host) {
        if self.status() == Status::Starting {
            return;
        }
        if self.status() != Status::Despawned {
            self.cancel_all(host);
        }
        if let Some(why) = self.scratch.todo.asked.despawn {
            self.despawn(host, why);
        }
        self.forget_steps();
    }

    fn cancel_all(&mut self, host: &mut dyn Host) {
        let mut cancel = |this: &mut Self| {
            this.cancel_threads(host, 0..this.top_threads().end);
            this.timers().fill(Timer::Off);
        };
        cancel(self);
        self.each_paused(cancel);
        self.discard_mail(host);
    }

    fn discard_mail(&mut self, host: &mut dyn Host) {
        while let Some(post) = self.next_letter() {
            if let Post::Event(event) = post {
                self.drop_event(host, event, "the agent is not running");
            }
        }
        for queue in 0..2 {
            while let Some((event, _)) = self.next_delayed_letter(queue) {
                self.drop_event(host, event, "its sender stopped before it was due");
            }
        }
        self.rows.queues.iter_mut().for_each(|queues| queues.clear(self.row));
        self.rows.due.remove(self.row);
        self.rows.unsettled.remove(self.row);
    }

    fn forget_steps(&mut self) {
        let todo = &mut self.scratch.todo;
        todo.asked.in_use().into_iter().for_each(|asked| *asked = Default::default());
        todo.offers = None;
        todo.raised.clear();
        todo.raised_words.clear();
    }

    /// Exits every state once, the machine last.
    fn exit_machine(&mut self, host: &mut dyn Host, why: Why) {
        if self.status() != Status::Starting {
            let from = self.active().map(|(state, _)| state).last().unwrap_or(ROOT);
            self.aim_at(&[], Why { from, ..why });
            self.exit_stack(host);
            self.exit(host, ROOT);
            self.scratch.change.cause = None;
        }
        self.discard_mail(host);
    }

    pub fn despawn(&mut self, host: &mut dyn Host, why: Why) {
        let started = self.status() != Status::Starting;
        self.exit_machine(host, why);
        self.depart(host, started);
    }

    /// Despawns an agent whose machine is gone. Its states are lost, and so run no `exit`.
    pub fn drop_out(&mut self, host: &mut dyn Host) {
        let started = self.status() != Status::Starting;
        self.cancel_all(host);
        self.depart(host, started);
    }

    fn depart(&mut self, host: &mut dyn Host, started: bool) {
        if started {
            self.trace(host, RecordKind::Despawn, Detail::None);
            self.tell_host(host, Callback::Despawned);
            host.drop_context(self.rows.table as usize, self.row);
            self.discard_mail(host);
        }
        self.forget_steps();
        self.rows.status[self.row] = Status::Despawned;
        self.rows.vacant += 1;
        self.rows.set_tempo(self.row, Default::default());
        self.common.directory.release(self.slot());
    }

    /// Starts the agent again, with its handle, name, key, parameters and random stream.
    pub fn reset(&mut self, host: &mut dyn Host) {
        if self.status() == Status::Starting {
            return;
        }
        let why = Why::new(Trigger::Host, Operation::Reset);
        self.exit_machine(host, why);
        self.forget_steps();
        self.common.directory.faults.take(self.slot() as usize);
        self.rows.status[self.row] = Status::Running;
        self.rows.history[self.row].fill(ROOT);
        self.rows.counters[self.row].fill(0);
        self.rows.set_tempo(self.row, Tempo { scale: 1.0, ..self.rows.tempos.value(self.row) });
        if self.program.rate > 1 {
            self.rows.pace.entry(self.row).last_poll = self.clock.now;
        }
        self.rows.frames.entered[self.row][0] = self.clock.now;

        let parameters = (0..).zip(&self.program.variables).filter(|(_, it)| it.parameter);
        let pairs =
            parameters.flat_map(|(at, it)| [Word::Int(at), self.rows.variables.get(it, self.row)]);
        self.scratch.vm.payload.clear();
        self.scratch.vm.payload.extend(pairs);
        self.initialise(host);
        self.enter_machine(host, why);
        self.settle(host);
    }

    /// Makes the destination all that is on the stack, with no hooks. Its timers start now, and its
    /// labels in the next turn.
    pub fn set_state(&mut self, host: &mut dyn Host, to: Destination) {
        self.unwind(|this| {
            for entry in (1..this.entries()).rev() {
                if let Some((state, _)) = this.state_at(entry) {
                    this.abandon(host, state);
                    this.rows.frames.tracks[this.row][entry - 1] = ROOT;
                }
            }
        });
        self.aim_at(&[to.state], Why::new(Trigger::Host, Operation::Set));
        self.trace_change(host, RecordKind::Set, to.state);
        for track in 0..self.entries() - 1 {
            let state = self.scratch.change.next[track];
            self.rows.frames.tracks[self.row][track] = state;
            if state != ROOT {
                self.begin_entry(state, to.label.filter(|_| state == to.state));
                self.complete_entry(host, state);
            }
        }
        self.scratch.change.cause = None;
        // A `FINISHED` that this raised stays marked as pending, and is offered in the next turn.
        self.forget_steps();
        self.settle_next_turn();
    }
}
