//! Matches a saved machine with the machine as it is now. This is done once for all of its agents,
//! and both a load and a [forecast](super::forecast) read the result.
//!
//! What has a name goes by it, or by a `was`. The rest goes by its wording, under the saved names.

mod labels;
mod library;
mod likeness;
mod names;
mod payloads;
mod unnamed;
mod values;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::mem::{Discriminant, discriminant};
use std::rc::Rc;
use std::sync::Arc;

use smallvec::SmallVec;

use self::labels::LabelMatch;
pub(super) use self::labels::{Fresh, Plan, Resume, Stand};
pub(super) use self::library::Library;
pub(super) use self::names::{Names, by_name};
pub(super) use self::unnamed::successor as home_successor;
use self::unnamed::{Fate, Timers};
use super::describe::{Aliases, Describer, role};
use super::model::{Declarations, Description, Machine, Waiting};
use super::report::{AdjustmentKind, Note};
use super::{damaged, item};
use crate::error::Error;
use crate::program::Definition;
use crate::typed::StateIndex;
use crate::value::{Symbol, SymbolMap};

/// All that a save knows of a machine.
#[derive(Clone, Copy)]
pub(super) struct Saved<'a> {
    pub machine: &'a Machine,
    pub description: &'a Description,
    pub declarations: &'a Declarations,
    /// Only for a save of format 1, and a machine that has changed since.
    pub guesses: Option<&'a Guesses>,
}

/// The positions of what the description only supposes. Payloads are all supposed to be in order.
#[derive(Default)]
pub(super) struct Guesses {
    pub timers: HashSet<usize>,
    pub chooses: HashSet<usize>,
}

type Places = SmallVec<[(u32, Discriminant<Waiting>); 4]>;

pub(super) struct Mapping<'a> {
    pub saved: Saved<'a>,
    pub definition: &'a Definition,
    pub names: Names,
    pub library: Library<'a>,
    pub timers: Timers,
    /// The counter of each arm of each saved `choose`.
    pub chooses: Vec<Fate<Vec<Option<usize>>>>,
    /// For each saved script whose label is still there.
    pub labels: Vec<Option<LabelMatch<'a>>>,
    plans: RefCell<HashMap<Places, Rc<Plan>>>,

    /// The states that have gained a default label.
    pub new_labels: HashSet<StateIndex>,
    /// Which of the present variables the save knows nothing of.
    pub is_new_variable: Vec<bool>,
    /// What the states have become, by their saved names.
    pub successors: SymbolMap<Option<StateIndex>>,
    pub actions: HashMap<Arc<str>, Option<u32>>,
    /// The group that the machine now declares.
    pub group: Arc<str>,
    pub has_same_source: bool,
    /// What is guessed of a payload, in a save of format 1.
    order_guess: Arc<str>,
}

/// Matches all that has a name. The describer then uses the saved names.
pub(super) fn by_names<'a>(
    description: &Description,
    declarations: &'a Declarations,
    definition: &'a Definition,
) -> Result<(Names, Library<'a>, Describer<'a>), Error> {
    let mut aliases = Aliases::new();
    let names = Names::new(description, definition, &mut aliases)?;
    let library = Library::new(declarations, &definition.unit, &mut aliases);
    Ok((names, library, Describer::new(definition, aliases)))
}

impl<'a> Mapping<'a> {
    pub fn new(saved: Saved<'a>, definition: &'a Definition) -> Result<Self, Error> {
        let (description, program) = (saved.description, definition.program());
        check_waits(description)?;
        let (names, library, mut describer) =
            by_names(description, saved.declarations, definition)?;
        let labels = labels::matches(description, &names, &mut describer)?;

        let states =
            || (0..description.states.len()).filter_map(|at| Some((at, names.states[at]?)));
        let gains_a_label = |&(at, state): &(usize, StateIndex)| {
            let default = program.state(state).default_label;
            default.is_some() && !names.labels[at].contains(&default)
        };
        let mut is_new_variable = vec![true; program.variables.len()];
        names.variables.iter().flatten().for_each(|&it| is_new_variable[it as usize] = false);
        Ok(Self {
            saved,
            definition,
            library,
            timers: unnamed::timers(saved, &names, &describer)?,
            chooses: unnamed::chooses(saved, &names, &describer)?,
            labels,
            plans: RefCell::default(),
            new_labels: states().filter(gains_a_label).map(|(_, state)| state).collect(),
            is_new_variable,
            successors: (description.states.iter().zip(&names.states).skip(1))
                .map(|(saved, &now)| (Symbol::of(&saved.name), now))
                .collect(),
            actions: library::actions(&definition.unit.module, &describer.aliases),
            group: crate::world::declared_group(definition).into(),
            has_same_source: saved.machine.source == definition.unit.module.sources.fingerprint(),
            order_guess: "its fields are in the same order".into(),
            names,
        })
    }

    pub fn lost_variable(&self, position: usize) -> Note {
        let Description { states, variables, .. } = self.saved.description;
        let variable = &variables[position];
        let state = (variable.state > 0).then(|| &states[variable.state as usize].name);
        Note::new(AdjustmentKind::VariableLost, (state, &variable.name))
    }

    /// For a present variable that gets no saved value.
    pub fn reset_variable(&self, index: usize) -> Note {
        let name = &self.definition.program().variables[index].name;
        let note = Note::new(AdjustmentKind::VariableReset, (None, name));
        if self.is_new_variable[index] { note.harmless() } else { note }
    }

    /// What a saved state has become, unless it is gone or must be entered afresh. One that has
    /// become final is, since that is what has the effect.
    pub fn going_on(&self, position: u32) -> Option<StateIndex> {
        let state = self.names.state(position)?;
        let saved = self.saved.description.states[position as usize].role;
        (role(self.definition.program().state(state).kind) == saved).then_some(state)
    }

    /// Where the threads of one state go, given the position of each one's wait. There is no plan if
    /// they are not all in one label that is still there.
    pub fn plan(
        &self,
        threads: impl Iterator<Item = (u32, Waiting)> + Clone,
    ) -> Result<Option<Rc<Plan>>, Error> {
        let places: Places = threads.clone().map(|(wait, it)| (wait, discriminant(&it))).collect();
        if let Some(plan) = self.plans.borrow().get(&places) {
            return Ok(Some(plan.clone()));
        }
        let stand = |(wait, waiting)| {
            Ok(Stand { wait: item(&self.saved.description.waits, wait, "wait")?, waiting })
        };
        let stands: Vec<_> = threads.map(stand).collect::<Result<_, Error>>()?;
        let script = stands.first().map(|first| first.wait.script);
        let script = script.filter(|&script| stands.iter().all(|it| it.wait.script == script));
        let label = script.and_then(|script| self.labels[script as usize].as_ref());
        let plan = label.map(|label| {
            let mut plan = label.plan(&stands);
            if self.saved.guesses.is_some() {
                label.note_guesses(&stands, &mut plan);
            }
            Rc::new(plan)
        });
        self.plans.borrow_mut().extend(plan.clone().map(|plan| (places, plan)));
        Ok(plan)
    }
}

/// So that the rest can index by what a wait refers to.
fn check_waits(description: &Description) -> Result<(), Error> {
    for wait in &description.waits {
        let steps = item(&description.scripts, wait.script, "label")?.steps.len();
        if wait.locals.iter().map(|it| it.step).chain([wait.step]).any(|it| it as usize >= steps) {
            return Err(damaged("a label stands at a step that it does not have"));
        }
    }
    Ok(())
}
