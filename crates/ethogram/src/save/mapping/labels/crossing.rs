//! Finds the statements that a patch has moved across the place where a label stands.
//!
//! It counts, and trusts no alignment. If there is one fewer `pay()` behind the wait and one more
//! ahead of it, then `pay()` will run again, whichever of them is held to be which.

use std::collections::HashMap;

use super::tree::{Progress, Tree};
use crate::save::model::{Likeness, Step, StepKind};
use crate::save::report::AdjustmentKind;

/// Sorts the steps of both labels into groups that read the same, and those into families that are
/// edits of each other.
pub(super) struct Groups {
    old: Vec<Option<usize>>,
    new: Vec<Option<usize>>,
    /// For each group.
    families: Vec<usize>,
}

/// How many more of a group there are than before.
#[derive(Clone, Copy, Default)]
struct Gain {
    done: isize,
    ahead: isize,
    aside: isize,
}

impl Gain {
    fn count(&mut self, progress: Progress, by: isize) {
        *match progress {
            Progress::Passed | Progress::Open => &mut self.done,
            Progress::Ahead => &mut self.ahead,
            Progress::Aside => &mut self.aside,
        } += by;
    }

    fn crossing(self) -> Option<AdjustmentKind> {
        if self.done < 0 && self.ahead > 0 {
            return Some(AdjustmentKind::StatementRepeated);
        }
        (self.ahead < 0 && (self.done > 0 || self.aside > 0))
            .then_some(AdjustmentKind::StatementSkipped)
    }
}

/// The levels of wording at which a step is the same, and an edit of the same.
fn levels(kind: StepKind) -> Option<[Likeness; 2]> {
    match kind {
        // Times are retuned all day, so only the number of sleeps says anything.
        StepKind::Sleep => Some([Likeness::Subject; 2]),
        StepKind::Log => Some([Likeness::Anonymous; 2]),
        StepKind::Let => Some([Likeness::Same, Likeness::Anonymous]),
        StepKind::Wait | StepKind::Deed | StepKind::Question | StepKind::Effect => {
            Some([Likeness::Same, Likeness::Subject])
        }
        _ => None,
    }
}

impl Groups {
    pub fn new(old: &Tree, new: &Tree) -> Self {
        let (mut groups, mut numbers, mut families) = (HashMap::new(), HashMap::new(), Vec::new());
        let mut group = |step: &Step| {
            let [same, like] = levels(step.kind)?.map(|level| step.wording.at(level));
            Some(*groups.entry(same).or_insert_with(|| {
                let next = numbers.len();
                families.push(*numbers.entry(like).or_insert(next));
                families.len() - 1
            }))
        };
        let [old, new] = [old, new].map(|tree| tree.steps.iter().map(&mut group).collect());
        Self { old, new, families }
    }

    /// The new steps that will be repeated or skipped, one for each wording.
    pub fn crossed(&self, old: &[Progress], new: &[Progress]) -> Vec<(usize, AdjustmentKind)> {
        let mut gains = vec![Gain::default(); self.families.len()];
        for (groups, progress, by) in [(&self.old, old, -1), (&self.new, new, 1)] {
            let steps = groups.iter().zip(progress).filter_map(|(&group, &it)| Some((group?, it)));
            steps.for_each(|(group, progress)| gains[group].count(progress, by));
        }
        let mut of_families = vec![Gain::default(); self.families.len()];
        for (gain, &family) in
            gains.iter().zip(&self.families).filter(|it| it.0.crossing().is_none())
        {
            let sum = &mut of_families[family];
            sum.count(Progress::Passed, gain.done);
            sum.count(Progress::Ahead, gain.ahead);
            sum.count(Progress::Aside, gain.aside);
        }

        let mut crossed = Vec::new();
        for (step, (&group, &progress)) in self.new.iter().zip(new).enumerate() {
            let Some(group) = group else { continue };
            let gain = gains[group];
            let kind = gain.crossing().or(of_families[self.families[group]].crossing());
            let is_one_of_them = match (kind, progress) {
                (Some(AdjustmentKind::StatementRepeated), Progress::Ahead) => gain.ahead > 0,
                (Some(AdjustmentKind::StatementSkipped), Progress::Passed | Progress::Open) => {
                    gain.done > 0
                }
                (Some(AdjustmentKind::StatementSkipped), Progress::Aside) => gain.aside > 0,
                _ => false,
            };
            if let Some(kind) = kind.filter(|_| is_one_of_them) {
                crossed.push((step, kind));
                gains[group] = Gain::default();
            }
        }
        crossed
    }
}
