//! Finds which step of an edited label each step of the saved one has become.
//!
//! It is a sequence diff with weights, so that an edited step can match and a rare one counts for
//! more than a common one. Of equally good alignments, that which keeps most neighbours wins.

use std::collections::HashMap;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::tree::Tree;
use crate::save::model::{Likeness, Step, StepKind};

/// The most pairs of steps that are weighed at once. Longer labels are first cut at the runs that a
/// plain diff finds unchanged.
const PAIRS: usize = 1 << 20;

/// How many times the steps that are left over are aligned again, to find those that have moved.
const ROUNDS: usize = 8;

/// What a point of weight is worth: more than all the neighbours in one alignment.
const POINT: u32 = 1 << 12;

/// How often a hash stands in the old label and in the new, and where it last does in the old.
#[derive(Clone, Copy, Default)]
struct Count {
    old: usize,
    new: usize,
    position: usize,
}

#[derive(Clone, Copy)]
struct Counted {
    step: Step,
    leads_an_arm: bool,
    same: Count,
    anonymous: Count,
}

struct Aligner<'a> {
    old: &'a Tree,
    new: &'a Tree,
    same: HashMap<u32, Count>,
    anonymous: HashMap<u32, Count>,
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

/// For each old step, its partner.
pub(super) fn align(old: &Tree, new: &Tree) -> Vec<Option<usize>> {
    if old.steps == new.steps {
        return (0..old.steps.len()).map(Some).collect();
    }
    let (partners, is_taken) = (vec![None; old.steps.len()], vec![false; new.steps.len()]);
    let [same, anonymous] = [Likeness::Same, Likeness::Anonymous].map(|it| counts(old, new, it));
    let mut it = Aligner { old, new, same, anonymous, partners, is_taken };
    it.join(0, 0);
    let (mut before, mut after) = (Vec::from_iter(1..old.steps.len()), it.with_arms_in_old_order());
    before.retain(|&step| old.kind(step) != StepKind::Effect);
    after.retain(|&step| new.kind(step) != StepKind::Effect);
    it.pair(&before, &after, Likeness::Subject);
    before.retain(|&step| it.partners[step].is_none() && !old.kind(step).is_structure());
    let moved = before.clone();
    for _ in 0..ROUNDS {
        let left = before.len();
        after.retain(|&step| !it.is_taken[step] && !new.kind(step).is_structure());
        it.pair(&before, &after, Likeness::Anonymous);
        before.retain(|&step| it.partners[step].is_none());
        if before.len() == left {
            break;
        }
    }
    it.follow_children();
    for step in moved {
        it.partners[step] = it.partners[step].filter(|&partner| !it.is_lookalike(step, partner));
    }
    it.partners
}

fn counts(old: &Tree, new: &Tree, level: Likeness) -> HashMap<u32, Count> {
    let mut counts = HashMap::<u32, Count>::new();
    for (position, step) in old.steps.iter().enumerate() {
        let count = counts.entry(step.wording.at(level)).or_default();
        *count = Count { old: count.old + 1, position, ..*count };
    }
    new.steps.iter().for_each(|step| counts.entry(step.wording.at(level)).or_default().new += 1);
    counts
}

impl Aligner<'_> {
    fn join(&mut self, old: usize, new: usize) {
        (self.partners[old], self.is_taken[new]) = (Some(new), true);
    }

    /// The new steps. Arms and branches are often shuffled, so each goes where its contents were.
    fn with_arms_in_old_order(&self) -> Vec<usize> {
        let (new, subjects) = (self.new, counts(self.old, self.new, Likeness::Subject));
        let unique = |it: Count| (it.old == 1 && it.new == 1).then_some(it.position);
        let key = |step: &Step| {
            // Times are often retuned, so they say least of which arm it is.
            let rank = if step.kind == StepKind::Sleep { 2 } else { 0 };
            let same = unique(self.same[&step.wording.at(Likeness::Same)]).map(|it| (rank, it));
            let like = unique(subjects[&step.wording.at(Likeness::Subject)]);
            same.or(like.map(|it| (rank + 1, it)))
        };
        let mut keys = Vec::from_iter(new.steps.iter().map(key));
        for step in (1..keys.len()).rev() {
            keys[new.parent(step)] =
                [keys[step], keys[new.parent(step)]].into_iter().flatten().min();
        }

        let (mut order, mut pending) = (Vec::new(), vec![0]);
        while let Some(step) = pending.pop() {
            order.extend((step != 0).then_some(step));
            let mut children = Vec::from_iter(new.children(step));
            if matches!(new.kind(step), StepKind::Choice | StepKind::All) {
                let is_known = |&it: &usize| new.kind(it) == StepKind::Block && keys[it].is_some();
                let mut arms = Vec::from_iter(children.iter().copied().filter(is_known));
                arms.sort_by_key(|&arm| keys[arm].map(|(_, position)| position));
                let slots = children.iter_mut().filter(|it| is_known(it));
                slots.zip(arms).for_each(|(slot, arm)| *slot = arm);
            }
            pending.extend(children.into_iter().rev());
        }
        order
    }

    /// Aligns two lists of steps, and joins those that are at least so alike.
    fn pair(&mut self, before: &[usize], after: &[usize], least: Likeness) {
        let is_small = |before: usize, after: usize| before.saturating_mul(after) <= PAIRS;
        if is_small(before.len(), after.len()) {
            return self.pair_by_weight(before, after, least);
        }
        let hash = |tree: &Tree, step: usize| tree.steps[step].wording.at(Likeness::Same);
        let mut input = InternedInput::default();
        input.update_before(before.iter().map(|&step| hash(self.old, step)));
        input.update_after(after.iter().map(|&step| hash(self.new, step)));
        let diff = Diff::compute(Algorithm::Myers, &input);
        let kept = (0..).zip(before).filter(|&(at, _)| !diff.is_removed(at));
        let theirs = (0..).zip(after).filter(|&(at, _)| !diff.is_added(at));
        kept.zip(theirs).for_each(|((_, &old), (_, &new))| self.join(old, new));
        for hunk in diff.hunks() {
            let before = &before[hunk.before.start as usize..hunk.before.end as usize];
            let after = &after[hunk.after.start as usize..hunk.after.end as usize];
            if is_small(before.len(), after.len()) {
                self.pair_by_weight(before, after, least);
            } else if before.len() == after.len() {
                let side_by_side = before.chunks(PAIRS.isqrt()).zip(after.chunks(PAIRS.isqrt()));
                side_by_side.for_each(|(before, after)| self.pair_by_weight(before, after, least));
            }
        }
    }

    fn pair_by_weight(&mut self, before: &[usize], after: &[usize], least: Likeness) {
        let with_count = |tree: &Tree, at: usize| Counted {
            step: tree.steps[at],
            leads_an_arm: tree.leads_an_arm(at),
            same: self.same[&tree.steps[at].wording.at(Likeness::Same)],
            anonymous: self.anonymous[&tree.steps[at].wording.at(Likeness::Anonymous)],
        };
        let new = Vec::from_iter(after.iter().map(|&step| with_count(self.new, step)));
        // For each two beginnings of the lists: the best score, and the best that ends in a pair.
        let width = after.len() + 1;
        let mut scores = vec![(0_u32, 0_u32); (before.len() + 1) * width];
        let bonus = |row: usize| match row.checked_sub(1).map(|it| self.old.kind(before[it])) {
            None => 0,
            Some(StepKind::Block) => 1,
            Some(_) => 2,
        };
        let lead_in = |(best, paired): (u32, u32), row| match paired {
            0 => best,
            _ => best.max(paired + bonus(row)),
        };
        for (row, &old) in before.iter().enumerate() {
            let old = with_count(self.old, old);
            for (column, &new) in new.iter().enumerate() {
                let at = (row + 1) * width + column + 1;
                let paired = match weight(old, new, least) {
                    0 => 0,
                    weight => weight * POINT + lead_in(scores[at - width - 1], row),
                };
                scores[at] = (paired.max(scores[at - 1].0).max(scores[at - width].0), paired);
            }
        }

        // From the end back, and so in a tie what is new comes after what was there.
        let (mut row, mut column, mut is_paired, mut pairs) =
            (before.len(), after.len(), false, vec![]);
        while row > 0 && column > 0 {
            let at = row * width + column;
            if !is_paired && scores[at].0 == scores[at - 1].0 {
                column -= 1;
            } else if !is_paired && scores[at].0 == scores[at - width].0 {
                row -= 1;
            } else {
                (row, column) = (row - 1, column - 1);
                pairs.push((before[row], after[column]));
                let earlier = scores[at - width - 1];
                is_paired = lead_in(earlier, row) > earlier.0;
            }
        }
        pairs.into_iter().for_each(|(old, new)| self.join(old, new));
    }

    /// Whether a wait that seems to have moved is rather another, which reads the same. To follow it
    /// would repeat or skip all that lies between, so it must be unique or have brought a neighbour.
    fn is_lookalike(&self, step: usize, partner: usize) -> bool {
        let (old, new) = (self.old, self.new);
        let count = self.anonymous[&old.steps[step].wording.at(Likeness::Anonymous)];
        let are_joined = |old: usize, new: usize| self.partners.get(old) == Some(&Some(new));
        let previous = |tree: &Tree, step: usize| {
            (0..step).rfind(|&it| tree.kind(it) != StepKind::Effect).unwrap_or(0)
        };
        let fork = old.parent(old.parent(step));
        let is_in_same_fork = matches!(old.kind(fork), StepKind::All | StepKind::Choice)
            && are_joined(fork, new.parent(new.parent(partner)));
        matches!(old.kind(step), StepKind::Sleep | StepKind::Wait)
            && count.old + count.new > 2
            && !is_in_same_fork
            && !are_joined(previous(old, step), previous(new, partner))
            && !are_joined(step + 1, partner + 1)
    }

    /// A block or a loop says little of itself, so it goes where what was inside it has gone.
    fn follow_children(&mut self) {
        let (old, new) = (self.old, self.new);
        for step in (1..old.steps.len()).rev().filter(|&it| old.kind(it).is_structure()) {
            let inside = Vec::from_iter(old.children(step).filter_map(|it| self.partners[it]));
            let partner = self.partners[step];
            if partner.is_some_and(|it| inside.iter().any(|child| new.subtree(it).contains(child)))
            {
                continue;
            }
            let is_free_and_like = |&it: &usize| {
                !self.is_taken[it]
                    && old.steps[step].wording.likeness(new.steps[it].wording).is_some()
            };
            if let Some(found) =
                inside.iter().flat_map(|&it| new.ancestors(it)).find(is_free_and_like)
            {
                partner.into_iter().for_each(|partner| self.is_taken[partner] = false);
                self.join(step, found);
            }
        }
    }
}

/// How much it says for an alignment that it joins two steps. They cannot be joined at 0.
fn weight(old: Counted, new: Counted, least: Likeness) -> u32 {
    use StepKind::{Log, Sleep, Wait};
    let (kind, likeness) = (old.step.kind, old.step.wording.likeness(new.step.wording));
    // A statement that still stands somewhere, word for word, has moved and was not edited.
    let (ours, theirs) = match likeness {
        Some(Likeness::Anonymous) => (old.same, new.same),
        _ => (old.anonymous, new.anonymous),
    };
    let may_be_edited = (ours.old > ours.new && theirs.new > theirs.old)
        || matches!(kind, Sleep | Wait)
        || kind.is_structure();
    let weight = match likeness {
        Some(Likeness::Same) if old.same.old == 1 && old.same.new == 1 => 32,
        Some(Likeness::Same) => 20,
        _ if !may_be_edited || likeness.unwrap_or(Likeness::Subject) < least => return 0,
        Some(Likeness::Anonymous) => 16,
        Some(Likeness::Shape) => 12,
        Some(Likeness::Subject) => 8,
        None => return u32::from(kind == Log && new.step.kind == Log),
    };
    match kind {
        Sleep | Wait if old.leads_an_arm != new.leads_an_arm => weight * 3 / 4,
        Sleep | Wait => weight + 2,
        Log => weight / 2,
        _ if kind.is_structure() => weight / 4,
        _ => weight,
    }
}
