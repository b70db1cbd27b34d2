//! Checks that a function gives its result on every path, and that no value is computed in vain.

use super::Analysis;
use super::bodies::{Code, Role};
use super::effects::Effects;
use super::walk::{self, Node};
use crate::check::report::Report;
use crate::typed::{ChooseArm, Expr, ExprKind, Stmt, StmtKind};
use crate::value::{BinaryOp, Type, Word};

impl Analysis<'_, '_> {
    pub(super) fn results(&self, code: &Code, report: &mut Report) {
        for node in walk::nodes(&code.body.block) {
            if let Some(StmtKind::Expr(value)) = node.statement()
                && !Node::Expr(value).tree().any(|node| self.acts(node))
            {
                let help = match &value.kind {
                    ExprKind::Chain(_, rest) if matches!(rest[..], [(BinaryOp::Equal, _)]) => {
                        "to assign, write `=`"
                    }
                    _ => "assign it, or remove it; a function that is to give it needs `-> type`",
                };
                report.error("E0206", value.span, "this value is computed and never used", help);
            }
        }
        if let Role::Function(index) = code.role
            && let function = &self.module.functions[index]
            && function.result != Type::Nothing
            && !self.effects_of_body(code.body).any(Effects::FAULTY)
            && reaches_its_end(&code.body.block)
        {
            let message = format!("`{}` can end without giving its result", function.name);
            let help = "end it in a value or a `return`; an `if` needs its `else`, and a `race` can be cancelled";
            report.error("E0207", function.span, message, help);
        }
    }

    fn acts(&self, node: Node) -> bool {
        node.statement().is_some()
            || node.callee().is_some()
            || node.called_extern().is_some()
            || self.effects(node).any(Effects::MAIL | Effects::FAULTY)
    }
}

/// A `goto` can be refused and a wait can be cancelled, so the code goes on after those.
fn reaches_its_end(block: &[Stmt]) -> bool {
    block.iter().all(|stmt| match &stmt.kind {
        StmtKind::Return(_) | StmtKind::Despawn => false,
        StmtKind::Block(body) | StmtKind::Hold(body) => reaches_its_end(body),
        StmtKind::If { arms, otherwise } => {
            arms.iter().map(|arm| &arm.1).chain([otherwise]).any(|body| reaches_its_end(body))
        }
        StmtKind::Choose { arms, otherwise, is_best } => {
            arms.iter().map(|arm| &arm.body).chain(otherwise).any(|body| reaches_its_end(body))
                || otherwise.is_none() && !arms.iter().any(|arm| is_always_open(arm, *is_best))
        }
        _ => Node::Stmt(stmt).unbroken_loop().is_none(),
    })
}

fn is_always_open(
    ChooseArm { weight: Expr { kind, .. }, guard, .. }: &ChooseArm,
    is_best: bool,
) -> bool {
    guard.is_none()
        && match *kind {
            _ if is_best => true,
            ExprKind::Constant(Word::Int(weight)) => weight > 0,
            ExprKind::Constant(Word::Float(weight)) => weight > 0.0 && weight.is_finite(),
            _ => false,
        }
}
