//! The instructions that act on the agent or the world, and do not just compute.

use std::ops::ControlFlow::{self, Break, Continue};

use super::actor::Actor;
use super::host::{Arguments, Callback, Host};
use super::requests::Ask;
use crate::program::{Command, Origin, Registers};
use crate::trace::{Detail, Operation, RecordKind};
use crate::value::{Agent, Word};
use crate::world::data::{Post, Wait};
use crate::world::vm::Cursor;

impl Actor<'_> {
    /// Says whether the code goes on.
    #[inline(never)]
    pub fn command(
        &mut self,
        host: &mut dyn Host,
        command: &Command,
        at: &mut Cursor,
    ) -> ControlFlow<()> {
        self.scratch.has_acted |= !matches!(
            command,
            Command::Log(_)
                | Command::Closure { .. }
                | Command::ReadPublic { .. }
                | Command::CameFrom { .. }
        );
        match *command {
            Command::Sleep { site, amount, unit } => {
                let amount = self.scratch.vm.registers[at.base + amount as usize].whole();
                self.sleep(site, self.clock.deadline(self.scratch.base, amount, unit))
            }
            Command::Wait(site) => self.wait(host, site, at),
            Command::Join(site) => self.join(site, at),
            Command::Win { site, body } => self.win(host, site, body, at),
            Command::EndLabel => {
                self.end_label(host, at.owner.state());
                self.finish(at.owner.state());
                Break(())
            }
            Command::JumpToLabel(label) => {
                self.jump(host, at.owner.state(), label);
                Break(())
            }
            Command::Closure { index, arguments, pushed } => {
                self.closure(host, index, arguments, pushed, at)
            }
            Command::ReadPublic { to, agent, key } => {
                let other = self.scratch.vm.registers[at.base + agent as usize].agent();
                if let Some(word) = other.and_then(|other| self.read_public(other, key)) {
                    self.scratch.vm.registers[at.base + to as usize] = word;
                }
                Continue(())
            }
            Command::CameFrom { to, state } => {
                let has_left = self.scratch.change.left.contains(&state);
                self.scratch.vm.registers[at.base + to as usize] = Word::Bool(has_left);
                Continue(())
            }
            Command::Log(parts) if at.refills > 0 && !self.pay_for_log(parts, at) => {
                self.stop(host)
            }
            Command::Log(_) if !self.common.observed => Continue(()),
            _ => self.act(host, command, at),
        }
    }

    #[inline(never)]
    fn act(&mut self, host: &mut dyn Host, command: &Command, at: &Cursor) -> ControlFlow<()> {
        let (origin, mut ends_the_code) = (self.origin_at(at), false);
        match *command {
            Command::Log(parts) => {
                self.scratch.vm.join(parts.from(at.base), self.common);
                let log = Detail::Log(&self.scratch.vm.text, at.owner.state(), origin.span);
                self.trace(host, RecordKind::Log, log);
            }
            Command::Goto(destination) => {
                ends_the_code = self.request(Ask::Goto(destination), origin)
            }
            Command::Push { destination, site } => {
                ends_the_code = self.request(Ask::Push(destination), origin);
                if let (true, Some(site)) = (ends_the_code, site) {
                    return self.park(site, Wait::Ready(self.scratch.base));
                }
            }
            Command::Pop => ends_the_code = self.request(Ask::Pop, origin),
            Command::ClearStack => ends_the_code = self.request(Ask::ClearStack, origin),
            Command::Despawn => {
                self.request_despawn(self.why(origin, Operation::Despawn));
                ends_the_code = true;
            }
            Command::QueuePush(destination) => _ = self.queue_push_from(destination, origin),
            Command::SetTimeScale(from) => {
                if let Err(error) =
                    self.set_time_scale(self.scratch.vm.registers[at.base + from as usize].float())
                {
                    self.fault(origin, format_args!("{error}"));
                }
            }
            Command::CancelMail(event) => self.cancel_mail(event, origin),
            Command::CancelWaits => self.cancel_waits(host),
            Command::StopLabels => self.stop_labels(host),
            Command::Raise { event, payload } => {
                self.write_letter(payload, at);
                self.raise(event, origin);
            }
            Command::Broadcast { event, payload } => {
                self.write_letter(payload, at);
                self.post(None, Post::Event(event), origin);
            }
            Command::Send { event, arguments } => {
                let to = self.address_letter(arguments, at);
                self.send(to, Post::Event(event), origin);
            }
            Command::Force(arguments) => {
                let to = self.address_letter(arguments, at);
                self.send(to, Post::Force, origin);
            }
            Command::SendLater { event, arguments, unit } => {
                let to = self.address_letter(arguments, at);
                let delay = self.scratch.letter.pop().unwrap_or_default();
                self.send_later(to, event, self.deadline(delay, unit), origin);
            }
            Command::Spawn { to, machine, arguments } => {
                self.write_letter(arguments, at);
                self.scratch.vm.registers[at.base + to as usize] =
                    Word::Agent(self.spawn(machine, origin));
            }
            _ => unreachable!("{command:?} is carried out by `command`"),
        }
        self.catch_up(host);
        if ends_the_code { self.end_code(host, origin) } else { self.go_on(at.owner) }
    }

    /// It costs the same with no observer, since one must not change what happens.
    #[cold]
    fn pay_for_log(&mut self, parts: Registers, at: &Cursor) -> bool {
        let entries = self.scratch.vm.cost_of_showing(parts.from(at.base), self.common);
        self.pay_surcharge(u32::try_from(entries).unwrap_or(u32::MAX).saturating_add(256), at)
    }

    fn write_letter(&mut self, payload: Registers, at: &Cursor) {
        self.scratch.letter.clear();
        self.scratch.letter.extend_from_slice(&self.scratch.vm.registers[payload.from(at.base)]);
    }

    /// The same, for registers of which the first has the receiver.
    fn address_letter(
        &mut self,
        Registers { first, count }: Registers,
        at: &Cursor,
    ) -> Option<Agent> {
        self.write_letter(Registers { first: first + 1, count: count - 1 }, at);
        self.scratch.vm.registers[at.base + first as usize].agent()
    }

    /// Runs a closure as the statements that it stands for.
    #[inline(always)]
    fn closure(
        &mut self,
        host: &mut dyn Host,
        index: u32,
        arguments: Registers,
        pushed: Option<u32>,
        at: &Cursor,
    ) -> ControlFlow<()> {
        let (origin, asked_before) =
            (self.origin_at(at), self.scratch.todo.asked.request.is_some());
        self.scratch.todo.jumped = false;
        let arguments = Arguments::Registers(arguments.from(at.base));
        self.call_host(host, Callback::Extern(index), origin, arguments, None);
        self.go_on(at.owner)?;
        let todo = &self.scratch.todo;
        match (
            todo.asked.request.as_ref().filter(|_| !asked_before).map(|request| request.ask),
            pushed,
        ) {
            _ if todo.asked.despawn.is_some() && !self.scratch.leaving => {
                self.end_code(host, origin)
            }
            (Some(Ask::Push(_)), Some(site)) => self.park(site, Wait::Ready(self.scratch.base)),
            (Some(_), _) => self.end_code(host, origin),
            (None, _) if todo.jumped => Break(()),
            (None, _) => Continue(()),
        }
    }

    /// Ends the hook, or the whole label with all its branches.
    fn end_code(&mut self, host: &mut dyn Host, Origin { owner, .. }: Origin) -> ControlFlow<()> {
        if owner.thread().is_some() {
            self.end_label(host, owner.state());
        }
        Break(())
    }
}
