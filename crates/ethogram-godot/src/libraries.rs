//! The behaviours that the world has used, and moving their agents to a new version.
//!
//! They outlive their resources, since a save or a snapshot may bring their agents back.

use std::collections::BTreeMap;
use std::sync::Arc;

use ethogram::{Machine, Machines, Migration, Shape};
use godot::prelude::*;

use crate::behaviour::EthogramBehaviour;
use crate::linking::Linked;
use crate::report::{self, Result};
use crate::runtime::{self, Host, World};
use crate::value;

#[derive(Default)]
pub struct Libraries {
    by_file: BTreeMap<String, Versions>,
    /// The `shared` values that a script has set, and whose types no behaviour has yet told.
    pub untyped: BTreeMap<String, Variant>,
}

struct Versions {
    latest: Arc<Linked>,
    sources: VarDictionary,
    /// The latest and those before it. A restore can bring back the agents of any.
    all: Vec<Machines<Host>>,
}

impl Libraries {
    pub fn latest(&self, file: &str) -> Result<Arc<Linked>> {
        Ok(self.by_file.get(file).ok_or_else(|| format!("`{file}` is not in use"))?.latest.clone())
    }

    /// Asks one machine of each, about what their file declares.
    pub fn find<T>(&self, ask: impl Fn(Machine<Host>) -> Option<T>) -> Option<T> {
        self.by_file.values().find_map(|it| ask(it.latest.machines.iter().next()?))
    }

    pub fn shared_shape(&self, name: &str) -> Option<Shape> {
        self.find(|it| Some(it.shape(it.shared_values().find(|it| it.0 == name)?.1)))
    }

    pub fn machines(&self) -> Vec<Machines<Host>> {
        self.by_file.values().map(|it| it.latest.machines.clone()).collect()
    }
}

/// The version that new agents of a behaviour are to run. If the behaviour is newer than the one
/// in use, the running agents move to it. If it has errors, the one in use goes on.
pub fn adopt(
    world: &mut World,
    mut runtime: Host,
    behaviour: &Gd<EthogramBehaviour>,
) -> Result<Arc<Linked>> {
    let (file, sources) = (behaviour.bind().file.to_string(), behaviour.bind().sources.clone());
    let known = runtime.libraries.borrow().by_file.get(&file).map(|it| {
        let is_unchanged = it.sources.to_variant() == sources.to_variant();
        (it.latest.clone(), is_unchanged, it.all.clone())
    });
    let Some((old, is_unchanged, mut all)) = known else {
        let latest = behaviour.bind().linked()?;
        let versions =
            Versions { all: vec![latest.machines.clone()], latest: latest.clone(), sources };
        runtime.libraries.borrow_mut().by_file.insert(file, versions);
        let untyped = std::mem::take(&mut runtime.libraries.borrow_mut().untyped);
        for (name, given) in untyped {
            report::checked(set_shared(world, runtime, name, given));
        }
        return Ok(latest);
    };
    if is_unchanged {
        return Ok(old);
    }
    let new = behaviour.bind().linked();
    let reloaded = new.and_then(|latest| {
        if latest.serial < old.serial {
            return Ok(old.clone());
        }
        report_losses(&world.reload_only(&all, &latest.machines, &mut runtime)?);
        world.agents().for_each(|it| runtime.ties.borrow_mut().note_change(it.agent()));
        all.push(latest.machines.clone());
        let versions = Versions { latest: latest.clone(), sources, all };
        runtime.libraries.borrow_mut().by_file.insert(file.clone(), versions);
        Ok(latest)
    });
    Ok(reloaded.unwrap_or_else(|error| {
        report::error(format_args!("`{file}` runs on as it was:\n{error}"));
        old
    }))
}

/// A number may be an enum or a time, so one whose type is not known is set again once it is.
pub fn set_shared(world: &mut World, runtime: Host, name: String, given: Variant) -> Result {
    let shape = runtime.libraries.borrow().shared_shape(&name);
    let value = value::from_godot(&given, shape.as_ref().unwrap_or(&Shape::Any));
    world.set_shared(&name, value.map_err(|error| format!("`{name}`: {error}"))?)?;
    runtime.libraries.borrow_mut().untyped.extend(shape.is_none().then_some((name, given)));
    Ok(())
}

/// Follows a change to a resource, if it is in use.
pub fn follow(world: &mut World, runtime: Host, id: InstanceId) -> Result {
    let Some(behaviour) = runtime::find::<EthogramBehaviour>(id) else { return Ok(()) };
    let is_in_use =
        runtime.libraries.borrow().by_file.contains_key(&behaviour.bind().file.to_string());
    if is_in_use { adopt(world, runtime, &behaviour).map(drop) } else { Ok(()) }
}

pub fn report_losses(migration: &Migration) {
    migration.adjustments().iter().filter(|it| it.is_loss()).for_each(report::warning);
}
