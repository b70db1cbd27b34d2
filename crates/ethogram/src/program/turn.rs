//! The order in which a turn runs its hooks and guards, for what is worked out ahead of it.

use super::Program;
use crate::typed::StateIndex;

/// A part of a turn that a state has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Update,
    Always { urgent: bool },
    When { urgent: bool },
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
