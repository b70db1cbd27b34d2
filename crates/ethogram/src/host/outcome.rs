//! What a closure may return.

use std::fmt::Display;

use crate::value::{IntoValue, Shape, Type, Word};
use crate::world::{Cx, Reply};

/// How far a host action has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress<T = ()> {
    /// It has ended, with this result.
    Done(T),
    /// Call it again in the next tick.
    Running,
    /// Do not call it again. The host will [`finish`](crate::World::finish) it by its
    /// [`ticket`](Cx::ticket).
    Waiting,
}

/// What a closure may return: `()`, any [`IntoValue`], or for an action a [`Progress`] of one; or a
/// `Result` of any of these, whose error faults the agent.
pub trait Outcome: sealed::Outcome {
    /// The type inside any `Result` and `Progress`.
    type Value;
}

#[expect(private_interfaces, reason = "users cannot name this trait, and so cannot call it")]
pub(crate) mod sealed {
    use super::{Cx, Display, IntoValue, Progress, Reply, Shape, Type, Word};

    pub trait Outcome {
        const TAKES_TIME: bool = false;

        fn shape() -> Shape;
        fn reply(self, cx: &mut Cx<'_>) -> Reply;
    }

    impl Outcome for () {
        fn shape() -> Shape {
            Shape::Plain(Type::Nothing)
        }

        #[inline]
        fn reply(self, _: &mut Cx<'_>) -> Reply {
            Reply::Done(Word::Nothing)
        }
    }

    impl<T: IntoValue> Outcome for T {
        fn shape() -> Shape {
            T::shape()
        }

        #[inline]
        fn reply(self, cx: &mut Cx<'_>) -> Reply {
            Reply::Done(cx.word(self.into_value()))
        }
    }

    impl<T: Outcome> Outcome for Progress<T> {
        const TAKES_TIME: bool = true;

        fn shape() -> Shape {
            T::shape()
        }

        #[inline]
        fn reply(self, cx: &mut Cx<'_>) -> Reply {
            match self {
                Self::Done(result) => result.reply(cx),
                Self::Running => Reply::Running,
                Self::Waiting => Reply::Waiting,
            }
        }
    }

    impl<T: Outcome, E: Display> Outcome for Result<T, E> {
        const TAKES_TIME: bool = T::TAKES_TIME;

        fn shape() -> Shape {
            T::shape()
        }

        #[inline]
        fn reply(self, cx: &mut Cx<'_>) -> Reply {
            match self {
                Ok(outcome) => outcome.reply(cx),
                Err(error) => {
                    cx.fault(error);
                    Reply::Done(Word::Nothing)
                }
            }
        }
    }
}

impl Outcome for () {
    type Value = ();
}

impl<T: IntoValue> Outcome for T {
    type Value = T;
}

impl<T: Outcome> Outcome for Progress<T> {
    type Value = T::Value;
}

impl<T: Outcome, E: Display> Outcome for Result<T, E> {
    type Value = T::Value;
}
