//! Which states a change leaves.
//!
//! An agent's active states are an array of **tracks**, each naming one state or none. The children
//! of a normal state share a track, and each region of a parallel state has its own. Tracks are
//! numbered so that the array reads in source order, and so that all of a state's descendants lie in
//! one range. The sets of the SCXML algorithm then become ranges: a transition leaves a range
//! backwards, enters it forwards, and conflicts with another if their ranges overlap.

use std::ops::Range;

use smallvec::SmallVec;

use super::Program;
use crate::chart::StateKind;
use crate::typed::{Destination, ROOT, StateIndex};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Tracks {
    pub start: u32,
    pub end: u32,
}

impl Tracks {
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub fn contains(self, track: u32) -> bool {
        self.start <= track && track < self.end
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}

/// What a transition or a request does to the states.
#[derive(Clone, Debug)]
pub(crate) enum Change {
    /// Replaces the top of the stack, or a part of it.
    Go(Route),
    /// Exits the whole stack, and enters the route's targets if it has any.
    Replace(Route),
    Push(Route),
    Pop(Route),
}

impl Change {
    #[inline]
    pub fn route(&self) -> &Route {
        let (Self::Go(route) | Self::Replace(route) | Self::Push(route) | Self::Pop(route)) = self;
        route
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Route {
    pub targets: SmallVec<[StateIndex; 4]>,
    /// The label at which the last target starts.
    pub label: Option<u32>,
    /// The tracks whose states are left or paused.
    pub scopes: SmallVec<[Tracks; 2]>,
}

impl Route {
    #[inline]
    pub fn covers(&self, track: u32) -> bool {
        self.scopes.iter().any(|scope| scope.contains(track))
    }
}

impl Program {
    /// The way from an active `source` to `targets`.
    pub fn route(&self, source: StateIndex, targets: &[StateIndex], label: Option<u32>) -> Route {
        let mut route = Route { targets: targets.into(), label, ..Route::default() };
        let holds_all = |outer| targets.iter().all(|&it| it != outer && self.contains(outer, it));
        if holds_all(source) {
            self.scopes_inside(source, targets, &mut route.scopes);
        } else {
            let domain = self
                .path(self.state(source).parent)
                .find(|&outer| self.state(outer).kind == StateKind::Normal && holds_all(outer));
            route.scopes.push(self.state(domain.unwrap_or(ROOT)).inner);
        }
        route
    }

    /// A route that leaves or pauses everything, and ends at `destination` or nowhere.
    pub fn route_from_outside(&self, destination: Option<Destination>) -> Route {
        let target = destination.map(|it| it.state);
        self.route(ROOT, target.as_slice(), destination.and_then(|it| it.label))
    }

    /// `outer` stays. If it is parallel, so do the regions that hold no target.
    fn scopes_inside(
        &self,
        outer: StateIndex,
        targets: &[StateIndex],
        scopes: &mut SmallVec<[Tracks; 2]>,
    ) {
        let state = self.state(outer);
        let to_own_history = state.histories.iter().any(|history| targets.contains(history));
        if state.kind != StateKind::Parallel || to_own_history {
            return scopes.push(state.inner);
        }
        let mut regions: SmallVec<[StateIndex; 4]> = targets
            .iter()
            .filter_map(|&target| self.path(target).find(|&it| self.state(it).parent == outer))
            .collect();
        regions.sort_unstable();
        regions.dedup();
        for region in regions {
            if targets.contains(&region) {
                let region = self.state(region);
                scopes.push(Tracks { start: region.track, end: region.inner.end });
            } else {
                self.scopes_inside(region, targets, scopes);
            }
        }
    }
}
