//! Works out the description that a save of format 1 would have had in the present format.
//!
//! Format 1 knows far less of the code: one hash for a whole label or timer, and no declarations.
//! So the rest is borrowed from the machine as it is now. That is exact while the source is the
//! same, and otherwise a guess, which the report then names.

mod shape;
mod unnamed;
mod waits;

use std::collections::HashMap;
use std::sync::Arc;

use super::mapping::{Guesses, by_names};
use super::model::{self, Declarations, Description, Model, format1};
use crate::error::Error;
use crate::program::Definition;

pub(super) struct Upgraded {
    pub description: Description,
    pub declarations: Declarations,
    pub guesses: Option<Guesses>,
}

/// `position` is that of the machine in the model.
pub(super) fn upgrade(
    model: &Model,
    position: usize,
    saved: &format1::Description,
    definition: &Definition,
) -> Result<Upgraded, Error> {
    let state = |it: &format1::State| model::State {
        name: it.name.clone(),
        role: it.role,
        labels: it.labels.iter().map(|label| label.name.clone()).collect(),
    };
    let (mut declarations, mut enums) = (Declarations::default(), HashMap::new());
    let variable = |it: &format1::Variable| model::Variable {
        state: it.state,
        name: it.name.clone(),
        ty: named_type(&it.ty, &mut declarations, &mut enums),
    };
    let mut description = Description {
        states: saved.states.iter().map(state).collect(),
        variables: saved.variables.iter().map(variable).collect(),
        ..Description::default()
    };

    let (names, _, mut describer) = by_names(&description, &declarations, definition)?;
    let mut guesses = Guesses::default();
    description.timers = unnamed::timers(saved, &names, &describer, &mut guesses);
    description.chooses = unnamed::chooses(saved, &description, &names, &describer, &mut guesses)?;
    let waitings = waits::waitings(model, position);
    let has_same_shapes =
        waits::upgrade(saved, &waitings, &names, &mut describer, &mut description)?;

    let source = definition.unit.module.sources.fingerprint();
    // Of a builder, that hash has only the places of its calls, which data may leave as they were.
    let is_same = model.machines[position].source == source && has_same_shapes;
    let guesses = (!is_same).then_some(guesses);
    Ok(Upgraded { description, declarations, guesses })
}

/// `enums` has the position of each that has been declared.
fn named_type(
    name: &Arc<str>,
    declarations: &mut Declarations,
    enums: &mut HashMap<Arc<str>, u32>,
) -> model::Type {
    match &**name {
        "bool" => model::Type::Bool,
        "int" => model::Type::Int,
        "float" => model::Type::Float,
        "duration" => model::Type::Duration,
        "vec2" => model::Type::Vec2,
        "vec3" => model::Type::Vec3,
        "text" => model::Type::Text,
        "agent" => model::Type::Agent,
        _ => model::Type::Enum(*enums.entry(name.clone()).or_insert_with(|| {
            declarations.enums.push(model::Enum { name: name.clone(), variants: Vec::new() });
            declarations.enums.len() as u32 - 1
        })),
    }
}
