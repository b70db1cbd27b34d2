//! What a state's table holds. A machine's can hold the same.

use ethogram::{Builder, StateBuilder, Value};

use super::{Definitions, Node, each_entry, literal, optionally};
use crate::boundary::Text;
use crate::host::Host;
use crate::time::{Delay, with_delay};

impl Definitions<'_> {
    pub(super) fn contents<Of>(
        &self,
        mut state: Builder<Host, Of>,
        node: &Node,
    ) -> Builder<Host, Of> {
        state = each_entry(state, node, "vars", |it, name, initial| {
            optionally(it, literal(&initial), |it, initial| it.var(name, initial))
        });
        state = optionally(state, node.part("was"), |it, names| it.was(names.names()));
        state = optionally(state, node.flag("keep_time").then_some(()), |it, ()| it.keep_time());
        state = optionally(state, node.part("blocks"), |it, states| it.blocks(states.names()));
        state = optionally(state, node.part("blocks_all_except"), |it, states| {
            it.blocks_all_except(states.names())
        });
        state = self.hooks(state, node);
        state = self.transitions(state, node);
        state = optionally(state, node.node("defer"), defer);
        state = optionally(state, node.node("run"), |it, body| it.run(|it| self.steps(it, &body)));
        state = each_entry(state, node, "labels", |it, name, body| {
            optionally(it, body.node(), |it, body| it.label(name, |it| self.steps(it, &body)))
        });
        self.children(state, node)
    }

    fn hooks<Of>(&self, mut state: Builder<Host, Of>, node: &Node) -> Builder<Host, Of> {
        let hook = |key| self.callback(node, key);
        state = optionally(state, hook("enter"), |it, hook| it.enter(hook.hook()));
        state = optionally(state, hook("exit"), |it, hook| it.exit(hook.hook()));
        state = optionally(state, hook("pause"), |it, hook| it.pause(hook.hook()));
        state = optionally(state, hook("resume"), |it, hook| it.resume(hook.hook()));
        state = optionally(state, hook("update"), |it, hook| {
            it.update(move |host, cx| hook.run(host, cx, vec![Value::Float(cx.dt())]))
        });
        each_entry(state, node, "observe", |it, event, hook| {
            optionally(it, self.function(&hook), |it, hook| it.observe(event, hook.handler()))
        })
    }

    /// States are a list, in which each has a `name`, or else are keyed by their names.
    fn children<Of>(&self, mut state: Builder<Host, Of>, node: &Node) -> Builder<Host, Of> {
        let initial = node.part("initial").map(|it| it.names());
        let is_chosen =
            initial.is_some() || node.get::<Text>("kind").as_deref() == Some("parallel");
        state = optionally(state, initial, Builder::initial);
        let Some(states) = node.node("states") else { return state };
        let mut listed = 0;
        for child in states.items().filter_map(|it| it.node()) {
            listed += 1;
            match child.get::<Text>("name") {
                Some(name) => state = self.child(state, &name, &child),
                None => child.mistake("a state in a list needs a `name`"),
            }
        }
        for (index, (name, child)) in states.entries().enumerate() {
            if index == 1 && listed == 0 && !is_chosen {
                node.mistake(
                    "it needs `initial`, since states that are keyed by name have no first",
                );
            }
            state = optionally(state, child.node(), |it, child| self.child(it, &name, &child));
        }
        state
    }

    fn child<Of>(&self, parent: Builder<Host, Of>, name: &str, node: &Node) -> Builder<Host, Of> {
        let contents = |state: StateBuilder<Host>| self.contents(self.placed(state), node);
        match node.get::<Text>("kind").as_deref() {
            None => parent.state(name, contents),
            Some("parallel") => parent.parallel(name, contents),
            Some("final") => parent.final_state(name, contents),
            Some("history") => parent.history(name, contents),
            Some("deep_history") => parent.deep_history(name, contents),
            Some(kind) => {
                node.mistake(format_args!(
                    "there is no kind `{kind}`; there are: parallel, final, history, deep_history"
                ));
                parent.state(name, contents)
            }
        }
    }
}

/// Each event is listed, or is the key of how long to keep it.
fn defer<Of>(state: Builder<Host, Of>, events: Node) -> Builder<Host, Of> {
    let state = events.items().filter_map(|it| it.get::<Text>()).fold(state, Builder::defer);
    events.entries().fold(state, |state, (event, time)| {
        optionally(state, time.get::<Delay>(), |it, delay| {
            with_delay!(delay, |time| it.defer_for(event, time))
        })
    })
}
