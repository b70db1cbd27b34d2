//! Tests of the library through its public API.
#![cfg(feature = "lang")]

mod builder;
mod examples;
mod generate;
mod properties;
mod rig;
mod rules;
mod saving;
mod systems;
mod test_blocks;
