//! Templates and inheritance.

mod expansion;
mod inheritance;
mod templates;

use crate::rig::{Rig, stocked};

/// An agent of the file's first machine, once the trace of its start has been checked.
#[track_caller]
fn started(file: &str, start: &str) -> Rig {
    let mut rig = Rig::linked(stocked(file));
    assert_eq!(rig.take(), start);
    rig
}
