//! Foresees what becomes of mail and of `shared` values.

use std::collections::HashSet;
use std::sync::Arc;

use super::advice::rename;
use super::is_widened;
use crate::program::Unit;
use crate::save::describe::Aliases;
use crate::save::mapping::Library;
use crate::save::model::{self, Declarations};
use crate::save::report::{AdjustmentKind, Note, Reporter};
use crate::value::Type;

pub(super) fn foresee(saved: &Declarations, unit: &Unit, reporter: &mut Reporter) {
    let library = Library::new(saved, unit, &mut Aliases::new());
    let (none, mut notes) = ("".into(), Vec::new());
    shared(&library, &mut notes);
    events(&library, &mut notes);
    notes.iter().for_each(|note| reporter.add(&none, note, None));
}

/// What can happen to a value whose type was one and is now another. `loss` is for one that no
/// longer fits.
pub(super) fn conversion(
    library: &Library<'_>,
    types: (model::Type, Type),
    loss: Note,
) -> Option<Note> {
    match library.convert_all(types.0, types.1) {
        Ok(()) => is_widened(types).then(|| loss.with_kind(AdjustmentKind::ValueRounded)),
        Err(variant) => {
            Some(loss.advise(variant.and_then(|it| variant_advice(library, it, types))))
        }
    }
}

fn variant_advice(library: &Library<'_>, lost: &str, types: (model::Type, Type)) -> Option<String> {
    let (model::Type::Enum(saved), Type::Enum(now)) = types else { return None };
    let (known, module) = (&library.saved.enums[saved as usize].variants, &library.unit.module);
    let variants = module.enums[now.0 as usize].variants.iter().map(|it| &module.texts[it]);
    let gone = format!("it can hold `{lost}`, which is gone");
    Some(match rename(lost, variants.filter(|it| !known.contains(it))) {
        Some(advice) => format!("{gone}; {advice}"),
        None => gone,
    })
}

/// The things that no saved one has become.
fn newcomers<T>(things: &[T], found: impl Iterator<Item = u32>) -> Vec<&T> {
    let found: HashSet<_> = found.collect();
    (0..).zip(things).filter(|(index, _)| !found.contains(index)).map(|(_, it)| it).collect()
}

fn shared(library: &Library<'_>, notes: &mut Vec<Note>) {
    let present = &library.unit.module.shared;
    let new = newcomers(present, library.shared.iter().flatten().copied());
    for (saved, now) in library.saved.shared.iter().zip(&library.shared) {
        notes.extend(match now.map(|now| &present[now as usize]) {
            Some(now) => {
                let reset = Note::new(AdjustmentKind::VariableReset, (None, &now.name));
                conversion(library, (saved.ty, now.ty), reset)
            }
            None => {
                let alike = new.iter().filter(|it| library.convert_all(saved.ty, it.ty).is_ok());
                let advice = rename(&saved.name, alike.map(|it| &it.name));
                Some(Note::new(AdjustmentKind::VariableLost, (None, &saved.name)).advise(advice))
            }
        });
    }
}

fn events(library: &Library<'_>, notes: &mut Vec<Note>) {
    let present = &library.unit.module.events;
    let new = newcomers(present, library.events.iter().flatten().map(|it| it.index));
    for (saved, found) in library.saved.events.iter().zip(&library.events) {
        let dropped = Note::new(AdjustmentKind::EventLost, (None, &saved.name));
        let Some(found) = found else {
            let alike = new.iter().filter(|it| it.fields.len() >= saved.fields.len());
            notes.push(dropped.advise(rename(&saved.name, alike.map(|it| &it.name))));
            continue;
        };
        let fields = &present[found.index as usize].fields;
        let new = newcomers(fields, found.fields.iter().flatten().copied());
        for (field, now) in saved.fields.iter().zip(&found.fields) {
            let lost = Note::new(AdjustmentKind::FieldLost, (Some(&saved.name), &field.name));
            let Some(now) = now.map(|now| &fields[now as usize]) else {
                let alike = new.iter().filter(|it| library.convert_all(field.ty, it.ty).is_ok());
                notes.push(lost.advise(rename(&field.name, alike.map(|it| &it.name))));
                continue;
            };
            let is_dropped =
                now.default.is_none() && library.convert_all(field.ty, now.ty).is_err();
            let loss = if is_dropped { dropped.clone().about(&now.name) } else { lost };
            notes.extend(conversion(library, (field.ty, now.ty), loss));
        }
        let give_a_default = |name: &Arc<str>| Some(format!("give `{name}` a default"));
        let needed = new.iter().filter(|it| it.default.is_none());
        notes.extend(
            needed.map(|it| dropped.clone().about(&it.name).advise(give_a_default(&it.name))),
        );
    }
}
