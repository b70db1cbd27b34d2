//! The hooks and guards of a turn, where all of them are closures, joined into one.
//!
//! Each link is compiled together with its own closure and jumps straight to the next. So once the
//! processor has found the routine for an agent's state, it can foresee every other jump of the turn.

use std::sync::Arc;

use super::closures::Callable;
use super::{Closure, Context};
use crate::program::{Duty, Program};
use crate::world::Cx;

pub(crate) type Routine<C> = Box<dyn Chain<C>>;

/// For each state of a machine. It is empty if the machine has none.
pub(crate) type Routines<C> = Box<[Option<Routine<C>>]>;

pub(crate) trait Chain<C: Context + ?Sized>: Send + Sync {
    /// Stops at the first duty that something comes of, and gives it with what its closure said.
    fn run<'a>(&'a self, data: &mut C::Data<'_, '_>, cx: &mut Cx<'a>) -> Option<(&'a Duty, bool)>;
}

pub(super) struct Link<C: Context + ?Sized, F> {
    pub closure: Arc<F>,
    pub duty: Duty,
    pub rest: Option<Routine<C>>,
}

impl<C: Context + ?Sized, F: Callable<C>> Chain<C> for Link<C, F> {
    fn run<'a>(&'a self, data: &mut C::Data<'_, '_>, cx: &mut Cx<'a>) -> Option<(&'a Duty, bool)> {
        match cx.do_duty(&self.duty, |cx| self.closure.call(data, cx)) {
            Some(holds) => Some((&self.duty, holds)),
            None => self.rest.as_ref()?.run(data, cx),
        }
    }
}

pub(crate) fn routines<C: Context + ?Sized>(
    program: &Program,
    externs: &[Option<Closure<C>>],
) -> Routines<C> {
    let chain = |duties: &[Duty]| {
        duties.iter().rev().try_fold(None, |rest, duty| {
            let closure = externs[duty.closure? as usize].clone()?;
            Some(Some(closure.before(*duty, rest)))
        })?
    };
    let states = program.states.iter().filter(|_| program.has.closure_routines);
    states.map(|state| chain(state.routine.as_deref()?)).collect()
}
