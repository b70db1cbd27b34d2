//! Restores the `shared` values that the host had set.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Translation;
use crate::error::Error;
use crate::program::Unit;
use crate::save::describe::Aliases;
use crate::save::mapping::{Library, by_name};
use crate::save::model::{self, Declarations};
use crate::save::report::{AdjustmentKind, Reporter};
use crate::typed::Shared;
use crate::value::{Symbol, Word};
use crate::world::Engine;

/// What one library makes of the saved values.
struct Claims<'a> {
    library: &'a Library<'a>,
    /// For each name that it declared or the host had set, its saved type and its successor.
    successors: HashMap<&'a Arc<str>, (model::Type, Option<&'a Shared>)>,
}

/// Sets each under the names that the libraries now have for it. One that does not fit every
/// declaration of its name is left at its default.
///
/// `given` may have libraries of which the save has no machine. It does not say what those used to
/// declare, so they get only the values that no other library keeps.
pub(super) fn restore(
    world: &model::World,
    given: &[&Unit],
    engine: &mut Engine,
    translation: &mut Translation<'_>,
    reporter: &mut Reporter,
) -> Result<(), Error> {
    if world.shared.is_empty() {
        return Ok(());
    }
    let mut met = HashSet::new();
    let known = translation.mappings.iter().flatten().map(|it| &it.library);
    let known = known.filter(|it| met.insert((&raw const *it.saved, &raw const *it.unit)));
    let known = Vec::from_iter(known.map(|it| Claims::new(world, it)));
    let mut met: HashSet<_> = met.into_iter().map(|(_, unit)| unit).collect();
    let undeclared = Declarations::default();
    let others = given.iter().filter(|it| !it.module.shared.is_empty() && met.insert(**it));
    let others =
        Vec::from_iter(others.map(|it| Library::new(&undeclared, it, &mut Aliases::new())));
    let others = Vec::from_iter(others.iter().map(|it| Claims::new(world, it)));

    let (none, mut refused, mut renamed) = ("".into(), Vec::new(), Vec::new());
    for (name, value) in &world.shared {
        let (word, _) = translation.word(*value, &mut engine.common.texts)?;
        let mut heirs = Vec::from_iter(known.iter().filter_map(|it| it.heir(name)));
        if heirs.is_empty() {
            heirs.extend(others.iter().filter_map(|it| it.heir(name)));
        }
        for &(library, ty, declared) in &heirs {
            let Some(fitted) = library.convert(word, ty, declared.ty, &mut engine.common.texts)
            else {
                refused.push(&declared.name);
                continue;
            };
            // It stays an `int`, since another library may declare it as one.
            if matches!(word, Word::Int(_)) {
                renamed.push((&declared.name, word));
            } else {
                fitted
                    .losses()
                    .for_each(|loss| reporter.note(loss, &none, (None, &declared.name), None));
                renamed.push((&declared.name, fitted.word));
            }
        }
        if heirs.is_empty() {
            engine.shared.insert(Symbol::of(name), (name.clone(), word));
            if known.iter().any(|it| it.successors[name].0 != model::Type::Unknown) {
                reporter.note(AdjustmentKind::VariableLost, &none, (None, name), None);
            }
        }
    }
    engine
        .shared
        .extend(renamed.into_iter().map(|(name, word)| (Symbol::of(name), (name.clone(), word))));
    for unit in known.iter().map(|it| it.library.unit) {
        let is_unfit = |declared: &&Shared| {
            let value = engine.shared.get(&Symbol::of(&declared.name));
            value.is_some_and(|it| {
                engine.common.texts.fit(unit, it.1, declared.ty, format_args!("")).is_err()
            })
        };
        refused.extend(unit.module.shared.iter().filter(is_unfit).map(|it| &it.name));
    }
    for name in refused {
        engine.shared.remove(&Symbol::of(name));
        reporter.note(AdjustmentKind::VariableReset, &none, (None, name), None);
    }
    Ok(())
}

impl<'a> Claims<'a> {
    fn new(world: &'a model::World, library: &'a Library<'a>) -> Self {
        let mut saved = Vec::from_iter(library.saved.shared.iter().map(|it| (&it.name, it.ty)));
        let known: HashSet<_> = saved.iter().map(|it| it.0).collect();
        let others = world.shared.iter().filter(|it| !known.contains(&it.0));
        saved.extend(others.map(|it| (&it.0, model::Type::Unknown)));
        let present = &library.unit.module.shared;
        let found =
            by_name(saved.iter().map(|it| it.0), present.iter().map(|it| (&it.name, &it.was)));
        let found = found.into_iter().map(|now| now.map(|now| &present[now as usize]));
        let successors = saved.into_iter().zip(found).map(|((name, ty), now)| (name, (ty, now)));
        Self { library, successors: successors.collect() }
    }

    fn heir(&self, name: &Arc<str>) -> Option<(&'a Library<'a>, model::Type, &'a Shared)> {
        let (ty, now) = self.successors[name];
        Some((self.library, ty, now?))
    }
}
