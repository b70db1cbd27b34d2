//! Instructions for the commonest sums, which know their types and so need not look at them.

use super::emitter::Emitter;
use crate::program::{Number, Op, Operand, Plain, Register, Sink};
use crate::value::{BinaryOp, Type, Word};

impl Emitter<'_> {
    pub fn binary(&mut self, operator: BinaryOp, to: Register, operands: [(Operand, Type); 2]) {
        use BinaryOp::*;
        let ([(left, ty), (right, other)], sink) = (operands, Sink::Register(to));
        let compares =
            matches!(operator, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual);
        let can_trap = matches!(operator, Divide | Remainder);
        let op = match ty {
            Type::Float if other == ty => {
                let [left, right] =
                    [left, right].map(|it| self.number(it, |word| word.number() as f32));
                Op::Floats { operator, to: sink, left, right }
            }
            Type::Int | Type::Duration
                if other == ty && (compares || (ty == Type::Int && !can_trap)) =>
            {
                let [left, right] = [left, right].map(|it| self.number(it, Word::whole));
                Op::Ints { operator, to: sink, left, right }
            }
            _ => Op::Binary { operator, to, left, right },
        };
        self.emit(op);
    }

    fn number<T>(&self, operand: Operand, of_word: impl Fn(Word) -> T) -> Number<T> {
        match operand {
            Operand::Constant(index) => {
                Number::Constant(of_word(self.program.constants[index as usize]))
            }
            Operand::Variable(index) => {
                Number::Column(self.program.variables[index as usize].column)
            }
            other => Number::Other(other),
        }
    }

    /// `is_sum` says that the last instruction alone has computed `from`.
    pub fn store(&mut self, variable: u32, from: Operand, is_sum: bool) {
        let column = self.program.variables[variable as usize].column;
        let constant = match from {
            Operand::Constant(index) => self.program.constants[index as usize],
            _ => Word::Nothing,
        };
        let op = match (self.program.code.last_mut().filter(|_| is_sum), constant) {
            (
                Some(
                    last @ &mut Op::Ints {
                        operator: BinaryOp::Add,
                        left: Number::Column(own),
                        right: Number::Constant(by),
                        ..
                    },
                ),
                _,
            ) if own == column => {
                return *last = Op::Plain(Plain::Count { column, by });
            }
            (Some(Op::Floats { to, .. } | Op::Ints { to, .. }), _) => {
                return *to = Sink::Column(column);
            }
            (_, Word::Float(value)) => {
                Op::Plain(Plain::SetNarrow { column, bits: value.to_bits() })
            }
            (_, Word::Bool(flag)) => {
                Op::Plain(Plain::SetNarrow { column, bits: if flag { !0 } else { 0 } })
            }
            (_, Word::Int(bits) | Word::Duration(bits)) => {
                Op::Plain(Plain::SetWide { column, bits })
            }
            (_, Word::Text(symbol)) => Op::Plain(Plain::SetWide { column, bits: symbol.0 as i64 }),
            _ => Op::Store { variable, from },
        };
        self.emit(op);
    }
}
