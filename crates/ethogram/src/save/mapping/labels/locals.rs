//! Gives the locals of a placed label their values: saved ones if it can, and else first ones.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::Hash;
use std::sync::Arc;

use super::tree::Progress;
use super::{LabelMatch, Plan, Stand};
use crate::program::{LAPS, Local, MEMO, Source};
use crate::save::model::{self, Likeness, StepKind};
use crate::save::report::{AdjustmentKind, Note};
use crate::value::Word;

/// One of the program's locals, and where its value comes from.
pub(in crate::save) struct Carried {
    pub local: u32,
    step: usize,
    /// A saved thread, and a position among its locals.
    pub saved: Option<(usize, usize)>,
    /// What it gets, and what is reported, if there is no saved value or that does not fit.
    pub fresh: Fresh,
    pub note: Option<Note>,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::save) enum Fresh {
    Word(Word),
    Initialiser,
}

impl Carried {
    /// Whether the migration computes the value that this step gives.
    pub(super) fn runs(&self, step: usize) -> bool {
        self.step == step && self.saved.is_none() && self.fresh == Fresh::Initialiser
    }
}

/// A local of the source, and not one that the compiler keeps.
fn is_written(name: &str) -> bool {
    !name.starts_with('#')
}

/// The saved locals and the present ones, and the pairs that have been made of them.
struct Pairing<'a> {
    /// With the step that each one's has become.
    old: Vec<(&'a model::Local, Option<u32>)>,
    new: Vec<model::Local>,
    is_taken: Vec<bool>,
    origins: Vec<Option<usize>>,
}

impl Pairing<'_> {
    /// Pairs those that are still single and have equal keys, in order of declaration.
    fn by<K: Eq + Hash>(&mut self, key: impl Fn(&model::Local, Option<u32>) -> Option<K>) {
        let mut single = HashMap::<K, VecDeque<usize>>::new();
        for (at, &(old, step)) in self.old.iter().enumerate().filter(|it| !self.is_taken[it.0]) {
            key(old, step).into_iter().for_each(|key| single.entry(key).or_default().push_back(at));
        }
        for (new, origin) in self.new.iter().zip(&mut self.origins).filter(|it| it.1.is_none()) {
            *origin = key(new, Some(new.step)).and_then(|key| single.get_mut(&key)?.pop_front());
            origin.iter().for_each(|&at| self.is_taken[at] = true);
        }
    }

    fn pair(&mut self) {
        let names = |locals: Vec<&model::Local>| {
            HashSet::<_>::from_iter(locals.into_iter().map(|it| it.name.clone()))
        };
        let in_both: HashSet<Arc<str>> =
            &names(self.old.iter().map(|it| it.0).collect()) & &names(self.new.iter().collect());
        // Operands share a name, and one must never be taken for another.
        let is_operand = |it: &model::Local| matches!(&*it.name, "#operand" | "#so far");

        self.by(|it, step| Some((step?, it.name.clone(), it.source)));
        self.by(|it, step| Some((step?, it.name.clone(), it.source.at(Likeness::Shape))));
        self.by(|it, step| (!is_operand(it)).then_some((step?, it.name.clone())));
        self.by(|it, _| is_written(&it.name).then(|| it.name.clone()));
        // The rest have been renamed, or hold the same value for another purpose.
        let is_renamed = |it: &model::Local| !in_both.contains(&it.name) || !is_written(&it.name);
        let has_source = |it: &model::Local| it.source != model::Wording::default();
        self.by(|it, step| {
            (is_renamed(it) && has_source(it)).then_some((step?, it.source.at(Likeness::Anonymous)))
        });
        self.by(|it, step| {
            (is_renamed(it) && is_written(&it.name))
                .then_some((step?, it.source.at(Likeness::Shape)))
        });
        self.by(|it, _| {
            (is_renamed(it) && is_written(&it.name) && has_source(it))
                .then_some(it.source.at(Likeness::Anonymous))
        });
    }
}

impl LabelMatch<'_> {
    pub(super) fn carry_locals(
        &self,
        stands: &[Stand<'_>],
        progress: [&[Progress]; 2],
        plan: &mut Plan,
    ) {
        let program = self.script.definition.program();
        let live = plan.threads.iter().flat_map(|&(site, _)| program.live_locals(site));
        let live = Vec::from_iter(BTreeSet::from_iter(live));
        let places = saved_locals(stands);
        let old = places.iter().map(|&(thread, at)| {
            let local = &stands[thread].wait.locals[at];
            (local, self.partners[local.step as usize].map(|it| it as u32))
        });
        let mut pairing = Pairing {
            old: old.collect(),
            new: live.iter().map(|&it| self.script.local(it)).collect(),
            is_taken: vec![false; places.len()],
            origins: vec![None; live.len()],
        };
        pairing.pair();

        for (&(old, _), _) in pairing.old.iter().zip(&pairing.is_taken).filter(|it| !it.1) {
            if is_written(&old.name) || &*old.name == LAPS {
                plan.notes.push(self.note(AdjustmentKind::LocalLost).about(&title(&old.name)));
            }
        }
        // An initialiser may use earlier locals, which are then needed too.
        let mut running = HashSet::new();
        for (&index, origin) in live.iter().zip(pairing.origins).rev() {
            let local = &program.locals[index as usize];
            let saved = origin.map(|at| places[at]);
            let carried =
                self.carry(index, saved, progress, self.is_needed(local, progress[1], &running));
            running.extend((carried.fresh == Fresh::Initialiser).then_some(carried.step));
            plan.locals.push(carried);
        }
        plan.locals.reverse();
    }

    fn carry(
        &self,
        index: u32,
        saved: Option<(usize, usize)>,
        [before, after]: [&[Progress]; 2],
        is_needed: bool,
    ) -> Carried {
        let definition = self.script.definition;
        let local = &definition.program().locals[index as usize];
        let (step, zero) =
            (self.script.position(local.step) as usize, definition.unit.module.zero(local.ty));
        let note = || self.note(AdjustmentKind::LocalReset).about(&title(&local.name));
        // The wait itself has yet to give these their values.
        let is_to_come = after[step] == Progress::Open
            && (matches!(local.source, Source::Field { .. })
                || matches!(&*local.name, "#result" | MEMO));

        let (fresh, note) = match local.source {
            _ if is_to_come || (!is_needed && saved.is_none()) => (Fresh::Word(zero), None),
            Source::FirstLap(word) => (Fresh::Word(word), saved.map(|_| note())),
            _ if !is_needed || self.has_acted(local, step, before) => {
                (Fresh::Word(zero), Some(note()))
            }
            _ if local.initialiser.is_some() => (Fresh::Initialiser, saved.map(|_| note())),
            _ if saved.is_none() && is_written(&local.name) && self.origins[step].is_none() => {
                (Fresh::Word(zero), Some(note().harmless()))
            }
            _ => (Fresh::Word(zero), Some(note())),
        };
        Carried { local: index, step, saved, fresh, note }
    }

    /// Whether to compute a local's value would do again what the label has done.
    fn has_acted(&self, local: &Local, step: usize, before: &[Progress]) -> bool {
        let Source::Expression(value) = local.source else { return false };
        let value = self.script.nodes[step]
            .into_iter()
            .flat_map(|it| it.tree())
            .find(|it| it.id() == value);
        let inside: HashSet<_> =
            value.into_iter().flat_map(|it| it.tree()).map(|it| it.id()).collect();
        self.new.children(step).any(|call| {
            let is_done = |old: usize| {
                before[old] == Progress::Passed && self.old.kind(old) == StepKind::Deed
            };
            self.script.nodes[call].is_some_and(|it| inside.contains(&it.id()))
                && self.origins[call].is_some_and(is_done)
        })
    }

    fn is_needed(&self, local: &Local, after: &[Progress], running: &HashSet<usize>) -> bool {
        let own = self.script.position(local.step) as usize;
        let comes_round = |step: usize| {
            let is_open_loop =
                |&it: &usize| self.new.kind(it) == StepKind::Loop && after[it] == Progress::Open;
            let mut loops = self.new.ancestors(step).filter(is_open_loop);
            loops.any(|it| !self.new.subtree(it).contains(&own))
        };
        let is_to_run = |step: usize| match after[step] {
            Progress::Ahead => true,
            Progress::Open if self.new.kind(step) != StepKind::Choice => true,
            _ => {
                comes_round(step)
                    || self.new.ancestors(step).chain([step]).any(|it| running.contains(&it))
            }
        };
        !is_written(&local.name)
            || local.users.iter().any(|&it| is_to_run(self.script.position(it) as usize))
    }
}

/// Each saved local once, as a thread and a position. A branch has those of the threads around it.
fn saved_locals(stands: &[Stand<'_>]) -> Vec<(usize, usize)> {
    let mut met = HashSet::new();
    let all = stands.iter().enumerate().flat_map(|(thread, it)| {
        it.wait.locals.iter().enumerate().map(move |(at, local)| (thread, at, local.step))
    });
    all.filter(|&(_, at, step)| met.insert((at, step)))
        .map(|(thread, at, _)| (thread, at))
        .collect()
}

fn title(name: &str) -> Arc<str> {
    match name {
        LAPS => "the count of laps".into(),
        name if is_written(name) => format!("local `{name}`").into(),
        _ => "a value that was computed before the wait".into(),
    }
}
