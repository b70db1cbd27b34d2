//! Expands each template once, and copies it into each state that uses it.

use std::iter::once;

use super::{CYCLE, Expander, Piece, Size, descendants};
use crate::chart::{Machine, Name, Passing, State, StateKind, Template, Use, Variable};
use crate::check::graph;
use crate::check::report::shorten;
use crate::check::scope::Names;

impl<'c> Expander<'_, 'c> {
    /// Takes them in the order in which they use each other.
    pub(super) fn templates(&mut self) -> Option<()> {
        let templates = &self.chart.templates;
        for (index, template) in templates.iter().enumerate() {
            self.template_names.declare("template", &template.body.name, index, self.report);
        }
        let used = |template: &Template| {
            let uses = descendants(&template.body).flat_map(|state| &state.uses);
            Vec::from_iter(uses.filter_map(|it| self.template_names.get(&it.template.text)))
        };
        let sorted = graph::sort(&Vec::from_iter(templates.iter().map(used)));
        for cycle in sorted.cycles {
            let steps = cycle.describe(|index| &templates[index].body.name.text);
            let (span, help) =
                (templates[cycle.first()].body.name.span, "to repeat, use a transition");
            self.report.error(CYCLE, span, format!("a template uses itself: {steps}"), help);
        }
        for index in sorted.order {
            let Template { body, text, parameters } = &templates[index];
            self.begin(&body.name, *text, true);
            let mut names = Names::default();
            for (passing, Variable { name, .. }) in parameters {
                // The others are data of the trial, and are declared there.
                match passing {
                    Passing::State => names.declare("parameter", name, (), self.report),
                    _ => _ = names.replace(&name.text, Some(((), name))),
                }
            }
            let expanded = self.state(body, 0)?;
            self.templates[index] = Some(self.finish(expanded));
        }
        Some(())
    }

    /// A machine whose first state uses the template, and gives it no arguments. Its other states
    /// have the names that `state` parameters then lead to.
    pub(super) fn trial(&mut self, index: usize) -> Option<Piece<Machine>> {
        let Template { body: State { name, .. }, parameters, text } = &self.chart.templates[index];
        self.begin(name, *text, true);
        let uses =
            Use { template: name.clone(), arguments: Vec::new(), span: name.span, is_whole: true };
        let mut state = State::new(name.clone(), StateKind::Normal);
        self.copy(index, &uses, &mut state, 1)?;
        state.uses = Some(Box::new(uses));

        let mut machine = Machine { text: Some(*text), ..Machine::new(name.clone()) };
        let targets = parameters
            .iter()
            .filter(|it| it.0 == Passing::State)
            .map(|(_, parameter)| State::new(inside(name, &parameter.name), StateKind::Normal));
        machine.root.children = once(state).chain(targets).collect();
        self.standing.is_trial = true;
        self.standing.is_broken |= self.template_names.get(&name.text) != Some(index);
        Some(self.finish(machine))
    }

    /// Gives an empty state the members of the template that it uses.
    pub(super) fn apply(&mut self, uses: &'c Use, state: &mut State, depth: usize) -> Option<()> {
        let name = &uses.template;
        let found = self.template_names.find(name, self.report).or_else(|| {
            let remedy = "declare it, or import the file that does";
            self.report.unknown("E0115", "template", name, self.template_names.all(), remedy)
        });
        // One that is part of a cycle has not been expanded.
        let Some(index) = found.filter(|&index| self.templates[index].is_some()) else {
            self.give_up();
            return Some(());
        };
        match uses.is_whole {
            true => self.match_arguments(&self.chart.templates[index], uses),
            false => self.give_up(),
        }
        state.uses = Some(Box::new(uses.clone()));
        self.copy(index, uses, state, depth)
    }

    fn match_arguments(&mut self, template: &'c Template, uses: &'c Use) {
        let (mut parameters, mut given) = (Names::default(), Names::default());
        for (_, Variable { name, .. }) in &template.parameters {
            parameters.replace(&name.text, Some(((), name)));
        }
        let failures = self.report.failures();
        for (name, _) in &uses.arguments {
            given.declare("argument", name, (), self.report);
            parameters.find(name, self.report).or_else(|| {
                let remedy = "remove it, or declare it in the template's brackets";
                self.report.unknown("E0210", "parameter", name, parameters.all(), remedy)
            });
        }
        let mut required = template.parameters.iter().filter(|it| it.1.value.is_none());
        if self.report.failures() == failures
            && let Some((_, missing)) = required.find(|it| given.get(&it.1.name.text).is_none())
        {
            let (missing, template) = (shorten(&missing.name.text), &uses.template);
            let message = format!("parameter `{missing}` of `{}` needs a value", template.text);
            let help = format!("add `{missing}: ..`, or give it a default");
            self.report.error("E0210", template.span, message, help);
        }
    }

    fn copy(&mut self, index: usize, uses: &Use, state: &mut State, depth: usize) -> Option<()> {
        let at = uses.template.span;
        self.grow(self.templates[index].as_ref()?.size, depth, at)?;
        let (template, piece) = (&self.chart.templates[index], self.templates[index].as_ref()?);
        self.standing.is_broken |= piece.standing.is_broken;
        self.standing.has_copies = true;

        let State { name, was, kind, uses: kept, .. } = state.clone();
        let outer = Vec::from_iter(once(&name).chain(&was).cloned());
        *state = State { name, was, kind, uses: kept, ..piece.expanded.clone() };
        // A `var` parameter that stands for nothing is the use's own variable.
        let data = template.parameters.iter().filter(|(passing, parameter)| match passing {
            Passing::Value => true,
            Passing::Variable => uses.argument(parameter).is_none(),
            Passing::State => false,
        });
        state.variables.splice(..0, data.map(|(_, parameter)| parameter.clone()));
        self.rename_inside(state, &uses.template, &outer)
    }

    /// Puts the name of a use before those of the states in it. `outer` has that name, and then its
    /// earlier ones, so that renaming either the use or a state of the template loses no save.
    fn rename_inside(&mut self, state: &mut State, template: &Name, outer: &[Name]) -> Option<()> {
        for variable in &mut state.variables {
            for was in std::mem::take(&mut variable.was) {
                let path = match was.text.rsplit_once('.') {
                    None => {
                        variable.was.push(was);
                        continue;
                    }
                    Some((owner, name)) if *owner == *template.text => name,
                    Some(_) => &was.text,
                };
                let path = Name { text: path.into(), span: was.span };
                variable.was.extend(self.names_inside(outer, [&path], template)?);
            }
        }
        for child in &mut state.children {
            let mut names =
                self.names_inside(outer, once(&child.name).chain(&child.was), template)?;
            (child.name, child.was, child.modifier) = (names.remove(0), names, None);
            self.rename_inside(child, template, outer)?;
        }
        Some(())
    }

    /// Each of the outer names before each of the inner ones.
    fn names_inside<'n>(
        &mut self,
        outer: &[Name],
        inner: impl IntoIterator<Item = &'n Name>,
        template: &Name,
    ) -> Option<Vec<Name>> {
        let mut names = Vec::new();
        for inner in inner {
            for outer in outer {
                let bytes = outer.text.len() + inner.text.len();
                self.grow(Size { bytes, ..Size::default() }, 0, template.span)?;
                names.push(inside(outer, inner));
            }
        }
        Some(names)
    }
}

/// `Jab.WindUp`, at the place of `WindUp`.
fn inside(outer: &Name, inner: &Name) -> Name {
    Name { span: inner.span, ..outer.joined(inner) }
}
