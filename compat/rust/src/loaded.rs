//! Text with an import and externs, which is tested, saved, rolled back and reloaded.

use ethogram::{
    Agent, Batching, Error, ErrorKind, Library, Machines, Progress, Save, Source, SyncTest, Ticket,
    TimeStep, World,
};

const HOST: &str = "
extern fn price(item: text) -> int
extern action walk(to: vec2) -> bool
event order(item: text, from: agent)
shared tax = 0
";

const SHOP: &str = r#"
import "../host.fsm"

machine Clerk(desk: vec2) {
    var takings = 0
    state Idle { on order(item) -> Fetching { takings += price(item) + tax } }
    state Fetching {
        run { let found = await walk(desk); wait random(1s, 2s); log "found {found}" }
        on FINISHED -> Idle
    }
}

test "it starts idle" {
    let clerk = spawn Clerk(desk: vec2(0, 0))
    expect clerk in Idle
}
"#;

#[derive(Clone, Default)]
struct Game {
    lines: Vec<String>,
    walks: Vec<Ticket>,
}

fn read(shop: &str) -> Result<Library<Game>, Error> {
    Library::load([Source::new("shop/clerk.fsm", shop)], |import| match &*import.path() {
        "host.fsm" => Ok(Source::new(import.path(), HOST)),
        other => Err(format!("no {other}").into()),
    })
}

fn link(shop: &str) -> Result<Machines<Game>, Error> {
    read(shop)?
        .function("price", |_, _, item: String| item.len() as i64)
        .action("walk", |game, cx, to: [f32; 2]| {
            game.lines.push(format!("{:?} to {to:?}", cx.phase().unwrap()));
            game.walks.push(cx.ticket());
            Progress::<bool>::Waiting
        })
        .on_cancel("walk", |game, _| game.walks.clear())
        .link()
}

fn observed() -> World<Game> {
    let mut world = World::<Game>::new(11);
    world.set_observer(|game, record| game.lines.extend(crate::describe(record)));
    world
}

pub fn play() -> Result<Vec<String>, Error> {
    let (machines, mut world, mut game) = (link(SHOP)?, observed(), Game::default());
    let tests = read(SHOP)?.tests()?;
    game.lines.extend(tests.iter().map(|it| format!("{}: {}", it.name(), it.run(0).is_ok())));
    game.lines.push(read(SHOP)?.link().unwrap_err().code().into());

    let clerk = machines.get("Clerk")?.agent().name("clerk").set("desk", [1.0, 2.0]);
    let clerk = world.spawn(clerk, &mut game)?;
    world.set_batching(Batching::Off);
    world.set_shared("tax", 2)?;
    world.broadcast(("order", ("lamp", None::<Agent>)))?;
    world.tick(TimeStep::hz(10), &mut game).check()?;

    let mut save = world.save()?;
    save.attach("level", *b"shop");
    let bytes = save.to_bytes();
    assert_eq!(Save::from_bytes(&bytes[..30]).unwrap_err().kind(), ErrorKind::BadSave);
    let (save, checksum, mut world) = (Save::from_bytes(&bytes)?, world.checksum(), observed());
    assert!(world.load(&save, &machines, &mut game)?.is_empty());
    assert_eq!((world.checksum(), save.attachment("level")), (checksum, Some(&b"shop"[..])));

    let snapshot = world.snapshot()?;
    world.force(clerk, "Idle", &mut game)?;
    world.restore(&snapshot);
    let (_, ticket) = world.agent(clerk)?.actions().next().unwrap();
    assert!(world.finish(ticket, true, &mut game)?);

    let patched = SHOP.replace("takings", "till");
    let patched = link(&patched.replace("var till", "var tips = 1; var till was \"takings\""))?;
    for adjustment in world.reload(&patched, &mut game)?.adjustments() {
        game.lines.push(format!("{:?} {}", adjustment.kind(), adjustment.subject()));
    }
    let mut sync = SyncTest::new(3);
    for _ in 0..25 {
        sync.advance(&mut world, &mut game, (), |world, game, ()| {
            world.tick(TimeStep::hz(10), game);
        })?;
    }

    let mut elsewhere = observed();
    let moved = elsewhere.load_agents(&world.save_agents([clerk])?, &patched, &mut game)?;
    let agents = Vec::from_iter(moved.agents().map(|(_, new)| new));
    elsewhere.set_each("tips", agents.iter().map(|&agent| (agent, 5)))?;
    for (name, value) in elsewhere.agent(agents[0])?.variables() {
        game.lines.push(format!("{name} = {value}"));
    }
    Ok(game.lines)
}
