//! What each name outside a body means. A type that is `None` had an error.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::index::{Candidate, built_ins};
use super::records;
use super::report::{Report, Site};
use super::skeleton::Skeleton;
use crate::chart::{self, Chart, Name, TypeName};
use crate::source::Span;
use crate::typed::{Module, ROOT};
use crate::value::{EnumId, Type, Word};

const BUILT_IN_TYPES: [(&str, Type); 8] = [
    ("bool", Type::Bool),
    ("int", Type::Int),
    ("float", Type::Float),
    ("duration", Type::Duration),
    ("vec2", Type::Vec2),
    ("vec3", Type::Vec3),
    ("text", Type::Text),
    ("agent", Type::Agent),
];

/// The names of the events at `typed::START` and `typed::FINISHED`.
pub(crate) const BUILT_IN_EVENTS: [&str; 2] = ["START", "FINISHED"];

/// One namespace: each name's meaning and its declaration.
pub(super) struct Names<'c, T>(HashMap<&'c str, (T, &'c Name)>);

impl<T> Default for Names<'_, T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<'c, T: Copy> Names<'c, T> {
    /// A name that is taken is reported, and keeps its first meaning.
    pub fn declare(&mut self, what: &str, name: &'c Name, meaning: T, report: &mut Report) {
        report.declare(name);
        match self.0.entry(&name.text) {
            Entry::Vacant(entry) => _ = entry.insert((meaning, name)),
            Entry::Occupied(entry) => report.duplicate(what, name, entry.get().1.span),
        }
    }

    /// Gives a name a meaning, or with `None` takes it away. The result puts back what was there.
    pub fn replace(&mut self, text: &'c str, new: Option<(T, &'c Name)>) -> Option<(T, &'c Name)> {
        match new {
            Some(new) => self.0.insert(text, new),
            None => self.0.remove(text),
        }
    }

    /// What a name in the chart means. Unlike [`get`](Self::get), this notes it in the index.
    pub fn find(&self, used: &Name, report: &mut Report) -> Option<T> {
        let &(meaning, declared) = self.0.get(&*used.text)?;
        report.refer(used, declared);
        Some(meaning)
    }

    pub fn get(&self, name: &str) -> Option<T> {
        self.0.get(name).map(|entry| entry.0)
    }

    /// The meaning, and its declaration.
    pub fn entry(&self, name: &str) -> Option<(T, &'c Name)> {
        self.0.get(name).copied()
    }

    /// In no fixed order.
    pub fn all(&self) -> impl Iterator<Item = Candidate<'c>> {
        self.0.values().map(|entry| entry.1.into())
    }
}

#[derive(Clone, Copy)]
pub(super) enum Global {
    Constant(usize),
    Shared(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Constant {
    pub word: Word,
    pub ty: Type,
    /// As in an operand.
    pub truncated: bool,
}

#[derive(Default)]
pub(super) struct Record<'c> {
    pub ty: Option<Type>,
    pub fields: Names<'c, usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Callable {
    Function(u32),
    Extern(u32),
}

/// Of a function, an extern, or an event, whose result is nothing.
#[derive(Default)]
pub(super) struct Signature<'c> {
    pub fields: &'c [chart::Field],
    pub types: Vec<Option<Type>>,
    pub result: Option<Type>,
}

pub(super) struct Function<'c> {
    pub written: &'c chart::Function,
    pub machine: Option<usize>,
    pub signature: Signature<'c>,
}

/// The lists have the indices that the module's have.
pub(super) struct Scope<'c> {
    pub chart: &'c Chart,
    /// The chart's, and after them any text that is checked against it.
    pub sources: &'c crate::source::Sources,
    pub globals: Names<'c, Global>,
    pub constants: Vec<Option<Constant>>,
    pub shared: Vec<Option<Type>>,
    pub enum_names: Names<'c, EnumId>,
    pub variants: Vec<Names<'c, ()>>,
    /// The first enum that has each variant.
    pub variant_owners: HashMap<&'c str, EnumId>,
    /// These have the chart's indices.
    pub record_names: Names<'c, usize>,
    pub records: Vec<Record<'c>>,
    pub record_indices: HashMap<Type, usize>,
    /// The first declaration of each, by its machine and its index there.
    pub public_variables: Names<'c, (usize, usize)>,
    pub public_states: Names<'c, ()>,
    /// Without the built-in events.
    pub event_names: Names<'c, u32>,
    pub events: Vec<Signature<'c>>,
    /// Each declaration that counts, with its event. Several files may declare one.
    pub event_declarations: Vec<(u32, &'c chart::Event)>,
    pub callables: Names<'c, Callable>,
    pub externs: Vec<Signature<'c>>,
    pub functions: Vec<Function<'c>>,
    pub machine_names: Names<'c, usize>,
    pub skeletons: Vec<Skeleton<'c>>,
    roots: HashSet<u32>,
}

impl<'c> Scope<'c> {
    pub fn new(chart: &'c Chart) -> Self {
        Self {
            chart,
            sources: &chart.sources,
            globals: Names::default(),
            constants: vec![None; chart.constants.len()],
            shared: vec![None; chart.shared.len()],
            enum_names: Names::default(),
            variants: Vec::new(),
            variant_owners: HashMap::new(),
            record_names: Names::default(),
            records: chart.records.iter().map(|_| Record::default()).collect(),
            record_indices: HashMap::new(),
            public_variables: Names::default(),
            public_states: Names::default(),
            event_names: Names::default(),
            events: Vec::new(),
            event_declarations: Vec::new(),
            callables: Names::default(),
            externs: Vec::new(),
            functions: Vec::new(),
            machine_names: Names::default(),
            skeletons: Vec::new(),
            roots: chart.roots.iter().copied().collect(),
        }
    }

    pub fn is_in_a_root_file(&self, span: Span) -> bool {
        self.roots.contains(&span.file)
    }

    pub fn site_of_function(&self, function: usize) -> Site<'c> {
        let machine = self.functions[function].machine;
        machine.map_or_else(Site::default, |machine| self.skeletons[machine].site(ROOT))
    }

    pub fn ty(&self, written: &TypeName, module: &mut Module, report: &mut Report) -> Option<Type> {
        match written {
            TypeName::Named(name) => self.named_type(name, report),
            TypeName::List(item) => {
                records::list_of(self.ty(item, module, report)?, written.span(), module, report)
            }
            TypeName::Map(entry) => {
                let [key, value] = entry.each_ref().map(|it| self.ty(it, module, report));
                records::map_of(key?, value?, written.span(), module, report)
            }
        }
    }

    fn named_type(&self, name: &Name, report: &mut Report) -> Option<Type> {
        if name.is_missing() {
            report.fail_quietly();
            return None;
        }
        if let Some(record) = self.record_names.find(name, report) {
            return self.records[record].ty;
        }
        let built_in =
            BUILT_IN_TYPES.iter().find(|entry| entry.0 == &*name.text).map(|entry| entry.1);
        self.enum_names.find(name, report).map(Type::Enum).or(built_in).or_else(|| {
            let declared = self.enum_names.all().chain(self.record_names.all());
            let candidates = built_ins(BUILT_IN_TYPES.map(|entry| entry.0)).chain(declared);
            let remedy = "the types are bool, int, float, duration, vec2, vec3, text, agent, enums, records, `[item]` and `[key: value]`";
            report.unknown("E0102", "type", name, candidates, remedy)
        })
    }

    pub fn event(&self, name: &Name, report: &mut Report) -> Option<u32> {
        let built_in = BUILT_IN_EVENTS.iter().position(|&event| event == &*name.text);
        built_in.map(|index| index as u32).or(self.event_names.find(name, report)).or_else(|| {
            let candidates = built_ins(BUILT_IN_EVENTS).chain(self.event_names.all());
            let remedy = format!("declare it: `event {}`", name.text);
            report.unknown("E0103", "event", name, candidates, &remedy)
        })
    }

    pub fn machine(&self, name: &Name, report: &mut Report) -> Option<usize> {
        self.machine_names.find(name, report).or_else(|| {
            let remedy = "declare it, or import the file that does";
            report.unknown("E0107", "machine", name, self.machine_names.all(), remedy)
        })
    }
}
