//! Warns of events, externs and variables that no code mentions.
//!
//! Any mention is a use: the host may send an event that is only handled, and read a variable that
//! is only written.

use std::collections::HashSet;

use super::Analysis;
use super::effects::Effects;
use super::walk::{self, Node};
use crate::check::report::{Report, Site};
use crate::diagnostic::Problem;
use crate::source::Span;
use crate::typed::{ExprKind, Place, State, StmtKind, Trigger};

#[derive(Default)]
struct Mentions {
    events: HashSet<u32>,
    externs: HashSet<usize>,
    /// With their machines.
    variables: HashSet<(usize, u32)>,
}

impl Mentions {
    fn add_state(&mut self, state: &State) {
        for transition in &state.transitions {
            if let Trigger::On(events) = &transition.trigger {
                self.events.extend(events);
            }
        }
        self.events.extend(state.observers.iter().flat_map(|observer| &observer.events));
        self.events.extend(state.defers.iter().map(|defer| defer.event));
    }

    fn add_node(&mut self, node: Node, own_machine: Option<usize>) {
        self.externs.extend(node.called_extern());
        self.events.extend(match node.statement() {
            Some(
                StmtKind::Raise(message)
                | StmtKind::Broadcast(message)
                | StmtKind::Send { message, .. },
            ) => Some(message.event),
            Some(StmtKind::WaitFor { event, .. } | StmtKind::Cancel(event)) => Some(*event),
            _ => None,
        });
        self.variables.extend(match node.place() {
            Some(&Place::Variable(variable)) => own_machine.map(|machine| (machine, variable)),
            Some(&Place::Member { machine, variable, .. }) => Some((machine as usize, variable)),
            _ => None,
        });
        if let Some(ExprKind::Spawn { machine, arguments }) = node.expression() {
            self.variables.extend(arguments.iter().map(|argument| (*machine as usize, argument.0)));
        }
    }
}

impl<'c> Analysis<'_, 'c> {
    pub(super) fn unused(&self, effects: &[Effects], report: &mut Report<'c>) {
        let module = self.module;
        // A file of nothing but declarations is there to be imported.
        if self.scope.skeletons.iter().all(|it| it.standing.is_trial) {
            return;
        }
        let mut mentions = Mentions::default();
        module
            .machines
            .iter()
            .flat_map(|machine| &machine.states)
            .for_each(|state| mentions.add_state(state));
        for code in &self.code {
            let machine = code.owner.map(|(machine, _)| machine);
            walk::nodes(&code.body.block).for_each(|node| mentions.add_node(node, machine));
        }

        report.site = Site::default();
        if !effects.iter().any(|effects| effects.any(Effects::CLOSURE)) {
            for name in self.scope.chart.events.iter().map(|event| &event.name) {
                // Once it is in the set, another declaration of the same event is not warned of.
                if self
                    .scope
                    .event_names
                    .get(&name.text)
                    .is_some_and(|event| mentions.events.insert(event))
                {
                    self.warn_unused("W0103", "event", &name.text, name.span, report);
                }
            }
        }
        for (index, declared) in module.externs.iter().enumerate() {
            if !declared.closure && !mentions.externs.contains(&index) {
                self.warn_unused("W0105", "extern", &declared.name, declared.span, report);
            }
        }
        // A base or a template may have a variable that only an heir or a user mentions.
        let declaration = |&(machine, variable): &(usize, u32)| {
            Some(&self.scope.skeletons[machine].variables.get(variable as usize)?.written.name)
        };
        let mentioned = mentions.variables.iter().filter_map(declaration);
        let mentioned = HashSet::<_>::from_iter(mentioned.map(|name| (name.span, &name.text)));
        for (machine, skeleton) in self.scope.skeletons.iter().enumerate() {
            for variable in &skeleton.variables {
                let name = &variable.written.name;
                let is_read = |name: &String| **name == *variable.written.name.text;
                let exempt = variable.parameter
                    || variable.passing.is_some()
                    || variable.is_public()
                    || self.scope.chart.host_variables.iter().any(is_read)
                    || effects[machine].any(Effects::CLOSURE);
                if !exempt && !mentioned.contains(&(name.span, &name.text)) {
                    report.site = skeleton.site(variable.owner);
                    self.warn_unused("W0104", "variable", &name.text, name.span, report);
                }
            }
        }
    }

    fn warn_unused(
        &self,
        code: &'static str,
        what: &str,
        name: &str,
        span: Span,
        report: &mut Report,
    ) {
        if self.scope.is_in_a_root_file(span) && !name.starts_with('_') {
            let problem = Problem::warning(code, span, format!("{what} `{name}` is never used"));
            report
                .add(problem.help("remove it; if only the host uses it, start its name with `_`"));
        }
    }
}
