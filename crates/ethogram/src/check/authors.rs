//! What the names of states and variables mean in a machine that has copies of other code.
//!
//! A name means what it does where it is written. Its span tells where that is, so a template sees
//! nothing of the machine that uses it, and a base nothing that an heir adds.

use std::borrow::Cow;

use super::index::Candidate;
use super::report::Report;
use super::skeleton::Skeleton;
use crate::chart::{Modifier, Name, Passing};
use crate::source::Span;
use crate::typed::{Inheritance, ROOT, StateIndex};

/// Whose text something is in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Author {
    /// The machine is generation 0, its base is 1, and so on.
    Machine { generation: usize },
    /// The template that this state uses.
    Template(StateIndex),
}

impl<'c> Skeleton<'c> {
    /// The author of something in `state`. No template uses itself, so the nearest use is the one.
    pub fn author(&self, state: StateIndex, span: Span) -> Author {
        if !self.standing.has_copies {
            return Author::Machine { generation: 0 };
        }
        let is_in_template = |&state: &StateIndex| {
            self.at(state).uses.as_ref().is_some_and(|it| it.template.text.contains(span))
        };
        self.lineage(state).find(is_in_template).map(Author::Template).unwrap_or_else(|| {
            let base = self.bases().position(|it| it.text.is_some_and(|it| it.contains(span)));
            Author::Machine { generation: base.map_or(0, |base| base + 1) }
        })
    }

    fn author_of_state(&self, state: StateIndex) -> Author {
        self.author(self.at(state).parent, self.at(state).written.name.span)
    }

    pub fn inheritance(&self, state: StateIndex) -> Inheritance {
        match (self.at(state).written.modifier, self.author_of_state(state)) {
            (Some(Modifier::Override), _) => Inheritance::Overridden,
            (Some(Modifier::Extend), _) => Inheritance::Extended,
            (None, Author::Machine { generation: 0 }) => Inheritance::Own,
            (None, Author::Machine { .. }) => Inheritance::Inherited,
            (None, Author::Template(user)) => match self.author_of_state(user) {
                Author::Machine { generation: 0 } => Inheritance::Own,
                Author::Machine { .. } => Inheritance::Inherited,
                Author::Template(_) => self.inheritance(user),
            },
        }
    }

    /// The variable that a bare name means in the code of `state`.
    pub fn visible_variable(&self, state: StateIndex, name: &Name) -> Option<(u32, &'c Name)> {
        let author = self.author(state, name.span);
        for state in self.lineage(state) {
            let found = self.at(state).variables.get(&name.text);
            if let Some(variable) = found.filter(|&it| self.sees(author, name.span, it)) {
                return Some((variable, &self.variables[variable as usize].written.name));
            }
            if author == Author::Template(state) {
                return self.at(state).uses.as_ref()?.variables.entry(&name.text);
            }
        }
        None
    }

    /// All that [`visible_variable`](Self::visible_variable) would find in the place of `name`.
    pub fn visible_variables(
        &self,
        state: StateIndex,
        span: Span,
    ) -> impl Iterator<Item = Candidate<'c>> {
        let declared = self.lineage(state).flat_map(|state| self.at(state).variables.all());
        let uses = self.lineage(state).flat_map(|state| &self.at(state).uses);
        declared.chain(uses.flat_map(|it| it.variables.all())).filter(move |candidate| {
            !self.standing.has_copies
                || self
                    .visible_variable(state, &Name { text: candidate.text.into(), span })
                    .is_some()
        })
    }

    /// Code that adds to a use sees the template's variables, but not its parameters. The use's
    /// arguments see neither, so that `damage: damage` passes the user's.
    fn sees(&self, reader: Author, at: Span, variable: u32) -> bool {
        let variable = &self.variables[variable as usize];
        match (reader, self.author(variable.owner, variable.written.name.span)) {
            (Author::Machine { generation: reader }, Author::Machine { generation }) => {
                reader <= generation
            }
            (Author::Template(_), Author::Machine { .. }) => false,
            (Author::Template(reader), Author::Template(user)) if reader >= user => reader == user,
            (_, Author::Template(user)) => {
                let uses = self.at(user).written.uses.as_ref();
                variable.passing.is_none() && !uses.is_some_and(|it| it.span.contains(at))
            }
        }
    }

    /// The state that a name means in the code of `from`.
    pub fn visible_state(&self, from: StateIndex, name: &Name) -> Option<StateIndex> {
        let full: Cow<str> = match self.author(from, name.span) {
            Author::Machine { .. } => (*name.text).into(),
            Author::Template(user) => {
                let uses = self.at(user).uses.as_ref()?;
                let inner = format!("{}.{}", self.name(user), name.text);
                match uses.states.get(&name.text) {
                    Some(state) => return Some(state),
                    None if self.state_names.get(&inner).is_some() => inner.into(),
                    None => return (name.text == uses.template.body.name.text).then_some(user),
                }
            }
        };
        self.state_names.get(&full)
    }

    /// What the code at `span` calls a state, if it can name that one at all.
    pub fn name_for(&self, from: StateIndex, span: Span, state: StateIndex) -> Option<&'c str> {
        match self.author(from, span) {
            _ if state == ROOT => None,
            Author::Machine { .. } => Some(self.name(state)),
            Author::Template(user) => {
                self.name(state).strip_prefix(self.name(user))?.strip_prefix('.')
            }
        }
    }

    pub fn visible_states(
        &self,
        from: StateIndex,
        span: Span,
    ) -> impl Iterator<Item = Candidate<'c>> {
        self.indices().filter_map(move |state| {
            let (text, declared) =
                (self.name_for(from, span, state)?, &self.at(state).written.name);
            Some(Candidate { text, declared: Some(declared.span) })
        })
    }

    /// Finds a state other than the machine, for the code of `from`.
    pub fn state(&self, from: StateIndex, name: &Name, report: &mut Report) -> Option<StateIndex> {
        if let Some(state) = self.visible_state(from, name) {
            self.refer_to_state(from, name, state, report);
            return Some(state);
        }
        let remedy = match self.author(from, name.span) {
            Author::Template(_) => {
                "a template knows only its own states; take another as a parameter: `then: state`"
            }
            _ if &*name.text == self.name(ROOT) => {
                let message =
                    format!("`{}` is the machine itself, not one of its states", name.text);
                return report.refuse("E0105", name.span, message, "name a state inside it");
            }
            _ if name
                .text
                .rsplit_once('.')
                .is_some_and(|it| self.state_names.get(it.1).is_some()) =>
            {
                "a state's name is unique in its machine; write it without its parents"
            }
            _ if self.standing.has_copies => {
                "declare it in the machine; a template's state has its use's name first, as in `Jab.WindUp`"
            }
            _ => "declare it in the machine",
        };
        report.unknown("E0105", "state", name, self.visible_states(from, name.span), remedy)
    }

    /// Tells the index. In `Jab.WindUp`, each part refers to its own declaration.
    pub fn refer_to_state(
        &self,
        from: StateIndex,
        used: &Name,
        mut state: StateIndex,
        report: &mut Report,
    ) {
        if let Author::Template(user) = self.author(from, used.span)
            && let Some(uses) = &self.at(user).uses
        {
            let parameters = uses.template.parameters.iter().filter(|it| it.0 == Passing::State);
            let mut names = parameters.map(|it| &it.1.name).chain([&uses.template.body.name]);
            if let Some(declared) = names.find(|it| it.text == used.text) {
                return report.refer(used, declared);
            }
        }
        let mut used = used.clone();
        while let Some(rest) =
            report.refer_to_last_part(&used, &self.at(state).written.name, &self.chart.sources)
            && let Author::Template(user) = self.author_of_state(state)
        {
            (used.span, state) = (rest, user);
        }
    }
}
