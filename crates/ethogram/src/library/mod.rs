//! From definitions to machines that can run: loading, binding externs, and linking.

mod declared;
mod explain;
mod externs;
mod link;
#[cfg(feature = "lang")]
mod load;
mod machine;
#[cfg(feature = "debug")]
mod relink;
mod signatures;
mod spawn;
#[cfg(feature = "lang")]
mod typed_in;

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

pub use externs::Extern;
pub(crate) use link::build;
pub use machine::{Machine, Machines};
#[cfg(feature = "debug")]
pub(crate) use relink::NewTexts;
pub use spawn::Spawn;

use crate::chart::{self, Chart, ExternKind};
use crate::diagnostic::{Diagnostic, Problem};
use crate::host::{Closure, Context, Kept, Lifecycle, Outcome, Signature, wrap};
use crate::program::Unit;
use crate::value::{FromValues, composed};
use crate::world::Cx;

/// Definitions of machines, and the host's closures for the externs that they declare.
///
/// `C` is the [`Context`] that the closures are given.
#[must_use = "a library does nothing until it is linked"]
pub struct Library<C: Context + ?Sized = ()> {
    pub(crate) chart: Chart,
    /// The events that builders name. Those that nothing declares have no payload.
    pub(crate) implied_events: Vec<chart::Name>,
    /// What was found wrong while the chart was added to.
    pub(crate) problems: Vec<Problem>,
    /// The chart, compiled, unless something has been added to it since.
    pub(crate) unit: Option<Arc<Unit>>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// Closures for declared externs, by name.
    pub(crate) named: HashMap<String, Named<C>>,
    pub(crate) cancels: HashMap<String, Closure<C>>,
    /// Closures that were given to the builder, by the index of their extern.
    pub(crate) anonymous: HashMap<u32, Anonymous<C>>,
    /// For every machine, and for single ones by their index.
    pub(crate) lifecycle: Lifecycle<C>,
    pub(crate) lifecycles: HashMap<u32, Lifecycle<C>>,
}

pub(crate) struct Named<C: Context + ?Sized> {
    kind: ExternKind,
    signature: Signature,
    closure: Closure<C>,
}

pub(crate) struct Anonymous<C: Context + ?Sized> {
    pub closure: Closure<C>,
    pub cancel: Option<Closure<C>>,
}

impl<C: Context + ?Sized> Default for Library<C> {
    fn default() -> Self {
        Self {
            chart: Chart::default(),
            implied_events: Vec::new(),
            problems: Vec::new(),
            unit: None,
            warnings: Vec::new(),
            named: HashMap::new(),
            cancels: HashMap::new(),
            anonymous: HashMap::new(),
            lifecycle: Lifecycle::default(),
            lifecycles: HashMap::new(),
        }
    }
}

impl<C: Context + ?Sized> Clone for Named<C> {
    fn clone(&self) -> Self {
        Self { closure: self.closure.clone(), kind: self.kind, signature: self.signature.clone() }
    }
}

impl<C: Context + ?Sized> Clone for Anonymous<C> {
    fn clone(&self) -> Self {
        Self { closure: self.closure.clone(), cancel: self.cancel.clone() }
    }
}

impl<C: Context + ?Sized> Clone for Library<C> {
    fn clone(&self) -> Self {
        Self {
            chart: self.chart.clone(),
            implied_events: self.implied_events.clone(),
            problems: self.problems.clone(),
            unit: self.unit.clone(),
            warnings: self.warnings.clone(),
            named: self.named.clone(),
            cancels: self.cancels.clone(),
            anonymous: self.anonymous.clone(),
            lifecycle: self.lifecycle.clone(),
            lifecycles: self.lifecycles.clone(),
        }
    }
}

impl<C: Context + ?Sized> fmt::Debug for Library<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let machines = Vec::from_iter(self.chart.machines.iter().map(|it| &it.root.name.text));
        f.debug_struct("Library").field("machines", &machines).finish_non_exhaustive()
    }
}

impl<C: Context + ?Sized> Library<C> {
    /// A library with no machines.
    pub fn new() -> Self {
        Self::default()
    }

    /// What is probably a mistake in the text that was loaded.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    fn bind<A: FromValues, R: Outcome>(
        mut self,
        kind: ExternKind,
        name: &str,
        closure: impl Fn(&mut C::Data<'_, '_>, &mut Cx<'_>, A) -> R + Send + Sync + 'static,
    ) -> Self {
        let (signature, closure) = (Signature::of::<A, R>(), wrap::<C, A, R>(closure));
        self.named.insert(composed(name).into(), Named { kind, signature, closure });
        self
    }

    /// Binds an `extern fn`. The closure's last parameter is its arguments: `()`, one value or a
    /// tuple. To bind a name that nothing declares does no harm.
    pub fn function<A: FromValues, R: Outcome>(
        self,
        name: &str,
        function: impl Fn(&mut C::Data<'_, '_>, &mut Cx<'_>, A) -> R + Send + Sync + 'static,
    ) -> Self {
        self.bind(ExternKind::Function, name, function)
    }

    /// Binds an `extern action`. The closure is called when a label awaits it, and then once in
    /// each tick for as long as it answers [`Progress::Running`](crate::Progress::Running).
    pub fn action<A: FromValues, R: Outcome>(
        self,
        name: &str,
        action: impl Fn(&mut C::Data<'_, '_>, &mut Cx<'_>, A) -> R + Send + Sync + 'static,
    ) -> Self {
        self.bind(ExternKind::Action, name, action)
    }

    /// Is called once for each start of the named action that is cancelled before it ends.
    pub fn on_cancel<R: Outcome<Value = ()>>(
        mut self,
        action: &str,
        cancel: impl Fn(&mut C::Data<'_, '_>, &mut Cx<'_>) -> R + Send + Sync + 'static,
    ) -> Self {
        self.cancels.insert(
            composed(action).into(),
            wrap::<C, (), R>(move |data, cx, ()| cancel(data, cx)),
        );
        self
    }

    /// Is called for each new agent, after its variables are set and before its first `enter`.
    pub fn on_spawn<R: Outcome<Value = ()>>(
        mut self,
        hook: impl Fn(&mut C::Data<'_, '_>, &mut Cx<'_>) -> R + Send + Sync + 'static,
    ) -> Self {
        self.lifecycle.spawned = Some(wrap::<C, (), R>(move |data, cx, ()| hook(data, cx)));
        self
    }

    /// Is called for each agent that despawns, after its last `exit`.
    pub fn on_despawn<R: Outcome<Value = ()>>(
        mut self,
        hook: impl Fn(&mut C::Data<'_, '_>, &mut Cx<'_>) -> R + Send + Sync + 'static,
    ) -> Self {
        self.lifecycle.despawned = Some(wrap::<C, (), R>(move |data, cx, ()| hook(data, cx)));
        self
    }

    /// Is asked at the start of each agent's turn, in every tick. One for which it is false is
    /// despawned.
    pub fn valid_while<R: Outcome<Value = bool>>(
        mut self,
        is_valid: impl Fn(&mut C::Data<'_, '_>, &mut Cx<'_>) -> R + Send + Sync + 'static,
    ) -> Self {
        self.lifecycle.is_valid = Some(wrap::<C, (), R>(move |data, cx, ()| is_valid(data, cx)));
        self
    }
}

impl<T: Send + Sync + 'static> Library<Kept<T>> {
    /// Makes the context of an agent that is spawned without one, as by a script's `spawn`.
    pub fn new_context(mut self, new: impl Fn() -> T + Send + Sync + 'static) -> Self {
        self.lifecycle.new_context = Some(Arc::new(new));
        self
    }
}
