//! The problems of each open file, of what it imports and of its scene, and their quick fixes.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use ethogram::edit::{Problem, Spot};
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, Diagnostic,
    DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, PublishDiagnosticsParams,
    TextEdit, Url, WorkspaceEdit,
};

use super::documents::{Documents, Ruler};
use super::{Answer, Server};

#[derive(Default)]
pub struct Diagnostics {
    /// By open file, unless it must be checked again.
    checks: BTreeMap<PathBuf, Check>,
    is_stale: bool,
    published: BTreeMap<Url, Vec<Diagnostic>>,
}

struct Check {
    read: Vec<PathBuf>,
    problems: Vec<Problem>,
}

impl Diagnostics {
    /// Drops what depends on a file, or on any.
    pub fn forget(&mut self, changed: Option<&PathBuf>) {
        self.checks.retain(|_, check| changed.is_some_and(|path| !check.read.contains(path)));
        self.is_stale = true;
    }

    /// Gives the lists that have changed.
    pub fn refresh(&mut self, documents: &Documents) -> Vec<PublishDiagnosticsParams> {
        if !std::mem::take(&mut self.is_stale) {
            return Vec::new();
        }
        let (ruler, mut seen) = (documents.ruler(), HashSet::new());
        let mut lists = BTreeMap::<_, Vec<_>>::new();
        for path in documents.open() {
            let check = self.checks.entry(path.clone()).or_insert_with(|| check(path, documents));
            for problem in check.problems.iter().filter(|&it| seen.insert(it.clone())) {
                let file = path.display().to_string();
                let nowhere = Spot { file, start: (1, 1), end: (1, 1) };
                let spot = problem.spot.as_ref().filter(|it| documents.address(&it.file).is_some());
                let spot = spot.unwrap_or(&nowhere);
                if let Some(address) = documents.address(&spot.file) {
                    lists.entry(address).or_default().push(diagnostic(problem, spot, &ruler));
                }
            }
        }
        let old = std::mem::replace(&mut self.published, lists.clone());
        for address in old.keys() {
            lists.entry(address.clone()).or_default();
        }
        lists.retain(|address, list| old.get(address) != Some(list));
        lists
            .into_iter()
            .map(|(address, list)| PublishDiagnosticsParams::new(address, list, None))
            .collect()
    }
}

fn check(path: &Path, documents: &Documents) -> Check {
    let mut company = match documents.company(path) {
        Ok(company) => company,
        Err(reason) => {
            return Check { read: vec![path.into()], problems: vec![Problem::placeless(reason)] };
        }
    };
    let mut problems = company.draft().diagnose();
    let mut read = Vec::from_iter(company.reader.files().map(PathBuf::from));
    if let Some(scene) = &company.scene {
        if problems.iter().all(|it| !it.is_error) {
            problems.extend(ethogram_files::check_scene(scene, documents.reader()));
        }
    } else if let Some(scene) = path.ancestors().skip(1).find_map(ethogram_files::scene_in) {
        // One that cannot be read lists no file, which may be why this one has errors.
        let is_its_own =
            |it: &Problem| it.spot.as_ref().is_some_and(|it| Path::new(&it.file) == scene);
        problems.extend(
            ethogram_files::check_scene(&scene, documents.reader()).into_iter().filter(is_its_own),
        );
        read.push(scene);
    }
    Check { read, problems }
}

fn diagnostic(problem: &Problem, spot: &Spot, ruler: &Ruler<'_>) -> Diagnostic {
    let related = problem.related.as_ref().and_then(|(spot, note)| {
        Some(vec![DiagnosticRelatedInformation {
            location: ruler.location(spot)?,
            message: note.clone(),
        }])
    });
    let severity =
        if problem.is_error { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING };
    let help = problem.help.iter().map(|help| format!("\n{help}"));
    Diagnostic {
        range: ruler.range(spot),
        severity: Some(severity),
        code: Some(NumberOrString::String(problem.code.clone())),
        source: Some("ethogram".into()),
        message: problem.message.clone() + &String::from_iter(help),
        related_information: related,
        ..Diagnostic::default()
    }
}

/// They come of the text as it is now, since the editor may still show older problems.
pub fn fixes(server: &Server, asked: CodeActionParams) -> Answer<Option<CodeActionResponse>> {
    let (address, ruler) = (asked.text_document.uri, server.documents.ruler());
    let draft = server.documents.draft(&address)?;
    let fix = |problem: Problem| {
        let spot = problem.spot.as_ref().filter(|it| it.file == draft.name())?;
        let fixed = diagnostic(&problem, spot, &ruler);
        let edit = TextEdit::new(fixed.range, problem.replacement?);
        let is_near = fixed.range.start.line <= asked.range.end.line
            && asked.range.start.line <= fixed.range.end.line;
        let action = CodeAction {
            title: problem.help?,
            kind: Some(CodeActionKind::QUICKFIX),
            edit: Some(WorkspaceEdit::new([(address.clone(), vec![edit])].into())),
            diagnostics: Some(vec![fixed]),
            is_preferred: Some(true),
            ..CodeAction::default()
        };
        is_near.then(|| action.into())
    };
    Ok(Some(draft.diagnose().into_iter().filter_map(fix).collect()))
}
