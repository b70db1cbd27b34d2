//! Finds the nearest of a set of bodies.

use rstar::primitives::GeomWithData;
use rstar::{ParentNode, PointDistance, RTree, RTreeNode};

use super::body::Body;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sense {
    Sight,
    Touch,
    Nearness,
}

/// In 64 bits the square of any distance between two bodies is finite. The data is a body's index.
type Entry = GeomWithData<[f64; 2], u32>;

#[derive(Debug)]
pub(crate) struct Crowd {
    tree: RTree<Entry>,
    pub largest_radius: f32,
}

struct Search<F> {
    from: [f64; 2],
    accepts: F,
    /// The squared distance and the index to beat.
    best: (f64, u32),
}

impl Crowd {
    pub fn new(bodies: &[Body], is_member: impl Fn(&Body) -> bool) -> Self {
        let shape =
            |body: &Body| (body.position.to_array().map(f32::to_bits), body.radius.to_bits());
        let members = (0..).zip(bodies).filter(|(_, body)| is_member(body));
        let mut members = Vec::from_iter(members.map(|(index, body)| (shape(body), index)));
        members.sort_unstable();
        // Of equal bodies only the first can be an answer, or the second if the first is asking.
        // To leave out the rest keeps a crowd that starts on one spot from costing its square.
        let candidates = members.chunk_by(|a, b| a.0 == b.0).flat_map(|equal| equal.iter().take(2));
        let entries = candidates.map(|&((point, _), index)| {
            Entry::new(point.map(|it| f32::from_bits(it).into()), index)
        });
        let radii = members.iter().map(|&((_, radius), _)| f32::from_bits(radius));
        Self {
            tree: RTree::bulk_load(entries.collect()),
            largest_radius: radii.fold(0.0, f32::max),
        }
    }

    /// The squared distance and the index of each body within `reach`, in no order.
    pub fn within(&self, from: &Body, reach: f32) -> impl Iterator<Item = (f64, usize)> {
        let from = from.position().map(f64::from);
        let entries = self.tree.locate_within_distance(from, f64::from(reach) * f64::from(reach));
        entries.map(move |it| (it.geom().distance_2(&from), it.data as usize))
    }

    /// The nearest body within `reach` that is accepted, by its index and its squared distance. Of
    /// several as near, the one that was spawned first.
    pub fn nearest(
        &self,
        from: &Body,
        reach: f32,
        accepts: impl Fn(usize, f64) -> bool,
    ) -> Option<usize> {
        let best = (f64::from(reach) * f64::from(reach), u32::MAX);
        let mut search = Search { from: from.position().map(f64::from), accepts, best };
        search.descend(self.tree.root());
        (search.best.1 != u32::MAX).then_some(search.best.1 as usize)
    }
}

impl<F: Fn(usize, f64) -> bool> Search<F> {
    /// The tree's own search knows no reach, so it queues every node that it passes. Most agents
    /// sense no one, and this finds that out without a queue.
    fn descend(&mut self, node: &ParentNode<Entry>) {
        // The nearest branch goes first, since what it holds may rule out the others.
        let mut nearest: Option<(f64, usize)> = None;
        let (children, mut others) = (node.children(), false);
        for (at, child) in children.iter().enumerate() {
            match child {
                RTreeNode::Leaf(entry) => {
                    let rank = (entry.geom().distance_2(&self.from), entry.data);
                    if rank < self.best && (self.accepts)(entry.data as usize, rank.0) {
                        self.best = rank;
                    }
                }
                RTreeNode::Parent(branch) => {
                    let squared = branch.envelope().distance_2(&self.from);
                    if squared <= self.best.0 {
                        others |= nearest.is_some();
                        nearest =
                            Some(nearest.filter(|it| it.0 <= squared).unwrap_or((squared, at)));
                    }
                }
            }
        }
        let Some((_, first)) = nearest else { return };
        let rest = (0..if others { children.len() } else { 0 }).filter(|&at| at != first);
        for at in [first].into_iter().chain(rest) {
            if let RTreeNode::Parent(branch) = &children[at]
                && branch.envelope().distance_2(&self.from) <= self.best.0
            {
                self.descend(branch);
            }
        }
    }
}
