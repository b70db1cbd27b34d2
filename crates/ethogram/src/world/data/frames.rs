//! The run state of active states: which they are, their timers, and where their labels wait.

use super::clock::Deadline;
use crate::program::Extent;
use crate::storage::{Grid, clone_in_place};
use crate::typed::StateIndex;
use crate::value::Word;

/// A frame for each row. The part of a frame that no active state uses is always at its default,
/// except in `entered` and `locals`.
#[derive(Debug, Default)]
pub(crate) struct Frames {
    /// An empty track holds 0, which is the machine's own index and so no track's.
    pub tracks: Grid<StateIndex>,
    /// For the machine and then each track, when its state was entered.
    pub entered: Grid<i64>,
    pub marks: Grid<Marks>,
    pub timers: Grid<Timer>,
    pub threads: Grid<Thread>,
    pub locals: Grid<Word>,
}

clone_in_place!(Frames { owning: tracks, entered, marks, timers, threads, locals; });

impl Frames {
    pub fn new(extent: Extent) -> Self {
        Self {
            tracks: Grid::new(extent.tracks),
            entered: Grid::new(extent.tracks + 1),
            marks: Grid::new(extent.tracks + 1),
            timers: Grid::new(extent.timers),
            threads: Grid::new(extent.threads),
            locals: Grid::new(extent.locals),
        }
    }

    pub fn push_row(&mut self) {
        self.tracks.push_row();
        self.entered.push_row();
        self.marks.push_row();
        self.timers.push_row();
        self.threads.push_row();
        self.locals.push_row();
    }

    pub fn retain_rows(&mut self, keep: &[bool]) {
        self.tracks.retain_rows(keep);
        self.entered.retain_rows(keep);
        self.marks.retain_rows(keep);
        self.timers.retain_rows(keep);
        self.threads.retain_rows(keep);
        self.locals.retain_rows(keep);
    }

    /// Exchanges the top-level states of two frames. `machine` is the part that stays.
    pub fn swap_top(&mut self, row: usize, other: &mut Self, other_row: usize, machine: Extent) {
        fn swap<T>(ours: &mut [T], theirs: &mut [T], from: u32) {
            ours[from as usize..].swap_with_slice(&mut theirs[from as usize..]);
        }
        swap(&mut self.tracks[row], &mut other.tracks[other_row], 0);
        swap(&mut self.entered[row], &mut other.entered[other_row], 1);
        swap(&mut self.marks[row], &mut other.marks[other_row], 1);
        swap(&mut self.timers[row], &mut other.timers[other_row], machine.timers);
        swap(&mut self.threads[row], &mut other.threads[other_row], machine.threads);
        swap(&mut self.locals[row], &mut other.locals[other_row], machine.locals);
    }
}

/// What has happened to one entry of a state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks(pub u8);

impl Marks {
    /// It was entered after a fault, with no `enter` hook, and so gets no `exit` hook.
    pub const UNHOOKED: Self = Self(1);
    /// It counts as finished for a parallel parent.
    pub const FINISHED: Self = Self(2);
    /// Its `FINISHED` has been raised, which happens once.
    pub const ANNOUNCED: Self = Self(4);
    /// Its `FINISHED` is yet to be taken or dropped.
    pub const PENDING: Self = Self(8);
    /// Its `FINISHED` has been traced and shown to `observe`.
    pub const OBSERVED: Self = Self(16);

    #[inline]
    pub fn has(self, mark: Self) -> bool {
        self.0 & mark.0 != 0
    }

    /// Returns whether it is new.
    #[inline]
    pub fn add(&mut self, mark: Self) -> bool {
        let new = !self.has(mark);
        self.0 |= mark.0;
        new
    }

    pub fn remove(&mut self, mark: Self) {
        self.0 &= !mark.0;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Timer {
    /// An `after` that has fired, or a `when` whose last check was false.
    #[default]
    Off,
    /// An `after` that has not fired.
    Running(Deadline),
    /// An `after` that is due, and that a hold or a pause has kept back.
    Kept(Deadline),
    /// A `when .. for` whose checks have all been true since it began to count.
    Counting(Deadline),
    /// A `when` with no target that has run, and whose checks have all been true since.
    Spent,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Thread {
    /// Meaningless while it is idle.
    pub site: u32,
    pub wait: Wait,
}

impl Thread {
    #[inline]
    pub fn is_idle(&self) -> bool {
        matches!(self.wait, Wait::Idle)
    }

    #[inline]
    pub fn needs_polling(&self) -> bool {
        matches!(self.wait, Wait::Poll) || self.is_polled()
    }

    /// Whether it awaits an action that is asked in every tick.
    #[inline]
    pub fn is_polled(&self) -> bool {
        matches!(self.wait, Wait::Action(Pending { polled: true, .. }))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Wait {
    #[default]
    Idle,
    Running,
    /// Its wait ended at this time. Of one state's threads the earliest goes first, and so wins
    /// a race.
    Ready(i64),
    Sleep(Deadline),
    Event,
    /// `wait until` or `every tick`.
    Poll,
    Action(Pending),
    /// For the branches of an `all` or a `race`.
    Branches,
}

impl Wait {
    /// For a thread that has not begun, and goes before any whose wait has ended.
    pub const STARTING: Self = Self::Ready(i64::MIN);
}

/// A host action that has started and not ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pending {
    pub number: u64,
    pub epoch: u32,
    /// Whether the host asked to be polled, and does not finish it by its ticket.
    pub polled: bool,
}
