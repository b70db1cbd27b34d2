//! A text that is being edited, loaded with its imports and checked as far as it goes.

use super::At;
use super::splice::Text;
use super::syntax::range;
use crate::chart::Chart;
use crate::check::{self, Index, Reference};
use crate::diagnostic::{Problem, Severity};
use crate::lang::kind::Kind;
use crate::lang::report::{self, Report};
use crate::lang::tree::Node;
use crate::lang::{self, Import, Source, parser, quote_name};
use crate::source::Span;
use crate::typed::Module;

/// One text among those that share its namespace. In spans, it is file 0.
pub struct Draft {
    pub(super) chart: Chart,
    pub(super) tree: Node,
    /// Those of loading. The checker's are found only for a reading.
    pub(super) problems: Vec<Problem>,
    pub(super) module: Module,
    mentions: Vec<Reference>,
}

impl Draft {
    /// `others` are loaded beside it, as the files of a scene are. `resolve` finds imports.
    pub fn load(
        source: Source,
        others: Vec<Source>,
        mut resolve: impl FnMut(&Import<'_>) -> Result<Source, String>,
    ) -> Self {
        let sources = [source].into_iter().chain(others).collect();
        let (chart, problems) = lang::load(Chart::default(), sources, &mut resolve);
        let tree = parser::file(chart.sources.text(0).unwrap_or_default(), &mut Report::default());
        let mut index = Index::default();
        let (module, _) = check::draft(&chart, &mut index);
        Self { chart, tree, problems, module, mentions: index.references }
    }

    /// The text after a state of another file is renamed, if it mentions that state.
    pub fn follow_rename(&self, file: &str, machine: &str, old: &str, new: &str) -> Option<String> {
        let states = self.module.machines.iter().map(|it| &it.states).find(|states| {
            &*states[0].name == machine && self.chart.sources.place(states[0].span).file() == file
        })?;
        let declared = states[1..].iter().find(|state| &*state.name == old)?.span;
        let mut text = Text::of(&self.tree);
        (self.respell(&mut text, declared, new) > 0).then_some(text.0)
    }

    /// Gives a state another name wherever this text has it, and says in how many places.
    pub(super) fn respell(&self, text: &mut Text, declared: Span, name: &str) -> usize {
        let uses = self.mentions.iter().filter(|it| it.declared == declared).map(|it| it.used);
        let mut spans = Vec::from_iter(uses.chain([declared]).filter(|span| span.file == 0));
        spans.sort();
        spans.dedup();
        for span in spans.iter().rev() {
            text.replace(span.start as usize..span.end as usize, &quote_name(name));
        }
        spans.len()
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
        let mut nodes = self.tree.descendants();
        let is_item = |node: &Node| matches!(node.kind(), Kind::Declaration | Kind::Statement);
        let found = nodes.find(|node| is_item(node) && self.place(node) == at);
        found.ok_or_else(|| format!("no transition starts at line {}, column {}", at.0, at.1))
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
