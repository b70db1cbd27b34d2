//! What the page shows in a banner.

use ethogram::debug::Reloaded;
use serde::Serialize;

/// Something to tell the user once.
#[derive(Debug, Serialize)]
pub struct Notice {
    tone: &'static str,
    title: String,
    details: String,
}

impl Notice {
    pub fn plain(title: impl Into<String>) -> Self {
        Self { tone: "plain", title: title.into(), details: String::new() }
    }

    pub fn bad(title: &str, details: impl ToString) -> Self {
        Self { tone: "bad", title: title.into(), details: details.to_string() }
    }

    pub fn of_reload(result: Result<Reloaded, String>) -> Self {
        match result.map(|it| it.adjustments.join("\n")) {
            Ok(details) if details.is_empty() => Self::plain("Reloaded; every agent goes on"),
            Ok(details) => Self { details, ..Self::plain("Reloaded, with these adjustments") },
            Err(error) => Self::bad("Not reloaded; the old machines run on", error),
        }
    }
}
