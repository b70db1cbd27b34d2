//! Expressions.

use rowan::NodeOrToken;

use super::Lowering;
use crate::chart::{Callee, Expr, ExprKind, Method, Name, TextPart};
use crate::lang::kind::Kind;
use crate::lang::literal;
use crate::lang::tree::{Node, Parts};
use crate::value::{BinaryOp, UnaryOp, Word};

/// The operation of a binary operator, or of an assignment such as `+=`.
pub(super) fn operator(sign: Kind) -> Option<BinaryOp> {
    Some(match sign {
        Kind::Plus | Kind::PlusAssign => BinaryOp::Add,
        Kind::Minus | Kind::MinusAssign => BinaryOp::Subtract,
        Kind::Star | Kind::StarAssign => BinaryOp::Multiply,
        Kind::Slash | Kind::SlashAssign => BinaryOp::Divide,
        Kind::Percent | Kind::PercentAssign => BinaryOp::Remainder,
        Kind::Ampersand | Kind::AmpersandAssign => BinaryOp::BitAnd,
        Kind::Bar | Kind::BarAssign => BinaryOp::BitOr,
        Kind::Caret | Kind::CaretAssign => BinaryOp::BitXor,
        Kind::ShiftLeft | Kind::ShiftLeftAssign => BinaryOp::ShiftLeft,
        Kind::ShiftRight | Kind::ShiftRightAssign => BinaryOp::ShiftRight,
        Kind::Equal => BinaryOp::Equal,
        Kind::NotEqual => BinaryOp::NotEqual,
        Kind::Less => BinaryOp::Less,
        Kind::LessOrEqual => BinaryOp::LessOrEqual,
        Kind::Greater => BinaryOp::Greater,
        Kind::GreaterOrEqual => BinaryOp::GreaterOrEqual,
        Kind::And => BinaryOp::And,
        Kind::Or => BinaryOp::Or,
        _ => return None,
    })
}

impl Lowering<'_> {
    pub(super) fn invalid(&self, node: &Node) -> Expr {
        Expr { kind: ExprKind::Invalid, span: self.span(node) }
    }

    /// The first expression in `parent`. If that is half read, the expression may be cut short.
    pub(super) fn value(&mut self, parent: &Node) -> Expr {
        match parent.expressions().next() {
            Some(node) if !parent.is_half_read() => self.expression_at(&node),
            _ => self.invalid(parent),
        }
    }

    pub(super) fn optional_value(&mut self, parent: &Node) -> Option<Expr> {
        parent.expressions().next().map(|node| self.expression_at(&node))
    }

    pub(super) fn values(&mut self, parent: &Node) -> Vec<Expr> {
        let mut values = Vec::new();
        for node in parent.expressions() {
            values.push(self.expression_at(&node));
        }
        values
    }

    pub(super) fn expression_at(&mut self, node: &Node) -> Expr {
        let kind = match node.kind() {
            Kind::Conditional => Some(self.conditional(node)),
            Kind::Matched => self.matched(node),
            _ if node.is_half_read() => None,
            Kind::Method => self.method(node),
            Kind::Chain => self.chain(node),
            _ => self.operand(node),
        };
        Expr { kind: kind.unwrap_or(ExprKind::Invalid), span: self.span(node) }
    }

    fn chain(&mut self, node: &Node) -> Option<ExprKind> {
        let mut operands = self.values(node).into_iter();
        let first = Box::new(operands.next()?);
        let operators = node.leaves().filter_map(|sign| operator(sign.kind()));
        Some(ExprKind::Chain(first, operators.zip(operands).collect()))
    }

    fn operand(&mut self, node: &Node) -> Option<ExprKind> {
        Some(match node.kind() {
            Kind::Literal => self.constant(node, 1)?,
            Kind::Text => self.text(node)?,
            Kind::Collection if node.has(Kind::Colon) => self.map(node),
            Kind::Collection => ExprKind::List(self.values(node)),
            Kind::Reference => ExprKind::Name(self.name(node)?),
            Kind::Parenthesized => self.value(node).kind,
            Kind::Member => ExprKind::Member(Box::new(self.value(node)), self.name(node)?),
            Kind::Index => {
                let [array, index] = self.values(node).try_into().ok()?;
                ExprKind::Index(Box::new(array), Box::new(index))
            }
            Kind::Unary if node.has(Kind::Bang) => {
                ExprKind::Unary(UnaryOp::Not, Box::new(self.value(node)))
            }
            Kind::Unary => match node.child(Kind::Literal).filter(|it| it.has(Kind::Number)) {
                Some(number) => self.constant(&number, -1)?,
                None => ExprKind::Unary(UnaryOp::Negate, Box::new(self.value(node))),
            },
            Kind::Call if node.child(Kind::Setting).is_some() => {
                ExprKind::Record { record: self.name(node)?, fields: self.settings(node)? }
            }
            Kind::WasCalled => ExprKind::Called(self.call_pattern(node, Kind::By)?),
            Kind::Call => ExprKind::Call(Callee::Named(self.name(node)?), self.values(node)),
            Kind::Awaited => ExprKind::Await(Callee::Named(self.name(node)?), self.values(node)),
            Kind::InState | Kind::AgentInState => ExprKind::In {
                agent: self.optional_value(node).map(Box::new),
                state: self.name(node)?,
            },
            Kind::Spawned => {
                ExprKind::Spawn { machine: self.name(node)?, arguments: self.settings(node)? }
            }
            _ => return None,
        })
    }

    pub(super) fn settings(&mut self, parent: &Node) -> Option<Vec<(Name, Expr)>> {
        parent.all(Kind::Setting).map(|it| Some((self.name(&it)?, self.value(&it)))).collect()
    }

    fn map(&mut self, node: &Node) -> ExprKind {
        let mut values = self.values(node).into_iter();
        ExprKind::Map(std::iter::from_fn(|| Some([values.next()?, values.next()?])).collect())
    }

    fn method(&mut self, node: &Node) -> Option<ExprKind> {
        if node.all(Kind::Bindings).any(|bindings| bindings.is_half_read()) {
            return None;
        }
        let mut values = self.values(node).into_iter();
        let (receiver, name) = (values.next()?, self.name(node)?);
        let (bindings, arguments) = (self.names_in(node, Kind::Bindings), values.collect());
        Some(ExprKind::Method(Box::new(Method { receiver, name, bindings, arguments })))
    }

    fn constant(&mut self, node: &Node, sign: i8) -> Option<ExprKind> {
        let leaf = node.leaves().next()?;
        Some(ExprKind::Literal(match leaf.kind() {
            Kind::True => Word::Bool(true),
            Kind::False => Word::Bool(false),
            Kind::Nobody => Word::Agent(None),
            _ => self.literal(&leaf, |text| literal::number(text, sign))?,
        }))
    }

    fn text(&mut self, node: &Node) -> Option<ExprKind> {
        let mut parts = Vec::new();
        for part in node.children_with_tokens().filter(|part| !part.kind().is_trivia()) {
            match part {
                NodeOrToken::Node(value) => parts.push(TextPart::Value(self.expression_at(&value))),
                NodeOrToken::Token(piece) => {
                    let text = self.literal(&piece, literal::text)?;
                    parts.extend((!text.is_empty()).then(|| TextPart::Literal(text.into())));
                }
            }
        }
        Some(ExprKind::Text(parts))
    }

    fn conditional(&mut self, node: &Node) -> ExprKind {
        let (mut arms, mut otherwise, mut condition) = (Vec::new(), None, None);
        for part in node.children_with_tokens() {
            match (part.kind(), part.as_node()) {
                (Kind::If | Kind::Error, _) => condition = Some(self.invalid(node)),
                (Kind::Body, Some(body)) => match condition.take() {
                    Some(condition) => arms.push((condition, self.block_at(body))),
                    None => otherwise = Some(self.block_at(body)),
                },
                (_, Some(value)) => condition = Some(self.expression_at(value)),
                _ => {}
            }
        }
        if arms.is_empty() {
            return ExprKind::Invalid;
        }
        if node.is_half_read() {
            otherwise.get_or_insert_with(|| self.invalid_block(node));
        }
        ExprKind::If { arms, otherwise }
    }
}
