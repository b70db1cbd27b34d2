//! A text that is being edited, loaded with its imports and checked as far as it goes.

use std::cell::OnceCell;
use std::collections::HashMap;

use serde::Serialize;

use super::syntax::range;
use super::{At, Texts};
use crate::chart::Chart;
use crate::check::{self, Index};
use crate::diagnostic::{Problem, Severity};
use crate::lang::kind::Kind;
use crate::lang::report::{self, Report};
use crate::lang::tree::Node;
use crate::lang::{self, Import, Source, parser};
use crate::source::{SourceFile, Span};
use crate::typed::Module;

/// One text among those that share its namespace. In spans, it is file 0.
pub struct Draft {
    roots: Vec<Source>,
    /// What each import gave, by its importer, its name and whether it is a module.
    pub(super) imports: HashMap<(String, String, bool), Result<Source, String>>,
    pub(super) chart: Chart,
    /// Those of loading. The checker's are found only for a reading.
    pub(super) problems: Vec<Problem>,
    trees: Vec<OnceCell<Node>>,
    checked: OnceCell<(Module, Index)>,
}

/// A stretch of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[allow(missing_docs)]
pub struct Spot {
    pub file: String,
    pub start: At,
    pub end: At,
}

impl Draft {
    /// `others` are loaded beside it, as the files of a scene are. `resolve` finds imports.
    pub fn load(
        source: Source,
        others: Vec<Source>,
        mut resolve: impl FnMut(&Import<'_>) -> Result<Source, String>,
    ) -> Self {
        let (roots, mut imports) =
            (Vec::from_iter([source].into_iter().chain(others)), HashMap::new());
        let (chart, problems) = lang::load(Chart::default(), roots.clone(), &mut |import| {
            imports.entry(key(import)).or_insert_with(|| resolve(import)).clone()
        });
        let trees = vec![OnceCell::new(); chart.sources.files.len()];
        Self { roots, imports, chart, problems, trees, checked: OnceCell::new() }
    }

    /// The same files, some with other texts.
    pub(super) fn with(&self, texts: &Texts) -> Self {
        let changed = |source: &Source| {
            let mut source = source.clone();
            texts.get(&source.name).inspect(|&text| source.text.clone_from(text));
            source
        };
        let others = self.roots[1..].iter().map(changed).collect();
        Self::load(changed(&self.roots[0]), others, |import| {
            self.imports
                .get(&key(import))
                .cloned()
                .unwrap_or(Err(String::new()))
                .map(|it| changed(&it))
        })
    }

    /// Checks it now, and notes what could stand in the place of a name.
    pub(super) fn asking(self, asked: Option<Span>) -> Self {
        Self { checked: self.check(asked).into(), ..self }
    }

    fn check(&self, asked: Option<Span>) -> (Module, Index) {
        let mut index = Index { asked, ..Index::default() };
        (check::draft(&self.chart, &mut index), index)
    }

    pub(super) fn module(&self) -> &Module {
        &self.checked.get_or_init(|| self.check(None)).0
    }

    pub(super) fn index(&self) -> &Index {
        &self.checked.get_or_init(|| self.check(None)).1
    }

    pub(super) fn tree(&self) -> &Node {
        self.tree_of(0)
    }

    pub(super) fn tree_of(&self, file: u32) -> &Node {
        let parse = || parser::file(self.text_of(file), &mut Report::default());
        self.trees[file as usize].get_or_init(parse)
    }

    pub(super) fn text_of(&self, file: u32) -> &str {
        self.chart.sources.text(file).unwrap_or_default()
    }

    pub(super) fn name_of(&self, file: u32) -> &str {
        self.chart.sources.place(Span { file, start: 0, end: 0 }).file
    }

    /// Its own name.
    pub fn name(&self) -> &str {
        self.name_of(0)
    }

    /// The byte at a place in its own text, or the nearest one on that line.
    pub(super) fn offset(&self, (line, column): At) -> u32 {
        let SourceFile::Text { text, line_starts, .. } = &*self.chart.sources.files[0] else {
            return 0;
        };
        let start = line_starts.get(line.saturating_sub(1) as usize);
        let start = start.copied().unwrap_or(text.len() as u32);
        let before = text[start as usize..].chars().take(column.saturating_sub(1) as usize);
        start + before.take_while(|&it| it != '\n').map(|it| it.len_utf8() as u32).sum::<u32>()
    }

    pub(super) fn spot(&self, span: Span) -> Spot {
        let (start, end) = (self.chart.sources.place(span), self.chart.sources.end(span));
        Spot { file: start.file.into(), start: (start.line, start.column), end }
    }

    pub(super) fn span(node: &Node) -> Span {
        Report::default().span(range(node))
    }

    pub(super) fn place(&self, node: &Node) -> At {
        let place = self.chart.sources.place(Self::span(node));
        (place.line(), place.column())
    }

    /// The declaration or statement that starts at a place.
    pub(super) fn item_at(&self, at: At) -> Result<Node, String> {
        let mut nodes = self.tree().descendants();
        let is_item = |node: &Node| matches!(node.kind(), Kind::Declaration | Kind::Statement);
        let found = nodes.find(|node| is_item(node) && self.place(node) == at);
        found.ok_or_else(|| format!("no transition starts at line {}, column {}", at.0, at.1))
    }

    /// What the name at a place belongs to.
    pub(super) fn named_at(&self, at: At) -> Result<Node, String> {
        let found =
            self.tree().descendants().find(|it| it.kind() == Kind::Name && self.place(it) == at);
        found.and_then(|it| it.parent()).ok_or_else(|| "nothing is declared there".into())
    }

    /// Where the parser had to guess, the tree is no safe guide to what belongs together.
    pub(super) fn refuse_broken(&self) -> Result<(), String> {
        let is_broken = |it: &&Problem| {
            it.span.file == 0 && it.severity == Severity::Error && it.code != report::IMPORT_FAILED
        };
        self.problems.iter().find(is_broken).map_or(Ok(()), |problem| {
            let line = self.chart.sources.place(problem.span).line();
            Err(format!("first mend line {line} of the text: {}", problem.message))
        })
    }
}

fn key(import: &Import<'_>) -> (String, String, bool) {
    (import.importer().into(), import.name().into(), import.is_module())
}
