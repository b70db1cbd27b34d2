//! The declarations of a checked chart.

use std::sync::Arc;

use super::{Body, Record, Shapes, State, StateIndex};
use crate::chart::ExternKind;
use crate::source::{Sources, Span};
use crate::value::{Constant, Handle, Sort, Symbol, SymbolMap, Type, Word};

/// Indices of the two events that every module has.
pub(crate) const START: u32 = 0;
pub(crate) const FINISHED: u32 = 1;

#[derive(Debug, Default)]
pub(crate) struct Module {
    pub sources: Sources,
    /// The files that were asked for by name, and not imported.
    pub roots: Vec<u32>,
    /// The text behind every `Word::Text` in the module, variants included.
    pub texts: SymbolMap<Arc<str>>,
    /// The same for every `Word::Collection`.
    pub constants: SymbolMap<Arc<Constant>>,
    pub enums: Vec<Enum>,
    pub records: Vec<Record>,
    pub shapes: Shapes,
    pub shared: Vec<Shared>,
    /// `START` and `FINISHED`, then the declared events.
    pub events: Vec<Event>,
    /// In the chart's order, with the chart's indices.
    pub externs: Vec<Extern>,
    /// Those of the file and those of each machine. One may call itself, unless it waits or pushes.
    pub functions: Vec<Function>,
    /// In the chart's order.
    pub machines: Vec<Machine>,
    pub tests: Vec<Test>,
    /// The text and name of each machine and template, in source order.
    pub definitions: Vec<(Span, Arc<str>)>,
}

impl Module {
    /// The text and name of the machine or template that something is written in.
    pub fn definition_at(&self, span: Span) -> Option<&(Span, Arc<str>)> {
        let before = self
            .definitions
            .partition_point(|(text, _)| (text.file, text.start) <= (span.file, span.start));
        self.definitions[..before].last().filter(|(text, _)| text.contains(span))
    }

    /// A type as its author would write it.
    pub fn type_name(&self, ty: Type) -> String {
        match ty {
            Type::Enum(id) => self.enums[id.0 as usize].name.to_string(),
            _ if ty.is_collection() => self.shape(ty).to_string(),
            _ => ty.to_string(),
        }
    }

    /// The text of one of its constants, or the name of a variant.
    pub fn text(&self, symbol: Symbol) -> &str {
        self.texts.get(&symbol).map_or("", |text| text)
    }

    /// What a cancelled action yields, and what an unbound extern answers.
    pub fn zero(&self, ty: Type) -> Word {
        match ty {
            Type::Nothing => Word::Nothing,
            Type::Bool => Word::Bool(false),
            Type::Int => Word::Int(0),
            Type::Float => Word::Float(0.0),
            Type::Duration => Word::Duration(0),
            Type::Vec2 => Word::Vec2([0.0; 2]),
            Type::Vec3 => Word::Vec3([0.0; 3]),
            Type::Text => Word::Text(Symbol::EMPTY),
            Type::Agent => Word::Agent(None),
            Type::Enum(id) => Word::Text(self.enums[id.0 as usize].variants[0]),
            Type::List(_) => Word::Collection(Handle::empty(Sort::List)),
            Type::Map(_) => Word::Collection(Handle::empty(Sort::Map)),
            Type::Record(_) => self.record(ty).zero,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Enum {
    pub name: Arc<str>,
    pub was: Vec<Arc<str>>,
    /// Never empty.
    pub variants: Vec<Symbol>,
    /// The earlier names of each variant.
    pub variants_were: Vec<Vec<Arc<str>>>,
}

#[derive(Debug)]
pub(crate) struct Shared {
    pub name: Arc<str>,
    pub was: Vec<Arc<str>>,
    pub span: Span,
    pub ty: Type,
    pub default: Word,
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: Arc<str>,
    pub ty: Type,
}

#[derive(Debug)]
pub(crate) struct Event {
    pub name: Arc<str>,
    pub was: Vec<Arc<str>>,
    /// Its first declaration. A built-in event has none.
    pub span: Option<Span>,
    pub symbol: Symbol,
    pub fields: Vec<EventField>,
}

#[derive(Debug)]
pub(crate) struct EventField {
    pub name: Arc<str>,
    pub ty: Type,
    pub was: Vec<Arc<str>>,
    /// What it holds if the sender leaves it out.
    pub default: Option<Word>,
}

#[derive(Debug)]
pub(crate) struct Extern {
    pub name: Arc<str>,
    pub was: Vec<Arc<str>>,
    pub span: Span,
    pub kind: ExternKind,
    pub closure: bool,
    pub parameters: Vec<Field>,
    pub result: Type,
    /// Whether any machine can reach it. One that none can need not be bound.
    pub used: bool,
}

#[derive(Debug)]
pub(crate) struct Function {
    pub name: Arc<str>,
    pub was: Vec<Arc<str>>,
    pub span: Span,
    /// How many of the body's first locals are parameters.
    pub parameters: usize,
    pub result: Type,
    /// Whether it, or a function that it calls, waits or holds. If so, only labels reach it.
    pub waits: bool,
    /// Whether it, or a function that it calls, has a `push`, which is a wait when a label runs it, or
    /// a closure, which may push.
    pub pushes: bool,
    /// If there is a result, every path ends in a `return` of one, or never comes back.
    pub body: Body,
}

impl Function {
    /// Whether a label that calls it gets a copy of its code, since a thread may stand in there.
    pub fn is_expanded(&self) -> bool {
        self.waits || self.pushes
    }
}

#[derive(Debug)]
pub(crate) struct Machine {
    /// In source order, parents before children. The first is the machine itself, with its name.
    pub states: Vec<State>,
    /// Parameters, the machine's variables, then those of each state. Each initial value reads
    /// only variables before its own.
    pub variables: Vec<Variable>,
    pub group: Option<Arc<str>>,
    pub rate: u32,
    /// Empty if the machine has no table.
    pub allow: Vec<Allow>,
    /// The machine that it extends, then the one that that extends, and so on.
    pub bases: Vec<Arc<str>>,
}

#[derive(Debug)]
pub(crate) struct Variable {
    /// `health`, or for a state's data `Patrol.laps`.
    pub name: Arc<str>,
    /// The state that declares it; 0 for the machine.
    pub owner: StateIndex,
    /// Earlier names as written: `gold`, or with the state or machine that had it, `Shop.gold`.
    pub was: Vec<Arc<str>>,
    pub ty: Type,
    pub parameter: bool,
    /// Whether other agents may read it.
    pub public: bool,
    /// Returns the initial value. It neither waits nor asks for a change of state. Only a parameter
    /// has none, and then each spawn must give it.
    pub initial: Option<Body>,
}

/// A row of the `allow` table. `None` is `*`.
#[derive(Debug)]
pub(crate) struct Allow {
    pub from: Option<Vec<StateIndex>>,
    pub to: Option<Vec<StateIndex>>,
}

#[derive(Debug)]
pub(crate) struct Test {
    pub name: Arc<str>,
    pub span: Span,
    pub body: Body,
}
