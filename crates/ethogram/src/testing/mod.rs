//! Runs the `test` blocks of a library.
//!
//! A test is compiled and run like any other code, so that its loops, functions and operators are
//! the engine's own. It becomes the `enter` hook of a machine of its own, the driver, which lives in
//! a world of its own. All that it says about other agents becomes a call to its host. That host is
//! the bench, which owns the world under test and plays the game's part in it.

mod bench;
mod driver;
mod failure;
mod operations;
mod probe;
mod rewrite;
mod stand_in;

use std::fmt;

use self::bench::Bench;
pub use self::failure::TestFailure;
use self::stand_in::StandIn;
use crate::error::Error;
use crate::host::Context;
use crate::library::{Library, Machine, Machines};
use crate::runtime::World;
use crate::source::Place;

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/testing.md")]
struct Manual;

/// A `test` block, ready to run. [`Library::tests`] gives them.
#[derive(Clone)]
pub struct Test {
    driver: Machine<Bench>,
    subjects: Machines<StandIn>,
}

impl<C: Context + ?Sized> Library<C> {
    /// The `test` blocks of all its files, in source order. They use none of its closures: a
    /// function answers what `given` says, and an action is pending until `finish`.
    ///
    /// ```
    /// # use ethogram::Library;
    /// let source = r#"
    ///     machine Lamp {
    ///         state On { after 2s -> Off }
    ///         state Off { }
    ///     }
    ///     test "it goes out" {
    ///         let lamp = spawn Lamp()
    ///         advance 2s
    ///         expect lamp in Off
    ///     }"#;
    /// for test in Library::<()>::parse("lamp.fsm", source)?.tests()? {
    ///     test.run(0)?;
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn tests(&self) -> Result<Vec<Test>, Error> {
        if self.chart.tests.is_empty() {
            return Ok(Vec::new());
        }
        let subjects = stand_in::link(&self.chart)?;
        let drivers = driver::link(&self.chart)?;
        Ok(drivers.iter().map(|driver| Test { driver, subjects: subjects.clone() }).collect())
    }
}

impl Test {
    /// Its name.
    pub fn name(&self) -> &str {
        self.driver.name()
    }

    /// Where it is written.
    pub fn place(&self) -> Place<'_> {
        let span = self.driver.definition.typed().states[0].span;
        self.subjects.unit.module.sources.place(span)
    }

    /// Runs it in a new world with this seed, until it ends or first fails.
    pub fn run(&self, seed: u64) -> Result<(), TestFailure> {
        let mut bench = Bench::new(self.subjects.clone(), seed);
        let mut world = World::<Bench>::new(seed);
        let driver = world.spawn(&self.driver, &mut bench).expect("a driver has no parameters");
        let Some(fault) = world.agent(driver).ok().and_then(|driver| driver.fault()) else {
            return Ok(());
        };
        let problem = bench.verdict(fault);
        Err(TestFailure::new(self.name(), problem, &bench))
    }
}

impl fmt::Debug for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Test").field(&self.name()).finish()
    }
}
