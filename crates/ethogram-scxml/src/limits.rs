//! Every limit, with the reason for it.

/// Bytes in a document, and in its translation. The library loads no larger file.
pub(crate) const BYTES: usize = 16 << 20;

pub(crate) const TOO_MUCH_OUTPUT: &str = "the .fsm text would be past the limit of 16 MiB";

/// Depth of states, of `<if>`s or of brackets, as in the library. Bounds all recursion here.
pub(crate) const NESTING: usize = 64;

/// Bytes in an expression, which is translated again whenever a type that it uses widens.
pub(crate) const EXPRESSION_BYTES: usize = 4_096;

/// Problems shown from one document. Nobody reads more.
pub(crate) const PROBLEMS: usize = 100;
