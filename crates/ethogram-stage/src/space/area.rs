//! The rectangles of a scene.

use std::sync::Arc;

use parry2d::bounding_volume::Aabb;

/// A wall, a volume or a body of water: a rectangle with its sides along the axes.
#[derive(Clone, Debug)]
pub struct Area {
    pub(crate) kind: AreaKind,
    pub(crate) name: Arc<str>,
    pub(crate) bounds: Aabb,
    pub(crate) trigger: Option<String>,
}

/// What an [`Area`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AreaKind {
    /// It stops bodies, sight and shots.
    Wall,
    /// It tells its trigger of visitors, and them of it.
    Volume,
    /// It tells those who are in it.
    Water,
}

impl Area {
    /// What it is.
    pub fn kind(&self) -> AreaKind {
        self.kind
    }

    /// Its name. A wall's is empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its lower left and upper right corners.
    pub fn corners(&self) -> [[f32; 2]; 2] {
        [self.bounds.mins.into(), self.bounds.maxs.into()]
    }
}
