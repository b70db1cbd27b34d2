//! From checked roles to agents to spawn.

use std::collections::BTreeMap;

use ethogram::{Error, FromValue, Lent, Machines, Shape, Spawn, Type, Value};
use glam::Vec2;
use parry2d::bounding_volume::Aabb;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use crate::plan::{Plan, Role};
use crate::space::Walls;
use crate::state::Game;

/// After this many draws that are all in walls, an area counts as having no room.
const TRIES: usize = 1_000;

/// The names of single agents, each with its place among the spawns.
type Names<'a> = BTreeMap<&'a str, usize>;

/// Everyone who is not dormant.
pub(crate) fn spawn_cast<'a, H: Lent + ?Sized>(
    plan: &'a Plan,
    machines: &Machines<H>,
    seed: u64,
) -> Result<(Vec<Spawn<H>>, Names<'a>), Error> {
    let awake = || plan.roles.iter().enumerate().filter(|(_, role)| !role.is_dormant);
    let (mut names, mut count) = (Names::new(), 0);
    for (_, role) in awake() {
        names.extend(role.name.as_deref().filter(|_| !role.is_crowd).map(|name| (name, count)));
        count += role.count;
    }
    let mut all = Vec::with_capacity(count);
    for (index, role) in awake() {
        let link = |spawn: Spawn<H>, (variable, shape, named): &(String, Shape, Value)| {
            let (shape, indexed) = (
                shape.clone(),
                with_agents(named, shape, &mut |name| Value::Int(names[&*name.to_string()] as i64)),
            );
            spawn.link_with(variable, move |agent_at| {
                with_agents(&indexed, &shape, &mut |index| {
                    i64::from_value(index.clone()).map(|it| agent_at(it as usize)).into()
                })
            })
        };
        all.extend(spawns(plan, index, machines, seed)?.map(|it| role.links.iter().fold(it, link)));
    }
    Ok((all, names))
}

pub(crate) fn spawn_woken<H: Lent + ?Sized>(
    plan: &Plan,
    role: usize,
    machines: &Machines<H>,
    game: &Game,
    seed: u64,
) -> Result<Spawn<H>, Error> {
    let spawn = spawns(plan, role, machines, seed)?.next().expect("a dormant role is one agent");
    let links = plan.roles[role].links.iter();
    Ok(links.fold(spawn, |spawn, (variable, shape, named)| {
        spawn.set(
            variable,
            with_agents(named, shape, &mut |name| game.named(&name.to_string()).into()),
        )
    }))
}

/// Replaces what a value has in each place where its type has an agent.
pub(crate) fn with_agents(
    value: &Value,
    shape: &Shape,
    replace: &mut dyn FnMut(&Value) -> Value,
) -> Value {
    match (value, shape) {
        (_, Shape::Plain(Type::Agent)) => replace(value),
        (Value::List(items), Shape::List(item)) => {
            Value::List(items.iter().map(|it| with_agents(it, item, replace)).collect())
        }
        (Value::Map(entries), Shape::Map(key, value)) => Value::Map(
            entries
                .iter()
                .map(|it| (with_agents(&it.0, key, replace), with_agents(&it.1, value, replace)))
                .collect(),
        ),
        (Value::Record(fields), Shape::Record(_, shapes)) => {
            Value::record(fields.iter().map(|(name, value)| {
                let shape = shapes.iter().find(|it| it.0 == *name).map_or(&Shape::Any, |it| &it.1);
                (name.clone(), with_agents(value, shape, replace))
            }))
        }
        _ => value.clone(),
    }
}

fn spawns<H: Lent + ?Sized>(
    plan: &Plan,
    index: usize,
    machines: &Machines<H>,
    seed: u64,
) -> Result<impl Iterator<Item = Spawn<H>>, Error> {
    let role = &plan.roles[index];
    let (machine, mut scatter) =
        (machines.get(&role.machine)?, Scatter::new(plan, role, index, seed));
    Ok((1..=role.count).map(move |number| {
        let mut spawn = match &role.name {
            Some(name) if role.is_crowd => machine.agent().name(format!("{name}#{number}")),
            Some(name) => machine.agent().name(name),
            None => machine.agent(),
        };
        if let Some(scatter) = &mut scatter {
            spawn = spawn.set("position", scatter.next().unwrap_or_else(|last| last).to_array());
        }
        role.values.iter().fold(spawn, |spawn, (name, value)| spawn.set(name, value.clone()))
    }))
}

/// Draws places for one role. Each role has a stream of its own, so that to change one's `count`
/// moves no other's agents.
pub(crate) struct Scatter<'a> {
    area: Aabb,
    walls: &'a Walls,
    radius: f32,
    stream: Pcg32,
}

impl<'a> Scatter<'a> {
    pub fn new(plan: &'a Plan, role: &Role, index: usize, seed: u64) -> Option<Self> {
        let radius = match role.values.iter().find(|(name, _)| name == "radius") {
            Some((_, Value::Float(radius))) => radius.max(0.0),
            _ => plan.settings.radius,
        };
        // Streams that start at neighbouring states are alike, so each start is itself a draw.
        let mut starts = Pcg32::new(seed, 0);
        starts.advance(2 * index as u64);
        let stream = Pcg32::new(starts.next_u64(), index as u64);
        Some(Self { area: role.scatter?, walls: &plan.walls, radius, stream })
    }

    /// A place clear of the walls, or else the last that was tried.
    pub fn next(&mut self) -> Result<Vec2, Vec2> {
        let mut place = self.area.mins;
        for _ in 0..TRIES {
            let fractions =
                [(); 2].map(|()| (self.stream.next_u32() >> 8) as f32 / (1 << 24) as f32);
            place = self.area.mins + self.area.extents() * Vec2::from(fractions);
            if self.walls.has_room(place, self.radius) {
                return Ok(place);
            }
        }
        Err(place)
    }
}
