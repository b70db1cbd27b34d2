//! A problem with its place and its excerpt, ready to show.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet, Title};

use super::excerpt::Excerpt;
use super::printable;
use super::{Problem, Severity};
use crate::limits::DIAGNOSTICS;
use crate::source::{Place, SourceFile, Sources, Span, plain};

const TOO_MANY: &str = "E0099";

/// An error or a warning about a machine's definition.
///
/// It displays as a compiler's does: the code, the message, `file:line:column`, the source line
/// and a remedy.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    severity: Severity,
    code: &'static str,
    message: String,
    help: Option<String>,
    #[cfg_attr(not(feature = "edit"), allow(dead_code, reason = "only an editor reads it"))]
    pub(crate) replacement: Option<String>,
    pub(crate) excerpt: Option<Excerpt>,
    pub(crate) related: Option<(Excerpt, String)>,
}

impl Diagnostic {
    /// An error in a file of the host's own, such as a level, to show beside those of its machines.
    /// `range` is in bytes of `text`. If it is no range of `text`, the end is marked.
    pub fn error_in(
        file: &str,
        text: &str,
        range: Range<usize>,
        code: &'static str,
        message: &str,
        help: Option<&str>,
    ) -> Self {
        // Spans count in the text as it is kept, with plain line ends.
        let kept = |at: usize| plain(text.get(..at).unwrap_or(text)).len() as u32;
        let mut sources = Sources::default();
        let file = sources.add(SourceFile::text(file.into(), text.into()));
        let (start, end) = (kept(range.start), kept(range.end));
        let problem = Problem::error(code, Span { file, start, end: end.max(start) }, message);
        Self::new(&Problem { help: help.map(Into::into), ..problem }, &sources)
    }

    /// The same, as a warning.
    #[must_use]
    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    /// In source order. Past the limit, warnings are left out before errors, and a last one says so.
    pub(crate) fn all(mut problems: Vec<Problem>, sources: &Sources) -> Vec<Self> {
        let position = |problem: &Problem| (problem.span.file, problem.span.start);
        problems.sort_by_key(|problem| (problem.severity != Severity::Error, position(problem)));
        let left_out = problems.get(DIAGNOSTICS).map(|first| Self {
            severity: first.severity,
            code: TOO_MANY,
            message: format!("only {DIAGNOSTICS} problems are shown; more were left out"),
            help: Some("mend these, and check again".into()),
            replacement: None,
            excerpt: None,
            related: None,
        });
        problems.truncate(DIAGNOSTICS);
        problems.sort_by_key(position);
        problems.iter().map(|problem| Self::new(problem, sources)).chain(left_out).collect()
    }

    pub(crate) fn new(problem: &Problem, sources: &Sources) -> Self {
        let related = problem.related.as_deref();
        Self {
            severity: problem.severity,
            code: problem.code,
            message: printable::message(&problem.message),
            help: problem.help.as_deref().map(printable::message),
            replacement: problem.replacement.clone(),
            excerpt: Some(Excerpt::new(problem.span, sources)),
            related: related
                .map(|(span, note)| (Excerpt::new(*span, sources), printable::message(note))),
        }
    }

    /// Whether it stops the build.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// A code such as `E0010`, which keeps its meaning from one version to the next.
    pub fn code(&self) -> &str {
        self.code
    }

    /// What is wrong, on one line. The wording may change between versions.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// Where it is, in a `.fsm` file or at a call to the builder.
    pub fn place(&self) -> Option<Place<'_>> {
        self.excerpt.as_ref().map(Excerpt::place)
    }

    /// What `Display` gives, with ANSI colours.
    pub fn colored(&self) -> String {
        self.render(Renderer::styled())
    }

    fn render(&self, renderer: Renderer) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        // Excerpts are already cut to length, and must not be cut again.
        let renderer = renderer.term_width(usize::from(u16::MAX));
        let title = level.primary_title(&self.message).id(self.code);
        let mut text = section(&renderer, title, self.excerpt.as_ref(), self.help());
        if let Some((excerpt, note)) = &self.related {
            text.push('\n');
            text += &section(&renderer, Level::NOTE.secondary_title(note), Some(excerpt), None);
        }
        text
    }
}

fn section(renderer: &Renderer, title: Title, at: Option<&Excerpt>, help: Option<&str>) -> String {
    let group = Group::with_title(title);
    let finish = |group: Group| {
        renderer.render(&[group.elements(help.map(|help| Level::HELP.message(help)))])
    };
    let Some(excerpt) = at else { return finish(group) };
    let place = excerpt.place();
    let (line, column) = (place.line() as usize, place.column() as usize);
    let file = printable::message(place.file());
    let Some((text, marked)) = &excerpt.shown else {
        return finish(group.element(Origin::path(&file).line(line).char_column(column)));
    };
    let mark = AnnotationKind::Primary.span(marked.clone());
    let snippet = Snippet::source(text).path(&file).line_start(line).annotation(mark);
    let rendered = finish(group.element(snippet));

    // The renderer counts the column from the start of the excerpt, which may be a cut.
    let counted = text[..marked.start].chars().count() + 1;
    let (heading, rest) = rendered.split_at(rendered.find('\n').unwrap_or(0));
    let [wrong, right] = [counted, column].map(|column| format!("{file}:{line}:{column}"));
    heading.to_owned() + &rest.replacen(&wrong, &right, 1)
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Renderer::plain()))
    }
}
