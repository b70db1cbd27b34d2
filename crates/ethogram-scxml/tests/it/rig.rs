//! Imports a document, runs it, and keeps its trace: `+A` is an entry, `-A` an exit, and a log is
//! its text in quotes.

use std::time::Duration;

use ethogram::{Instance, Library, RecordKind, World};
use ethogram_scxml::{event_name, import};

pub fn scxml(body: &str) -> String {
    format!(r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">{body}</scxml>"#)
}

/// Each error as `line: message`.
pub fn errors(document: &str) -> Vec<String> {
    let errors = import("test.scxml", document, &[]).unwrap_err();
    errors
        .diagnostics()
        .iter()
        .map(|error| format!("{}: {}", error.place().unwrap().line(), error.message()))
        .collect()
}

/// A tick is a millisecond. Each event comes in a tick of its own, after a `|`; an empty name
/// only lets the tick pass.
pub fn trace(document: &str, events: &[&str]) -> String {
    let imported =
        import("test.scxml", document, events).unwrap_or_else(|it| panic!("{it:#?}\n{document}"));
    let machines = Library::parse("test.fsm", imported.text()).unwrap().link().unwrap();
    let (mut world, mut trace) = (World::<Vec<String>>::new(0), Vec::new());
    world.set_observer(|trace, record| match record.kind() {
        RecordKind::Enter => trace.push(format!("+{}", record.state().unwrap())),
        RecordKind::Exit => trace.push(format!("-{}", record.state().unwrap())),
        RecordKind::Log => trace.push(format!("'{}'", record.text().unwrap())),
        RecordKind::Fault | RecordKind::Refused => trace.push(format!("[{record}]")),
        _ => {}
    });
    let mut instance = Instance::new(world, machines.iter().next().unwrap(), &mut trace).unwrap();
    for event in events {
        trace.push("|".into());
        if !event.is_empty() && instance.world().is_running() {
            instance.send(&*event_name(event)).unwrap();
        }
        instance.tick(Duration::from_millis(1), &mut trace);
    }
    trace.join(" ")
}
