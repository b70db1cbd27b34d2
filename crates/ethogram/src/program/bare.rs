//! States with no run state of their own, whose `enter` and `exit` at most set and count variables.
//!
//! Nothing can fault, ask for a change or call the host on the way through such states. So unless
//! someone is watching, a transition between them comes down to those stores.

use super::{Address, Change, Lanes, Op, Plain, Program, State, Transition, Trigger};
use crate::chart::StateKind;
use crate::typed::{ROOT, StateIndex};

#[derive(Debug)]
pub(crate) struct BareState {
    pub enter: Box<[Plain]>,
    pub exit: Box<[Plain]>,
}

/// A transition that enters only bare states. Which it leaves depends on the agent.
#[derive(Debug)]
pub(crate) struct BareTransition {
    pub lanes: Lanes,
    pub action: Box<[Plain]>,
    pub target: StateIndex,
}

impl Program {
    /// Comes after the arrivals.
    pub(super) fn find_bare(&mut self) {
        for index in 0..self.states.len() {
            self.states[index].bare = self.bare_state(&self.states[index]);
        }
        for index in 0..self.transitions.len() {
            self.transitions[index].bare = self.bare_transition(&self.transitions[index]);
        }
    }

    fn stores(&self, hook: Option<Address>) -> Option<Box<[Plain]>> {
        let code = hook.map_or(&[][..], |address| &self.code[address as usize..]);
        let store = |op: &Op| if let Op::Plain(store) = *op { Some(store) } else { None };
        code.iter().take_while(|op| !matches!(op, Op::End)).map(store).collect()
    }

    fn bare_state(&self, state: &State) -> Option<BareState> {
        // A child can finish its parent.
        let can_finish = state.kind == StateKind::Final
            || state.awaits_finish
            || (self.has.marks && !state.children.is_empty());
        if can_finish || !state.labels.is_empty() || !state.timers.is_empty() {
            return None;
        }
        Some(BareState { enter: self.stores(state.enter)?, exit: self.stores(state.exit)? })
    }

    fn bare_transition(&self, transition: &Transition) -> Option<BareTransition> {
        let (Trigger::Event | Trigger::When | Trigger::Always, Some(Change::Go(route))) =
            (transition.trigger, &transition.change)
        else {
            return None;
        };
        let (&[target], &[lanes]) = (&route.targets[..], &route.scopes[..]) else { return None };
        let entered = self.state(target).arrival.get(lanes.range())?;
        let action = self.stores(transition.action)?;
        let is_bare = |&state: &StateIndex| state == ROOT || self.state(state).bare.is_some();
        entered.iter().all(is_bare).then_some(BareTransition { lanes, action, target })
    }
}
