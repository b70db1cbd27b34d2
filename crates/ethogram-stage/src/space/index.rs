//! Finds, among many boxes, those that a box or a line may meet.

use glam::Vec2;
use parry2d::bounding_volume::Aabb;
use parry2d::query::{Ray, RayCast};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree, RTreeObject, SelectionFunction};

/// In 64 bits the tree's own sums cannot overflow.
type Entry = GeomWithData<Rectangle<[f64; 2]>, usize>;

/// Makes up for rounding, so that a line which only grazes a box is still given it.
const SLACK: f32 = 0.05;

#[derive(Debug, Default)]
pub(crate) struct Index(RTree<Entry>);

impl Index {
    pub fn new(boxes: impl Iterator<Item = (usize, Aabb)>) -> Self {
        let entry = |(index, bounds)| Entry::new(Rectangle::from_aabb(envelope(bounds)), index);
        Self(RTree::bulk_load(boxes.map(entry).collect()))
    }

    pub fn meeting(&self, bounds: Aabb) -> impl Iterator<Item = usize> {
        self.0.locate_in_envelope_intersecting(envelope(bounds)).map(|entry| entry.data)
    }

    /// Those within `margin` of a segment, along either axis, and perhaps a few more.
    pub fn along(&self, from: Vec2, to: Vec2, margin: f32) -> impl Iterator<Item = usize> {
        let beam = Beam { ray: Ray::new(from, to - from), margin: Vec2::splat(margin + SLACK) };
        self.0.locate_with_selection_function(beam).map(|entry| entry.data)
    }
}

fn envelope(bounds: Aabb) -> AABB<[f64; 2]> {
    let corner = |it: Vec2| it.clamp(Vec2::MIN, Vec2::MAX).to_array().map(f64::from);
    AABB::from_corners(corner(bounds.mins), corner(bounds.maxs))
}

struct Beam {
    ray: Ray,
    margin: Vec2,
}

impl SelectionFunction<Entry> for Beam {
    fn should_unpack_parent(&self, envelope: &AABB<[f64; 2]>) -> bool {
        let corner = |it: [f64; 2]| Vec2::from(it.map(|part| part as f32));
        let bounds = Aabb::new(corner(envelope.lower()), corner(envelope.upper()));
        bounds.add_half_extents(self.margin).intersects_local_ray(&self.ray, 1.0)
    }

    fn should_unpack_leaf(&self, leaf: &Entry) -> bool {
        self.should_unpack_parent(&leaf.envelope())
    }
}
