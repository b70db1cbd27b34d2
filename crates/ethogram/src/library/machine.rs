//! Machines that are ready to run.

use std::fmt;
use std::sync::Arc;

use super::Library;
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::host::{Closures, Context};
use crate::name::{Id, Key, Name};
use crate::program::{Definition, Unit};
use crate::value::{IntoValue, Shape, Type};
use crate::world::Texts;

/// The machines of a linked [`Library`](crate::Library). Cheap to clone.
pub struct Machines<C: Context + ?Sized = ()> {
    pub(crate) unit: Arc<Unit>,
    pub(crate) closures: Arc<Closures<C>>,
    pub(crate) library: Arc<Library<C>>,
}

/// A behaviour, which all of its agents share. It never changes, and is cheap to clone.
///
/// `C` is the [`Context`] that its closures are given.
pub struct Machine<C: Context + ?Sized = ()> {
    pub(crate) definition: Definition,
    pub(crate) closures: Arc<Closures<C>>,
    /// What it was linked from, for an edit to start with.
    pub(crate) library: Arc<Library<C>>,
}

impl<C: Context + ?Sized> Machines<C> {
    pub(crate) fn at(&self, machine: u32) -> Machine<C> {
        let definition = Definition { unit: self.unit.clone(), machine };
        Machine { definition, closures: self.closures.clone(), library: self.library.clone() }
    }

    /// The machine of that name.
    pub fn get(&self, name: impl Name) -> Result<Machine<C>, Error> {
        Ok(self.at(self.unit.find_machine(name.name())?))
    }

    /// All of them, in source order: those of the first file come first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Machine<C>> {
        (0..self.unit.programs.len() as u32).map(|machine| self.at(machine))
    }

    /// What is probably a mistake in their definitions.
    pub fn warnings(&self) -> &[Diagnostic] {
        self.library.warnings()
    }
}

impl<C: Context + ?Sized> Machine<C> {
    /// Its name.
    pub fn name(&self) -> &str {
        self.definition.program().name()
    }

    /// The name of the file that declares it.
    pub fn file(&self) -> &str {
        self.definition.file()
    }

    /// Its parameters, its variables and its states' data, with the type of each.
    pub fn variables(&self) -> impl Iterator<Item = (&str, Type)> {
        self.definition.program().variables.iter().map(|it| (&*it.name, it.ty))
    }

    /// Its parameters that have no default, so that a spawn must give them.
    pub fn required_parameters(&self) -> impl Iterator<Item = (&str, Type)> {
        let variables = self.definition.program().variables.iter();
        variables.filter(|it| it.parameter && it.initial.is_none()).map(|it| (&*it.name, it.ty))
    }

    /// Checks a value for a variable, as a spawn or a `set` would, with no world.
    pub fn check_value(&self, variable: impl Name, value: impl IntoValue) -> Result<(), Error> {
        Texts::default()
            .argument(&self.definition, Key::of(&variable), value.into_value())
            .map(drop)
    }

    /// What is inside a type of its library, such as that of a variable.
    pub fn shape(&self, ty: Type) -> Shape {
        self.definition.unit.module.shape(ty)
    }

    /// Whether its text can `spawn` other agents.
    pub fn spawns(&self) -> bool {
        use crate::program::{Command, Op};
        self.definition
            .program()
            .code
            .iter()
            .any(|op| matches!(op, Op::Command(Command::Spawn { .. })))
    }

    /// The names of its states at every depth, in source order.
    pub fn states(&self) -> impl ExactSizeIterator<Item = &str> {
        self.definition.program().states[1..].iter().map(|state| &*state.name)
    }

    /// Whether its `allow` table, if it has one, leads from a state, or from one around that, to
    /// another. `blocks` and holds may still refuse the change.
    pub fn allows(&self, from: impl Name, to: impl Name) -> Result<bool, Error> {
        let (definition, program) = (&self.definition, self.definition.program());
        let from = definition.find_state(Key::of(&from))?;
        let to = definition.find_state(Key::of(&to))?;
        Ok(!program.has.allow
            || definition.has_allow_row(|state| program.contains(state, from), to))
    }

    /// All the machines that it was linked with, itself included.
    pub fn machines(&self) -> Machines<C> {
        let Self { definition, closures, library } = self.clone();
        Machines { unit: definition.unit, closures, library }
    }

    /// What is probably a mistake in its definition, or in those that it was linked with.
    pub fn warnings(&self) -> &[Diagnostic] {
        self.library.warnings()
    }

    /// Looks up a state once, for a hot path.
    pub fn state_id(&self, name: impl Name) -> Result<Id, Error> {
        let index = self.definition.find_state(Key::of(&name))?;
        Ok(Id::new(self.definition.program().state(index).name.clone(), index.into()))
    }

    /// Looks up an event once, for a hot path.
    pub fn event_id(&self, name: impl Name) -> Result<Id, Error> {
        Ok(Id::new(self.definition.find_event(Key::of(&name))?.name.clone(), u32::MAX))
    }

    /// Looks up a variable once, for a hot path. A state's data is named like `Patrol.laps`.
    pub fn variable_id(&self, name: impl Name) -> Result<Id, Error> {
        let (index, variable) = self.definition.find_variable(Key::of(&name))?;
        Ok(Id::new(variable.name.clone(), index))
    }
}

impl<C: Context + ?Sized> Clone for Machines<C> {
    fn clone(&self) -> Self {
        let Self { unit, closures, library } = self;
        Self { unit: unit.clone(), closures: closures.clone(), library: library.clone() }
    }
}

impl<C: Context + ?Sized> Clone for Machine<C> {
    fn clone(&self) -> Self {
        let Self { definition, closures, library } = self;
        Self {
            definition: definition.clone(),
            closures: closures.clone(),
            library: library.clone(),
        }
    }
}

impl<C: Context + ?Sized> fmt::Debug for Machines<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl<C: Context + ?Sized> fmt::Debug for Machine<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Machine").field(&self.name()).finish()
    }
}
