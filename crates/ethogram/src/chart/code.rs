//! Statements and expressions.
//!
//! Chains of operators and of `else if` are lists, not trees. So the depth of a chart is the
//! nesting that its author sees, which is limited, and every pass may recurse.

use std::sync::Arc;

use super::{Destination, Name, Pattern, TypeName};
use crate::source::Span;
use crate::value::{BinaryOp, UnaryOp, Word, composed};

pub(crate) type Block = Vec<Stmt>;

#[derive(Clone, Debug)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum StmtKind {
    Let {
        name: Name,
        ty: Option<TypeName>,
        value: Expr,
    },
    /// `=`, or with an operator `+=` and its kin.
    Assign {
        place: Expr,
        operator: Option<BinaryOp>,
        value: Expr,
    },
    /// A call, an `await`, a `spawn`, an `if` or a `match`; or, last in its block, the block's value.
    Expr(Expr),
    Block(Block),
    Loop(Block),
    While(Expr, Block),
    Repeat(Expr, Block),
    /// Over a list, a map or an enum. There is one name, or one each for a key and its value.
    For {
        names: Vec<Name>,
        items: Expr,
        body: Block,
    },
    /// `for name in from..to`
    ForRange {
        name: Name,
        ends: Box<[Expr; 2]>,
        body: Block,
    },
    Break,
    Continue,
    Return(Option<Expr>),
    Choose {
        arms: Vec<ChooseArm>,
        otherwise: Option<Block>,
        /// `choose best`, whose weights are scores.
        is_best: bool,
    },
    Log(Expr),

    Goto(Destination),
    Push(Destination),
    QueuePush(Destination),
    Pop,
    ClearStack,
    Jump(Name),
    CancelWaits,
    StopLabels,

    Raise(Message),
    Send {
        message: Message,
        to: Option<Expr>,
        after: Option<Time>,
    },
    Broadcast(Message),
    /// Withdraws the agent's delayed mail of this event.
    Cancel(Name),
    Force {
        agent: Expr,
        machine: Name,
        state: Name,
    },
    Despawn,

    Wait(Time),
    WaitUntil(Expr),
    WaitFor {
        pattern: Pattern,
        guard: Option<Expr>,
    },
    Race(Vec<RaceArm>),
    /// Each statement is a branch.
    All(Block),
    EveryTick(Block),
    Hold(Block),

    Advance(Time),
    Expect(Expr),
    /// `given f() = value`
    Given {
        call: Box<CallPattern>,
        value: Expr,
    },
    Finish {
        action: Name,
        value: Option<Expr>,
        agent: Option<Box<Expr>>,
    },

    /// What the parser could not read, and has reported.
    Invalid,
}

#[derive(Clone, Debug)]
pub(crate) struct ChooseArm {
    pub weight: Expr,
    pub guard: Option<Expr>,
    pub streak: Option<Expr>,
    pub drought: Option<Expr>,
    pub body: Block,
}

/// `WAIT => { }`. The names that `wait` binds, as in `let x = await ..`, are in scope in the body.
#[derive(Clone, Debug)]
pub(crate) struct RaceArm {
    pub wait: Stmt,
    pub body: Block,
}

/// The calls of an extern that a test speaks of.
#[derive(Clone, Debug)]
pub(crate) struct CallPattern {
    pub function: Name,
    /// If there are any, only the calls that match. `_` matches anything.
    pub arguments: Vec<Expr>,
    /// Only the calls of this agent.
    pub agent: Option<Expr>,
}

/// An event with its payload.
#[derive(Clone, Debug)]
pub(crate) struct Message {
    pub event: Name,
    pub arguments: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) struct Time {
    pub amount: Expr,
    pub unit: TimeUnit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TimeUnit {
    /// The amount is a duration.
    Duration,
    /// The amount is an `int` of ticks.
    Ticks,
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

impl Expr {
    /// What is before the first dot, and the names after it, as in `guard` and `Jab.WindUp`.
    pub fn split_path(&self) -> (&Self, Option<Name>) {
        let ExprKind::Member(owner, member) = &self.kind else { return (self, None) };
        let (head, path) = owner.split_path();
        (head, Some(path.map_or_else(|| member.clone(), |path| path.joined(member))))
    }

    /// The state that it names, where only a state can be meant.
    pub fn as_state(&self) -> Option<Name> {
        let (head, rest) = self.split_path();
        let first = match &head.kind {
            ExprKind::Name(name) => name.clone(),
            ExprKind::Text(parts) => match &parts[..] {
                [TextPart::Literal(text)] => Name { text: composed(text).into(), span: head.span },
                _ => return None,
            },
            _ => return None,
        };
        Some(rest.map_or_else(|| first.clone(), |rest| first.joined(&rest)))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    /// Any literal but a text. `none` is `Word::Agent(None)`.
    Literal(Word),
    Text(Vec<TextPart>),
    List(Vec<Expr>),
    /// Each key, and its value.
    Map(Vec<[Expr; 2]>),
    /// `Stats(health: 30)`. One that names no field is a `Call`.
    Record {
        record: Name,
        fields: Vec<(Name, Expr)>,
    },
    /// A local, variable, constant or variant, or a built-in such as `dt` or `time_scale`.
    Name(Name),
    /// `vector.x`, `stats.health`, `Mood.Calm`, `Patrol.laps` or `agent.variable`.
    Member(Box<Expr>, Name),
    Index(Box<Expr>, Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    /// Operators of one precedence, applied from the left.
    Chain(Box<Expr>, Vec<(BinaryOp, Expr)>),
    /// Of a function, an extern, or a built-in such as `len` or `came_from`.
    Call(Callee, Vec<Expr>),
    Method(Box<Method>),
    Await(Callee, Vec<Expr>),
    /// As a value, it needs its `else`, and each block ends in an expression.
    If {
        arms: Vec<(Expr, Block)>,
        otherwise: Option<Block>,
    },
    Match(Box<Match>),
    /// `in(State)` or `agent in State`.
    In {
        agent: Option<Box<Expr>>,
        state: Name,
    },
    Spawn {
        machine: Name,
        arguments: Vec<(Name, Expr)>,
    },
    /// In a test, `called f(35, _) by agent`.
    Called(Box<CallPattern>),
    /// What the parser could not read, and has reported.
    Invalid,
}

/// `list.add(item)` or `list.highest(item => score)`.
#[derive(Clone, Debug)]
pub(crate) struct Method {
    pub receiver: Expr,
    pub name: Name,
    /// The names before a `=>`, which the arguments can use.
    pub bindings: Vec<Name>,
    pub arguments: Vec<Expr>,
}

/// As a value, each block ends in an expression.
#[derive(Clone, Debug)]
pub(crate) struct Match {
    pub subject: Expr,
    /// The cases of each arm, and its body.
    pub arms: Vec<(Vec<Expr>, Block)>,
    pub otherwise: Option<Block>,
}

#[derive(Clone, Debug)]
pub(crate) enum TextPart {
    Literal(Arc<str>),
    Value(Expr),
}

#[derive(Clone, Debug)]
pub(crate) enum Callee {
    Named(Name),
    /// A closure given to the builder, by its index among the chart's externs.
    Closure(u32),
}
