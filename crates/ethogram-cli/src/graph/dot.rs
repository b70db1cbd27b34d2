//! A diagram in Graphviz's DOT language.
//!
//! A state with children is a cluster. Edges join only nodes, so each cluster holds an unseen one,
//! and an edge to that is cut off at the cluster's border. An edge that stays inside cannot be, and
//! then the node is shown as a small square.

use std::io::{self, Write};
use std::iter::successors;

use ethogram::{StateKind, StateOutline};

use super::diagram::{Diagram, Edge, Node, is_history};

pub fn write(diagram: &Diagram, out: &mut impl Write) -> io::Result<()> {
    let title = quote(&Node::State(diagram.machine).caption());
    writeln!(out, "digraph {{\n    label={title}; labelloc=t; compound=true")?;
    writeln!(out, "    node [shape=box, style=rounded]")?;
    let mut starts = Vec::new();
    inside(diagram, diagram.machine, "    ", &mut starts, out)?;
    for node in diagram.stand_ins.iter().copied().map(Node::StandIn) {
        writeln!(out, "    {node} [label={}, shape=plaintext]", quote(&node.caption()))?;
    }
    for (parent, to) in starts {
        let head = clip(diagram, "lhead", to, Node::State(parent));
        writeln!(out, "    start{} -> {to} [arrowhead=vee{head}]", parent.index())?;
    }
    for &Edge { from, to, ref caption, is_indirect } in &diagram.edges {
        let (tail, head) = (clip(diagram, "ltail", from, to), clip(diagram, "lhead", to, from));
        for (end, clip) in [(from, &tail), (to, &head)] {
            if matches!(end, Node::State(state) if diagram.is_a_box(state)) && clip.is_empty() {
                writeln!(out, "    {end} [label=\"\", shape=square, width=0.12, style=solid]")?;
            }
        }
        let style = if is_indirect { ", style=dashed" } else { "" };
        writeln!(out, "    {from} -> {to} [label={}{tail}{head}{style}]", quote(caption))?;
    }
    writeln!(out, "}}")
}

/// An edge inside a cluster would pull its ends into it, so those from the initial markers are
/// left in `starts`.
fn inside<'a>(
    diagram: &Diagram<'a>,
    parent: StateOutline<'a>,
    indent: &str,
    starts: &mut Vec<(StateOutline<'a>, Node<'a>)>,
    out: &mut impl Write,
) -> io::Result<()> {
    if parent.initial().next().is_some() {
        writeln!(out, "{indent}start{} [shape=point, width=0.15]", parent.index())?;
        starts.extend(parent.initial().map(|initial| (parent, diagram.card(Node::State(initial)))));
    }
    for state in parent.children() {
        let (node, is_region) = (Node::State(state), parent.kind() == StateKind::Parallel);
        let (label, style) = (quote(&node.caption()), if is_region { "dashed" } else { "rounded" });
        if diagram.is_a_box(state) {
            writeln!(out, "{indent}subgraph cluster_{node} {{")?;
            writeln!(out, "{indent}    label={label}; style={style}")?;
            writeln!(out, "{indent}    {node} [shape=point, style=invis]")?;
            inside(diagram, state, &format!("{indent}    "), starts, out)?;
            writeln!(out, "{indent}}}")?;
            continue;
        }
        let look = match state.kind() {
            _ if is_history(state) => ", shape=ellipse",
            _ if is_region => ", style=dashed",
            StateKind::Final => ", peripheries=2",
            _ => "",
        };
        writeln!(out, "{indent}{node} [label={label}{look}]")?;
    }
    Ok(())
}

/// Cuts an edge off at the border of `end`, if that is a cluster which does not hold `other`.
fn clip(diagram: &Diagram, attribute: &str, end: Node, other: Node) -> String {
    let Node::State(state) = end else { return String::new() };
    let other = if let Node::State(other) = other { Some(other) } else { None };
    let holds_other = successors(other, StateOutline::parent).any(|it| it.index() == state.index());
    match diagram.is_a_box(state) && !holds_other {
        true => format!(", {attribute}=cluster_{end}"),
        false => String::new(),
    }
}

/// Graphviz gives a meaning to `\N` and its kin, and to HTML's entities.
fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"))
}
