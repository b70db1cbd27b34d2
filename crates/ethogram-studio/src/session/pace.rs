//! Keeps a run to real time.

use std::time::{Duration, Instant};

use ethogram::TimeStep;

/// That of `ethogram run`.
pub const STEP: TimeStep = TimeStep::hz(60);
/// A run that has fallen further behind, since it is heavy or its page was hidden, does not rush.
const LONGEST_LAG: Duration = Duration::from_millis(250);

pub struct Pace {
    between_ticks: Duration,
    next: Instant,
}

impl Pace {
    /// At 1 a second of the run takes a second.
    pub fn at(speed: f64) -> Self {
        Self {
            between_ticks: STEP.duration().div_f64(speed.clamp(0.01, 100.0)),
            next: Instant::now(),
        }
    }

    /// Whether a tick is due, which the caller then runs.
    pub fn take_tick(&mut self) -> bool {
        let now = Instant::now();
        let is_due = self.next <= now;
        if is_due {
            self.next =
                self.next.max(now.checked_sub(LONGEST_LAG).unwrap_or(now)) + self.between_ticks;
        }
        is_due
    }
}
