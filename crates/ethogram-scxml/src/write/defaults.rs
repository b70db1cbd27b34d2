//! The executable content of `<initial>` and of a history's default.
//!
//! It runs after the parent's `<onentry>`, and only if that default is what picked the child. An
//! `enter` hook cannot ask how its state was entered, so whatever aims past a default leaves a flag
//! in that state's data. A chart with no such content gets no flags.

use ethogram::{StateKind, quote_name};

use super::{Line, Writer};
use crate::document::{Document, ROOT, StateIndex};
use crate::problem::Offset;

/// The state is about to be entered on the way to a target inside it.
const BYPASSED: &str = "skips_initial";
/// The state is about to be entered on the way to a history. Holds that history's number, from 1.
const RECALLED: &str = "enters_history";
/// The state has been left, so its histories remember.
const REMEMBERS: &str = "has_history";
/// A deep history is picking all that is entered inside the state.
const RESTORING: &str = "restores_history";

/// No datum may have these names.
pub(super) const FLAGS: [&str; 4] = [BYPASSED, RECALLED, REMEMBERS, RESTORING];

/// All by state.
pub(super) struct Defaults {
    /// Whether to take its default runs any code: its own content, or that of a flag further in.
    matters: Vec<bool>,
    /// Whether it has a deep history that can bypass a default that matters.
    restores: Vec<bool>,
}

impl Defaults {
    pub fn new(document: &Document) -> Self {
        let count = document.states.len();
        let mut this = Self { matters: vec![false; count], restores: vec![false; count] };
        let mut matters_inside = vec![false; count];
        for index in (0..count).rev().filter(|&index| !document.is_history(index)) {
            let state = &document.states[index];
            for &history in &state.histories {
                let restores = matters_inside[index]
                    && document.states[history].kind == StateKind::DeepHistory;
                this.restores[index] |= restores;
                this.matters[history] = restores || this.runs_code(document, history, index);
            }
            this.matters[index] = this.runs_code(document, index, index);
            if let Some(parent) = state.parent {
                matters_inside[parent] |= matters_inside[index] || this.matters[index];
            }
        }
        this
    }

    fn runs_code(&self, document: &Document, state: StateIndex, around: StateIndex) -> bool {
        let passes_a_flag = |&target: &StateIndex| {
            let mut passed = document.ancestors(target).take_while(|&it| it > around);
            passed.any(|it| self.matters[it]) || document.is_history(target) && self.matters[target]
        };
        !document.states[state].initial.actions.is_empty()
            || default_targets(document, state).iter().any(passes_a_flag)
    }
}

/// A history with no default of its own has its parent's, unless that leads back to a history.
fn default_targets(document: &Document, index: StateIndex) -> &[StateIndex] {
    let state = &document.states[index];
    match state.parent.filter(|_| document.is_history(index) && state.initial.targets.is_empty()) {
        None => &state.initial.targets,
        Some(parent) => match &document.states[parent].initial.targets[..] {
            &[only]
                if document.is_history(only) && document.states[only].parent == Some(parent) =>
            {
                &[]
            }
            inherited => inherited,
        },
    }
}

impl Writer<'_, '_> {
    fn flag(&self, state: StateIndex, flag: &str) -> String {
        format!("{}.{flag}", self.document.name(state))
    }

    fn histories_that_matter(&self, state: StateIndex) -> Vec<StateIndex> {
        let histories = self.document.states[state].histories.iter().copied();
        histories.filter(|&history| self.defaults.matters[history]).collect()
    }

    fn history_function(&self, history: StateIndex) -> String {
        quote_name(&format!("enter {}", self.document.states[history].id))
    }

    /// The declarations of a state's flags.
    pub(super) fn flags(&mut self, state: StateIndex) -> Vec<Line> {
        let has_history = !self.histories_that_matter(state).is_empty();
        let flags = [
            (BYPASSED, "false", state != ROOT && self.defaults.matters[state]),
            (RECALLED, "0", has_history),
            (REMEMBERS, "false", has_history),
            (RESTORING, "false", self.defaults.restores[state]),
        ];
        let (at, needed) =
            (self.document.states[state].at, flags.into_iter().filter(|flag| flag.2));
        needed.map(|(flag, zero, _)| self.line(at, format!("var {flag} = {zero}"))).collect()
    }

    /// Sets the flags of the states that are entered between `around`, which stays, and `targets`.
    pub(super) fn aim(
        &mut self,
        at: Offset,
        targets: &[StateIndex],
        around: StateIndex,
    ) -> Vec<Line> {
        let (document, mut lines, mut passed) = (self.document, Vec::new(), Vec::new());
        for &target in targets.iter().filter(|&&target| document.holds(around, &[target])) {
            passed.extend(document.ancestors(target).take_while(|&it| it != around));
            let parent = document.states[target].parent.unwrap_or(ROOT);
            if let Ok(index) = document.states[parent].histories.binary_search(&target)
                && self.defaults.matters[target]
            {
                let text = match parent == around {
                    true => format!("{}()", self.history_function(target)),
                    false => format!("{} = {}", self.flag(parent, RECALLED), index + 1),
                };
                lines.push(self.line(at, text));
            }
        }
        passed.retain(|&state| self.defaults.matters[state]);
        passed.sort_unstable();
        passed.dedup();
        for state in passed {
            lines.push(self.line(at, format!("{} = true", self.flag(state, BYPASSED))));
        }
        lines
    }

    fn take_default(&mut self, state: StateIndex, around: StateIndex) -> Vec<Line> {
        let initial = &self.document.states[state].initial;
        let mut targets = default_targets(self.document, state).to_vec();
        // The library refuses a history that leads to another of the same state.
        targets.retain(|it| {
            state == around || self.document.states[around].histories.binary_search(it).is_err()
        });
        let mut lines = self.actions(&initial.actions);
        lines.extend(self.aim(initial.at, &targets, around));
        lines
    }

    /// What a state does after its own `<onentry>`.
    pub(super) fn default_entry(&mut self, state: StateIndex) -> Vec<Line> {
        let (at, mut lines) = (self.document.states[state].at, Vec::new());
        if state == ROOT {
            return self.take_default(ROOT, ROOT);
        }
        if self.defaults.matters[state] {
            let restorers = self.document.ancestors(state).filter(|&it| self.defaults.restores[it]);
            let mut flags = vec![self.flag(state, BYPASSED)];
            flags.extend(restorers.map(|it| self.flag(it, RESTORING)));
            let body = self.take_default(state, state);
            lines = self.branches(vec![(at, Some(format!("!{}", flags.join(" && !"))), body)]);
            lines.push(self.line(at, format!("{} = false", flags[0])));
        }
        let (flag, before) = (self.flag(state, RECALLED), lines.len());
        for (number, &history) in (1..).zip(&self.document.states[state].histories) {
            if self.defaults.matters[history] && !self.is_full() {
                let call = self.history_function(history);
                lines.push(self.line(at, format!("if {flag} == {number} {{ {call}() }}")));
            }
        }
        if lines.len() > before {
            lines.push(self.line(at, format!("{flag} = 0")));
        }
        lines
    }

    pub(super) fn note_exit(&mut self, state: StateIndex) -> Option<Line> {
        self.histories_that_matter(state).first()?;
        Some(self.line(
            self.document.states[state].at,
            format!("{} = true", self.flag(state, REMEMBERS)),
        ))
    }

    /// The machine's own part: what each history does when it is the target.
    pub(super) fn history_functions(&mut self) -> Vec<Line> {
        let mut lines = Vec::new();
        for (parent, state) in self.document.states.iter().enumerate() {
            let (at, restoring) = (state.at, self.flag(parent, RESTORING));
            for history in self.histories_that_matter(parent) {
                if self.is_full() {
                    return lines;
                }
                let is_new = format!("!{}", self.flag(parent, REMEMBERS));
                let mut arms = vec![(at, Some(is_new), self.take_default(history, parent))];
                if self.defaults.restores[parent]
                    && self.document.states[history].kind == StateKind::DeepHistory
                {
                    arms.push((at, None, vec![self.line(at, format!("{restoring} = true"))]));
                }
                let body = self.branches(arms);
                lines.extend(self.block(
                    at,
                    &format!("fn {}()", self.history_function(history)),
                    body,
                ));
            }
            // No hook knows that it is the last of a change, but this is the next step after it.
            if self.defaults.restores[parent] {
                lines.push(
                    self.line(
                        at,
                        format!("urgent always if {restoring} {{ {restoring} = false }}"),
                    ),
                );
            }
        }
        lines
    }
}
