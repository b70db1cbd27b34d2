//! The Rust builder, and what closures can do.
//!
//! Most tests here are of twins: a machine in text and one from the builder, which must give the
//! same whole trace.

mod bindings;
mod cx;
mod editing;
mod errors;
mod labels;
mod linking;
mod saving;
mod states;
mod transitions;
mod values;

use std::time::Duration;

use ethogram::{Cx, Library, Machine, MachineBuilder};

use crate::rig::{Rig, Trace, stocked};

pub const SECOND: Duration = Duration::from_secs(1);

#[track_caller]
pub fn m() -> MachineBuilder<Trace> {
    Machine::builder("M")
}

#[track_caller]
pub fn built(builder: MachineBuilder<Trace>) -> Rig {
    Rig::linked(Library::new().machine(builder))
}

/// A closure that logs a text.
pub fn say(text: &'static str) -> impl Fn(&mut Trace, &mut Cx) + Send + Sync {
    move |_, cx| cx.log(text)
}

/// A closure that reads the stock `shared` value.
fn flag(_: &mut Trace, cx: &mut Cx) -> bool {
    cx.shared("flag")
}

fn hit(cx: &Cx) -> i64 {
    cx.payload().expect("`hit` has a number")
}

/// Plays a script, in which `*` is a tick of a second, `hit:3` an event with a payload, `+flag` and
/// `-flag` write the shared value, `goto:A`, `push:A` and `pop` are the host's, and any other word
/// is an event. Gives the trace of the start and of each word, with `/` between them.
pub fn play(mut rig: Rig, script: &str) -> String {
    let mut parts = vec![rig.take()];
    for word in script.split_whitespace() {
        parts.push(match word.split_once(':').unwrap_or((word, "")) {
            ("*", _) => rig.tick(SECOND),
            ("+flag" | "-flag", _) => {
                rig.flag(word == "+flag");
                continue;
            }
            ("goto", state) => rig.goto(state),
            ("push", state) => rig.push(state),
            ("pop", _) => rig.pop(),
            (event, "") => rig.dispatch(event),
            (event, number) => rig.dispatch((event, number.parse::<i64>().unwrap())),
        });
    }
    parts.join("/")
}

/// The trace that a machine with this body and its twin both give.
#[track_caller]
fn twins(body: &str, builder: MachineBuilder<Trace>, script: &str) -> String {
    let written = play(Rig::linked(stocked(&format!("machine M {{ {body}\n}}"))), script);
    let builder = builder.shared("flag", false).event::<i64>("hit");
    let builder = ["go", "back", "next"].into_iter().fold(builder, |it, name| it.event::<()>(name));
    assert_eq!(play(built(builder), script), written, "the builder is on the left");
    written
}
