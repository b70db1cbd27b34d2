//! Matches timers, `when`s that remember, and the counters of `choose`s.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::Saved;
use super::likeness::{Pair, pair};
use super::names::Names;
use crate::error::Error;
use crate::program::Definition;
use crate::save::describe::{Describer, Named, counters, timed_transitions};
use crate::save::item;
use crate::save::model::{Choose, Description, Home, TimerTrigger, Traits};
use crate::save::report::{AdjustmentKind, Note};
use crate::typed::StateIndex;

/// What has become of a saved timer, or of the counters of a saved `choose`.
pub(in crate::save) struct Fate<T> {
    pub now: T,
    /// For the report, if the thing was in use and something of it is lost.
    pub lost: Note,
    /// The same, if the match is not sure.
    pub guess: Option<Note>,
}

pub(in crate::save) struct Timers {
    /// The transition of each saved timer.
    pub saved: Vec<Fate<Option<u32>>>,
    /// The guesses among those, by present state.
    pub guesses: HashMap<StateIndex, Vec<Note>>,
    /// The `after` transitions that match no saved one.
    pub new: HashMap<u32, Note>,
}

/// Pairs the things of each home among themselves. A saved one has no home if that is gone.
fn pair_within<K: Eq + Hash>(
    saved: &[(Option<K>, &Traits)],
    present: &[(K, &Traits)],
) -> Vec<Option<Pair>> {
    let mut homes = HashMap::<&K, [Vec<usize>; 2]>::new();
    for (at, (home, _)) in saved.iter().enumerate() {
        home.iter().for_each(|home| homes.entry(home).or_default()[0].push(at));
    }
    present.iter().enumerate().for_each(|(at, it)| homes.entry(&it.0).or_default()[1].push(at));
    let mut pairs = vec![None; saved.len()];
    for [old, new] in homes.values() {
        let found = pair(
            &Vec::from_iter(old.iter().map(|&at| saved[at].1)),
            &Vec::from_iter(new.iter().map(|&at| present[at].1)),
        );
        for (&at, found) in old.iter().zip(found) {
            pairs[at] = found.map(|it| Pair { now: new[it.now], ..it });
        }
    }
    pairs
}

pub(super) fn timers(
    saved: Saved<'_>,
    names: &Names,
    describer: &Describer<'_>,
) -> Result<Timers, Error> {
    let is_supposed = |at| saved.guesses.is_some_and(|it| it.timers.contains(&at));
    let saved = saved.description;
    let (definition, present) = (describer.definition, describer.timers());
    let transitions = timed_transitions(definition);
    let old = saved
        .timers
        .iter()
        .map(|it| (names.state(it.state).map(|state| (u32::from(state), it.trigger)), &it.traits));
    let new = present.iter().map(|it| ((it.state, it.trigger), &it.traits));
    let pairs = pair_within(&Vec::from_iter(old), &Vec::from_iter(new));

    // Closures all read the same. So one more or fewer of them leaves no telling which it is.
    let mut surplus = HashMap::<_, isize>::new();
    for it in &saved.timers {
        *surplus.entry((names.state(it.state).map(u32::from), &it.traits)).or_default() -= 1;
    }
    present.iter().for_each(|it| *surplus.entry((Some(it.state), &it.traits)).or_default() += 1);
    let written = describer.timed();
    let is_doubtful = |Pair { now, is_guess }: Pair| {
        let (state, traits) = (present[now].state, &present[now].traits);
        is_guess || surplus[&(Some(state), traits)] != 0 && has_closure(definition, written[now].1)
    };

    let name = |state: u32| &definition.typed().states[state as usize].name;
    let mut fates = Vec::new();
    for (at, (timer, &pair)) in saved.timers.iter().zip(&pairs).enumerate() {
        let state = &item(&saved.states, timer.state, "state")?.name;
        let state = names.state(timer.state).map_or(state, |now| name(now.into()));
        let note = |kind| Note::new(kind, (None, state));
        fates.push(Fate {
            now: pair.map(|it| transitions[it.now]),
            lost: note(AdjustmentKind::TimerLost).about(&timer.title),
            guess: pair.filter(|&it| is_supposed(at) || is_doubtful(it)).map(|it| {
                let (was, is) = (&timer.title, &present[it.now].title);
                let guess = match is_supposed(at) {
                    true => format!("an edited timer has become `{is}`"),
                    false => format!("the timer `{was}` has become `{is}`"),
                };
                note(AdjustmentKind::Guessed).about(&guess.into())
            }),
        });
    }
    let taken: HashSet<_> = pairs.iter().flatten().map(|it| it.now).collect();
    let new = present.iter().enumerate();
    let new = new.filter(|(at, it)| it.trigger == TimerTrigger::After && !taken.contains(at));
    let started = new.map(|(at, it)| {
        let note = Note::new(AdjustmentKind::TimerStarted, (None, name(it.state)));
        (transitions[at], note.about(&it.title))
    });
    let mut guesses = HashMap::<_, Vec<_>>::new();
    for (fate, timer) in fates.iter().zip(&saved.timers) {
        let guess = names.state(timer.state).zip(fate.guess.clone());
        guess.into_iter().for_each(|(state, guess)| guesses.entry(state).or_default().push(guess));
    }
    Ok(Timers { saved: fates, guesses, new: started.collect() })
}

fn has_closure(definition: &Definition, transition: &crate::typed::Transition) -> bool {
    let code = transition.guard.iter().chain(&transition.action);
    let mut called = code.flat_map(|it| crate::check::nodes(&it.block));
    called.any(|it| it.called_extern().is_some_and(|it| definition.unit.module.externs[it].closure))
}

/// For each saved `choose`, the counter of each of its arms.
pub(super) fn chooses(
    saved: Saved<'_>,
    names: &Names,
    describer: &Describer<'_>,
) -> Result<Vec<Fate<Vec<Option<usize>>>>, Error> {
    let is_supposed = |at| saved.guesses.is_some_and(|it| it.chooses.contains(&at));
    let (saved, definition, present) =
        (saved.description, describer.definition, describer.chooses());
    let whole = |choose: &Choose| {
        let parts = |arm: &Traits| [arm.amount, arm.guard].into_iter().flatten();
        let all = choose.arms.iter().flat_map(|arm| parts(arm).chain(arm.action.clone()));
        Traits { action: all.collect(), ..Traits::default() }
    };
    let [old, new] = [&saved.chooses, &present].map(|it| Vec::from_iter(it.iter().map(whole)));
    let homes = saved.chooses.iter().map(|it| successor(&it.home, saved, names, describer));
    let mut pairs = pair_within(
        &Vec::from_iter(homes.zip(&old)),
        &Vec::from_iter(present.iter().map(|it| it.home.clone()).zip(&new)),
    );

    // One that has moved to another home is known only while it reads the same.
    let taken: HashSet<_> = pairs.iter().flatten().map(|it| it.now).collect();
    let mut free: HashMap<_, _> = new.iter().zip(0..).filter(|it| !taken.contains(&it.1)).collect();
    for (pair, traits) in pairs.iter_mut().zip(&old).filter(|(pair, _)| pair.is_none()) {
        *pair = free.remove(traits).map(|now| Pair { now, is_guess: false });
    }

    let counters = counters(definition);
    let fate = |(at, (choose, found)): (usize, (&Choose, Option<Pair>))| {
        let home = match &choose.home {
            Home::Function(name) => name,
            &Home::State(state) | &Home::Label(state, _) => {
                &item(&saved.states, state, "state")?.name
            }
        };
        let theirs = found.iter().flat_map(|it| &present[it.now].arms);
        let arms = pair(&Vec::from_iter(&choose.arms), &Vec::from_iter(theirs));
        let first = found.map_or(0, |it| counters[it.now].range.start);
        let is_guess =
            is_supposed(at) || arms.iter().chain([&found]).flatten().any(|it| it.is_guess);
        let guess = Note::new(AdjustmentKind::Guessed, (None, home));
        Ok(Fate {
            now: arms.iter().map(|arm| arm.map(|it| first + it.now)).collect(),
            lost: Note::new(AdjustmentKind::CountersLost, (None, home)),
            guess: is_guess
                .then(|| guess.about(&"a `choose` has its arms in the same order".into())),
        })
    };
    saved.chooses.iter().zip(pairs).enumerate().map(fate).collect()
}

/// What a saved home is called now.
pub(in crate::save) fn successor(
    home: &Home,
    saved: &Description,
    names: &Names,
    describer: &Describer<'_>,
) -> Option<Home> {
    let Describer { definition, aliases, .. } = describer;
    Some(match home {
        Home::State(state) => Home::State(names.state(*state)?.into()),
        Home::Label(state, name) => {
            let now = names.state(*state)?;
            let position = saved.states[*state as usize].labels.iter().position(|it| it == name)?;
            let label = names.labels[*state as usize][position]?;
            let name = &definition.program().state(now).labels[label as usize].name;
            Home::Label(now.into(), name.clone())
        }
        Home::Function(name) => {
            let mut functions = (0..).zip(&definition.unit.module.functions);
            let renamed = functions.find(|it| aliases.get(&Named::Function(it.0)) == Some(name));
            Home::Function(renamed.map_or(name, |(_, it)| &it.name).clone())
        }
    })
}
