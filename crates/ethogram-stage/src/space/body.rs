//! An agent as the stage sees it.
//!
//! All of it is read from the agent's own variables, so whatever saves or rolls back the agents
//! does the same for their bodies.

use std::f32::consts::TAU;

use ethogram::{Agent, AgentView, Context, Cx, FromValue, Id, Machine, Machines, Type};
use glam::Vec2;
use parry2d::bounding_volume::Aabb;
use unicode_normalization::UnicodeNormalization;

use crate::unknown::unknown;

/// An agent's circle on the stage.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub(crate) agent: Agent,
    /// An index of the [`Anatomies`].
    pub(crate) machine: u32,
    pub(crate) position: Vec2,
    /// Where it was before the tick's moves.
    pub(crate) from: Vec2,
    pub(crate) facing: Vec2,
    pub(crate) field_of_view: f32,
    pub(crate) sight: f32,
    pub(crate) radius: f32,
    pub(crate) speed: f32,
    pub(crate) solid: bool,
}

impl Body {
    /// Whose it is.
    pub fn agent(&self) -> Agent {
        self.agent
    }

    /// Its centre.
    pub fn position(&self) -> [f32; 2] {
        self.position.into()
    }

    /// Its size.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// How far it sees.
    pub fn sight(&self) -> f32 {
        self.sight
    }

    /// Where it looks and the whole angle that it sees, in radians, unless it sees all around.
    pub fn cone(&self) -> Option<([f32; 2], f32)> {
        let angle = Some(self.field_of_view).filter(|&angle| angle < TAU)?;
        Some((self.facing.try_normalize()?.into(), angle))
    }

    /// Whether it can touch, block and be hit.
    pub fn is_solid(&self) -> bool {
        self.solid
    }

    pub(crate) fn faces(&self, point: Vec2) -> bool {
        let toward = point - self.position;
        self.cone().is_none_or(|(facing, angle)| {
            toward.dot(facing.into()) >= Vec2::from_angle(angle / 2.0).x * toward.length()
        })
    }

    /// The box around its circle, and this much more.
    pub(crate) fn bounds(&self, margin: f32) -> Aabb {
        Aabb::from_half_extents(self.position, Vec2::splat(self.radius + margin))
    }
}

/// The first three hold for an agent that has no variable of the same name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub sight: f32,
    pub radius: f32,
    pub speed: f32,
    /// How far from the player, centre to centre, an agent can be used.
    pub reach: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { sight: 10.0, radius: 0.5, speed: 3.0, reach: 2.0 }
    }
}

/// Those of an [`Anatomy`].
pub(crate) const BODY_VARIABLES: [&str; 7] =
    ["position", "facing", "field_of_view", "sight", "radius", "speed", "solid"];

/// The variables in which one machine's agents keep their bodies.
#[derive(Clone, Debug)]
pub(crate) struct Anatomy {
    pub position: Id,
    pub facing: Option<Id>,
    field_of_view: Option<Id>,
    sight: Option<Id>,
    radius: Option<Id>,
    speed: Option<Id>,
    solid: Option<Id>,
}

impl Anatomy {
    /// The error says why the machine's agents have no place.
    fn of<C: Context + ?Sized>(machine: &Machine<C>) -> Result<Self, String> {
        let owner = machine.name();
        let find = |name: &str, wanted: Type| match machine.variables().find(|it| it.0 == name) {
            Some((_, ty)) if ty != wanted => {
                Err(format!("the stage needs `{name}` of `{owner}` to be {wanted}, not {ty}"))
            }
            Some(_) => Ok(machine.variable_id(name).ok()),
            None => Ok(None),
        };
        let placeless = || format!("`{owner}` has no place on the stage without `position: vec2`");
        Ok(Self {
            position: find("position", Type::Vec2)?.ok_or_else(placeless)?,
            facing: find("facing", Type::Vec2)?,
            field_of_view: find("field_of_view", Type::Float)?,
            sight: find("sight", Type::Float)?,
            radius: find("radius", Type::Float)?,
            speed: find("speed", Type::Float)?,
            solid: find("solid", Type::Bool)?,
        })
    }

    /// An agent whose position is infinite or NaN is nowhere.
    fn body(&self, agent: AgentView<'_>, machine: u32, settings: Settings) -> Option<Body> {
        fn read<T: FromValue>(agent: AgentView<'_>, variable: &Option<Id>) -> Option<T> {
            agent.get(variable.as_ref()?).ok()
        }
        let size = |variable, default| read(agent, variable).map_or(default, |it: f32| it.max(0.0));
        let position = Vec2::from_array(agent.get(&self.position).ok()?);
        position.is_finite().then(|| Body {
            agent: agent.agent(),
            machine,
            position,
            from: position,
            facing: read(agent, &self.facing).map_or(Vec2::ZERO, Vec2::from_array),
            field_of_view: size(&self.field_of_view, TAU),
            sight: size(&self.sight, settings.sight),
            radius: size(&self.radius, settings.radius),
            speed: size(&self.speed, settings.speed),
            solid: read(agent, &self.solid).unwrap_or(true),
        })
    }
}

/// For each machine, sorted by name: its agents' bodies, or why they have none.
#[derive(Debug, Default)]
pub(crate) struct Anatomies(Vec<(String, Result<Anatomy, String>)>);

impl Anatomies {
    pub fn of<C: Context + ?Sized>(machines: &Machines<C>) -> Self {
        let mut all =
            Vec::from_iter(machines.iter().map(|it| (it.name().into(), Anatomy::of(&it))));
        all.sort_by(|a: &(String, _), b| a.0.cmp(&b.0));
        Self(all)
    }

    fn index(&self, machine: &str) -> Option<usize> {
        self.0.binary_search_by(|(name, _)| name.as_str().cmp(machine)).ok()
    }

    /// The index of a machine whose agents have bodies, and where they keep them.
    pub fn placed(&self, machine: &str) -> Result<(u32, &Anatomy), String> {
        let known = || self.0.iter().map(|(name, _)| name.as_str());
        // A text, unlike a name, is kept as it was typed.
        let index = self.index(machine).or_else(|| self.index(&String::from_iter(machine.nfc())));
        let index = index.ok_or_else(|| unknown("machine", machine, known()))?;
        Ok((index as u32, self.0[index].1.as_ref().map_err(String::clone)?))
    }

    pub fn of_body(&self, body: &Body) -> &Anatomy {
        self.0[body.machine as usize].1.as_ref().expect("the body was read by it")
    }

    pub fn body(&self, agent: AgentView<'_>, settings: Settings) -> Option<Body> {
        let index = self.index(agent.machine())?;
        self.0[index].1.as_ref().ok()?.body(agent, index as u32, settings)
    }

    /// Where the agent that is running is now, which may not be where the tick found it.
    pub fn here(&self, cx: &Cx<'_>) -> Result<Vec2, String> {
        finite("agent's position", cx.get(&self.placed(cx.machine())?.1.position))
    }
}

/// A point from a machine, which may be anything.
pub(crate) fn finite(what: &str, point: [f32; 2]) -> Result<Vec2, String> {
    let point = Vec2::from(point);
    point.is_finite().then_some(point).ok_or_else(|| format!("the {what} is infinite or NaN"))
}
