//! Matches a saved outline with a machine as it is now. This is done once for all of its agents.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use super::model::{self, Choose, Home, Outline, Role, Timer, TimerTrigger, Unnamed};
use super::outline::{Description, live_locals};
use super::{damaged, item};
use crate::chart::DEFAULT_LABEL;
use crate::error::Error;
use crate::program::{Definition, Local, SiteKind};
use crate::typed::{ROOT, StateIndex};
use crate::value::{Symbol, SymbolMap};

/// The first five lists are by position in the saved outline, and have `None` for what is lost.
pub(super) struct Mapping<'a> {
    pub states: Vec<Option<StateIndex>>,
    /// A variable whose type has changed is lost too.
    pub variables: Vec<Option<u32>>,
    /// The transition of each.
    pub timers: Vec<Option<u32>>,
    /// The first counter of each.
    pub chooses: Vec<Option<u32>>,
    pub waits: Vec<Option<Place<'a>>>,

    /// The saved variables that have no successor of any type.
    pub removed_variables: Vec<u32>,
    /// The `after` transitions that match no saved one.
    pub new_timers: HashSet<u32>,
    /// The states that have gained a default label.
    pub new_labels: HashSet<StateIndex>,
    /// The states that go on, by their saved names.
    pub successors: SymbolMap<StateIndex>,
    /// Those of the saved machine's name and group.
    pub saved_symbols: (Symbol, Symbol),
    pub saved: &'a Outline,
    pub now: &'a Outline,
    pub definition: &'a Definition,
}

/// Where a saved thread stands in a label whose shape is unchanged.
pub(super) struct Place<'a> {
    pub site: u32,
    /// The site of the `all` or `race` that this is in a branch of.
    pub fork: Option<u32>,
    /// Each live local, with its position among the saved ones.
    pub locals: Vec<(&'a Local, usize)>,
}

impl<'a> Mapping<'a> {
    pub fn new(
        saved: &'a Outline,
        definition: &'a Definition,
        description: &'a Description,
    ) -> Result<Self, Error> {
        let Description { outline: now, timers, counters } = description;
        let states = states(saved, now, definition)?;
        let pairs = saved.states.iter().zip(&states).skip(1);
        let mut mapping = Self {
            successors: pairs.filter_map(|(it, &now)| Some((Symbol::of(&it.name), now?))).collect(),
            saved_symbols: (Symbol::of(&saved.name), Symbol::of(&saved.group)),
            states,
            variables: Vec::new(),
            timers: Vec::new(),
            chooses: Vec::new(),
            waits: Vec::new(),
            removed_variables: Vec::new(),
            new_timers: HashSet::new(),
            new_labels: HashSet::new(),
            saved,
            now,
            definition,
        };
        mapping.match_variables()?;
        mapping.match_timers(timers);
        mapping.match_chooses(counters);
        mapping.match_labels()?;
        Ok(mapping)
    }

    /// For a reference that needs no check, since a bad one only matches nothing.
    fn successor(&self, state: u32) -> Option<u32> {
        self.states.get(state as usize).copied().flatten().map(u32::from)
    }

    fn match_variables(&mut self) -> Result<(), Error> {
        let (saved, now) = (&self.saved.variables, &self.now.variables);
        saved.iter().try_for_each(|it| item(&self.states, it.state, "state").map(drop))?;
        let written = now.iter().zip(&self.definition.typed().variables);
        let found = by_name(
            saved.iter().map(|it| (self.successor(it.state), &*it.name)),
            written.map(|(it, written)| {
                let was = written.was.iter().map(|was| (Some(it.state), &**was));
                ((Some(it.state), &*it.name), was)
            }),
        );
        self.removed_variables =
            (0..).zip(&found).filter(|(_, it)| it.is_none()).map(|it| it.0).collect();
        let same_type = |(found, saved): (Option<usize>, &model::Variable)| {
            found.filter(|&it| now[it].ty == saved.ty).map(|it| it as u32)
        };
        self.variables = found.into_iter().zip(saved).map(same_type).collect();
        Ok(())
    }

    fn match_timers(&mut self, transitions: &[u32]) {
        let translated = self.saved.timers.iter().map(|&Unnamed { key: ref it, wording }| {
            let targets = it.targets.iter().map(|&it| self.successor(it)).collect::<Option<_>>()?;
            let key = Timer { state: self.successor(it.state)?, trigger: it.trigger, targets };
            Some(Unnamed { key, wording })
        });
        self.timers = by_likeness(translated, &self.now.timers, transitions);
        let afters = self
            .now
            .timers
            .iter()
            .zip(transitions)
            .filter(|it| it.0.key.trigger == TimerTrigger::After);
        self.new_timers = afters.map(|(_, &transition)| transition).collect();
        self.timers.iter().flatten().for_each(|matched| _ = self.new_timers.remove(matched));
    }

    fn match_chooses(&mut self, counters: &[u32]) {
        let translated = self.saved.chooses.iter().map(|&Unnamed { key: ref it, wording }| {
            let home = match &it.home {
                Home::State(state) => Home::State(self.successor(*state)?),
                Home::Label(state, name) => Home::Label(self.successor(*state)?, name.clone()),
                Home::Function(_) => it.home.clone(),
            };
            Some(Unnamed { key: Choose { home, arms: it.arms }, wording })
        });
        self.chooses = by_likeness(translated, &self.now.chooses, counters);
    }

    fn match_labels(&mut self) -> Result<(), Error> {
        let has_default = |it: &model::State| it.labels.iter().any(|it| &*it.name == DEFAULT_LABEL);
        let pairs = self
            .saved
            .states
            .iter()
            .zip(&self.states)
            .filter_map(|(saved, &now)| Some((saved, now?)));
        let gained = pairs.filter(|&(saved, now)| {
            !has_default(saved) && has_default(&self.now.states[usize::from(now)])
        });
        self.new_labels = gained.map(|(_, now)| now).collect();
        for wait in &self.saved.waits {
            let label =
                item(&item(&self.saved.states, wait.state, "state")?.labels, wait.label, "label")?;
            self.waits.push(self.place(wait, label));
        }
        Ok(())
    }

    /// The label of a state that has the name of a saved one.
    pub fn label(&self, state: StateIndex, saved: &model::Label) -> Option<u32> {
        let labels = &self.now.states[usize::from(state)].labels;
        labels.iter().position(|it| it.name == saved.name).map(|at| at as u32)
    }

    fn place(&self, wait: &model::Wait, saved: &model::Label) -> Option<Place<'a>> {
        let (program, state) = (self.definition.program(), self.states[wait.state as usize]?);
        let label = self.label(state, saved)? as usize;
        if self.now.states[usize::from(state)].labels[label].shape != saved.shape {
            return None;
        }
        let sites = program.state(state).labels[label].sites.clone();
        let index = sites.clone().nth(wait.place as usize)?;
        let site = program.site(index);
        let fork = (sites.start..index).rev().find(|&earlier| {
            matches!(&program.site(earlier).kind,
                SiteKind::All { threads, .. } | SiteKind::Race { threads, .. } if threads.contains(&site.thread))
        });

        // The sorts are stable, so locals of one name are paired in order of declaration.
        let (mut live, mut names) =
            (live_locals(program, site), Vec::from_iter(wait.locals.iter().zip(0..)));
        live.sort_by_key(|local| &local.name);
        names.sort_by_key(|&(name, _)| name);
        let agree = live.iter().map(|local| &local.name).eq(names.iter().map(|&(name, _)| name));
        let locals =
            live.into_iter().zip(names.into_iter().map(|(_, position)| position)).collect();
        agree.then_some(Place { site: index, fork, locals })
    }
}

fn states(
    saved: &Outline,
    now: &Outline,
    definition: &Definition,
) -> Result<Vec<Option<StateIndex>>, Error> {
    let (_, saved) = saved.states.split_first().ok_or_else(|| damaged("a machine is empty"))?;
    let written = definition.typed().states[1..].iter();
    let found = by_name(
        saved.iter().map(|it| &*it.name),
        written.map(|it| (&*it.name, it.was.iter().map(|was| &**was))),
    );
    let is_history = |state: &model::State| state.role == Role::History;
    let states = found.into_iter().zip(saved).map(|(found, saved)| {
        let index = found? + 1;
        (is_history(saved) == is_history(&now.states[index])).then_some(index as StateIndex)
    });
    Ok([Some(ROOT)].into_iter().chain(states).collect())
}

/// For each saved name, which of the present things it has become. Each of those has a name, and
/// the names that it `was`.
///
/// A thing whose own name is not in the save takes an earlier one, even from a thing that has that
/// name now. That one is then a newcomer, unless it has an earlier name in turn.
fn by_name<K: Copy + Eq + Hash>(
    saved: impl Iterator<Item = K>,
    present: impl Iterator<Item = (K, impl Iterator<Item = K>)>,
) -> Vec<Option<usize>> {
    let mut found = Vec::new();
    let mut unclaimed = HashMap::new();
    for (position, name) in saved.enumerate() {
        unclaimed.entry(name).or_insert(position);
        found.push(None);
    }
    let (mut earlier_names, mut seeking) = (Vec::new(), VecDeque::new());
    for (index, (name, was)) in present.enumerate() {
        earlier_names.push(was);
        match unclaimed.get(&name) {
            Some(&position) => found[position] = Some(index),
            None => seeking.push_back(index),
        }
    }
    while let Some(index) = seeking.pop_front() {
        if let Some(position) = earlier_names[index].find_map(|was| unclaimed.remove(&was)) {
            seeking.extend(found[position].replace(index));
        }
    }
    found
}

/// For each saved thing that has no name, what `values` has for the present one that it has become.
///
/// Those that read the same are paired first, so that adding or removing one leaves its neighbours
/// alone. The rest have been edited, and need only the same key.
fn by_likeness<K: Eq + Hash>(
    saved: impl Iterator<Item = Option<Unnamed<K>>>,
    present: &[Unnamed<K>],
    values: &[u32],
) -> Vec<Option<u32>> {
    let saved: Vec<_> = saved.collect();
    let present = present.iter().zip(values.iter().copied());
    let unedited = in_order(saved.iter().map(Option::as_ref), present.clone());
    let claimed: HashSet<_> = unedited.iter().flatten().collect();
    let seeking = saved.iter().zip(&unedited);
    let edited = in_order(
        seeking.map(|(it, found)| it.as_ref().filter(|_| found.is_none()).map(|it| &it.key)),
        present.filter(|(_, value)| !claimed.contains(value)).map(|(it, value)| (&it.key, value)),
    );
    unedited.iter().zip(edited).map(|(unedited, edited)| unedited.or(edited)).collect()
}

/// Pairs the first saved key with the first present one that is equal to it, and so on.
fn in_order<K: Eq + Hash>(
    saved: impl Iterator<Item = Option<K>>,
    present: impl Iterator<Item = (K, u32)>,
) -> Vec<Option<u32>> {
    let mut unclaimed = HashMap::<K, VecDeque<u32>>::new();
    for (key, value) in present {
        unclaimed.entry(key).or_default().push_back(value);
    }
    saved.map(|key| unclaimed.get_mut(&key?)?.pop_front()).collect()
}
