//! What the page shows in a banner.

use ethogram::debug::Reloaded;
use serde::Serialize;
use ts_rs::TS;

/// Something to tell the user once.
#[derive(Debug, Serialize, TS)]
pub struct Notice {
    tone: Tone,
    title: String,
    details: String,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
enum Tone {
    Plain,
    Bad,
}

impl Notice {
    pub fn plain(title: impl Into<String>) -> Self {
        Self { tone: Tone::Plain, title: title.into(), details: String::new() }
    }

    pub fn bad(title: &str, details: impl ToString) -> Self {
        Self { tone: Tone::Bad, title: title.into(), details: details.to_string() }
    }

    pub fn refusal(reason: String) -> Self {
        Self::bad("That cannot be done", reason)
    }

    pub fn of_reload(result: Result<Reloaded, String>) -> Self {
        match result.map(|it| it.adjustments.join("\n")) {
            Ok(details) if details.is_empty() => Self::plain("Reloaded; every agent goes on"),
            Ok(details) => Self { details, ..Self::plain("Reloaded, with these adjustments") },
            Err(error) => Self::bad("Not reloaded; the old machines run on", error),
        }
    }
}
