//! Makes a legal chart from a list of choices. Zero is always the simplest choice, so a failing
//! list shrinks to a small chart.

use super::chart::{Action, Chart, Condition, Kind, State, Transition};

const EVENTS: [&str; 8] = ["t", "t", "t.a", "t.a.b", "tb", "after", "START", "FINISHED"];
const DESCRIPTORS: [&str; 10] =
    ["t", "t", "t.*", "t.a", "t.a.", "after", "START", "FINISHED", "*", "done.state"];

/// Ids that `.fsm` could mistake for something else.
const IDS: [&str; 14] = [
    "pop", "restart", "push", "a.1", "if", "all", "x", "FINISHED", "at", "in", "狐-1", "return",
    "log", "{}",
];

struct Generator<'a> {
    choices: std::slice::Iter<'a, u8>,
    chart: Chart,
    logs: usize,
}

/// A chart, and the events to send it.
pub fn case(choices: &[u8]) -> (Chart, Vec<&'static str>) {
    let mut generator = Generator { choices: choices.iter(), chart: Chart::default(), logs: 0 };
    let events = (0..20).map(|_| generator.pick(&EVENTS)).collect();
    generator.state(None, Kind::State, 0);
    (0..generator.chart.0.len()).for_each(|state| generator.behaviour(state));
    (generator.chart, events)
}

impl Generator<'_> {
    fn below(&mut self, bound: usize) -> usize {
        usize::from(self.choices.next().copied().unwrap_or(0)) * bound / 256
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == odds - 1
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn state(&mut self, parent: Option<usize>, kind: Kind, depth: usize) {
        let index = self.chart.0.len();
        let odd = self.pick(&IDS);
        let is_odd = self.one_in(4) && self.chart.0.iter().all(|state| state.id != odd);
        let id = if is_odd { odd.into() } else { format!("s{index}") };
        self.chart.0.push(State { id, kind, parent, ..State::default() });
        let children = match kind {
            Kind::State if depth == 0 => 1 + self.below(2),
            Kind::State if depth < 5 && index < 18 => self.pick(&[0, 0, 1, 2, 2, 3]),
            Kind::Parallel => 2 + self.below(2),
            _ => 0,
        };
        for _ in 0..if depth > 0 && children > 0 { self.pick(&[0, 0, 1, 1, 2]) } else { 0 } {
            let kind = self.pick(&[Kind::Shallow, Kind::Deep]);
            self.state(Some(index), kind, depth + 1);
        }
        for child in 0..children {
            let may_end = kind == Kind::State && (depth > 0 || child > 0 && self.one_in(3));
            let kind = match self.below(4) {
                2 if depth < 4 && self.chart.0.len() < 14 => Kind::Parallel,
                3 if may_end => Kind::Final,
                _ => Kind::State,
            };
            self.state(Some(index), kind, depth + 1);
        }
    }

    fn behaviour(&mut self, index: usize) {
        let (kind, parent) = (self.chart.0[index].kind, self.chart.0[index].parent);
        let is_history = self.chart.is_history(index);
        if is_history || self.chart.is_compound(index) && self.one_in(2) {
            let outer = parent.filter(|_| is_history).unwrap_or(index);
            let mut inside = self.inside(outer);
            inside.retain(|&it| {
                !is_history || !self.chart.is_history(it) || self.chart.0[it].parent != parent
            });
            let targets = self.targets(&inside);
            let actions = if index > 0 && self.one_in(2) { vec![self.log()] } else { Vec::new() };
            self.chart.0[index].initial =
                Some(Transition { targets, actions, ..Transition::default() });
        }
        if index == 0 || is_history {
            return;
        }
        (self.chart.0[index].on_entry, self.chart.0[index].on_exit) =
            (self.actions(0), self.actions(0));
        for _ in 0..if kind == Kind::Final { 0 } else { self.below(4) } {
            let transition = self.transition(index);
            self.chart.0[index].transitions.push(transition);
        }
    }

    fn inside(&self, outer: usize) -> Vec<usize> {
        (0..self.chart.0.len()).filter(|&it| self.chart.is_descendant(it, outer)).collect()
    }

    /// Some of `candidates` that can be active together.
    fn targets(&mut self, candidates: &[usize]) -> Vec<usize> {
        let mut targets = vec![self.pick(candidates)];
        for _ in 0..self.below(4) {
            let (other, chart) = (self.pick(candidates), &self.chart);
            let claim =
                |it: usize| chart.0[it].parent.filter(|_| chart.is_history(it)).unwrap_or(it);
            let are_apart = |a: usize, b: usize| {
                let around = chart.ancestors(a).find(|&it| chart.is_descendant(b, it)).unwrap();
                let overlap = a == b || chart.is_descendant(a, b) || chart.is_descendant(b, a);
                !overlap && chart.0[around].kind == Kind::Parallel
            };
            if targets.iter().all(|&target| are_apart(claim(target), claim(other))) {
                targets.push(other);
            }
        }
        targets
    }

    fn transition(&mut self, source: usize) -> Transition {
        let near = self.pick(&[source, self.chart.0[source].parent.unwrap(), 0]);
        let candidates = self.inside(if self.chart.children(near).is_empty() { 0 } else { near });
        let mut transition = Transition {
            source,
            descriptors: (0..self.pick(&[1, 1, 1, 1, 2, 0])).map(|_| self.descriptor()).collect(),
            condition: self.one_in(4).then(|| self.condition()),
            internal: self.one_in(3),
            targets: if self.one_in(6) { Vec::new() } else { self.targets(&candidates) },
            actions: self.actions(0),
        };
        let may_loop = |it: &String| it == "*" || it.starts_with("done");
        if transition.descriptors.is_empty() || transition.descriptors.iter().any(may_loop) {
            let both = [Condition::HasFuel, transition.condition.unwrap_or(Condition::HasFuel)];
            transition.condition = Some(Condition::Both(both.into()));
            transition.actions.push(Action::Burn);
        }
        transition
    }

    fn descriptor(&mut self) -> String {
        let state = self.below(self.chart.0.len());
        match self.one_in(6) {
            true => format!("done.state.{}", self.chart.0[state].id),
            false => self.pick(&DESCRIPTORS).into(),
        }
    }

    fn condition(&mut self) -> Condition {
        match self.below(4) {
            0 => Condition::HalfAbove(self.pick(&[0, 1, 2])),
            3 => Condition::Not(self.condition().into()),
            _ => Condition::In(1 + self.below(self.chart.0.len() - 1)),
        }
    }

    fn log(&mut self) -> Action {
        self.logs += 1;
        Action::Log(self.logs.to_string())
    }

    fn actions(&mut self, depth: usize) -> Vec<Action> {
        (0..self.pick(&[0, 0, 1, 1, 2])).map(|_| self.action(depth)).collect()
    }

    fn action(&mut self, depth: usize) -> Action {
        let burning =
            |action| Action::If(vec![(Some(Condition::HasFuel), vec![Action::Burn, action])]);
        match self.below(8) {
            3 | 4 => Action::Stir(self.pick(&[0, 1, 2, 3])),
            5 => burning(Action::Raise(self.pick(&EVENTS))),
            6 => burning(Action::Send(self.pick(&EVENTS), self.below(4))),
            7 if depth < 2 => {
                let conditions = [Some(self.condition()), Some(self.condition()), None];
                Action::If(conditions.map(|it| (it, self.actions(depth + 1))).into())
            }
            _ => self.log(),
        }
    }
}
