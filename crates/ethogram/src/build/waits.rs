//! The steps of a label that wait, and the one that receives what a wait gave.

use super::Steps;
use super::code::{Code, Delay, Erased};
use super::writer::own_name;
use crate::chart::{self, Callee, Expr, ExprKind, ExternKind, Stmt, StmtKind};
use crate::host::{Context, Outcome};
use crate::name::Name;
use crate::time::Time;
use crate::value::{FromValues, IntoValues};
use crate::world::Cx;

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
            let fields = 1..=code.signature.parameters.as_ref().map_or(1, Vec::len);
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
