//! Transitions: the list `transitions`, and then `on`, which is keyed by event.

use std::time::Duration;

use ethogram::{Builder, Cx, Target};
use mlua::prelude::*;

use super::{Definitions, Node, Part, each_entry, optionally};
use crate::boundary::Text;
use crate::host::Host;
use crate::time::{self, Delay, with_delay};

impl Definitions<'_> {
    pub(super) fn transitions<Of>(
        &self,
        state: Builder<Host, Of>,
        node: &Node,
    ) -> Builder<Host, Of> {
        let state = node.list("transitions").iter().fold(state, |it, node| self.listed(it, node));
        each_entry(state, node, "on", |state, event, part| match part.value {
            LuaValue::String(_) => state.on(event, Target::states(part.names())),
            LuaValue::Function(_) => optionally(state, self.function(&part), |it, action| {
                it.on(event, Target::stay()).then(action.handler())
            }),
            _ => optionally(state, part.node(), |it, node| {
                self.amend(it.on(event, target(&node)), &node)
            }),
        })
    }

    fn listed<Of>(&self, state: Builder<Host, Of>, node: &Node) -> Builder<Host, Of> {
        let to = target(node);
        let state = if let Some(events) = node.part("on") {
            state.on(events.names(), to)
        } else if let Some(condition) = node.part("when") {
            let Some(condition) = self.function(&condition).map(|it| it.condition()) else {
                return state;
            };
            match node.get::<Delay>("lasting") {
                Some(delay) => with_delay!(delay, |time| state.when_for(condition, time, to)),
                None => state.when(condition, to),
            }
        } else if let Some(time) = node.part("after") {
            match self.computed_time(&time) {
                Some(time) => state.after_with(time, to),
                None => optionally(state, time.get::<Delay>(), |it, delay| {
                    with_delay!(delay, |time| it.after(time, to))
                }),
            }
        } else if node.flag("always") {
            state.always(to)
        } else {
            node.mistake("a transition needs `on`, `when`, `after` or `always`");
            state
        };
        self.amend(state, node)
    }

    fn amend<Of>(&self, mut state: Builder<Host, Of>, node: &Node) -> Builder<Host, Of> {
        state =
            optionally(state, self.callback(node, "guard"), |it, guard| it.guard(guard.guard()));
        state =
            optionally(state, self.callback(node, "action"), |it, then| it.then(then.handler()));
        if node.flag("urgent") { state.urgent() } else { state }
    }

    /// A time that is a function, which gives seconds.
    pub(super) fn computed_time(
        &self,
        part: &Part,
    ) -> Option<impl Fn(&mut Host, &mut Cx) -> Duration + use<>> {
        part.value.as_function()?;
        Some(self.function(part)?.giving(|seconds, _| time::seconds(&seconds)))
    }
}

fn target(node: &Node) -> Target {
    let target = if let Some(states) = node.part("to") {
        Target::states(states.names())
    } else if let Some(states) = node.part("restart") {
        Target::restart(states.names())
    } else if let Some(state) = node.get::<Text>("push") {
        Target::push(state)
    } else if node.flag("pop") {
        Target::pop()
    } else {
        Target::stay()
    };
    optionally(target, node.get::<Text>("at"), Target::at)
}
