//! What a file declares.

use std::sync::Arc;

use super::{Block, Expr, State};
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

    pub fn is_missing(&self) -> bool {
        self.text.is_empty()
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
    pub shared: Vec<Variable>,
    pub events: Vec<Event>,
    pub externs: Vec<Extern>,
    pub functions: Vec<Function>,
    pub machines: Vec<Machine>,
    pub tests: Vec<Test>,
}

/// A `const`, `shared`, `var` or machine parameter. It has a type, a value, or both.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub name: Name,
    /// Earlier names, from `was "old"`.
    pub was: Vec<Name>,
    pub ty: Option<Name>,
    pub value: Option<Expr>,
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

/// `name: type`. Only an event's has earlier names or a default.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: Name,
    pub was: Vec<Name>,
    pub ty: Name,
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
    pub result: Option<Name>,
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
    pub result: Option<Name>,
    pub body: Block,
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
