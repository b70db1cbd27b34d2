//! Every subcommand reads SCXML as the `.fsm` text that it translates to.

use crate::failure::Failure;
use crate::terminal;

/// Shows the warnings, and gives the `.fsm` text.
pub fn translate(name: &str, text: &str, sent: &[String]) -> Result<String, Failure> {
    let sent = Vec::from_iter(sent.iter().map(String::as_str));
    let imported = ethogram_scxml::import(name, text, &sent)?;
    imported.warnings().iter().for_each(terminal::diagnostic);
    Ok(imported.text().into())
}

/// The SCXML event in a `--send`, and its payload in brackets if it has one.
pub fn sent(written: &str) -> (&str, &str) {
    let (name, payload) = written.split_at(written.find('(').unwrap_or(written.len()));
    (name.trim().trim_matches('"'), payload)
}
