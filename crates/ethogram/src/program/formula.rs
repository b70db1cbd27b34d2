//! Operators and built-ins for operands of known types.
//!
//! Each formula is the general operation, which the Rust compiler reduces to its one case. So it cannot
//! give another result. It reads and writes only the parts that its types have, where the general
//! one moves whole words about, and stalls the processor on each that has just been written in parts.

use super::Register;
use crate::value::{BinaryOp, Function, Trap, Type, UnaryOp, Word};

pub(crate) type Formula = fn(&mut [Word], &Inputs) -> Result<(), Trap>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Inputs {
    pub to: Register,
    pub from: [Register; 3],
}

/// Lists a formula for each row. A type has the same name in `Type` and `Word`.
macro_rules! formulas {
    ($wanted:expr, $kind:ident, $apply:expr; $($($name:ident)|+: $types:tt,)*) => {
        match $wanted {
            $($(($kind::$name, formulas!(@types $types)) => Some(formulas!(@one $kind::$name, $apply, $types)),)+)*
            _ => None,
        }
    };
    (@types ($($ty:ident),*)) => { [$(Type::$ty),*] };
    (@one $operation:expr, $apply:expr, ($($ty:ident),*)) => {
        |registers, &Inputs { to, ref from }| {
            let mut from = from.iter().map(|&register| &registers[register as usize]);
            let words = [$(match from.next() {
                Some(&Word::$ty(it)) => Word::$ty(it),
                _ => Word::$ty(Default::default()),
            }),*];
            registers[to as usize] = $apply($operation, words)?;
            Ok(())
        }
    };
}

#[rustfmt::skip]
pub(crate) fn of_operator(operator: BinaryOp, types: &[Type]) -> Option<Formula> {
    #[inline(always)]
    fn apply(operator: BinaryOp, [left, right]: [Word; 2]) -> Result<Word, Trap> {
        operator.apply_inline(left, right)
    }
    formulas! { (operator, types), BinaryOp, apply;
        Multiply | Divide | Remainder | BitAnd: (Int, Int),
        Add | Subtract: (Duration, Duration),
        Add | Subtract: (Vec2, Vec2),
        Add | Subtract: (Vec3, Vec3),
        Multiply | Divide: (Vec2, Float),
        Multiply | Divide: (Vec3, Float),
        Multiply: (Vec2, Int),
        Multiply: (Vec3, Int),
        Multiply: (Float, Vec2),
        Multiply: (Float, Vec3),
        Equal | NotEqual: (Agent, Agent),
    }
}

#[rustfmt::skip]
pub(crate) fn of_unary(operator: UnaryOp, types: &[Type]) -> Option<Formula> {
    #[inline(always)]
    fn apply(operator: UnaryOp, [operand]: [Word; 1]) -> Result<Word, Trap> {
        Ok(operator.apply(operand))
    }
    formulas! { (operator, types), UnaryOp, apply;
        Negate: (Float),
        Not: (Bool),
    }
}

/// Those that are left out take long enough anyway.
#[rustfmt::skip]
pub(crate) fn of_function(function: Function, types: &[Type]) -> Option<Formula> {
    #[inline(always)]
    fn apply<const N: usize>(function: Function, arguments: [Word; N]) -> Result<Word, Trap> {
        Ok(function.apply_inline(&arguments))
    }
    formulas! { (function, types), Function, apply;
        Int | Abs | Sign | Sqrt: (Float),
        Float | Abs: (Int),
        Length | Normalize: (Vec2),
        Length | Normalize: (Vec3),
        Min | Max | Vec2: (Float, Float),
        Min | Max: (Int, Int),
        Distance | Dot: (Vec2, Vec2),
        Distance | Dot: (Vec3, Vec3),
        Clamp | Lerp | MoveToward | Vec3: (Float, Float, Float),
        Lerp | MoveToward: (Vec2, Vec2, Float),
        Lerp | MoveToward: (Vec3, Vec3, Float),
    }
}
