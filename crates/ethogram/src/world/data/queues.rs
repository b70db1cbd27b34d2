//! The run state that has no fixed size. A table gets it when one of its agents first needs it.

use super::clock::Deadline;
use super::frames::Frames;
use crate::program::Extent;
use crate::storage::{Lists, Mailbox, clone_in_place};
use crate::trace::Why;
use crate::typed::{Destination, StateIndex};
use crate::value::{Agent, Symbol, Word};

#[derive(Debug, Default)]
pub(crate) struct Queues {
    /// Mail for the agent's next turn.
    pub inbox: Mailbox<Post>,
    /// Mail that the agent has sent with a delay, in order of deadline: first that which waits for a
    /// time, then that which waits for a tick.
    pub delayed: [Mailbox<Delayed>; 2],
    pub deferred: Mailbox<Deferred>,
    pub pushes: Lists<QueuedPush>,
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
    plain: paused_rows, displaced;
    owning: inbox, deferred, pushes, stack, paused, spare_frames;
    nested: delayed;
});

impl Queues {
    pub fn new(frame: Extent) -> Box<Self> {
        Box::new(Self { paused: Frames::new(frame), ..Self::default() })
    }

    pub fn delay(&mut self, row: usize, letter: Delayed, payload: &[Word]) {
        let queue = &mut self.delayed[usize::from(matches!(letter.deadline, Deadline::Tick(_)))];
        queue.insert_in_order(row, letter, payload, |other| other.deadline > letter.deadline);
    }

    /// A row of `paused` in which no state is active.
    pub fn empty_frame(&mut self) -> u32 {
        self.spare_frames.pop().unwrap_or_else(|| {
            self.paused.push_row();
            self.paused_rows += 1;
            self.paused_rows - 1
        })
    }

    /// Adds every symbol that the first `rows` rows, or any paused frame, may hold.
    pub fn symbols(&self, rows: usize, symbols: &mut Vec<Symbol>) {
        symbols.extend(self.paused.locals.cells().iter().map(|word| word.symbol()));
        for row in 0..rows {
            let event = |post| if let Post::Event(event) = post { event } else { Symbol::EMPTY };
            self.inbox.symbols(row, event, symbols);
            self.delayed.iter().for_each(|delayed| delayed.symbols(row, |it| it.event, symbols));
            self.deferred.symbols(row, |it| it.event, symbols);
        }
    }

    pub fn retain_rows(&mut self, keep: &[bool]) {
        self.inbox.retain_rows(keep);
        self.delayed.iter_mut().for_each(|delayed| delayed.retain_rows(keep));
        self.deferred.retain_rows(keep);
        self.pushes.retain_rows(keep);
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
