//! A machine's tree of states as a list, with the names that it declares.
//!
//! Parents come before children, so the descendants of a state are the range that follows it.

use std::collections::HashMap;
use std::iter::successors;

use super::index::Candidate;
use super::report::{Report, Site};
use super::scope::Names;
use crate::chart::{self, Name, StateKind};
use crate::typed::{Destination, ROOT, StateIndex};
use crate::value::Type;

pub(super) struct Skeleton<'c> {
    pub written: &'c chart::Machine,
    states: Vec<State<'c>>,
    /// Without the machine's own.
    pub state_names: Names<'c, StateIndex>,
    pub variables: Vec<Variable<'c>>,
    /// The first state that has a variable of each name.
    pub data_owners: HashMap<&'c str, StateIndex>,
    /// The parameters that have no default.
    pub required: Vec<u32>,
    pub functions: Names<'c, u32>,
}

pub(super) struct State<'c> {
    pub written: &'c chart::State,
    pub parent: StateIndex,
    pub end: u32,
    /// Without histories.
    pub children: Vec<StateIndex>,
    pub variables: Names<'c, u32>,
    pub labels: Names<'c, u32>,
}

pub(super) struct Variable<'c> {
    pub written: &'c chart::Variable,
    pub owner: StateIndex,
    pub parameter: bool,
    pub ty: Option<Type>,
}

impl<'c> Skeleton<'c> {
    pub fn new(written: &'c chart::Machine, report: &mut Report<'c>) -> Self {
        let mut skeleton = Self {
            written,
            states: Vec::new(),
            state_names: Names::default(),
            variables: Vec::new(),
            data_owners: HashMap::new(),
            required: Vec::new(),
            functions: Names::default(),
        };
        skeleton.add(&written.root, ROOT, report);
        skeleton
    }

    fn add(&mut self, written: &'c chart::State, parent: StateIndex, report: &mut Report<'c>) {
        let index = self.states.len() as StateIndex;
        if index != ROOT {
            report.site = self.site(parent);
            self.state_names.declare("state", &written.name, index, report);
            if !written.kind.is_history() {
                self.states[usize::from(parent)].children.push(index);
            }
        }
        let (variables, labels) = Default::default();
        self.states.push(State {
            written,
            parent,
            end: 0,
            children: Vec::new(),
            variables,
            labels,
        });
        report.site = self.site(index);

        let state = &mut self.states[usize::from(index)];
        let parameters = if index == ROOT { &self.written.parameters[..] } else { &[] };
        for (position, written) in parameters.iter().chain(&written.variables).enumerate() {
            let (variable, parameter) = (self.variables.len() as u32, position < parameters.len());
            state.variables.declare("variable", &written.name, variable, report);
            self.data_owners.entry(&written.name.text).or_insert(index);
            self.required.extend((parameter && written.value.is_none()).then_some(variable));
            self.variables.push(Variable { written, owner: index, parameter, ty: None });
        }
        for (label, written) in (0..).zip(&written.labels) {
            state.labels.declare("label", &written.name, label, report);
        }
        for child in &written.children {
            self.add(child, index, report);
        }
        self.states[usize::from(index)].end = self.states.len() as u32;
    }

    pub fn indices(&self) -> impl DoubleEndedIterator<Item = StateIndex> + use<> {
        ROOT..=(self.states.len() - 1) as StateIndex
    }

    pub fn at(&self, state: StateIndex) -> &State<'c> {
        &self.states[usize::from(state)]
    }

    pub fn name(&self, state: StateIndex) -> &'c str {
        &self.at(state).written.name.text
    }

    pub fn kind(&self, state: StateIndex) -> StateKind {
        self.at(state).written.kind
    }

    pub fn site(&self, state: StateIndex) -> Site<'c> {
        Site { machine: Some(self.name(ROOT)), state: (state != ROOT).then(|| self.name(state)) }
    }

    /// The state, its parent, and so on to the machine.
    pub fn lineage(&self, state: StateIndex) -> impl Iterator<Item = StateIndex> {
        successors(Some(state), |&state| (state != ROOT).then(|| self.at(state).parent))
    }

    /// Whether `inner` is `outer` or a descendant of it.
    pub fn contains(&self, outer: StateIndex, inner: StateIndex) -> bool {
        outer <= inner && u32::from(inner) < self.at(outer).end
    }

    /// The innermost state that contains both.
    pub fn around(&self, a: StateIndex, b: StateIndex) -> StateIndex {
        self.lineage(a).find(|&outer| self.contains(outer, b)).unwrap_or(ROOT)
    }

    /// Finds a state other than the machine.
    pub fn state(&self, name: &Name, report: &mut Report) -> Option<StateIndex> {
        self.state_names.find(name, report).or_else(|| {
            if &*name.text == self.name(ROOT) {
                let message =
                    format!("`{}` is the machine itself, not one of its states", name.text);
                return report.refuse("E0105", name.span, message, "name a state inside it");
            }
            let remedy = "declare it in the machine";
            report.unknown("E0105", "state", name, self.state_names.all(), remedy)
        })
    }

    /// Finds all of the states, or reports each that is unknown.
    pub fn states(&self, names: &[Name], report: &mut Report) -> Option<Vec<StateIndex>> {
        let states: Vec<_> = names.iter().filter_map(|name| self.state(name, report)).collect();
        (states.len() == names.len()).then_some(states)
    }

    pub fn label(&self, state: StateIndex, name: &Name, report: &mut Report) -> Option<u32> {
        let labels = &self.at(state).labels;
        labels.find(name, report).or_else(|| {
            let remedy = "declare it in the state that is to run it";
            report.unknown("E0106", "label", name, labels.all(), remedy)
        })
    }

    pub fn destination(
        &self,
        written: &chart::Destination,
        report: &mut Report,
    ) -> Option<Destination> {
        let state = self.state(&written.state, report)?;
        let label = match &written.label {
            Some(label) => Some(self.label(state, label, report)?),
            None => None,
        };
        Some(Destination { state, label })
    }

    /// The states whose names may come before a dot.
    pub fn states_with_data(&self) -> impl Iterator<Item = Candidate<'c>> {
        let states = self.states[1..].iter().map(|state| state.written);
        states.filter(|state| !state.variables.is_empty()).map(|state| (&state.name).into())
    }

    /// The variable that a bare name means in the code of `state`.
    pub fn visible_variable(&self, state: StateIndex, name: &str) -> Option<u32> {
        self.lineage(state).find_map(|state| self.at(state).variables.get(name))
    }
}
