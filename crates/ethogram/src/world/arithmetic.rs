//! The instructions for numbers whose types are known, which need not look at them.

use super::actor::Actor;
use super::interpreter::Cursor;
use crate::program::{Input, Number, Operand, Register, Sink};
use crate::value::{BinaryOp, Word};

impl Actor<'_> {
    #[inline(never)]
    pub(super) fn floats(
        &mut self,
        operator: BinaryOp,
        to: Sink,
        left: &Number<f32>,
        right: &Number<f32>,
        at: &Cursor,
    ) {
        let read = |number: &Number<f32>| match *number {
            Number::Constant(value) => value,
            Number::Column(column) => {
                f32::from_bits(self.rows.variables.narrow[column as usize][self.row])
            }
            Number::Other(Operand::Input(Input::Dt)) => self.common.visit.dt,
            Number::Other(operand) => self.read(operand, at).number() as f32,
        };
        self.put(to, operator.on_floats(read(left), read(right)), at);
    }

    #[inline(never)]
    pub(super) fn ints(
        &mut self,
        operator: BinaryOp,
        to: Sink,
        left: &Number<i64>,
        right: &Number<i64>,
        at: &Cursor,
    ) {
        let read = |number: &Number<i64>| match *number {
            Number::Constant(value) => value,
            Number::Column(column) => self.rows.variables.wide[column as usize][self.row],
            Number::Other(operand) => self.read_whole(operand, at),
        };
        self.put(to, operator.on_ints(read(left), read(right)).unwrap_or_default(), at);
    }

    #[inline(never)]
    pub(super) fn random(&mut self, to: Register, low: &Operand, high: &Operand, at: &Cursor) {
        let word = self.random_between(self.read(*low, at), self.read(*high, at));
        self.put(Sink::Register(to), word, at);
    }

    #[inline(always)]
    fn put(&mut self, to: Sink, word: Word, at: &Cursor) {
        match to {
            Sink::Register(register) => {
                self.common.visit.registers[at.base + register as usize] = word
            }
            Sink::Column(column) => self.rows.variables.set_column(column as usize, self.row, word),
        }
    }
}
