//! Host actions: how a label starts, polls, ends and cancels one.

use std::ops::ControlFlow::{self, Continue};

use super::actor::Actor;
use super::cx::{ActionCall, Phase};
use super::host::{Arguments, Callback, Host, Reply};
use super::repairs::Orphan;
use crate::program::{Origin, Owner, Registers, SiteKind};
use crate::trace::{Detail, RecordKind};
use crate::typed::ROOT;
use crate::value::Word;
use crate::world::data::{Pending, Thread, Ticket, Wait};
use crate::world::vm::Cursor;

/// The parts of a site at which a label awaits an action.
#[derive(Clone, Copy)]
struct Awaited {
    index: u32,
    arguments: Registers,
    result: usize,
    memo: usize,
    origin: Origin,
    /// Where the label's registers start among the agent's locals.
    locals: usize,
}

impl Actor<'_> {
    #[inline(always)]
    fn awaited(&self, site: u32) -> Awaited {
        let site = self.program.site(site);
        let SiteKind::Action { index, arguments, result, memo } = site.kind else {
            unreachable!("a thread awaits an action only at such a site")
        };
        let origin = Origin { owner: Owner::State(site.state), span: site.span };
        let locals = self.program.state(site.state).locals.start;
        Awaited { index, arguments, result: result as usize, memo: memo as usize, origin, locals }
    }

    #[inline]
    fn trace_action(&self, host: &mut dyn Host, kind: RecordKind, it: Awaited, values: &[Word]) {
        let (state, span) = (it.origin.owner.state(), it.origin.span);
        self.trace(host, kind, Detail::Action { index: it.index, values, state, span });
    }

    /// Checks and traces the result of an action.
    fn conclude(&mut self, host: &mut dyn Host, awaited: Awaited, word: Word) -> Word {
        let word = self.result_of(host, awaited.index, word, awaited.origin);
        if self.is_running() {
            let values = if word == Word::Nothing { &[][..] } else { &[word] };
            self.trace_action(host, RecordKind::ActionFinish, awaited, values);
        }
        word
    }

    pub fn start_action(&mut self, host: &mut dyn Host, site: u32, at: &Cursor) -> ControlFlow<()> {
        let (awaited, ticket) = (self.awaited(site), self.new_ticket());
        let registers = awaited.arguments.from(at.base);
        self.trace_action(
            host,
            RecordKind::ActionStart,
            awaited,
            &self.scratch.vm.registers[registers.clone()],
        );
        let arguments = Arguments::Registers(registers);
        let mut call = ActionCall { ticket, phase: Phase::Start, memo: Word::Nothing };
        let origin = Origin { owner: at.owner, ..awaited.origin };
        self.call_host(host, Callback::Extern(awaited.index), origin, arguments, Some(&mut call));
        let reply = self.call.reply;
        self.scratch.vm.registers[awaited.memo] = call.memo;

        let Ticket { number, epoch, .. } = ticket;
        let pending = Pending { number, epoch, polled: matches!(reply, Reply::Running) };
        match reply {
            Reply::Done(word) => {
                self.scratch.vm.registers[awaited.result] = self.conclude(host, awaited, word);
                self.go_on(at.owner)
            }
            _ if self.go_on(at.owner) == Continue(()) => self.park(site, Wait::Action(pending)),
            // The call itself has stopped the label that was to wait for it.
            _ => {
                self.tell_of_cancel(
                    host,
                    awaited.index,
                    awaited.origin,
                    ActionCall { phase: Phase::Cancel, ..call },
                );
                self.go_on(at.owner)
            }
        }
    }

    /// Prepares a call about an action whose label is waiting.
    #[inline(always)]
    fn recall(&self, awaited: Awaited, pending: Pending, phase: Phase) -> ActionCall {
        let ticket = Ticket { agent: self.agent(), number: pending.number, epoch: pending.epoch };
        ActionCall {
            ticket,
            phase,
            memo: self.rows.frames.locals[(self.row, awaited.locals + awaited.memo)],
        }
    }

    /// Asks the host about the action that a thread awaits. Returns whether it has ended.
    #[inline(always)]
    pub fn poll_action(&mut self, host: &mut dyn Host, thread: usize, phase: Phase) -> bool {
        let Thread { site, wait: Wait::Action(pending) } =
            self.rows.frames.threads[(self.row, thread)]
        else {
            return false;
        };
        let awaited = self.awaited(site);
        let mut call = self.recall(awaited, pending, phase);
        let callback = Callback::Extern(awaited.index);
        let arguments = Arguments::Locals(awaited.arguments.from(awaited.locals));
        self.call_host(host, callback, awaited.origin, arguments, Some(&mut call));
        let reply = self.call.reply;
        if self.scratch.has_acted
            && !(awaits(self.threads()[thread].wait, call.ticket) && self.is_running())
        {
            return true;
        }
        self.rows.frames.locals[(self.row, awaited.locals + awaited.memo)] = call.memo;
        match reply {
            Reply::Running if pending.polled => return false,
            Reply::Done(word) => self.end_action(host, thread, word),
            _ => {
                self.threads()[thread].wait =
                    Wait::Action(Pending { polled: !matches!(reply, Reply::Waiting), ..pending })
            }
        }
        self.scratch.has_acted = true;
        matches!(reply, Reply::Done(_))
    }

    fn end_action(&mut self, host: &mut dyn Host, thread: usize, word: Word) {
        let site = self.threads()[thread].site;
        let awaited = self.awaited(site);
        self.threads()[thread].wait = Wait::Ready(self.scratch.base);
        let word = self.conclude(host, awaited, word);
        if self.is_running() {
            self.rows.frames.locals[self.row][awaited.locals + awaited.result] = word;
        }
    }

    /// The extern whose action has this ticket, if it is still pending.
    pub fn pending_action(&self, ticket: Ticket) -> Option<u32> {
        let mut threads = self.rows.frames.threads[self.row].iter().chain(self.paused_threads());
        threads.find(|it| awaits(it.wait, ticket)).map(|thread| self.awaited(thread.site).index)
    }

    /// Ends a pending action. Its label goes on in the agent's next turn.
    pub fn finish_action(&mut self, host: &mut dyn Host, ticket: Ticket, word: Word) {
        let mut finish = |this: &mut Self| {
            if let Some(thread) = this.threads().iter().position(|it| awaits(it.wait, ticket)) {
                this.end_action(host, thread, word);
            }
        };
        finish(self);
        self.each_paused(finish);
        self.settle_next_turn();
    }

    pub fn cancel_action(&mut self, host: &mut dyn Host, site: u32, pending: Pending) {
        let awaited = self.awaited(site);
        let call = self.recall(awaited, pending, Phase::Cancel);
        self.tell_of_cancel(host, awaited.index, awaited.origin, call);
    }

    /// Cancels an action, and leaves its thread waiting for nothing, until a reload drops it.
    pub fn give_up_action(&mut self, host: &mut dyn Host, ticket: Ticket) {
        let mut give_up = |this: &mut Self| {
            if let Some(thread) = this.threads().iter_mut().find(|it| awaits(it.wait, ticket))
                && let Wait::Action(pending) = std::mem::replace(&mut thread.wait, Wait::Branches)
            {
                let site = thread.site;
                this.cancel_action(host, site, pending);
            }
        };
        give_up(self);
        self.each_paused(give_up);
    }

    pub fn cancel_orphan(
        &mut self,
        host: &mut dyn Host,
        &Orphan { ticket, action, memo }: &Orphan,
    ) {
        if let Some(index) = action {
            self.tell_of_cancel(
                host,
                index,
                self.origin(ROOT),
                ActionCall { ticket, phase: Phase::Cancel, memo },
            );
        }
    }

    fn tell_of_cancel(
        &mut self,
        host: &mut dyn Host,
        index: u32,
        origin: Origin,
        mut call: ActionCall,
    ) {
        let (state, span) = (origin.owner.state(), origin.span);
        self.trace(
            host,
            RecordKind::ActionCancel,
            Detail::Action { index, values: &[], state, span },
        );
        self.leaving(|this| {
            this.call_host(host, Callback::Cancel(index), origin, Arguments::NONE, Some(&mut call))
        });
    }
}

fn awaits(wait: Wait, ticket: Ticket) -> bool {
    matches!(wait, Wait::Action(it) if (it.number, it.epoch) == (ticket.number, ticket.epoch))
}
