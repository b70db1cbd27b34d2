//! The callbacks that are running on this thread, innermost first.
//!
//! While one runs, its world is borrowed, and its [`Cx`] is the only way in. A Lua function cannot
//! be lent a reference without a new userdata for each call, so the reference waits here instead.

use ethogram::Cx;
use scoped_tls_hkt::{ReborrowMut, scoped_thread_local};

/// Tells apart the worlds that are alive.
pub type WorldId = usize;

trait Frames {
    fn visit(&mut self, world: WorldId, work: &mut dyn FnMut(&mut Cx<'_>));
}

struct Frame<'a, 'cx, 'outer> {
    world: WorldId,
    cx: &'a mut Cx<'cx>,
    /// A callback of one world may run another.
    outer: Option<&'outer mut dyn Frames>,
}

impl Frames for Frame<'_, '_, '_> {
    fn visit(&mut self, world: WorldId, work: &mut dyn FnMut(&mut Cx<'_>)) {
        match &mut self.outer {
            _ if self.world == world => work(self.cx),
            Some(outer) => outer.visit(world, work),
            None => {}
        }
    }
}

struct Innermost<'a>(&'a mut dyn Frames);

impl<'short> ReborrowMut<'short> for Innermost<'_> {
    type Result = Innermost<'short>;

    fn reborrow_mut(&'short mut self) -> Self::Result {
        Innermost(self.0)
    }
}

scoped_thread_local!(static mut RUNNING: for<'a> Innermost<'a>);

/// Runs a callback, during which [`with`] finds `cx`.
pub fn lend<R>(world: WorldId, cx: &mut Cx<'_>, callback: impl FnOnce() -> R) -> R {
    if RUNNING.is_set() {
        RUNNING.with(|outer| {
            RUNNING.set(Innermost(&mut Frame { world, cx, outer: Some(outer.0) }), callback)
        })
    } else {
        RUNNING.set(Innermost(&mut Frame { world, cx, outer: None }), callback)
    }
}

/// Gives nothing unless a callback of that world is running.
pub fn with<R>(world: WorldId, work: impl FnOnce(&mut Cx<'_>) -> R) -> Option<R> {
    let (mut work, mut result) = (Some(work), None);
    if RUNNING.is_set() {
        RUNNING.with(|it| it.0.visit(world, &mut |cx| result = work.take().map(|work| work(cx))));
    }
    result
}
