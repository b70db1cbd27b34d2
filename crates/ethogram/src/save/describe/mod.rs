//! Describes a machine as a save knows it. A load describes the present machine too, under the
//! names that the save has, and compares the two.

mod effects;
mod script;
mod traits;
mod wording;

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use self::effects::Effects;
pub(super) use self::effects::Passage;
pub(super) use self::script::Script;
pub(super) use self::traits::{Counters, counters, timed_transitions};
use self::wording::Pen;
pub(super) use self::wording::{Aliases, Named, keyword};
use super::model::{self, Declarations, Description, Known, Role};
use crate::chart::StateKind;
use crate::check::{Node, nodes};
use crate::program::Definition;
use crate::source::Span;
use crate::typed::{self, Body, Module, NodeId, ROOT, StateIndex, StmtKind};
use crate::value::Type;

/// Characters of source text that stand for a wait or a timer in a report.
const TITLE: usize = 60;

pub(super) struct Describer<'a> {
    pub definition: &'a Definition,
    pub aliases: Aliases,
    /// The code that has been looked up so far, and the body that each node is in.
    nodes: HashMap<NodeId, (Node<'a>, &'a Body)>,
    /// For each function that has been met, what a call of it can do.
    effects: HashMap<u32, Rc<Effects<'a>>>,
}

/// All that a save holds of a machine whose agents stand at these sites.
pub(super) fn machine(definition: &Definition, declarations: u32, sites: &[u32]) -> model::Machine {
    let (mut describer, program) =
        (Describer::new(definition, Aliases::new()), definition.program());
    let mut description = Description {
        declarations,
        timers: describer.timers(),
        chooses: describer.chooses(),
        ..names(definition)
    };
    let mut scripts = HashMap::new();
    for &index in sites {
        let site = program.site(index);
        let (position, script) = scripts.entry((site.state, site.label)).or_insert_with(|| {
            let script = describer.script(site.state, site.label);
            let (state, label, steps) = (site.state.into(), site.label, script.steps.clone());
            description.scripts.push(model::Script {
                state,
                label,
                steps,
                unlisted: script.unlisted,
            });
            (description.scripts.len() as u32 - 1, script)
        });
        description.waits.push(script.wait(*position, index));
    }
    if !sites.is_empty() {
        description.passages = describer.passages().into_iter().map(|it| it.described).collect();
    }
    model::Machine {
        name: program.name().clone(),
        group: crate::world::declared_group(definition).into(),
        source: definition.unit.module.sources.fingerprint(),
        known: Known::Description(description),
    }
}

fn names(definition: &Definition) -> Description {
    let machine = definition.typed();
    let state = |it: &typed::State| model::State {
        name: it.name.clone(),
        role: role(it.kind),
        labels: it.labels.iter().map(|label| label.name.clone()).collect(),
    };
    let variable = |it: &typed::Variable| model::Variable {
        state: it.owner.into(),
        name: short_name(machine, it).into(),
        ty: it.ty.into(),
    };
    Description {
        states: machine.states.iter().map(state).collect(),
        variables: machine.variables.iter().map(variable).collect(),
        ..Description::default()
    }
}

pub(super) fn declarations(module: &Module) -> Declarations {
    let field = |name: &Arc<str>, ty: Type| model::Field { name: name.clone(), ty: ty.into() };
    let listed = |it: &typed::Enum| model::Enum {
        name: it.name.clone(),
        variants: it.variants.iter().map(|variant| module.text(*variant).into()).collect(),
    };
    let event = |it: &typed::Event| model::Event {
        name: it.name.clone(),
        fields: it.fields.iter().map(|it| field(&it.name, it.ty)).collect(),
    };
    let shape = |ty| match ty {
        Type::List(_) => model::Shape::List(module.item_type(ty).into()),
        Type::Map(_) => {
            model::Shape::Map(module.entry_types(ty).0.into(), module.entry_types(ty).1.into())
        }
        _ => {
            let typed::Record { name, fields, .. } = module.record(ty);
            model::Shape::Record(
                name.clone(),
                fields.iter().map(|it| field(&it.name, it.ty)).collect(),
            )
        }
    };
    let externs = module.externs.iter().filter(|it| !it.closure).map(|it| it.name.clone());
    Declarations {
        enums: module.enums.iter().map(listed).collect(),
        events: module.events.iter().map(event).collect(),
        shared: module.shared.iter().map(|it| field(&it.name, it.ty)).collect(),
        callables: module.functions.iter().map(|it| it.name.clone()).chain(externs).collect(),
        machines: module.machines.iter().map(|it| it.states[0].name.clone()).collect(),
        shapes: module.collection_types().map(shape).collect(),
    }
}

pub(super) fn role(kind: StateKind) -> Role {
    match kind {
        StateKind::Normal | StateKind::Parallel => Role::Ordinary,
        StateKind::Final => Role::Final,
        StateKind::ShallowHistory | StateKind::DeepHistory => Role::History,
    }
}

/// `laps`, for `Patrol.laps`.
pub(super) fn short_name<'a>(machine: &typed::Machine, variable: &'a typed::Variable) -> &'a str {
    match variable.owner {
        ROOT => &variable.name,
        owner => &variable.name[machine.states[usize::from(owner)].name.len() + 1..],
    }
}

impl From<Type> for model::Type {
    fn from(ty: Type) -> Self {
        match ty {
            Type::Nothing => Self::Unknown,
            Type::Bool => Self::Bool,
            Type::Int => Self::Int,
            Type::Float => Self::Float,
            Type::Duration => Self::Duration,
            Type::Vec2 => Self::Vec2,
            Type::Vec3 => Self::Vec3,
            Type::Text => Self::Text,
            Type::Agent => Self::Agent,
            Type::Enum(id) => Self::Enum(id.0),
            Type::List(id) | Type::Map(id) | Type::Record(id) => Self::Collection(id.0),
        }
    }
}

impl<'a> Describer<'a> {
    pub fn new(definition: &'a Definition, aliases: Aliases) -> Self {
        Self { definition, aliases, nodes: HashMap::new(), effects: HashMap::new() }
    }

    fn pen(&self, state: StateIndex, body: &'a Body) -> Pen<'_> {
        Pen::new(self.definition, &self.aliases, state, &body.locals)
    }

    /// Makes the nodes of a body known by their ids.
    fn learn(&mut self, body: &'a Body) {
        if body.block.first().is_some_and(|first| !self.nodes.contains_key(&first.id())) {
            self.nodes.extend(nodes(&body.block).map(|node| (node.id(), (node, body))));
        }
    }
}

/// What a report calls a statement or a call.
fn title(module: &Module, node: Node<'_>) -> String {
    excerpt(module, node.span()).unwrap_or_else(|| {
        let called = node.tree().take(2).find_map(Node::called_extern);
        match (node.statement(), called) {
            (Some(&StmtKind::WaitFor { event, .. }), _) => {
                format!("wait for {}", module.events[event as usize].name)
            }
            (None | Some(StmtKind::Expr(_)), Some(it)) => module.externs[it].name.to_string(),
            (statement, _) => statement.map_or("call", keyword).to_owned(),
        }
    })
}

/// A title, and where it is.
pub(super) fn located(module: &Module, node: Node<'_>) -> Arc<str> {
    format!("`{}` at line {}", title(module, node), module.sources.place(node.span()).line()).into()
}

/// The start of the first line under a span. A call to the builder has none.
fn excerpt(module: &Module, span: Span) -> Option<String> {
    let line = module.sources.excerpt(span)?.lines().next()?.trim_end_matches([' ', '\t', '{']);
    Some(match line.char_indices().nth(TITLE) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line.to_owned(),
    })
}
