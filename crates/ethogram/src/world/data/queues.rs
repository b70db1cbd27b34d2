//! The run state that has no fixed size. A table gets it when one of its agents first needs it.

use super::clock::Deadline;
use super::frames::Frames;
use super::sweep::Roots;
use crate::program::Extent;
use crate::storage::{Arena, Found, Heaps, Lists, Piles, RowSet, Run, clone_in_place};
use crate::trace::Why;
use crate::typed::{Destination, StateIndex};
use crate::value::{Agent, Symbol, Word};

#[derive(Debug, Default)]
pub(crate) struct Queues {
    /// Mail for the agent's next turn.
    pub inbox: Lists<(Post, Run)>,
    /// Mail that the agent has sent with a delay, by [`Deadline::queue`].
    pub delayed: [Heaps<Deadline, (Symbol, Agent, Run)>; 2],
    pub deferred: Piles<Deferral, Expiring>,
    pub pushes: Piles<Destination, QueuedPush>,
    /// The payloads of all those, and how many letters and fields there are.
    payloads: Arena<Word>,
    stored: usize,
    /// For an agent with many timers and threads: all its deadlines, and some that it no longer has.
    pub timetable: [Heaps<(Deadline, u32, Alarm), ()>; 2],
    /// The rows whose timetables are up to date, and that have no kept timer.
    pub timetabled: RowSet,
    /// The paused top-level states, highest first.
    pub stack: Lists<Paused>,
    /// Their frames. These rows are not the table's.
    pub paused: Frames,
    pub paused_rows: u32,
    pub spare_frames: Vec<u32>,
    /// While a paused state is swapped in to be worked on, the frame here that holds the real top.
    pub displaced: Option<u32>,
}

clone_in_place!(Queues {
    plain: stored, paused_rows, displaced;
    owning: inbox, deferred, pushes, payloads, timetabled, stack, paused, spare_frames;
    nested: delayed, timetable;
});

impl Queues {
    pub fn new(frame: Extent) -> Box<Self> {
        Box::new(Self { paused: Frames::new(frame), ..Self::default() })
    }

    /// What counts toward [`Limit::Letters`](super::Limit::Letters).
    pub fn size(&self) -> usize {
        self.stored + self.pushes.total
    }

    fn store(&mut self, payload: &[Word]) -> Run {
        self.stored += 1 + payload.len();
        self.payloads.store(payload)
    }

    /// Replaces `words` with a payload.
    pub fn read(&self, payload: Run, words: &mut Vec<Word>) {
        words.clear();
        words.extend_from_slice(self.payloads.get(payload));
    }

    /// For a letter that has been taken out of its queue.
    pub fn free(&mut self, payload: Run) {
        self.stored -= 1 + payload.len();
        self.payloads.free(payload);
    }

    pub fn keep_letter(&mut self, row: usize, post: Post, payload: &[Word]) {
        let payload = self.store(payload);
        self.inbox.push_back(row, (post, payload));
    }

    pub fn delay(
        &mut self,
        row: usize,
        Delayed { event, to, deadline }: Delayed,
        payload: &[Word],
    ) {
        let payload = self.store(payload);
        self.delayed[deadline.queue()].push(row, deadline, (event, to, payload));
    }

    /// Drops a row's delayed mail of an event. Gives how many letters it had to look at.
    pub fn cancel(&mut self, row: usize, event: Symbol) -> usize {
        let searched = self.delayed.iter().map(|it| it.len(row)).sum();
        for delayed in &mut self.delayed {
            delayed.retain(row, |_, (it, _, payload)| {
                if it == event {
                    self.stored -= 1 + payload.len();
                    self.payloads.free(payload);
                }
                it != event
            });
        }
        self.timetabled.remove(row);
        searched
    }

    pub fn defer(
        &mut self,
        row: usize,
        Deferred { event, keeper, expiry }: Deferred,
        payload: &[Word],
    ) {
        let (payload, expires) = (self.store(payload), expiry.map(Deadline::queue));
        self.deferred.push(row, Deferral { event, keeper, expires }, Expiring { expiry, payload });
    }

    pub fn remove_deferred(&mut self, row: usize, deferred: Found<Deferral, Expiring>) {
        self.deferred.remove(row, deferred);
        self.free(deferred.item.payload);
    }

    /// These three give a row's letters in order, with their payloads.
    pub fn mail(&self, row: usize) -> impl Iterator<Item = (Post, &[Word])> {
        self.inbox.iter(row).map(|(_, &(post, payload))| (post, self.payloads.get(payload)))
    }

    pub fn delayed_mail(&self, row: usize) -> impl Iterator<Item = (Delayed, &[Word])> {
        self.delayed.iter().flat_map(move |heaps| heaps.in_order(row)).map(
            |(deadline, (event, to, payload))| {
                (Delayed { event, to, deadline }, self.payloads.get(payload))
            },
        )
    }

    pub fn deferred_events(&self, row: usize) -> impl Iterator<Item = (Deferred, &[Word])> {
        self.deferred.in_order(row).into_iter().map(|Found { kind, item, .. }| {
            let (Deferral { event, keeper, .. }, Expiring { expiry, payload }) = (kind, item);
            (Deferred { event, keeper, expiry }, self.payloads.get(payload))
        })
    }

    pub fn queued_pushes(&self, row: usize) -> impl Iterator<Item = QueuedPush> {
        self.pushes.in_order(row).into_iter().map(|found| found.item)
    }

    /// Moves the deadlines of a row's mail.
    pub fn postpone(&mut self, row: usize, time: i64, ticks: i64) {
        for delayed in &mut self.delayed {
            delayed.retain(row, |deadline, _| {
                deadline.postpone(time, ticks);
                true
            });
        }
        self.postpone_deferred(row, |_| true, time, ticks);
        self.timetabled.remove(row);
    }

    /// Moves the expiry of what some states keep.
    pub fn postpone_deferred(
        &mut self,
        row: usize,
        keeps: impl Fn(StateIndex) -> bool,
        time: i64,
        ticks: i64,
    ) {
        let postpone =
            |it: &mut Expiring| it.expiry.iter_mut().for_each(|it| it.postpone(time, ticks));
        self.deferred.change(row, |kind| kind.expires.is_some() && keeps(kind.keeper), postpone);
    }

    /// Drops what a row keeps beside its mail and its stack.
    pub fn clear(&mut self, row: usize) {
        self.deferred.in_order(row).into_iter().for_each(|it| self.remove_deferred(row, it));
        self.pushes.in_order(row).into_iter().for_each(|it| self.pushes.remove(row, it));
        self.delayed.iter_mut().for_each(|emptied| emptied.clear(row));
        self.timetable.iter_mut().for_each(|timetable| timetable.clear(row));
        self.timetabled.remove(row);
    }

    /// A row of `paused` in which no state is active.
    pub fn empty_frame(&mut self) -> u32 {
        self.spare_frames.pop().unwrap_or_else(|| {
            self.paused.push_row();
            self.paused_rows += 1;
            self.paused_rows - 1
        })
    }

    pub fn add_words(&self, row: usize, roots: &mut Roots) {
        let delayed = self.delayed_mail(row).map(|(it, payload)| (Post::Event(it.event), payload));
        let deferred =
            self.deferred_events(row).map(|(it, payload)| (Post::Event(it.event), payload));
        for (post, payload) in self.mail(row).chain(delayed).chain(deferred) {
            roots.add(payload.iter().copied().chain([post.name()]));
        }
        for (_, paused) in self.stack.iter(row) {
            roots.add(self.paused.locals[paused.frame as usize].iter().copied());
        }
    }

    pub fn retain_rows(&mut self, keep: &[bool]) {
        self.inbox.retain_rows(keep);
        self.delayed.iter_mut().for_each(|delayed| delayed.retain_rows(keep));
        self.deferred.retain_rows(keep);
        self.pushes.retain_rows(keep);
        self.timetable.iter_mut().for_each(|timetable| timetable.retain_rows(keep));
        self.timetabled.retain_rows(keep);
        self.stack.retain_rows(keep);
    }
}

/// What a letter asks of its receiver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Post {
    Event(Symbol),
    /// The payload is the names of a machine and a state.
    Force,
    /// The payload is pairs of a variable's index and its value.
    Start,
}

impl Post {
    /// The name of its event, if it has one.
    pub fn name(self) -> Word {
        if let Self::Event(event) = self { Word::Text(event) } else { Word::Nothing }
    }
}

/// What waits for a deadline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Alarm {
    Mail,
    After { transition: u32, timer: usize },
    Sleep { thread: usize },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Delayed {
    pub event: Symbol,
    pub to: Agent,
    pub deadline: Deadline,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Deferred {
    pub event: Symbol,
    /// The state that last deferred it, and with which it stays during a pause.
    pub keeper: StateIndex,
    pub expiry: Option<Deadline>,
}

/// What the deferred events of one pile have in common, and what each has of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Deferral {
    pub event: Symbol,
    pub keeper: StateIndex,
    /// Whether they expire, and on which clock. So those that have expired are mostly at the front.
    pub expires: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Expiring {
    pub expiry: Option<Deadline>,
    pub payload: Run,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct QueuedPush {
    pub destination: Destination,
    pub why: Why,
    pub number: u64,
    pub epoch: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Paused {
    pub top: StateIndex,
    /// Its row in `Queues::paused`.
    pub frame: u32,
    /// The time at which its `elapsed` was last right.
    pub now: i64,
    /// When it was paused: the time that timers counted from, and the tick.
    pub base: i64,
    pub tick: i64,
}
