//! The host's closures, with their own types erased.

use std::sync::Arc;

use super::chain::{Chain, Chains, Link};
use super::{Context, Outcome};
use crate::program::PollItem;
use crate::value::{FromValues, Shape, Word};
use crate::world::{Callback, Cx, Reply};

pub(crate) type Closure<C> = Arc<dyn Callable<C>>;

pub(crate) trait Callable<C: Context + ?Sized>: Send + Sync {
    fn call(&self, data: &mut C::Data<'_, '_>, cx: &mut Cx<'_>) -> Reply;

    /// The same, with the reply left in `cx`.
    fn answer(&self, data: &mut C::Data<'_, '_>, cx: &mut Cx<'_>) {
        let reply = self.call(data, cx);
        cx.set_reply(reply);
    }

    /// Does `item` with this closure, and goes on with `rest`.
    fn before(self: Arc<Self>, item: PollItem, rest: Option<Chain<C>>) -> Chain<C>;
}

impl<C: Context + ?Sized, F> Callable<C> for F
where
    F: Fn(&mut C::Data<'_, '_>, &mut Cx<'_>) -> Reply + Send + Sync + 'static,
{
    #[inline(always)]
    fn call(&self, data: &mut C::Data<'_, '_>, cx: &mut Cx<'_>) -> Reply {
        self(data, cx)
    }

    fn before(self: Arc<Self>, item: PollItem, rest: Option<Chain<C>>) -> Chain<C> {
        Box::new(Link { closure: self, item, rest })
    }
}

pub(crate) fn erase<C: Context + ?Sized>(
    closure: impl Fn(&mut C::Data<'_, '_>, &mut Cx<'_>) -> Reply + Send + Sync + 'static,
) -> Closure<C> {
    Arc::new(closure)
}

pub(crate) fn wrap<C: Context + ?Sized, A: FromValues, R: Outcome>(
    closure: impl Fn(&mut C::Data<'_, '_>, &mut Cx<'_>, A) -> R + Send + Sync + 'static,
) -> Closure<C> {
    erase::<C>(move |data, cx| match cx.arguments() {
        Some(arguments) => closure(data, cx, arguments).reply(cx),
        None => Reply::Done(Word::Nothing),
    })
}

/// The same for a closure whose result, unless it is an error, is of no use.
pub(crate) fn wrap_statement<C: Context + ?Sized, A: FromValues, R: Outcome>(
    closure: impl Fn(&mut C::Data<'_, '_>, &mut Cx<'_>, A) -> R + Send + Sync + 'static,
) -> Closure<C> {
    erase::<C>(move |data, cx| {
        if let Some(arguments) = cx.arguments() {
            closure(data, cx, arguments).reply(cx);
        }
        Reply::Done(Word::Nothing)
    })
}

/// What a closure's Rust types say of it.
#[derive(Clone, Debug)]
pub(crate) struct Signature {
    /// `None` if it takes any number.
    pub parameters: Option<Vec<Shape>>,
    pub result: Shape,
    pub takes_time: bool,
}

impl Signature {
    pub fn of<A: FromValues, R: Outcome>() -> Self {
        Self { parameters: A::shapes(), result: R::shape(), takes_time: R::TAKES_TIME }
    }
}

/// The closures that concern an agent as a whole.
pub(crate) struct Lifecycle<C: Context + ?Sized> {
    pub is_valid: Option<Closure<C>>,
    pub spawned: Option<Closure<C>>,
    pub despawned: Option<Closure<C>>,
    /// Makes a kept context for an agent that was spawned without one.
    pub new_context: Option<Arc<dyn Fn() -> C::Own + Send + Sync>>,
}

impl<C: Context + ?Sized> Default for Lifecycle<C> {
    fn default() -> Self {
        Self { is_valid: None, spawned: None, despawned: None, new_context: None }
    }
}

impl<C: Context + ?Sized> Clone for Lifecycle<C> {
    fn clone(&self) -> Self {
        self.or(self)
    }
}

impl<C: Context + ?Sized> Lifecycle<C> {
    /// These closures, and those of `fallback` where there are none.
    pub fn or(&self, fallback: &Self) -> Self {
        Self {
            is_valid: self.is_valid.clone().or_else(|| fallback.is_valid.clone()),
            spawned: self.spawned.clone().or_else(|| fallback.spawned.clone()),
            despawned: self.despawned.clone().or_else(|| fallback.despawned.clone()),
            new_context: self.new_context.clone().or_else(|| fallback.new_context.clone()),
        }
    }
}

/// All the closures of a linked library, by the indices that its programs use.
pub(crate) struct Closures<C: Context + ?Sized> {
    pub externs: Vec<Option<Closure<C>>>,
    pub cancels: Vec<Option<Closure<C>>>,
    pub machines: Vec<Lifecycle<C>>,
    pub chains: Vec<Chains<C>>,
}

impl<C: Context + ?Sized> Closures<C> {
    #[inline]
    pub fn get(&self, machine: u32, callback: Callback) -> Option<&Closure<C>> {
        match callback {
            Callback::Extern(index) => &self.externs[index as usize],
            Callback::Cancel(index) => &self.cancels[index as usize],
            Callback::IsValid => &self.machines[machine as usize].is_valid,
            Callback::Spawned => &self.machines[machine as usize].spawned,
            Callback::Despawned => &self.machines[machine as usize].despawned,
        }
        .as_ref()
    }
}
