//! An agent as the stage sees it.
//!
//! All of it is read from the agent's own variables, so whatever saves or rolls back the agents
//! does the same for their bodies.

use ethogram::{Agent, AgentView, Context, FromValue, Id, Machine, Type};

use crate::stage::Settings;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    pub agent: Agent,
    /// Its rank in spawn order, which breaks ties.
    pub order: usize,
    /// Its machine, as an index of the stage's.
    pub machine: usize,
    pub position: [f32; 2],
    pub sight: f32,
    pub radius: f32,
    pub solid: bool,
}

impl Body {
    /// In 64 bits the square of any distance between two bodies is finite.
    pub fn point(&self) -> [f64; 2] {
        self.position.map(f64::from)
    }
}

/// The variables in which one machine's agents keep their bodies.
#[derive(Clone, Debug)]
pub(crate) struct Anatomy {
    position: Id,
    sight: Option<Id>,
    radius: Option<Id>,
    solid: Option<Id>,
}

impl Anatomy {
    /// The error says why the machine's agents have no place.
    pub fn of<C: Context + ?Sized>(machine: &Machine<C>) -> Result<Self, String> {
        let owner = machine.name();
        let find = |name: &str, wanted: Type| match machine.variables().find(|it| it.0 == name) {
            Some((_, ty)) if ty != wanted => {
                Err(format!("the stage needs `{name}` of `{owner}` to be {wanted}, not {ty}"))
            }
            _ => Ok(machine.variable(name).ok()),
        };
        let placeless = || format!("`{owner}` has no place on the stage without `position: vec2`");
        Ok(Self {
            position: find("position", Type::Vec2)?.ok_or_else(placeless)?,
            sight: find("sight", Type::Float)?,
            radius: find("radius", Type::Float)?,
            solid: find("solid", Type::Bool)?,
        })
    }

    /// An agent whose position is infinite or NaN is nowhere.
    pub fn body(
        &self,
        agent: AgentView<'_>,
        order: usize,
        machine: usize,
        settings: Settings,
    ) -> Option<Body> {
        fn read<T: FromValue>(agent: AgentView<'_>, variable: &Option<Id>) -> Option<T> {
            agent.get(variable.as_ref()?).ok()
        }
        let position: [f32; 2] = agent.get(&self.position).ok()?;
        position.iter().all(|part| part.is_finite()).then(|| Body {
            agent: agent.agent(),
            order,
            machine,
            position,
            sight: read(agent, &self.sight).unwrap_or(settings.sight).max(0.0),
            radius: read(agent, &self.radius).unwrap_or(settings.radius).max(0.0),
            solid: read(agent, &self.solid).unwrap_or(true),
        })
    }
}
