//! Puts the threads of a saved label at sites of the new one.
//!
//! The threads are worked out from the new code, from the outside in, so they always make a legal
//! set. Sites are numbered in the order in which they are reached.

use std::collections::BTreeMap;
use std::ops::Range;

use super::tree::Progress;
use super::{LabelMatch, Plan, Stand};
use crate::program::SiteKind;
use crate::save::model::{Edge, Likeness, StepKind, Waiting};
use crate::save::report::AdjustmentKind;
use crate::typed::StmtKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::save) enum Resume {
    /// It waits as this saved thread did.
    As(usize),
    Branches,
    /// It goes on at once.
    Now,
}

struct Placer<'a> {
    label: &'a LabelMatch<'a>,
    before: &'a [Progress],
    /// The sites at which saved threads can go on waiting.
    waits: BTreeMap<u32, usize>,
    /// The sites that the label is known to have reached, each with the old step that says so.
    reached: BTreeMap<u32, usize>,
    plan: Plan,
}

impl LabelMatch<'_> {
    pub(super) fn place(&self, stands: &[Stand<'_>], before: &[Progress]) -> Plan {
        let program = self.script.definition.program();
        let waits = stands.iter().enumerate().rev().filter_map(|(thread, it)| {
            it.place()?;
            let site = *self.sites.get(&(self.partners[it.wait.step as usize]?, it.wait.edge))?;
            can_wait(&program.site(site).kind, it.waiting).then_some((site, thread))
        });
        let reached =
            (0..before.len()).filter_map(|step| Some((self.reached(step, before)?, step)));
        let (waits, reached) = (waits.collect(), reached.collect());
        let mut placer = Placer { label: self, before, waits, reached, plan: Plan::default() };
        placer.place(self.script.label.sites.clone());
        placer.plan.settles = placer.plan.threads.iter().any(|it| it.1 == Resume::Now);
        placer.plan
    }

    /// The site that a label has got to, going by one of its old steps.
    fn reached(&self, step: usize, before: &[Progress]) -> Option<u32> {
        let (partner, parent) = (self.partners[step]?, self.old.parent(step));
        let site = |step, edge| self.sites.get(&(step, edge)).copied();
        let is_value = self.script.nodes[partner].is_some_and(|it| it.expression().is_some());
        // All `if`s and loops read much alike, so one may have been joined to a stranger.
        let after = |step| site(step, Edge::After).filter(|_| !self.has_work_left(step, before));
        match before[step] {
            Progress::Passed if is_value && before[parent] == Progress::Passed => {
                site(self.new.parent(partner), Edge::After)
            }
            Progress::Passed if self.old.kind(step).is_structure() => after(partner),
            Progress::Passed => site(partner, Edge::After),
            Progress::Open if self.has_lost_its_outcome(step, partner, before) => after(partner),
            // A function that no longer waits cannot be entered halfway, nor may it act again.
            Progress::Open if is_value && self.new.kind(partner) == StepKind::Deed => {
                let is_done = |it: usize| {
                    before[it] == Progress::Passed && self.old.kind(it) == StepKind::Deed
                };
                site(self.new.parent(partner), Edge::After)
                    .filter(|_| self.old.subtree(step).any(is_done))
            }
            // To go on inside an arm skips its condition, so it must be the same arm.
            Progress::Open if self.old.kind(step) == StepKind::Block => {
                let is_inside = |it: usize| {
                    self.partners[it].is_some_and(|it| self.new.subtree(partner).contains(&it))
                        && !self.old.kind(it).is_structure()
                };
                let likeness =
                    self.old.steps[step].wording.likeness(self.new.steps[partner].wording);
                let is_same = self.partners[parent] == Some(self.new.parent(partner))
                    && likeness >= Some(Likeness::Shape);
                site(partner, Edge::Inside)
                    .filter(|_| is_same || self.old.subtree(step).any(is_inside))
            }
            _ => None,
        }
    }

    /// Whether a new step has a statement in it that was still to come.
    fn has_work_left(&self, step: usize, before: &[Progress]) -> bool {
        let statements = self.new.subtree(step).filter(|&it| !self.new.kind(it).is_structure());
        statements.filter_map(|it| self.origins[it]).any(|it| before[it] == Progress::Ahead)
    }

    /// Whether the arm that an `if`, a `choose` or a `race` had taken is gone. To decide it again
    /// would give the agent a second outcome.
    fn has_lost_its_outcome(&self, step: usize, partner: usize, before: &[Progress]) -> bool {
        let open_block = |step: usize| {
            let is_open =
                |&it: &usize| before[it] == Progress::Open && self.old.kind(it) == StepKind::Block;
            self.old.children(step).find(is_open)
        };
        let taken = match self.script.nodes[partner].and_then(|it| it.statement()) {
            Some(StmtKind::If { .. } | StmtKind::Choose { .. }) => open_block(step),
            Some(StmtKind::Race(_)) => open_block(step).and_then(open_block),
            _ => None,
        };
        taken.is_some_and(|arm| {
            self.old
                .subtree(arm)
                .all(|it| self.old.kind(it).is_structure() || self.partners[it].is_none())
                && self.reached(arm, before).is_none()
        })
    }
}

impl Placer<'_> {
    /// Places the thread of a label or a branch, and those of its own branches.
    fn place(&mut self, sites: Range<u32>) {
        let program = self.label.script.definition.program();
        // If two waits that were side by side now follow each other, it is at the first.
        let (site, resume) = match self.waits.range(sites.clone()).next() {
            Some((&site, &thread)) => (site, Resume::As(thread)),
            None => (
                self.reached.range(sites.clone()).next_back().map_or(sites.start, |it| *it.0),
                Resume::Now,
            ),
        };
        let Some((fork_site, fork)) = program.fork_around(sites.start, site) else {
            return self.plan.threads.push((site, resume));
        };

        let (own, is_race) =
            (self.plan.threads.len(), matches!(program.site(fork_site).kind, SiteKind::Race(_)));
        self.plan.threads.push((fork_site, Resume::Branches));
        let is_undecided = is_race && fork.branches.iter().any(|it| self.has_wait(it));
        for branch in &fork.branches {
            if is_undecided && !self.has_wait(branch) {
                self.forget_outside(fork_site, branch);
            }
            let block = self.label.script.place(branch.start).0;
            if is_race || !self.is_done(block as usize, branch) {
                self.place(branch.clone());
            }
            if self.plan.threads.last() == Some(&(branch.start, Resume::Now)) {
                let note = self.label.note(AdjustmentKind::BranchStarted);
                self.plan.notes.push(note.about(&self.label.script.title(block)));
            }
        }
        if self.plan.threads.len() == own + 1 {
            self.plan.threads[own].1 = Resume::Now;
        }
    }

    fn has_wait(&self, sites: &Range<u32>) -> bool {
        self.waits.range(sites.clone()).next().is_some()
    }

    /// A branch must not win a `race` for reading like a wait that was passed somewhere else.
    fn forget_outside(&mut self, race: u32, branch: &Range<u32>) {
        let label = self.label;
        let origin = label.origins[label.script.place(race).0 as usize];
        let inside = origin.map_or(0..0, |it| label.old.subtree(it));
        let strays = self.reached.range(branch.clone()).filter(|it| !inside.contains(it.1));
        for site in Vec::from_iter(strays.map(|it| *it.0)) {
            self.reached.remove(&site);
        }
    }

    /// Whether a branch of an `all` has ended. A new one that cannot wait would have, long ago.
    fn is_done(&self, block: usize, sites: &Range<u32>) -> bool {
        let label = self.label;
        let progress = |step: usize| label.origins[step].map(|old| self.before[old]);
        let mut steps = label.new.subtree(block).filter(|&it| !label.new.kind(it).is_structure());
        if self.has_wait(sites)
            || steps
                .clone()
                .any(|it| matches!(progress(it), Some(Progress::Open | Progress::Ahead)))
        {
            return false;
        }
        let program = label.script.definition.program();
        let cannot_wait = |site: u32| {
            use SiteKind::{After, Branch, Inside, Pushed};
            matches!(program.site(site).kind, Branch | Inside | After | Pushed)
        };
        let had_ended =
            progress(block) == Some(Progress::Passed) && steps.any(|it| progress(it).is_some());
        had_ended || (progress(block) != Some(Progress::Open) && sites.clone().all(cannot_wait))
    }
}

fn can_wait(site: &SiteKind, waiting: Waiting) -> bool {
    matches!(
        (waiting, site),
        (Waiting::Starting | Waiting::Ready(_), _)
            | (Waiting::Sleep(_), SiteKind::Sleep)
            | (Waiting::Event, SiteKind::Event { .. })
            | (Waiting::Poll, SiteKind::Until { .. } | SiteKind::EveryTick { .. })
            | (Waiting::Action { .. }, SiteKind::Action { .. })
    )
}
