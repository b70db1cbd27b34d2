//! The libraries that a save's machines are from, and which of the given machines each has become.

mod pairing;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

pub(super) use pairing::{Occasion, pair};
use xxhash_rust::xxh3::xxh3_64;

use super::capture::Capture;
use super::model::{Library, Model, Section};
use super::{damaged, item};
use crate::error::Error;
use crate::program::Unit;
use crate::source::Span;
use crate::world::Engine;

/// Those of a capture. The machines of each are in the order of its unit's.
pub(super) fn captured(engine: &Engine, capture: &Capture) -> Vec<(Arc<Unit>, Library)> {
    let (mut libraries, mut positions) = (Vec::new(), HashMap::new());
    for (machine, &table) in (0..).zip(&capture.tables) {
        let definition = &engine.tables[table as usize].definition;
        let unit = &definition.unit;
        let position = *positions.entry(Arc::as_ptr(unit)).or_insert_with(|| {
            let machines = unit.programs.iter().map(|it| (it.name().clone(), None)).collect();
            libraries.push((unit.clone(), Library { path: path(unit), machines }));
            libraries.len() - 1
        });
        libraries[position].1.machines[definition.machine as usize].1 = Some(machine);
    }
    libraries
}

/// Those of a save. Format 1 lists none, so its machines with one source are taken for a library.
pub(super) fn saved(model: &Model) -> Result<Vec<Library>, Error> {
    let listed = model.sections.iter().filter_map(|section| match section {
        Section::Library(library) => Some(library.clone()),
        _ => None,
    });
    let listed = Vec::from_iter(listed);
    for (name, position) in listed.iter().flat_map(|it| &it.machines) {
        if let Some(position) = *position
            && item(&model.machines, position, "machine")?.name != *name
        {
            return Err(damaged("a machine has two names"));
        }
    }
    if !listed.is_empty() {
        return Ok(listed);
    }
    let mut by_source = BTreeMap::<_, Vec<_>>::new();
    for (position, machine) in (0..).zip(&model.machines) {
        by_source.entry(machine.source).or_default().push((machine.name.clone(), Some(position)));
    }
    Ok(by_source.into_values().map(|machines| Library { path: Vec::new(), machines }).collect())
}

/// It is hashed, since a save should not tell where the game's files lie. A library that is all
/// from the builder goes by the file in which its first machine was begun.
fn path(unit: &Unit) -> Vec<u64> {
    let module = &unit.module;
    let built = module.machines.first().filter(|_| texts(unit).next().is_none());
    let files = texts(unit).chain(built.map(|it| it.states[0].span));
    let parts = files.flat_map(|span| module.sources.place(span).file.split(['/', '\\']));
    parts.map(|part| xxh3_64(part.as_bytes())).collect()
}

/// The start of each text that a library was loaded from. Imports and edits do not change them.
fn texts(unit: &Unit) -> impl Iterator<Item = Span> {
    let roots = unit.module.roots.iter().filter(|&&file| unit.module.sources.text(file).is_some());
    roots.map(|&file| Span { file, ..Span::default() })
}
