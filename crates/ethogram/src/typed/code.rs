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
    /// Changes a local or a variable that is a collection, or what a path leads to inside it. The path
    /// is evaluated before the arguments, and the place is read after both.
    Change {
        place: Place,
        path: Vec<Step>,
        change: Change,
        arguments: Vec<Expr>,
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
    /// Declares a local for a list's item, or for a map's key and perhaps its value.
    ForEach {
        locals: Vec<u32>,
        items: Expr,
        body: Block,
    },
    ForRange {
        local: u32,
        from: Expr,
        to: Expr,
        body: Block,
    },
    Break,
    Continue,
    /// Ends the function, hook or label.
    Return(Option<Expr>),
    Choose {
        arms: Vec<ChooseArm>,
        otherwise: Option<Block>,
        /// Whether the highest weight wins, and not one at random.
        is_best: bool,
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
    /// Withdraws the agent's delayed mail of an event.
    Cancel(u32),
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
    Given { calls: Calls, value: Expr },
    Finish { action: u32, value: Option<Expr>, agent: Option<Expr> },
}

/// The calls of an extern that a test speaks of.
#[derive(Debug)]
pub(crate) struct Calls {
    pub function: u32,
    /// For each value, the argument that must be equal to it, or `None` for the caller.
    pub positions: Vec<Option<usize>>,
    pub values: Vec<Expr>,
}

/// The name of [`Place::TimeScale`], which the host uses too.
pub(crate) const TIME_SCALE: &str = "time_scale";

/// Something that can be read and assigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Local(u32),
    Variable(u32),
    TimeScale,
    /// Only a test assigns it.
    Shared(u32),
    /// These two are only in a test, and of the agent that a local holds.
    Member {
        agent: u32,
        machine: u32,
        variable: u32,
    },
    TimeScaleOf(u32),
}

/// Leads from a collection, or a vector, to one of its parts.
#[derive(Debug)]
pub(crate) enum Step {
    /// At a list's index, or at a map's key, which is added if it is missing.
    Item(Expr),
    Field(u32),
    Component(u8),
}

/// Each names its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// The new value.
    Set,
    /// The right operand, as in `+=`.
    Update(BinaryOp),
    /// An item, for the end of a list.
    Add,
    /// An index and an item.
    Insert,
    /// A map's key, or an item, of which a list loses the first. It need not be there.
    Remove,
    /// An index.
    RemoveAt,
    Clear,
}

/// The first argument is a collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Query {
    Len,
    /// These two also take a list's item. The first takes a map's key too, and the second gives -1.
    Contains,
    IndexOf,
    Keys,
    Values,
    /// An item at random, or the zero.
    Pick,
    Shuffled,
}

/// What is made of a list's items, or a map's keys, once each has been given a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Over {
    /// These two give the first of equals, or the zero.
    Highest,
    Lowest,
    /// A list, lowest first, in which equals keep their order.
    Sorted,
    /// A list of those whose value is true.
    Where,
    /// A list of the values.
    Each,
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
    /// A list's items, a map's keys and values by turns, or the value of each field of a record.
    Collect(Vec<Expr>),
    /// A list and an index, or a map and a key.
    Item(Box<[Expr; 2]>),
    Field(Box<Expr>, u32),
    Query(Query, Vec<Expr>),
    /// `locals` are declared as by a `for`. `value` never waits.
    Over {
        what: Over,
        items: Box<Expr>,
        locals: Vec<u32>,
        value: Box<Expr>,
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
    /// Only in an `enter` hook: whether the change that is under way has left or paused a state.
    CameFrom(StateIndex),
    Alive(Box<Expr>),
    /// These two read another agent by name, since its machine may come from another library.
    Public {
        agent: Box<Expr>,
        name: Arc<str>,
    },
    PublicState {
        agent: Box<Expr>,
        name: Arc<str>,
    },
    /// Between two `int`s, `float`s or durations. `random()` arrives as `random(0.0, 1.0)`.
    Random(Box<[Expr; 2]>),
    /// Of a `float`.
    Chance(Box<Expr>),
    /// Sets variables of the new agent, by index. Each parameter without a default is among them.
    Spawn {
        machine: u32,
        arguments: Vec<(u32, Expr)>,
    },
    /// Only in a test: whether one of these has been made since the last `advance` began.
    Called(Calls),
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

// These three give the names that scripts call them by. Saves hash them, so they are for good.

impl Change {
    pub fn name(self) -> &'static str {
        match self {
            Self::Set => "=",
            Self::Update(operator) => operator.symbol(),
            Self::Add => "add",
            Self::Insert => "insert",
            Self::Remove => "remove",
            Self::RemoveAt => "remove_at",
            Self::Clear => "clear",
        }
    }
}

impl Query {
    pub fn name(self) -> &'static str {
        match self {
            Self::Len => "len",
            Self::Contains => "contains",
            Self::IndexOf => "index_of",
            Self::Keys => "keys",
            Self::Values => "values",
            Self::Pick => "pick",
            Self::Shuffled => "shuffled",
        }
    }
}

impl Over {
    pub fn name(self) -> &'static str {
        match self {
            Self::Highest => "highest",
            Self::Lowest => "lowest",
            Self::Sorted => "sorted",
            Self::Where => "where",
            Self::Each => "each",
        }
    }
}
