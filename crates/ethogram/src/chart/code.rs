//! Statements and expressions.
//!
//! Chains of operators and of `else if` are lists, not trees. So the depth of a chart is the
//! nesting that its author sees, which is limited, and every pass may recurse.

use std::sync::Arc;

use super::{Destination, Name, Pattern};
use crate::source::Span;
use crate::value::{BinaryOp, UnaryOp, Word};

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
        ty: Option<Name>,
        value: Expr,
    },
    /// `=`, or with an operator `+=` and its kin.
    Assign {
        place: Expr,
        operator: Option<BinaryOp>,
        value: Expr,
    },
    /// A call, an `await`, a `spawn` or an `if`; or, last in its block, the block's value.
    Expr(Expr),
    Block(Block),
    Loop(Block),
    While(Expr, Block),
    Repeat(Expr, Block),
    For {
        name: Name,
        array: Expr,
        body: Block,
    },
    Break,
    Continue,
    Return(Option<Expr>),
    Choose {
        arms: Vec<ChooseArm>,
        otherwise: Option<Block>,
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
    /// `given f() = value`. Arguments, if there are any, narrow it to the calls that match.
    Given {
        function: Name,
        arguments: Vec<Expr>,
        value: Expr,
    },
    Finish {
        action: Name,
        value: Option<Expr>,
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

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    /// Any literal but a text. `none` is `Word::Agent(None)`.
    Literal(Word),
    Text(Vec<TextPart>),
    Array(Vec<Expr>),
    /// A local, variable, constant or variant, or `dt`, `now`, `elapsed` or `self`.
    Name(Name),
    /// `vector.x`, `Mood.Calm`, `Patrol.laps`, or in a test `agent.variable`.
    Member(Box<Expr>, Name),
    Index(Box<Expr>, Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    /// Operators of one precedence, applied from the left.
    Chain(Box<Expr>, Vec<(BinaryOp, Expr)>),
    Call(Callee, Vec<Expr>),
    Await(Callee, Vec<Expr>),
    /// As a value, it needs its `else`, and each block ends in an expression.
    If {
        arms: Vec<(Expr, Block)>,
        otherwise: Option<Block>,
    },
    /// `in(State)`, or in a test `agent in State`.
    In {
        agent: Option<Box<Expr>>,
        state: Name,
    },
    Spawn {
        machine: Name,
        arguments: Vec<(Name, Expr)>,
    },
    /// What the parser could not read, and has reported.
    Invalid,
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
