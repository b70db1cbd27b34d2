//! A game to attach the studio to. It runs until it is stopped.
//!
//! ```sh
//! cargo run -p ethogram --features debug --example attach
//! ethogram-studio crates/ethogram/examples/attach --attach ADDRESS
//! ```

use std::time::Duration;

use ethogram::{Error, Library, Machine, Progress, TimeStep, World};

const FRAME: TimeStep = TimeStep::hz(60);

#[derive(Default)]
struct Game {
    speech: Vec<String>,
}

fn populate(world: &mut World<Game>, game: &mut Game) -> Result<(), Error> {
    let sentry = Library::<Game>::parse("sentry.fsm", include_str!("sentry.fsm"))?
        .function("say", |game, cx, line: String| {
            game.speech.push(format!("{}: {line}", cx.name()))
        })
        .action("walk", |_, cx, steps: i64| {
            let taken = cx.memo::<i64>().unwrap_or(0) + 1;
            cx.set_memo(taken);
            if taken < steps { Progress::Running } else { Progress::Done(()) }
        })
        .link()?
        .get("Sentry")?;
    // The studio shows a machine from the builder too, though it has no text to edit.
    let torch = Machine::<Game>::builder("Torch")
        .state("Burning", |s| s.after(Duration::from_secs(3), "Guttering"))
        .state("Guttering", |s| s.after(Duration::from_millis(500), "Burning"))
        .build()?;

    world.spawn(sentry.agent().name("north"), game)?;
    world.spawn(sentry.agent().name("south"), game)?;
    world.spawn(torch.agent().name("torch"), game).map(drop)
}

fn main() -> Result<(), Error> {
    let (mut world, mut game) = (World::new(0), Game::default());
    println!("{}", world.listen(0)?);

    populate(&mut world, &mut game)?;
    loop {
        world.tick(FRAME, &mut game).faults().iter().for_each(|fault| eprintln!("{fault}"));
        game.speech.drain(..).for_each(|line| println!("{line}"));
        std::thread::sleep(FRAME.duration());
    }
}

#[test]
fn an_alarm_makes_both_sentries_speak() -> Result<(), Error> {
    let (mut world, mut game) = (World::new(0), Game::default());
    populate(&mut world, &mut game)?;
    world.broadcast(("alarm", (2.0,)))?;
    world.tick(FRAME, &mut game).check()?;
    assert_eq!(game.speech, ["north: Who goes there?", "south: Who goes there?"]);
    Ok(())
}
