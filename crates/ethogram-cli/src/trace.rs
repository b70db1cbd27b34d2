//! What the two forms of output, for people and for programs, have in common.

use std::io;

use ethogram::{Cx, Record, Value, World};

/// Where a run's trace goes. A quiet run has none.
pub type Output = Option<Box<dyn Trace>>;
pub type Host = ethogram_stage::Host<Output>;

/// Is told of all that happens in a run. An observer cannot fail, so a failure to write is kept
/// until the tick closes.
pub trait Trace {
    fn begin_tick(&mut self, tick: u64);

    fn record(&mut self, record: &Record<'_>);

    fn call(&mut self, call: &Call<'_, '_>);

    fn close_tick(&mut self, world: &World<Host>) -> io::Result<()>;

    fn flush(&mut self) -> io::Result<()>;
}

/// A call of an extern function that nothing binds.
pub struct Call<'a, 'c> {
    pub cx: &'a Cx<'c>,
    pub function: &'a str,
    pub arguments: &'a [Value],
    pub result: &'a Value,
}
