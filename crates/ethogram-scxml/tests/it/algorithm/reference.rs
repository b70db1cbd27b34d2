//! The algorithm of the SCXML recommendation's appendix D, function for function, over sets.
//!
//! It departs from the letter only for a transition to a history from inside that history's parent,
//! where the letter enters states that it never left and drops the default's content. Here the
//! history itself sets the transition's domain, and the content follows the transition's own.

use std::collections::{BTreeSet, HashMap, VecDeque};

use super::chart::{Action, Chart, Condition, FUEL, Kind, Transition};

/// Well below the steps after which the engine faults.
const MICROSTEPS_IN_A_TICK: usize = 200;

#[derive(Default)]
struct Entry {
    states: BTreeSet<usize>,
    by_default: BTreeSet<usize>,
    /// From a state to its history whose default is taken.
    default_histories: HashMap<usize, usize>,
}

struct Interpreter<'a> {
    chart: &'a Chart,
    configuration: BTreeSet<usize>,
    history: HashMap<usize, Vec<usize>>,
    internal: VecDeque<String>,
    external: VecDeque<&'a str>,
    delayed: Vec<(usize, &'a str)>,
    x: f64,
    fuel: f64,
    now: usize,
    microsteps: usize,
    running: bool,
    trace: Vec<String>,
}

/// As [`crate::rig::trace`] writes it, unless the chart does not settle.
pub fn trace<'a>(chart: &'a Chart, events: &[&'a str]) -> Option<String> {
    let (configuration, history, internal, external, delayed, trace) = Default::default();
    let mut it = Interpreter {
        chart,
        configuration,
        history,
        internal,
        external,
        delayed,
        trace,
        x: 1.0,
        fuel: FUEL,
        now: 0,
        microsteps: 0,
        running: true,
    };
    let mut entry = Entry::default();
    it.add_targets(&it.initial_targets(0), 0, &mut entry);
    it.enter_states(&entry);
    it.main_event_loop()?;
    for event in events {
        it.trace.push("|".into());
        (it.now, it.microsteps) = (it.now + 1, 0);
        it.external.push_back(event);
        it.external.extend(it.delayed.iter().filter(|due| due.0 == it.now).map(|due| due.1));
        if it.running {
            it.main_event_loop()?;
        }
    }
    Some(it.trace.join(" "))
}

fn matches(descriptor: &str, event: &str) -> bool {
    let wanted: Vec<_> = descriptor.split('.').filter(|&it| it != "*" && !it.is_empty()).collect();
    Vec::from_iter(event.split('.')).starts_with(&wanted)
}

impl<'a> Interpreter<'a> {
    /// Runs until both queues are empty.
    fn main_event_loop(&mut self) -> Option<()> {
        while self.running {
            let mut enabled = self.select(None);
            if enabled.is_empty() {
                let event = self
                    .internal
                    .pop_front()
                    .or_else(|| self.external.pop_front().map(String::from));
                let Some(event) = event else { return Some(()) };
                enabled = self.select(Some(&event));
            }
            self.microstep(&enabled);
            (self.microsteps < MICROSTEPS_IN_A_TICK).then_some(())?;
        }
        // `exitInterpreter`. Only a top-level final state is active, and the agent stays in it.
        self.execute(&self.chart.0[*self.configuration.first()?].on_exit);
        Some(())
    }

    fn select(&self, event: Option<&str>) -> Vec<&'a Transition> {
        let is_enabled = |it: &&Transition| {
            let is_triggered = match event {
                Some(event) => it.descriptors.iter().any(|descriptor| matches(descriptor, event)),
                None => it.descriptors.is_empty(),
            };
            is_triggered && it.condition.as_ref().is_none_or(|condition| self.holds(condition))
        };
        let (chart, mut enabled) = (self.chart, Vec::<&Transition>::new());
        for &state in self.configuration.iter().filter(|&&it| chart.children(it).is_empty()) {
            let lineage = [state].into_iter().chain(chart.ancestors(state));
            let found = lineage.flat_map(|it| &chart.0[it].transitions).find(is_enabled);
            let is_new = |found: &&Transition| enabled.iter().all(|&it| !std::ptr::eq(it, *found));
            enabled.extend(found.filter(is_new));
        }
        self.remove_conflicting(enabled)
    }

    fn remove_conflicting(&self, enabled: Vec<&'a Transition>) -> Vec<&'a Transition> {
        let mut filtered = Vec::<&Transition>::new();
        for new in enabled {
            let conflicts =
                |old: &&Transition| !self.exit_set(new).is_disjoint(&self.exit_set(old));
            let mut rivals = filtered.iter().copied().filter(conflicts);
            if rivals.all(|old| self.chart.is_descendant(new.source, old.source)) {
                filtered.retain(|old| !conflicts(old));
                filtered.push(new);
            }
        }
        filtered
    }

    fn domain(&self, transition: &Transition) -> Option<usize> {
        let (chart, source) = (self.chart, transition.source);
        transition.targets.first()?;
        let own = transition.internal.then_some(source);
        own.into_iter().chain(chart.ancestors(source)).find(|&outer| {
            chart.is_compound(outer)
                && transition.targets.iter().all(|&it| chart.is_descendant(it, outer))
        })
    }

    fn exit_set(&self, transition: &Transition) -> BTreeSet<usize> {
        let domain = self.domain(transition);
        let is_left = |&state: &usize| domain.is_some_and(|it| self.chart.is_descendant(state, it));
        self.configuration.iter().copied().filter(is_left).collect()
    }

    fn microstep(&mut self, enabled: &[&'a Transition]) {
        self.microsteps += 1;
        self.exit_states(&enabled.iter().flat_map(|it| self.exit_set(it)).collect());
        let mut entry = Entry::default();
        for transition in enabled {
            self.execute(&transition.actions);
            let Some(domain) = self.domain(transition) else { continue };
            self.add_targets(&transition.targets, domain, &mut entry);
            if let Some(&history) = entry.default_histories.get(&domain) {
                self.execute_default(history);
            }
        }
        self.enter_states(&entry);
    }

    fn exit_states(&mut self, states: &BTreeSet<usize>) {
        let chart = self.chart;
        for &state in states {
            for history in chart.members(state).filter(|&it| chart.is_history(it)) {
                let is_kept = |&it: &usize| match chart.0[history].kind {
                    Kind::Deep => chart.children(it).is_empty() && chart.is_descendant(it, state),
                    _ => chart.0[it].parent == Some(state),
                };
                self.history
                    .insert(history, self.configuration.iter().copied().filter(is_kept).collect());
            }
        }
        for &state in states.iter().rev() {
            self.trace.push(format!("-{}", chart.0[state].id));
            self.execute(&chart.0[state].on_exit);
            self.configuration.remove(&state);
        }
    }

    fn initial_targets(&self, state: usize) -> Vec<usize> {
        let declared = self.chart.0[state].initial.as_ref();
        declared.map_or_else(|| vec![self.chart.children(state)[0]], |it| it.targets.clone())
    }

    fn add_targets(&self, targets: &[usize], outer: usize, entry: &mut Entry) {
        targets.iter().for_each(|&target| self.add_descendants(target, entry));
        for &target in targets {
            for ancestor in self.chart.ancestors(target).take_while(|&it| it != outer) {
                entry.states.insert(ancestor);
                self.add_regions(ancestor, entry);
            }
        }
    }

    fn add_descendants(&self, state: usize, entry: &mut Entry) {
        if self.chart.is_history(state) {
            let parent = self.chart.0[state].parent.unwrap();
            let targets = self.history.get(&state).cloned().unwrap_or_else(|| {
                entry.default_histories.insert(parent, state);
                self.initial_targets(state)
            });
            return self.add_targets(&targets, parent, entry);
        }
        entry.states.insert(state);
        if self.chart.is_compound(state) {
            entry.by_default.insert(state);
            self.add_targets(&self.initial_targets(state), state, entry);
        }
        self.add_regions(state, entry);
    }

    fn add_regions(&self, state: usize, entry: &mut Entry) {
        if self.chart.0[state].kind == Kind::Parallel {
            for region in self.chart.children(state) {
                if !entry.states.iter().any(|&it| self.chart.is_descendant(it, region)) {
                    self.add_descendants(region, entry);
                }
            }
        }
    }

    fn enter_states(&mut self, entry: &Entry) {
        let states = &self.chart.0;
        for &state in &entry.states {
            self.configuration.insert(state);
            self.trace.push(format!("+{}", states[state].id));
            self.execute(&states[state].on_entry);
            if entry.by_default.contains(&state) {
                self.execute_default(state);
            }
            if let Some(&history) = entry.default_histories.get(&state) {
                self.execute_default(history);
            }
            let parent = states[state].parent.filter(|_| states[state].kind == Kind::Final);
            let Some(parent) = parent else { continue };
            let Some(outer) = states[parent].parent else {
                self.running = false;
                continue;
            };
            self.internal.push_back(format!("done.state.{}", states[parent].id));
            if states[outer].kind == Kind::Parallel && self.is_in_final_state(outer) {
                self.internal.push_back(format!("done.state.{}", states[outer].id));
            }
        }
    }

    fn is_in_final_state(&self, state: usize) -> bool {
        let mut children = self.chart.children(state).into_iter();
        match self.chart.0[state].kind {
            Kind::Parallel => children.all(|region| self.is_in_final_state(region)),
            _ => children
                .any(|it| self.chart.0[it].kind == Kind::Final && self.configuration.contains(&it)),
        }
    }

    fn holds(&self, condition: &Condition) -> bool {
        match condition {
            Condition::In(state) => self.configuration.contains(state),
            Condition::HasFuel => self.fuel > 0.0,
            Condition::HalfAbove(bound) => self.x / 2.0 > f64::from(*bound),
            Condition::Not(inner) => !self.holds(inner),
            Condition::Both(both) => both.iter().all(|it| self.holds(it)),
        }
    }

    fn execute_default(&mut self, state: usize) {
        self.chart.0[state].initial.iter().for_each(|default| self.execute(&default.actions));
    }

    fn execute(&mut self, actions: &'a [Action]) {
        for action in actions {
            match action {
                Action::Log(label) => self.trace.push(format!("'{label}: {}'", self.x)),
                Action::Raise(event) => self.internal.push_back(event.to_string()),
                Action::Send(event, 0) => self.external.push_back(event),
                Action::Send(event, delay) => self.delayed.push((self.now + delay, event)),
                Action::Stir(term) => self.x = (self.x * 3.0 + f64::from(*term)) % 7.0,
                Action::Burn => self.fuel -= 1.0,
                Action::If(branches) => {
                    let taken =
                        branches.iter().find(|it| it.0.as_ref().is_none_or(|it| self.holds(it)));
                    taken.into_iter().for_each(|branch| self.execute(&branch.1));
                }
            }
        }
    }
}
