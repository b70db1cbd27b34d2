//! Walks code as it was written. The walk keeps its own stack, so it is safe on a chart whose
//! depth is not yet known.

use crate::chart::{Block, Expr, ExprKind, Message, State, Stmt, StmtKind, TextPart, Trigger};

#[derive(Clone, Copy)]
pub(super) enum Node<'c> {
    Block(&'c Block),
    Stmt(&'c Stmt),
    Expr(&'c Expr),
}

/// Visits `root` and all inside it, each with the number of blocks around it, until `visit` finds
/// something.
pub(super) fn find<'c, T>(
    root: Node<'c>,
    mut visit: impl FnMut(Node<'c>, usize) -> Option<T>,
) -> Option<T> {
    let (mut pending, mut parts) = (vec![(root, 0)], Parts::default());
    while let Some((node, depth)) = pending.pop() {
        if let Some(found) = visit(node, depth) {
            return Some(found);
        }
        match node {
            Node::Block(block) => parts.0.extend(block.iter().map(Node::Stmt)),
            Node::Stmt(stmt) => parts.of_statement(stmt),
            Node::Expr(expr) => parts.of_expression(expr),
        }
        let depth = depth + usize::from(matches!(node, Node::Block(_)));
        pending.extend(parts.0.drain(..).rev().map(|part| (part, depth)));
    }
    None
}

/// The code of a state itself, without its children's.
pub(super) fn code_of(state: &State) -> Vec<Node<'_>> {
    let mut parts = Parts::default();
    parts.expressions(state.variables.iter().flat_map(|variable| &variable.value));
    parts.blocks(state.hooks.iter().map(|hook| &hook.body));
    parts.blocks(state.labels.iter().map(|label| &label.body));
    parts.blocks(state.observers.iter().map(|observer| &observer.body));
    parts.expressions(state.defers.iter().flat_map(|defer| &defer.time).map(|time| &time.amount));
    for transition in &state.transitions {
        if let Trigger::When(Some(time)) | Trigger::After(time) = &transition.trigger {
            parts.expressions([&time.amount]);
        }
        parts.expressions(&transition.guard).blocks(&transition.action);
    }
    parts.0
}

#[derive(Default)]
struct Parts<'c>(Vec<Node<'c>>);

impl<'c> Parts<'c> {
    fn expressions(&mut self, expressions: impl IntoIterator<Item = &'c Expr>) -> &mut Self {
        self.0.extend(expressions.into_iter().map(Node::Expr));
        self
    }

    fn blocks(&mut self, blocks: impl IntoIterator<Item = &'c Block>) -> &mut Self {
        self.0.extend(blocks.into_iter().map(Node::Block));
        self
    }

    fn of_statement(&mut self, stmt: &'c Stmt) {
        use StmtKind::*;
        match &stmt.kind {
            Let { value, .. }
            | Expr(value)
            | Log(value)
            | WaitUntil(value)
            | Expect(value)
            | Force { agent: value, .. } => self.expressions([value]),
            Assign { place, value, .. } => self.expressions([place, value]),
            Block(body) | Loop(body) | All(body) | EveryTick(body) | Hold(body) => {
                self.blocks([body])
            }
            While(head, body) | Repeat(head, body) | For { items: head, body, .. } => {
                self.expressions([head]).blocks([body])
            }
            ForRange { ends, body, .. } => self.expressions(ends.iter()).blocks([body]),
            Return(value) | WaitFor { guard: value, .. } => self.expressions(value),
            Finish { value, agent, .. } => self.expressions(value).expressions(agent.as_deref()),
            Choose { arms, otherwise, .. } => {
                for arm in arms {
                    self.expressions([&arm.weight]).expressions(&arm.guard);
                    self.expressions(&arm.streak).expressions(&arm.drought).blocks([&arm.body]);
                }
                self.blocks(otherwise)
            }
            Raise(Message { arguments, .. }) | Broadcast(Message { arguments, .. }) => {
                self.expressions(arguments)
            }
            Send { message, to, after } => {
                let after = after.iter().map(|time| &time.amount);
                self.expressions(message.arguments.iter().chain(to).chain(after))
            }
            Wait(time) | Advance(time) => self.expressions([&time.amount]),
            Race(arms) => {
                for arm in arms {
                    self.0.extend([Node::Stmt(&arm.wait), Node::Block(&arm.body)]);
                }
                self
            }
            Given { call, value } => {
                self.expressions(call.arguments.iter().chain([value]).chain(&call.agent))
            }
            Break | Continue | Goto(_) | Push(_) | QueuePush(_) | Pop | ClearStack | Jump(_)
            | Cancel(_) | CancelWaits | StopLabels | Despawn | Invalid => self,
        };
    }

    fn of_expression(&mut self, expr: &'c Expr) {
        use ExprKind::*;
        match &expr.kind {
            Text(parts) => self.expressions(parts.iter().filter_map(|part| match part {
                TextPart::Literal(_) => None,
                TextPart::Value(value) => Some(value),
            })),
            List(items) | Call(_, items) | Await(_, items) => self.expressions(items),
            Map(entries) => self.expressions(entries.as_flattened()),
            Method(call) => self.expressions([&call.receiver]).expressions(&call.arguments),
            Called(call) => self.expressions(&call.arguments).expressions(&call.agent),
            Match(matched) => {
                self.expressions([&matched.subject]);
                for (cases, body) in &matched.arms {
                    self.expressions(cases).blocks([body]);
                }
                self.blocks(&matched.otherwise)
            }
            Member(inner, _) | Unary(_, inner) => self.expressions([&**inner]),
            Index(array, index) => self.expressions([&**array, index]),
            Chain(first, rest) => {
                self.expressions([&**first]).expressions(rest.iter().map(|link| &link.1))
            }
            If { arms, otherwise } => {
                for (condition, body) in arms {
                    self.expressions([condition]).blocks([body]);
                }
                self.blocks(otherwise)
            }
            In { agent, .. } => self.expressions(agent.as_deref()),
            Spawn { arguments, .. } | Record { fields: arguments, .. } => {
                self.expressions(arguments.iter().map(|argument| &argument.1))
            }
            Literal(_) | Name(_) | Invalid => self,
        };
    }
}
