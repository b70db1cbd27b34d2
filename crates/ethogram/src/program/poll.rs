//! The part of a turn that comes in every tick: `update` hooks, then `always` and `when` guards.
//!
//! Mostly nothing comes of it. So it can be run ahead of the rules, by a [`Poll`] or by a batch,
//! which hand the agent back with a [`Resume`] as soon as something does.

use super::{Address, Origin, Program};
use crate::kernel::Resume;
use crate::typed::StateIndex;

/// A part of a turn that a state has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Update,
    Always { urgent: bool },
    When { urgent: bool },
}

/// The hooks and guards of one leaf and its ancestors, compiled again as one piece of code. A machine
/// with regions has none, since no one state tells which of its others are active.
///
/// It has no `End`. It runs in the code up to `end`, and is over when it leaves that.
#[derive(Debug)]
pub(crate) struct Poll {
    pub start: Address,
    pub end: Address,
    pub items: Box<[PollItem]>,
}

/// One hook or guard.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PollItem {
    pub origin: Origin,
    /// One past its last instruction.
    pub end: Address,
    /// Where the turn goes on after it. A guard that needs the whole decision has no answer.
    pub resume: Resume,
    /// If all that it does is call a closure of the builder, its extern.
    pub closure: Option<u32>,
}

impl Poll {
    /// A guard that holds jumps this far past the number of its item, which is outside any code.
    pub const HOLDS: Address = 1 << 31;
}

impl PollItem {
    #[inline]
    pub fn resume(&self, holds: bool) -> Resume {
        match self.resume {
            Resume::Guard { transition, holds: Some(_) } => {
                Resume::Guard { transition, holds: Some(holds) }
            }
            other => other,
        }
    }
}

impl Program {
    /// The parts that some states have, in order. The two lists are of the same states.
    pub fn parts_of_a_turn(
        &self,
        outermost_first: &[StateIndex],
        innermost_first: &[StateIndex],
    ) -> Vec<(StateIndex, Part)> {
        let mut parts = Vec::from_iter(outermost_first.iter().map(|&state| (state, Part::Update)));
        for part in [|urgent| Part::Always { urgent }, |urgent| Part::When { urgent }] {
            parts.extend(outermost_first.iter().map(|&state| (state, part(true))));
            parts.extend(innermost_first.iter().map(|&state| (state, part(false))));
        }
        parts.retain(|&(state, part)| match part {
            Part::Update => self.state(state).update.is_some(),
            _ => self.guards(state, part).next().is_some(),
        });
        parts
    }

    /// The transitions whose guards make up a part.
    pub fn guards(&self, state: StateIndex, part: Part) -> impl Iterator<Item = u32> {
        let (transitions, urgent) = match part {
            Part::Update => (&[][..], false),
            Part::Always { urgent } => (&self.state(state).always[..], urgent),
            Part::When { urgent } => (&self.state(state).when[..], urgent),
        };
        transitions.iter().copied().filter(move |&it| self.transition(it).urgent == urgent)
    }
}
