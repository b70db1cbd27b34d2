//! All that an editor shows of one text. It is as complete as the text's mistakes allow.

use std::collections::HashSet;

use serde::Serialize;

use super::actions::{self, Actions};
use super::declarations::{self, Declared};
use super::faces;
use super::highlight::{self, Highlight};
use super::transitions::{self, Parts};
use super::{Draft, Problem, Sketch};
use crate::chart::ExternKind;
use crate::lang::kind::Kind;
use crate::lang::quote_name;
use crate::lang::tree::{Node, Parts as _};
use crate::typed::{Module, ROOT};
use crate::value::Type;

/// A text's machines, problems and colours, and the events and externs that it can use.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Reading {
    machines: Vec<Sketch>,
    problems: Vec<Problem>,
    highlights: Vec<Highlight>,
    events: Vec<Signature>,
    externs: Vec<Signature>,
    declared: Vec<Declared>,
    /// For each of its machines, the variables that are declared at its top or at a base's.
    variables: Vec<(String, Vec<String>)>,
    transitions: Vec<Parts>,
    actions: Vec<Actions>,
    /// The lines that have a `log` or an `await`, and so can have a break.
    stops: Vec<u32>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct Signature {
    name: String,
    /// The name as a text must spell it.
    written: String,
    fields: Vec<(String, String)>,
    /// Its name with a zero for each field, to start a call from.
    sample: String,
    is_action: bool,
    /// Whether this text declares it.
    is_own: bool,
}

impl Draft {
    /// What an editor shows of it.
    pub fn reading(&self) -> Reading {
        let (chart, module) = (&self.chart, self.module());
        let own_events = chart.events.iter().map(|it| &it.name).filter(|it| it.span.file == 0);
        let own_events = HashSet::<_>::from_iter(own_events.map(|it| &it.text));
        let events = module.events.iter().map(|it| Signature {
            is_own: own_events.contains(&it.name),
            ..Signature::of(&it.name, it.fields.iter().map(|it| (&*it.name, it.ty)), module)
        });
        let externs = module.externs.iter().filter(|it| !it.closure).map(|it| Signature {
            is_action: it.kind == ExternKind::Action,
            is_own: it.span.file == 0,
            ..Signature::of(&it.name, it.parameters.iter().map(|it| (&*it.name, it.ty)), module)
        });
        let is_stop = |it: &Node| {
            it.kind() == Kind::Awaited
                || it.kind() == Kind::Statement && it.lead() == Some(Kind::Log)
        };
        let variables = module.machines.iter().map(|machine| {
            let own = machine.variables.iter().filter(|it| it.owner == ROOT && !it.parameter);
            let names = own.map(|it| it.name.to_string()).filter(|it| quote_name(it) == *it);
            (machine.states[0].name.to_string(), names.collect())
        });
        let problems = self.diagnose();
        Reading {
            machines: faces::sketches(self, &problems),
            problems,
            declared: declarations::all(self),
            variables: variables.collect(),
            highlights: highlight::all(self.tree()),
            events: events.collect(),
            externs: externs.collect(),
            transitions: transitions::all(self),
            actions: actions::all(self),
            stops: self.tree().descendants().filter(is_stop).map(|it| self.place(&it).0).collect(),
        }
    }
}

impl Signature {
    fn of<'a>(name: &str, fields: impl Iterator<Item = (&'a str, Type)>, module: &Module) -> Self {
        let field = |(name, ty): (&str, _)| ((name.into(), module.type_name(ty)), zero(ty, module));
        let (fields, zeros): (_, Vec<_>) = fields.map(field).unzip();
        Self {
            name: name.into(),
            written: quote_name(name),
            fields,
            sample: format!("{}({})", quote_name(name), zeros.join(", ")),
            is_action: false,
            is_own: false,
        }
    }
}

fn zero(ty: Type, module: &Module) -> String {
    let written = match ty {
        Type::Bool => "false",
        Type::Int | Type::Float | Type::Nothing => "0",
        Type::Duration => "0s",
        Type::Vec2 => "vec2(0, 0)",
        Type::Vec3 => "vec3(0, 0, 0)",
        Type::Text => "\"\"",
        Type::Agent => "none",
        Type::List(_) => "[]",
        Type::Map(_) => "[:]",
        Type::Record(_) => {
            let record = module.record(ty);
            let needed = record.fields.iter().filter(|it| it.default.is_none());
            let fields =
                needed.map(|it| format!("{}: {}", quote_name(&it.name), zero(it.ty, module)));
            return format!("{}({})", quote_name(&record.name), Vec::from_iter(fields).join(", "));
        }
        Type::Enum(id) => {
            let first = module.enums[id.0 as usize].variants.first();
            let name = first.and_then(|symbol| module.texts.get(symbol));
            return name.map(|name| name.to_string()).unwrap_or_default();
        }
    };
    written.into()
}
