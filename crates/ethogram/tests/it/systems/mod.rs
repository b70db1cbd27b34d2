//! The styles of state machine that people already know, fact by fact, from Rust.

mod permitted_transitions;
mod polled_predicates;
mod shared_definitions;
