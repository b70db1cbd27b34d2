//! The steps of a label that hold others in sequence: conditions, loops and holds.

use std::sync::Arc;

use super::Steps;
use super::code::{Code, Erased};
use super::writer::{Writer, own_name};
use crate::chart::{Block, Expr, ExprKind, StmtKind};
use crate::host::{Context, Outcome};
use crate::name::Name;
use crate::value::{IntoValue, Value};

/// Conditions and loops.
impl<C: Context + ?Sized> Steps<C> {
    /// Several steps as one, such as one branch of an [`all`](Self::all). It also splices in steps
    /// from a function of your own: `.block(wind_up)`.
    #[track_caller]
    pub fn block(self, steps: impl FnOnce(Self) -> Self) -> Self {
        let steps = Self::record(steps);
        self.step(|writer| StmtKind::Block(writer.collect(steps)))
    }

    /// While these steps run, nothing but they and `urgent` transitions may leave or pause the
    /// state.
    #[track_caller]
    pub fn hold(self, steps: impl FnOnce(Self) -> Self) -> Self {
        let steps = Self::record(steps);
        self.step(|writer| StmtKind::Hold(writer.collect(steps)))
    }

    /// Runs steps if a condition is true.
    #[track_caller]
    pub fn if_then<R: Outcome<Value = bool>>(
        self,
        condition: impl Code<C, R>,
        steps: impl FnOnce(Self) -> Self,
    ) -> Self {
        let (condition, steps) = (Erased::value(condition), Self::record(steps));
        self.step(|writer| {
            let arms = vec![(writer.call(condition), writer.collect(steps))];
            StmtKind::Expr(writer.expr(ExprKind::If { arms, otherwise: None }))
        })
    }

    /// Gives the [`if_then`](Self::if_then) before it another condition to try.
    #[track_caller]
    pub fn else_if<R: Outcome<Value = bool>>(
        self,
        condition: impl Code<C, R>,
        steps: impl FnOnce(Self) -> Self,
    ) -> Self {
        let (condition, steps) = (Erased::value(condition), Self::record(steps));
        self.amend_if("else_if", |writer, arms, _| {
            arms.push((writer.call(condition), writer.collect(steps)));
        })
    }

    /// Gives the [`if_then`](Self::if_then) before it steps for when no condition is true.
    #[track_caller]
    pub fn otherwise(self, steps: impl FnOnce(Self) -> Self) -> Self {
        let steps = Self::record(steps);
        self.amend_if("otherwise", |writer, _, otherwise| *otherwise = Some(writer.collect(steps)))
    }

    #[track_caller]
    fn amend_if(
        self,
        method: &'static str,
        amend: impl FnOnce(&mut Writer<C>, &mut Vec<(Expr, Block)>, &mut Option<Block>) + Send + 'static,
    ) -> Self {
        self.add(move |writer, block| match block.last_mut().map(|last| &mut last.kind) {
            Some(StmtKind::Expr(Expr { kind: ExprKind::If { arms, otherwise }, .. }))
                if otherwise.is_none() =>
            {
                amend(writer, arms, otherwise);
            }
            _ => writer.misplaced(method, "`.if_then` or `.else_if`"),
        })
    }

    /// Repeats steps until a [`break_loop`](Self::break_loop), or until the state is left.
    #[track_caller]
    pub fn forever(self, steps: impl FnOnce(Self) -> Self) -> Self {
        let steps = Self::record(steps);
        self.step(|writer| StmtKind::Loop(writer.collect(steps)))
    }

    /// Repeats steps for as long as a condition is true before them.
    #[track_caller]
    pub fn repeat_while<R: Outcome<Value = bool>>(
        self,
        condition: impl Code<C, R>,
        steps: impl FnOnce(Self) -> Self,
    ) -> Self {
        let (condition, steps) = (Erased::value(condition), Self::record(steps));
        self.step(|writer| StmtKind::While(writer.call(condition), writer.collect(steps)))
    }

    /// Runs steps a number of times.
    #[track_caller]
    pub fn repeat(self, times: u32, steps: impl FnOnce(Self) -> Self) -> Self {
        let (times, steps) = (times.into_value(), Self::record(steps));
        self.step(|writer| StmtKind::Repeat(writer.literal(times), writer.collect(steps)))
    }

    /// The same, with a whole number that a closure gives when the loop starts.
    #[track_caller]
    pub fn repeat_with<R: Outcome>(
        self,
        times: impl Code<C, R>,
        steps: impl FnOnce(Self) -> Self,
    ) -> Self {
        let (times, steps) = (Erased::value(times), Self::record(steps));
        self.step(|writer| StmtKind::Repeat(writer.call(times), writer.collect(steps)))
    }

    /// Runs steps once for each item, which it first writes to a [variable](crate::Builder::var).
    /// A state's data is named like `Patrol.post`.
    #[track_caller]
    pub fn for_each(
        self,
        variable: impl Name,
        items: impl IntoIterator<Item: IntoValue>,
        steps: impl FnOnce(Self) -> Self,
    ) -> Self {
        let items: Vec<_> = items.into_iter().map(IntoValue::into_value).collect();
        if items.is_empty() {
            // Nothing tells the type of the items, but the steps must still be checked.
            return self.repeat(0, steps);
        }
        let items = move |writer: &mut Writer<C>| writer.literal(Value::List(items.into()));
        self.walk(own_name(variable), items, steps)
    }

    /// The same, with a `Vec` that a closure gives when the loop starts.
    #[track_caller]
    pub fn for_each_with<R: Outcome>(
        self,
        variable: impl Name,
        items: impl Code<C, R>,
        steps: impl FnOnce(Self) -> Self,
    ) -> Self {
        let items = Erased::value(items);
        self.walk(own_name(variable), |writer| writer.call(items), steps)
    }

    #[track_caller]
    fn walk(
        self,
        variable: Arc<str>,
        items: impl FnOnce(&mut Writer<C>) -> Expr + Send + 'static,
        steps: impl FnOnce(Self) -> Self,
    ) -> Self {
        let steps = Self::record(steps);
        self.step(move |writer| {
            let (name, items) = (writer.name(format!("next {variable}")), items(writer));
            let read = |name| writer.expr(ExprKind::Name(name));
            let place = match variable.rsplit_once('.') {
                Some((state, data)) => writer
                    .expr(ExprKind::Member(Box::new(read(writer.name(state))), writer.name(data))),
                None => read(writer.name(variable)),
            };
            let value = read(name.clone());
            let mut body = vec![writer.stmt(StmtKind::Assign { place, operator: None, value })];
            writer.play(steps, &mut body);
            StmtKind::For { names: vec![name], items, body }
        })
    }

    /// Leaves the innermost loop.
    #[track_caller]
    pub fn break_loop(self) -> Self {
        self.step(|_| StmtKind::Break)
    }

    /// Starts the next round of the innermost loop.
    #[track_caller]
    pub fn continue_loop(self) -> Self {
        self.step(|_| StmtKind::Continue)
    }

    /// Ends the label or [sequence](crate::MachineBuilder::sequence), as `return` does.
    #[track_caller]
    pub fn end(self) -> Self {
        self.step(|_| StmtKind::Return(None))
    }
}
