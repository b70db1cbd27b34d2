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

/// Bytes in the translation of an expression, which can be far longer than the expression.
pub(crate) const CODE_BYTES: usize = 1 << 16;

/// Strings that an `eventexpr` or its like may give. Each becomes an arm of an `if`.
pub(crate) const STRINGS: usize = 64;

/// Data that such a string may be handed through, and rounds in which the uses of a value suggest its
/// type. Bounds the recursion of the one, and the time of the other.
pub(crate) const HANDS: usize = 8;

/// Events and transitions that are looked at for all the reads of `_event` together. Each read could
/// otherwise look at them all.
pub(crate) const EVENT_SEARCH: usize = 1 << 22;
