//! The stage through its public API. Scene files are tested through the command.

mod senses;
