//! From the host's names and values to a machine's indices and words.

use super::{Definition, Variable};
use crate::error::{Error, ErrorKind};
use crate::name::Key;
use crate::typed::{self, Destination, StateIndex};
use crate::value::{Word, composed};

impl Definition {
    /// The name of the file that declares it.
    pub fn file(&self) -> &str {
        self.unit.module.sources.place(self.typed().states[0].span).file
    }

    fn unknown<'a>(&self, sort: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
        Error::unknown(format_args!("machine `{}`", self.program().name()), sort, name, known)
    }

    #[inline]
    pub fn state_index(&self, key: Key<'_>) -> Option<StateIndex> {
        let program = self.program();
        match program.states.get(key.hint as usize) {
            Some(state) if state.symbol == key.symbol && key.hint > 0 => {
                Some(key.hint as StateIndex)
            }
            _ => program.state_indices.get(&key.symbol).copied(),
        }
    }

    #[inline]
    pub fn find_state(&self, key: Key<'_>) -> Result<StateIndex, Error> {
        let known = || self.program().states[1..].iter().map(|it| &*it.name);
        self.state_index(key).ok_or_else(|| self.unknown("state", key.text, known()))
    }

    pub fn find_label(&self, state: StateIndex, name: &str) -> Result<u32, Error> {
        let state = self.program().state(state);
        let names = || state.labels.iter().map(|label| &*label.name);
        let wanted = composed(name);
        let found = names().position(|label| label == wanted).map(|at| at as u32);
        let owner = format_args!("state `{}`", state.name);
        found.ok_or_else(|| Error::unknown(owner, "label", name, names()))
    }

    pub fn find_destination(
        &self,
        to: &impl crate::name::Destination,
    ) -> Result<Destination, Error> {
        let state = self.find_state(Key::of(to.state()))?;
        let label = to.label().map(|label| self.find_label(state, label)).transpose()?;
        Ok(Destination { state, label })
    }

    #[inline]
    pub fn find_variable(&self, key: Key<'_>) -> Result<(u32, &Variable), Error> {
        let variables = &self.program().variables;
        match variables.get(key.hint as usize) {
            Some(variable) if variable.symbol == key.symbol => Ok((key.hint, variable)),
            _ => match self.program().variable_indices.get(&key.symbol) {
                Some(&index) => Ok((index, &variables[index as usize])),
                None => {
                    Err(self.unknown("variable", key.text, variables.iter().map(|it| &*it.name)))
                }
            },
        }
    }

    pub fn find_event(&self, key: Key<'_>) -> Result<&typed::Event, Error> {
        let known = self.unit.module.events.iter().map(|event| &*event.name);
        self.unit.event(key.symbol).ok_or_else(|| self.unknown("event", key.text, known))
    }

    /// Checks that values for a spawn, in pairs of a variable's index and its value, leave no
    /// parameter without one.
    pub fn check_parameters(&self, given: &[Word]) -> Result<(), Error> {
        let parameters = (0..).zip(&self.program().variables).take_while(|(_, it)| it.parameter);
        let is_given = |index| given.iter().step_by(2).any(|&word| word == Word::Int(index));
        let mut missing =
            parameters.filter(|(index, it)| it.initial.is_none() && !is_given(*index));
        missing.next().map_or(Ok(()), |(_, Variable { name, ty, .. })| {
            let (machine, ty) = (self.program().name(), self.unit.type_name(*ty));
            let message = format_args!("machine `{machine}` needs a value for `{name}: {ty}`");
            Err(Error::new(ErrorKind::WrongType, message))
        })
    }

    /// Whether a row of the `allow` table leads from an active state to the target.
    pub fn has_allow_row(
        &self,
        is_active: impl Fn(StateIndex) -> bool,
        target: StateIndex,
    ) -> bool {
        let (table, program) = (&self.typed().allow, self.program());
        let any_active = |from: &Vec<_>| from.iter().any(|&state| is_active(state));
        let rows = program.state(target).allowed_by.iter().chain(&program.allow_anywhere);
        rows.map(|&row| &table[row as usize]).any(|row| row.from.as_ref().is_none_or(any_active))
    }

    /// Another machine of the same library.
    pub fn sibling(&self, machine: u32) -> Self {
        Self { unit: self.unit.clone(), machine }
    }

    /// Whether it is the machine of this name, or extends that.
    pub fn is_a(&self, machine: &str) -> bool {
        **self.program().name() == *machine || self.typed().bases.iter().any(|it| **it == *machine)
    }
}
