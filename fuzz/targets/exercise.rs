//! What the targets for text do with a library that has loaded.

use std::hint::black_box;
use std::time::Duration;

use ethogram::{Library, StateOutline, Value, World};

/// Agents can spawn more at a great rate, which is slow and finds nothing new.
const CROWD: usize = 100;

/// Binds each extern to its type's zero, and runs an agent of each machine for a few ticks. The
/// events that `text` declares without fields are sent in turn.
pub fn run(mut library: Library<()>, text: &str) {
    let declared = text.lines().filter_map(|line| line.strip_prefix("event "));
    let events: Vec<_> = declared.filter_map(|event| library.parse_event(event).ok()).collect();
    let externs = library.externs().map(|it| (it.name().to_owned(), it.is_action(), it.zero()));
    for (name, is_action, zero) in Vec::from_iter(externs) {
        library = match is_action {
            true => library.action(&name, move |_: &mut (), _, _: Vec<Value>| zero.clone()),
            false => library.function(&name, move |_: &mut (), _, _: Vec<Value>| zero.clone()),
        };
    }
    let machines = library.link().expect("every extern is bound");

    let mut world = World::<()>::new(0);
    world.set_observer(|_, record| _ = black_box(record.to_string()));
    for machine in machines.iter().take(4) {
        walk(machine.outline());
        // A parameter may have no default.
        _ = world.spawn(&machine, &mut ());
    }
    for tick in 0..12 {
        if world.len() > CROWD {
            break;
        }
        if let Some((name, payload)) = events.get(tick % events.len().max(1)) {
            _ = world.broadcast((&**name, &**payload));
        }
        world.tick(Duration::from_millis(if tick % 4 == 3 { 700 } else { 16 }), &mut ());
    }
}

fn walk(state: StateOutline) {
    state.transitions().for_each(|it| _ = black_box((it.place(), it.source())));
    state.children().for_each(walk);
}
