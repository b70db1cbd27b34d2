//! Tests of the library through its public API.
#![cfg(feature = "lang")]

mod batches;
mod builder;
#[cfg(feature = "debug")]
mod debug;
mod examples;
mod generate;
mod layers;
mod memory;
mod properties;
mod reuse;
mod rig;
mod rollback;
mod rules;
mod saving;
mod systems;
mod test_blocks;
