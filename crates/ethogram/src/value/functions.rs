//! The pure built-in functions: maths and conversions.

use super::{Trap, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Vec2,
    Vec3,
}

impl Function {
    pub fn apply(self, _arguments: &[Word]) -> Result<Word, Trap> {
        todo!()
    }
}
