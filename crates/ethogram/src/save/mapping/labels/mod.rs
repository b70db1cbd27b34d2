//! Finds where the threads of a saved label stand in the label as it is now.
//!
//! | file | job |
//! |---|---|
//! | `renaming` | knows a label by its statements, if its name is gone |
//! | `align` | pairs the old steps with the new, once for a label |
//! | `elsewhere` | finds what has moved to or from other code, likewise once |
//! | `placing` | puts the threads of one agent at sites of the new code |
//! | `locals` | gives them their values |
//! | `crossing` | names what will be repeated or skipped from there |
//!
//! The last three make a [`Plan`], which serves every agent that stands in the same places.

mod align;
mod crossing;
mod elsewhere;
mod locals;
mod placing;
mod renaming;
mod tree;

use std::collections::HashMap;

use self::crossing::Groups;
use self::elsewhere::{Elsewhere, Moves};
pub(in crate::save) use self::locals::{Carried, Fresh};
pub(in crate::save) use self::placing::Resume;
use self::tree::{Progress, Tree};
use crate::error::Error;
use crate::limits;
use crate::save::describe::{Describer, Script};
use crate::save::item;
use crate::save::mapping::Names;
use crate::save::model::{self, Description, Edge, StepKind, Waiting};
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
    moves: Moves,
    /// The guess that it is the same label, if only its statements say so.
    pub renamed: Option<Note>,
    /// The guess that nothing has moved among the effects that are not listed.
    unlisted: Option<Note>,
}

/// For each saved script, unless its label is gone.
pub(super) fn matches<'a>(
    saved: &Description,
    names: &Names,
    describer: &mut Describer<'a>,
) -> Result<Vec<Option<LabelMatch<'a>>>, Error> {
    let (mut labels, mut elsewhere) = (Vec::new(), None);
    for script in &saved.scripts {
        let label = *item(item(&names.labels, script.state, "state")?, script.label, "label")?;
        let namesake = names.state(script.state).zip(label);
        let namesake = namesake.map(|(state, label)| describer.script(state, label));
        let now = renaming::renamed(script, namesake.as_ref(), names, describer).or(namesake);
        let Some(now) = now else {
            labels.push(None);
            continue;
        };
        let mut found = LabelMatch::new(script, now)?;
        if label != Some(found.script.index) {
            found.guess_name(&saved.states[script.state as usize].labels[script.label as usize]);
        }
        if found.groups.is_some() {
            let all = || Elsewhere::new(&saved.passages, names, describer);
            elsewhere.get_or_insert_with(all).find_moves(script, &mut found);
        }
        labels.push(Some(found));
    }
    Ok(labels)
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
    fn new(saved: &model::Script, script: Script<'a>) -> Result<Self, Error> {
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
        let is_unsure =
            saved.unlisted != script.unlisted || (groups.is_some() && saved.unlisted.is_some());
        let (sites, (moves, renamed, unlisted)) = (sites.collect(), Default::default());
        let mut label =
            Self { sites, script, old, new, partners, origins, groups, moves, renamed, unlisted };
        if is_unsure {
            let most = limits::LABEL_EFFECTS;
            let guess = format!("nothing has moved past the first {most} effects of its calls");
            label.unlisted = Some(label.note(AdjustmentKind::Guessed).about(&guess.into()));
        }
        Ok(label)
    }

    fn guess_name(&mut self, earlier: &str) {
        let guess = format!("it is the label that was called `{earlier}`").into();
        self.renamed = Some(self.note(AdjustmentKind::Guessed).about(&guess));
    }

    pub fn is_edited(&self) -> bool {
        self.groups.is_some() || self.unlisted.is_some()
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
        plan.notes.extend(self.unlisted.clone());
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
            plan.notes.push(self.note(kind).about(&self.script.located(step)));
        }
        self.note_moves([&old, &new], &mut plan.notes);
    }
}
