//! Checked statements and expressions.

use std::sync::Arc;

use super::{Destination, Field, StateIndex};
use crate::chart::TimeUnit;
use crate::source::Span;
use crate::value::{BinaryOp, Function, Type, UnaryOp, Word};

/// A hook, label, function or test, or a lone expression as one `return`.
#[derive(Debug, Default)]
pub(crate) struct Body {
    /// Every local of the body. Each is declared by exactly one statement, or is a parameter.
    pub locals: Vec<Field>,
    pub block: Block,
}

pub(crate) type Block = Vec<Stmt>;

#[derive(Debug)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

/// No `break`, `continue` or `return` leaves a branch of `all`, the wait of a `race` arm, or an
/// `every tick`. Statements that wait are only in labels and in functions marked `waits`, and never
/// inside `every tick` or the condition of another wait.
#[derive(Debug)]
pub(crate) enum StmtKind {
    Let(u32, Expr),
    /// `x += y` arrives as `x = x + y`. With a component, only that part of a vector is set.
    Assign {
        place: Place,
        component: Option<u8>,
        value: Expr,
    },
    /// Evaluated for its effects.
    Expr(Expr),
    Block(Block),
    If {
        arms: Vec<(Expr, Block)>,
        otherwise: Block,
    },
    Loop(Block),
    While(Expr, Block),
    Repeat(Expr, Block),
    For {
        local: u32,
        array: u32,
        body: Block,
    },
    Break,
    Continue,
    /// Ends the function, hook or label.
    Return(Option<Expr>),
    Choose {
        arms: Vec<ChooseArm>,
        otherwise: Option<Block>,
    },
    /// The parts of a text, of any type but `Nothing`.
    Log(Vec<Expr>),

    Goto(Destination),
    Push(Destination),
    QueuePush(Destination),
    Pop,
    ClearStack,
    /// A label of the state whose code this is. Never in a function.
    Jump(u32),
    CancelWaits,
    StopLabels,

    Raise(Message),
    /// In a test it always has `to`, and never `after`.
    Send {
        message: Message,
        to: Option<Expr>,
        after: Option<Time>,
    },
    Broadcast(Message),
    /// By name, since the other agent's machine may come from another library.
    Force {
        agent: Expr,
        machine: Arc<str>,
        state: Arc<str>,
    },
    Despawn,

    Wait(Time),
    WaitUntil(Expr),
    /// Declares a local for each of the event's first fields. The guard reads them as locals.
    WaitFor {
        event: u32,
        locals: Vec<u32>,
        guard: Option<Expr>,
    },
    /// Never empty.
    Race(Vec<RaceArm>),
    All(Block),
    EveryTick(Block),
    Hold(Block),

    /// Only in a test.
    Test(TestStmt),
}

#[derive(Debug)]
pub(crate) enum TestStmt {
    Advance(Time),
    Expect(Expr),
    /// `arguments` is empty, or has one for each parameter.
    Given {
        function: u32,
        arguments: Vec<Expr>,
        value: Expr,
    },
    Finish {
        action: u32,
        value: Option<Expr>,
    },
}

/// Something that can be read and assigned.
#[derive(Debug)]
pub(crate) enum Place {
    Local(u32),
    Variable(u32),
    /// Only a test assigns it.
    Shared(u32),
    /// Only in a test: a variable of an agent, whose machine is known.
    Member {
        agent: Box<Expr>,
        machine: u32,
        variable: u32,
    },
}

#[derive(Debug)]
pub(crate) struct ChooseArm {
    /// An `int` or a `float`. Neither it nor the guard waits.
    pub weight: Expr,
    pub guard: Option<Expr>,
    pub streak: Option<u32>,
    pub drought: Option<u32>,
    pub body: Block,
}

/// The locals that `wait` itself declares are in scope in the body.
#[derive(Debug)]
pub(crate) struct RaceArm {
    pub wait: Stmt,
    pub body: Block,
}

/// An event with a value for each of its fields.
#[derive(Debug)]
pub(crate) struct Message {
    pub event: u32,
    pub arguments: Vec<Expr>,
}

#[derive(Debug)]
pub(crate) struct Time {
    pub amount: Expr,
    pub unit: TimeUnit,
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    Constant(Word),
    Read(Place),
    /// A field of the event that a transition or an `observe` is handling.
    Payload(u32),
    /// A text joined from parts of any type but `Nothing`.
    Format(Vec<Expr>),
    Component(Box<Expr>, u8),
    Index {
        array: u32,
        index: Box<Expr>,
    },
    Unary(UnaryOp, Box<Expr>),
    /// Applied from the left. `&&` and `||` are never mixed with other operators or each other.
    Chain(Box<Expr>, Vec<(BinaryOp, Expr)>),
    /// Each block is statements and then its value.
    If {
        arms: Vec<(Expr, Block, Expr)>,
        otherwise: Box<(Block, Expr)>,
    },
    Builtin(Function, Vec<Expr>),
    Call(u32, Vec<Expr>),
    Extern(u32, Vec<Expr>),
    Await(u32, Vec<Expr>),
    Dt,
    Now,
    Elapsed,
    This,
    In(StateIndex),
    Alive(Box<Expr>),
    /// Between two `int`s, `float`s or durations. `random()` arrives as `random(0.0, 1.0)`.
    Random(Box<[Expr; 2]>),
    /// Of a `float`.
    Chance(Box<Expr>),
    /// Sets variables of the new agent, by index. Each parameter without a default is among them.
    Spawn {
        machine: u32,
        arguments: Vec<(u32, Expr)>,
    },
    /// Only in a test: `agent in State`, for an agent whose machine is known.
    AgentIn {
        agent: Box<Expr>,
        machine: u32,
        state: StateIndex,
    },
}

/// Tells the statements and expressions of a module apart. It is an address, which holds still
/// since all of them are on the heap and a checked module never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum NodeId {
    Stmt(usize),
    Expr(usize),
}

impl Stmt {
    pub fn id(&self) -> NodeId {
        NodeId::Stmt(std::ptr::from_ref(self).addr())
    }
}

impl Expr {
    pub fn id(&self) -> NodeId {
        NodeId::Expr(std::ptr::from_ref(self).addr())
    }
}
