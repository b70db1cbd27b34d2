//! Pairs things that have no names by their traits, the most alike first.

use std::collections::{HashMap, VecDeque};

use crate::save::model::{Likeness, Traits, Wording};

/// The most pairs of edited things, or of their statements, that are weighed against each other.
/// It is far above any written state, and keeps a generated one from taking quadratic time.
const PAIRS: usize = 1 << 16;

#[derive(Clone, Copy)]
pub(in crate::save) struct Pair {
    pub now: usize,
    /// Whether another would have done as well, or the two have little in common.
    pub is_guess: bool,
}

fn points(likeness: Option<Likeness>) -> u32 {
    match likeness {
        None => 0,
        Some(Likeness::Subject) => 30,
        Some(Likeness::Shape) => 60,
        Some(Likeness::Anonymous) => 90,
        Some(Likeness::Same) => 100,
    }
}

/// How alike two things are, and whether any trait is more than loosely so.
fn score(old: &Traits, new: &Traits) -> (u32, bool) {
    let compare = |old: Option<Wording>, new: Option<Wording>| old?.likeness(new?);
    // Any two times have the same shape, and two different targets are unlike.
    let amount = compare(old.amount, new.amount).filter(|&it| it >= Likeness::Anonymous);
    let target = compare(old.target, new.target);
    let guard = compare(old.guard, new.guard);

    let most = PAIRS.isqrt();
    let best = |one: &[Wording], other: &[Wording]| -> Vec<_> {
        let best = |it: &Wording| other.iter().take(most).filter_map(|to| it.likeness(*to)).max();
        one.iter().take(most).map(best).collect()
    };
    let statements = [best(&old.action, &new.action), best(&new.action, &old.action)].concat();
    let sum: u32 = statements.iter().copied().map(points).sum();
    let action = sum.div_ceil(statements.len().max(1) as u32);

    // A guard says when, and so outweighs an action. A time is what is most often retuned.
    let evidence = points(guard) * 11 / 10 + points(target) + action + points(amount) * 3 / 10;
    let lacking = |it: &Traits| [it.guard.is_none(), it.target.is_none(), it.action.is_empty()];
    // Such as `9 => { }`, which has nothing else to be known by.
    if [old, new].map(lacking) == [[true; 3]; 2] {
        return (1 + points(amount), true);
    }
    let agreements = lacking(old).into_iter().zip(lacking(new)).filter(|it| it.0 == it.1).count();
    // Many guards have one shape, so that alone does not make up for an action that is another.
    let is_other_action = action == 0 && !old.action.is_empty() && !new.action.is_empty();
    let guard = guard.filter(|&it| it >= Likeness::Anonymous || !is_other_action);
    let closest = statements.into_iter().chain([amount, target, guard]).flatten().max();
    let score = if evidence == 0 { 0 } else { evidence * 4 + agreements as u32 };
    (score, closest > Some(Likeness::Subject))
}

/// For each old thing, the new one that it has become.
pub(super) fn pair(old: &[&Traits], new: &[&Traits]) -> Vec<Option<Pair>> {
    let mut unedited = HashMap::<_, VecDeque<_>>::new();
    new.iter().enumerate().for_each(|(now, it)| unedited.entry(it).or_default().push_back(now));
    let same = |it| Some(Pair { now: unedited.get_mut(it)?.pop_front()?, is_guess: false });
    let mut pairs = Vec::from_iter(old.iter().map(same));

    let seeking = Vec::from_iter((0..old.len()).filter(|&it| pairs[it].is_none()));
    let mut is_free = vec![true; new.len()];
    pairs.iter().flatten().for_each(|pair| is_free[pair.now] = false);
    let free = Vec::from_iter((0..new.len()).filter(|&it| is_free[it]));
    if seeking.len().saturating_mul(free.len()) > PAIRS {
        for (old, now) in seeking.into_iter().zip(free) {
            pairs[old] = Some(Pair { now, is_guess: true });
        }
        return pairs;
    }

    let all = seeking.iter().flat_map(|&at| free.iter().map(move |&now| (at, now)));
    let mut candidates = Vec::from_iter(all.map(|(at, now)| (score(old[at], new[now]), at, now)));
    candidates.retain(|&((score, _), ..)| score > 0);
    // The sort is stable, so equals are paired in source order.
    candidates.sort_by_key(|&((score, _), ..)| std::cmp::Reverse(score));
    for equals in candidates.chunk_by(|one, other| one.0.0 == other.0.0) {
        let open = equals.iter().filter(|&&(_, at, now)| pairs[at].is_none() && is_free[now]);
        let open = Vec::from_iter(open.copied());
        for &((_, is_close), at, now) in &open {
            if pairs[at].is_none() && std::mem::take(&mut is_free[now]) {
                let is_rival = |&(_, other_at, other): &(_, usize, usize)| {
                    (other_at == at && new[other] != new[now])
                        || (other == now && old[other_at] != old[at])
                };
                pairs[at] = Some(Pair { now, is_guess: !is_close || open.iter().any(is_rival) });
            }
        }
    }
    pairs
}
