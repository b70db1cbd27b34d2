//! The steps of a label that hold no others: code, waits, changes of state and mail.

use std::fmt::{self, Display};

use super::code::{Code, Delay, Erased};
use super::writer::{Calls, Writer, own_destination, own_message, own_name, own_values};
use crate::chart::{self, Block, Callee, Expr, ExprKind, ExternKind, Stmt, StmtKind};
use crate::host::{Context, Outcome};
use crate::name::{Destination, Message, Name};
use crate::time::Time;
use crate::value::{FromValues, IntoValue, IntoValues};
use crate::world::Cx;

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
    fn named(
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

/// Waits.
impl<C: Context + ?Sized> Steps<C> {
    /// Waits for a time. A zero wait lasts until the next tick.
    #[track_caller]
    pub fn wait(self, time: impl Time) -> Self {
        let time = Delay::fixed(time);
        self.step(|writer| StmtKind::Wait(writer.time(time)))
    }

    /// The same, with a time that a closure gives when the wait starts.
    #[track_caller]
    pub fn wait_with<T: Time>(self, time: impl Code<C, T>) -> Self {
        let time = Delay::computed(time);
        self.step(|writer| StmtKind::Wait(writer.time(time)))
    }

    /// Waits for a condition, which is asked at once and then in each tick.
    #[track_caller]
    pub fn wait_until<R: Outcome<Value = bool>>(self, condition: impl Code<C, R>) -> Self {
        let condition = Erased::value(condition);
        self.step(|writer| StmtKind::WaitUntil(writer.call(condition)))
    }

    /// Waits for an event. [`receive`](Self::receive) gets its payload.
    #[track_caller]
    pub fn wait_for(self, event: impl Name) -> Self {
        let event = own_name(event);
        self.step(|writer| StmtKind::WaitFor { pattern: writer.pattern(event), guard: None })
    }

    /// Waits for an event that a closure accepts. That can read its [`payload`](Cx::payload).
    #[track_caller]
    pub fn wait_for_if<R: Outcome<Value = bool>>(
        self,
        event: impl Name,
        guard: impl Code<C, R>,
    ) -> Self {
        let (event, guard) = (own_name(event), Erased::value(guard));
        self.step(|writer| StmtKind::WaitFor {
            pattern: writer.pattern(event),
            guard: Some(writer.call(guard)),
        })
    }

    /// Runs a closure in each tick, and never ends. It is for a branch of [`all`](Self::all) or
    /// [`race`](Self::race), or for the end of a label.
    #[track_caller]
    pub fn every_tick<R: Outcome>(self, code: impl Code<C, R>) -> Self {
        let code = Erased::statement(code);
        self.step(|writer| StmtKind::EveryTick(vec![writer.run(code)]))
    }

    /// Awaits a host action. The closure is called at once, and then in each tick for as long as it
    /// answers [`Progress::Running`](crate::Progress::Running). Traces and saves show its name.
    #[track_caller]
    pub fn action<R: Outcome>(self, name: impl Name, action: impl Code<C, R>) -> Self {
        let (name, action) = (own_name(name), Erased::value(action));
        self.step(|writer| {
            let callee = writer.declare(name, ExternKind::Action, action);
            StmtKind::Expr(writer.expr(ExprKind::Await(callee, Vec::new())))
        })
    }

    /// Runs if the [`action`](Self::action) just before it is cancelled before it ends.
    #[track_caller]
    pub fn on_cancel<R: Outcome>(self, cancel: impl Code<C, R>) -> Self {
        let cancel = Erased::statement(cancel).closure;
        self.add(|writer, block| {
            let action = block.last().and_then(|last| match &last.kind {
                StmtKind::Expr(Expr {
                    kind: ExprKind::Await(Callee::Closure(index), _), ..
                }) => writer.library.anonymous.get_mut(index),
                _ => None,
            });
            match action {
                Some(action) => action.cancel = Some(cancel),
                None => writer.misplaced("on_cancel", "`.action`"),
            }
        })
    }

    /// Awaits an `extern action` of the [library](crate::Library::machine).
    #[track_caller]
    pub fn await_extern(self, name: impl Name, arguments: impl IntoValues) -> Self {
        self.named(ExprKind::Await, name, arguments)
    }

    /// Runs a closure with what the step before it gave: the payload of an event that is
    /// [declared](crate::MachineBuilder::event), or the result of an action or a call. After a
    /// cancelled wait, that is its type's zero.
    #[track_caller]
    pub fn receive<A: FromValues, R: Outcome>(
        self,
        code: impl Fn(&mut C::Data<'_, '_>, &mut Cx<'_>, A) -> R + Send + Sync + 'static,
    ) -> Self {
        let code = Erased::<C>::receiver(code);
        self.add(|writer, block| {
            let fields = 1..=code.signature.parameters.map_or(1, <[_]>::len);
            let mut names: Vec<_> = fields.map(|at| writer.name(format!("value {at}"))).collect();
            let Some(giver) = block.pop().and_then(|last| bind(last, &mut names)) else {
                return writer.misplaced("receive", "a step that gives a value");
            };
            let arguments = names.into_iter().map(|name| writer.expr(ExprKind::Name(name)));
            let call = writer.call_with(code, arguments.collect());
            // As one statement, the two are also one branch of an `all`.
            let both = vec![giver, writer.stmt(StmtKind::Expr(call))];
            block.push(writer.stmt(StmtKind::Block(both)));
        })
    }
}

/// Has a statement declare locals for what it gives, and leaves in `names` those that it does.
fn bind(stmt: Stmt, names: &mut Vec<chart::Name>) -> Option<Stmt> {
    let kind = match stmt.kind {
        StmtKind::WaitFor { pattern, guard } => StmtKind::WaitFor {
            pattern: chart::Pattern { bindings: names.clone(), ..pattern },
            guard,
        },
        StmtKind::Expr(
            value @ Expr { kind: ExprKind::Await(..) | ExprKind::Call(Callee::Named(_), _), .. },
        ) => {
            names.truncate(1);
            match names.first() {
                Some(name) => StmtKind::Let { name: name.clone(), ty: None, value },
                None => StmtKind::Expr(value),
            }
        }
        _ => return None,
    };
    Some(Stmt { kind, ..stmt })
}

/// Changes of state, and mail. A closure can do the same through its [`Cx`], but the names in these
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
