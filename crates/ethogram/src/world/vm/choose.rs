//! A weighted pick, with its streaks and droughts.

use super::Subject;
use crate::program::{Address, ChooseArm};
use crate::value::Word;
use crate::world::data::fraction;

impl Subject<'_> {
    /// Picks an arm by its weight, and returns where to go on.
    #[inline(never)]
    pub(super) fn choose(&mut self, index: u32, weights: &[Word]) -> Address {
        let choose = &self.program.chooses[index as usize];
        let roll = (!choose.is_best).then(|| self.rows.draw(self.row, self.common));
        let counters = match choose.counters {
            Some(first) => &mut self.rows.counters[self.row][first as usize..][..weights.len()],
            None => &mut [],
        };
        let arms = Arms { arms: &choose.arms, weights, counters };
        let picked = (arms.most_overdue())
            .or_else(|| arms.pick(roll, |arm| !arms.is_at_streak(arm)))
            .or_else(|| arms.pick(roll, |_| choose.otherwise.is_none()));

        for (arm, (counter, &weight)) in counters.iter_mut().zip(weights).enumerate() {
            *counter = match weight {
                _ if picked == Some(arm) => (*counter).max(0).saturating_add(1),
                Word::Bool(false) => (*counter).min(0),
                _ => (*counter).min(0).saturating_sub(1),
            };
        }
        picked.map_or(choose.otherwise.unwrap_or(choose.end), |arm| choose.arms[arm].body)
    }
}

/// The arms of a `choose`, as they stand.
struct Arms<'a> {
    arms: &'a [ChooseArm],
    weights: &'a [Word],
    counters: &'a [i32],
}

impl Arms<'_> {
    /// Those whose guard holds.
    fn open(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        (0..self.arms.len()).filter(|&arm| self.weights[arm] != Word::Bool(false))
    }

    fn is_at_streak(&self, arm: usize) -> bool {
        let picks = || i64::from(self.counters[arm]).max(0);
        self.arms[arm].streak.is_some_and(|most| picks() >= i64::from(most))
    }

    fn most_overdue(&self) -> Option<usize> {
        let overdue = |arm: usize| {
            let drought = i64::from(self.arms[arm].drought?);
            let by = (-i64::from(self.counters[arm])).max(0) - drought;
            (by >= 0).then_some((by, arm))
        };
        self.open().rev().filter_map(overdue).max_by_key(|&(by, _)| by).map(|(_, arm)| arm)
    }

    /// With no roll, the first of those with the highest weight, of which NaN is the lowest.
    fn pick(&self, roll: Option<u64>, may_win: impl Fn(usize) -> bool + Clone) -> Option<usize> {
        let Some(roll) = roll else {
            let rank = |arm: usize| Some(self.weights[arm]).filter(|it| !it.number().is_nan());
            let beats = |arm: usize, best: usize| match (rank(arm), rank(best)) {
                (Some(score), Some(best)) => super::queries::order(score, best).is_gt(),
                (score, _) => score.is_some(),
            };
            let arms = self.open().filter(|&arm| may_win(arm));
            return arms.reduce(|best, arm| if beats(arm, best) { arm } else { best });
        };
        self.weighted(roll, may_win)
    }

    fn weighted(&self, roll: u64, may_win: impl Fn(usize) -> bool + Clone) -> Option<usize> {
        let weight = |arm: usize| self.weights[arm].number();
        let mut arms = self.open().filter(move |&arm| weight(arm) > 0.0 && may_win(arm));
        let mut rest = arms.clone().map(weight).sum::<f64>() * f64::from(fraction(roll));
        let last = arms.next_back()?;
        let hit = |&arm: &usize| {
            rest -= weight(arm);
            rest < 0.0
        };
        Some(arms.find(hit).unwrap_or(last))
    }
}
