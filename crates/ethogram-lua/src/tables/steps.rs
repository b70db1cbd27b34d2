//! Labels, as lists of steps.
//!
//! They are not Lua coroutines, which could be neither saved nor rolled back. A step is a function,
//! `"break"`, `"continue"`, `"return"`, or a table whose key says what it is and whose list part is
//! its body.

use ethogram::{Choose, Progress, Shape, Steps, Type, Value};
use mlua::prelude::*;

use super::{Definitions, Node, Part, literal, optionally};
use crate::boundary::Text;
use crate::callback::Callback;
use crate::host::Host;
use crate::time::{Count, Delay, with_delay};

type Label = Steps<Host>;

impl Definitions<'_> {
    pub(super) fn steps(&self, label: Label, body: &Node) -> Label {
        self.parts(label, body.items())
    }

    fn parts<'a: 'n, 'n>(&self, label: Label, parts: impl Iterator<Item = Part<'a, 'n>>) -> Label {
        let label = label.written_at(&self.place.0, self.place.1);
        parts.fold(label, |label, step| match &step.value {
            LuaValue::Function(_) => {
                optionally(label, self.function(&step), |it, code| it.then(code.hook()))
            }
            LuaValue::String(word) if word == "break" => label.break_loop(),
            LuaValue::String(word) if word == "continue" => label.continue_loop(),
            LuaValue::String(word) if word == "return" => label.end(),
            _ => optionally(label, step.node(), |label, node| self.wait(label, &node)),
        })
    }

    fn wait(&self, label: Label, node: &Node) -> Label {
        let callback = |key| self.callback(node, key);
        if let Some(time) = node.part("wait") {
            match self.computed_time(&time) {
                Some(time) => label.wait_with(time),
                None => optionally(label, time.get::<Delay>(), |it, delay| {
                    with_delay!(delay, |time| it.wait(time))
                }),
            }
        } else if let Some(condition) = callback("wait_until") {
            label.wait_until(condition.condition())
        } else if let Some(event) = node.get::<Text>("wait_for") {
            match callback("guard") {
                Some(guard) => label.wait_for_if(event, guard.guard()),
                None => label.wait_for(event),
            }
        } else if let Some(code) = callback("every_tick") {
            label.every_tick(move |host, cx| code.run(host, cx, vec![Value::Float(cx.dt())]))
        } else if let Some(action) = callback("await") {
            let label =
                awaited(label, node.get::<Text>("name").as_deref().unwrap_or("action"), action);
            optionally(label, callback("cancel"), |it, cancel| it.on_cancel(cancel.hook()))
        } else {
            self.control(label, node)
        }
    }

    fn control(&self, label: Label, node: &Node) -> Label {
        let body = |label| self.steps(label, node);
        if let Some(condition) = self.callback(node, "when") {
            let label = label.if_then(condition.condition(), body);
            optionally(label, node.node("otherwise"), |it, rest| {
                it.otherwise(|it| self.steps(it, &rest))
            })
        } else if let Some(condition) = self.callback(node, "as_long_as") {
            label.repeat_while(condition.condition(), body)
        } else if let Some(times) = node.part("times") {
            match times.value.as_function().and_then(|_| self.function(&times)) {
                Some(times) => label.repeat_with(
                    times.giving(|it, lua| Ok(Count::<u32>::from_lua(it, lua)?.0)),
                    body,
                ),
                None => label.repeat(times.get().map_or(0, |Count(times)| times), body),
            }
        } else if let Some(body) = node.node("loop") {
            label.forever(|it| self.steps(it, &body))
        } else if let Some(body) = node.node("hold") {
            label.hold(|it| self.steps(it, &body))
        } else if let Some(branches) = node.node("all") {
            label.all(|it| self.steps(it, &branches))
        } else if node.part("race").is_some() {
            label.race(|race| {
                node.list("race").iter().fold(race, |race, arm| {
                    let (wait, rest) = (arm.items().take(1), arm.items().skip(1));
                    race.arm(|it| self.parts(it, wait), |it| self.parts(it, rest))
                })
            })
        } else if node.part("choose").is_some() {
            label.choose(|choose| {
                let choose =
                    node.list("choose").iter().fold(choose, |it, arm| self.choice(it, arm));
                optionally(choose, node.node("otherwise"), |it, rest| {
                    it.otherwise(|it| self.steps(it, &rest))
                })
            })
        } else {
            label.block(body)
        }
    }

    fn choice(&self, choose: Choose<Host>, arm: &Node) -> Choose<Host> {
        let body = |label| self.steps(label, arm);
        let weight = arm.part("weight");
        let mut choose = match weight
            .as_ref()
            .filter(|it| it.value.is_function())
            .and_then(|it| self.function(it))
        {
            Some(weight) => choose.arm_with(weight.giving(f32::from_lua), body),
            None => {
                choose.arm(weight.as_ref().and_then(literal).unwrap_or(Value::Float(1.0)), body)
            }
        };
        choose = optionally(choose, self.callback(arm, "guard"), |it, guard| {
            it.guard(guard.condition())
        });
        choose = optionally(choose, arm.get("streak"), |it, Count(picks)| it.streak(picks));
        optionally(choose, arm.get("drought"), |it, Count(misses)| it.drought(misses))
    }
}

/// It gives no result: the function can set a variable instead.
fn awaited(label: Label, name: &str, action: Callback) -> Label {
    let action = action.action(Shape::Plain(Type::Nothing));
    label.action(name, move |host, cx| {
        action(host, cx, Vec::new()).map(|progress| match progress {
            Progress::Running => Progress::Running,
            Progress::Waiting => Progress::Waiting,
            _ => Progress::Done(()),
        })
    })
}
