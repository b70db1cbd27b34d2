//! Runs bytecode for one agent.

use std::ops::ControlFlow::{self, Break, Continue};

use super::actor::Actor;
use super::frames::Wait;
use super::host::Host;
use super::visit::Return;
use crate::chart::TimeUnit;
use crate::limits;
use crate::program::{Address, Input, Op, Operand, Origin, Owner, Registers};
use crate::trace::Names;
use crate::value::Word;

/// Where the interpreter is.
pub(super) struct Cursor {
    /// The next instruction.
    pub address: Address,
    /// The first register of the function that runs.
    pub base: usize,
    pub owner: Owner,
}

impl Actor<'_> {
    /// Runs a hook or an action, unless the agent has stopped.
    #[inline]
    pub fn run(&mut self, host: &mut dyn Host, code: Option<Address>, owner: Owner) {
        if let Some(address) = code.filter(|_| self.is_running()) {
            self.run_anyway(host, address, owner);
        }
    }

    #[inline(always)]
    pub fn run_anyway(&mut self, host: &mut dyn Host, address: Address, owner: Owner) {
        if let Some(rest) = self.rows.variables.run_plain(&self.program.code, address, self.row) {
            self.execute(host, rest, owner);
        }
    }

    /// Gives `Nothing` if the agent has stopped, or stops now.
    #[inline]
    pub fn evaluate(&mut self, host: &mut dyn Host, address: Address, owner: Owner) -> Word {
        if self.is_running() { self.execute(host, address, owner) } else { Word::Nothing }
    }

    /// Runs until the code returns a value, or waits, ends or faults and so gives `Nothing`.
    pub fn execute(&mut self, host: &mut dyn Host, address: Address, owner: Owner) -> Word {
        let mut at = Cursor { address, base: 0, owner };
        self.common.visit.failed = false;
        self.common.visit.returns.in_use().map(Vec::clear);
        for _ in 0..limits::INSTRUCTIONS_WITHOUT_A_WAIT {
            let (op, columns) = (&self.program.code[at.address as usize], &mut self.rows.variables);
            at.address += 1;
            // Only what needs no registers of the processor's is here, so that a short hook is cheap.
            match *op {
                Op::Plain(store) => columns.store(store, self.row),
                Op::Jump(to) => at.address = to,
                Op::JumpIf { condition: Operand::Register(register), is, to } => {
                    if matches!(
                        self.common.visit.registers[at.base + register as usize],
                        Word::Bool(true)
                    ) == is
                    {
                        at.address = to;
                    }
                }
                Op::End if self.common.visit.returns.is_empty() => return Word::Nothing,
                Op::Floats { operator, to, ref left, ref right } => {
                    self.floats(operator, to, left, right, &at)
                }
                Op::Ints { operator, to, ref left, ref right } => {
                    self.ints(operator, to, left, right, &at)
                }
                Op::Random { to, ref low, ref high } => self.random(to, low, high, &at),
                Op::Sleep { site, ref amount, unit } => {
                    self.sleep(site, amount, unit, &at);
                    return Word::Nothing;
                }
                _ => {
                    if let Break(result) = self.instruction(host, op, &mut at) {
                        return result;
                    }
                }
            }
        }
        self.stop_endless_loop(host, at)
    }

    #[cold]
    fn stop_endless_loop(&mut self, host: &mut dyn Host, mut at: Cursor) -> Word {
        let limit = limits::INSTRUCTIONS_WITHOUT_A_WAIT;
        // The instruction before the next may lie outside the loop, so the next one is blamed.
        at.address += 1;
        _ = self.trap(host, &at, format_args!("{limit} instructions ran without a wait"));
        Word::Nothing
    }

    #[inline(never)]
    fn sleep(&mut self, site: u32, amount: &Operand, unit: TimeUnit, at: &Cursor) {
        let deadline =
            self.clock.deadline(self.common.visit.base, self.read_whole(*amount, at), unit);
        _ = self.park(site, Wait::Sleep(deadline));
    }

    #[inline(never)]
    fn instruction(&mut self, host: &mut dyn Host, op: &Op, at: &mut Cursor) -> ControlFlow<Word> {
        let (to, word) = match *op {
            Op::Move { to, from } => (to, self.read(from, at)),
            Op::Store { variable, from } => {
                let word = self.read(from, at);
                self.rows.variables.set(&self.program.variables[variable as usize], self.row, word);
                return Continue(());
            }
            Op::Component { to, vector, component } => {
                (to, self.read(vector, at).component(component))
            }
            Op::SetComponent { vector, component, from } => {
                let whole = self.read(Operand::Register(vector), at);
                (vector, whole.with_component(component, self.read(from, at)))
            }
            Op::Unary { operator, to, operand } => (to, operator.apply(self.read(operand, at))),
            Op::Binary { operator, to, left, right } => {
                match operator.apply(self.read(left, at), self.read(right, at)) {
                    Ok(word) => (to, word),
                    Err(trap) => return self.trap(host, at, format_args!("{trap}")),
                }
            }
            Op::Builtin { function, to, arguments } => {
                (to, function.apply(&self.common.visit.registers[arguments.from(at.base)]))
            }
            Op::Index { to, array, index } => (to, self.index(host, array, index, at)?),
            Op::Format { to, parts } => (to, self.format(host, parts, at)?),
            Op::Alive { to, agent } => {
                let agent = self.read(agent, at).agent();
                (to, Word::Bool(agent.is_some_and(|it| self.common.directory.get(it).is_some())))
            }
            Op::Chance { to, probability } => {
                (to, Word::Bool(self.chance(self.read(probability, at).number())))
            }
            Op::Extern { index, to, arguments } => {
                self.load_arguments(arguments, at);
                let word = self.call_extern(host, index, self.origin_at(at));
                self.go_on(at)?;
                (to, word)
            }
            Op::Spawn { to, machine, arguments } => {
                self.load_arguments(arguments, at);
                let agent = self.spawn(machine, self.origin_at(at));
                self.catch_up(host);
                self.go_on(at)?;
                (to, Word::Agent(agent))
            }
            Op::JumpIf { condition, is, to } => {
                if self.read(condition, at).is_true() == is {
                    at.address = to;
                }
                return Continue(());
            }
            Op::Choose { choose, weights } => {
                at.address = self.choose(choose, weights.from(at.base));
                return Continue(());
            }
            Op::Call { .. } if self.common.visit.returns.len() >= limits::CALLS => {
                let limit = limits::CALLS;
                return self.trap(host, at, format_args!("calls go more than {limit} deep"));
            }
            Op::Call { function, to, arguments } => {
                self.call(function, at.base + to as usize, arguments, at);
                return Continue(());
            }
            Op::Return(value) => return self.return_with(self.read(value, at), at),
            Op::End => return self.return_with(Word::Nothing, at),
            _ => return self.command(host, op, at),
        };
        self.common.visit.registers[at.base + to as usize] = word;
        Continue(())
    }

    #[inline(always)]
    pub(super) fn read(&self, operand: Operand, at: &Cursor) -> Word {
        let visit = &self.common.visit;
        match operand {
            Operand::Register(register) => visit.registers[at.base + register as usize],
            Operand::Constant(constant) => self.program.constants[constant as usize],
            Operand::Variable(variable) => {
                self.rows.variables.get(&self.program.variables[variable as usize], self.row)
            }
            Operand::Shared(shared) => self.rows.shared[shared as usize],
            Operand::Payload(field) => visit.payload[field as usize],
            Operand::Input(input) => self.input(input, at.owner),
        }
    }

    /// An `int` or a `duration`. To copy a whole register that has just been written would stall the processor.
    #[inline(always)]
    pub(super) fn read_whole(&self, operand: Operand, at: &Cursor) -> i64 {
        match operand {
            Operand::Register(register) => {
                self.common.visit.registers[at.base + register as usize].whole()
            }
            _ => self.read(operand, at).whole(),
        }
    }

    #[inline]
    fn input(&self, input: Input, owner: Owner) -> Word {
        match input {
            Input::Nothing => Word::Nothing,
            Input::Dt => Word::Float(self.common.visit.dt),
            Input::Now => Word::Duration(self.now()),
            Input::Elapsed => Word::Duration(self.elapsed(owner.state())),
            Input::This => Word::Agent(Some(self.agent())),
            Input::In(state) => Word::Bool(self.is_active(state)),
        }
    }

    /// The origin of the instruction that is running.
    #[inline]
    pub(super) fn origin_at(&self, at: &Cursor) -> Origin {
        Origin { owner: at.owner, span: self.program.spans[at.address as usize - 1] }
    }

    #[inline]
    pub(super) fn load_arguments(&mut self, arguments: Registers, at: &Cursor) {
        let visit = &mut self.common.visit;
        visit.arguments.clear();
        if arguments.count > 0 {
            visit.arguments.extend_from_slice(&visit.registers[arguments.from(at.base)]);
        }
    }

    #[cold]
    fn trap(
        &mut self,
        host: &mut dyn Host,
        at: &Cursor,
        message: std::fmt::Arguments<'_>,
    ) -> ControlFlow<Word> {
        self.fault(self.origin_at(at), message);
        self.catch_up(host);
        Break(Word::Nothing)
    }

    #[inline(always)]
    fn return_with(&mut self, word: Word, at: &mut Cursor) -> ControlFlow<Word> {
        let Some(caller) = self.common.visit.returns.in_use().and_then(Vec::pop) else {
            return Break(word);
        };
        self.common.visit.registers[caller.result] = word;
        (at.address, at.base) = (caller.address, at.base - self.program.registers);
        Continue(())
    }

    /// Each function gets a window of registers as wide as the widest needs.
    #[inline(never)]
    fn call(&mut self, function: u32, result: usize, arguments: Registers, at: &mut Cursor) {
        let (visit, window) = (&mut self.common.visit, self.program.registers);
        let base = at.base + window;
        if visit.registers.len() < base + window {
            visit.registers.resize(base + window, Word::Nothing);
        }
        visit.registers.copy_within(arguments.from(at.base), base);
        visit.returns.push(Return { address: at.address, result });
        (at.address, at.base) = (self.program.functions[function as usize], base);
    }

    #[inline(never)]
    fn index(
        &mut self,
        host: &mut dyn Host,
        array: u32,
        index: Operand,
        at: &Cursor,
    ) -> ControlFlow<Word, Word> {
        let array = &self.definition.unit.module.arrays[array as usize];
        let (index, length) = (self.read(index, at).int(), array.len());
        let item = usize::try_from(index).ok().and_then(|index| array.get(index));
        if item.is_none() {
            self.trap(host, at, format_args!("index {index} is outside an array of {length}"))?;
        }
        Continue(item.copied().unwrap_or_default())
    }

    #[inline(never)]
    fn format(
        &mut self,
        host: &mut dyn Host,
        parts: Registers,
        at: &Cursor,
    ) -> ControlFlow<Word, Word> {
        self.join_text(parts, at);
        let (common, limit) = (&mut *self.common, limits::TEXT_BYTES);
        if common.visit.text.len() > limit {
            self.trap(host, at, format_args!("a text is longer than {limit} bytes"))?;
        }
        let word = self.common.texts.intern(self.common.visit.text.as_str());
        if word == Word::Nothing {
            self.trap(host, at, format_args!("two different texts have the same hash"))?;
        }
        Continue(word)
    }

    /// Leaves the text in `visit.text`. It stops soon after the limit.
    pub(super) fn join_text(&mut self, parts: Registers, at: &Cursor) {
        let mut text = std::mem::take(&mut self.common.visit.text);
        text.clear();
        for &part in &self.common.visit.registers[parts.from(at.base)] {
            if text.len() > limits::TEXT_BYTES {
                break;
            }
            self.common.append(&mut text, &self.common.value(part));
        }
        self.common.visit.text = text;
    }
}
