//! What an editor needs: a reading of a text that may have mistakes, and changes to that text.
//!
//! This is for Ethogram's own studio, and may change in any version. Texts here have `\n` line
//! ends and no byte-order mark; how a file is stored is the business of whoever saves it.

mod highlight;
mod reading;

pub use reading::Reading;

pub use crate::outline::sketch::Sketch;
