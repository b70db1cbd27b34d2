//! Foresees what becomes of mail and of `shared` values.

use std::collections::HashSet;
use std::sync::Arc;

use super::advice::{gone, rename};
use crate::check::nodes;
use crate::program::Unit;
use crate::save::describe::Aliases;
use crate::save::mapping::Library;
use crate::save::model::{self, Declarations};
use crate::save::report::{AdjustmentKind, Note, Reporter};
use crate::source::Span;
use crate::typed::{Module, StmtKind, Trigger};
use crate::value::{Symbol, Type, Word};

/// `saved` describes `old`, whose machines are now in `heirs`. What any heir declares is not lost.
pub(super) fn foresee(
    old: &Module,
    saved: &Declarations,
    heirs: &[&Unit],
    reporter: &mut Reporter,
) {
    let heirs = Vec::from_iter(heirs.iter().map(|it| Library::new(saved, it, &mut Aliases::new())));
    let none = "".into();
    let mut report = |span: Option<Span>, notes: Vec<Note>| {
        for note in notes {
            reporter.file = span.map(|it| old.sources.place(it).file.into());
            reporter.add(&none, &note, None);
        }
    };
    for (at, declared) in old.shared.iter().enumerate() {
        let concerned = keepers(&heirs, |it| it.shared[at].is_some());
        report(Some(declared.span), concerned.filter_map(|it| shared(it, at)).collect());
    }
    let handled = handled_events(old);
    for (at, declared) in old.events.iter().enumerate() {
        let concerned = keepers(&heirs, |it| it.events[at].is_some());
        // Mail that nothing would have taken is no loss.
        let weigh =
            |note: Note| if handled.contains(&(at as u32)) { note } else { note.harmless() };
        report(declared.span, concerned.flat_map(|it| event(it, at)).map(weigh).collect());
    }
}

/// Those that a transition, an `observe` or a `wait for` takes.
fn handled_events(module: &Module) -> HashSet<u32> {
    let states = || module.machines.iter().flat_map(|it| &it.states);
    let triggers = states().flat_map(|it| &it.transitions).flat_map(|it| match &it.trigger {
        Trigger::On(events) => &events[..],
        _ => &[],
    });
    let observed = states().flat_map(|it| &it.observers).flat_map(|it| &it.events);
    let labels = states().flat_map(|it| &it.labels).map(|it| &it.body);
    let code = labels.chain(module.functions.iter().map(|it| &it.body));
    let awaited = code.flat_map(|it| nodes(&it.block)).filter_map(|it| match it.statement()? {
        StmtKind::WaitFor { event, .. } => Some(event),
        _ => None,
    });
    triggers.chain(observed).chain(awaited).copied().collect()
}

/// The heirs that keep something, or all of them if none does.
fn keepers<'a, 'b>(
    heirs: &'a [Library<'b>],
    keeps: impl Fn(&Library<'b>) -> bool,
) -> impl Iterator<Item = &'a Library<'b>> {
    let is_lost = !heirs.iter().any(&keeps);
    heirs.iter().filter(move |it| is_lost || keeps(it))
}

/// What can happen to a value whose type was one and is now another. `loss` is for one that no
/// longer fits.
pub(super) fn conversion(
    library: &Library<'_>,
    types: (model::Type, Type),
    loss: Note,
) -> Option<Note> {
    match library.convert_all(types.0, types.1) {
        Ok(is_widened) => is_widened.then(|| loss.with_kind(AdjustmentKind::ValueRounded)),
        Err(gone) if types.1.is_collection() && library.can_become(types.0, types.1) => {
            let advice = gone.map(|it| {
                format!("it can hold `{it}`, which is gone; if that has a new name, add `was {it}`")
            });
            Some(loss.with_kind(AdjustmentKind::PartLost).advise(advice))
        }
        Err(variant) => {
            Some(loss.advise(variant.and_then(|it| variant_advice(library, it, types))))
        }
    }
}

fn variant_advice(library: &Library<'_>, lost: &str, types: (model::Type, Type)) -> Option<String> {
    let (model::Type::Enum(saved), Type::Enum(now)) = types else { return None };
    let (known, module) = (&library.saved.enums[saved as usize].variants, &library.unit.module);
    let variants = module.enums[now.0 as usize].variants.iter().map(|it| &module.texts[it]);
    let gone = known
        .iter()
        .filter(|it| library.convert_plain(Word::Text(Symbol::of(it)), types.0, types.1).is_none());
    let why = format!("it can hold `{lost}`, which is gone");
    Some(match rename(lost, gone, variants.filter(|it| !known.contains(it))) {
        Some(advice) => format!("{why}; {advice}"),
        None => why,
    })
}

/// The things that no saved one has become.
fn newcomers<T>(things: &[T], found: impl Iterator<Item = u32>) -> Vec<&T> {
    let found: HashSet<_> = found.collect();
    (0..).zip(things).filter(|(index, _)| !found.contains(index)).map(|(_, it)| it).collect()
}

fn shared(library: &Library<'_>, at: usize) -> Option<Note> {
    let (saved, present) = (&library.saved.shared[at], &library.unit.module.shared);
    let Some(now) = library.shared[at].map(|now| &present[now as usize]) else {
        let new = newcomers(present, library.shared.iter().flatten().copied());
        let alike = new.iter().filter(|it| library.convert_all(saved.ty, it.ty).is_ok());
        let gone = gone(&library.saved.shared, &library.shared).filter(|it| it.ty == saved.ty);
        let advice = rename(&saved.name, gone.map(|it| &it.name), alike.map(|it| &it.name));
        return Some(Note::new(AdjustmentKind::VariableLost, (None, &saved.name)).advise(advice));
    };
    let reset = Note::new(AdjustmentKind::VariableReset, (None, &now.name));
    conversion(library, (saved.ty, now.ty), reset)
}

fn event(library: &Library<'_>, at: usize) -> Vec<Note> {
    let (saved, present) = (&library.saved.events[at], &library.unit.module.events);
    let dropped = Note::new(AdjustmentKind::EventLost, (None, &saved.name));
    let Some(found) = &library.events[at] else {
        let new = newcomers(present, library.events.iter().flatten().map(|it| it.index));
        let alike = new.iter().filter(|it| it.fields.len() >= saved.fields.len());
        let gone = gone(&library.saved.events, &library.events).map(|it| &it.name);
        return vec![dropped.advise(rename(&saved.name, gone, alike.map(|it| &it.name)))];
    };
    let mut notes = Vec::new();
    let fields = &present[found.index as usize].fields;
    let new = newcomers(fields, found.fields.iter().flatten().copied());
    for (field, now) in saved.fields.iter().zip(&found.fields) {
        let lost = Note::new(AdjustmentKind::FieldLost, (Some(&saved.name), &field.name));
        let Some(now) = now.map(|now| &fields[now as usize]) else {
            let alike = new.iter().filter(|it| library.convert_all(field.ty, it.ty).is_ok());
            let gone = gone(&saved.fields, &found.fields).filter(|it| it.ty == field.ty);
            let advice = rename(&field.name, gone.map(|it| &it.name), alike.map(|it| &it.name));
            notes.push(lost.advise(advice));
            continue;
        };
        let is_dropped = now.default.is_none()
            && library.convert_all(field.ty, now.ty).is_err()
            && !(now.ty.is_collection() && library.can_become(field.ty, now.ty));
        let loss = if is_dropped { dropped.clone().about(&now.name) } else { lost };
        notes.extend(conversion(library, (field.ty, now.ty), loss));
    }
    let give_a_default = |name: &Arc<str>| Some(format!("give `{name}` a default"));
    let needed = new.iter().filter(|it| it.default.is_none());
    notes.extend(needed.map(|it| dropped.clone().about(&it.name).advise(give_a_default(&it.name))));
    notes
}
