//! The steps of a label as a tree, and how far a label has got in it.

use std::ops::Range;

use crate::error::Error;
use crate::save::damaged;
use crate::save::model::{Edge, Step, StepKind};

/// Parents come first, so the descendants of a step are those that follow it, up to its end.
pub(super) struct Tree {
    pub steps: Vec<Step>,
    /// The first step is its own.
    parents: Vec<usize>,
    ends: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Progress {
    Passed,
    /// A thread is at it or inside it.
    Open,
    Ahead,
    /// In an arm that was not taken.
    Aside,
}

impl Tree {
    pub fn new(steps: &[Step]) -> Result<Self, Error> {
        let (mut parents, mut ends) = (Vec::new(), vec![steps.len(); steps.len()]);
        let mut path = Vec::<usize>::new();
        for (index, step) in steps.iter().enumerate() {
            let depth = step.depth as usize;
            if depth > path.len() || (depth == 0) != (index == 0) {
                return Err(damaged("the steps of a label make no tree"));
            }
            path.drain(depth..).for_each(|closed| ends[closed] = index);
            parents.push(path.last().copied().unwrap_or(0));
            path.push(index);
        }
        match steps.first() {
            Some(_) => Ok(Self { steps: steps.to_vec(), parents, ends }),
            None => Err(damaged("a label has no steps")),
        }
    }

    pub fn kind(&self, step: usize) -> StepKind {
        self.steps[step].kind
    }

    pub fn parent(&self, step: usize) -> usize {
        self.parents[step]
    }

    /// Innermost first.
    pub fn ancestors(&self, step: usize) -> impl Iterator<Item = usize> {
        let up = |&step: &usize| (step != 0).then(|| self.parents[step]);
        std::iter::successors(up(&step), up)
    }

    /// A step and its descendants.
    pub fn subtree(&self, step: usize) -> Range<usize> {
        step..self.ends[step]
    }

    pub fn children(&self, step: usize) -> impl Iterator<Item = usize> {
        let inside = move |child: usize| (child < self.ends[step]).then_some(child);
        std::iter::successors(inside(step + 1), move |&child| inside(self.ends[child]))
    }

    /// Whether it is the wait of a `race`'s arm, which is all that a block can follow.
    pub fn leads_an_arm(&self, step: usize) -> bool {
        let parent = self.parent(step);
        let statement = if self.kind(parent) == StepKind::Wrapper { parent } else { step };
        let (block, next) = (self.parent(statement), self.ends[statement]);
        next < self.ends[block] && [block, next].map(|it| self.kind(it)) == [StepKind::Block; 2]
    }

    /// Counts what has been passed in an open loop as ahead, where the loop `is_over` in the other
    /// text of the label. The laps to come are then what the two differ in.
    pub fn with_laps(
        &self,
        progress: &[Progress],
        is_over: impl Fn(usize) -> bool,
    ) -> Vec<Progress> {
        let (mut counted, mut end) = (progress.to_vec(), 0);
        for (step, progress) in counted.iter_mut().enumerate() {
            match *progress {
                Progress::Open if self.kind(step) == StepKind::Loop && is_over(step) => {
                    end = end.max(self.ends[step]);
                }
                Progress::Passed if step < end => *progress = Progress::Ahead,
                _ => {}
            }
        }
        counted
    }

    /// How far each step has got, while threads stand at these places.
    pub fn progress(&self, places: impl IntoIterator<Item = (usize, Edge)>) -> Vec<Progress> {
        let mut edges = vec![None; self.steps.len()];
        edges[0] = Some(Edge::Inside);
        for (step, edge) in places {
            edges[step] = Some(edge);
            let unmarked = self.ancestors(step).take_while(|&it| edges[it].is_none());
            Vec::from_iter(unmarked).into_iter().for_each(|it| edges[it] = Some(Edge::Inside));
        }

        let mut progress = vec![Progress::Open; self.steps.len()];
        for step in 0..self.steps.len() {
            if progress[step] != Progress::Open {
                self.children(step).for_each(|child| progress[child] = progress[step]);
                continue;
            }
            let first_open = self.children(step).find(|&child| edges[child].is_some());
            let is_in_arm = first_open.is_some_and(|it| self.kind(it) == StepKind::Block);
            for child in self.children(step) {
                let is_block = self.kind(child) == StepKind::Block;
                progress[child] = match (edges[child], first_open) {
                    (Some(Edge::After), _) => Progress::Passed,
                    (Some(_), _) => Progress::Open,
                    // The operands of a wait come before it.
                    (None, None) if edges[step] == Some(Edge::At) && !is_block => Progress::Passed,
                    (None, None) => Progress::Ahead,
                    (None, Some(open)) => match self.kind(step) {
                        StepKind::All => Progress::Passed,
                        StepKind::Choice if is_block && (is_in_arm || child < open) => {
                            Progress::Aside
                        }
                        StepKind::Choice if is_in_arm && child > open => Progress::Aside,
                        _ if child < open => Progress::Passed,
                        _ => Progress::Ahead,
                    },
                };
            }
        }
        progress
    }
}
