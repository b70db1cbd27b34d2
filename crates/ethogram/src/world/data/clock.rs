//! A group's time, which moves only by what the host passes.

use std::time::Duration;

use crate::chart::TimeUnit;
use crate::value::{self, StandardFloats};

const SECOND: u64 = 1_000_000_000;

/// How far a tick moves the clock: a [`Duration`], or an exact rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeStep {
    /// The step is `whole + fraction / parts` nanoseconds. It is divided here and not in each tick.
    whole: u64,
    fraction: u32,
    parts: u32,
    /// The bits of its length in seconds, as a float.
    seconds: u32,
}

impl TimeStep {
    /// One tick of `rate` in a second. What does not divide into nanoseconds is carried from tick to
    /// tick, so at 60 Hz, 100 ms is always 6 ticks. At a rate of 0 no time passes.
    #[inline]
    pub const fn hz(rate: u32) -> Self {
        if rate == 0 { Self::new(0, 1) } else { Self::new(SECOND, rate) }
    }

    #[inline]
    const fn new(nanoseconds: u64, parts: u32) -> Self {
        let (whole, fraction) = (nanoseconds / parts as u64, (nanoseconds % parts as u64) as u32);
        let seconds = (nanoseconds as f64 / parts as f64 / SECOND as f64) as f32;
        Self { whole, fraction, parts, seconds: seconds.to_bits() }
    }

    /// The same step, with its float as the standard mode rounds it.
    #[inline(always)]
    pub(crate) fn under(self, floats: &StandardFloats) -> Self {
        match floats.has_replaced_another() {
            true => {
                Self::new(self.whole * u64::from(self.parts) + u64::from(self.fraction), self.parts)
            }
            false => self,
        }
    }

    /// Its length, rounded down to a nanosecond.
    pub fn duration(self) -> Duration {
        Duration::from_nanos(self.whole)
    }

    /// The length of this many in a row, rounded down only once, as a group's clock counts them.
    pub fn times(self, count: u64) -> Duration {
        let fractions = u128::from(self.fraction) * u128::from(count) / u128::from(self.parts);
        let total = u128::from(self.whole) * u128::from(count) + fractions;
        Duration::from_nanos(u64::try_from(total).unwrap_or(u64::MAX))
    }
}

/// What is left of `1.0 / N` seconds after a float and a nanosecond have rounded it is taken for
/// [`hz(N)`](TimeStep::hz), up to 1,000 Hz.
impl From<Duration> for TimeStep {
    #[inline]
    fn from(duration: Duration) -> Self {
        let nanoseconds = value::nanoseconds(duration) as u64;
        if (SECOND / 1000..SECOND).contains(&nanoseconds) && !nanoseconds.is_multiple_of(1000) {
            let rate = (SECOND + nanoseconds / 2) / nanoseconds;
            // An `f32` may be off by one part in 2^23, and each step by a nanosecond.
            if (rate * nanoseconds).abs_diff(SECOND) <= (SECOND >> 23) + rate {
                return Self::hz(rate as u32);
            }
        }
        Self::new(nanoseconds, 1)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock {
    pub now: i64,
    pub tick: i64,
    /// The last step, in seconds.
    pub dt: f32,
    /// A fraction of a nanosecond, `carry / parts`, that has passed and is not yet in `now`.
    pub carry: u32,
    pub parts: u32,
    /// The last tick that had been played before a restore.
    pub replays_until: i64,
}

impl Clock {
    /// The last tick that has ever been played.
    pub fn frontier(&self) -> i64 {
        self.tick.max(self.replays_until)
    }

    #[inline]
    pub fn advance(&mut self, step: TimeStep) {
        // A game that is paused by steps of no length keeps its rhythm.
        let parts =
            if (step.whole, step.fraction) == (0, 0) { self.parts.max(1) } else { step.parts };
        let carry =
            u64::from(if parts == self.parts { self.carry } else { 0 }) + u64::from(step.fraction);
        let extra = u64::from(carry >= parts.into());
        self.now = self.now.saturating_add_unsigned(step.whole + extra);
        (self.carry, self.parts) = ((carry - extra * u64::from(parts)) as u32, parts);
        self.dt = f32::from_bits(step.seconds);
        self.tick += 1;
    }

    /// The deadline of a wait for `amount` that counts from the time `base`.
    #[inline]
    pub fn deadline(&self, base: i64, amount: i64, unit: TimeUnit) -> Deadline {
        match (amount, unit) {
            (1.., TimeUnit::Duration) => Deadline::Time(base.saturating_add(amount)),
            (1.., TimeUnit::Ticks) => Deadline::Tick(self.tick.saturating_add(amount)),
            // A wait for no time lasts until the next tick, so that a loop of them cannot spin.
            _ => Deadline::Tick(self.tick + 1),
        }
    }

    /// The phase of the agents that poll in this tick, in a machine with this `rate`.
    #[inline]
    pub fn polling_phase(&self, rate: u32) -> u32 {
        (-self.tick).rem_euclid(rate.into()) as u32
    }

    #[inline]
    pub fn has_reached(&self, deadline: Deadline) -> bool {
        match deadline {
            Deadline::Time(time) => time <= self.now,
            Deadline::Tick(tick) => tick <= self.tick,
        }
    }
}

/// They sort in the order in which they fire in one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Deadline {
    Time(i64),
    Tick(i64),
}

impl Deadline {
    /// Times and ticks pass at their own rates, so each has a queue to itself.
    #[inline]
    pub fn queue(self) -> usize {
        usize::from(matches!(self, Self::Tick(_)))
    }

    pub fn postpone(&mut self, by_time: i64, by_ticks: i64) {
        match self {
            Self::Time(time) => *time = time.saturating_add(by_time),
            Self::Tick(tick) => *tick = tick.saturating_add(by_ticks),
        }
    }
}
