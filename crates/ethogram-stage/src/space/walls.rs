//! Walls, and where a straight move first meets one.
//!
//! Against a wall a body counts as a square. So a move is a line against walls that have grown by
//! the body's radius, and a body that is stopped can be put exactly on a face, with no creep.
//! Moves, paths, sight and shots all ask here, and so cannot disagree about what is in the way.

use glam::Vec2;
use parry2d::bounding_volume::Aabb;
use parry2d::query::details::clip_aabb_line;

use super::area::Area;
use super::index::Index;

/// Every wall is at least this thick on each side, so that a point is always on one side of it.
pub(crate) const SKIN: f32 = 0.01;
/// How far from the origin a scene's rectangles may reach. Beyond it, a float cannot hold the skin.
pub(crate) const EXTENT: f32 = 50_000.0;
/// A search that finds no path looks at every pair of corners.
pub(crate) const MOST_WALLS: usize = 1_000;

#[derive(Debug, Default)]
pub(crate) struct Walls {
    areas: Vec<Area>,
    index: Index,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    /// How much of the move is made before it.
    pub fraction: f32,
    /// Where the mover's centre is then.
    pub centre: Vec2,
    /// Along an axis, away from the wall.
    pub normal: Vec2,
}

impl Walls {
    pub fn new(areas: Vec<Area>) -> Self {
        Self { index: Index::new(areas.iter().map(|it| it.bounds).enumerate()), areas }
    }

    pub fn areas(&self) -> &[Area] {
        &self.areas
    }

    /// Whether a body can stand there without being in a wall.
    pub fn has_room(&self, at: Vec2, radius: f32) -> bool {
        let mut near = self.index.along(at, at, radius);
        !near.any(|wall| is_within(at, grown(self.areas[wall].bounds, radius)))
    }

    pub fn is_clear(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        self.areas.is_empty() || self.impacts(from, to, radius).next().is_none()
    }

    pub fn first_impact(&self, from: Vec2, to: Vec2, radius: f32) -> Option<Impact> {
        let impacts = self.impacts(from, to, radius);
        impacts
            .min_by(|a, b| a.1.fraction.total_cmp(&b.1.fraction).then(a.0.cmp(&b.0)))
            .map(|it| it.1)
    }

    fn impacts(&self, from: Vec2, to: Vec2, radius: f32) -> impl Iterator<Item = (usize, Impact)> {
        self.index.along(from, to, radius).filter_map(move |wall| {
            Some((wall, impact(obstacle(self.areas[wall].bounds, from, radius)?, from, to)?))
        })
    }
}

pub(super) fn grown(wall: Aabb, radius: f32) -> Aabb {
    wall.add_half_extents(Vec2::splat(radius.max(SKIN)))
}

fn is_within(point: Vec2, bounds: Aabb) -> bool {
    point.cmpgt(bounds.mins).all() && point.cmplt(bounds.maxs).all()
}

/// The box that a body's centre must stay out of. One that was put too near a wall is not pushed
/// out, but gets no nearer; one whose centre was put inside is free to leave.
fn obstacle(wall: Aabb, from: Vec2, radius: f32) -> Option<Aabb> {
    let mut bounds = grown(wall, radius);
    if is_within(from, bounds) {
        let (below, above) = (wall.mins - from, from - wall.maxs);
        let gaps = below.max(above);
        let axis = gaps.max_position();
        if gaps[axis] <= 0.0 {
            return None;
        }
        let face = if below[axis] > 0.0 { &mut bounds.mins } else { &mut bounds.maxs };
        face[axis] = from[axis];
    }
    Some(bounds)
}

/// To end on a face, run along it or brush a corner is no impact.
fn impact(bounds: Aabb, from: Vec2, to: Vec2) -> Option<Impact> {
    let overlaps = from.max(to).cmpgt(bounds.mins) & from.min(to).cmplt(bounds.maxs);
    if !overlaps.all() {
        return None;
    }
    let ((fraction, _, side), (leaves, ..)) = clip_aabb_line(&bounds, from, to - from)?;
    let axis = side.unsigned_abs().checked_sub(1).filter(|_| fraction < leaves)?;
    let (mut centre, mut normal) = (from + (to - from) * fraction, Vec2::ZERO);
    (centre[axis], normal[axis]) =
        if to[axis] > from[axis] { (bounds.mins[axis], -1.0) } else { (bounds.maxs[axis], 1.0) };
    centre.is_finite().then_some(Impact { fraction, centre, normal })
}
