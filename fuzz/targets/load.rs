//! Any bytes load or are refused, also once their checksum has been made right. What loads runs,
//! reloads, and gives a save that loads with nothing to migrate.
#![no_main]

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::Duration;

use ethogram::{Kept, Library, Machines, Progress, Save, World};

const HEADER: usize = 24;

/// The machines of the saves that are the seeds.
static MACHINES: LazyLock<(Machines, Machines<Kept<String>>)> = LazyLock::new(|| {
    let source = include_str!("../../crates/ethogram/tests/fixtures/format-1/everything.fsm");
    let library = Library::<()>::parse("everything.fsm", source)
        .unwrap()
        .action("walk", |_, _, _: i64| Progress::<i64>::Waiting)
        .action("turn", |_, cx, polls: i64| match cx.tick() % 4 {
            0 => Progress::Done(polls),
            _ => Progress::Running,
        });
    let keeper = Library::parse("keeper.fsm", "machine Keeper { }").unwrap();
    (library.link().unwrap(), keeper.link().unwrap())
});

fn world() -> World {
    let mut world = World::<()>::new(0);
    world.register_for_saves::<String>();
    world.set_observer(|_, record| _ = black_box((record.to_string(), record.place())));
    world
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = black_box(Save::from_bytes(bytes));
    let Some(body) = bytes.get(HEADER..) else { return };
    let (length, checksum) =
        ((body.len() as u64).to_le_bytes(), crc32fast::hash(body).to_le_bytes());
    let sealed = [&b"\x89ETHO\x1a\r\n\x01\0\0\0"[..], &length, &checksum, body].concat();
    let Ok(save) = Save::from_bytes(&sealed) else { return };

    let mut world = world();
    let loaded = world.load(&save, &*MACHINES, &mut ());
    let added = world.load_agents(&save, &*MACHINES, &mut ());
    _ = black_box(
        [loaded, added].map(|it| it.map(|it| it.to_string()).map_err(|it| it.to_string())),
    );
    for tick in 0..6 {
        for agent in world.agents() {
            black_box((agent.fault().map(|it| it.to_string()), format!("{agent:?}")));
            agent.history().for_each(|it| _ = black_box(format!("{it:?} {:?}", it.cause())));
        }
        let actions = world.agents().flat_map(|agent| agent.actions().map(|it| it.1));
        for ticket in Vec::from_iter(actions.filter(|_| tick == 2)) {
            _ = world.finish(ticket, 1, &mut ());
        }
        _ = world.broadcast("go");
        world.tick(Duration::from_secs(1), &mut ());
    }

    // A count that began at its limit may have passed it by now.
    let again = world.save().expect("every context has a codec");
    if let Ok(migration) = self::world().load(&again, &*MACHINES, &mut ()) {
        assert!(migration.is_empty(), "{migration}");
        world.reload(&*MACHINES, &mut ()).expect("what loads also reloads");
    }
});
