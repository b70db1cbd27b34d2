//! Finds the nearest of a set of bodies.

use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::body::Body;

#[derive(Clone, Debug)]
pub(crate) struct Crowd {
    tree: RTree<GeomWithData<[f64; 2], Body>>,
    largest_radius: f32,
}

impl Crowd {
    pub fn new(bodies: impl Iterator<Item = Body>) -> Self {
        let shape = |body: &Body| (body.position.map(f32::to_bits), body.radius.to_bits());
        let mut bodies: Vec<_> = bodies.collect();
        bodies.sort_unstable_by_key(|body| (shape(body), body.order));
        // Of equal bodies only the first can be an answer, or the second if the first is asking.
        // To leave out the rest keeps a crowd that starts on one spot from costing its square.
        let candidates =
            bodies.chunk_by(|a, b| shape(a) == shape(b)).flat_map(|equal| equal.iter().take(2));
        let entries = candidates.map(|body| GeomWithData::new(body.point(), *body)).collect();
        let largest_radius = bodies.iter().map(|body| body.radius).fold(0.0, f32::max);
        Self { tree: RTree::bulk_load(entries), largest_radius }
    }

    /// The nearest other body whose centre is within `reach(its radius)` of `from`. A larger radius
    /// must not give a shorter reach. Of several as near, the one that was spawned first.
    pub fn nearest(&self, from: &Body, reach: impl Fn(f32) -> f32) -> Option<&Body> {
        let squared_reach = |radius| f64::from(reach(radius)) * f64::from(reach(radius));
        let farthest = squared_reach(self.largest_radius);
        let mut best: Option<(&Body, f64)> = None;
        for (entry, squared) in self.tree.nearest_neighbor_iter_with_distance_2(from.point()) {
            let other = &entry.data;
            if squared > best.map_or(farthest, |(_, nearest)| nearest) {
                break;
            }
            if other.agent != from.agent
                && squared <= squared_reach(other.radius)
                && best.is_none_or(|(rival, _)| other.order < rival.order)
            {
                best = Some((other, squared));
            }
        }
        best.map(|(body, _)| body)
    }
}
