//! Matches what has a name in a machine: its states, their labels, and its variables.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;
use std::sync::Arc;

use crate::error::Error;
use crate::program::Definition;
use crate::save::describe::{Aliases, Named, role, short_name};
use crate::save::model::{Description, Role};
use crate::save::{damaged, item};
use crate::typed::{ROOT, StateIndex, Variable};

/// Each list is by position in the saved description, and has `None` for what is gone.
pub(in crate::save) struct Names {
    pub states: Vec<Option<StateIndex>>,
    /// For each state.
    pub labels: Vec<Vec<Option<u32>>>,
    /// Whatever their types.
    pub variables: Vec<Option<u32>>,
}

impl Names {
    /// Adds to `aliases` the saved name of each thing that goes on.
    pub fn new(
        saved: &Description,
        definition: &Definition,
        aliases: &mut Aliases,
    ) -> Result<Self, Error> {
        let (states, present) = (states(saved, definition)?, &definition.typed().states);
        let mut labels = Vec::new();
        for (saved, &state) in saved.states.iter().zip(&states) {
            let written = state.iter().flat_map(|&state| &present[usize::from(state)].labels);
            let found = by_name(&saved.labels, written.map(|it| (&it.name, &it.was)));
            if let Some(state) = state {
                aliases.insert(Named::State(state), saved.name.clone());
                alias(aliases, &found, &saved.labels, |label| Named::Label(state, label));
            }
            labels.push(found);
        }
        let variables = variables(saved, &states, definition)?;
        let full_names = saved.variables.iter().map(|it| match it.state {
            0 => it.name.clone(),
            state => format!("{}.{}", saved.states[state as usize].name, it.name).into(),
        });
        alias(aliases, &variables, &Vec::from_iter(full_names), Named::Variable);
        Ok(Self { states, labels, variables })
    }

    /// For a reference that needs no check, since a bad one only matches nothing.
    pub fn state(&self, saved: u32) -> Option<StateIndex> {
        *self.states.get(saved as usize)?
    }
}

fn states(saved: &Description, definition: &Definition) -> Result<Vec<Option<StateIndex>>, Error> {
    let (_, saved) = saved.states.split_first().ok_or_else(|| damaged("a machine is empty"))?;
    let written = &definition.typed().states[1..];
    let found =
        by_name(saved.iter().map(|it| &it.name), written.iter().map(|it| (&it.name, &it.was)));
    let states = found.into_iter().zip(saved).map(|(found, saved)| {
        let is_history = role(written[found? as usize].kind) == Role::History;
        (is_history == (saved.role == Role::History)).then_some(found? as StateIndex + 1)
    });
    Ok([Some(ROOT)].into_iter().chain(states).collect())
}

/// A variable is known by the position of its state in the save, and its own name.
fn variables(
    saved: &Description,
    states: &[Option<StateIndex>],
    definition: &Definition,
) -> Result<Vec<Option<u32>>, Error> {
    saved.variables.iter().try_for_each(|it| item(states, it.state, "state").map(drop))?;
    let machine = definition.typed();
    let earlier: HashMap<_, _> =
        states.iter().zip(0..).filter_map(|(&now, saved)| Some((now?, saved))).collect();
    // A path may name its state as it is now, or as it was. The latter wins, and so goes in last.
    let mut owners: HashMap<&str, u32> =
        machine.states[0].was.iter().map(|it| (&**it, 0)).collect();
    for (state, index) in machine.states.iter().zip(0..=StateIndex::MAX) {
        owners.extend(earlier.get(&index).map(|&saved| (&*state.name, saved)));
    }
    owners.extend(saved.states.iter().map(|it| &*it.name).zip(0..));

    let of_the_machine = machine.variables.iter().filter(|it| it.owner == ROOT);
    let of_the_machine: HashSet<_> = of_the_machine.map(|it| &*it.name).collect();
    fn keys<'a>(
        variable: &'a Variable,
        own: Option<u32>,
        owners: &HashMap<&str, u32>,
        of_the_machine: &HashSet<&str>,
    ) -> Vec<(Option<u32>, &'a str)> {
        let meanings = |was: &'a Arc<str>| {
            let path = was.rsplit_once('.').map(|(owner, name)| (owners.get(owner).copied(), name));
            let outer = (!of_the_machine.contains(&**was)).then_some((Some(0), &**was));
            [Some((own, &**was)), path, outer].into_iter().flatten()
        };
        variable.was.iter().flat_map(meanings).collect()
    }
    let present = machine.variables.iter().map(|it| {
        let own = earlier.get(&it.owner).copied();
        ((own, short_name(machine, it)), keys(it, own, &owners, &of_the_machine))
    });
    Ok(by_name(saved.variables.iter().map(|it| (Some(it.state), &*it.name)), present))
}

/// Notes the saved names of the things that were `found`.
pub(super) fn alias<'a>(
    aliases: &mut Aliases,
    found: &[Option<u32>],
    saved: impl IntoIterator<Item = &'a Arc<str>>,
    named: impl Fn(u32) -> Named,
) {
    let pairs = found.iter().zip(saved);
    aliases.extend(pairs.filter_map(|(&found, name)| Some((named(found?), name.clone()))));
}

/// For each saved name, which of the present things it has become. Each of those has a name, and
/// the names that it `was`.
///
/// A thing whose own name is not in the save takes an earlier one, even from a thing that has that
/// name now. That one is then a newcomer, unless it has an earlier name in turn.
pub(in crate::save) fn by_name<K: Copy + Eq + Hash>(
    saved: impl IntoIterator<Item = K>,
    present: impl IntoIterator<Item = (K, impl IntoIterator<Item = K>)>,
) -> Vec<Option<u32>> {
    let mut found = Vec::new();
    let mut unclaimed = HashMap::new();
    for (position, name) in saved.into_iter().enumerate() {
        unclaimed.entry(name).or_insert(position);
        found.push(None);
    }
    let (mut earlier_names, mut seeking) = (Vec::new(), VecDeque::new());
    for (index, (name, was)) in (0..).zip(present) {
        earlier_names.push(was.into_iter());
        match unclaimed.get(&name) {
            Some(&position) => found[position] = Some(index),
            None => seeking.push_back(index),
        }
    }
    while let Some(index) = seeking.pop_front() {
        if let Some(position) = earlier_names[index as usize].find_map(|it| unclaimed.remove(&it)) {
            seeking.extend(found[position].replace(index));
        }
    }
    found
}
