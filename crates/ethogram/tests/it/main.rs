//! Tests of the library through its public API.
#![cfg(feature = "lang")]

mod examples;
mod generate;
mod properties;
mod rig;
mod rules;
mod test_blocks;
