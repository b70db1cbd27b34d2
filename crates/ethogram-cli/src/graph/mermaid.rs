//! A diagram as Mermaid's `stateDiagram-v2`.
//!
//! Mermaid puts a state in the last box that mentions it. So arrows between states stand outside
//! all boxes, and a box marks its initial states before it declares anything.

use std::io::{self, Write};

use ethogram::{StateKind, StateOutline};

use super::diagram::{Diagram, Edge, Node, is_history};

pub fn write(diagram: &Diagram, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "stateDiagram-v2")?;
    inside(diagram, diagram.machine, "    ", out)?;
    for node in diagram.stand_ins.iter().copied().map(Node::StandIn) {
        writeln!(out, "    state \"{}\" as {node}", escape(&node.caption()))?;
    }
    for Edge { from, to, caption, .. } in &diagram.edges {
        writeln!(out, "    {from} --> {to} : {}", escape(caption))?;
    }
    Ok(())
}

fn inside<'a>(
    diagram: &Diagram<'a>,
    parent: StateOutline<'a>,
    indent: &str,
    out: &mut impl Write,
) -> io::Result<()> {
    for initial in parent.initial() {
        writeln!(out, "{indent}[*] --> {}", diagram.card(Node::State(initial)))?;
    }
    let mut has_region = false;
    for state in parent.children() {
        let is_region = parent.kind() == StateKind::Parallel && !is_history(state);
        if is_region && std::mem::replace(&mut has_region, true) {
            writeln!(out, "{indent}--")?;
        }
        let (node, brace) = (Node::State(state), if diagram.is_a_box(state) { " {" } else { "" });
        writeln!(out, "{indent}state \"{}\" as {node}{brace}", escape(&node.caption()))?;
        if diagram.is_a_box(state) {
            inside(diagram, state, &format!("{indent}    "), out)?;
            writeln!(out, "{indent}}}")?;
        } else if state.kind() == StateKind::Final {
            writeln!(out, "{indent}{node} --> [*]")?;
        }
    }
    Ok(())
}

/// A caption is read as Mermaid, then as Markdown, then as HTML. Only what is plain in all three
/// is kept, and the rest is written as character codes.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let is_plain = match character {
            ' ' => !before.is_empty() && !after.is_empty() && !ends_in_direction(before),
            '_' => {
                before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
            }
            // After a number that opens the caption, these would make it a list.
            '.' | ')' => !text.starts_with(|it: char| it.is_ascii_digit()),
            '-' | '+' | '=' => !before.is_empty(),
            '(' | ',' | '/' | '!' | '?' | '\'' => true,
            _ => character.is_alphanumeric(),
        };
        match is_plain {
            true => escaped.push(character),
            false => escaped += &format!("#{};", u32::from(character)),
        }
    }
    escaped
}

/// Any line with `direction LR` in it turns the diagram, whatever its case.
fn ends_in_direction(text: &str) -> bool {
    text.as_bytes().last_chunk::<9>().is_some_and(|end| end.eq_ignore_ascii_case(b"direction"))
}
