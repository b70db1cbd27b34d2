//! Rays and projectiles. Both follow a line to the first wall or solid body, so neither can skip one.

use ethogram::{Agent, Cx};
use glam::Vec2;
use parry2d::query::{Ray, RayCast};
use parry2d::shape::Ball;

use super::Set;
use super::outbox::payload;
use crate::space::{EXTENT, finite};
use crate::state::{Handle, Projectile};

/// It crosses any scene. A longer line would only lose precision.
const LONGEST_RANGE: f32 = 4.0 * EXTENT;

pub(crate) struct Hit {
    /// Whether a wall or a body ended the line.
    is_stopped: bool,
    pub agent: Option<Agent>,
    point: Vec2,
}

/// How much of the way from one point to another comes before a circle.
pub(super) fn meets_circle(from: Vec2, to: Vec2, centre: Vec2, radius: f32) -> Option<f32> {
    // Seen from far away a small circle is lost in rounding, so the ray starts just before it.
    let (heading, length) = ((to - from).normalize_or_zero(), from.distance(to));
    let skipped = ((centre - from).dot(heading) - 2.0 * radius).clamp(0.0, f32::MAX).min(length);
    let ray = Ray::new(from - centre + heading * skipped, heading);
    let distance = skipped + Ball::new(radius).cast_local_ray(&ray, length - skipped, true)?;
    Some(if length > 0.0 { distance / length } else { 0.0 })
}

impl Set {
    pub fn first_hit(&mut self, shooter: Agent, from: Vec2, to: Vec2) -> Hit {
        let wall = self.plan.walls.first_impact(from, to, 0.0);
        let to = wall.map_or(to, |impact| impact.centre);
        let (bodies, solids) = self.bodies.solids();
        let others = solids.along(from, to, 0.0).filter(|&it| bodies[it].agent != shooter);
        let met = others
            .filter_map(|it| {
                Some((meets_circle(from, to, bodies[it].position, bodies[it].radius)?, it))
            })
            .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        Hit {
            is_stopped: wall.is_some() || met.is_some(),
            agent: met.map(|(_, index)| bodies[index].agent),
            point: met.map_or(to, |(fraction, _)| from + (to - from) * fraction),
        }
    }

    pub fn cast_ray(
        &mut self,
        cx: &mut Cx<'_>,
        arguments: ([f32; 2], f32, f32),
    ) -> Result<Option<Agent>, String> {
        let Projectile { position, velocity, range, damage, .. } = self.shot(cx, arguments)?;
        let to = position + velocity.normalize_or_zero() * range;
        let Hit { agent, point, .. } = self.first_hit(cx.agent(), position, to);
        if let Some(agent) = agent {
            cx.send(agent, ("HIT", (damage, cx.agent(), point.to_array())));
        }
        Ok(agent)
    }

    pub fn launch(
        &mut self,
        cx: &mut Cx<'_>,
        arguments: ([f32; 2], f32, f32),
    ) -> Result<(), String> {
        let projectile = self.shot(cx, arguments)?;
        self.game.projectiles.push(projectile);
        Ok(())
    }

    fn shot(
        &self,
        cx: &Cx<'_>,
        (velocity, range, damage): ([f32; 2], f32, f32),
    ) -> Result<Projectile, String> {
        let (position, velocity) = (self.plan.anatomies.here(cx)?, finite("direction", velocity)?);
        if velocity.try_normalize().is_none() {
            return Err("a shot needs a direction, and this vector has none".into());
        }
        if !(0.0..).contains(&range) || !damage.is_finite() {
            return Err("a shot needs a range of 0 or more, and a finite damage".into());
        }
        let (from, range) = (Handle(cx.agent()), range.min(LONGEST_RANGE));
        Ok(Projectile { from, position, velocity, range, damage })
    }

    /// Moves the projectiles, in the order in which they were launched.
    pub fn fly(&mut self, seconds: f32) {
        let mut projectiles = std::mem::take(&mut self.game.projectiles);
        projectiles.retain_mut(|Projectile { from, position, velocity, range, damage }| {
            let distance = (velocity.length() * seconds).min(*range);
            let to = *position + velocity.normalize_or_zero() * distance;
            let Hit { is_stopped, agent, point } = self.first_hit(from.0, *position, to);
            if let Some(agent) = agent {
                self.outbox.send(agent, "HIT", payload![*damage, from.0, point.to_array()]);
            }
            (*position, *range) = (to, *range - distance);
            !is_stopped && *range > 0.0
        });
        self.game.projectiles = projectiles;
    }
}
