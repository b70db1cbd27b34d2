//! The steps of a label that branch: `all`, `race` and `choose`.

use std::fmt;

use super::Steps;
use super::code::{Code, Erased};
use super::writer::{Calls, Writer};
use crate::chart::{Block, ChooseArm, Expr, RaceArm, StmtKind};
use crate::host::{Context, Outcome};
use crate::value::IntoValue;

/// Builds the arms of a [`race`](Steps::race).
#[must_use = "return it from the closure that it was given to"]
pub struct Race<C: Context + ?Sized = ()>(Calls<C, Vec<RaceArm>>);

/// Builds the arms of a [`choose`](Steps::choose).
#[must_use = "return it from the closure that it was given to"]
pub struct Choose<C: Context + ?Sized = ()>(Calls<C, Choice>);

#[derive(Default)]
struct Choice {
    arms: Vec<ChooseArm>,
    otherwise: Option<Block>,
}

/// Branches.
impl<C: Context + ?Sized> Steps<C> {
    /// Runs each of these steps side by side, and ends when all have. A [`block`](Self::block)
    /// makes one branch of several steps.
    #[track_caller]
    pub fn all(self, branches: impl FnOnce(Self) -> Self) -> Self {
        let branches = Self::record(branches);
        self.step(|writer| StmtKind::All(writer.collect(branches)))
    }

    /// Runs the arm whose wait ends first, and cancels the others.
    #[track_caller]
    pub fn race(self, arms: impl FnOnce(Race<C>) -> Race<C>) -> Self {
        let arms = arms(Race(Calls::new())).0;
        self.step(|writer| StmtKind::Race(writer.collect(arms)))
    }

    /// Runs one arm, picked by weight with the agent's own random numbers.
    #[track_caller]
    pub fn choose(self, arms: impl FnOnce(Choose<C>) -> Choose<C>) -> Self {
        let arms = arms(Choose(Calls::new())).0;
        self.step(|writer| writer.collect(arms).finish(false))
    }

    /// Runs the arm with the highest weight, or the first of equals.
    #[track_caller]
    pub fn choose_best(self, arms: impl FnOnce(Choose<C>) -> Choose<C>) -> Self {
        let arms = arms(Choose(Calls::new())).0;
        self.step(|writer| writer.collect(arms).finish(true))
    }
}

impl Choice {
    fn finish(self, is_best: bool) -> StmtKind {
        StmtKind::Choose { arms: self.arms, otherwise: self.otherwise, is_best }
    }
}

impl<C: Context + ?Sized> Race<C> {
    /// Adds an arm: steps that wait, and the steps that follow if those end first.
    #[track_caller]
    pub fn arm(
        mut self,
        wait: impl FnOnce(Steps<C>) -> Steps<C>,
        then: impl FnOnce(Steps<C>) -> Steps<C>,
    ) -> Self {
        let (wait, then) = (Steps::record(wait), Steps::record(then));
        self.0.add(|writer, arms| {
            let wait = match <[_; 1]>::try_from(writer.collect(wait)) {
                Ok([only]) => only,
                Err(steps) => writer.stmt(StmtKind::Block(steps)),
            };
            arms.push(RaceArm { wait, body: writer.collect(then) });
        });
        self
    }
}

impl<C: Context + ?Sized> Choose<C> {
    /// Adds an arm, whose weight is a number.
    #[track_caller]
    pub fn arm(self, weight: impl IntoValue, steps: impl FnOnce(Steps<C>) -> Steps<C>) -> Self {
        let weight = weight.into_value();
        self.weighted(|writer| writer.literal(weight), Steps::record(steps))
    }

    /// The same, with a weight that a closure gives for each choice.
    #[track_caller]
    pub fn arm_with<R: Outcome>(
        self,
        weight: impl Code<C, R>,
        steps: impl FnOnce(Steps<C>) -> Steps<C>,
    ) -> Self {
        let weight = Erased::value(weight);
        self.weighted(|writer| writer.call(weight), Steps::record(steps))
    }

    #[track_caller]
    fn weighted(
        mut self,
        weight: impl FnOnce(&mut Writer<C>) -> Expr + Send + 'static,
        steps: Calls<C, Block>,
    ) -> Self {
        self.0.add(|writer, choice| {
            let (weight, body) = (weight(writer), writer.collect(steps));
            choice.arms.push(ChooseArm { weight, guard: None, streak: None, drought: None, body });
        });
        self
    }

    /// Leaves the arm before it out of a choice unless a closure agrees.
    #[track_caller]
    pub fn guard<R: Outcome<Value = bool>>(self, guard: impl Code<C, R>) -> Self {
        let guard = Erased::value(guard);
        self.amend("guard", |writer, arm| writer.narrow(&mut arm.guard, guard))
    }

    /// Picks the arm before it at most this many times in a row.
    #[track_caller]
    pub fn streak(self, picks: u32) -> Self {
        let picks = picks.into_value();
        self.amend("streak", |writer, arm| arm.streak = Some(writer.literal(picks)))
    }

    /// Forces the arm before it after this many misses.
    #[track_caller]
    pub fn drought(self, misses: u32) -> Self {
        let misses = misses.into_value();
        self.amend("drought", |writer, arm| arm.drought = Some(writer.literal(misses)))
    }

    /// The steps for when no arm is left. It comes last.
    #[track_caller]
    pub fn otherwise(mut self, steps: impl FnOnce(Steps<C>) -> Steps<C>) -> Self {
        let steps = Steps::record(steps);
        self.0.add(|writer, choice| match choice.otherwise {
            None => choice.otherwise = Some(writer.collect(steps)),
            Some(_) => writer.misplaced("otherwise", "an arm"),
        });
        self
    }

    #[track_caller]
    fn amend(
        mut self,
        method: &'static str,
        amend: impl FnOnce(&mut Writer<C>, &mut ChooseArm) + Send + 'static,
    ) -> Self {
        self.0.add(move |writer, choice| {
            match choice.arms.last_mut().filter(|_| choice.otherwise.is_none()) {
                Some(arm) => amend(writer, arm),
                None => writer.misplaced(method, "an arm"),
            }
        });
        self
    }
}

impl<C: Context + ?Sized> fmt::Debug for Race<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Race").finish_non_exhaustive()
    }
}

impl<C: Context + ?Sized> fmt::Debug for Choose<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Choose").finish_non_exhaustive()
    }
}
