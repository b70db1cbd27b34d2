//! Plays a run's past again: to go to a tick, or to learn what one agent of a crowd did.

use std::time::{Duration, Instant};

use ethogram::debug::{self, CROWD};

use super::{Run, play};
use crate::session::past::STRIDE;

/// A recall goes no further back once it has taken this long.
const RECALL_TIME: Duration = Duration::from_millis(400);

impl Run {
    pub(super) fn seek(&mut self, tick: u64) {
        let tick = tick.clamp(self.past.first(), self.past.last);
        self.pace = None;
        self.journal(|it| (it.is_muted, it.stop) = (true, None));
        let since = self.past.keyframe(tick).map_or(0, |it| it.stage.ticks());
        if !(since..=tick).contains(&self.stage.ticks()) {
            self.restore(tick);
        }
        self.arrive(tick);
    }

    /// Fills in the timeline of the inspected agent, if a crowd has kept it from being recorded.
    /// Says whether it did.
    pub(super) fn recall(&mut self) -> bool {
        let present = self.stage.ticks();
        let Some(agent) = self.journal(|it| it.inspected) else { return false };
        let is_recorded =
            self.recorded.as_ref().is_some_and(|it| it.0 == agent && it.1.contains(&present));
        if is_recorded || self.stage.world().len() <= CROWD {
            return false;
        }
        self.journal(|it| {
            it.is_muted = true;
            it.begin_recall();
        });
        // It reaches a little ahead, so that not each step in the past needs another.
        let last = (present + STRIDE).min(self.past.last);
        let (began, mut first) = (Instant::now(), last);
        while first > self.past.first() && (first >= present || began.elapsed() < RECALL_TIME) {
            let end = first;
            self.restore(end - 1);
            first = self.stage.ticks();
            self.replay(end);
        }
        self.journal(|it| it.end_recall(first + 1..=last));
        self.recorded = Some((agent, first..=last));
        self.restore(present);
        self.arrive(present);
        true
    }

    /// To the latest keyframe that is not after the tick.
    fn restore(&mut self, tick: u64) {
        if let Some(keyframe) = self.past.keyframe(tick) {
            self.stage.restore(&keyframe.stage);
            (*self.stage.data_mut(), self.edition) = (keyframe.answers.clone(), keyframe.edition);
        }
    }

    fn replay(&mut self, tick: u64) {
        for next in self.stage.ticks() + 1..=tick {
            // What went wrong in it was told the first time.
            _ = play(&mut self.stage, self.past.inputs(next));
        }
    }

    /// Plays up to the tick, where the muted journal takes up again.
    fn arrive(&mut self, tick: u64) {
        self.replay(tick);
        debug::check_values(self.stage.world());
        self.journal(|it| (it.is_muted, it.tick) = (false, Some(tick)));
    }
}
