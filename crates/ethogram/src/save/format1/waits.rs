//! Format 1 knows a wait by its number in its label. If the label has kept its shape, that number
//! still holds. If not, the wait is guessed: the nearest of its kind, with most of its locals.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::shape::Shapes;
use crate::error::Error;
use crate::program::SiteKind;
use crate::save::describe::{Describer, Script};
use crate::save::item;
use crate::save::mapping::Names;
use crate::save::model::{
    self, Description, Edge, Model, Part, Step, StepKind, Waiting, Wording, format1,
};

/// What the agents of a machine wait for at each of its waits, which the description does not say.
pub(super) fn waitings(model: &Model, machine: usize) -> HashMap<u32, Waiting> {
    let agents = model.agents.iter().filter(|agent| {
        model.crowds.get(agent.crowd as usize).is_some_and(|it| it.machine as usize == machine)
    });
    let entries = agents.flat_map(|agent| {
        let paused = agent.parts.iter().flat_map(|part| match part {
            Part::Paused { entries, .. } => &entries[..],
            _ => &[],
        });
        agent.active.iter().chain([&agent.machine]).chain(paused)
    });
    let threads = entries.flat_map(|entry| &entry.threads);
    let waiting = threads.filter(|it| !matches!(it.waiting, Waiting::Ready(_)));
    waiting.map(|it| (it.wait, it.waiting)).collect()
}

/// A label that is still there.
struct Label<'a> {
    position: u32,
    script: Script<'a>,
    /// The sites that format 1 counts.
    places: Vec<u32>,
    has_same_shape: bool,
}

/// Gives whether each label that an agent is in has kept its shape.
pub(super) fn upgrade(
    saved: &format1::Description,
    waitings: &HashMap<u32, Waiting>,
    names: &Names,
    describer: &mut Describer<'_>,
    description: &mut Description,
) -> Result<bool, Error> {
    let definition = describer.definition;
    let (mut shapes, mut labels) = (Shapes::new(&definition.unit.module), HashMap::new());
    for (at, wait) in (0..).zip(&saved.waits) {
        let &format1::Wait { state, label, .. } = wait;
        let shape = item(&item(&saved.states, state, "state")?.labels, label, "label")?.shape;
        let mut add = |steps, unlisted| {
            description.scripts.push(model::Script { state, label, steps, unlisted });
            description.scripts.len() as u32 - 1
        };
        let now = names.state(state).zip(names.labels[state as usize][label as usize]);
        let now = now.map(|(state, label)| {
            &*labels.entry((state, label)).or_insert_with(|| {
                let script = describer.script(state, label);
                let places = script.label.sites.clone().filter(|&site| {
                    !matches!(
                        definition.program().site(site).kind,
                        SiteKind::Inside | SiteKind::After
                    )
                });
                let body =
                    &definition.typed().states[usize::from(state)].labels[label as usize].body;
                let (position, has_same_shape) =
                    (add(script.steps.clone(), script.unlisted), shapes.of(body) == shape);
                Label { position, places: places.collect(), script, has_same_shape }
            })
        });
        let found = now.and_then(|label| label.find(wait, waitings.get(&at).copied()));
        description.waits.push(found.unwrap_or_else(|| {
            let steps = vec![Step { depth: 0, kind: StepKind::Block, wording: Wording::default() }];
            unplaced(wait, add(steps, None))
        }));
    }
    Ok(labels.values().all(|it| it.has_same_shape))
}

/// A wait in a label that has nothing in common with any other.
fn unplaced(wait: &format1::Wait, script: u32) -> model::Wait {
    let (ty, source) = (model::Type::Unknown, Wording::default());
    let locals =
        wait.locals.iter().map(|it| model::Local { name: it.clone(), ty, step: 0, source });
    let (title, action, locals) = ("wait".into(), wait.action.clone(), locals.collect());
    model::Wait { script, step: 0, edge: Edge::At, title, action, held: false, locals }
}

/// What format 1 calls a local.
fn old_name(name: &str) -> &str {
    if name.starts_with("#argument") || name == "#so far" { "#operand" } else { name }
}

impl Label<'_> {
    fn find(&self, saved: &format1::Wait, waiting: Option<Waiting>) -> Option<model::Wait> {
        let site = match self.has_same_shape || saved.place == 0 {
            true => *self.places.get(saved.place as usize)?,
            false => self.guess(saved, waiting)?,
        };
        let present = self.script.wait(self.position, site);
        let mut unclaimed = Vec::from_iter(present.locals.iter().map(Some));
        let mut claim = |is_it: &dyn Fn(usize, &model::Local) -> bool| {
            let mut single = unclaimed.iter_mut().enumerate();
            single.find(|(at, it)| it.is_some_and(|it| is_it(*at, it)))?.1.take()
        };
        let by_name = saved.locals.iter().map(|name| claim(&|_, it| old_name(&it.name) == &**name));
        let mut found = Vec::from_iter(by_name);
        // In a label of the same shape, the others have been renamed.
        for (position, found) in found.iter_mut().enumerate().filter(|_| self.has_same_shape) {
            *found = found.or_else(|| claim(&|at, _| at == position));
        }
        let unknown = unplaced(saved, self.position);
        let locals = found.into_iter().zip(unknown.locals).map(|(found, unknown)| {
            found.map_or(unknown, |it| model::Local { ty: model::Type::Unknown, ..it.clone() })
        });
        Some(model::Wait { locals: locals.collect(), action: unknown.action, ..present.clone() })
    }

    fn guess(&self, saved: &format1::Wait, waiting: Option<Waiting>) -> Option<u32> {
        let (program, module) =
            (self.script.definition.program(), &self.script.definition.unit.module);
        let is_like = |site: u32| match (&program.site(site).kind, waiting, &saved.action) {
            (&SiteKind::Action { index, .. }, _, Some(name)) => {
                let action = &module.externs[index as usize];
                action.name == *name || action.was.contains(name)
            }
            (kind, waiting, _) => matches!(
                (kind, waiting),
                (SiteKind::Sleep, Some(Waiting::Sleep(_)))
                    | (SiteKind::Event { .. }, Some(Waiting::Event))
                    | (SiteKind::Until { .. } | SiteKind::EveryTick { .. }, Some(Waiting::Poll))
                    | (SiteKind::All(_) | SiteKind::Race(_), Some(Waiting::Branches))
                    | (SiteKind::Branch, Some(Waiting::Starting))
                    | (SiteKind::Pushed, None)
            ),
        };
        let rank = |&(place, &site): &(u32, &u32)| {
            let names =
                program.live_locals(site).into_iter().map(|it| &program.locals[it as usize].name);
            let common = names.filter(|it| saved.locals.iter().any(|name| &**name == old_name(it)));
            (Reverse(common.count()), place.abs_diff(saved.place))
        };
        let candidates = (0..).zip(&self.places).filter(|&(_, &site)| is_like(site));
        candidates.min_by_key(rank).map(|(_, &site)| site)
    }
}
