//! Everyone's body, and the way that each has come in this tick.
//!
//! Between ticks it holds exactly what the agents' variables say. So it can be read again after a
//! load or a rollback, and is no part of either.

use std::collections::BTreeMap;

use ethogram::Agent;
use glam::Vec2;

use super::body::Body;
use super::crowd::{Crowd, Sense};
use super::index::Index;

#[derive(Debug, Default)]
pub(crate) struct Bodies {
    /// In spawn order, which breaks every tie.
    all: Vec<Body>,
    /// The last reading, whose space the next one uses.
    spare: Vec<Body>,
    /// Indices of `all`, by the low half of each handle. The others hold anything.
    indices: Vec<u32>,
    /// For each body that the stage has moved: the points between its `from` and its `position`.
    moved: BTreeMap<usize, Vec<Vec2>>,
    /// Where agents have jumped to since the last reading.
    pub teleports: Vec<(Agent, Vec2)>,
    /// The indexes are built when first asked for. A crowd is of one machine, or of all.
    crowds: BTreeMap<(bool, Option<u32>), Crowd>,
    solids: Option<Index>,
}

impl Bodies {
    /// Reads everyone, as having come straight from where the last reading had them.
    pub fn read(&mut self, bodies: impl Iterator<Item = Body>) {
        let mut all = std::mem::take(&mut self.spare);
        all.clear();
        all.extend(bodies);
        let is_same_cast = all.iter().map(Body::agent).eq(self.all.iter().map(Body::agent));
        for (index, body) in all.iter_mut().enumerate() {
            let before = if is_same_cast { self.all.get(index) } else { self.get(body.agent) };
            body.from = before.map_or(body.position, |it| it.position);
        }
        self.spare = std::mem::replace(&mut self.all, all);
        if !is_same_cast {
            for (body, index) in self.all.iter().zip(0..) {
                let place = body.agent.to_bits() as u32 as usize;
                self.indices.resize(self.indices.len().max(place + 1), 0);
                self.indices[place] = index;
            }
        }
        for (agent, to) in std::mem::take(&mut self.teleports) {
            if let Some(index) = self.index(agent) {
                self.all[index].from = to;
            }
        }
        self.moved.clear();
        self.crowds.clear();
        self.solids = None;
    }

    pub fn all(&self) -> &[Body] {
        &self.all
    }

    pub fn index(&self, agent: Agent) -> Option<usize> {
        let index = *self.indices.get(agent.to_bits() as u32 as usize)? as usize;
        (self.all.get(index)?.agent == agent).then_some(index)
    }

    pub fn get(&self, agent: Agent) -> Option<&Body> {
        self.index(agent).map(|index| &self.all[index])
    }

    /// Of the agents whose circles cover a point, the one whose centre is nearest.
    pub fn at(&self, point: Vec2) -> Option<Agent> {
        let covering = self.all.iter().filter(|it| it.position.distance(point) <= it.radius);
        covering.min_by_key(|it| it.position.distance(point).to_bits()).map(Body::agent)
    }

    /// Takes back a body's own move, to make it again leg by leg.
    pub fn rewind(&mut self, index: usize) {
        self.all[index].position = self.all[index].from;
    }

    /// Moves a body on by one straight leg.
    pub fn advance(&mut self, index: usize, to: Vec2) {
        let (body, bends) = (&mut self.all[index], self.moved.entry(index).or_default());
        if body.position != body.from || !bends.is_empty() {
            bends.push(body.position);
        }
        body.position = to;
        self.solids = None;
    }

    pub fn turn(&mut self, index: usize, facing: Vec2) {
        self.all[index].facing = facing;
    }

    /// The straight legs of a body's way through this tick. One that stood still has one, of no length.
    pub fn legs(&self, index: usize) -> impl Iterator<Item = (Vec2, Vec2)> {
        let (body, bends) = (&self.all[index], self.moved.get(&index));
        let bends = || bends.into_iter().flatten().copied();
        [body.from].into_iter().chain(bends()).zip(bends().chain([body.position]))
    }

    /// Those whose variables no longer say where they are.
    pub fn moved(&self) -> impl Iterator<Item = &Body> {
        self.moved.keys().map(|&index| &self.all[index])
    }

    /// The bodies, and an index of those that a sense can find.
    pub fn crowd(&mut self, sense: Sense, machine: Option<u32>) -> (&[Body], &Crowd) {
        let is_touch = sense == Sense::Touch;
        let crowd = self.crowds.entry((is_touch, machine)).or_insert_with(|| {
            Crowd::new(&self.all, |body| {
                machine.is_none_or(|it| it == body.machine) && (body.solid || !is_touch)
            })
        });
        (&self.all, crowd)
    }

    /// The bodies, and an index of the solid ones.
    pub fn solids(&mut self) -> (&[Body], &Index) {
        let index = || Self::index_solids(&self.all, |body| body.bounds(0.0));
        (&self.all, self.solids.get_or_insert_with(index))
    }

    pub fn index_solids(
        all: &[Body],
        bounds: impl Fn(&Body) -> parry2d::bounding_volume::Aabb,
    ) -> Index {
        let solids = all.iter().enumerate().filter(|(_, body)| body.solid);
        Index::new(solids.map(|(index, body)| (index, bounds(body))))
    }
}

/// How many more pairs of neighbours one pass over the bodies may look at. A heap of n has n² pairs,
/// so without this a crowd that starts on one spot would hang the run.
pub(crate) struct Allowance(usize);

impl Allowance {
    const BASE: usize = 250_000;
    const FOR_EACH_BODY: usize = 64;

    pub fn new(bodies: &Bodies) -> Self {
        Self(Self::BASE + Self::FOR_EACH_BODY * bodies.all.len())
    }

    pub fn spend(&mut self, near: &Body) -> Result<(), String> {
        self.0 = self.0.checked_sub(1).ok_or_else(|| {
            let Vec2 { x, y } = near.position;
            let help = "scatter them, or give them `var solid = false`";
            format!("too many solid agents overlap around ({x}, {y}); {help}")
        })?;
        Ok(())
    }
}
