//! What is on the stage, for a host that draws it.

use ethogram::Agent;
use glam::Vec2;

use crate::rules::Set;
use crate::space::{Area, Body};

/// The stage at one moment. X points right and y up.
pub struct Picture<'a> {
    pub(crate) set: &'a Set,
    pub(crate) bodies: Vec<Body>,
}

impl<'a> Picture<'a> {
    /// The walls, then the volumes, then the water.
    pub fn areas(&self) -> impl Iterator<Item = &'a Area> + use<'a> {
        self.set.plan.walls.areas().iter().chain(&self.set.plan.zones.areas)
    }

    /// The agents that have a place, in spawn order.
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// The position and the velocity of each projectile.
    pub fn projectiles(&self) -> impl Iterator<Item = ([f32; 2], [f32; 2])> + use<'a> {
        self.set.game.projectiles.iter().map(|it| (it.position.into(), it.velocity.into()))
    }

    /// The points that an agent has yet to walk through, if it is on a `move_to`.
    pub fn path(&self, agent: Agent) -> impl Iterator<Item = [f32; 2]> + use<'a> {
        let walk = self.set.game.walks.get(&crate::state::Handle(agent));
        walk.into_iter().flat_map(|it| it.path.iter().flatten().rev()).map(Vec2::to_array)
    }

    /// Where the cursor is, once it has been moved.
    pub fn cursor(&self) -> Option<[f32; 2]> {
        self.set.run.cursor.map(Vec2::into)
    }

    /// The point that the player aims at, if any.
    pub fn aim(&self) -> Option<[f32; 2]> {
        self.set.run.aim.map(Vec2::into)
    }

    /// The lower left and upper right corners of the smallest box around its areas and bodies.
    pub fn bounds(&self) -> Option<[[f32; 2]; 2]> {
        let areas = self.areas().map(|it| (it.bounds.mins, it.bounds.maxs));
        let bodies =
            self.bodies.iter().map(|it| (it.position - it.radius, it.position + it.radius));
        let (low, high) = areas.chain(bodies).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some([low.into(), high.into()])
    }
}

impl std::fmt::Debug for Picture<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Picture").field("bodies", &self.bodies.len()).finish_non_exhaustive()
    }
}
