//! The instructions that act on the agent or the world, and do not just compute.

use std::ops::ControlFlow::{self, Break, Continue};

use super::actor::Actor;
use super::frames::Wait;
use super::host::Host;
use super::interpreter::Cursor;
use super::outbox::Receiver;
use super::queues::Post;
use super::requests::Ask;
use crate::program::Op;
use crate::trace::{Detail, Operation, RecordKind};
use crate::value::Word;

pub(super) const STOP: ControlFlow<Word> = Break(Word::Nothing);

impl Actor<'_> {
    #[inline(never)]
    pub(super) fn command(
        &mut self,
        host: &mut dyn Host,
        op: &Op,
        at: &mut Cursor,
    ) -> ControlFlow<Word> {
        let origin = self.origin_at(at);
        self.common.visit.stirred |= !matches!(op, Op::Log(_) | Op::Closure { .. });
        let ends_the_code = match *op {
            Op::Wait(site) => return self.wait(host, site, at),
            Op::Join(site) => return self.join(site, at),
            Op::Win { site, body } => return self.win(host, site, body, at),
            Op::EndLabel => {
                self.end_label(host, at.owner.state());
                self.finish(at.owner.state());
                return STOP;
            }
            Op::Closure { index, arguments, pushed } => {
                self.load_arguments(arguments, at);
                return self.closure(host, index, pushed, at);
            }
            Op::Log(parts) => {
                if self.common.observed {
                    self.join_text(parts, at);
                    let log = Detail::Log(&self.common.visit.text, at.owner.state(), origin.span);
                    self.trace(host, RecordKind::Log, log);
                }
                return Continue(());
            }
            Op::Goto(destination) => self.request(Ask::Goto(destination), origin),
            Op::Push { destination, site } => {
                let accepted = self.request(Ask::Push(destination), origin);
                if let (true, Some(site)) = (accepted, site) {
                    return self.park(site, Wait::Ready(self.common.visit.base));
                }
                accepted
            }
            Op::Pop => self.request(Ask::Pop, origin),
            Op::ClearStack => self.request(Ask::ClearStack, origin),
            Op::Despawn => {
                self.request_despawn(self.why(origin, Operation::Despawn));
                true
            }
            Op::JumpToLabel(label) => {
                self.jump(host, at.owner.state(), label);
                return STOP;
            }
            _ => {
                self.effect(host, op, at);
                false
            }
        };
        self.catch_up(host);
        if ends_the_code { self.end_code(host, at) } else { self.go_on(at) }
    }

    /// The instructions after which the code goes on.
    fn effect(&mut self, host: &mut dyn Host, op: &Op, at: &Cursor) {
        let origin = self.origin_at(at);
        match *op {
            Op::QueuePush(destination) => _ = self.queue_push_from(destination, origin),
            Op::CancelWaits => self.cancel_waits(host),
            Op::StopLabels => self.stop_labels(host),
            Op::Raise { event, payload } => {
                self.load_arguments(payload, at);
                self.raise(event, origin);
            }
            Op::Broadcast { event, payload } => {
                self.load_arguments(payload, at);
                self.post(Receiver::AllBut(self.agent()), Post::Event(event), origin);
            }
            Op::Send { event, arguments } => {
                self.load_arguments(arguments, at);
                let to = self.common.visit.arguments.remove(0).agent();
                self.send(to, Post::Event(event), origin);
            }
            Op::Force(arguments) => {
                self.load_arguments(arguments, at);
                let to = self.common.visit.arguments.remove(0).agent();
                self.send(to, Post::Force, origin);
            }
            Op::SendLater { event, arguments, unit } => {
                self.load_arguments(arguments, at);
                let to = self.common.visit.arguments.remove(0).agent();
                let delay = self.common.visit.arguments.pop().unwrap_or_default();
                self.send_later(to, event, self.deadline(delay, unit), origin);
            }
            _ => unreachable!("{op:?} is run elsewhere"),
        }
    }

    /// Runs a closure as the statements that it stands for.
    fn closure(
        &mut self,
        host: &mut dyn Host,
        index: u32,
        pushed: Option<u32>,
        at: &Cursor,
    ) -> ControlFlow<Word> {
        let asked_before = self.common.visit.request.is_some();
        self.common.visit.jumped = false;
        self.call_extern(host, index, self.origin_at(at));
        self.go_on(at)?;
        let visit = &self.common.visit;
        match (visit.request.filter(|_| !asked_before).map(|request| request.ask), pushed) {
            _ if visit.despawn.is_some() && !visit.leaving => self.end_code(host, at),
            (Some(Ask::Push(_)), Some(site)) => self.park(site, Wait::Ready(visit.base)),
            (Some(_), _) => self.end_code(host, at),
            (None, _) if visit.jumped => STOP,
            (None, _) => Continue(()),
        }
    }

    /// Ends the hook, or the whole label with all its branches.
    fn end_code(&mut self, host: &mut dyn Host, at: &Cursor) -> ControlFlow<Word> {
        if at.owner.thread().is_some() {
            self.end_label(host, at.owner.state());
        }
        STOP
    }

    /// Stops the code if what it has just done faulted it, or cancelled its own thread.
    #[inline]
    pub(super) fn go_on(&mut self, at: &Cursor) -> ControlFlow<Word> {
        let cancelled =
            |thread| self.rows.frames.threads[self.row][thread as usize].wait != Wait::Running;
        if self.common.visit.failed || at.owner.thread().is_some_and(cancelled) {
            STOP
        } else {
            Continue(())
        }
    }
}
