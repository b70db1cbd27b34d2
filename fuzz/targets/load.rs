//! Any bytes load or are refused, also once their checksum has been made right. What loads runs,
//! reloads, and gives a save that loads with nothing to migrate.
#![no_main]

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::Duration;

use ethogram::{Kept, Library, Machines, Progress, Save, World};

const HEADER: usize = 24;

type Linked = (Machines, Machines<Kept<String>>);

const SOURCE: &str = include_str!("../../crates/ethogram/tests/fixtures/format-1/everything.fsm");

/// The machines of the saves that are the seeds, and the same after a patch to their labels and timers.
static MACHINES: LazyLock<Linked> = LazyLock::new(|| link(SOURCE));
static PATCHED: LazyLock<Linked> = LazyLock::new(|| {
    let edits = [
        ("let kept = ", "log \"new\"; let added = 1; let kept = "),
        ("hold { wait 3s }", "repeat 2 { wait 1s; wait 30s }"),
        ("await walk(5)", "await turn(5)"),
        ("when true for 4s", "when true for 40s"),
    ];
    link(&edits.iter().fold(SOURCE.to_owned(), |source, (old, new)| source.replace(old, new)))
});

fn link(source: &str) -> Linked {
    let library = Library::<()>::parse("everything.fsm", source)
        .unwrap()
        .action("walk", |_, _, _: i64| Progress::<i64>::Waiting)
        .action("turn", |_, cx, polls: i64| match cx.tick() % 4 {
            0 => Progress::Done(polls),
            _ => Progress::Running,
        });
    let keeper = Library::parse("keeper.fsm", "machine Keeper { }").unwrap();
    (library.link().unwrap(), keeper.link().unwrap())
}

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
    let sealed = [&b"\x89ETHO\x1a\r\n"[..], &bytes[8..12], &length, &checksum, body].concat();
    let Ok(save) = Save::from_bytes(&sealed) else { return };

    run(&save, &MACHINES);
    run(&save, &PATCHED);
});

fn run(save: &Save, machines: &Linked) {
    let mut world = world();
    let loaded = world.load(save, machines, &mut ());
    let added = world.load_agents(save, machines, &mut ());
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
    if let Ok(migration) = self::world().load(&again, machines, &mut ()) {
        assert!(migration.is_empty(), "{migration}");
        world.reload(machines, &mut ()).expect("what loads also reloads");
    }
}
