//! `move_to` and `teleport`.
//!
//! The stage moves the walkers itself, after the agents' turns. So a walk goes on whatever its
//! machine's `rate`, and while its state is paused.

use ethogram::{Agent, Cx, Progress};
use glam::Vec2;

use super::Set;
use super::outbox::payload;
use super::shots::meets_circle;
use crate::space::{Allowance, Bodies, Body, Index, finite};
use crate::state::{Handle, Walk};

/// Rounding must neither cost a walk one more tick, nor stop it just short of touching its blocker.
const TOLERANCE: f32 = 0.001;

enum End {
    NoPath,
    Blocked(Option<Agent>),
    Reached,
}

impl Set {
    pub fn teleport(&mut self, cx: &mut Cx<'_>, to: [f32; 2]) -> Result<(), String> {
        self.bodies.teleports.push((cx.agent(), finite("destination", to)?));
        cx.set(&self.plan.anatomies.placed(cx.machine())?.1.position, to);
        Ok(())
    }

    pub fn move_to(&mut self, cx: &mut Cx<'_>, target: [f32; 2]) -> Result<Progress<bool>, String> {
        if let Some(answer) = self.game.last_word(cx, |reached| reached == Some(true)) {
            return Ok(answer);
        }
        if let Some(walk) = self.own_walk(cx) {
            walk.ticket = Some(cx.ticket());
            return Ok(Progress::Running);
        }
        self.plan.anatomies.here(cx)?;
        let (target, action) = (finite("target", target)?, self.game.begin_action(cx));
        let walk = Walk { action, target, path: None, at: None, ticket: Some(cx.ticket()) };
        if let Some(earlier) = self.game.walks.insert(Handle(cx.agent()), walk) {
            self.game.end_action(earlier.action, earlier.ticket, Some(false));
        }
        Ok(Progress::Running)
    }

    pub fn cancel_walk(&mut self, cx: &mut Cx<'_>) {
        self.game.last_word(cx, drop);
        if self.own_walk(cx).is_some() {
            self.game.walks.remove(&Handle(cx.agent()));
        }
    }

    fn own_walk(&mut self, cx: &Cx<'_>) -> Option<&mut Walk> {
        self.game.walks.get_mut(&Handle(cx.agent())).filter(|it| cx.memo() == Some(it.action))
    }

    /// Moves each walker, in spawn order, as far as it gets in this many seconds.
    pub fn walk(&mut self, seconds: f32) -> Result<(), String> {
        if self.game.walks.is_empty() {
            return Ok(());
        }
        let mut walks = std::mem::take(&mut self.game.walks);
        // Each is indexed with all the places that it could get to, so the index holds as they move.
        let solids = Bodies::index_solids(self.bodies.all(), |body| {
            let is_walking = walks.contains_key(&Handle(body.agent));
            body.bounds(if is_walking { stride(body, seconds) + TOLERANCE } else { 0.0 })
        });
        let mut order = Vec::from_iter(walks.keys().map(|it| (self.bodies.index(it.0), *it)));
        order.sort_unstable();
        let mut allowance = Allowance::new(&self.bodies);
        let walked = order.into_iter().try_for_each(|(index, walker)| {
            let walk = walks.get_mut(&walker).expect("it was listed just now");
            let end = match index {
                Some(index) => self.step(index, walk, seconds, &solids, &mut allowance)?,
                None => Some(End::NoPath),
            };
            if let Some(end) = end {
                self.end_walk(walker.0, walk, end);
                walks.remove(&walker);
            }
            Ok(())
        });
        self.game.walks = walks;
        walked
    }

    fn step(
        &mut self,
        index: usize,
        walk: &mut Walk,
        seconds: f32,
        solids: &Index,
        allowance: &mut Allowance,
    ) -> Result<Option<End>, String> {
        let (body, walls) = (self.bodies.all()[index], &self.plan.walls);
        let mut here = body.position;
        if walk.path.is_none() {
            walk.path = self.routes.find(walls, here, walk.target, body.radius);
            let Some(path) = &walk.path else { return Ok(Some(End::NoPath)) };
            let starts = [&here].into_iter().chain(path.iter().rev());
            let length: f32 = starts.zip(path.iter().rev()).map(|(a, b)| a.distance(*b)).sum();
            self.outbox.send(body.agent, "PATH_FOUND", payload![walk.target.to_array(), length]);
            walk.at = Some(here);
        }
        let (path, mut left) = (walk.path.get_or_insert_default(), stride(&body, seconds));
        let is_lost =
            |&next: &Vec2| walk.at != Some(here) && !walls.is_clear(here, next, body.radius);
        if path.last().is_some_and(is_lost) {
            return Ok(Some(End::Blocked(None)));
        }
        while let Some(&next) = path.last() {
            let (heading, distance) = ((next - here).normalize_or_zero(), here.distance(next));
            let arrives = distance <= left + TOLERANCE;
            if !arrives && left <= 0.0 {
                break;
            }
            let to = if arrives { next } else { here + heading * left };
            let blocker = self.blocker(index, to, solids, allowance)?;
            here = blocker.map_or(to, |(fraction, _)| here + (to - here) * fraction);
            self.bodies.advance(index, here);
            if heading != Vec2::ZERO && self.plan.anatomies.of_body(&body).facing.is_some() {
                self.bodies.turn(index, heading);
            }
            if let Some((_, other)) = blocker {
                return Ok(Some(End::Blocked(Some(self.bodies.all()[other].agent))));
            }
            if !arrives {
                break;
            }
            path.pop();
            left = (left - distance).max(0.0);
        }
        walk.at = Some(here);
        Ok(path.is_empty().then_some(End::Reached))
    }

    /// The first solid body in a walker's way, after how much of its move. To walk away from one
    /// that it overlaps is allowed.
    fn blocker(
        &self,
        index: usize,
        to: Vec2,
        solids: &Index,
        allowance: &mut Allowance,
    ) -> Result<Option<(f32, usize)>, String> {
        let (bodies, mut first) = (self.bodies.all(), None);
        let Body { position: from, radius, solid, .. } = bodies[index];
        for other in solids.along(from, to, radius).take_while(|_| solid) {
            let body = &bodies[other];
            allowance.spend(body)?;
            let reach = radius + body.radius - TOLERANCE;
            if reach > 0.0
                && (body.position - from).dot(to - from) > 0.0
                && let Some(fraction) = meets_circle(from, to, body.position, reach)
                && first.is_none_or(|first| (fraction, other) < first)
            {
                first = Some((fraction, other));
            }
        }
        Ok(first)
    }

    fn end_walk(&mut self, agent: Agent, walk: &Walk, end: End) {
        let target = walk.target.to_array();
        self.game.end_action(walk.action, walk.ticket, Some(matches!(end, End::Reached)));
        match end {
            End::NoPath => self.outbox.send(agent, "PATH_NOT_FOUND", payload![target]),
            End::Blocked(by) => self.outbox.send(agent, "AGENT_BLOCKED", payload![by, target]),
            End::Reached => self.outbox.send(agent, "TARGET_REACHED", payload![target]),
        }
    }
}

/// How far a body walks in a tick. It is finite even at an infinite speed.
fn stride(body: &Body, seconds: f32) -> f32 {
    (body.speed.min(f32::MAX) * seconds).min(f32::MAX)
}
