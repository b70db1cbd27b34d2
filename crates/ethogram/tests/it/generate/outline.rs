//! The tree of a generated machine's states, which also tells what sets of them are legal.

use super::dice::Dice;
use super::{Edit, Script};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Normal,
    Parallel,
    Final,
    History,
}

#[derive(Debug)]
pub struct State {
    pub name: String,
    pub kind: Kind,
    pub parent: usize,
    /// Whether it has the labels `run` and `other`.
    pub has_labels: bool,
    /// An edit has removed it. It keeps its index, so that the dice still pick the same others.
    pub dropped: bool,
    /// An edit has added it.
    pub added: bool,
}

#[derive(Debug)]
pub struct Outline {
    /// The machine itself is the first.
    pub states: Vec<State>,
}

impl Outline {
    pub(super) fn new(script: &Script, name: &str, width: usize) -> Self {
        let (mut outline, dice) = (Self { states: Vec::new() }, &mut script.dice(name));
        outline.add(dice, 0, Kind::Normal);
        outline.states[0].name = name.to_owned();
        // A flat machine takes other paths through the engine than a statechart does.
        let depth = dice.pick(&[0, 1, 2, 2, 3]);
        (0..dice.within(2..=width)).for_each(|_| outline.grow(dice, 0, depth));
        if dice.percent(15) {
            outline.add(dice, 0, Kind::Final);
        }
        for index in 1..outline.states.len() {
            let State { parent, kind, .. } = outline.states[index];
            let is_spare = outline.children(parent).next() != Some(index) && kind != Kind::History;
            let dropped = is_spare && dice.percent(35) && script.has(Edit::DropStates);
            outline.states[index].dropped = dropped || outline.states[parent].dropped;
        }
        for parent in (0..outline.states.len()).filter(|_| script.has(Edit::AddStates)) {
            if parent == 0 || outline.children(parent).next().is_some() && dice.percent(50) {
                let index = outline.add(dice, parent, Kind::Normal);
                outline.states[index].added = true;
            }
        }
        outline
    }

    fn add(&mut self, dice: &mut Dice, parent: usize, kind: Kind) -> usize {
        let has_labels = dice.percent(55) && matches!(kind, Kind::Normal | Kind::Parallel);
        let name = format!("S{}", self.states.len());
        self.states.push(State { name, kind, parent, has_labels, dropped: false, added: false });
        self.states.len() - 1
    }

    fn grow(&mut self, dice: &mut Dice, parent: usize, depth: usize) {
        let is_leaf = depth == 0 || dice.percent(45);
        let kind = if !is_leaf && dice.percent(35) { Kind::Parallel } else { Kind::Normal };
        let state = self.add(dice, parent, kind);
        if is_leaf {
            return;
        }
        (0..dice.pick(&[2, 2, 3])).for_each(|_| self.grow(dice, state, depth - 1));
        if kind == Kind::Normal && dice.percent(30) {
            self.add(dice, state, Kind::Final);
        }
        if dice.percent(45) {
            self.add(dice, state, Kind::History);
        }
    }

    pub fn name(&self, state: usize) -> &str {
        &self.states[state].name
    }

    /// Those that no edit has dropped, histories included.
    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> + '_ {
        (1..self.states.len())
            .filter(move |&it| self.states[it].parent == parent && !self.states[it].dropped)
    }

    /// Whether exactly these states can be active together. No state at all is an empty stack.
    pub fn is_legal(&self, active: &[&str]) -> bool {
        let is_active = |state: usize| state == 0 || active.contains(&self.name(state));
        let known = (1..self.states.len()).filter(|&it| is_active(it) && !self.states[it].dropped);
        let has_right_children = |state: usize| {
            let real = || self.children(state).filter(|&it| self.states[it].kind != Kind::History);
            let wanted = match self.states[state].kind {
                _ if !is_active(state) || active.is_empty() => 0,
                Kind::Parallel => real().count(),
                _ => real().count().min(1),
            };
            real().filter(|&it| is_active(it)).count() == wanted
                && self.children(state).filter(|&it| is_active(it)).count() == wanted
        };
        known.count() == active.len() && (0..self.states.len()).all(has_right_children)
    }
}
