//! The `.fsm` language: text to chart, and text to tidy text.
//!
//! Text becomes tokens, then a tree that keeps every comment and space, then a chart. No stage
//! stops at a mistake, so that one pass reports them all.

mod brackets;
#[cfg(feature = "edit")]
pub mod edit;
mod format;
mod kind;
mod lexer;
mod literal;
mod load;
mod lower;
mod parser;
mod report;
#[cfg(test)]
mod tests;
mod tree;
mod trigger;

pub use format::format;
pub use literal::quote_name;
pub use load::{Import, Source};
pub(crate) use load::{is_missing_file, load, parse_expression, parse_message};
pub(crate) use trigger::trigger_of;
