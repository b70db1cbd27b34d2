//! Volumes and water, and where a body crosses their edges.
//!
//! An agent is in one when its centre is. Its whole way through the tick counts, so a fast one
//! enters and leaves a thin volume in one tick, and in the order in which it crossed each edge.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;

use super::area::Area;
use super::index::Index;

#[derive(Debug, Default)]
pub(crate) struct Zones {
    pub areas: Vec<Area>,
    pub index: Index,
    pub names: BTreeMap<Arc<str>, usize>,
}

/// In the order in which they are told if they happen at once.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Crossing {
    Enter,
    Inside,
    Exit,
}

impl Zones {
    pub fn new(areas: Vec<Area>) -> Self {
        let index = Index::new(areas.iter().map(|it| it.bounds).enumerate());
        Self { index, names: areas.iter().map(|it| it.name.clone()).zip(0..).collect(), areas }
    }
}

impl Area {
    /// Follows a body's legs, and notes each edge with its leg and how far along that it is.
    /// Returns whether it ends inside.
    pub(crate) fn follow(
        &self,
        legs: impl Iterator<Item = (Vec2, Vec2)>,
        mut is_inside: bool,
        mut note: impl FnMut(usize, f32, Crossing),
    ) -> bool {
        for (leg, (from, to)) in legs.enumerate() {
            let [starts, ends] = [from, to].map(|it| self.bounds.contains_local_point(it));
            let within = (from != to).then(|| self.bounds.clip_line_parameters(from, to - from));
            let within = within.flatten().filter(|&(near, far)| near < 1.0 && far > 0.0);
            let (near, far) = within.unwrap_or(if starts { (0.0, 0.0) } else { (1.0, 1.0) });
            if is_inside && !starts {
                // It was put elsewhere. That comes before all else in the leg.
                note(leg, -1.0, Crossing::Exit);
                is_inside = false;
            }
            if !is_inside && (starts || ends || within.is_some()) {
                note(leg, if starts { 0.0 } else { near }, Crossing::Enter);
                is_inside = true;
            }
            if is_inside && !ends {
                note(leg, far, Crossing::Exit);
                is_inside = false;
            }
        }
        is_inside
    }
}
