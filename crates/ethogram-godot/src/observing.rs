//! From the world's records to signals and messages.

use ethogram::{Record, RecordKind};
use godot::prelude::*;

use crate::report;
use crate::runtime::{self, Host};
use crate::singleton::Ethogram;

pub fn is_traced() -> bool {
    Ethogram::singleton().has_connections("recorded")
}

pub fn observe(runtime: Host, record: &Record) {
    let agent = record.agent();
    if runtime.is_traced.get() {
        let (name, text) = (record.name().to_string(), record.to_string());
        let arguments =
            vec![(record.tick() as i64).to_variant(), name.to_variant(), text.to_variant()];
        emit(runtime, Ethogram::singleton().instance_id(), "recorded", arguments);
    }
    let tell = |signal, argument: Option<Variant>| {
        runtime.ties.borrow_mut().note_change(agent);
        if let Some(body) = runtime.ties.borrow().body(agent) {
            emit(runtime, body.node, signal, argument.into_iter().collect());
        }
    };
    let change = |signal| {
        tell(signal, record.state().map(|state| StringName::from(state).to_variant()));
    };
    let text = || record.text().unwrap_or_default();
    match record.kind() {
        RecordKind::Enter | RecordKind::Set => change("state_entered"),
        RecordKind::Exit => change("state_exited"),
        RecordKind::Pause => change("state_paused"),
        RecordKind::Resume => change("state_resumed"),
        RecordKind::End => tell("ended", None),
        RecordKind::Log if !runtime.is_traced.get() => {
            godot_print!("{}: {}", record.name(), text())
        }
        RecordKind::Fault => {
            let place = record.place().map(|it| format!(" at {it}")).unwrap_or_default();
            let message = format!("{} faulted{place}: {}", record.name(), text());
            report::error(&message);
            tell("faulted", Some(message.to_variant()));
        }
        RecordKind::Despawn => {
            runtime.ties.borrow().body(agent).inspect(|body| emit_despawned(runtime, body.node));
            runtime.ties.borrow_mut().see_off(agent);
            runtime.actions.forget_agent(agent);
        }
        _ => {}
    }
}

/// Emits a signal once the world is free, unless its object has gone by then.
pub fn emit(runtime: Host, object: InstanceId, signal: &'static str, arguments: Vec<Variant>) {
    runtime.notify(move || {
        if let Some(mut object) = runtime::find::<Object>(object) {
            object.emit_signal(signal, &arguments);
        }
    });
}

/// A game may free the node on this signal, so it does not come if another agent has taken its place.
pub fn emit_despawned(runtime: Host, id: InstanceId) {
    runtime.notify(move || {
        let has_another = runtime.ties.borrow().own_agent(id).is_some()
            || runtime.starting.borrow().postponed.contains(&id);
        if let Some(mut node) = runtime::find::<Object>(id).filter(|_| !has_another) {
            node.emit_signal("despawned", &[]);
        }
    });
}
