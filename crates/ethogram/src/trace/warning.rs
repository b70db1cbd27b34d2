//! A likely mistake that stops no one.

use std::fmt;

use crate::diagnostic::did_you_mean;
use crate::value::{Agent, Symbol};

/// Something that came to nothing and is probably a mistake, such as an event whose name no machine
/// knows. Its `Display` says what, and how often.
#[derive(Clone)]
pub struct Warning {
    pub(super) subject: (&'static str, Symbol),
    pub(super) agent: Option<Agent>,
    pub(super) message: String,
    pub(super) count: usize,
}

impl Warning {
    /// What came to nothing, without the count.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The first agent that lost mail or fell behind, if that is what happened.
    pub fn agent(&self) -> Option<Agent> {
        self.agent
    }
}

/// The message for a name that no machine has, where `sort` is "event" or the like.
pub(crate) fn unknown_name<'a>(
    sort: &str,
    name: &str,
    known: impl Iterator<Item = &'a str>,
) -> String {
    let hint = did_you_mean(name, known).map(|hint| format!("; {hint}")).unwrap_or_default();
    format!("no machine in the world has the {sort} `{name}`{hint}")
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if self.count > 1 { write!(f, " ({} times)", self.count) } else { Ok(()) }
    }
}

impl fmt::Debug for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
