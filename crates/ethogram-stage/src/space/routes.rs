//! Shortest paths around the walls.
//!
//! A shortest path among boxes bends only at their corners, so the search is over those. Which
//! corners can see each other is worked out as searches need it, and kept for later ones.

use std::collections::BTreeMap;

use glam::Vec2;
use pathfinding::directed::astar::astar;

use super::walls::{SKIN, Walls, grown};

/// Each radius has a graph of its own. If every agent has another, they are not worth keeping.
const GRAPHS_KEPT: usize = 8;
/// The search needs whole numbers. This many make one unit of length.
const RESOLUTION: f32 = 4096.0;

/// By the bits of the radius. They hold for one set of walls.
#[derive(Debug, Default)]
pub(crate) struct Routes(BTreeMap<u32, Graph>);

#[derive(Debug)]
struct Graph {
    corners: Vec<Corner>,
    /// For each corner, those that it leads to, once a search has come by.
    links: Vec<Option<Vec<usize>>>,
}

#[derive(Clone, Copy, Debug)]
struct Corner {
    at: Vec2,
    /// 1 at the upper right and lower left of a wall, and -1 at the other two.
    slant: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Start,
    Corner(usize),
    Target,
}

impl Routes {
    /// The points to pass after `from`, the last one first.
    pub fn find(&mut self, walls: &Walls, from: Vec2, to: Vec2, radius: f32) -> Option<Vec<Vec2>> {
        if walls.is_clear(from, to, radius) {
            return Some(vec![to]);
        }
        if !walls.has_room(to, radius) {
            return None;
        }
        if self.0.len() >= GRAPHS_KEPT && !self.0.contains_key(&radius.to_bits()) {
            self.0.clear();
        }
        let Graph { corners, links } =
            self.0.entry(radius.to_bits()).or_insert_with(|| Graph::new(walls, radius));
        let place = |node: Node| match node {
            Node::Start => from,
            Node::Corner(corner) => corners[corner].at,
            Node::Target => to,
        };
        let cost = |a, b| ((place(a).distance(place(b)) * RESOLUTION) as u64).min(1 << 48);
        let in_view = |here: Vec2, is_useful: &dyn Fn(&Corner) -> bool| {
            let is_next = |it: &Corner| is_useful(it) && walls.is_clear(here, it.at, radius);
            Vec::from_iter((0..corners.len()).filter(|&corner| is_next(&corners[corner])))
        };
        let successors = |&node: &Node| {
            let next = match node {
                Node::Corner(own) => links[own]
                    .get_or_insert_with(|| in_view(place(node), &|it| corners[own].is_tangent(it)))
                    .clone(),
                _ => in_view(from, &|_| true),
            };
            let last = walls.is_clear(place(node), to, radius).then_some(Node::Target);
            next.into_iter().map(Node::Corner).chain(last).map(move |it| (it, cost(node, it)))
        };
        let estimate = |&node: &Node| cost(node, Node::Target);
        let (nodes, _) = astar(&Node::Start, successors, estimate, |&it| it == Node::Target)?;
        Some(nodes[1..].iter().rev().map(|&node| place(node)).collect())
    }
}

impl Graph {
    fn new(walls: &Walls, radius: f32) -> Self {
        let corners = walls.areas().iter().flat_map(|wall| {
            let bounds = grown(wall.bounds, radius).add_half_extents(Vec2::splat(SKIN));
            let slant = move |at: Vec2| (at - bounds.center()).signum().element_product();
            bounds.vertices().map(|at| Corner { at, slant: slant(at) })
        });
        let is_usable = |it: &Corner| it.at.is_finite() && walls.has_room(it.at, radius);
        let corners = Vec::from_iter(corners.filter(is_usable));
        Self { links: vec![None; corners.len()], corners }
    }
}

impl Corner {
    /// Whether the line through both passes their walls, and points into neither. No other line
    /// between two corners is part of a shortest path.
    fn is_tangent(&self, other: &Self) -> bool {
        let slope = (other.at - self.at).element_product();
        slope * self.slant <= 0.0 && slope * other.slant <= 0.0
    }
}
