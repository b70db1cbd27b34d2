//! The scenario that every binding plays. `examples/courier/README.md` gives its steps.

use std::time::Duration;
use std::{env, fs};

use ethogram::{Cx, Library, Machines, Phase, Progress, Save, World};

type Lines = Vec<String>;
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn walk(_: &mut Lines, cx: &mut Cx, blocks: i64) -> Progress<i64> {
    let steps = cx.memo().unwrap_or(0) + i64::from(cx.phase() == Some(Phase::Poll));
    cx.set_memo(steps);
    if steps < blocks * 2 { Progress::Running } else { Progress::Done(steps) }
}

fn link(source: &str) -> Result<Machines<Lines>> {
    Ok(Library::<Lines>::parse("courier.fsm", source)?
        .function("fare", |_, _, (blocks, weight): (i64, f32)| blocks as f32 * 2.0 + weight)
        .action("walk", walk)
        .link()?)
}

fn observe(world: &mut World<Lines>) {
    world.set_observer(|lines, it| lines.push(format!("{} {} {it}", it.tick(), it.name())));
}

fn tick(world: &mut World<Lines>, times: u32, lines: &mut Lines) -> Result<()> {
    Ok((0..times).try_for_each(|_| world.tick(Duration::from_millis(100), lines).check())?)
}

fn first_half(machines: &Machines<Lines>, lines: &mut Lines) -> Result<Vec<u8>> {
    let (courier, mut world) = (machines.get("Courier")?, World::new(7));
    observe(&mut world);
    let ada = world.spawn(courier.agent().name("ada").set("tip", 0.5), lines)?;
    let bo = world.spawn(courier.agent().name("bo"), lines)?;
    world.send(ada, ("order", ("tea", 3, 1.5)))?;
    world.send(bo, ("order", ("ink", 1, 0.25)))?;
    tick(&mut world, 2, lines)?;
    world.send(ada, ("bark", Duration::from_millis(300)))?;
    tick(&mut world, 2, lines)?;
    Ok(world.save()?.to_bytes())
}

fn second_half(machines: &Machines<Lines>, save: &[u8], lines: &mut Lines) -> Result<()> {
    lines.push("loaded".into());
    let mut world = World::new(0);
    world.load(&Save::from_bytes(save)?, machines, lines)?;
    observe(&mut world);
    let ada = world.agents().find(|it| it.name() == "ada").ok_or("the save lacks ada")?.agent();
    world.set(ada, "tip", 2.0)?;
    tick(&mut world, 8, lines)?;
    for agent in world.agents() {
        let (state, earned) = (agent.state().unwrap_or_default(), agent.get::<f32>("earned")?);
        lines.push(format!("{} is {state} and earned {earned:.2}", agent.name()));
    }
    lines.push(format!("checksum {:016x}", world.checksum()));
    Ok(())
}

fn main() -> Result<()> {
    let arguments = Vec::from_iter(env::args().skip(1));
    let (source, save_to, load_from) = match &arguments[..] {
        [source] => (source, None, None),
        [source, option, file] if option == "--save" => (source, Some(file), None),
        [source, option, file] if option == "--load" => (source, None, Some(file)),
        _ => return Err("usage: courier courier.fsm [--save FILE | --load FILE]".into()),
    };
    let (machines, mut lines) = (link(&fs::read_to_string(source)?)?, Lines::new());
    let save = match load_from {
        Some(file) => fs::read(file)?,
        None => first_half(&machines, &mut lines)?,
    };
    save_to.map_or(Ok(()), |file| fs::write(file, &save))?;
    second_half(&machines, &save, &mut lines)?;
    lines.iter().for_each(|line| println!("{line}"));
    Ok(())
}

#[test]
fn the_trace_and_the_checksum_are_the_expected_ones() -> Result<()> {
    let machines = link(include_str!("../../../examples/courier/courier.fsm"))?;
    let mut lines = Lines::new();
    let save = first_half(&machines, &mut lines)?;
    second_half(&machines, &save, &mut lines)?;
    let expected = include_str!("../../../examples/courier/expected.txt");
    assert_eq!(lines, Vec::from_iter(expected.lines()));
    Ok(())
}
