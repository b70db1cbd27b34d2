//! The rules of docs/rules.md, sentence by sentence, as whole traces.

mod agents;
mod collections;
mod completion;
mod events;
mod faults;
mod finishing;
mod holds;
mod labels;
mod limits;
mod mail;
mod names;
mod observing;
mod others;
mod permission;
mod runaways;
mod scripts;
mod stack;
mod suspending;
mod ticks;
mod timers;
mod transitions;
mod warnings;
mod wide;
