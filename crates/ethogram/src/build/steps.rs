//! The steps of a label that take no time: code, changes of state and mail.

use std::fmt::{self, Display};

use super::code::{Code, Delay, Erased};
use super::writer::{Calls, Writer, own_destination, own_message, own_name, own_values};
use crate::chart::{Block, Callee, Expr, ExprKind, Stmt, StmtKind};
use crate::host::{Context, Outcome};
use crate::name::{Destination, Message, Name};
use crate::source::Caller;
use crate::time::Time;
use crate::value::{IntoValue, IntoValues};

/// Builds a label: a coroutine as a sequence of steps, with closures for the code between waits.
///
/// An agent's place among the steps is plain data, so it is saved and rolled back. No closure is
/// ever suspended: what must last across a wait goes in a [variable](crate::Builder::var).
#[must_use = "return it from the closure that it was given to"]
pub struct Steps<C: Context + ?Sized = ()>(Calls<C, Block>);

impl<C: Context + ?Sized> Steps<C> {
    pub(super) fn record(steps: impl FnOnce(Self) -> Self) -> Calls<C, Block> {
        steps(Self(Calls::new())).0
    }

    #[track_caller]
    pub(super) fn add(
        mut self,
        call: impl FnOnce(&mut Writer<C>, &mut Block) + Send + 'static,
    ) -> Self {
        self.0.add(call);
        self
    }

    #[track_caller]
    pub(super) fn step(
        self,
        kind: impl FnOnce(&mut Writer<C>) -> StmtKind + Send + 'static,
    ) -> Self {
        self.add(|writer, block| block.push(Stmt { kind: kind(writer), span: writer.span }))
    }

    /// As [`Builder::written_at`](crate::Builder::written_at), for the next steps.
    pub fn written_at(mut self, file: &str, line: u32) -> Self {
        self.0.foreign = Some(Caller::foreign(file, line));
        self
    }

    /// Runs a closure. If that asks for a change of state, the label ends; after a `push`, it waits
    /// until its state is resumed.
    #[track_caller]
    pub fn then<R: Outcome>(self, code: impl Code<C, R>) -> Self {
        let code = Erased::statement(code);
        self.step(|writer| writer.run(code).kind)
    }

    /// Adds a line to the trace.
    #[track_caller]
    pub fn log(self, text: impl Display) -> Self {
        let text = text.to_string().into_value();
        self.step(|writer| StmtKind::Log(writer.literal(text)))
    }

    /// Runs a [`sequence`](crate::MachineBuilder::sequence), with `()` for its arguments, or a `fn`
    /// or `extern fn` of the [library](crate::Library::machine).
    #[track_caller]
    pub fn call(self, name: impl Name, arguments: impl IntoValues) -> Self {
        self.named(ExprKind::Call, name, arguments)
    }

    #[track_caller]
    pub(super) fn named(
        self,
        kind: fn(Callee, Vec<Expr>) -> ExprKind,
        name: impl Name,
        arguments: impl IntoValues,
    ) -> Self {
        let (name, arguments) = (own_name(name), own_values(arguments));
        self.step(move |writer| {
            let kind = kind(Callee::Named(writer.name(name)), writer.literals(arguments));
            StmtKind::Expr(writer.expr(kind))
        })
    }
}

/// Changes of state, and mail. A closure can do the same through its [`Cx`](crate::Cx), but the names in these
/// are checked when the machine is built.
impl<C: Context + ?Sized> Steps<C> {
    /// Changes to a state and ends the label, unless that is refused.
    #[track_caller]
    pub fn goto(self, to: impl Destination) -> Self {
        let to = own_destination(to);
        self.step(|writer| StmtKind::Goto(writer.destination(to)))
    }

    /// Pushes a state, and waits until this one is resumed.
    #[track_caller]
    pub fn push(self, to: impl Destination) -> Self {
        let to = own_destination(to);
        self.step(|writer| StmtKind::Push(writer.destination(to)))
    }

    /// Pushes a state as soon as that is allowed, and goes on.
    #[track_caller]
    pub fn queue_push(self, to: impl Destination) -> Self {
        let to = own_destination(to);
        self.step(|writer| StmtKind::QueuePush(writer.destination(to)))
    }

    /// Exits the top of the stack and resumes the next.
    #[track_caller]
    pub fn pop(self) -> Self {
        self.step(|_| StmtKind::Pop)
    }

    /// Exits the whole stack.
    #[track_caller]
    pub fn clear_stack(self) -> Self {
        self.step(|_| StmtKind::ClearStack)
    }

    /// Starts another label of this state in place of this one.
    #[track_caller]
    pub fn jump(self, label: impl Name) -> Self {
        let label = own_name(label);
        self.step(|writer| StmtKind::Jump(writer.name(label)))
    }

    /// Withdraws the agent's delayed mail of an event.
    #[track_caller]
    pub fn cancel(self, event: impl Name) -> Self {
        let event = own_name(event);
        self.step(|writer| StmtKind::Cancel(writer.event(event)))
    }

    /// Ends every wait and host action of the states on the stack. Their labels go on.
    #[track_caller]
    pub fn cancel_waits(self) -> Self {
        self.step(|_| StmtKind::CancelWaits)
    }

    /// Ends the labels of the states on the stack, without `FINISHED`.
    #[track_caller]
    pub fn stop_labels(self) -> Self {
        self.step(|_| StmtKind::StopLabels)
    }

    /// Despawns the agent.
    #[track_caller]
    pub fn despawn(self) -> Self {
        self.step(|_| StmtKind::Despawn)
    }

    /// Delivers an event to this agent before it settles.
    #[track_caller]
    pub fn raise(self, message: impl Message) -> Self {
        let message = own_message(message);
        self.step(|writer| StmtKind::Raise(writer.message(message)))
    }

    /// Mails an event to the other agents of this group.
    #[track_caller]
    pub fn broadcast(self, message: impl Message) -> Self {
        let message = own_message(message);
        self.step(|writer| StmtKind::Broadcast(writer.message(message)))
    }

    /// Mails an event to this agent after a delay, and goes on. It is sent even if this state is
    /// left.
    #[track_caller]
    pub fn send_after(self, delay: impl Time, message: impl Message) -> Self {
        let (delay, message) = (Delay::fixed(delay), own_message(message));
        self.step(|writer| {
            let after = Some(writer.time(delay));
            StmtKind::Send { message: writer.message(message), to: None, after }
        })
    }
}

impl<C: Context + ?Sized> fmt::Debug for Steps<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Steps").finish_non_exhaustive()
    }
}
