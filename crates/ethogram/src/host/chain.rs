//! The hooks and guards of a turn, where all of them are closures, joined into one.
//!
//! Each link is compiled together with its own closure and jumps straight to the next. So once the
//! processor has found the chain for an agent's state, it can foresee every other jump of the turn.

use std::sync::Arc;

use super::closures::Callable;
use super::{Closure, Context};
use crate::program::{Poll, PollItem, Program};
use crate::world::Cx;

pub(crate) type Chain<C> = Box<dyn Links<C>>;

/// For each state of a machine. It is empty if the machine has none.
pub(crate) type Chains<C> = Box<[Option<Chain<C>>]>;

pub(crate) trait Links<C: Context + ?Sized>: Send + Sync {
    /// Stops at the first item that something comes of, and gives it with what its closure said.
    fn run<'a>(
        &'a self,
        data: &mut C::Data<'_, '_>,
        cx: &mut Cx<'_>,
    ) -> Option<(&'a PollItem, bool)>;
}

pub(super) struct Link<C: Context + ?Sized, F> {
    pub closure: Arc<F>,
    pub item: PollItem,
    pub rest: Option<Chain<C>>,
}

impl<C: Context + ?Sized, F: Callable<C>> Links<C> for Link<C, F> {
    fn run<'a>(
        &'a self,
        data: &mut C::Data<'_, '_>,
        cx: &mut Cx<'_>,
    ) -> Option<(&'a PollItem, bool)> {
        match cx.poll_item(&self.item, |cx| self.closure.call(data, cx)) {
            Some(holds) => Some((&self.item, holds)),
            None => self.rest.as_ref()?.run(data, cx),
        }
    }
}

pub(crate) fn chains<C: Context + ?Sized>(
    program: &Program,
    externs: &[Option<Closure<C>>],
) -> Chains<C> {
    let chain = |poll: &Poll| {
        poll.items.iter().rev().try_fold(None, |rest, item| {
            let closure = externs[item.closure? as usize].clone()?;
            Some(Some(closure.before(*item, rest)))
        })?
    };
    let states = program.states.iter().filter(|_| program.has.chains);
    states.map(|state| chain(state.poll.as_ref()?)).collect()
}
