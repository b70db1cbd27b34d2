//! Knows a label that was renamed with no `was` by its statements, so that it need not start again.

use std::collections::HashMap;

use crate::save::describe::{Describer, Script};
use crate::save::mapping::Names;
use crate::save::model::{self, Likeness, Step, StepKind};

/// The most new labels of one state that are considered, so that a huge rewrite stays quick.
const CANDIDATES: usize = 64;

/// A new label of the same state that has most of a saved one, if its `namesake` has not.
pub(in crate::save) fn renamed<'a>(
    saved: &model::Script,
    namesake: Option<&Script<'a>>,
    names: &Names,
    describer: &mut Describer<'a>,
) -> Option<Script<'a>> {
    let kept = namesake.map_or(0, |it| common(&saved.steps, &it.steps, Likeness::Shape));
    let size = statements(&saved.steps).count();
    if 2 * kept > size {
        return None;
    }
    let state = names.state(saved.state)?;
    let mut is_new = vec![true; describer.definition.program().state(state).labels.len()];
    names.labels[saved.state as usize].iter().flatten().for_each(|&it| is_new[it as usize] = false);
    let newcomers = (0..).zip(is_new).filter(|it| it.1).take(CANDIDATES);
    let scored = newcomers.filter_map(|(label, _)| {
        let script = describer.script(state, label);
        let [alike, same] =
            [Likeness::Shape, Likeness::Same].map(|it| common(&saved.steps, &script.steps, it));
        let others = statements(&script.steps).count() - alike;
        (2 * alike > size).then_some(((size - alike, size - same.min(size), others), script))
    });
    scored.min_by_key(|it| it.0).map(|it| it.1)
}

fn statements(steps: &[Step]) -> impl Iterator<Item = &Step> {
    steps.iter().filter(|it| !it.kind.is_structure() && it.kind != StepKind::Effect)
}

/// How many statements both have.
fn common(old: &[Step], new: &[Step], level: Likeness) -> usize {
    let mut counts = HashMap::<_, [usize; 2]>::new();
    for (side, steps) in [old, new].into_iter().enumerate() {
        statements(steps).for_each(|it| counts.entry(it.wording.at(level)).or_default()[side] += 1);
    }
    counts.values().map(|&[old, new]| old.min(new)).sum()
}
