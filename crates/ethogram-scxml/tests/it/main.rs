//! The importer, from SCXML text through to the trace of a run.

mod algorithm;
mod expressions;
mod refusals;
mod rig;
mod translation;
