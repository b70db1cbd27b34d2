//! The one error type.

use std::fmt;

use crate::diagnostic::{Diagnostic, Problem, Severity};
use crate::source::{Place, Sources};

/// What went wrong, broadly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A machine cannot be built or linked. [`Error::diagnostics`] lists every reason.
    Definition,
    /// There is no machine, state, label, event or variable of that name.
    UnknownName,
    /// A value is missing, or is not of the type that the machine declares.
    WrongType,
    /// The agent has despawned.
    StaleAgent,
    /// The agent's machine does not permit the change now.
    Refused,
    /// The agent faulted during the call.
    Fault,
    /// A limit was reached.
    Limit,
    /// The bytes are no save, or the save is cut short, damaged, or not of the kind that was asked for.
    BadSave,
    /// The save is from a newer release.
    NewerSave,
    /// The world keeps no such context for the agent, or cannot save or load one that it keeps.
    Context,
    /// A [`SyncTest`](crate::SyncTest) found that a replay differs from the first run.
    Desync,
    /// The world cannot listen for the studio, as when its port is taken.
    Listen,
}

/// Why a call failed. Its kind and code are stable; its wording is not.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// For a binding or a tool, so that its users meet one type of error.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new(Details { kind, message: message.to_string(), diagnostics: Vec::new() }))
    }

    pub(crate) fn definition(problems: Vec<Problem>, sources: &Sources) -> Self {
        Self::from_diagnostics(Diagnostic::all(problems, sources))
    }

    /// A bad definition in a file of the host's own, such as a level.
    pub fn from_diagnostics(diagnostics: Vec<Diagnostic>) -> Self {
        Self(Box::new(Details { kind: ErrorKind::Definition, message: String::new(), diagnostics }))
    }

    /// `owner` has no `sort` called `name`, as in "machine `Door`" and "state".
    #[cold]
    pub(crate) fn unknown<'a>(
        owner: impl fmt::Display,
        sort: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let hint = crate::diagnostic::did_you_mean(name, known);
        let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
        Self::new(ErrorKind::UnknownName, format_args!("{owner} has no {sort} `{name}`{hint}"))
    }

    /// What went wrong, broadly.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// A stable code. For a bad definition, that of its first error.
    pub fn code(&self) -> &str {
        match self.0.kind {
            ErrorKind::Definition => self.first().map_or("E1000", Diagnostic::code),
            ErrorKind::UnknownName => "E1001",
            ErrorKind::WrongType => "E1002",
            ErrorKind::StaleAgent => "E1003",
            ErrorKind::Refused => "E1004",
            ErrorKind::Fault => "E1005",
            ErrorKind::Limit => "E1006",
            ErrorKind::BadSave => "E1010",
            ErrorKind::NewerSave => "E1011",
            ErrorKind::Context => "E1012",
            ErrorKind::Desync => "E1013",
            ErrorKind::Listen => "E1014",
        }
    }

    /// For a bad definition, where its first error is.
    pub fn place(&self) -> Option<Place<'_>> {
        self.first()?.place()
    }

    /// For a bad definition, all its errors and warnings in source order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.diagnostics.iter().filter(|it| it.severity() == Severity::Error)
    }

    fn first(&self) -> Option<&Diagnostic> {
        self.errors().next()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)?;
        for (index, error) in self.errors().enumerate() {
            write!(f, "{}{error}", if index == 0 { "" } else { "\n\n" })?;
        }
        Ok(())
    }
}

/// The same as `Display`, so that `unwrap` and `?` in `main` show something to read.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
