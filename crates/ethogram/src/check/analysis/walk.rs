//! Walks checked code.

use std::iter::from_fn;

use crate::source::Span;
use crate::typed::{
    Calls, Destination, Expr, ExprKind, NodeId, Place, Step, Stmt, StmtKind, TestStmt,
};
use crate::value::Word;

#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    Stmt(&'a Stmt),
    Expr(&'a Expr),
}

/// How a node belongs to the one around it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Plain,
    LoopBody,
    /// A branch of `all`.
    Branch,
    RaceWait,
    TickBody,
    /// The time or condition of a wait.
    WaitCondition,
    /// The weight or guard of an arm of `choose`.
    Weight,
    /// The value that each item of a collection is given.
    Score,
}

/// The statements, and all inside them, in source order.
pub(crate) fn nodes(block: &[Stmt]) -> impl Iterator<Item = Node<'_>> {
    block.iter().flat_map(|stmt| Node::Stmt(stmt).tree())
}

/// Visits a block from the outside in. `visit` gets what it gave for the node around.
pub(crate) fn descend<'a, T: Copy>(
    block: &'a [Stmt],
    outermost: T,
    mut visit: impl FnMut(Node<'a>, Part, T) -> T,
) {
    let mut pending: Vec<_> =
        block.iter().rev().map(|stmt| (Node::Stmt(stmt), Part::Plain, outermost)).collect();
    let mut parts = Parts::default();
    while let Some((node, part, outer)) = pending.pop() {
        let inner = visit(node, part, outer);
        pending.extend(parts.of(node).map(|(node, part)| (node, part, inner)));
    }
}

impl<'a> Node<'a> {
    /// This node, and all inside it.
    pub fn tree(self) -> impl Iterator<Item = Node<'a>> {
        let (mut pending, mut parts) = (vec![self], Parts::default());
        from_fn(move || {
            let node = pending.pop()?;
            pending.extend(parts.of(node).map(|(node, _)| node));
            Some(node)
        })
    }

    /// The nodes directly inside this one, in source order.
    pub fn parts(self) -> Vec<Node<'a>> {
        let mut parts = Vec::from_iter(Parts::default().of(self).map(|(node, _)| node));
        parts.reverse();
        parts
    }

    pub fn id(self) -> NodeId {
        match self {
            Self::Stmt(stmt) => stmt.id(),
            Self::Expr(expr) => expr.id(),
        }
    }

    pub fn span(self) -> Span {
        match self {
            Self::Stmt(stmt) => stmt.span,
            Self::Expr(expr) => expr.span,
        }
    }

    pub fn statement(self) -> Option<&'a StmtKind> {
        match self {
            Self::Stmt(stmt) => Some(&stmt.kind),
            Self::Expr(_) => None,
        }
    }

    pub fn expression(self) -> Option<&'a ExprKind> {
        match self {
            Self::Stmt(_) => None,
            Self::Expr(expr) => Some(&expr.kind),
        }
    }

    pub fn callee(self) -> Option<usize> {
        match self.expression()? {
            ExprKind::Call(function, _) => Some(*function as usize),
            _ => None,
        }
    }

    pub fn called_extern(self) -> Option<usize> {
        match self.expression()? {
            ExprKind::Extern(index, _) | ExprKind::Await(index, _) => Some(*index as usize),
            _ => None,
        }
    }

    /// What it reads or assigns.
    pub fn place(self) -> Option<&'a Place> {
        match (self.statement(), self.expression()) {
            (Some(StmtKind::Assign { place, .. } | StmtKind::Change { place, .. }), _)
            | (_, Some(ExprKind::Read(place))) => Some(place),
            _ => None,
        }
    }

    pub fn destination(self) -> Option<Destination> {
        match self.statement()? {
            StmtKind::Goto(to) | StmtKind::Push(to) | StmtKind::QueuePush(to) => Some(*to),
            _ => None,
        }
    }

    /// The body of a `loop` or a `while true`, unless a `break` leaves it.
    pub fn unbroken_loop(self) -> Option<&'a [Stmt]> {
        let (StmtKind::Loop(body)
        | StmtKind::While(Expr { kind: ExprKind::Constant(Word::Bool(true)), .. }, body)) =
            self.statement()?
        else {
            return None;
        };
        let mut broken = false;
        descend(body, false, |node, part, in_inner_loop| {
            let in_inner_loop = in_inner_loop || part == Part::LoopBody;
            broken |= !in_inner_loop && matches!(node.statement(), Some(StmtKind::Break));
            in_inner_loop
        });
        (!broken).then_some(body)
    }
}

#[derive(Default)]
struct Parts<'a>(Vec<(Node<'a>, Part)>);

impl<'a> Parts<'a> {
    /// The nodes directly inside one, last first, as a stack wants them.
    fn of(&mut self, node: Node<'a>) -> impl Iterator<Item = (Node<'a>, Part)> {
        match node {
            Node::Stmt(stmt) => self.of_statement(stmt),
            Node::Expr(expr) => self.of_expression(expr),
        };
        self.0.drain(..).rev()
    }

    fn values(&mut self, part: Part, values: impl IntoIterator<Item = &'a Expr>) -> &mut Self {
        self.0.extend(values.into_iter().map(|value| (Node::Expr(value), part)));
        self
    }

    fn block(&mut self, part: Part, block: impl IntoIterator<Item = &'a Stmt>) -> &mut Self {
        self.0.extend(block.into_iter().map(|stmt| (Node::Stmt(stmt), part)));
        self
    }

    fn of_statement(&mut self, stmt: &'a Stmt) -> &mut Self {
        use Part::*;
        use StmtKind::*;
        match &stmt.kind {
            Let(_, value)
            | Assign { value, .. }
            | Expr(value)
            | Force { agent: value, .. }
            | Test(TestStmt::Expect(value)) => self.values(Plain, [value]),
            Block(body) | Hold(body) => self.block(Plain, body),
            If { arms, otherwise } => arms
                .iter()
                .fold(self, |parts, (condition, body)| {
                    parts.values(Plain, [condition]).block(Plain, body)
                })
                .block(Plain, otherwise),
            Loop(body) => self.block(LoopBody, body),
            Change { path, arguments, .. } => {
                let keys = path
                    .iter()
                    .filter_map(|it| if let Step::Item(key) = it { Some(key) } else { None });
                self.values(Plain, keys.chain(arguments))
            }
            ForRange { from, to, body, .. } => self.values(Plain, [from, to]).block(LoopBody, body),
            While(head, body) | Repeat(head, body) | ForEach { items: head, body, .. } => {
                self.values(Plain, [head]).block(LoopBody, body)
            }
            Return(value) => self.values(Plain, value),
            Test(TestStmt::Finish { value, agent, .. }) => {
                self.values(Plain, value.iter().chain(agent))
            }
            Choose { arms, otherwise, .. } => arms
                .iter()
                .fold(self, |parts, arm| {
                    parts
                        .values(Weight, [&arm.weight])
                        .values(Weight, &arm.guard)
                        .block(Plain, &arm.body)
                })
                .block(Plain, otherwise.iter().flatten()),
            Log(parts) => self.values(Plain, parts),
            Raise(message) | Broadcast(message) => self.values(Plain, &message.arguments),
            Send { message, to, after } => {
                let after = after.iter().map(|time| &time.amount);
                self.values(Plain, message.arguments.iter().chain(to).chain(after))
            }
            Wait(time) => self.values(WaitCondition, [&time.amount]),
            WaitUntil(condition) => self.values(WaitCondition, [condition]),
            WaitFor { guard, .. } => self.values(WaitCondition, guard),
            Race(arms) => arms.iter().fold(self, |parts, arm| {
                parts.block(RaceWait, [&arm.wait]).block(Plain, &arm.body)
            }),
            All(branches) => self.block(Branch, branches),
            EveryTick(body) => self.block(TickBody, body),
            Test(TestStmt::Advance(time)) => self.values(Plain, [&time.amount]),
            Test(TestStmt::Given { calls, value }) => {
                self.values(Plain, &calls.values).values(Plain, [value])
            }
            Break | Continue | Goto(_) | Push(_) | QueuePush(_) | Pop | ClearStack | Jump(_)
            | CancelWaits | StopLabels | Cancel(_) | Despawn => self,
        }
    }

    fn of_expression(&mut self, expr: &'a Expr) -> &mut Self {
        use ExprKind::*;
        use Part::{Plain, Score};
        match &expr.kind {
            Format(values)
            | Collect(values)
            | Called(Calls { values, .. })
            | Query(_, values)
            | Builtin(_, values)
            | Call(_, values)
            | Extern(_, values)
            | Await(_, values) => self.values(Plain, values),
            Component(inner, _)
            | Field(inner, _)
            | Public { agent: inner, .. }
            | PublicState { agent: inner, .. }
            | Unary(_, inner)
            | Alive(inner)
            | Chance(inner)
            | AgentIn { agent: inner, .. } => self.values(Plain, [&**inner]),
            Chain(first, rest) => {
                self.values(Plain, [&**first]).values(Plain, rest.iter().map(|link| &link.1))
            }
            If { arms, otherwise } => arms
                .iter()
                .fold(self, |parts, (condition, body, value)| {
                    parts.values(Plain, [condition]).block(Plain, body).values(Plain, [value])
                })
                .block(Plain, &otherwise.0)
                .values(Plain, [&otherwise.1]),
            Over { items, value, .. } => self.values(Plain, [&**items]).values(Score, [&**value]),
            Random(ends) | Item(ends) => self.values(Plain, ends.iter()),
            Spawn { arguments, .. } => {
                self.values(Plain, arguments.iter().map(|argument| &argument.1))
            }
            Constant(_) | Read(_) | Payload(_) | Dt | Now | Elapsed | This | In(_)
            | CameFrom(_) => self,
        }
    }
}
