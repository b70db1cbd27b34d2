//! The tree to a chart.
//!
//! What is half read is kept as far as it goes, with `Invalid` in place of the rest, so that the
//! checker can find its own errors and has no reason to repeat the parser's.

mod declarations;
mod expressions;
mod reuse;
mod statements;
mod states;

use super::kind::Kind;
use super::literal::{self, Flaw};
use super::report::{self, Report};
use super::tree::{Leaf, Node, Parts};
use crate::chart::{Chart, Message, Name};
use crate::diagnostic::Problem;
use crate::source::Span;
use crate::value::composed;

pub(crate) struct Imported {
    pub name: Name,
    pub is_module: bool,
}

/// Adds the file's declarations to the chart, and gives its imports.
pub(crate) fn file(tree: &Node, chart: &mut Chart, report: &mut Report) -> Vec<Imported> {
    let mut lowering = Lowering { report, chart, imports: Vec::new() };
    for node in tree.all(Kind::Declaration) {
        lowering.declaration(&node);
    }
    lowering.imports
}

pub(super) fn message(tree: &Node, report: &mut Report) -> Option<Message> {
    Lowering { report, chart: &mut Chart::default(), imports: Vec::new() }.message(tree)
}

pub(super) fn expression(tree: &Node, report: &mut Report) -> Option<crate::chart::Expr> {
    let mut lowering = Lowering { report, chart: &mut Chart::default(), imports: Vec::new() };
    tree.expressions().next().map(|node| lowering.expression_at(&node))
}

/// A method named for a part, such as `time`, takes the node that holds that part. One that ends
/// in `_at` takes the part itself.
struct Lowering<'a> {
    report: &'a mut Report,
    chart: &'a mut Chart,
    imports: Vec<Imported>,
}

impl Lowering<'_> {
    fn span(&self, node: &Node) -> Span {
        self.report.span(node.text_range().into())
    }

    /// Reads a literal with `read`, and reports what is wrong with it.
    fn literal<T>(&mut self, leaf: &Leaf, read: impl Fn(&str) -> Result<T, Flaw>) -> Option<T> {
        let start = usize::from(leaf.text_range().start());
        let report = |Flaw { code, range, message, help }| {
            self.report.error(code, start + range.start..start + range.end, message, help);
        };
        read(leaf.text()).map_err(report).ok()
    }

    fn name_at(&mut self, node: &Node) -> Option<Name> {
        let mut text = String::new();
        for leaf in node.leaves() {
            match leaf.kind() {
                Kind::Quoted => text += &self.literal(&leaf, literal::name)?,
                _ => text += leaf.text(),
            }
        }
        let name = Name { text: composed(&text).into(), span: self.span(node) };
        if name.is_missing() {
            let (message, help) = ("a name cannot be empty", "write something between the quotes");
            self.report.error(report::UNUSABLE_NAME, node.text_range().into(), message, help);
            return None;
        }
        Some(name)
    }

    fn name(&mut self, parent: &Node) -> Option<Name> {
        self.name_at(&parent.child(Kind::Name)?)
    }

    fn names(&mut self, parent: &Node) -> Vec<Name> {
        parent.all(Kind::Name).filter_map(|node| self.name_at(&node)).collect()
    }

    /// The names in each child of this kind.
    fn names_in(&mut self, parent: &Node, kind: Kind) -> Vec<Name> {
        parent.all(kind).flat_map(|list| self.names(&list)).collect()
    }

    fn former_names(&mut self, parent: &Node) -> Vec<Name> {
        self.names_in(parent, Kind::FormerNames)
    }

    /// Reports `node` as saying again what was said at `first`.
    fn repeated(&mut self, node: &Node, first: Span, help: &str) {
        let keyword = node.lead().map_or("", Kind::spelling);
        let message = format!("`{keyword}` is given twice");
        let problem = Problem::error(report::REPEATED, self.span(node), message);
        self.report.add(problem.help(help).related(first, "first given here"));
    }
}
