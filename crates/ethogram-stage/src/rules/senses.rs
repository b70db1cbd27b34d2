//! What an agent can ask about the others.

use ethogram::{Agent, Cx};

use super::Set;
use crate::space::{Body, Crowd, Sense, Walls};

/// The same as the constant in `stage.fsm`.
const ANYONE: &str = "*";

impl Set {
    /// The nearest agent of the machine `wanted` that the running agent senses.
    pub fn nearest(
        &mut self,
        sense: Sense,
        cx: &Cx<'_>,
        wanted: &str,
    ) -> Result<Option<Agent>, String> {
        let Some(it) = self.question(sense, cx, wanted)? else { return Ok(None) };
        let found = it
            .crowd
            .nearest(&it.bodies[it.own], it.reach(), |other, squared| it.senses(other, squared));
        Ok(found.map(|other| it.bodies[other].agent))
    }

    /// All of them, the nearest first.
    pub fn all(&mut self, sense: Sense, cx: &Cx<'_>, wanted: &str) -> Result<Vec<Agent>, String> {
        let Some(it) = self.question(sense, cx, wanted)? else { return Ok(Vec::new()) };
        let near = it.crowd.within(&it.bodies[it.own], it.reach());
        let mut found = Vec::from_iter(near.filter(|&(squared, other)| it.senses(other, squared)));
        found.sort_unstable_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));
        Ok(found.into_iter().map(|(_, other)| it.bodies[other].agent).collect())
    }

    /// Gives nothing if the agent has no body yet. A question that could never have an answer is an
    /// error, and not a quiet `none`.
    fn question(
        &mut self,
        sense: Sense,
        cx: &Cx<'_>,
        wanted: &str,
    ) -> Result<Option<Question<'_>>, String> {
        let (anatomies, walls) = (&self.plan.anatomies, &self.plan.walls);
        let wanted = (wanted != ANYONE).then(|| anatomies.placed(wanted)).transpose()?;
        let Some(own) = self.bodies.index(cx.agent()) else {
            return anatomies.placed(cx.machine()).map(|_| None);
        };
        let (bodies, crowd) = self.bodies.crowd(sense, wanted.map(|(index, _)| index));
        Ok(Some(Question { sense, bodies, own, crowd, walls }))
    }
}

struct Question<'a> {
    sense: Sense,
    bodies: &'a [Body],
    own: usize,
    crowd: &'a Crowd,
    walls: &'a Walls,
}

impl Question<'_> {
    fn reach(&self) -> f32 {
        match self.sense {
            Sense::Sight => self.bodies[self.own].sight,
            Sense::Touch => self.bodies[self.own].radius + self.crowd.largest_radius,
            Sense::Nearness => f32::INFINITY,
        }
    }

    /// Of a body within reach, by its index and its squared distance.
    #[inline]
    fn senses(&self, index: usize, squared: f64) -> bool {
        let (from, other) = (&self.bodies[self.own], &self.bodies[index]);
        index != self.own
            && match self.sense {
                Sense::Sight => {
                    from.faces(other.position)
                        && self.walls.is_clear(from.position, other.position, 0.0)
                }
                Sense::Touch => {
                    let reach = f64::from(from.radius + other.radius);
                    from.solid && squared <= reach * reach
                }
                Sense::Nearness => true,
            }
    }
}
