//! Each module is a small game that writes what happens to a list of lines.
#![cfg(test)]

mod built;
mod loaded;

use ethogram::{Record, RecordKind};

/// Only the kinds of record that the first release has, and none of their wording.
fn describe(record: &Record<'_>) -> Option<String> {
    let subject = match record.kind() {
        RecordKind::Enter | RecordKind::Exit | RecordKind::Pause | RecordKind::Resume => {
            format!("{} by {}", record.state()?, record.cause()?.operation().as_str())
        }
        RecordKind::Event | RecordKind::Deferred | RecordKind::Dropped => record.event()?.into(),
        RecordKind::ActionStart | RecordKind::ActionFinish | RecordKind::ActionCancel => {
            record.action()?.into()
        }
        RecordKind::Log => record.text()?.into(),
        RecordKind::Refused | RecordKind::Fault | RecordKind::End | RecordKind::Despawn => {
            String::new()
        }
        _ => return None,
    };
    let line = format!("{} {} {} {subject}", record.tick(), record.name(), record.kind().as_str());
    Some(line.trim_end().into())
}

#[test]
fn machines_from_the_builder() {
    assert_eq!(built::play().unwrap(), Vec::from_iter(include_str!("built.txt").lines()));
}

#[test]
fn machines_from_text() {
    assert_eq!(loaded::play().unwrap(), Vec::from_iter(include_str!("loaded.txt").lines()));
}

#[test]
fn what_may_cross_threads() {
    fn shared<T: Send + Sync + 'static>() {}
    shared::<(ethogram::Machine, ethogram::Machines, ethogram::World, ethogram::Instance)>();
    shared::<(ethogram::Save, ethogram::Snapshot, ethogram::Error, ethogram::Report)>();
}
