//! What a file declares.

use std::fmt;
use std::sync::Arc;

use super::{Block, Expr, Modifier, State, Template};
use crate::source::{Sources, Span};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Name {
    pub text: Arc<str>,
    pub span: Span,
}

impl Name {
    /// Stands for the name of a type that the parser could not read, and has reported.
    pub fn missing(span: Span) -> Self {
        Self { text: "".into(), span }
    }

    /// The two with a dot between them.
    pub fn joined(&self, next: &Self) -> Self {
        let span = Span { end: next.span.end, ..self.span };
        Self { text: format!("{}.{}", self.text, next.text).into(), span }
    }

    pub fn is_missing(&self) -> bool {
        self.text.is_empty()
    }
}

/// A type as it is written.
#[derive(Clone, Debug)]
pub(crate) enum TypeName {
    Named(Name),
    /// `[item]`
    List(Box<TypeName>),
    /// `[key: value]`
    Map(Box<[TypeName; 2]>),
}

impl TypeName {
    /// That of its first name.
    pub fn span(&self) -> Span {
        match self {
            Self::Named(name) => name.span,
            Self::List(item) => item.span(),
            Self::Map(entry) => entry[0].span(),
        }
    }
}

impl fmt::Display for TypeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => f.write_str(&name.text),
            Self::List(item) => write!(f, "[{item}]"),
            Self::Map(entry) => write!(f, "[{}: {}]", entry[0], entry[1]),
        }
    }
}

/// The name that `import engine` loads under. No path is spelt so.
pub(crate) const ENGINE_FILE: &str = "<engine>";

#[cfg(feature = "debug")]
#[derive(Clone, Debug)]
pub(crate) struct Resolved {
    pub importer: String,
    pub written: Arc<str>,
    pub is_module: bool,
    /// The name of the source.
    pub found: String,
}

/// A set of files with all their imports, in one namespace. The root file's items come first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Chart {
    pub sources: Sources,
    /// The files that were asked for by name. Unused declarations are only warned of in these.
    pub roots: Vec<u32>,
    /// The files that an import with no quotes led to.
    pub modules: Vec<u32>,
    /// The names of variables that a host reads, as its module says.
    pub host_variables: Vec<String>,
    /// What each `import` led to, so that the files can be read again without the host.
    #[cfg(feature = "debug")]
    pub imports: Vec<Resolved>,
    pub constants: Vec<Variable>,
    pub enums: Vec<Enum>,
    pub records: Vec<Record>,
    pub shared: Vec<Variable>,
    pub events: Vec<Event>,
    pub externs: Vec<Extern>,
    pub functions: Vec<Function>,
    pub templates: Vec<Template>,
    pub machines: Vec<Machine>,
    pub tests: Vec<Test>,
}

/// A `const`, `shared`, `var` or machine parameter. It has a type, a value, or both.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub name: Name,
    /// Earlier names, from `was "old"`.
    pub was: Vec<Name>,
    pub ty: Option<TypeName>,
    pub value: Option<Expr>,
    /// Whether other agents may read it.
    pub public: bool,
    pub modifier: Option<Modifier>,
}

impl Variable {
    pub fn new(name: Name, ty: Option<TypeName>, value: Option<Expr>) -> Self {
        Self { name, was: Vec::new(), ty, value, public: false, modifier: None }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Enum {
    pub name: Name,
    pub was: Vec<Name>,
    pub variants: Vec<Variant>,
}

#[derive(Clone, Debug)]
pub(crate) struct Variant {
    pub name: Name,
    pub was: Vec<Name>,
}

#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub name: Name,
    pub was: Vec<Name>,
    pub fields: Vec<Field>,
}

/// `name: type`. Only an event's or a record's has earlier names or a default.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: Name,
    pub was: Vec<Name>,
    pub ty: TypeName,
    pub default: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub name: Name,
    pub was: Vec<Name>,
    pub fields: Vec<Field>,
}

/// Code that the host supplies.
#[derive(Clone, Debug)]
pub(crate) struct Extern {
    pub name: Name,
    pub was: Vec<Name>,
    pub kind: ExternKind,
    /// A closure given to the builder. Code reaches it by index, and its name is in no scope.
    pub closure: bool,
    pub parameters: Vec<Field>,
    pub result: Option<TypeName>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ExternKind {
    /// Answers at once.
    Function,
    /// Takes time, and is awaited.
    Action,
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub name: Name,
    pub was: Vec<Name>,
    pub parameters: Vec<Field>,
    pub result: Option<TypeName>,
    pub body: Block,
    pub modifier: Option<Modifier>,
}

#[derive(Clone, Debug)]
pub(crate) struct Machine {
    /// The machine as its own outermost state. It carries the machine's name.
    pub root: State,
    pub parameters: Vec<Variable>,
    pub group: Option<Name>,
    pub rate: Option<(u32, Span)>,
    pub allow: Vec<Allow>,
    pub functions: Vec<Function>,
    /// The machine that it `extends`.
    pub base: Option<Name>,
    /// The whole declaration, if it is written in a text.
    pub text: Option<Span>,
}

impl Machine {
    pub fn new(name: Name) -> Self {
        Self {
            root: State::new(name, super::StateKind::Normal),
            parameters: Vec::new(),
            group: None,
            rate: None,
            allow: Vec::new(),
            functions: Vec::new(),
            base: None,
            text: None,
        }
    }
}

/// A row of the `allow` table. `None` is `*`.
#[derive(Clone, Debug)]
pub(crate) struct Allow {
    pub from: Option<Vec<Name>>,
    pub to: Option<Vec<Name>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub name: Name,
    pub body: Block,
}
