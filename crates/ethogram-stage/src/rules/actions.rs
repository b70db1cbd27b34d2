//! The life of a `move_to` or a `play`, as the engine sees it.
//!
//! An action's last event must reach the state that awaits it, and so must come before the label goes
//! on. A turn reads its mail before it polls, so an action is polled, and gives its result then. One
//! that the turn did not poll, for its machine's `rate`, is finished by ticket straight afterwards.

use ethogram::{Cx, Phase, Progress, Ticket, Value};

use super::Set;
use crate::state::{Ended, Game};

impl Game {
    /// Numbers an action that is starting.
    pub fn begin_action(&mut self, cx: &mut Cx<'_>) -> i64 {
        self.actions = self.actions.wrapping_add(1);
        cx.set_memo(self.actions);
        self.actions
    }

    pub fn end_action(&mut self, action: i64, ticket: Option<Ticket>, result: Option<bool>) {
        self.ended.insert(action, Ended { result, ticket });
    }

    /// The answer of an action that is over. A load is no turn, so then it still has to wait for one.
    pub fn last_word<T>(
        &mut self,
        cx: &Cx<'_>,
        result: impl FnOnce(Option<bool>) -> T,
    ) -> Option<Progress<T>> {
        let action = cx.memo()?;
        if cx.phase() == Some(Phase::Restored) {
            self.ended.get_mut(&action)?.ticket = Some(cx.ticket());
            return Some(Progress::Running);
        }
        self.ended.remove(&action).map(|it| Progress::Done(result(it.result)))
    }
}

impl Set {
    pub fn finish_unpolled(&mut self) {
        for Ended { result, ticket } in std::mem::take(&mut self.game.ended).into_values() {
            let result = result.map_or(Value::Nothing, Value::Bool);
            self.outbox.results.extend(ticket.map(|ticket| (ticket, result)));
        }
    }
}
