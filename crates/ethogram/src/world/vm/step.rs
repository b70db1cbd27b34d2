//! The instructions that are kept out of the interpreter's loop: calls, and the rarer ways to a value.

use std::ops::Range;

use super::{Call, Cursor, Effort, Subject, Trap, Vm};
use crate::limits;
use crate::program::{Computation, Op, Owner, Register};
use crate::trace::Names;
use crate::value::{Holder, Word};
use crate::world::data::{Common, between, happens};

impl Vm {
    /// Runs an instruction at which the loop has stopped. Gives what that has cost.
    #[inline(always)]
    pub fn step(
        &mut self,
        op: &Op,
        at: &mut Cursor,
        agent: &mut Subject<'_>,
    ) -> Result<Effort, Trap> {
        // Each function gets a window of registers as wide as the widest needs.
        let window = agent.program.registers.max(1);
        match *op {
            Op::Compute { to, ref what } => {
                return self.compute(what, to, at.base, at.owner, agent);
            }
            Op::Collection { to, ref what } => {
                return self.collection(what, at.base + to as usize, at.base, agent);
            }
            Op::Formula { .. } => return Err(Trap::Arithmetic(crate::value::Trap::DivisionByZero)),
            Op::Choose { choose, weights } => {
                at.address = agent.choose(choose, &self.registers[weights.from(at.base)])
            }
            Op::Call { .. } if at.base / window >= limits::CALLS => return Err(Trap::DeepCalls),
            Op::Call { function, to, arguments } => {
                if self.registers.len() < at.base + 2 * window {
                    self.grow(at.base + 2 * window);
                }
                self.registers.copy_within(arguments.from(at.base), at.base + window);
                self.calls.truncate(at.base / window);
                self.calls.push(Call { address: at.address, result: at.base + to as usize });
                (at.address, at.base) =
                    (agent.program.functions[function as usize], at.base + window);
            }
            _ => {
                let caller = self.calls.pop().expect("what is left is the end of a function");
                self.registers[caller.result] = match *op {
                    Op::Return(from) => self.registers[at.base + from as usize],
                    _ => Word::Nothing,
                };
                (at.address, at.base) = (caller.address, at.base - window);
            }
        }
        Ok(Effort::NONE)
    }

    #[inline(always)]
    fn compute(
        &mut self,
        what: &Computation,
        to: Register,
        base: usize,
        owner: Owner,
        agent: &mut Subject<'_>,
    ) -> Result<Effort, Trap> {
        let Subject { program, clock, ref mut rows, ref mut common, row, .. } = *agent;
        let (registers, to) = (&mut self.registers[base..], to as usize);
        // Each arm writes its own result, as only the parts that its type has.
        match *what {
            Computation::Payload(field) => registers[to] = self.payload[field as usize],
            Computation::Elapsed => {
                registers[to] = Word::Duration(rows.elapsed(row, program, owner.state(), clock))
            }
            Computation::This => {
                registers[to] = Word::Agent(Some(common.directory.handle(rows.slots[row])))
            }
            Computation::In(state) => {
                registers[to] = Word::Bool(program.is_active(rows.top_tracks(row), state))
            }
            Computation::TimeScale => registers[to] = Word::Float(rows.tempos.value(row).scale),
            Computation::WithComponent { vector, component, from } => {
                registers[to] =
                    registers[vector as usize].with_component(component, registers[from as usize])
            }
            Computation::Unary(operator, operand) => {
                registers[to] = operator.apply(registers[operand as usize])
            }
            Computation::Binary(operator, left, right) => {
                let result = operator.apply(registers[left as usize], registers[right as usize]);
                registers[to] = result.map_err(Trap::Arithmetic)?
            }
            Computation::Builtin(function, arguments) => {
                registers[to] = function.apply(&registers[arguments.from(0)])
            }
            Computation::Format(parts) => return self.format(parts.from(base), base + to, common),
            Computation::Random { low, high } => {
                registers[to] = between(
                    rows.draw(row, common),
                    registers[low as usize],
                    registers[high as usize],
                )
            }
            Computation::Chance(probability) => {
                let probability = registers[probability as usize].number();
                registers[to] = Word::Bool(happens(rows.draw(row, common), probability))
            }
        }
        Ok(Effort::NONE)
    }

    #[inline(never)]
    fn format(
        &mut self,
        parts: Range<usize>,
        to: usize,
        common: &mut Common,
    ) -> Result<Effort, Trap> {
        let instructions = self.cost_of_showing(parts.clone(), common);
        self.join(parts, common);
        if self.text.len() > limits::TEXT_BYTES {
            return Err(Trap::LongText);
        }
        self.registers[to] = Some(common.texts.intern(self.text.as_str()))
            .filter(|&it| it != Word::Nothing)
            .ok_or(Trap::HashClash)?;
        Ok(Effort { bytes: self.text.len(), instructions })
    }

    /// In instructions, for the entries of the collections in some registers.
    pub fn cost_of_showing(&self, parts: Range<usize>, common: &Common) -> usize {
        let entries = self.registers[parts].iter().map(|&part| common.texts.contents(part).weight);
        entries.fold(0, usize::saturating_add).saturating_mul(32)
    }

    /// Leaves what some registers hold in `text`. It stops soon after the limit.
    pub fn join(&mut self, parts: Range<usize>, common: &Common) {
        self.text.clear();
        for &part in &self.registers[parts] {
            match part {
                _ if self.text.len() > limits::TEXT_BYTES => {}
                Word::Text(symbol) => self.text.push_str(common.text(symbol)),
                _ => common.append(&mut self.text, &common.value(part)),
            }
        }
    }
}
