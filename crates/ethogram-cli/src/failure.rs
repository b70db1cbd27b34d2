//! The ways in which a command fails, and the exit status of each.

use std::io;
use std::process::ExitCode;

use ethogram::Diagnostic;

use crate::terminal;

#[derive(Debug)]
pub enum Failure {
    /// The command line is wrong.
    Usage(String),
    /// A file cannot be read, written or run.
    Message(String),
    /// A file has mistakes in it.
    Diagnostics(Vec<Diagnostic>),
    /// What went wrong has been said already.
    Reported,
    /// Whoever read the output has seen enough, as `head` does. That is no one's mistake.
    ClosedPipe,
}

impl Failure {
    /// Says what went wrong, on standard error.
    pub fn report(&self) {
        match self {
            Self::Usage(message) | Self::Message(message) => terminal::error(message),
            Self::Diagnostics(diagnostics) => diagnostics.iter().for_each(terminal::diagnostic),
            Self::Reported | Self::ClosedPipe => {}
        }
    }

    pub fn exit(self) -> ExitCode {
        self.report();
        ExitCode::from(match self {
            Self::ClosedPipe => 0,
            Self::Message(_) | Self::Diagnostics(_) | Self::Reported => 1,
            Self::Usage(_) => 2,
        })
    }
}

impl From<ethogram::Error> for Failure {
    fn from(error: ethogram::Error) -> Self {
        match error.diagnostics() {
            [] => Self::Message(error.to_string()),
            diagnostics => Self::Diagnostics(diagnostics.to_vec()),
        }
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Message(message)
    }
}

/// Only for standard output: an error about a file must name the file.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Message(format!("cannot write the output: {error}")),
        }
    }
}
