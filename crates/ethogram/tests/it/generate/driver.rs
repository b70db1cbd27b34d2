//! Plays the host's part. A frame depends on its seed, its number and what the world shows, and
//! keeps no handle or ticket for the next.

use std::fmt::Write;
use std::time::Duration;

use ethogram::{AgentView, Error, ErrorKind, Machines, Status, TimeStep, Value, World};

use super::dice::Dice;
use super::rewording::Rewording;
use super::{EVENTS, Trace};

/// Has every record added to the trace, as a line that holds no handle.
pub fn observe(world: &mut World<Trace>) {
    world.set_observer(|trace, record| {
        let subject = record.event().or(record.action()).or(record.state()).unwrap_or_default();
        let values =
            record.values().map(|value| show(value, |it| record.name_of(it).map(Into::into)));
        let (tick, name, kind) = (record.tick(), record.name(), record.kind().as_str());
        let (values, text) = (Vec::from_iter(values).join(", "), record.text().unwrap_or_default());
        trace.push(format!("{tick} {name} {kind} {subject}({values}) {text}"));
    });
}

fn show(value: Value, name_of: impl Fn(ethogram::Agent) -> Option<String>) -> String {
    match value {
        Value::Agent(Some(agent)) => name_of(agent).unwrap_or("(despawned)".into()),
        value => value.to_string(),
    }
}

/// All that can be read of every agent, a line each, with no handle in it.
pub fn summary(world: &World<Trace>) -> String {
    let mut lines = String::new();
    for agent in world.agents() {
        let active = Vec::from_iter(agent.active().map(|state| (state, agent.elapsed(state))));
        let (stack, actions) = (Vec::from_iter(agent.stack()), agent.actions().map(|it| it.0));
        let (name, status, now, actions) =
            (agent.name(), agent.status(), agent.now(), Vec::from_iter(actions));
        write!(lines, "{name} {status:?} {now:?} {active:?} {stack:?} {actions:?}").unwrap();
        for (name, value) in agent.variables() {
            let value = show(value, |other| Some(world.agent(other).ok()?.name().into()));
            write!(lines, " {name}={value}").unwrap();
        }
        lines.push('\n');
    }
    lines
}

/// Spawns agents named `a0`, `a1` and so on. Every third is an `N`.
pub fn populate(
    world: &mut World<Trace>,
    machines: &Machines<Trace>,
    count: usize,
    trace: &mut Trace,
) {
    for number in 0..count {
        let machine = machines.get(if number % 3 == 2 { "N" } else { "M" }).unwrap();
        world.spawn(machine.agent().name(format!("a{number}")).set("brood", 2), trace).unwrap();
    }
}

/// One frame: its inputs, then a tick.
pub fn play(
    seed: u64,
    frame: u32,
    world: &mut World<Trace>,
    machines: &Machines<Trace>,
    trace: &mut Trace,
) {
    play_as(Rewording::default(), seed, frame, world, machines, trace);
}

/// The same for a script that has been reworded.
pub fn play_as(
    wording: Rewording,
    seed: u64,
    frame: u32,
    world: &mut World<Trace>,
    machines: &Machines<Trace>,
    trace: &mut Trace,
) {
    give_inputs_as(wording, seed, frame, world, machines, trace);
    let report = match Dice::new(seed, &format!("groups {frame}")).percent(8) {
        true => world.tick_group("default", step(seed, frame), trace),
        false => world.tick(step(seed, frame), trace),
    };
    trace.extend(report.refusals().iter().map(|refusal| format!("reported {refusal}")));
}

/// The length of a frame's tick: mostly 60 Hz, and now and then a stall or no time at all.
pub fn step(seed: u64, frame: u32) -> TimeStep {
    match Dice::new(seed, &format!("step {frame}")).below(20) {
        0 => Duration::from_millis(310).into(),
        1 => Duration::ZERO.into(),
        2..6 => Duration::from_millis(50).into(),
        _ => TimeStep::hz(60),
    }
}

/// Everything that the host does before a frame's tick. Errors go to the trace.
pub fn give_inputs(
    seed: u64,
    frame: u32,
    world: &mut World<Trace>,
    machines: &Machines<Trace>,
    trace: &mut Trace,
) {
    give_inputs_as(Rewording::default(), seed, frame, world, machines, trace);
}

fn give_inputs_as(
    wording: Rewording,
    seed: u64,
    frame: u32,
    world: &mut World<Trace>,
    machines: &Machines<Trace>,
    trace: &mut Trace,
) {
    let dice = &mut Dice::new(seed, &format!("inputs {frame}"));
    if dice.percent(4) || world.is_empty() {
        let machine = machines.get(dice.pick(&["M", "N"])).unwrap();
        world.spawn(machine.agent().name(format!("late{frame}")).set("brood", 1), trace).unwrap();
    }
    if dice.percent(15) {
        world.set_shared(wording.name("alarm"), dice.percent(50)).unwrap();
    }
    for _ in 0..dice.below(world.len() + 2) {
        if !world.is_empty()
            && let Err(error) = give_input(wording, dice, world, trace)
        {
            let expected = [ErrorKind::Refused, ErrorKind::Fault, ErrorKind::UnknownName];
            assert!(expected.contains(&error.kind()), "{error}");
            trace.push(format!("error {:?}", error.kind()));
        }
    }
}

fn give_input(
    wording: Rewording,
    dice: &mut Dice,
    world: &mut World<Trace>,
    trace: &mut Trace,
) -> Result<(), Error> {
    let [view, other]: [AgentView; 2] =
        [(); 2].map(|()| world.agents().nth(dice.below(world.len())).unwrap());
    let name = |it: &str| wording.name(it);
    let (agent, other, event) = (view.agent(), other.agent(), &*name(dice.pick(&EVENTS)));
    let ticket = view.actions().find(|it| it.0 == name("walk")).map(|(_, ticket)| ticket);
    let state = name(&format!("S{}", dice.within(1..=8)));
    let (state, amount) = (state.as_str(), dice.below(6) as i64);
    if matches!(view.status(), Status::Ended | Status::Faulted) && dice.percent(40) {
        return world.reset(agent, trace);
    }
    if let Some(ticket) = ticket.filter(|_| dice.percent(30)) {
        return world.finish(ticket, amount, trace).map(drop);
    }
    let (hit, note) = (&*name("hit"), format!("note {amount}"));
    match dice.below(100) {
        0..28 => world.send(agent, event),
        28..44 => world.dispatch(agent, event, trace).map(drop),
        44..54 if wording.reverses_fields() => world.send(agent, (hit, (note, other, amount))),
        44..54 => world.send(agent, (hit, (amount, other, note))),
        54..57 => world.broadcast(event),
        57..65 => world.broadcast(&*name("refuel")),
        65..72 => world.set(agent, name("fuel"), 6),
        72..75 => world.set(agent, name("n"), amount),
        75..77 => world.set(agent, name("t"), "go"),
        77..80 => world.set(agent, name("buddy"), other),
        80..85 => world.push(agent, state, trace),
        85..89 => world.goto(agent, state, trace),
        89..92 => world.pop(agent, trace),
        92 | 93 => world.force(agent, state, trace),
        94 => world.queue_push(agent, state, trace).map(drop),
        95 => world.set_state(agent, state, trace),
        96 => world.cancel_waits(agent, trace),
        97 => world.stop_labels(agent, trace),
        98 => world.reset(agent, trace),
        _ => world.despawn(agent, trace),
    }
}
