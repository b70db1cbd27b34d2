//! Finds where the threads of a saved label stand in the label as it is now.
//!
//! | file | job |
//! |---|---|
//! | `align` | pairs the old steps with the new, once for a label |
//! | `placing` | puts the threads of one agent at sites of the new code |
//! | `locals` | gives them their values |
//! | `crossing` | names what will be repeated or skipped from there |
//!
//! The last three make a [`Plan`], which serves every agent that stands in the same places.

mod align;
mod crossing;
mod locals;
mod placing;
mod tree;

use std::collections::HashMap;
use std::sync::Arc;

use self::crossing::Groups;
pub(in crate::save) use self::locals::{Carried, Fresh};
pub(in crate::save) use self::placing::Resume;
use self::tree::{Progress, Tree};
use crate::error::Error;
use crate::save::describe::Script;
use crate::save::model::{self, Edge, StepKind, Waiting};
use crate::save::report::{AdjustmentKind, Note};

/// A saved thread, without its values.
#[derive(Clone, Copy)]
pub(in crate::save) struct Stand<'a> {
    pub wait: &'a model::Wait,
    pub waiting: Waiting,
}

#[derive(Default)]
pub(in crate::save) struct Plan {
    /// The site of each thread. One that waits for its branches comes before them.
    pub threads: Vec<(u32, Resume)>,
    /// The saved threads that have no successor, in order.
    pub dropped: Vec<usize>,
    /// In order of declaration.
    pub locals: Vec<Carried>,
    pub notes: Vec<Note>,
    /// Whether the agent has something to do at once.
    pub settles: bool,
}

/// A saved label and its successor.
pub(in crate::save) struct LabelMatch<'a> {
    pub script: Script<'a>,
    old: Tree,
    new: Tree,
    /// For each old step its partner, and the other way round.
    partners: Vec<Option<usize>>,
    origins: Vec<Option<usize>>,
    sites: HashMap<(usize, Edge), u32>,
    /// If anything has changed.
    groups: Option<Groups>,
}

impl Stand<'_> {
    fn is_over(self) -> bool {
        matches!(self.waiting, Waiting::Starting | Waiting::Ready(_))
    }

    /// Where it is, for telling what has been passed. Its branches speak for an `all` or a `race`.
    fn place(self) -> Option<(usize, Edge)> {
        let edge = match (self.wait.edge, self.waiting) {
            (_, Waiting::Branches) if self.wait.action.is_none() => return None,
            (Edge::At, _) if self.is_over() => Edge::After,
            (edge, _) => edge,
        };
        Some((self.wait.step as usize, edge))
    }
}

impl<'a> LabelMatch<'a> {
    pub fn new(saved: &model::Script, script: Script<'a>) -> Result<Self, Error> {
        let (old, new) = (Tree::new(&saved.steps)?, Tree::new(&script.steps)?);
        let partners = align::align(&old, &new);
        let mut origins = vec![None; new.steps.len()];
        for (step, partner) in partners.iter().enumerate() {
            partner.iter().for_each(|&partner| origins[partner] = Some(step));
        }
        let sites = script.label.sites.clone().map(|site| {
            let (step, edge) = script.place(site);
            ((step as usize, edge), site)
        });
        let groups = (old.steps != new.steps).then(|| Groups::new(&old, &new));
        Ok(Self { sites: sites.collect(), script, old, new, partners, origins, groups })
    }

    pub fn is_edited(&self) -> bool {
        self.groups.is_some()
    }

    fn note(&self, kind: AdjustmentKind) -> Note {
        let state = self.script.definition.program().state(self.script.state);
        Note::new(kind, (Some(&state.name), &self.script.label.name))
    }

    /// The steps of the threads are known to be in the saved script.
    pub fn plan(&self, stands: &[Stand<'_>]) -> Plan {
        let before = self.old.progress(stands.iter().filter_map(|it| it.place()));
        let mut plan = self.place(stands, &before);
        let program = self.script.definition.program();
        let places = plan.threads.iter().filter_map(|&(site, resume)| {
            let (step, edge) = self.script.place(site);
            let edge = match resume {
                Resume::Branches => return None,
                Resume::As(thread) if !stands[thread].is_over() => edge,
                _ if edge == Edge::At => Edge::After,
                _ => edge,
            };
            Some((step as usize, edge))
        });
        let after = self.new.progress(places);

        let mut is_kept = vec![false; stands.len()];
        for &(_, resume) in &plan.threads {
            if let Resume::As(thread) = resume {
                is_kept[thread] = true;
            }
        }
        plan.dropped = (0..stands.len()).filter(|&thread| !is_kept[thread]).collect();
        let lost = plan.dropped.iter().map(|&thread| &stands[thread]);
        let lost = lost.filter(|it| it.place().is_some_and(|(_, edge)| edge == Edge::At));
        let lost = lost.map(|it| self.note(AdjustmentKind::WaitLost).about(&it.wait.title));
        let lost = Vec::from_iter(lost);
        let says_little =
            |it| self.old.kind(it).is_structure() && self.old.kind(it) != StepKind::Loop;
        if plan.settles && self.origins.iter().flatten().all(|&it| says_little(it)) {
            plan.threads = vec![(self.script.label.sites.start, Resume::Now)];
            plan.dropped = (0..stands.len()).collect();
            plan.notes = vec![self.note(AdjustmentKind::LabelStarted)];
        } else {
            plan.notes.splice(..0, lost);
            self.carry_locals(stands, [&before, &after], &mut plan);
            self.note_crossings([&before, &after], &mut plan);
        }
        // What a `hold` has kept back must get its turn.
        let is_held = plan.threads.iter().any(|&(site, _)| program.site(site).held);
        plan.settles |= !is_held && stands.iter().any(|it| it.wait.held);
        plan
    }

    /// For a save that does not say where its label stands: the wait that was taken for each.
    pub fn note_guesses(&self, stands: &[Stand<'_>], plan: &mut Plan) {
        for (thread, stand) in stands.iter().enumerate() {
            if stand.place().is_some() && plan.dropped.binary_search(&thread).is_err() {
                let title = &stand.wait.title;
                let guess = format!("it stands at `{title}`, and no statement has crossed that");
                plan.notes.push(self.note(AdjustmentKind::Guessed).about(&guess.into()));
            }
        }
    }

    fn note_crossings(&self, [before, after]: [&[Progress]; 2], plan: &mut Plan) {
        let Some(groups) = &self.groups else { return };
        let module = &self.script.definition.unit.module;
        let mut covered = 0..0;
        let is_over = |it: Option<usize>, progress: &[Progress]| {
            it.is_some_and(|it| progress[it] == Progress::Passed)
        };
        let old = self.old.with_laps(before, |it| is_over(self.partners[it], after));
        let new = self.new.with_laps(after, |it| is_over(self.origins[it], before));
        for (step, kind) in groups.crossed(&old, &new) {
            // A `let` that is now behind the wait gets its value all the same, if that is needed.
            let is_skipped = kind == AdjustmentKind::StatementSkipped;
            if covered.contains(&step) || (is_skipped && self.new.kind(step) == StepKind::Let) {
                continue;
            }
            covered = self.new.subtree(step);
            if is_skipped && plan.locals.iter().any(|it| it.runs(self.new.parent(step))) {
                continue;
            }
            let place = self.script.nodes[step].map(|node| module.sources.place(node.span()));
            let title = self.script.title(step as u32);
            let detail: Arc<str> = match place {
                Some(place) => format!("`{title}` at line {}", place.line()).into(),
                None => title,
            };
            plan.notes.push(self.note(kind).about(&detail));
        }
    }
}
