//! The importer, from SCXML text through to the trace of a run.

mod algorithm;
mod expressions;
mod mail;
mod refusals;
mod rig;
mod translation;
