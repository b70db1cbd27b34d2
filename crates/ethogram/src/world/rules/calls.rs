//! Calls a closure of the host, and does what that had to put off.

use super::actor::Actor;
use super::cx::{ActionCall, Cx};
use super::host::{Arguments, Callback, Host};
use super::scratch::Afterwards;
use crate::program::Origin;
use crate::trace::{Detail, RecordKind};
use crate::value::Word;

impl Actor<'_> {
    /// Leaves the reply in `call`.
    #[inline(always)]
    pub fn call_host(
        &mut self,
        host: &mut dyn Host,
        callback: Callback,
        origin: Origin,
        arguments: Arguments,
        action: Option<&mut ActionCall>,
    ) {
        (self.call.origin, self.call.arguments) = (origin, arguments);
        if let Some(action) = &action {
            self.call.action = Some(**action);
        }
        host.call(callback, Cx::of(self));
        if let Some(action) = action {
            action.memo = self.call.action.take().map_or(Word::Nothing, |it| it.memo);
        }
        if self.call.needs_the_rules.get() || self.scratch.has_acted {
            self.end_call(host);
        }
    }

    #[inline(never)]
    fn end_call(&mut self, host: &mut dyn Host) {
        Cx::of(self).end();
        let reply = self.call.reply;
        self.catch_up(host);
        self.call.reply = reply;
    }

    /// Linking has checked what it could. A result of a dynamic type is only known now.
    #[inline]
    pub fn result_of(
        &mut self,
        host: &mut dyn Host,
        index: u32,
        word: Word,
        origin: Origin,
    ) -> Word {
        let unit = &self.definition.unit;
        match unit.fit(word, unit.module.externs[index as usize].result) {
            Some(word) => word,
            None => self.fit_result(host, index, word, origin),
        }
    }

    #[cold]
    fn fit_result(&mut self, host: &mut dyn Host, index: u32, word: Word, origin: Origin) -> Word {
        let declared = &self.definition.unit.module.externs[index as usize];
        let what = format_args!("the result of `{}`", declared.name);
        match self.common.texts.fit(&self.definition.unit, word, declared.result, what) {
            Ok(word) => return word,
            Err(error) => self.fault(origin, format_args!("{error}")),
        }
        self.catch_up(host);
        Word::Nothing
    }

    /// Does what was put off for want of the host.
    #[inline]
    pub fn catch_up(&mut self, host: &mut dyn Host) {
        if !self.scratch.todo.afterwards.is_empty() {
            self.do_afterwards(host);
        }
    }

    #[cold]
    fn do_afterwards(&mut self, host: &mut dyn Host) {
        while let Some(next) = self.scratch.todo.afterwards.pop_front() {
            match next {
                Afterwards::Log(text, state, span) => {
                    self.trace(host, RecordKind::Log, Detail::Log(&text, state, span));
                }
                Afterwards::Refused(it) => {
                    self.trace(host, RecordKind::Refused, Detail::Refusal(&it))
                }
                Afterwards::Faulted(it) => self.trace(host, RecordKind::Fault, Detail::Fault(&it)),
                Afterwards::Undeliverable(event) => {
                    let reason = Some("it was sent to no living agent");
                    self.trace(
                        host,
                        RecordKind::Dropped,
                        Detail::Event { event, payload: &[], reason },
                    );
                }
                Afterwards::Jump(state, label) => self.jump(host, state, label),
                Afterwards::CancelWaits => self.cancel_waits(host),
                Afterwards::StopLabels => self.stop_labels(host),
            }
        }
    }
}
