//! How the host gives a length of time: on the clock, or in ticks.

use std::time::Duration;

use crate::chart::TimeUnit;
use crate::value::{self, Word};

/// A time that is counted in ticks, however long they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticks(pub u32);

/// A length of time: a [`Duration`], or [`Ticks`].
pub trait Time: sealed::Time {}

impl Time for Duration {}
impl Time for Ticks {}

#[expect(private_interfaces, reason = "users cannot name this trait, and so cannot call it")]
pub(crate) mod sealed {
    use super::{Duration, Ticks, TimeUnit, Word, value};

    pub trait Time {
        const UNIT: TimeUnit;

        fn amount(self) -> Word;
    }

    impl Time for Duration {
        const UNIT: TimeUnit = TimeUnit::Duration;

        fn amount(self) -> Word {
            Word::Duration(value::nanoseconds(self))
        }
    }

    impl Time for Ticks {
        const UNIT: TimeUnit = TimeUnit::Ticks;

        fn amount(self) -> Word {
            Word::Int(self.0.into())
        }
    }
}
