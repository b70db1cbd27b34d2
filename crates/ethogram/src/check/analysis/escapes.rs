//! Checks that each `break`, `continue` and `return` has somewhere to go.

use super::bodies::{Code, Role};
use super::walk::{self, Part};
use crate::check::report::Report;
use crate::typed::{ExprKind, StmtKind};

#[derive(Clone, Copy)]
struct Around {
    /// The innermost thing that they cannot leave.
    wall: Option<&'static str>,
    /// Whether there is a loop on this side of that wall.
    in_loop: bool,
}

pub(super) fn check(code: &Code, report: &mut Report) {
    let behind = |wall| Around { wall: Some(wall), in_loop: false };
    let outermost = Around { wall: (code.role == Role::Test).then_some("a test"), in_loop: false };
    walk::descend(&code.body.block, outermost, |node, part, around| {
        let around = match part {
            Part::LoopBody => Around { in_loop: true, ..around },
            Part::Branch => behind("a branch of `all`"),
            Part::RaceWait => behind("the wait of a `race` arm"),
            Part::TickBody => behind("`every tick`"),
            _ => around,
        };
        let keyword = match (node.statement(), node.expression()) {
            (Some(StmtKind::Break), _) if !around.in_loop => "break",
            (Some(StmtKind::Continue), _) if !around.in_loop => "continue",
            (Some(StmtKind::Return(_)), _) if around.wall.is_some() => "return",
            (_, Some(ExprKind::If { .. })) => return behind("an `if` that gives a value"),
            _ => return around,
        };
        let (message, help) = match around.wall {
            Some(wall) => (
                format!("`{keyword}` cannot leave {wall}"),
                "put the code that it would skip under an `if`",
            ),
            None => (
                format!("`{keyword}` is outside any loop"),
                "`return` ends a hook, label or function",
            ),
        };
        report.error("E0502", node.span(), message, help);
        around
    });
}
