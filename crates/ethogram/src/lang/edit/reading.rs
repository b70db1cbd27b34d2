//! All that an editor shows of one text. It is as complete as the text's mistakes allow.

use serde::Serialize;

use super::Sketch;
use super::highlight::{self, Highlight};
use crate::chart::{Chart, ExternKind};
use crate::diagnostic::{Diagnostic, Severity};
use crate::lang::report::Report;
use crate::lang::{self, Import, Source, parser, quote_name};
use crate::typed::{Field, Module};
use crate::{check, library};

/// A text's machines, problems and colours, and the events and externs that it can use.
#[derive(Debug, Serialize)]
pub struct Reading {
    machines: Vec<Sketch>,
    problems: Vec<Problem>,
    highlights: Vec<Highlight>,
    events: Vec<Signature>,
    externs: Vec<Signature>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Problem {
    is_error: bool,
    code: String,
    message: String,
    help: Option<String>,
    /// It may be in a file that this one imports.
    place: Option<(String, u32, u32)>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Signature {
    name: String,
    /// The name as a text must spell it.
    written: String,
    fields: Vec<(String, String)>,
    is_action: bool,
    /// Whether this text declares it.
    is_own: bool,
}

impl Reading {
    /// `resolve` finds what the text imports.
    pub fn of(
        source: Source,
        mut resolve: impl FnMut(&Import<'_>) -> Result<Source, String>,
    ) -> Self {
        let (chart, problems) = lang::load(Chart::default(), vec![source], &mut resolve);
        let tree = parser::file(chart.sources.text(0).unwrap_or_default(), &mut Report::default());
        let diagnostics = if problems.iter().any(lang::is_missing_file) {
            Diagnostic::all(problems, &chart.sources)
        } else {
            library::build(&chart, problems).map_or_else(|it| it.diagnostics().into(), |it| it.1)
        };
        let module = check::draft(&chart).unwrap_or_default();
        let own_events = chart.events.iter().map(|it| &it.name).filter(|it| it.span.file == 0);
        let own_events = std::collections::HashSet::<_>::from_iter(own_events.map(|it| &it.text));
        let events = module.events.iter().map(|it| Signature {
            is_own: own_events.contains(&it.name),
            ..Signature::of(&it.name, &it.fields, &module)
        });
        let externs = module.externs.iter().map(|it| Signature {
            is_action: it.kind == ExternKind::Action,
            is_own: it.span.file == 0,
            ..Signature::of(&it.name, &it.parameters, &module)
        });
        Self {
            machines: Sketch::all(&module, 0),
            problems: diagnostics.iter().map(Problem::of).collect(),
            highlights: highlight::all(&tree),
            events: events.collect(),
            externs: externs.collect(),
        }
    }
}

impl Problem {
    fn of(diagnostic: &Diagnostic) -> Self {
        Self {
            is_error: diagnostic.severity() == Severity::Error,
            code: diagnostic.code().into(),
            message: diagnostic.message().into(),
            help: diagnostic.help().map(Into::into),
            place: diagnostic.place().map(|it| (it.file().into(), it.line(), it.column())),
        }
    }
}

impl Signature {
    fn of(name: &str, fields: &[Field], module: &Module) -> Self {
        let field = |field: &Field| (field.name.to_string(), module.type_name(field.ty));
        Self {
            name: name.into(),
            written: quote_name(name),
            fields: fields.iter().map(field).collect(),
            is_action: false,
            is_own: false,
        }
    }
}
