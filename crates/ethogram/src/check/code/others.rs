//! What code can learn of other agents, and of its own past: `a.health`, `a in Stunned` and `came_from`.

use super::{Coder, Operand, Setting};
use crate::chart::{self, Name};
use crate::source::Span;
use crate::typed::{Expr, ExprKind, Place};
use crate::value::Type;

impl<'c> Coder<'_, 'c> {
    pub(super) fn public_variable(
        &mut self,
        agent: Expr,
        name: &Name,
        span: Span,
    ) -> Option<Operand> {
        let public = &self.scope.public_variables;
        let Some((machine, variable)) = public.find(name, self.report) else {
            let remedy = match (self.setting, &agent.kind) {
                (Setting::Test, _) => return self.unknown_agent(agent.span),
                (_, ExprKind::This) => "leave out `self.`",
                _ => "other agents can read a variable that is declared as `public var`",
            };
            return self.report.unknown("E0108", "public variable", name, public.all(), remedy);
        };
        let ty = self.scope.skeletons[machine].variables[variable].ty?;
        Some(Operand::new(
            ExprKind::Public { agent: Box::new(agent), name: name.text.clone() },
            ty,
            span,
        ))
    }

    pub(super) fn public_state(
        &mut self,
        agent: Box<Expr>,
        name: &Name,
        span: Span,
    ) -> Option<Operand> {
        let public = &self.scope.public_states;
        public.find(name, self.report).or_else(|| {
            let remedy = "other agents can ask about a state that is declared as `public state`";
            match self.setting {
                Setting::Test => self.unknown_agent(agent.span).map(drop),
                _ => self.report.unknown("E0105", "public state", name, public.all(), remedy),
            }
        })?;
        Some(Operand::new(
            ExprKind::PublicState { agent, name: name.text.clone() },
            Type::Bool,
            span,
        ))
    }

    /// The engine knows the answer only while a state is entered. For its other code, the `enter`
    /// hook keeps that in a variable.
    pub(super) fn came_from(&mut self, written: &'c [chart::Expr], span: Span) -> Option<Operand> {
        let [Some(name)] = &Vec::from_iter(written.iter().map(chart::Expr::as_state))[..] else {
            return self.report.refuse(
                "E0202",
                span,
                "`came_from` takes one state",
                "write `came_from(State)`",
            );
        };
        let (Setting::State { state, .. }, Some((skeleton, _))) = (self.setting, self.within)
        else {
            let help = "ask in a state's own hooks, transitions or labels, and pass the answer on";
            return self.report.refuse(
                "E0506",
                span,
                "`came_from` needs a state that has been entered",
                help,
            );
        };
        let asked = skeleton.state(state, name, self.report)?;
        if self.is_entering {
            return Some(Operand::new(ExprKind::CameFrom(asked), Type::Bool, span));
        }
        let next = (skeleton.variables.len() + self.origins.len()) as u32;
        let &mut (variable, _) = self.origins.entry((state, asked)).or_insert((next, span));
        Some(Operand::new(ExprKind::Read(Place::Variable(variable)), Type::Bool, span))
    }
}
