//! Tests of the library through its public API.
#![cfg(feature = "lang")]

mod rig;
mod test_blocks;
mod transitions;
