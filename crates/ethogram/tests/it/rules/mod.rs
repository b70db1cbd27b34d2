//! The rules of docs/rules.md, sentence by sentence, as whole traces.

mod completion;
mod events;
mod finishing;
mod holds;
mod labels;
mod permission;
mod stack;
mod ticks;
mod timers;
mod transitions;
