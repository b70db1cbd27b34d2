//! Closures, as externs that no name can reach.

use std::sync::Arc;

use super::writer::{UNFIT_TYPE, Writer};
use crate::chart::{self, Callee, Expr, ExprKind, ExternKind, Stmt, StmtKind, TimeUnit};
use crate::host::{Closure, Context, Outcome, Signature, erase, wrap, wrap_statement};
use crate::library::Anonymous;
use crate::time::Time;
use crate::value::{BinaryOp, FromValues, Shape, Type, Word};
use crate::world::{Cx, Reply};

/// A closure that a builder takes: `|data, cx| ..`.
///
/// `data` is the machine's [`Context`], and [`cx`](Cx) is the agent. Every agent shares the one
/// closure, so what changes belongs in the context or in a variable. Where `R` is an [`Outcome`],
/// an `Err` faults the agent.
pub trait Code<C: Context + ?Sized, R>:
    Fn(&mut C::Data<'_, '_>, &mut Cx<'_>) -> R + Send + Sync + 'static
{
}

impl<C: Context + ?Sized, R, F> Code<C, R> for F where
    F: Fn(&mut C::Data<'_, '_>, &mut Cx<'_>) -> R + Send + Sync + 'static
{
}

/// A closure that is yet to become an extern.
pub(super) struct Erased<C: Context + ?Sized> {
    pub closure: Closure<C>,
    pub signature: Signature,
}

impl<C: Context + ?Sized> Erased<C> {
    /// One that is run for its result.
    pub fn value<R: Outcome>(code: impl Code<C, R>) -> Self {
        let closure = wrap::<C, (), R>(move |data, cx, ()| code(data, cx));
        Self { closure, signature: Signature::of::<(), R>() }
    }

    /// One that is run for its effects. Its result is dropped, so it may end in `cx.goto(..)`.
    pub fn statement<R: Outcome>(code: impl Code<C, R>) -> Self {
        Self::receiver::<(), R>(move |data, cx, ()| code(data, cx))
    }

    /// The same, with arguments.
    pub fn receiver<A: FromValues, R: Outcome>(
        code: impl Fn(&mut C::Data<'_, '_>, &mut Cx<'_>, A) -> R + Send + Sync + 'static,
    ) -> Self {
        let signature =
            Signature { result: Shape::Plain(Type::Nothing), ..Signature::of::<A, R>() };
        Self { closure: wrap_statement::<C, A, R>(code), signature }
    }
}

/// A time that is given, or that a closure will give.
pub(super) enum Delay<C: Context + ?Sized> {
    Fixed(Word, TimeUnit),
    Computed(Erased<C>, TimeUnit),
}

impl<C: Context + ?Sized> Delay<C> {
    pub fn fixed<T: Time>(time: T) -> Self {
        Self::Fixed(time.amount(), T::UNIT)
    }

    pub fn computed<T: Time>(code: impl Code<C, T>) -> Self {
        let result = match T::UNIT {
            TimeUnit::Duration => Shape::Plain(Type::Duration),
            TimeUnit::Ticks => Shape::Plain(Type::Int),
        };
        let signature = Signature { result, ..Signature::of::<(), ()>() };
        let closure = erase::<C>(move |data, cx| Reply::Done(code(data, cx).amount()));
        Self::Computed(Erased { closure, signature }, T::UNIT)
    }
}

impl<C: Context + ?Sized> Writer<C> {
    /// A save finds its place in a label by names, so `name` must not depend on where the closure
    /// was written, nor on how many came before it.
    pub fn declare(&mut self, name: Arc<str>, kind: ExternKind, code: Erased<C>) -> Callee {
        let Signature { parameters, result, takes_time } = code.signature;
        if takes_time && kind == ExternKind::Function {
            let message = "this closure returns a `Progress`, which only an action may";
            self.error(UNFIT_TYPE, message, "give it to `.action` in a label");
        }
        let declared = chart::Extern {
            name: self.name(name),
            was: Vec::new(),
            kind,
            closure: true,
            parameters: self.fields(parameters.as_deref()),
            result: (result != Shape::Plain(Type::Nothing)).then(|| self.ty(&result)),
        };
        let index = self.library.chart.externs.len() as u32;
        self.library.chart.externs.push(declared);
        self.library.anonymous.insert(index, Anonymous { closure: code.closure, cancel: None });
        Callee::Closure(index)
    }

    pub fn call_with(&mut self, code: Erased<C>, arguments: Vec<Expr>) -> Expr {
        let callee = self.declare("closure".into(), ExternKind::Function, code);
        self.expr(ExprKind::Call(callee, arguments))
    }

    pub fn call(&mut self, code: Erased<C>) -> Expr {
        self.call_with(code, Vec::new())
    }

    pub fn run(&mut self, code: Erased<C>) -> Stmt {
        let call = self.call(code);
        self.stmt(StmtKind::Expr(call))
    }

    pub fn time(&mut self, delay: Delay<C>) -> chart::Time {
        let (amount, unit) = match delay {
            Delay::Fixed(amount, unit) => (self.expr(ExprKind::Literal(amount)), unit),
            Delay::Computed(code, unit) => (self.call(code), unit),
        };
        chart::Time { amount, unit }
    }

    /// Makes `guard` also need a closure's consent.
    pub fn narrow(&mut self, guard: &mut Option<Expr>, code: Erased<C>) {
        let (and, call) = (BinaryOp::And, self.call(code));
        *guard = Some(match guard.take() {
            None => call,
            Some(Expr { kind: ExprKind::Chain(first, mut rest), span }) => {
                rest.push((and, call));
                Expr { kind: ExprKind::Chain(first, rest), span }
            }
            Some(first) => self.expr(ExprKind::Chain(Box::new(first), vec![(and, call)])),
        });
    }
}
