//! Reads a set of files, and all that they import, into one chart.

use std::collections::{HashSet, VecDeque};

use super::lower::{self, Imported};
use super::parser;
use super::report::{self, Report};
use crate::chart::{Chart, ENGINE_FILE, Expr, Message};
use crate::diagnostic::Problem;
use crate::limits::SOURCE_BYTES;
use crate::source::{SourceFile, Sources};

/// The text of a `.fsm` file, and its name.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
    host_variables: Vec<String>,
}

impl Source {
    /// The name is shown in diagnostics, and identifies the file: each name is loaded once.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), host_variables: Vec::new() }
    }

    /// For a host's module: names variables that the host reads. Where the module is loaded, a
    /// variable of such a name is not warned of as unused.
    #[must_use]
    pub fn host_reads(self, variables: &[&str]) -> Self {
        Self { host_variables: variables.iter().map(|&name| name.into()).collect(), ..self }
    }

    /// Adds the file to `sources`, points `report` at it, and gives its text with plain line ends.
    /// A file that is too large is reported, and added as an empty one.
    pub(super) fn open<'a>(self, sources: &'a mut Sources, report: &mut Report) -> &'a str {
        let size = self.text.len();
        let text = if size > SOURCE_BYTES { String::new() } else { self.text };
        report.file = sources.add(SourceFile::text(self.name, text));
        if size > SOURCE_BYTES {
            let limit = SOURCE_BYTES >> 20;
            let message = format!("the file has {size} bytes, past the limit of {limit} MiB");
            report.error(report::TOO_LARGE, 0..0, message, "split it, and `import` the parts");
        }
        sources.text(report.file).unwrap_or_default()
    }
}

/// An `import` whose [`Source`] the host must find.
#[derive(Clone, Copy, Debug)]
pub struct Import<'a> {
    name: &'a str,
    is_module: bool,
    importer: &'a str,
}

impl<'a> Import<'a> {
    /// What follows `import`, without quotes.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// The imported file's name, joined to the folder in its importer's. Folders are divided by `/`,
    /// and `.` and `..` are resolved, so a file that is reached in two ways has one path.
    pub fn path(&self) -> String {
        let is_absolute = std::path::Path::new(self.name()).has_root();
        let folder = self.importer().rsplit_once(['/', '\\']).filter(|_| !is_absolute);
        let mut parts = Vec::new();
        let names = folder.map(|(folder, _)| folder).into_iter().chain([self.name()]);
        for part in names.flat_map(|name| name.split(['/', '\\'])).filter(|&it| it != ".") {
            match parts.last() {
                Some(&last) if part == ".." && !["..", ""].contains(&last) => _ = parts.pop(),
                _ => parts.push(part),
            }
        }
        parts.join("/")
    }

    /// True for `import stage`, and false for `import "weapons.fsm"`.
    pub fn is_module(&self) -> bool {
        self.is_module
    }

    /// The name of the [`Source`] that has the `import`.
    pub fn importer(&self) -> &'a str {
        self.importer
    }
}

/// Adds to `chart` all that can be read, whatever the problems. A file that it has is not read again.
pub(crate) fn load(
    mut chart: Chart,
    roots: Vec<Source>,
    resolve: &mut dyn FnMut(&Import<'_>) -> Result<Source, String>,
) -> (Chart, Vec<Problem>) {
    let mut report = Report::default();
    let names = chart.sources.files.iter().filter_map(|file| match &**file {
        SourceFile::Text { name, .. } => Some(name.clone()),
        SourceFile::Builder { .. } => None,
    });
    let mut seen: HashSet<_> = names.collect();
    let mut queue: VecDeque<_> =
        roots.into_iter().filter(|root| seen.insert(root.name.clone())).collect();
    chart.roots.extend((chart.sources.files.len() as u32..).take(queue.len()));

    while let Some(mut source) = queue.pop_front() {
        chart.host_variables.append(&mut source.host_variables);
        let importer = source.name.clone();
        let tree = parser::file(source.open(&mut chart.sources, &mut report), &mut report);
        let mut asked = HashSet::new();
        for Imported { name, is_module } in lower::file(&tree, &mut chart, &mut report) {
            if !asked.insert((name.text.clone(), is_module)) {
                continue;
            }
            let found = match &*name.text {
                "engine" if is_module => Ok(Source::new(ENGINE_FILE, include_str!("engine.fsm"))),
                name => resolve(&Import { name, is_module, importer: &importer }),
            };
            #[cfg(feature = "debug")]
            chart.imports.extend(found.iter().map(|source| crate::chart::Resolved {
                importer: importer.clone(),
                written: name.text.clone(),
                is_module,
                found: source.name.clone(),
            }));
            match found {
                Ok(source) if seen.insert(source.name.clone()) => {
                    let file = (chart.sources.files.len() + queue.len()) as u32;
                    chart.modules.extend(is_module.then_some(file));
                    queue.push_back(source);
                }
                Ok(_) => {}
                Err(reason) => {
                    let message = format!("cannot import `{}`: {reason}", name.text);
                    let help = "import a file by its path in quotes, or a module such as `engine`";
                    report
                        .add(Problem::error(report::IMPORT_FAILED, name.span, message).help(help));
                }
            }
        }
    }
    (chart, report.problems)
}

/// Reads an event with its payload, such as `hit(10.0)`. Its spans, and those of the problems,
/// point into a file that this adds to `sources`.
pub(crate) fn parse_message(
    source: Source,
    sources: &mut Sources,
) -> Result<Message, Vec<Problem>> {
    let mut report = Report::default();
    let tree = parser::message(source.open(sources, &mut report), &mut report);
    let message = lower::message(&tree, &mut report);
    message.filter(|_| report.problems.is_empty()).ok_or(report.problems)
}

/// The same, for one expression.
pub(crate) fn parse_expression(
    source: Source,
    sources: &mut Sources,
) -> Result<Expr, Vec<Problem>> {
    let mut report = Report::default();
    let tree = parser::expression(source.open(sources, &mut report), &mut report);
    let expression = lower::expression(&tree, &mut report);
    expression.filter(|_| report.problems.is_empty()).ok_or(report.problems)
}

/// Whether the problem is that a file could not be read at all.
pub(crate) fn is_missing_file(problem: &Problem) -> bool {
    [report::TOO_LARGE, report::IMPORT_FAILED].contains(&problem.code)
}
