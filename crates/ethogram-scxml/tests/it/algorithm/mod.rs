//! Generated documents run as the W3C algorithm says that they should.

mod chart;
mod generate;
mod reference;

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::rig;

#[test]
fn generated_documents_give_the_trace_of_the_reference_interpreter() {
    let cases = std::env::var("PROPTEST_CASES").map_or(200, |cases| cases.parse().unwrap());
    let config =
        Config { cases, failure_persistence: None, max_shrink_iters: 1_500, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let compared = Cell::new(0);
    let outcome = runner.run(&vec(any::<u8>(), 1_500), |choices| {
        let (chart, events) = generate::case(&choices);
        // A chart that never settles has no trace.
        let Some(expected) = reference::trace(&chart, &events) else { return Ok(()) };
        let document = chart.xml();
        prop_assert_eq!(rig::trace(&document, &events), expected, "{:?}\n{}", events, document);
        compared.set(compared.get() + 1);
        Ok(())
    });
    if let Err(proptest::test_runner::TestError::Fail(reason, _)) = &outcome {
        panic!("{reason}");
    }
    assert!(compared.get() > cases * 8 / 10, "only {} of {cases} settled", compared.get());
}
