//! A machine's tree of states as a list, with the names that it declares.
//!
//! Parents come before children, so the descendants of a state are the range that follows it.

use std::collections::HashMap;
use std::iter::successors;

use super::expand::Standing;
use super::index::Candidate;
use super::report::{Copies, Report, Site};
use super::scope::Names;
use super::uses::Use;
use crate::chart::{self, Chart, Name, Passing, StateKind};
use crate::typed::{Destination, ROOT, StateIndex};
use crate::value::Type;

pub(super) struct Skeleton<'c> {
    pub chart: &'c Chart,
    pub written: &'c chart::Machine,
    pub standing: &'c Standing,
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
    pub uses: Option<Use<'c>>,
}

#[derive(Clone, Copy)]
pub(super) struct Variable<'c> {
    pub written: &'c chart::Variable,
    /// What gives its initial value: the same, unless that is overridden.
    pub latest: &'c chart::Variable,
    pub owner: StateIndex,
    /// Whether it is a parameter of the machine.
    pub parameter: bool,
    /// How it is passed, if it is a parameter of a template.
    pub passing: Option<Passing>,
    pub ty: Option<Type>,
}

impl Variable<'_> {
    pub fn is_public(&self) -> bool {
        self.written.public || self.latest.public
    }

    pub fn is_fixed(&self) -> bool {
        self.parameter || self.passing == Some(Passing::Value)
    }
}

/// Each template, by its name.
pub(super) type Templates<'c> = HashMap<&'c str, &'c chart::Template>;

impl<'c> Skeleton<'c> {
    pub fn new(
        chart: &'c Chart,
        (written, standing): (&'c chart::Machine, &'c Standing),
        templates: &Templates<'c>,
        report: &mut Report<'c>,
    ) -> Self {
        let mut skeleton = Self {
            chart,
            written,
            standing,
            states: Vec::new(),
            state_names: Names::default(),
            variables: Vec::new(),
            data_owners: HashMap::new(),
            required: Vec::new(),
            functions: Names::default(),
        };
        skeleton.add(&written.root, ROOT, templates, report);
        skeleton.bind_uses(report);
        let required = |(index, it): (u32, &Variable)| {
            (it.parameter && it.latest.value.is_none()).then_some(index)
        };
        skeleton.required = (0..).zip(&skeleton.variables).filter_map(required).collect();
        skeleton
    }

    fn add(
        &mut self,
        written: &'c chart::State,
        parent: StateIndex,
        templates: &Templates<'c>,
        report: &mut Report<'c>,
    ) {
        let index = self.states.len() as StateIndex;
        if index != ROOT {
            report.site = self.site(parent);
            self.state_names.declare("state", &written.name, index, report);
            if !written.kind.is_history() {
                self.states[usize::from(parent)].children.push(index);
            }
        }
        let (variables, labels) = Default::default();
        let template = written.uses.as_ref().map(|uses| templates[&*uses.template.text]);
        let uses = template.map(|template| Use {
            template,
            variables: Names::default(),
            states: Names::default(),
        });
        self.states.push(State {
            written,
            parent,
            end: 0,
            children: Vec::new(),
            variables,
            labels,
            uses,
        });
        report.site = self.site(index);

        self.add_variables(index, template, report);
        let state = &mut self.states[usize::from(index)];
        for (label, written) in (0..).zip(&written.labels) {
            state.labels.declare("label", &written.name, label, report);
        }
        for child in &written.children {
            self.add(child, index, templates, report);
        }
        self.states[usize::from(index)].end = self.states.len() as u32;
    }

    fn add_variables(
        &mut self,
        owner: StateIndex,
        template: Option<&chart::Template>,
        report: &mut Report,
    ) {
        let state = &mut self.states[usize::from(owner)];
        let parameters = if owner == ROOT { &self.written.parameters[..] } else { &[] };
        // The parameters of a template that are data come first, in their order.
        let mut passed = template.into_iter().flat_map(|it| &it.parameters);
        for (position, written) in parameters.iter().chain(&state.written.variables).enumerate() {
            if let Some(original) = written.modifier.and(state.variables.get(&written.name.text)) {
                self.variables[original as usize].latest = written;
                continue;
            }
            let passing = passed.find(|it| it.1.name.span == written.name.span).map(|it| it.0);
            let (variable, parameter) = (self.variables.len() as u32, position < parameters.len());
            state.variables.declare("variable", &written.name, variable, report);
            self.data_owners.entry(&written.name.text).or_insert(owner);
            self.variables.push(Variable {
                written,
                latest: written,
                owner,
                parameter,
                passing,
                ty: None,
            });
        }
    }

    /// Nearest first.
    pub fn bases(&self) -> impl Iterator<Item = &'c chart::Machine> {
        self.standing.bases.iter().map(|&base| &self.chart.machines[base])
    }

    pub fn at_mut(&mut self, state: StateIndex) -> &mut State<'c> {
        &mut self.states[usize::from(state)]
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
        let copies = self.written.text.filter(|_| self.standing.has_copies).map(|text| {
            let uses = self.lineage(state).flat_map(|state| &self.at(state).written.uses);
            let cause = uses.map(|it| &it.template).find(|it| text.contains(it.span));
            Copies { text, cause: cause.or(self.written.base.as_ref()) }
        });
        Site {
            machine: Some(self.name(ROOT)),
            // The first state of a trial stands for the template itself.
            state: (state > StateIndex::from(self.standing.is_trial)).then(|| self.name(state)),
            is_template: self.standing.is_trial,
            is_muted: self.standing.is_broken,
            copies,
        }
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

    /// Finds all of the states, or reports each that is unknown.
    pub fn states(
        &self,
        from: StateIndex,
        names: &[Name],
        report: &mut Report,
    ) -> Option<Vec<StateIndex>> {
        let states: Vec<_> =
            names.iter().filter_map(|name| self.state(from, name, report)).collect();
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
        from: StateIndex,
        written: &chart::Destination,
        report: &mut Report,
    ) -> Option<Destination> {
        let state = self.state(from, &written.state, report)?;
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
}
