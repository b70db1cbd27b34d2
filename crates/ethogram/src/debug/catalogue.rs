//! The machines that a world runs, with their sources and events. It changes only with a reload or
//! a new machine's first agent, so the studio asks for it only when its revision has changed.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use serde::Serialize;

use super::protocol::File;
use crate::outline::sketch::Sketch;
use crate::program::Unit;
use crate::source::SourceFile;
use crate::typed;
use crate::value::Type;
use crate::world::Engine;

/// The reply to `machines`.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Catalogue {
    revision: String,
    machines: Vec<Sketch>,
    files: Vec<File>,
    /// That of each file, by its name.
    versions: BTreeMap<String, u32>,
    events: Vec<Event>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Sendable"))]
struct Event {
    name: String,
    fields: Vec<Field>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Field {
    name: String,
    #[serde(rename = "type")]
    ty: String,
    variants: Vec<String>,
}

/// Each library that has had an agent, once.
pub(super) fn units(engine: &Engine) -> impl Iterator<Item = &Arc<Unit>> {
    let mut seen = HashSet::new();
    let units = engine.tables.iter().map(|table| &table.definition.unit);
    units.filter(move |unit| seen.insert(Arc::as_ptr(unit)))
}

pub(super) fn revision(engine: &Engine) -> String {
    let mix = |sum: u64, unit: &Arc<Unit>| sum.rotate_left(7) ^ unit.module.sources.fingerprint();
    format!("{:016x}", units(engine).fold(0, mix))
}

pub(super) fn catalogue(engine: &Engine) -> Catalogue {
    let (mut machines, mut files, mut events) = (Vec::new(), Vec::new(), Vec::new());
    let (mut file_names, mut event_names) = (HashSet::new(), HashSet::new());
    for unit in units(engine) {
        for (index, file) in (0..).zip(&unit.module.sources.files) {
            machines.extend(Sketch::all(&unit.module, index, |_| Default::default()));
            if let SourceFile::Text { name, text, .. } = &**file
                && file_names.insert(name)
            {
                files.push(File { name: name.clone(), text: text.clone() });
            }
        }
        // Only the engine raises the first ones.
        let declared = unit.module.events.iter().skip(crate::check::BUILT_IN_EVENTS.len());
        events.extend(declared.filter(|it| event_names.insert(&it.name)).map(|it| event(unit, it)));
    }
    let versions = files.iter().map(|it| (it.name.clone(), version(&it.text))).collect();
    Catalogue { revision: revision(engine), machines, files, versions, events }
}

/// Tells a file's text from its earlier and later ones.
pub(super) fn version(text: &str) -> u32 {
    crc32fast::hash(text.as_bytes())
}

fn event(unit: &Unit, event: &typed::Event) -> Event {
    let field = |it: &typed::EventField| Field {
        name: it.name.to_string(),
        ty: unit.type_name(it.ty),
        variants: variants(unit, it.ty),
    };
    Event { name: event.name.to_string(), fields: event.fields.iter().map(field).collect() }
}

/// Those of an enum. Any other type has none.
pub(super) fn variants(unit: &Unit, ty: Type) -> Vec<String> {
    let Type::Enum(id) = ty else { return Vec::new() };
    let variants = unit.module.enums[id.0 as usize].variants.iter();
    variants.filter_map(|it| Some(unit.module.texts.get(it)?.to_string())).collect()
}
