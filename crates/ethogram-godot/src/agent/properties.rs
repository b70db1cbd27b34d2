//! The machine's parameters and variables as properties, and what the editor shows of the node.
//!
//! `parameters/NAME` is what the agent starts with, and is what a scene stores. `variables/NAME`, or
//! just `NAME`, is the running agent's own.

use ethogram::{Agent, Shape, Value};
use godot::classes::Engine;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};

use super::EthogramAgent;
use crate::behaviour::EthogramBehaviour;
use crate::caller;
use crate::linking::{Outline, Variable};
use crate::report::{self, Result};
use crate::runtime::{self, Host};
use crate::value::{self, Form};

const PARAMETERS: &str = "parameters/";

impl EthogramAgent {
    /// That of the running agent, or else of the machine that the node would start.
    pub(super) fn with_outline<T>(&self, read: impl FnOnce(&Outline) -> T) -> Result<T> {
        let mut machine = None;
        let linked = match self.agent() {
            Some((runtime, agent)) => {
                machine = runtime.view(agent, |view| Ok(view.machine().to_owned())).ok();
                let body = runtime.ties.borrow().body(agent).expect("it was found by its body");
                runtime.libraries.borrow().latest(&body.file)
            }
            None => Err("it is not running".into()),
        };
        let own = |_| {
            self.behaviour.as_ref().ok_or("Give it a behaviour: a `.fsm` file.")?.bind().linked()
        };
        let machine = machine.unwrap_or_else(|| self.machine.to_string());
        Ok(read(linked.or_else(own)?.outline(&machine)?))
    }

    /// The last value of a variable, if the node's agent has despawned.
    fn with_remains<T>(&self, name: &str, work: impl FnOnce(&mut Value) -> T) -> Option<T> {
        Some(work(runtime::existing()?.ties.borrow_mut().remains.get_mut(&self.id)?.get_mut(name)?))
    }

    fn given(&self, name: &str) -> Option<&Variant> {
        self.values.iter().find(|(it, _)| it == name).map(|(_, value)| value)
    }

    /// `null` takes back what was given.
    fn give(&mut self, name: &str, value: Variant) {
        self.values.retain(|(it, _)| it != name);
        self.values.extend((!value.is_nil()).then(|| (name.to_owned(), value)));
    }

    pub(super) fn is_overridden(&self, property: &StringName) -> bool {
        property.to_string().strip_prefix(PARAMETERS).is_some_and(|it| self.given(it).is_some())
    }

    pub(super) fn read_property(&self, property: &StringName) -> Option<Variant> {
        if let Some(name) = property.to_string().strip_prefix(PARAMETERS) {
            let default = |it: &Variable| value::to_godot(it.default(), &it.shape, Form::Stored);
            let default = || self.with_outline(|it| it.variable(name).map(default)).ok()?;
            return self.given(name).cloned().or_else(default);
        }
        let read = |it: &Variable| {
            if let Some(last) = self.with_remains(&it.name, |last| last.clone()) {
                return value::to_godot(&last, &it.shape, Form::Live);
            }
            let value = match (self.agent(), self.given(&it.name)) {
                (Some((runtime, agent)), _) => runtime.view(agent, |view| Ok(view.get(&it.id)?)),
                (None, Some(given)) => value::from_godot_at(given, &it.shape, &self.base()),
                (None, None) => Ok(it.default().clone()),
            };
            let value = report::checked(value).unwrap_or_else(|| it.zero.clone());
            value::to_godot(&value, &it.shape, Form::Live)
        };
        self.with_outline(|outline| outline.property(property).map(read)).ok()?
    }

    pub(super) fn write_property(&mut self, property: &StringName, given: Variant) -> bool {
        if let Some(name) = property.to_string().strip_prefix(PARAMETERS) {
            let was_given = self.given(name).is_some();
            self.give(name, given);
            if was_given && self.given(name).is_none() {
                self.refresh_editor();
            }
            return true;
        }
        let found = self.with_outline(|outline| outline.property(property).cloned());
        let Ok(Some(variable)) = found else { return false };
        match self.agent() {
            Some((runtime, agent)) => _ = report::checked(write(runtime, agent, variable, &given)),
            None if self.with_remains(&variable.name, |_| ()).is_some() => {
                let new = report::checked(value::from_godot(&given, &variable.shape));
                new.and_then(|new| self.with_remains(&variable.name, |last| *last = new));
            }
            None => self.give(&variable.name, given),
        }
        true
    }

    /// Only what has been given is stored, so the rest follows the file when its defaults change.
    pub(super) fn list_properties(&self) -> Vec<PropertyInfo> {
        let (shown, stored) = (PropertyUsageFlags::EDITOR, PropertyUsageFlags::DEFAULT);
        let parameter = |name: &str, shape: &Shape| {
            let usage = if self.given(name).is_some() { stored } else { shown };
            value::property(&format!("{PARAMETERS}{name}"), shape, Form::Stored, usage)
        };
        let listed = self.with_outline(|outline| {
            let variables = outline.variables.iter().filter(|_| self.agent().is_some());
            let variables = variables.map(|Variable { name, shape, .. }| {
                value::property(&format!("variables/{name}"), shape, Form::Live, shown)
            });
            let parameters = outline.variables.iter().filter(|it| it.parameter.is_some());
            let parameters = parameters.map(|it| parameter(&it.name, &it.shape));
            Vec::from_iter(parameters.chain(variables))
        });
        // A value outlasts a mistake in the file, or a rename, until the designer removes it.
        let mut listed = listed.unwrap_or_default();
        for (name, value) in &self.values {
            let stray =
                PropertyInfo { variant_type: value.get_type(), ..parameter(name, &Shape::Any) };
            if listed.iter().all(|it| it.property_name != stray.property_name) {
                listed.push(stray);
            }
        }
        listed
    }

    pub(super) fn offer_machines(&self, property: &mut PropertyInfo) {
        if let Some(behaviour) =
            self.behaviour.as_ref().filter(|_| property.property_name == "machine")
        {
            let hint_string = GString::from(",").join(&behaviour.bind().get_machines());
            property.hint_info =
                PropertyHintInfo { hint: PropertyHint::ENUM_SUGGESTION, hint_string };
        }
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let Some(target) = self.target() else {
            return vec!["`target_path` leads to no node.".to_owned()];
        };
        let check = |outline: &Outline| {
            let (machine, name) = (&outline.machine, target.get_name());
            let unbound = machine.externs().filter(|&it| !target.has_method(it));
            let unbound =
                unbound.map(|it| format!("`{name}` has no method for the extern `{it}`."));
            let misfits = self.values.iter().filter_map(|(name, given)| {
                let why = match outline.variable(name) {
                    Some(it) if value::has_agents(&it.shape) => return None,
                    Some(it) => value::from_godot(given, &it.shape).err()?.to_string(),
                    None => format!("`{}` has no such parameter", machine.name()),
                };
                Some(format!("`{name}` is set, but {why}."))
            });
            unbound.chain(misfits).collect()
        };
        self.with_outline(check).unwrap_or_else(|error| vec![error.to_string()])
    }

    /// In the editor, the node follows the changes to its behaviour's file.
    pub(super) fn watch(&mut self, behaviour: Option<Gd<EthogramBehaviour>>) {
        let old = std::mem::replace(&mut self.behaviour, behaviour.clone());
        if !Engine::singleton().is_editor_hint() {
            return;
        }
        for refresh in REFRESHES.map(|method| self.base().callable(method)) {
            old.clone().into_iter().for_each(|mut it| it.disconnect("changed", &refresh));
            behaviour.clone().into_iter().for_each(|mut it| _ = it.connect("changed", &refresh));
        }
        self.refresh_editor();
    }

    pub(super) fn refresh_editor(&mut self) {
        if Engine::singleton().is_editor_hint() {
            REFRESHES.into_iter().for_each(|method| _ = self.base_mut().call_deferred(method, &[]));
        }
    }
}

const REFRESHES: [&str; 2] = ["notify_property_list_changed", "update_configuration_warnings"];

/// An extern writes its own agent's variable at once, and another's when the tick is over.
fn write(runtime: Host, agent: Agent, variable: Variable, given: &Variant) -> Result {
    let Variable { name, id, shape, .. } = variable;
    let value = value::from_godot(given, &shape).map_err(|error| format!("`{name}`: {error}"))?;
    if caller::with(agent, |cx| cx.set(&id, value.clone())).is_none() {
        runtime.quietly(move |world, _| match world.agent(agent) {
            Ok(_) => Ok(world.set(agent, id, value)?),
            Err(_) => Ok(()),
        });
    }
    Ok(())
}
