//! Tells whether one transition is sure to be taken ahead of another.

use super::effects::Effects;
use crate::check::skeleton::Skeleton;
use crate::typed::{Blocks, Machine, ROOT, StateIndex, Target, Transition};

/// What in one machine could refuse a transition, and so give the next its turn.
pub(super) struct Rivals<'a, 'c> {
    pub machine: &'a Machine,
    pub skeleton: &'a Skeleton<'c>,
    /// Of all its code and its transitions.
    pub effects: Effects,
    /// The states that some `blocks` or the `allow` table may refuse.
    guarded: Vec<bool>,
}

impl<'a, 'c> Rivals<'a, 'c> {
    pub fn new(machine: &'a Machine, skeleton: &'a Skeleton<'c>, mut effects: Effects) -> Self {
        let mut guarded = vec![false; machine.states.len()];
        guarded[usize::from(ROOT)] = !machine.allow.is_empty();
        for state in &machine.states {
            for blocks in &state.blocks {
                match blocks {
                    Blocks::Only(states) => {
                        // A change to an ancestor may enter the state by default.
                        let lineages = states.iter().flat_map(|&state| skeleton.lineage(state));
                        lineages
                            .filter(|&it| it != ROOT)
                            .for_each(|it| guarded[usize::from(it)] = true)
                    }
                    Blocks::AllExcept(_) => guarded[usize::from(ROOT)] = true,
                }
            }
            for transition in &state.transitions {
                match transition.target {
                    Some(Target::Push(_)) => effects = effects | Effects::PUSH,
                    Some(Target::Pop) => effects = effects | Effects::POP,
                    _ => {}
                }
            }
        }
        Self { machine, skeleton, effects, guarded }
    }

    /// Whether nothing but its guard or a hold can keep the transition from being enabled.
    pub fn is_never_refused(&self, source: StateIndex, transition: &Transition) -> bool {
        let may_be_paused = |target| {
            source != ROOT
                && self.effects.any(Effects::PUSH | Effects::QUEUE)
                && self.skeleton.around(source, target) == ROOT
        };
        let is_guarded =
            |target| self.skeleton.lineage(target).any(|state| self.guarded[usize::from(state)]);
        match &transition.target {
            None => true,
            Some(Target::Pop) => source != ROOT,
            Some(Target::Push(_)) => false,
            Some(Target::States { states, .. }) => {
                !states.iter().any(|&target| may_be_paused(target) || is_guarded(target))
            }
        }
    }

    /// Whether a hold could stop other transitions and let this one through.
    pub fn slips_past_holds(&self, transition: &Transition) -> bool {
        self.effects.any(Effects::HOLD) && (transition.urgent || transition.target.is_none())
    }

    /// Whether taking the transition ends the entry of the state that declares it.
    pub fn leaves(&self, source: StateIndex, transition: &Transition) -> bool {
        let outside =
            |&target: &StateIndex| target == source || !self.skeleton.contains(source, target);
        source != ROOT
            && match &transition.target {
                Some(Target::States { states, .. }) => states.iter().any(outside),
                Some(Target::Pop) => true,
                Some(Target::Push(_)) | None => false,
            }
    }
}
