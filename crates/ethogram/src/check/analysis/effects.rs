//! What each statement and expression may do, in the terms that decide where it may stand.

use std::ops::BitOr;

use super::walk::Node;
use crate::typed::{self, ExprKind, Module, Place, StmtKind, TestStmt};
use crate::value::Word;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Effects(u16);

impl Effects {
    pub const NONE: Self = Self(0);
    /// Waits or holds.
    pub const WAIT: Self = Self(1);
    pub const HOLD: Self = Self(1 << 1);
    pub const GOTO: Self = Self(1 << 2);
    pub const PUSH: Self = Self(1 << 3);
    /// `pop` or `clear stack`.
    pub const POP: Self = Self(1 << 4);
    pub const JUMP: Self = Self(1 << 5);
    pub const QUEUE: Self = Self(1 << 6);
    /// `cancel waits`, `stop labels` or `despawn`.
    pub const STOP: Self = Self(1 << 7);
    /// Needs an agent to run it.
    pub const AGENT: Self = Self(1 << 8);
    /// Acts on other agents.
    pub const MAIL: Self = Self(1 << 9);
    pub const TEST: Self = Self(1 << 10);
    /// May give another answer when it is asked again at once.
    pub const VARIES: Self = Self(1 << 11);
    /// A builder's closure, which can ask for any change.
    pub const CLOSURE: Self = Self(1 << 12);
    /// Faulty code, which could have been meant to do anything.
    pub const FAULTY: Self = Self(1 << 13);

    /// Asks for a change of state.
    pub const REQUEST: Self = Self(Self::GOTO.0 | Self::PUSH.0 | Self::POP.0);
    /// Changes what is running.
    pub const CHANGE: Self = Self(Self::REQUEST.0 | Self::JUMP.0 | Self::QUEUE.0 | Self::STOP.0);
    pub const UNKNOWN: Self = Self(Self::CLOSURE.0 | Self::FAULTY.0);

    pub fn any(self, of: Self) -> bool {
        self.0 & of.0 != 0
    }
}

impl BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The effects of the node alone, without its parts or the function that it calls, and what a
/// message calls it.
pub(super) fn of(node: Node, module: &Module) -> (Effects, &'static str) {
    match node {
        Node::Stmt(stmt) => of_statement(&stmt.kind),
        Node::Expr(expr) => of_expression(&expr.kind, module),
    }
}

fn of_statement(kind: &StmtKind) -> (Effects, &'static str) {
    use StmtKind::*;
    let (effects, name) = match kind {
        Wait(_) | WaitUntil(_) | WaitFor { .. } => (Effects::WAIT, "`wait`"),
        Race(_) => (Effects::WAIT, "`race`"),
        All(_) => (Effects::WAIT, "`all`"),
        EveryTick(_) => (Effects::WAIT, "`every tick`"),
        Hold(_) => (Effects::WAIT | Effects::HOLD, "`hold`"),
        Goto(_) => (Effects::GOTO, "`goto`"),
        Push(_) => (Effects::PUSH, "`push`"),
        QueuePush(_) => (Effects::QUEUE, "`queue push`"),
        Pop => (Effects::POP, "`pop`"),
        ClearStack => (Effects::POP, "`clear stack`"),
        Jump(_) => (Effects::JUMP, "`jump`"),
        CancelWaits => (Effects::STOP, "`cancel waits`"),
        StopLabels => (Effects::STOP, "`stop labels`"),
        Despawn => (Effects::STOP, "`despawn`"),
        Choose { is_best: false, .. } => (Effects::VARIES, "`choose`"),
        Cancel(_) => (Effects::NONE, "`cancel`"),
        Raise(_) => (Effects::NONE, "`raise`"),
        Assign { place: Place::Variable(_) | Place::TimeScale, .. }
        | Change { place: Place::Variable(_), .. } => (Effects::VARIES, "an assignment"),
        Send { .. } | Broadcast(_) | Force { .. } => return (Effects::MAIL, "mail"),
        Test(TestStmt::Advance(_)) => return (Effects::TEST, "`advance`"),
        Test(TestStmt::Expect(_)) => return (Effects::TEST, "`expect`"),
        Test(TestStmt::Given { .. }) => return (Effects::TEST, "`given`"),
        Test(TestStmt::Finish { .. }) => return (Effects::TEST, "`finish`"),
        Let(..)
        | Assign { .. }
        | Expr(_)
        | Block(_)
        | If { .. }
        | Loop(_)
        | While(..)
        | Repeat(..)
        | ForEach { .. }
        | ForRange { .. }
        | Change { .. }
        | Choose { .. }
        | Break
        | Continue
        | Return(_)
        | Log(_) => return (Effects::NONE, "a statement"),
    };
    (effects | Effects::AGENT, name)
}

fn of_expression(kind: &ExprKind, module: &Module) -> (Effects, &'static str) {
    use ExprKind::*;
    let host = |index: u32| match module.externs[index as usize].closure {
        true => Effects::VARIES | Effects::CLOSURE,
        false => Effects::VARIES,
    };
    let (effects, name) = match kind {
        Await(index, _) => (host(*index) | Effects::WAIT, "`await`"),
        Extern(index, _) => (host(*index), "an extern"),
        Random(_) => (Effects::VARIES, "`random`"),
        Chance(_) => (Effects::VARIES, "`chance`"),
        Query(typed::Query::Pick, _) => (Effects::VARIES, "`pick`"),
        Query(typed::Query::Shuffled, _) => (Effects::VARIES, "`shuffled`"),
        Read(Place::TimeScale) => (Effects::NONE, "`time_scale`"),
        Called(_) => return (Effects::TEST, "`called`"),
        Dt => (Effects::NONE, "`dt`"),
        Elapsed => (Effects::NONE, "`elapsed`"),
        This => (Effects::NONE, "`self`"),
        Spawn { .. } => return (Effects::MAIL | Effects::VARIES, "`spawn`"),
        Constant(Word::Nothing) => return (Effects::FAULTY, "faulty code"),
        Constant(_)
        | Read(_)
        | Payload(_)
        | Format(_)
        | Component(..)
        | Collect(_)
        | Item(_)
        | Field(..)
        | Query(..)
        | Over { .. }
        | CameFrom(_)
        | Public { .. }
        | PublicState { .. }
        | Unary(..)
        | Chain(..)
        | If { .. }
        | Builtin(..)
        | Call(..)
        | Now
        | In(_)
        | Alive(_)
        | AgentIn { .. } => {
            return (Effects::NONE, "an expression");
        }
    };
    (effects | Effects::AGENT, name)
}
