//! The loop over instructions. Only what is quick is done here, so that it keeps all that it needs
//! in the processor's registers.

use super::{Cursor, Stop, Vm};
use crate::limits;
use crate::program::{Op, Operands, Owner};
use crate::value::{Holder, Word};
use crate::world::data::{Clock, Common, Rows};

impl Vm {
    /// Runs `code` from the cursor on, and leaves that after the last instruction that it read.
    #[inline(always)]
    pub fn run<'p>(
        &mut self,
        code: &'p [Op],
        at: &mut Cursor,
        (rows, row): (&mut Rows, usize),
        (clock, common): (&Clock, &mut Common),
    ) -> Stop<'p> {
        let (registers, dt) = (&mut self.registers[at.base..], self.dt);
        macro_rules! register {
            ($index:expr) => {
                registers[$index as usize]
            };
        }
        macro_rules! narrow {
            ($column:expr) => {
                rows.variables.narrow[$column as usize][row]
            };
        }
        macro_rules! wide {
            ($column:expr) => {
                rows.variables.wide[$column as usize][row]
            };
        }

        // Code is over when it jumps past its end.
        let Some(mut rest) = code.get(at.address as usize..) else { return Stop::End };
        let stop = loop {
            let Some(op) = rest.split_off_first() else { break Stop::End };
            at.fuel -= 1;
            if at.fuel == 0 {
                (at.address, at.fuel) =
                    ((code.len() - rest.len() - 1) as u32, limits::FREE_WORK + 1);
                return Stop::OutOfFuel;
            }
            macro_rules! jump_if {
                ($condition:expr, $to:expr) => {
                    if $condition {
                        let Some(target) = code.get($to as usize..) else {
                            at.address = $to;
                            return Stop::End;
                        };
                        rest = target;
                    }
                };
            }
            match *op {
                Op::Set { to, word } => register!(to) = word,
                Op::Move { to, from } => register!(to) = register!(from),
                Op::Load { to, column, ty } => {
                    rows.variables.load(column as usize, ty, row, &mut register!(to))
                }
                Op::LoadFloat { to, column } => {
                    register!(to) = Word::Float(f32::from_bits(narrow!(column)))
                }
                Op::LoadInt { to, column } => register!(to) = Word::Int(wide!(column)),
                Op::LoadDuration { to, column } => register!(to) = Word::Duration(wide!(column)),
                Op::Store { column, from } => {
                    rows.variables.set_column(column as usize, row, &register!(from))
                }
                Op::StoreFloat { column, from } => {
                    narrow!(column) = register!(from).float().to_bits()
                }
                Op::StoreNarrow { column, bits } => narrow!(column) = bits,
                Op::StoreWide { column, bits } => wide!(column) = bits,
                Op::Dt { to } => register!(to) = Word::Float(dt),
                Op::Now { to } => register!(to) = Word::Duration(rows.now(row, clock)),
                Op::Alive { to, agent } => {
                    let slot = register!(agent).agent().and_then(|it| common.directory.get(it));
                    register!(to) = Word::Bool(slot.is_some());
                }
                Op::Shared { to, index } => register!(to) = rows.shared[index as usize],
                Op::Component { to, vector, component } => {
                    register!(to) = register!(vector).component(component)
                }

                Op::AddFloats(operands) => floats(registers, operands, |a, b| a + b),
                Op::SubtractFloats(operands) => floats(registers, operands, |a, b| a - b),
                Op::MultiplyFloats(operands) => floats(registers, operands, |a, b| a * b),
                Op::DivideFloats(operands) => floats(registers, operands, |a, b| a / b),
                Op::AddInts(operands) => ints(registers, operands, i64::wrapping_add),
                Op::SubtractInts(operands) => ints(registers, operands, i64::wrapping_sub),
                Op::Formula { ref inputs, formula } => {
                    if formula(registers, inputs).is_err() {
                        break Stop::Slow(op);
                    }
                }
                Op::ScaleFloat { to, from, by } => {
                    register!(to) = Word::Float(register!(from).float() * by)
                }
                Op::TimesDt { to, from } => {
                    register!(to) = Word::Float(register!(from).float() * dt)
                }
                Op::Stride { to, column, by } => {
                    register!(to) = Word::Float(f32::from_bits(narrow!(column)) * by * dt)
                }
                Op::RaiseFloat { column, by } => {
                    let bits = &mut narrow!(column);
                    *bits = (f32::from_bits(*bits) + register!(by).float()).to_bits();
                }
                Op::LowerFloat { column, by } => {
                    let bits = &mut narrow!(column);
                    *bits = (f32::from_bits(*bits) - register!(by).float()).to_bits();
                }
                Op::Count { column, by } => {
                    let count = &mut wide!(column);
                    *count = count.wrapping_add(by);
                }
                Op::Advance { column, rate } => {
                    let bits = &mut narrow!(column);
                    *bits = (f32::from_bits(*bits) + rate * dt).to_bits();
                }

                Op::Jump(to) => jump_if!(true, to),
                Op::JumpIf { condition, is, to } => {
                    jump_if!(register!(condition).is_true() == is, to)
                }
                Op::JumpIfFloats { test, left, right, to } => {
                    jump_if!(test.passes(register!(left).float(), register!(right).float()), to);
                }
                Op::JumpIfWholes { test, left, right, to } => {
                    jump_if!(test.passes(register!(left).whole(), register!(right).whole()), to);
                }
                Op::JumpIfFloat { test, left, right, to } => {
                    jump_if!(test.passes(register!(left).float(), right), to);
                }
                Op::JumpIfFloatVariable { test, column, right, to } => {
                    jump_if!(test.passes(f32::from_bits(narrow!(column)), right), to);
                }
                Op::JumpIfWideVariable { test, column, right, to } => {
                    jump_if!(test.passes(wide!(column), right), to)
                }
                Op::Next { items, laps, into, to } => {
                    let (items, lap) = (register!(items), register!(laps).int());
                    let first = (lap as usize).wrapping_mul(items.handle().sort().width());
                    let entry = common.texts.contents(items).words.get(first..).unwrap_or_default();
                    if let [key, others @ ..] = entry {
                        (register!(into.first), register!(laps)) = (*key, Word::Int(lap + 1));
                        if let (2, [value, ..]) = (into.count, others) {
                            register!(into.first + 1) = *value;
                        }
                    }
                    jump_if!(entry.is_empty(), to);
                }
                Op::Entry { to, ref what, skips } => {
                    if super::entries::at_once(what, to, registers, &mut common.texts) {
                        rest = rest.get(skips.into()..).unwrap_or_default();
                    }
                }
                Op::Begin(state) => {
                    (at.owner, at.fuel, at.refills) = (Owner::State(state), limits::FREE_WORK, 0)
                }

                Op::End if at.base == 0 => break Stop::End,
                Op::Return(from) if at.base == 0 => break Stop::Return(from as usize),
                Op::Extern(ref call) => break Stop::Extern(call),
                Op::Command(ref command) => break Stop::Command(command),
                Op::End
                | Op::Return(_)
                | Op::Compute { .. }
                | Op::Collection { .. }
                | Op::Choose { .. }
                | Op::Call { .. } => {
                    break Stop::Slow(op);
                }
            }
        };
        at.address = (code.len() - rest.len()) as u32;
        stop
    }
}

#[inline(always)]
fn floats(
    registers: &mut [Word],
    Operands { to, left, right }: Operands,
    apply: impl Fn(f32, f32) -> f32,
) {
    let result = apply(registers[left as usize].float(), registers[right as usize].float());
    registers[to as usize] = Word::Float(result);
}

#[inline(always)]
fn ints(
    registers: &mut [Word],
    Operands { to, left, right }: Operands,
    apply: impl Fn(i64, i64) -> i64,
) {
    let result = apply(registers[left as usize].int(), registers[right as usize].int());
    registers[to as usize] = Word::Int(result);
}
