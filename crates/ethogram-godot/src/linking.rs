//! One version of a behaviour: its machines, and what they declare in Godot's terms.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ethogram::{Id, Library, Machine, Machines, Shape, Value};
use godot::classes::ClassDb;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::externs::{self, Method};
use crate::report::Result;
use crate::runtime::Host;
use crate::{actions, starting};

pub struct Linked {
    /// It is greater for a version that was linked later.
    pub serial: u64,
    pub machines: Machines<Host>,
    outlines: Vec<Outline>,
}

/// What a node needs to know of one machine.
pub struct Outline {
    pub machine: Machine<Host>,
    pub variables: Vec<Variable>,
    pub spawns: bool,
    /// The index of a variable, by each name that it has as a property.
    properties: FxHashMap<StringName, usize>,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub id: Id,
    pub shape: Shape,
    pub zero: Value,
    pub parameter: Option<Parameter>,
}

/// What a parameter is if the node says nothing.
#[derive(Clone)]
pub enum Parameter {
    /// The machine has no default, so it is the type's zero.
    Required,
    Constant(Value),
    /// Each agent works it out for itself.
    Computed,
}

impl Linked {
    /// Every extern is bound, to whichever method has its name when it is called.
    pub fn new(library: Library<Host>) -> Result<Self> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);

        let bound = library.clone().on_spawn(|host, cx| _ = starting::meet(host, cx));
        let mut bound = bound.on_despawn(|host, cx| host.ties.borrow_mut().keep_remains(cx.view()));
        for declared in library.externs() {
            let (name, method) = (declared.name(), Arc::new(Method::new(declared)));
            let cancelled = method.clone();
            bound = match declared.is_action() {
                true => bound
                    .action(name, move |host, cx, given| actions::run(host, cx, &method, given))
                    .on_cancel(name, move |host, cx| actions::cancel(host, cx, &cancelled)),
                false => bound.function(name, move |host, cx, given: Vec<Value>| {
                    externs::answer(host, cx, &method, &given)
                }),
            };
        }
        let machines = bound.link()?;
        let outlines = machines.iter().map(Outline::new).collect::<Result<_>>()?;
        Ok(Self { serial: SERIAL.fetch_add(1, Ordering::Relaxed), machines, outlines })
    }

    /// An empty name stands for the first machine.
    pub fn outline(&self, name: &str) -> Result<&Outline> {
        if name.is_empty() {
            return Ok(self.outlines.first().ok_or("the behaviour has no machine")?);
        }
        if let Some(outline) = self.outlines.iter().find(|it| it.machine.name() == name) {
            return Ok(outline);
        }
        // The library knows other spellings of a name, and suggests one for a mistake.
        self.outline(self.machines.get(name)?.name())
    }
}

impl Variable {
    /// What it starts as, as far as that is known before its agent does.
    pub fn default(&self) -> &Value {
        if let Some(Parameter::Constant(value)) = &self.parameter { value } else { &self.zero }
    }
}

impl Outline {
    fn new(machine: Machine<Host>) -> Result<Self> {
        let (mut variables, mut properties) = (Vec::new(), FxHashMap::default());
        for (index, (name, ty)) in machine.variables().enumerate() {
            properties.insert(StringName::from(&format!("variables/{name}")), index);
            if !is_member_of_the_node(name) {
                properties.insert(name.into(), index);
            }
            let is_required = machine.required_parameters().any(|it| it.0 == name);
            let parameter = machine.parameters().find(|it| it.0 == name).map(|it| match it.2 {
                Some(default) => Parameter::Constant(default),
                None if is_required => Parameter::Required,
                None => Parameter::Computed,
            });
            let (id, shape, zero) =
                (machine.variable_id(name)?, machine.shape(ty), machine.zero(ty));
            variables.push(Variable { name: name.to_owned(), id, shape, zero, parameter });
        }
        Ok(Self { spawns: machine.spawns(), machine, variables, properties })
    }

    pub fn property(&self, name: &StringName) -> Option<&Variable> {
        self.properties.get(name).map(|&index| &self.variables[index])
    }

    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.variables.iter().find(|it| it.name == name)
    }
}

/// Godot asks an extension for a property before it looks among the class's own, so a variable
/// called `name` would hide the node's.
fn is_member_of_the_node(name: &str) -> bool {
    let (mut classes, class) = (ClassDb::singleton(), "EthogramAgent");
    name == "script"
        || !classes.class_get_property_getter(class, name).is_empty()
        || classes.class_has_method(class, name)
        || classes.class_has_signal(class, name)
}
