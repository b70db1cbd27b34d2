//! Numbers a machine's transitions and labels in source order, which settles a tie between timers.
//!
//! That is the order of the machine written out in full. Where a template or a base stands in its own
//! file does not count.

use crate::program::Program;
use crate::source::{SourceFile, Span};
use crate::typed::{Machine, Module, ROOT, StateIndex};

#[derive(Clone, Copy)]
enum Member {
    Label(StateIndex, usize),
    Transition(usize),
    State(StateIndex),
}

pub(super) fn rank(program: &mut Program, machine: &Machine, module: &Module) {
    let mut transitions = vec![Vec::new(); machine.states.len()];
    for (index, it) in program.transitions.iter().enumerate() {
        transitions[usize::from(it.source)].push((it.span, Member::Transition(index)));
    }
    let (mut pending, mut all) = (vec![(Span::default(), Member::State(ROOT))], Vec::new());
    while let Some((span, member)) = pending.pop() {
        let Member::State(index) = member else {
            all.push((span, member));
            continue;
        };
        let state = &machine.states[usize::from(index)];
        let labels =
            state.labels.iter().enumerate().map(|(at, it)| (it.span, Member::Label(index, at)));
        let children = state
            .children
            .iter()
            .map(|&it| (machine.states[usize::from(it)].span, Member::State(it)));
        let own =
            merge(labels.collect(), std::mem::take(&mut transitions[usize::from(index)]), module);
        pending.extend(merge(own, children.collect(), module).into_iter().rev());
    }
    // What a builder adds comes after all text, in the order of its calls.
    let is_built = |span: &Span| {
        matches!(*module.sources.files[span.file as usize], SourceFile::Builder { .. })
    };
    all.sort_by_key(|&(span, _)| Some(span).filter(is_built));
    for (rank, (_, member)) in (1..).zip(all) {
        match member {
            Member::Label(state, label) => {
                program.states[usize::from(state)].labels[label].rank = rank
            }
            Member::Transition(index) => program.transitions[index].rank = rank,
            Member::State(_) => {}
        }
    }
}

/// Keeps the order of each list. One of the second goes first only if it is written first, in the same
/// machine or template.
fn merge(
    first: Vec<(Span, Member)>,
    second: Vec<(Span, Member)>,
    module: &Module,
) -> Vec<(Span, Member)> {
    let (mut second, mut merged) = (second.into_iter().peekable(), Vec::new());
    for (span, member) in first {
        let is_earlier = |it: &(Span, Member)| {
            it.0 < span && module.definition_at(it.0) == module.definition_at(span)
        };
        merged.extend(std::iter::from_fn(|| second.next_if(is_earlier)));
        merged.push((span, member));
    }
    merged.extend(second);
    merged
}
