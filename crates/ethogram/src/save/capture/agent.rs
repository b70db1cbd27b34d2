//! Copies one agent. What the engine can work out again, such as when to wake it, is left behind.

use super::{Met, Texts};
use crate::program::{Program, Trigger};
use crate::save::model::{self, Change, Countdown, Entry, MARKS, Message, Part, Ticket, Waiting};
use crate::trace::{Past, RecordKind, Why};
use crate::typed::{ROOT, StateIndex};
use crate::value::{Agent, Symbol, Word};
use crate::world::{
    Directory, Frames, Pace, Paused, Post, Queues, Rows, Status, Tempo, Thread, Timer, Wait,
};

pub(super) struct AgentWriter<'a, 'e> {
    pub handle: Agent,
    pub directory: &'e Directory,
    pub program: &'e Program,
    pub rows: &'e Rows,
    pub row: usize,
    /// Whether the host knows of its fault, if it has one.
    pub reported: bool,
    pub machine: &'a mut Met,
    pub texts: &'a mut Texts<'e>,
    pub parts: Vec<Part>,
}

impl AgentWriter<'_, '_> {
    pub fn write(mut self, crowd: u32) -> model::Agent {
        let Self { program, rows, row, .. } = self;
        self.identity();
        self.memory();
        rows.queues.iter().for_each(|queues| self.queues(queues));
        self.record();
        let variables = program.variables.iter().map(|it| rows.variables.get(it, row));
        model::Agent {
            crowd,
            handle: self.handle.into(),
            spawn_number: self.directory.slots[self.handle.slot as usize].serial,
            status: match rows.status[row] {
                Status::Starting => model::Status::Starting,
                Status::Running => model::Status::Running,
                Status::Ended => model::Status::Ended,
                Status::Faulted => model::Status::Faulted,
                Status::Despawned => unreachable!("its handle is not stale"),
            },
            variables: variables.map(|word| self.texts.value(word)).collect(),
            machine: self.entry(&rows.frames, row, ROOT),
            active: self.entries(&rows.frames, row),
            parts: self.parts,
        }
    }

    fn identity(&mut self) {
        let Self { rows, row, .. } = *self;
        let name = self.directory.names.get(self.handle.slot as usize).cloned().flatten();
        let random = rows.random.get(row).and_then(Option::as_ref);
        let (key, offset) = (rows.keys.value(row), rows.clock_offsets.value(row));
        let Pace { phase, last_poll } = rows.pace.value(row);
        let tempo @ Tempo { scale, in_force, is_suspended } = rows.tempos.value(row);
        let parts = [
            name.map(Part::Name),
            (key != 0).then_some(Part::Key(key)),
            random.map(|it| Part::Random { state: it.state(), stream: it.stream() }),
            (self.program.rate > 1).then_some(Part::Pace { phase, last_poll }),
            (offset != 0).then_some(Part::ClockOffset(offset)),
            (tempo != Tempo::default()).then_some(Part::Tempo { scale, in_force, is_suspended }),
            rows.unsettled.contains(row).then_some(Part::Unsettled),
        ];
        self.parts.extend(parts.into_iter().flatten());
    }

    /// What its history states and its `choose`s remember.
    fn memory(&mut self) {
        let (tracks, counters) = (&self.rows.history[self.row], &self.rows.counters[self.row]);
        for (history, state) in (0..).zip(&self.program.states).take_while(|_| !tracks.is_empty()) {
            let states = tracks[state.memory.clone()].iter().filter(|&&state| state != ROOT);
            let states: Vec<_> = states.map(|&state| state.into()).collect();
            self.parts.extend((!states.is_empty()).then_some(Part::Remembered { history, states }));
        }
        for (choose, it) in (0..).zip(&self.machine.counters) {
            let arms = &counters[it.range.clone()];
            if arms.iter().any(|&count| count != 0) {
                self.parts.push(Part::Counters { choose, arms: arms.to_vec() });
            }
        }
    }

    fn queues(&mut self, queues: &Queues) {
        let row = self.row;
        for (_, &Paused { frame, now, base, tick, .. }) in queues.stack.iter(row) {
            let entries = self.entries(&queues.paused, frame as usize);
            self.parts.push(Part::Paused { entries, now, base, tick });
        }
        for (post, payload) in queues.mail(row) {
            let letter = self.letter(post, payload);
            self.parts.push(letter);
        }
        for (it, payload) in queues.delayed_mail(row) {
            let (message, to) = (self.message(it.event, payload), it.to.into());
            self.parts.push(Part::Delayed { message, to, deadline: it.deadline.into() });
        }
        for (it, payload) in queues.deferred_events(row) {
            let (message, keeper) = (self.message(it.event, payload), it.keeper.into());
            self.parts.push(Part::Deferred { message, keeper, expiry: it.expiry.map(Into::into) });
        }
        for push in queues.queued_pushes(row) {
            let (to, why) = (push.destination, self.why(push.why));
            let ticket = Ticket { number: push.number, epoch: push.epoch };
            self.parts.push(Part::QueuedPush {
                state: to.state.into(),
                label: to.label,
                ticket,
                why,
            });
        }
    }

    fn letter(&mut self, post: Post, payload: &[Word]) -> Part {
        match post {
            Post::Event(event) => Part::Mail(self.message(event, payload)),
            Post::Force => {
                let [machine, state] = [0, 1].map(|at| self.texts.position(payload[at].symbol()));
                Part::Force { machine, state }
            }
            Post::Start => {
                let given = |pair: &[Word]| (pair[0].int() as u32, self.texts.value(pair[1]));
                Part::Start(payload.chunks_exact(2).map(given).collect())
            }
        }
    }

    fn message(&mut self, event: Symbol, payload: &[Word]) -> Message {
        let event = self.texts.position(event);
        Message { event, payload: payload.iter().map(|&word| self.texts.value(word)).collect() }
    }

    /// Its fault, and its last changes.
    fn record(&mut self) {
        let (directory, slot) = (self.directory, self.handle.slot as usize);
        if let Some(Some(fault)) = directory.faults.get(slot) {
            self.parts.push(Part::Fault {
                name: fault.name.clone(),
                state: fault.state.into(),
                span: fault.span.into(),
                message: fault.message.clone(),
                reported: self.reported,
            });
        }
        if let Some(Some(history)) = directory.histories.get(slot) {
            let past = history.iter().map(|past| self.past(past)).collect();
            self.parts.push(Part::Past(past));
        }
    }

    fn past(&mut self, &Past { kind, state, why, tick, time }: &Past) -> model::Past {
        let change = match kind {
            RecordKind::Enter => Change::Enter,
            RecordKind::Exit => Change::Exit,
            RecordKind::Pause => Change::Pause,
            RecordKind::Resume => Change::Resume,
            _ => Change::Set,
        };
        model::Past { change, state: state.into(), why: self.why(why), tick, time }
    }

    fn why(&mut self, Why { trigger, operation, span, event, from, to }: Why) -> model::Why {
        let (span, event) = (span.map(Into::into), event.map(|it| self.texts.position(it)));
        model::Why { trigger, operation, span, event, from: from.into(), to: to.into() }
    }

    fn entries(&mut self, frames: &Frames, row: usize) -> Vec<Entry> {
        let states = frames.tracks[row].iter().filter(|&&state| state != ROOT);
        states.map(|&state| self.entry(frames, row, state)).collect()
    }

    fn entry(&mut self, frames: &Frames, row: usize, index: StateIndex) -> Entry {
        let state = self.program.state(index);
        let marks = frames.marks[row][state.entry(index)];
        let timers = state.after.iter().chain(&state.when);
        let (threads, locals) = (&frames.threads[row][state.threads.clone()], &frames.locals[row]);
        Entry {
            state: index.into(),
            entered: frames.entered[row][state.entry(index)],
            marks: (0..).zip(MARKS).map(|(bit, mark)| u8::from(marks.has(mark)) << bit).sum(),
            timers: timers.filter_map(|&it| self.timer(it, &frames.timers[row])).collect(),
            threads: threads
                .iter()
                .filter_map(|it| self.thread(it, &locals[state.locals.clone()]))
                .collect(),
        }
    }

    fn timer(&self, transition: u32, timers: &[Timer]) -> Option<(u32, Countdown)> {
        let (Trigger::After { timer, .. } | Trigger::Watch { timer, .. }) =
            self.program.transition(transition).trigger
        else {
            return None;
        };
        let countdown = match timers[timer] {
            Timer::Off => return None,
            Timer::Running(deadline) => Countdown::Running(deadline.into()),
            Timer::Kept(deadline) => Countdown::Kept(deadline.into()),
            Timer::Counting(deadline) => Countdown::Counting(deadline.into()),
            Timer::Spent => Countdown::Spent,
        };
        Some((self.machine.timers.partition_point(|&it| it < transition) as u32, countdown))
    }

    fn thread(&mut self, thread: &Thread, locals: &[Word]) -> Option<model::Thread> {
        let waiting = match thread.wait {
            Wait::Idle | Wait::Running => return None,
            Wait::STARTING => Waiting::Starting,
            Wait::Ready(since) => Waiting::Ready(since),
            Wait::Sleep(deadline) => Waiting::Sleep(deadline.into()),
            Wait::Event => Waiting::Event,
            Wait::Poll => Waiting::Poll,
            Wait::Action(it) => Waiting::Action {
                ticket: Ticket { number: it.number, epoch: it.epoch },
                polled: it.polled,
            },
            Wait::Branches => Waiting::Branches,
        };
        let (wait, registers) = self.machine.wait(thread.site);
        let locals = registers.iter().map(|&it| self.texts.value(locals[it as usize])).collect();
        Some(model::Thread { wait: *wait, waiting, locals })
    }
}

impl Met {
    fn wait(&mut self, index: u32) -> &(u32, Vec<crate::program::Register>) {
        self.waits.entry(index).or_insert_with(|| {
            let program = self.definition.program();
            let live = program.live_locals(index).into_iter();
            self.sites.push(index);
            (
                self.sites.len() as u32 - 1,
                live.map(|it| program.locals[it as usize].register).collect(),
            )
        })
    }
}
