//! Finding things in the tree, and making sure that what a user typed is one thing.

use std::ops::Range;

use super::splice::Text;
use crate::chart::Chart;
use crate::diagnostic::Severity;
use crate::lang::kind::Kind::{self, *};
use crate::lang::report::Report;
use crate::lang::tree::{Node, Parts};
use crate::lang::{literal, lower, parser, quote_name};
use crate::value::composed;

pub(super) fn range(node: &Node) -> Range<usize> {
    node.text_range().into()
}

/// What a `Name` node says.
pub(super) fn spelled(name: &Node) -> String {
    unquoted(&name.text().to_string())
}

pub(super) fn unquoted(written: &str) -> String {
    let is_quoted = written.len() > 1 && written.starts_with('"') && written.ends_with('"');
    let inside = is_quoted.then(|| literal::name(written).ok()).flatten();
    composed(inside.as_deref().unwrap_or(written)).into()
}

pub(super) fn name_of(node: &Node) -> String {
    node.child(Name).as_ref().map(spelled).unwrap_or_default()
}

/// A name that a user gave, as a text must spell it.
pub(super) fn written(name: &str) -> Result<String, String> {
    if name.trim().is_empty() { Err("a name cannot be empty".into()) } else { Ok(quote_name(name)) }
}

pub(super) fn declares(node: &Node, keywords: &[Kind]) -> bool {
    node.kind() == Declaration && node.lead().is_some_and(|lead| keywords.contains(&lead))
}

pub(super) fn is_state(node: &Node) -> bool {
    declares(node, &[State, Parallel, Final, History, Deep])
}

pub(super) fn is_transition(node: &Node) -> bool {
    declares(node, &[Urgent, On, When, After, Always])
}

/// What stands between a node's braces.
pub(super) fn items(node: &Node) -> Vec<Node> {
    node.all(Body).flat_map(|body| body.children()).collect()
}

pub(super) fn body(node: &Node) -> Result<Node, String> {
    let lack = if node.child(Use).is_some() { "a use of a template" } else { "a history" };
    node.child(Body).ok_or_else(|| format!("`{}` is {lack}, and holds nothing", name_of(node)))
}

/// The `extend` or `override` before a declaration.
pub(super) fn modifier(node: &Node) -> Option<Node> {
    node.all(Prefix).find(|it| it.has(Extend) || it.has(Override))
}

/// The state or machine whose body holds an item.
pub(super) fn owner(item: &Node) -> Option<Node> {
    item.parent()?.parent()
}

/// The machine that a node is, or is in.
pub(super) fn machine_around(node: &Node) -> Node {
    node.ancestors().find(|it| declares(it, &[Machine])).unwrap_or(node.clone())
}

pub(super) fn machine(tree: &Node, name: &str) -> Result<Node, String> {
    let found = tree.children().find(|it| declares(it, &[Machine]) && name_of(it) == name);
    found.ok_or_else(|| format!("there is no machine `{name}`"))
}

pub(super) fn state(machine: &Node, name: &str) -> Result<Node, String> {
    let mut found = machine.descendants().filter(|it| is_state(it) && name_of(it) == name);
    match (found.next(), found.next()) {
        (Some(state), None) => Ok(state),
        (None, _) => Err(format!("there is no state `{name}`")),
        _ => Err(format!("two states are called `{name}`; rename one in the text")),
    }
}

/// The same state or machine, in a text that has changed since it was parsed.
pub(super) fn again(text: &Text, node: &Node) -> Result<Node, String> {
    let machine = machine(&parse(&text.0)?, &name_of(&machine_around(node)))?;
    if is_state(node) { state(&machine, &name_of(node)) } else { Ok(machine) }
}

pub(super) fn has_comment(node: &Node) -> bool {
    node.descendants_with_tokens().any(|part| part.kind() == Comment)
}

/// The tree of a text, or its first mistake of syntax.
pub(super) fn parse(text: &str) -> Result<Node, String> {
    let mut report = Report::default();
    let tree = parser::file(text, &mut report);
    lower::file(&tree, &mut Chart::default(), &mut report);
    match report.problems.into_iter().find(|problem| problem.severity == Severity::Error) {
        Some(problem) => {
            Err(Vec::from_iter([problem.message].into_iter().chain(problem.help)).join("; "))
        }
        None => Ok(tree),
    }
}

/// Parses `item` inside braces that open with each of `around`, and gives its node. It must be one
/// item: text that closes a brace or starts another item would change more than its own part.
pub(super) fn piece(around: &[&str], item: &str) -> Result<Node, String> {
    let before = String::from_iter(around.iter().map(|opener| format!("{opener} {{\n")));
    let tree = parse(&format!("{before}{item}{}", "\n}".repeat(around.len())))?;
    let whole = before.len()..before.len() + item.len();
    let found = tree.descendants().find(|node| node.kind() != File && range(node) == whole);
    found.ok_or_else(|| format!("`{item}` is more than one thing, or has a comment"))
}
