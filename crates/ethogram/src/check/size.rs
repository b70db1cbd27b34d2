//! Refuses a chart that is too large or too deep. It runs first, so that the other stages may
//! recurse, and may keep a state's index in 16 bits.

use super::report::{Report, Site};
use super::written::{self, Node};
use crate::chart::{Chart, Machine};
use crate::limits::{NESTING, STATES};

pub(super) fn check<'c>(chart: &'c Chart, report: &mut Report<'c>) {
    for machine in &chart.machines {
        states(machine, report);
    }
    report.site = Site::default();
    let functions = chart.functions.iter().map(|function| &function.body);
    blocks(functions.chain(chart.tests.iter().map(|test| &test.body)).map(Node::Block), report);
}

fn states<'c>(machine: &'c Machine, report: &mut Report<'c>) {
    let name = &machine.root.name;
    report.site = Site { machine: Some(&name.text), ..Site::default() };
    blocks(machine.functions.iter().map(|function| Node::Block(&function.body)), report);
    let (mut pending, mut states) = (vec![(&machine.root, 0)], 0);
    while let Some((state, depth)) = pending.pop() {
        report.site.state = (depth > 0).then_some(&state.name.text);
        if depth > NESTING {
            let message = format!("states are nested deeper than the limit of {NESTING}");
            return report.error(
                "E0701",
                state.name.span,
                message,
                "move the inner states outward",
            );
        }
        states += state.children.len();
        if states > STATES {
            report.site.state = None;
            let message = format!("there are more states than the limit of {STATES}");
            return report.error("E0700", name.span, message, "split it into several machines");
        }
        blocks(written::code_of(state), report);
        pending.extend(state.children.iter().rev().map(|child| (child, depth + 1)));
    }
}

fn blocks<'c>(code: impl IntoIterator<Item = Node<'c>>, report: &mut Report) {
    for root in code {
        let too_deep = written::find(root, |node, depth| match node {
            Node::Stmt(stmt) if depth > NESTING => Some(stmt.span),
            _ => None,
        });
        if let Some(span) = too_deep {
            let message = format!("blocks are nested deeper than the limit of {NESTING}");
            report.error("E0701", span, message, "move the inner part to a function or a label");
        }
    }
}
