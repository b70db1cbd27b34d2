//! Runs code, and acts on each thing that the interpreter stops for.

use std::ops::ControlFlow::{self, Break, Continue};

use super::actor::Actor;
use super::host::{Arguments, Callback, Host, Reply};
use crate::limits;
use crate::program::{Address, ExternCall, Op, Origin, Owner, Poll};
use crate::value::{Type, Word};
use crate::world::data::{Wait, Work};
use crate::world::vm::{Cursor, Effort, Stop, Subject, Trap};

impl<'a> Actor<'a> {
    /// Runs a hook or an action, unless the agent has stopped.
    #[inline]
    pub fn run(&mut self, host: &mut dyn Host, code: Option<Address>, owner: Owner) {
        if let Some(address) = code.filter(|_| self.is_running()) {
            self.execute(host, address, owner);
        }
    }

    /// Gives `Nothing` if the agent has stopped, or stops now.
    #[inline]
    pub fn evaluate(&mut self, host: &mut dyn Host, address: Address, owner: Owner) -> Word {
        let result = if self.is_running() { self.execute(host, address, owner) } else { None };
        result.map_or(Word::Nothing, |register| self.scratch.vm.registers[register])
    }

    /// Runs until the code ends, waits or faults. If it returns a value, gives the register of that.
    #[inline(never)]
    pub fn execute(
        &mut self,
        host: &mut dyn Host,
        address: Address,
        owner: Owner,
    ) -> Option<usize> {
        let (code, mut at) = (&self.program.code[..], self.begin_code(address, owner));
        match self.scratch.vm.run(code, &mut at, (self.rows, self.row), (self.clock, self.common)) {
            Stop::End => None,
            Stop::Return(register) => Some(register),
            stop => self.execute_on(host, code, Some(stop), at).0,
        }
    }

    /// The same for a label, which always stops for something.
    #[inline(always)]
    pub fn execute_label(&mut self, host: &mut dyn Host, address: Address, owner: Owner) {
        let at = self.begin_code(address, owner);
        self.execute_on(host, &self.program.code, None, at);
    }

    /// The rest of that, from any stop that is yet to be attended to. Also gives where it ended.
    #[inline(never)]
    fn execute_on(
        &mut self,
        host: &mut dyn Host,
        code: &'a [Op],
        mut stop: Option<Stop<'a>>,
        mut at: Cursor,
    ) -> (Option<usize>, Address) {
        loop {
            if let Some(Break(result)) = stop.map(|stop| self.attend(host, stop, &mut at)) {
                return (result, at.address);
            }
            stop = Some(self.scratch.vm.run(
                code,
                &mut at,
                (self.rows, self.row),
                (self.clock, self.common),
            ));
        }
    }

    /// Runs the hooks and guards of a leaf. If something comes of one, gives it and whether it holds.
    #[inline(always)]
    pub fn execute_poll(
        &mut self,
        host: &mut dyn Host,
        poll: &Poll,
        leaf: Owner,
    ) -> Option<(usize, bool)> {
        let code = &self.program.code[..poll.end as usize];
        let mut at = self.begin_code(poll.start, leaf);
        loop {
            let stop = self.scratch.vm.run(
                code,
                &mut at,
                (self.rows, self.row),
                (self.clock, self.common),
            );
            let flow = self.attend(host, stop, &mut at);
            if self.scratch.has_acted {
                return Some(self.finish_item(host, poll, at, flow.is_break()));
            } else if flow.is_break() {
                return at.address.checked_sub(Poll::HOLDS).map(|item| (item as usize, true));
            }
        }
    }

    /// The rules must look at what a hook or guard has done before the next one runs.
    #[inline(never)]
    fn finish_item(
        &mut self,
        host: &mut dyn Host,
        poll: &Poll,
        mut at: Cursor,
        has_ended: bool,
    ) -> (usize, bool) {
        let reached = self.scratch.vm.outermost(&at);
        let item = poll.items.partition_point(|item| item.end < reached);
        let code = &self.program.code[..poll.items[item].end as usize];
        if !has_ended {
            at.address = self.execute_on(host, code, None, at).1;
        }
        (item, at.address >= Poll::HOLDS)
    }

    #[inline(always)]
    fn begin_code(&mut self, address: Address, owner: Owner) -> Cursor {
        self.scratch.failed = false;
        Cursor::new(address, owner)
    }

    /// Does what the interpreter has stopped for.
    #[inline(always)]
    fn attend(
        &mut self,
        host: &mut dyn Host,
        stop: Stop<'_>,
        at: &mut Cursor,
    ) -> ControlFlow<Option<usize>> {
        // The others get a copy, so that the cursor itself can stay in the processor's registers.
        let mut copy;
        let goes_on = match stop {
            Stop::End => return Break(None),
            Stop::Return(register) => return Break(Some(register)),
            Stop::Extern(call) => return self.extern_call(host, call, at).map_break(|()| None),
            Stop::Command(command) => {
                copy = *at;
                self.command(host, command, &mut copy)
            }
            Stop::Slow(op) => {
                copy = *at;
                let goes_on = self.step_slowly(host, op, &mut copy);
                (at.fuel, at.refills) = (copy.fuel, copy.refills);
                goes_on
            }
            Stop::OutOfFuel => {
                copy = *at;
                at.refills += 1;
                self.refuel(host, &copy)
            }
        };
        (at.address, at.base, at.owner) = (copy.address, copy.base, copy.owner);
        goes_on.map_break(|()| None)
    }

    #[inline(never)]
    fn step_slowly(&mut self, host: &mut dyn Host, op: &Op, at: &mut Cursor) -> ControlFlow<()> {
        let Self { program, clock, row, .. } = *self;
        let agent = &mut Subject { program, clock, rows: self.rows, common: self.common, row };
        match self.scratch.vm.step(op, at, agent) {
            Ok(Effort::NONE) if at.refills == 0 => Continue(()),
            Ok(effort) if self.pay_surcharge(op.surcharge(), at) && self.pay_for(effort, at) => {
                Continue(())
            }
            Ok(_) => self.stop(host),
            Err(trap) => self.trap(host, at, trap),
        }
    }

    /// Only code that has outrun its free instructions pays extra for slow ones. A batch never has.
    pub(super) fn pay_surcharge(&mut self, instructions: u32, at: &Cursor) -> bool {
        at.refills == 0
            || instructions == 0
            || self.spend(Work::Instructions(instructions), self.origin_at(at))
    }

    fn pay_for(&mut self, Effort { bytes, instructions }: Effort, at: &mut Cursor) -> bool {
        let (origin, owed) = (self.origin_at(at), at.count(instructions));
        (owed == 0 || self.spend(Work::Instructions(owed), origin))
            && (bytes == 0 || self.pay_for_memory(bytes, origin))
    }

    #[inline(always)]
    fn extern_call(
        &mut self,
        host: &mut dyn Host,
        call: &ExternCall,
        at: &Cursor,
    ) -> ControlFlow<()> {
        let arguments = Arguments::Registers(call.arguments.from(at.base));
        self.call_host(host, Callback::Extern(call.index), self.origin_at(at), arguments, None);
        if call.result != Type::Nothing {
            let to = at.base + call.to as usize;
            match self.call.reply {
                // To copy a whole word that has just been written in parts would stall the processor.
                Reply::Done(word @ Word::Bool(_)) if call.result == Type::Bool => {
                    self.scratch.vm.registers[to] = Word::Bool(word.is_true())
                }
                Reply::Done(word @ Word::Float(_)) if call.result == Type::Float => {
                    self.scratch.vm.registers[to] = Word::Float(word.float())
                }
                Reply::Done(word @ Word::Int(_)) if call.result == Type::Int => {
                    self.scratch.vm.registers[to] = Word::Int(word.int())
                }
                Reply::Done(word) => {
                    self.scratch.vm.registers[to] =
                        self.result_of(host, call.index, word, self.origin_at(at))
                }
                Reply::Running | Reply::Waiting => {}
            }
        }
        if self.scratch.has_acted { self.go_on(at.owner) } else { Continue(()) }
    }

    #[cold]
    fn trap(&mut self, host: &mut dyn Host, at: &Cursor, trap: Trap) -> ControlFlow<()> {
        self.fault(self.origin_at(at), format_args!("{trap}"));
        self.stop(host)
    }

    /// Pays for the next instructions of code that has run its share. It has yet to run the one at `at`.
    #[cold]
    fn refuel(&mut self, host: &mut dyn Host, at: &Cursor) -> ControlFlow<()> {
        let origin = Origin { owner: at.owner, span: self.program.spans[at.address as usize] };
        let limit = limits::INSTRUCTIONS_WITHOUT_A_WAIT;
        if at.refills >= limit / limits::FREE_WORK {
            self.run_away(origin, format_args!("{limit} instructions ran without a wait"));
        } else if self.spend(Work::Instructions(limits::FREE_WORK), origin)
            && self.pay_for_memory(0, origin)
        {
            return Continue(());
        }
        self.stop(host)
    }

    /// Ends code that has faulted.
    pub(super) fn stop(&mut self, host: &mut dyn Host) -> ControlFlow<()> {
        self.catch_up(host);
        Break(())
    }

    /// The origin of the instruction that is running.
    #[inline(always)]
    pub fn origin_at(&self, at: &Cursor) -> Origin {
        Origin { owner: at.owner, span: self.program.spans[at.address as usize - 1] }
    }

    /// Stops the code if what it has just done faulted it, or cancelled its own thread.
    #[inline]
    pub fn go_on(&self, owner: Owner) -> ControlFlow<()> {
        let is_cancelled =
            |thread| self.rows.frames.threads[(self.row, thread as usize)].wait != Wait::Running;
        if self.scratch.failed || owner.thread().is_some_and(is_cancelled) {
            Break(())
        } else {
            Continue(())
        }
    }
}
