//! Running into walls and into each other.
//!
//! A wall stops a body. Two bodies that meet are only told so: this is no physics engine.

use std::collections::BTreeSet;

use ethogram::Agent;
use glam::Vec2;
use parry2d::bounding_volume::Aabb;

use super::Set;
use super::outbox::payload;
use super::shots::meets_circle;
use crate::space::{Allowance, Bodies, Body, SKIN};
use crate::state::Handle;

impl Set {
    /// Stops each body that has moved into a wall, and slides it along with what is left of its move.
    pub fn stop_at_walls(&mut self) {
        let (before, walls) = (std::mem::take(&mut self.game.leans), &self.plan.walls);
        for index in 0..if walls.areas().is_empty() { 0 } else { self.bodies.all().len() } {
            let Body { agent, mut from, position: mut to, radius, .. } = self.bodies.all()[index];
            let mut is_stopped = false;
            // Each impact ends the move along one axis, so there are at most two.
            while let Some(impact) =
                (from != to).then(|| walls.first_impact(from, to, radius)).flatten()
            {
                if !std::mem::replace(&mut is_stopped, true) {
                    self.bodies.rewind(index);
                }
                self.bodies.advance(index, impact.centre);
                let normal = impact.normal;
                (from, to) =
                    (impact.centre, Vec2::select(normal.cmpeq(Vec2::ZERO), to, impact.centre));
                let lean = (Handle(agent), normal.to_array().map(|part| part as i8));
                self.game.leans.insert(lean);
                if !before.contains(&lean) {
                    let point = impact.centre - normal * radius.max(SKIN);
                    self.outbox.send(
                        agent,
                        "COLLIDED",
                        payload![normal.to_array(), point.to_array()],
                    );
                }
            }
            if is_stopped {
                self.bodies.advance(index, to);
            }
        }
        for lean @ (Handle(agent), side) in before {
            let normal = Vec2::from(side.map(f32::from));
            let rests =
                |it: &Body| !walls.is_clear(it.position, it.position - normal * SKIN, it.radius);
            if self.game.leans.contains(&lean) || self.bodies.get(agent).is_some_and(rests) {
                self.game.leans.insert(lean);
                if !self.game.paused {
                    self.outbox.send(agent, "CONTACT", payload![None::<Agent>, normal.to_array()]);
                }
            }
        }
    }

    /// Finds the solid bodies that touch, or that passed through each other in this tick.
    pub fn touch(&mut self) -> Result<(), String> {
        let swept = |body: &Body| {
            let ends = Aabb::new(body.from.min(body.position), body.from.max(body.position));
            ends.add_half_extents(Vec2::splat(body.radius))
        };
        let (bodies, mut allowance) = (self.bodies.all(), Allowance::new(&self.bodies));
        let (solids, mut pairs) = (Bodies::index_solids(bodies, swept), Vec::new());
        for (index, body) in bodies.iter().enumerate().filter(|(_, body)| body.solid) {
            for other in solids.meeting(swept(body)).filter(|&other| other > index) {
                allowance.spend(body)?;
                pairs.push((index, other));
            }
        }
        pairs.sort_unstable();

        let mut touches = BTreeSet::new();
        for (a, b) in pairs.into_iter().map(|(a, b)| (&bodies[a], &bodies[b])) {
            // Seen from `b`, only `a` moves.
            let (from, to, reach) = (a.from - b.from, a.position - b.position, a.radius + b.radius);
            let pair = (Handle(a.agent), Handle(b.agent));
            let (did_touch, does_touch) = (self.game.touches.contains(&pair), to.length() <= reach);
            let met = (from.length() > reach).then(|| meets_circle(from, to, Vec2::ZERO, reach));
            let met = met.flatten().map(|fraction| from + (to - from) * fraction);
            if does_touch {
                touches.insert(pair);
            }
            let (event, apart) = match (did_touch, does_touch, met) {
                (true, true, _) if !self.game.paused => ("CONTACT", to),
                (false, _, Some(apart)) => ("CHARACTER_COLLIDED", apart),
                (false, true, None) => ("CHARACTER_COLLIDED", to),
                _ => continue,
            };
            let normal = apart.try_normalize().or(from.try_normalize()).unwrap_or(Vec2::NEG_X);
            self.outbox.send(a.agent, event, payload![b.agent, normal.to_array()]);
            // To subtract gives 0 where to negate would give -0.
            self.outbox.send(b.agent, event, payload![a.agent, (Vec2::ZERO - normal).to_array()]);
        }
        self.game.touches = touches;
        Ok(())
    }
}
