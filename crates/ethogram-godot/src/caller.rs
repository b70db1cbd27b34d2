//! The `Cx` of the extern that is running. A script cannot be lent a reference, so it waits here.

use ethogram::{Agent, Cx};
use scoped_tls_hkt::{ReborrowMut, scoped_thread_local};

struct Caller<'a>(&'a mut dyn Lend);

/// Hides the lifetime of a `Cx`, which cannot be shortened.
trait Lend {
    fn lend(&mut self, work: &mut dyn FnMut(&mut Cx));
}

impl Lend for Cx<'_> {
    fn lend(&mut self, work: &mut dyn FnMut(&mut Cx)) {
        work(self);
    }
}

impl<'short> ReborrowMut<'short> for Caller<'_> {
    type Result = Caller<'short>;

    fn reborrow_mut(&'short mut self) -> Self::Result {
        Caller(self.0)
    }
}

scoped_thread_local!(static mut CALLER: for<'a> Caller<'a>);

/// Runs a script, during which [`with`] finds `cx`.
pub fn lend<T>(cx: &mut Cx, script: impl FnOnce() -> T) -> T {
    CALLER.set(Caller(cx), script)
}

/// Gives nothing unless an extern of this agent is running.
pub fn with<T>(agent: Agent, work: impl FnOnce(&mut Cx) -> T) -> Option<T> {
    let (mut work, mut result) = (Some(work), None);
    if CALLER.is_set() {
        CALLER.with(|caller| {
            caller
                .0
                .lend(&mut |cx| result = work.take_if(|_| cx.agent() == agent).map(|it| it(cx)));
        });
    }
    result
}
