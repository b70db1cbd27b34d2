//! Which states a change enters.

use super::{Definition, Lanes, Program};
use crate::chart::StateKind;
use crate::typed::{ROOT, START, StateIndex};

impl Program {
    /// Makes `lanes`, in which the states that are being left are cleared, a legal set that holds
    /// the targets. `memory` is what the agent's history states remember.
    #[inline]
    pub fn complete(
        &self,
        lanes: &mut [StateIndex],
        targets: impl IntoIterator<Item = StateIndex>,
        memory: &[StateIndex],
    ) {
        targets.into_iter().for_each(|target| self.mark(lanes, target, memory));
        // A state's lane comes before those of its descendants, so one pass fills in every default.
        for lane in 0..lanes.len() {
            let state = self.state(lanes[lane]);
            if lanes[lane] == ROOT || state.children.is_empty() {
                continue;
            }
            if state.kind == StateKind::Parallel {
                state.children.iter().for_each(|&it| lanes[self.state(it).lane as usize] = it);
            } else if lanes[state.inner.start as usize] == ROOT {
                state.initial.iter().for_each(|&initial| self.mark(lanes, initial, memory));
            }
        }
    }

    /// Puts a state and its ancestors in their lanes, unless one of those has another state.
    pub fn claim(&self, lanes: &mut [StateIndex], state: StateIndex) -> bool {
        let lane = |state| self.state(state).lane as usize;
        let is_free = self.path(state).all(|it| [ROOT, it].contains(&lanes[lane(it)]));
        if is_free {
            self.path(state).for_each(|it| lanes[lane(it)] = it);
        }
        is_free
    }

    /// Whether to enter a state ends the agent.
    pub fn ends(&self, state: StateIndex) -> bool {
        self.state(self.state(state).top).kind == StateKind::Final
    }

    /// Has the histories of the states in `leaving` note what is active inside them.
    #[inline]
    pub fn remember(&self, lanes: &[StateIndex], leaving: Lanes, memory: &mut [StateIndex]) {
        if !self.has.histories {
            return;
        }
        for state in lanes[leaving.range()].iter().map(|&state| self.state(state)) {
            for history in state.histories.iter().map(|&history| self.state(history)) {
                let inside = &lanes[state.inner.range()][..history.memory.len()];
                memory[history.memory.clone()].copy_from_slice(inside);
            }
        }
    }

    /// Puts a target and its ancestors in their lanes, or for a history, what it stands for.
    fn mark(&self, lanes: &mut [StateIndex], mut target: StateIndex, memory: &[StateIndex]) {
        let state = self.state(target);
        if state.kind.is_history() {
            let remembered = &memory[state.memory.clone()];
            if remembered[0] == ROOT {
                state.initial.iter().for_each(|&default| self.mark(lanes, default, memory));
            } else {
                let inside = &mut lanes[self.state(state.parent).inner.range()];
                inside[..remembered.len()].copy_from_slice(remembered);
            }
            target = state.parent;
        }
        self.path(target).for_each(|state| lanes[self.state(state).lane as usize] = state);
    }
}

impl Definition {
    /// Where the machine starts. For one with its own `on START`, where the first of those leads.
    pub fn first_states(&self) -> &[StateIndex] {
        let (program, root) = (self.program(), self.program().state(ROOT));
        let mut starts = root.handlers(self.unit.module.events[START as usize].symbol);
        let start = starts.find_map(|it| program.transition(it).change.as_ref());
        start.filter(|_| root.initial.is_empty()).map_or(&root.initial, |it| &it.route().targets)
    }
}
