//! The operators: which types each takes, and what it computes.

use super::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    Negate,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    /// `&&`. Whoever evaluates it skips the right side when the left is false.
    And,
    /// `||`. Whoever evaluates it skips the right side when the left is true.
    Or,
}

/// Why an operation has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trap {
    DivisionByZero,
}

impl std::fmt::Display for Trap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("division by zero")
    }
}

impl UnaryOp {
    pub fn apply(self, _operand: Word) -> Word {
        todo!()
    }
}

impl BinaryOp {
    pub fn apply(self, _left: Word, _right: Word) -> Result<Word, Trap> {
        todo!()
    }
}
