//! Puts a scene's agents in a world.

use ethogram::{Agent, Lent, Machine, Machines, Spawn, Type, Value, World};
use toml::{Spanned, Value as Toml};

use super::mistakes::{Mistakes, UNKNOWN_NAME, WRONG_VALUE};
use super::{Scene, SceneError, written};
use crate::body::Anatomy;

impl Scene {
    /// Spawns its agents, in the order in which they are written; on an error, none of them.
    pub fn spawn<H: Lent + ?Sized>(
        &self,
        machines: &Machines<H>,
        world: &mut World<H>,
        host: &mut H::Data<'_, '_>,
    ) -> Result<Vec<Agent>, SceneError> {
        let (agents, mut mistakes) = (&self.written.agents, Mistakes::new(self));
        let spawns = agents.iter().filter_map(|agent| describe(agent, machines, &mut mistakes));
        let spawns: Vec<_> = spawns.collect();
        mistakes.or(())?;

        // The world stops at the first agent that it cannot take, so that is the last one drawn.
        let (mut mistakes, mut last) = (Mistakes::new(self), 0..0);
        let spawns = spawns.into_iter().zip(agents).map(|(spawn, agent)| {
            last = agent.machine.span();
            spawn
        });
        let spawned = world.spawn_all(spawns, host);
        let spawned = mistakes.take(WRONG_VALUE, last, spawned);
        mistakes.or(spawned.unwrap_or_default())
    }
}

fn describe<H: Lent + ?Sized>(
    agent: &written::Agent,
    machines: &Machines<H>,
    mistakes: &mut Mistakes<'_>,
) -> Option<Spawn<H>> {
    let machine = machines.get(agent.machine.get_ref());
    let machine = mistakes.take(UNKNOWN_NAME, agent.machine.span(), machine)?;
    let mut spawn = machine.agent();
    if let Some(name) = &agent.name {
        spawn = spawn.name(name.get_ref());
    }
    let position = agent.position.as_ref().filter(|position| {
        if let Some(twin) = agent.parameters.get("position") {
            mistakes.add(WRONG_VALUE, twin.span(), "`position` is given twice; remove one");
        }
        mistakes.take(WRONG_VALUE, position.span(), Anatomy::of(&machine)).is_some()
    });
    let parameters = agent.parameters.iter().filter(|(name, _)| {
        mistakes.take(UNKNOWN_NAME, name.span(), machine.variable(name.get_ref())).is_some()
    });
    let parameters = Vec::from_iter(parameters.map(|(name, it)| (name.get_ref().as_str(), it)));
    for (name, written) in position.map(|it| ("position", it)).into_iter().chain(parameters) {
        if let Some(value) = argument(&machine, name, written, mistakes) {
            spawn = spawn.set(name, value);
        }
    }
    Some(spawn)
}

fn argument<H: Lent + ?Sized>(
    machine: &Machine<H>,
    name: &str,
    written: &Spanned<Toml>,
    mistakes: &mut Mistakes<'_>,
) -> Option<Value> {
    let (_, ty) = machine.variables().find(|(variable, _)| *variable == name)?;
    let value = convert(written.get_ref(), ty);
    let value = value.ok_or_else(|| format!("`{name}` must be of type {ty}; {}", advice(ty)));
    mistakes.take(WRONG_VALUE, written.span(), value)
}

/// TOML has fewer types than a machine, so the variable's type says how to read the value.
fn convert(written: &Toml, ty: Type) -> Option<Value> {
    Some(match (ty, written) {
        (Type::Bool, Toml::Boolean(value)) => Value::Bool(*value),
        (Type::Int, Toml::Integer(value)) => Value::Int(*value),
        (Type::Float, _) => Value::Float(float(written)?),
        (Type::Duration, Toml::String(text)) => {
            text.parse().ok().filter(|value: &Value| value.ty() == ty)?
        }
        (Type::Vec2, Toml::Array(parts)) => Value::Vec2(vector(parts)?),
        (Type::Vec3, Toml::Array(parts)) => Value::Vec3(vector(parts)?),
        (Type::Text | Type::Enum(_), Toml::String(text)) => Value::Text(text.as_str().into()),
        _ => return None,
    })
}

fn float(written: &Toml) -> Option<f32> {
    let wide = written.as_float().or(written.as_integer().map(|whole| whole as f64))?;
    Some(wide as f32).filter(|value| value.is_finite())
}

fn vector<const N: usize>(parts: &[Toml]) -> Option<[f32; N]> {
    parts.iter().map(float).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn advice(ty: Type) -> &'static str {
    match ty {
        Type::Bool => "write `true` or `false`, with no quotes",
        Type::Int => "write a whole number, with no quotes",
        Type::Float => "write a finite number, with no quotes",
        Type::Duration => r#"write it in quotes with its unit, such as `"250ms"`"#,
        Type::Vec2 => "write two finite numbers, such as `[3, 0.5]`",
        Type::Vec3 => "write three finite numbers, such as `[3, 0.5, 0]`",
        Type::Text => "write it in quotes",
        Type::Enum(_) => "write the name of a variant in quotes",
        _ => "a scene cannot give one: default it to `none`, and have the agent look for the other",
    }
}
