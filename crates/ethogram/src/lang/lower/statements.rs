//! Statements.

use super::Lowering;
use super::expressions::operator;
use crate::chart::{
    Block, CallPattern, ChooseArm, Expr, ExprKind, Match, Message, RaceArm, Stmt, StmtKind, Time,
    TimeUnit,
};
use crate::lang::kind::Kind;
use crate::lang::report;
use crate::lang::tree::{Node, Parts};

impl Lowering<'_> {
    pub(super) fn block(&mut self, parent: &Node) -> Block {
        match parent.child(Kind::Body) {
            Some(body) => self.block_at(&body),
            None => self.invalid_block(parent),
        }
    }

    pub(super) fn invalid_block(&self, node: &Node) -> Block {
        vec![Stmt { kind: StmtKind::Invalid, span: self.span(node) }]
    }

    pub(super) fn block_at(&mut self, body: &Node) -> Block {
        let mut block = Vec::new();
        for node in body.all(Kind::Statement) {
            block.push(self.statement_at(&node));
        }
        block
    }

    fn statement_at(&mut self, node: &Node) -> Stmt {
        let kind = match node.lead() {
            Some(Kind::Let) => self.binding(node),
            Some(keyword) if node.child(Kind::Body).is_some() => self.compound(keyword, node),
            _ if node.is_half_read() => None,
            Some(first) => self.simple(first, node),
            None => Some(match node.child(Kind::Body) {
                Some(body) => StmtKind::Block(self.block_at(&body)),
                None => StmtKind::Expr(self.value(node)),
            }),
        };
        Stmt { kind: kind.unwrap_or(StmtKind::Invalid), span: self.span(node) }
    }

    fn binding(&mut self, node: &Node) -> Option<StmtKind> {
        Some(StmtKind::Let { name: self.name(node)?, ty: self.ty(node), value: self.value(node) })
    }

    /// A statement that has a body. These recurse, so they are kept apart from the many that do
    /// not, whose temporaries would swell each frame.
    fn compound(&mut self, keyword: Kind, node: &Node) -> Option<StmtKind> {
        let make = match keyword {
            Kind::Choose => return self.choose(node),
            Kind::Race => return self.race(node),
            Kind::While => return Some(StmtKind::While(self.value(node), self.block(node))),
            Kind::Repeat => return Some(StmtKind::Repeat(self.value(node), self.block(node))),
            Kind::For => return self.for_loop(node),
            Kind::Loop => StmtKind::Loop,
            Kind::All => StmtKind::All,
            Kind::Every => StmtKind::EveryTick,
            Kind::Hold => StmtKind::Hold,
            _ => return None,
        };
        Some(make(self.block(node)))
    }

    fn for_loop(&mut self, node: &Node) -> Option<StmtKind> {
        let (names, body) = (self.names(node), self.block(node));
        let name = names.first()?.clone();
        if node.is_half_read() || !node.has(Kind::DotDot) {
            return Some(StmtKind::For { names, items: self.value(node), body });
        }
        if let Some(second) = node.all(Kind::Name).nth(1) {
            let (message, help) = ("a range gives one number at a time", "keep one of the names");
            self.report.error(report::EXPECTED, second.text_range().into(), message, help);
            return Some(StmtKind::For { names, items: self.invalid(node), body });
        }
        Some(StmtKind::ForRange { name, ends: self.values(node).try_into().ok()?, body })
    }

    fn simple(&mut self, first: Kind, node: &Node) -> Option<StmtKind> {
        Some(match first {
            Kind::Break => StmtKind::Break,
            Kind::Continue => StmtKind::Continue,
            Kind::Return => StmtKind::Return(self.optional_value(node)),
            Kind::Log => StmtKind::Log(self.value(node)),
            Kind::Goto => StmtKind::Goto(self.destination(node)?),
            Kind::Push => StmtKind::Push(self.destination(node)?),
            Kind::Queue => StmtKind::QueuePush(self.destination(node)?),
            Kind::Pop => StmtKind::Pop,
            Kind::Clear => StmtKind::ClearStack,
            Kind::Jump => StmtKind::Jump(self.name(node)?),
            Kind::Cancel if node.has(Kind::Waits) => StmtKind::CancelWaits,
            Kind::Cancel => StmtKind::Cancel(self.name(node)?),
            Kind::Stop => StmtKind::StopLabels,
            Kind::Raise => StmtKind::Raise(self.message(node)?),
            Kind::Broadcast => StmtKind::Broadcast(self.message(node)?),
            Kind::Send => StmtKind::Send {
                message: self.message(node)?,
                to: self.clause(node, Kind::To),
                after: self.time(node),
            },
            Kind::Force => {
                let [machine, state] = self.names(node).try_into().ok()?;
                StmtKind::Force { agent: self.value(node), machine, state }
            }
            Kind::Despawn => StmtKind::Despawn,
            Kind::Wait if node.has(Kind::Until) => StmtKind::WaitUntil(self.value(node)),
            Kind::Wait if node.has(Kind::For) => StmtKind::WaitFor {
                pattern: self.patterns(node)?.pop()?,
                guard: self.clause(node, Kind::If),
            },
            Kind::Wait => StmtKind::Wait(self.time(node)?),
            Kind::Advance => StmtKind::Advance(self.time(node)?),
            Kind::Expect => StmtKind::Expect(self.value(node)),
            Kind::Given => StmtKind::Given {
                call: self.call_pattern(node, Kind::For)?,
                value: self.value(node),
            },
            Kind::Finish => StmtKind::Finish {
                action: self.name(node)?,
                value: self.optional_value(node),
                agent: self.clause(node, Kind::For).map(Box::new),
            },
            _ => {
                let [place, value] = self.values(node).try_into().ok()?;
                StmtKind::Assign { place, operator: operator(first), value }
            }
        })
    }

    fn choose(&mut self, node: &Node) -> Option<StmtKind> {
        let (mut arms, mut otherwise) = (Vec::new(), None);
        for arm in node.child(Kind::Body)?.all(Kind::Arm) {
            let body = self.block(&arm);
            match (arm.has(Kind::Else), &otherwise) {
                (true, Some((first, _))) => self.repeated(&arm, *first, "keep one of them"),
                (true, None) => otherwise = Some((self.span(&arm), body)),
                (false, _) => arms.push(ChooseArm {
                    weight: self.value(&arm),
                    guard: self.clause(&arm, Kind::If),
                    streak: self.clause(&arm, Kind::Streak),
                    drought: self.clause(&arm, Kind::Drought),
                    body,
                }),
            }
        }
        let otherwise = otherwise.map(|(_, body)| body);
        Some(StmtKind::Choose { arms, otherwise, is_best: node.has(Kind::Best) })
    }

    pub(super) fn matched(&mut self, node: &Node) -> Option<ExprKind> {
        let (mut arms, mut otherwise) = (Vec::new(), None);
        for arm in node.child(Kind::Body)?.all(Kind::Arm) {
            let body = match arm.child(Kind::Statement).filter(|_| !arm.is_half_read()) {
                Some(statement) => vec![self.statement_at(&statement)],
                None => self.block(&arm),
            };
            match (arm.has(Kind::Else), &otherwise) {
                (true, Some((first, _))) => self.repeated(&arm, *first, "keep one of them"),
                (true, None) => otherwise = Some((self.span(&arm), body)),
                _ if arm.is_half_read() => arms.push((vec![self.invalid(&arm)], body)),
                _ => arms.push((self.values(&arm), body)),
            }
        }
        let (subject, otherwise) = (self.value(node), otherwise.map(|(_, body)| body));
        Some(ExprKind::Match(Box::new(Match { subject, arms, otherwise })))
    }

    /// `by` is the keyword that comes before the agent.
    pub(super) fn call_pattern(&mut self, parent: &Node, by: Kind) -> Option<Box<CallPattern>> {
        let Message { event: function, arguments } = self.message(parent)?;
        Some(Box::new(CallPattern { function, arguments, agent: self.clause(parent, by) }))
    }

    fn race(&mut self, node: &Node) -> Option<StmtKind> {
        let mut arms = Vec::new();
        for arm in node.child(Kind::Body)?.all(Kind::Arm) {
            let wait = self.statement_at(&arm.child(Kind::Statement)?);
            arms.push(RaceArm { wait, body: self.block(&arm) });
        }
        Some(StmtKind::Race(arms))
    }

    pub(super) fn message(&mut self, parent: &Node) -> Option<Message> {
        let node = parent.child(Kind::Message).filter(|node| !node.is_half_read())?;
        Some(Message { event: self.name(&node)?, arguments: self.values(&node) })
    }

    pub(super) fn time(&mut self, parent: &Node) -> Option<Time> {
        let node = parent.child(Kind::Time)?;
        let unit = if node.lead().is_some() { TimeUnit::Ticks } else { TimeUnit::Duration };
        // In `after 2 s`, the 2 is not what is wrong.
        let amount = if parent.is_half_read() { self.invalid(&node) } else { self.value(&node) };
        Some(Time { amount, unit })
    }

    pub(super) fn clause(&mut self, parent: &Node, keyword: Kind) -> Option<Expr> {
        let node = parent.all(Kind::Clause).find(|clause| clause.has(keyword))?;
        Some(if parent.is_half_read() { self.invalid(&node) } else { self.value(&node) })
    }
}
