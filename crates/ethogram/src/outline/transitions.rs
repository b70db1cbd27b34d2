//! The ways out of a state: those that it declares, and those that its code asks for.

use std::collections::HashSet;
use std::fmt;

use super::StateOutline;
use crate::chart::DEFAULT_LABEL;
use crate::check::nodes;
use crate::source::{Place, Span};
use crate::trace::Operation;
use crate::typed::{self, Body, StateIndex, StmtKind, Target, Trigger};

/// A declared transition, or a `goto`, `push`, `queue push`, `pop` or `clear stack` in a state's
/// code or in a function that it calls. What a Rust closure asks for cannot be seen.
#[derive(Clone)]
pub struct TransitionOutline<'a> {
    source: StateOutline<'a>,
    span: Span,
    trigger: String,
    operation: Option<Operation>,
    targets: &'a [StateIndex],
    restarts: bool,
    is_statement: bool,
}

impl<'a> StateOutline<'a> {
    /// Those that it declares, in source order, and then those of its code.
    pub fn transitions(&self) -> impl Iterator<Item = TransitionOutline<'a>> + use<'a> {
        let state = self.state();
        let mut found: Vec<_> = state.transitions.iter().map(|it| self.declared(it)).collect();
        let hooks = [("enter", &state.enter), ("update", &state.update), ("resume", &state.resume)];
        let mut code: Vec<(String, &Body)> =
            hooks.iter().filter_map(|&(name, body)| Some((name.into(), body.as_ref()?))).collect();
        code.extend(state.labels.iter().map(|label| match &*label.name {
            DEFAULT_LABEL => (DEFAULT_LABEL.into(), &label.body),
            name => (format!("label {name}"), &label.body),
        }));
        code.extend(
            state
                .observers
                .iter()
                .map(|it| (format!("observe {}", self.events(&it.events)), &it.body)),
        );
        let actions = found.iter().zip(&state.transitions);
        code.extend(
            actions.filter_map(|(found, it)| Some((found.trigger.clone(), it.action.as_ref()?))),
        );
        for (trigger, body) in code {
            found.extend(self.statements(&trigger, body));
        }
        found.into_iter()
    }

    fn declared(&self, transition: &'a typed::Transition) -> TransitionOutline<'a> {
        let (operation, targets) = match &transition.target {
            None => (None, &[][..]),
            Some(Target::States { states, .. }) => (Some(Operation::Goto), &states[..]),
            Some(Target::Push(to)) => (Some(Operation::Push), std::slice::from_ref(&to.state)),
            Some(Target::Pop) => (Some(Operation::Pop), &[][..]),
        };
        TransitionOutline {
            source: *self,
            span: transition.span,
            trigger: self.trigger(transition),
            operation,
            targets,
            restarts: matches!(transition.target, Some(Target::States { restart: true, .. })),
            is_statement: false,
        }
    }

    fn trigger(&self, transition: &typed::Transition) -> String {
        #[cfg(feature = "lang")]
        if let Some(header) = self.module.sources.excerpt(transition.span) {
            return crate::lang::trigger_of(header);
        }
        let urgent = if transition.urgent { "urgent " } else { "" };
        let guard = if transition.guard.is_some() { " if .." } else { "" };
        match &transition.trigger {
            Trigger::On(events) => format!("{urgent}on {}{guard}", self.events(events)),
            Trigger::When(None) => format!("{urgent}when .."),
            Trigger::When(Some(_)) => format!("{urgent}when .. for .."),
            Trigger::After(_) => format!("{urgent}after ..{guard}"),
            Trigger::Always => format!("{urgent}always{guard}"),
        }
    }

    fn events(&self, events: &[u32]) -> String {
        Vec::from_iter(events.iter().map(|&it| &*self.module.events[it as usize].name)).join(", ")
    }

    fn statements(&self, trigger: &str, body: &'a Body) -> Vec<TransitionOutline<'a>> {
        let (mut found, mut bodies, mut called) = (Vec::new(), vec![body], HashSet::new());
        while let Some(body) = bodies.pop() {
            for node in nodes(&body.block) {
                let callee = node.callee().filter(|&function| called.insert(function));
                bodies.extend(callee.map(|function| &self.module.functions[function].body));
                let (operation, to) = match node.statement() {
                    Some(StmtKind::Goto(to)) => (Operation::Goto, Some(to)),
                    Some(StmtKind::Push(to) | StmtKind::QueuePush(to)) => {
                        (Operation::Push, Some(to))
                    }
                    Some(StmtKind::Pop) => (Operation::Pop, None),
                    Some(StmtKind::ClearStack) => (Operation::ClearStack, None),
                    _ => continue,
                };
                found.push(TransitionOutline {
                    source: *self,
                    span: node.span(),
                    trigger: trigger.into(),
                    operation: Some(operation),
                    targets: to.map_or(&[], |to| std::slice::from_ref(&to.state)),
                    restarts: false,
                    is_statement: true,
                });
            }
        }
        found
    }
}

impl<'a> TransitionOutline<'a> {
    /// What sets it off, on one line, as in `on hit(damage) if damage > 5`. For a statement, the
    /// code that it is in, as in `update` or `label lunge`. The builder's expressions read `..`.
    ///
    /// ```
    /// let gate = ethogram::Machine::<()>::builder("Gate")
    ///     .state("Locked", |s| s.on("coin", "Open"))
    ///     .state("Open", |s| s.after(std::time::Duration::from_secs(5), "Locked"))
    ///     .build()?;
    /// let transitions = gate.outline().children().flat_map(|state| state.transitions());
    /// let triggers: Vec<_> = transitions.map(|it| it.trigger().to_owned()).collect();
    /// assert_eq!(triggers, ["on coin", "after .."]);
    /// # Ok::<(), ethogram::Error>(())
    /// ```
    pub fn trigger(&self) -> &str {
        &self.trigger
    }

    /// What it does to the states. One with no target does nothing to them.
    pub fn operation(&self) -> Option<Operation> {
        self.operation
    }

    /// The states that it names.
    pub fn targets(&self) -> impl Iterator<Item = StateOutline<'a>> + use<'a> {
        let source = self.source;
        self.targets.iter().map(move |&index| source.at(index))
    }

    /// Whether it says `restart`, in which case any further targets are inside the first.
    pub fn restarts(&self) -> bool {
        self.restarts
    }

    /// Whether it is a statement, and not a declared transition.
    pub fn is_statement(&self) -> bool {
        self.is_statement
    }

    /// Where it is written.
    pub fn place(&self) -> Place<'a> {
        self.source.module.sources.place(self.span)
    }

    /// The template or base in whose text it is, unless that is its machine's own.
    pub fn copied_from(&self) -> Option<&'a str> {
        self.source.author_of(self.span)
    }

    /// The statement, or the transition without its action, if that was written in a text.
    pub fn source(&self) -> Option<&'a str> {
        self.source.module.sources.excerpt(self.span)
    }
}

impl fmt::Debug for TransitionOutline<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TransitionOutline")
            .field(&self.trigger)
            .field(&Vec::from_iter(self.targets()))
            .finish()
    }
}
