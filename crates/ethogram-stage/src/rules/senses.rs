//! What an agent can ask about the others.

use ethogram::{Agent, Cx};

use super::Set;
use crate::space::Sense;

/// The same as the constant in `stage.fsm`.
const ANYONE: &str = "*";

impl Set {
    /// The nearest agent of the machine `wanted` that the running agent senses. A question that
    /// could never have an answer is an error, and not a quiet `none`.
    pub fn nearest(
        &mut self,
        sense: Sense,
        cx: &Cx<'_>,
        wanted: &str,
    ) -> Result<Option<Agent>, String> {
        let (anatomies, walls) = (&self.plan.anatomies, &self.plan.walls);
        let wanted = (wanted != ANYONE).then(|| anatomies.placed(wanted)).transpose()?;
        let Some(own) = self.bodies.index(cx.agent()) else {
            return anatomies.placed(cx.machine()).map(|_| None);
        };
        let (bodies, crowd) = self.bodies.crowd(sense, wanted.map(|(index, _)| index));
        let from = &bodies[own];
        let found = match sense {
            Sense::Sight => crowd.nearest(from, from.sight, |other, _| {
                let there = bodies[other].position;
                other != own && from.faces(there) && walls.is_clear(from.position, there, 0.0)
            }),
            Sense::Touch if !from.solid => None,
            Sense::Touch => {
                crowd.nearest(from, from.radius + crowd.largest_radius, |other, squared| {
                    let reach = f64::from(from.radius + bodies[other].radius);
                    other != own && squared <= reach * reach
                })
            }
            Sense::Nearness => crowd.nearest(from, f32::INFINITY, |other, _| other != own),
        };
        Ok(found.map(|other| bodies[other].agent))
    }
}
