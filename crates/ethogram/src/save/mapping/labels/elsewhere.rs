//! Finds the statements that a patch has moved between a label and the machine's other code.
//!
//! Like [`crossing`](super::crossing), it counts. If the label has one fewer `pay()` and `exit` has
//! one more, then that has moved, and an agent that had passed it will pay again.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::LabelMatch;
use super::tree::{Progress, Tree};
use crate::save::describe::{self, Describer, Passage};
use crate::save::mapping::Names;
use crate::save::model::{self, Code, Likeness, StepKind};
use crate::save::report::{AdjustmentKind, Note};
use crate::typed::StateIndex;

/// When other code runs, for an agent that stands in a label.
#[derive(Clone, Copy, PartialEq, Eq)]
enum When {
    Before,
    After,
    Either,
}

/// A statement has come from code that runs then, or gone to it.
pub(super) struct Move {
    when: When,
    /// What a report calls it in its new place, if it has left the label.
    title: Option<Arc<str>>,
}

/// By the shape of the statement.
pub(super) type Moves = HashMap<u32, Vec<Move>>;

/// All the code of a machine, before and after the patch.
pub(in crate::save) struct Elsewhere<'a> {
    names: &'a Names,
    old: &'a [model::Passage],
    new: Vec<Passage<'a>>,
    shapes: HashMap<u32, Holders>,
}

/// The old passages that have a shape, and the new ones with its position there.
type Holders = (Vec<usize>, Vec<(usize, usize)>);

impl<'a> Elsewhere<'a> {
    pub fn new<'d: 'a>(
        old: &'a [model::Passage],
        names: &'a Names,
        now: &mut Describer<'d>,
    ) -> Self {
        let (new, mut shapes) = (now.passages(), HashMap::<_, Holders>::new());
        for (at, passage) in old.iter().enumerate() {
            passage.shapes.iter().for_each(|&shape| shapes.entry(shape).or_default().0.push(at));
        }
        for (at, passage) in new.iter().enumerate() {
            for (position, &shape) in passage.described.shapes.iter().enumerate() {
                shapes.entry(shape).or_default().1.push((at, position));
            }
        }
        Self { names, old, new, shapes }
    }

    /// What an old passage has become, by name.
    fn successor(&self, old: &model::Passage) -> Option<(u32, Code)> {
        let state = self.names.state(old.state)?.into();
        let Code::Label(label) = old.code else { return Some((state, old.code)) };
        Some((state, Code::Label((*self.names.labels[old.state as usize].get(label as usize)?)?)))
    }

    pub fn find_moves(&self, saved: &model::Script, label: &mut LabelMatch<'_>) {
        let mut gains = HashMap::<u32, isize>::new();
        for (tree, by) in [(&label.old, -1), (&label.new, 1)] {
            shapes(tree).for_each(|shape| *gains.entry(shape).or_default() += by);
        }
        let (definition, state) = (label.script.definition, label.script.state);
        let own = [(saved.state, saved.label), (state.into(), label.script.index)];
        let is_own = |it: &model::Passage, (state, label)| {
            (it.state, it.code) == (state, Code::Label(label))
        };
        let old_jumps = Jumps::new(self.old.iter(), own[0]);
        let new_jumps = Jumps::new(self.new.iter().map(|it| &it.described), own[1]);
        let when = |now: Option<StateIndex>, code, jumps: &Jumps| match (now, code) {
            (Some(now), Code::Label(label)) if now == state => jumps.when(label),
            (Some(now), _) if !definition.program().contains(now, state) => When::Either,
            (Some(_), Code::Entering) => When::Before,
            (Some(_), Code::Ending) => When::After,
            _ => When::Either,
        };

        for (shape, gain) in gains.into_iter().filter(|it| it.1 != 0) {
            let Some((old, new)) = self.shapes.get(&shape) else { continue };
            // For each passage, the statements of this shape that it had and that it has.
            let mut passages = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
            for it in old.iter().map(|&at| &self.old[at]).filter(|it| !is_own(it, own[0])) {
                let successor = self.successor(it).ok_or((it.state, it.code));
                passages.entry(successor).or_default().0.push(it);
            }
            for &(at, position) in new {
                let Passage { described: it, nodes } = &self.new[at];
                if !is_own(it, own[1]) {
                    passages
                        .entry(Ok((it.state, it.code)))
                        .or_default()
                        .1
                        .push((it, nodes[position]));
                }
            }
            let moves = passages.values().filter_map(|(had, has)| match gain > 0 {
                true => had.get(has.len()).map(|it| Move {
                    when: when(self.names.state(it.state), it.code, &old_jumps),
                    title: None,
                }),
                false => has.get(had.len()).map(|&(it, node)| Move {
                    when: when(Some(it.state as StateIndex), it.code, &new_jumps),
                    title: Some(describe::located(&definition.unit.module, node)),
                }),
            });
            let moves = Vec::from_iter(moves);
            label.moves.extend((!moves.is_empty()).then_some((shape, moves)));
        }
    }
}

fn shapes(tree: &Tree) -> impl Iterator<Item = u32> {
    tree.steps.iter().map(|step| step.wording.at(Likeness::Shape))
}

/// The labels of a state that lead to one of them, and those that it leads to.
struct Jumps {
    earlier: HashSet<u32>,
    later: HashSet<u32>,
}

impl Jumps {
    fn new<'a>(
        passages: impl Iterator<Item = &'a model::Passage>,
        (state, own): (u32, u32),
    ) -> Self {
        let (mut sources, mut targets) = <(HashMap<_, Vec<_>>, HashMap<_, Vec<_>>)>::default();
        for passage in passages.filter(|it| it.state == state) {
            let Code::Label(from) = passage.code else { continue };
            passage.jumps.iter().for_each(|&to| sources.entry(to).or_default().push(from));
            targets.insert(from, passage.jumps.clone());
        }
        let reach = |mut next: HashMap<u32, Vec<u32>>| {
            let (mut pending, mut reached) = (vec![own], HashSet::new());
            while let Some(label) = pending.pop() {
                reached.insert(label);
                pending.extend(next.remove(&label).into_iter().flatten());
            }
            reached
        };
        Self { earlier: reach(sources), later: reach(targets) }
    }

    fn when(&self, label: u32) -> When {
        match (self.earlier.contains(&label), self.later.contains(&label)) {
            (true, false) => When::Before,
            (false, true) => When::After,
            _ => When::Either,
        }
    }
}

impl LabelMatch<'_> {
    /// Given how far each old and new step has got.
    pub(super) fn note_moves(&self, [before, after]: [&[Progress]; 2], notes: &mut Vec<Note>) {
        use AdjustmentKind::{StatementRepeated, StatementSkipped};
        let old = (true, [&self.old, &self.new], &self.partners, before);
        let new = (false, [&self.new, &self.old], &self.origins, after);
        for (has_left, trees, partners, progress) in [old, new] {
            // A call stands for the effects inside it.
            let mut covered = 0..0;
            for (step, shape) in shapes(trees[0]).enumerate() {
                let Some(moves) = self.moves.get(&shape) else { continue };
                let (kind, harmful) = match (progress[step], has_left) {
                    _ if covered.contains(&step) || is_in_both(step, trees, partners) => continue,
                    (Progress::Aside, true) => continue,
                    (Progress::Ahead, true) => (StatementSkipped, When::Before),
                    (_, true) => (StatementRepeated, When::After),
                    (Progress::Ahead, false) => (StatementRepeated, When::Before),
                    (_, false) => (StatementSkipped, When::After),
                };
                let moves = moves.iter().filter(|it| it.title.is_some() == has_left);
                let harmful = moves.filter(|it| it.when == harmful || it.when == When::Either);
                let Some(found) = harmful.min_by_key(|it| it.when == When::Either) else {
                    continue;
                };
                covered = trees[0].subtree(step);
                let title = found.title.clone().unwrap_or_else(|| self.script.located(step));
                let note = self.note(kind).about(&title);
                notes.push(if found.when == When::Either { note.uncertain() } else { note });
            }
        }
    }
}

/// Whether a step of one text of a label is in the other too. An effect has no partner, so it is if
/// what it belongs to has as many of its shape there.
fn is_in_both(step: usize, [own, other]: [&Tree; 2], partners: &[Option<usize>]) -> bool {
    let shape = |tree: &Tree, step: usize| tree.steps[step].wording.at(Likeness::Shape);
    if own.kind(step) != StepKind::Effect {
        return partners[step].is_some_and(|it| shape(other, it) == shape(own, step));
    }
    let count = |tree: &Tree, owner: usize| {
        tree.children(owner).filter(|&it| shape(tree, it) == shape(own, step)).count()
    };
    let owner = own.parent(step);
    partners[owner].is_some_and(|partner| count(other, partner) >= count(own, owner))
}
