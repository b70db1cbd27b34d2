//! Prints the findings, for people or as JSON Lines. In each part the losses come first.

use std::collections::HashSet;
use std::io::{self, Write};

use super::finding::Finding;
use crate::terminal::{ERROR, count, harmless};

pub struct Report {
    pub forecast: Vec<Finding>,
    /// By the name of each file.
    pub saves: Vec<(String, Vec<Finding>)>,
}

impl Report {
    pub fn has_loss(&self) -> bool {
        self.findings().any(|it| it.is_loss)
    }

    fn findings(&self) -> impl Iterator<Item = &Finding> {
        losses_first(&self.forecast).chain(self.saves.iter().flat_map(|it| losses_first(&it.1)))
    }

    pub fn write_json(&self, output: &mut impl Write) -> io::Result<()> {
        self.findings().try_for_each(|it| writeln!(output, "{}", serde_json::to_string(it)?))
    }

    /// Files are named if the findings are from a folder, or from more than one.
    pub fn write_text(&self, output: &mut impl Write, is_folder: bool) -> io::Result<()> {
        let files: HashSet<_> = self.forecast.iter().map(|it| &it.file).collect();
        let names_files = is_folder || files.len() > 1;
        for finding in losses_first(&self.forecast) {
            write_finding(output, finding, finding.file.as_deref().filter(|_| names_files))?;
        }
        let mut gap = if self.forecast.is_empty() { "" } else { "\n" };
        for (save, findings) in self.saves.iter().filter(|it| !it.1.is_empty()) {
            writeln!(output, "{gap}in `{}`:", harmless(save))?;
            losses_first(findings).try_for_each(|it| write_finding(output, it, None))?;
            gap = "\n";
        }
        writeln!(output, "{gap}{}", self.summary())
    }

    fn summary(&self) -> String {
        let losses = self.forecast.iter().filter(|it| it.is_loss).count();
        let mut summary = match losses {
            0 => "nothing can be lost from old to new".into(),
            1 => "1 possible loss".into(),
            _ => format!("{losses} possible losses"),
        };
        if let notes @ 1.. = self.forecast.len() - losses {
            summary += &format!("; {}", count(notes, "note"));
        }
        let saves = count(self.saves.len(), "save");
        match self.saves.iter().filter(|it| it.1.iter().any(|it| it.is_loss)).count() {
            _ if self.saves.is_empty() => summary,
            0 => format!("{summary}; no loss in {saves}"),
            harmed => format!("{summary}; a loss in {harmed} of {saves}"),
        }
    }
}

fn losses_first(findings: &[Finding]) -> impl Iterator<Item = &Finding> {
    findings.iter().filter(|it| it.is_loss).chain(findings.iter().filter(|it| !it.is_loss))
}

fn write_finding(output: &mut impl Write, finding: &Finding, file: Option<&str>) -> io::Result<()> {
    let mark = if finding.is_loss { format!("{ERROR}LOSS{ERROR:#}") } else { "note".into() };
    let file = file.map(|it| harmless(it) + ": ").unwrap_or_default();
    writeln!(output, "{mark}  {file}{}", harmless(&finding.description))?;
    finding.advice.iter().try_for_each(|it| writeln!(output, "        {}", harmless(it)))
}
