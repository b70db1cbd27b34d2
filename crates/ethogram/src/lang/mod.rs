//! The `.fsm` language: text to chart, and text to tidy text.
//!
//! Text becomes tokens, then a tree that keeps every comment and space, then a chart. No stage
//! stops at a mistake, so that one pass reports them all.

mod brackets;
mod format;
pub(crate) mod kind;
mod lexer;
pub(crate) mod literal;
mod load;
pub(crate) mod lower;
pub(crate) mod parser;
pub(crate) mod report;
#[cfg(test)]
mod tests;
pub(crate) mod tree;
mod trigger;

pub use format::format;
pub use literal::quote_name;
pub use load::{Import, Source};
pub(crate) use load::{is_missing_file, load, parse_expression, parse_message};
pub(crate) use trigger::trigger_of;
