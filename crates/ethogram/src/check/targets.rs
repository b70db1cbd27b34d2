//! Checks that transitions, `initial` and the defaults of histories lead to a legal set of states.

use super::report::{Report, shorten};
use super::skeleton::Skeleton;
use crate::chart::{self, Name, StateKind};
use crate::typed::{ROOT, StateIndex, Target};

impl<'c> Skeleton<'c> {
    pub(super) fn target(
        &self,
        from: StateIndex,
        written: &chart::Target,
        report: &mut Report,
    ) -> Option<Target> {
        let (names, restart, label) = match written {
            chart::Target::Pop => return Some(Target::Pop),
            chart::Target::Push(to) => return self.destination(from, to, report).map(Target::Push),
            chart::Target::States { states, restart, label } => (states, *restart, label),
        };
        let states = self.states(from, names, report)?;
        let Some(&last) = states.last() else {
            let span = self.written.root.name.span;
            return report.refuse(
                "E0404",
                span,
                "a transition has an empty list of targets",
                "name a state",
            );
        };
        if restart {
            if self.kind(states[0]).is_history() {
                let (message, help) =
                    ("a history cannot be restarted", "write `restart Parent, History`");
                return report.refuse("E0404", names[0].span, message, help);
            }
            self.all_inside(states[0], &states[1..], &names[1..], "E0404", report)?;
        }
        let skipped = usize::from(restart);
        self.together(&states[skipped..], &names[skipped..], report)?;
        let label = match label {
            Some(label) => Some(self.label(last, label, report)?),
            None => None,
        };
        Some(Target::States { states, restart, label })
    }

    /// Where each state starts, and what each history stands for at first.
    pub(super) fn initials(&self, report: &mut Report<'c>) -> Vec<Vec<StateIndex>> {
        let mut initials = Vec::<Vec<_>>::new();
        for state in self.indices() {
            report.site = self.site(state);
            let parent = self.at(state).parent;
            let initial = if !self.at(state).written.initial.is_empty() {
                self.declared_initial(state, report).unwrap_or_default()
            } else if self.kind(state).is_history() {
                let inherited = &initials[usize::from(parent)];
                let circular = inherited.iter().any(|&other| self.is_history_of(parent, other));
                if circular { self.first_child(parent) } else { inherited.clone() }
            } else if self.starts_by_event(state) {
                Vec::new()
            } else {
                self.first_child(state)
            };
            initials.push(initial);
        }
        initials
    }

    fn first_child(&self, state: StateIndex) -> Vec<StateIndex> {
        let first = self.at(state).children.first().copied();
        first.filter(|_| self.kind(state) != StateKind::Parallel).into_iter().collect()
    }

    fn is_history_of(&self, parent: StateIndex, state: StateIndex) -> bool {
        self.kind(state).is_history() && self.at(state).parent == parent
    }

    /// Whether this is a machine with its own `on START -> X`.
    fn starts_by_event(&self, state: StateIndex) -> bool {
        state == ROOT && self.written.root.starts_by_event()
    }

    fn declared_initial(&self, state: StateIndex, report: &mut Report) -> Option<Vec<StateIndex>> {
        let names = &self.at(state).written.initial;
        let mut refuse = |message, help| report.refuse("E0403", names[0].span, message, help);
        if self.starts_by_event(state) {
            return refuse(
                "both `initial` and `on START` say where to start",
                "remove one of them",
            );
        }
        if self.kind(state) == StateKind::Parallel {
            return refuse("a parallel state has no `initial`", "give each region its own");
        }
        let states = self.states(state, names, report)?;
        let is_history = self.kind(state).is_history();
        let outer = if is_history { self.at(state).parent } else { state };
        if is_history && states.iter().any(|&other| self.is_history_of(outer, other)) {
            let message = "the default of a history is a history of the same state";
            return report.refuse("E0403", names[0].span, message, "name an ordinary state");
        }
        self.all_inside(outer, &states, names, "E0403", report)?;
        self.together(&states, names, report)?;
        Some(states)
    }

    fn all_inside(
        &self,
        outer: StateIndex,
        states: &[StateIndex],
        names: &[Name],
        code: &'static str,
        report: &mut Report,
    ) -> Option<()> {
        let outside = |&state: &StateIndex| state == outer || !self.contains(outer, state);
        let Some(name) = states.iter().position(outside).map(|position| &names[position]) else {
            return Some(());
        };
        let outer = shorten(self.name(outer));
        let message = format!("`{}` is not inside `{outer}`", name.text);
        report.refuse(code, name.span, message, format!("name a state inside `{outer}`"))
    }

    /// In source order, any clash between two states shows in a pair of neighbours.
    fn together(&self, states: &[StateIndex], names: &[Name], report: &mut Report) -> Option<()> {
        // A history decides all that is inside its parent.
        let claim =
            |state| if self.kind(state).is_history() { self.at(state).parent } else { state };
        let mut claims: Vec<_> = states.iter().copied().map(claim).zip(names).collect();
        claims.sort_by_key(|claim| claim.0);
        for (&(a, first), &(b, second)) in claims.iter().zip(claims.iter().skip(1)) {
            let (clash, help) = if self.contains(a, b) {
                ("overlap", "name only one of them, or write `restart Outer, Inner`")
            } else if self.kind(self.around(a, b)) != StateKind::Parallel {
                ("cannot be active together", "name one state in each region of a parallel state")
            } else {
                continue;
            };
            let message = format!("`{}` and `{}` {clash}", first.text, second.text);
            return report.refuse("E0404", first.span.max(second.span), message, help);
        }
        Some(())
    }
}
