//! Which states a change enters.

use std::ops::Range;

use super::{Definition, Program, Route, Tracks};
use crate::chart::StateKind;
use crate::typed::{ROOT, START, StateIndex};

impl Program {
    /// Makes `tracks`, in which the states that are being left are cleared, a legal set that holds
    /// the targets. `memory` is what the agent's history states remember.
    pub fn complete(
        &self,
        tracks: &mut [StateIndex],
        targets: &[StateIndex],
        memory: &[StateIndex],
    ) {
        targets.iter().for_each(|&target| self.mark(tracks, target, memory));
        self.fill_defaults(tracks, 0..tracks.len(), memory);
    }

    /// Replaces the states in the route's scopes with those that it enters.
    pub fn follow(&self, route: &Route, tracks: &mut [StateIndex], memory: &[StateIndex]) {
        route.scopes.iter().for_each(|scope| tracks[scope.range()].fill(ROOT));
        route.targets.iter().for_each(|&target| self.mark(tracks, target, memory));
        for scope in &route.scopes {
            // The track before a scope has the state around it, which may have regions to fill in.
            self.fill_defaults(
                tracks,
                scope.start.saturating_sub(1) as usize..scope.end as usize,
                memory,
            );
        }
    }

    /// Works a route out once for all agents, if it can be. A wide machine would take too much room.
    pub fn outcome(&self, route: &Route) -> Option<Box<[StateIndex]>> {
        let (&[scope], false) = (&route.scopes[..], self.has.histories) else { return None };
        let mut tracks = [ROOT; 32];
        let tracks = tracks.get_mut(..self.layout.frame.tracks as usize)?;
        self.follow(route, tracks, &[]);
        Some(tracks[scope.range()].into())
    }

    /// Adds what the states in some of the tracks start in.
    #[inline]
    fn fill_defaults(&self, tracks: &mut [StateIndex], range: Range<usize>, memory: &[StateIndex]) {
        // A state's track comes before those of its descendants, so one pass fills in every default.
        for track in range {
            let state = self.state(tracks[track]);
            if tracks[track] == ROOT || state.children.is_empty() {
                continue;
            }
            if state.kind == StateKind::Parallel {
                state.children.iter().for_each(|&it| tracks[self.state(it).track as usize] = it);
            } else if tracks[state.inner.start as usize] == ROOT {
                state.initial.iter().for_each(|&initial| self.mark(tracks, initial, memory));
            }
        }
    }

    /// Puts a state and its ancestors in their tracks, unless one of those has another state.
    pub fn claim(&self, tracks: &mut [StateIndex], state: StateIndex) -> bool {
        let track = |state| self.state(state).track as usize;
        let is_free = self.path(state).all(|it| [ROOT, it].contains(&tracks[track(it)]));
        if is_free {
            self.path(state).for_each(|it| tracks[track(it)] = it);
        }
        is_free
    }

    /// Whether to enter a state ends the agent.
    pub fn ends(&self, state: StateIndex) -> bool {
        self.state(self.state(state).top).kind == StateKind::Final
    }

    /// Has the histories of the states in `leaving` note what is active inside them.
    #[inline]
    pub fn remember(&self, tracks: &[StateIndex], leaving: Tracks, memory: &mut [StateIndex]) {
        if !self.has.histories {
            return;
        }
        for state in tracks[leaving.range()].iter().map(|&state| self.state(state)) {
            for history in state.histories.iter().map(|&history| self.state(history)) {
                let inside = &tracks[state.inner.range()][..history.memory.len()];
                memory[history.memory.clone()].copy_from_slice(inside);
            }
        }
    }

    /// Puts a target and its ancestors in their tracks, or for a history, what it stands for.
    #[inline]
    pub fn mark(&self, tracks: &mut [StateIndex], mut target: StateIndex, memory: &[StateIndex]) {
        let state = self.state(target);
        if state.kind.is_history() {
            let remembered = &memory[state.memory.clone()];
            if remembered[0] == ROOT {
                state.initial.iter().for_each(|&default| self.mark(tracks, default, memory));
            } else {
                let inside = &mut tracks[self.state(state.parent).inner.range()];
                inside[..remembered.len()].copy_from_slice(remembered);
            }
            target = state.parent;
        }
        self.path(target).for_each(|state| tracks[self.state(state).track as usize] = state);
    }
}

impl Definition {
    /// Where the machine starts. For one with its own `on START`, where the first of those leads.
    pub fn first_states(&self) -> &[StateIndex] {
        let (program, root) = (self.program(), self.program().state(ROOT));
        let mut starts = root.handlers(self.unit.module.events[START as usize].symbol).iter();
        let start = starts.find_map(|&it| program.transition(it).change.as_ref());
        start.filter(|_| root.initial.is_empty()).map_or(&root.initial, |it| &it.route().targets)
    }
}
