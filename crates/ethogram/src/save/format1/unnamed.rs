//! Format 1 knows a timer or a `choose` by a key and a hash of its text. Of several with one key,
//! those whose text is unchanged are matched first, and the rest are guessed in source order.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use xxhash_rust::xxh3::xxh3_64;

use crate::error::Error;
use crate::limits;
use crate::program::Definition;
use crate::save::damaged;
use crate::save::describe::{Describer, timed_transitions};
use crate::save::mapping::{Guesses, Names, home_successor};
use crate::save::model::format1::{self, Choose, Timer, Unnamed};
use crate::save::model::{self, Description, TimerTrigger, Traits};
use crate::source::Span;

/// All that comes from the builder has the same wording, since it has no text.
fn wording(definition: &Definition, spans: impl IntoIterator<Item = Span>) -> u64 {
    let texts = spans.into_iter().filter_map(|span| definition.unit.module.sources.excerpt(span));
    xxh3_64(texts.flat_map(str::split_whitespace).collect::<String>().as_bytes())
}

pub(super) fn timers(
    saved: &format1::Description,
    names: &Names,
    describer: &Describer<'_>,
    guesses: &mut Guesses,
) -> Vec<model::Timer> {
    let (definition, described) = (describer.definition, describer.timers());
    let transitions = timed_transitions(definition).into_iter().zip(describer.timed());
    let present = transitions.zip(&described).map(|((index, (_, written)), described)| {
        let change = definition.program().transition(index).change.iter();
        let targets = change.flat_map(|it| &it.route().targets).map(|&it| it.into()).collect();
        let key = Timer { state: described.state, trigger: described.trigger, targets };
        let action = written.action.iter().flat_map(|it| &it.block).map(|it| it.span);
        Unnamed { key, wording: wording(definition, [written.span].into_iter().chain(action)) }
    });
    let translated = saved.timers.iter().map(|&Unnamed { key: ref it, wording }| {
        let state = |saved: u32| names.state(saved).map(u32::from);
        let targets = it.targets.iter().map(|&it| state(it)).collect::<Option<_>>()?;
        Some(Unnamed {
            key: Timer { state: state(it.state)?, trigger: it.trigger, targets },
            wording,
        })
    });
    let found = pair(&Vec::from_iter(translated), &Vec::from_iter(present), &mut guesses.timers);
    let upgraded = saved.timers.iter().zip(found).map(|(Unnamed { key, .. }, found)| {
        let word = if key.trigger == TimerTrigger::After { "after" } else { "when" };
        let (title, traits) = found.map_or((word.into(), Traits::default()), |it| {
            (described[it].title.clone(), described[it].traits.clone())
        });
        model::Timer { state: key.state, trigger: key.trigger, title, traits }
    });
    upgraded.collect()
}

pub(super) fn chooses(
    saved: &format1::Description,
    description: &Description,
    names: &Names,
    describer: &Describer<'_>,
    guesses: &mut Guesses,
) -> Result<Vec<model::Choose>, Error> {
    let (definition, described) = (describer.definition, describer.chooses());
    if saved.chooses.iter().map(|it| it.key.arms as usize).sum::<usize>() > limits::SOURCE_BYTES / 8
    {
        return Err(damaged("its `choose`s have too many arms"));
    }
    let present = describer.find_chooses().into_iter().map(|it| Unnamed {
        key: Choose { home: it.home, arms: it.arms.len() as u32 },
        wording: wording(definition, [it.span]),
    });
    let translated = saved.chooses.iter().map(|&Unnamed { key: ref it, wording }| {
        let home = home_successor(&it.home, description, names, describer)?;
        Some(Unnamed { key: Choose { home, arms: it.arms }, wording })
    });
    let found = pair(&Vec::from_iter(translated), &Vec::from_iter(present), &mut guesses.chooses);
    let upgraded = saved.chooses.iter().zip(found).map(|(Unnamed { key, .. }, found)| {
        let unknown = || vec![Traits::default(); key.arms as usize];
        let arms = found.map_or_else(unknown, |it| described[it].arms.clone());
        model::Choose { home: key.home.clone(), arms }
    });
    Ok(upgraded.collect())
}

/// For each saved thing, the present one that it has become. Adds the unsure ones to `guesses`.
fn pair<K: Eq + Hash>(
    saved: &[Option<Unnamed<K>>],
    present: &[Unnamed<K>],
    guesses: &mut HashSet<usize>,
) -> Vec<Option<usize>> {
    let unedited = in_order(saved.iter().map(Option::as_ref), present.iter().zip(0..));
    let claimed: HashSet<_> = unedited.iter().flatten().collect();
    let seeking = saved.iter().zip(&unedited);
    let edited = in_order(
        seeking.map(|(it, found)| it.as_ref().filter(|_| found.is_none()).map(|it| &it.key)),
        present.iter().map(|it| &it.key).zip(0..).filter(|(_, at)| !claimed.contains(at)),
    );
    guesses.extend((0..saved.len()).filter(|&at| edited[at].is_some()));
    unedited.iter().zip(edited).map(|(unedited, edited)| unedited.or(edited)).collect()
}

/// Pairs the first saved key with the first present one that is equal to it, and so on.
fn in_order<K: Eq + Hash>(
    saved: impl Iterator<Item = Option<K>>,
    present: impl Iterator<Item = (K, usize)>,
) -> Vec<Option<usize>> {
    let mut unclaimed = HashMap::<K, VecDeque<usize>>::new();
    for (key, at) in present {
        unclaimed.entry(key).or_default().push_back(at);
    }
    saved.map(|key| unclaimed.get_mut(&key?)?.pop_front()).collect()
}
