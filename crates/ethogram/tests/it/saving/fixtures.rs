//! Saves of each format, which every later release must open and go on from.
//!
//! A format has a folder in `tests/fixtures`, whose files never change once it is released. All are
//! of the same agents, so they share the source and the traces in the first.

use std::path::PathBuf;
use std::time::Duration;

use ethogram::{
    AdjustmentKind, Instance, Kept, Library, Machine, Machines, Migration, Phase, Progress, Save,
    TimeStep, World,
};

use crate::rig::Trace;

const NEWEST: u32 = 2;

fn path(format: u32, name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), &format!("tests/fixtures/format-{format}"), name].iter().collect()
}

pub fn read(name: &str) -> Vec<u8> {
    std::fs::read(path(1, name)).unwrap()
}

fn open(format: u32, name: &str) -> Save {
    Save::from_bytes(&std::fs::read(path(format, &format!("{name}.save"))).unwrap()).unwrap()
}

pub fn machines() -> (Machines<Trace>, Machine<Kept<String>>) {
    edited(&[])
}

/// With each of some texts replaced by another.
fn edited(edits: &[(&str, &str)]) -> (Machines<Trace>, Machine<Kept<String>>) {
    let source = String::from_utf8(read("everything.fsm")).unwrap();
    let source = edits.iter().fold(source, |source, (old, new)| source.replace(old, new));
    let machines = Library::<Trace>::parse("everything.fsm", &source)
        .unwrap()
        .action("walk", |trace, cx, to: i64| {
            trace.push(format!("walk({to}) {:?}", cx.phase().unwrap()));
            Progress::<i64>::Waiting
        })
        .action("turn", |_, cx, polls: i64| {
            let so_far =
                cx.memo().unwrap_or(0_i64).saturating_add((cx.phase() == Some(Phase::Poll)).into());
            cx.set_memo(so_far);
            if so_far >= polls { Progress::Done(so_far) } else { Progress::Running }
        });
    let keeper = Library::parse("keeper.fsm", "machine Keeper { }").unwrap().link().unwrap();
    (machines.link().unwrap(), keeper.get("Keeper").unwrap())
}

pub fn world() -> World<Trace> {
    let mut world = World::<Trace>::new(1);
    world.register_for_saves::<String>();
    // The reasons for refusals and dropped events are left out, since their wording may change.
    world.set_observer(|trace, record| {
        let (tick, name, kind) = (record.tick(), record.name(), record.kind().as_str());
        let subject = record.event().or(record.action()).or(record.state()).unwrap_or_default();
        let log = record.text().filter(|_| kind == "log").map(|text| text.into_owned());
        let details = Vec::from_iter(record.values().map(|it| it.to_string()).chain(log));
        trace.push(format!("{tick} {name} {kind} {subject} {}", details.join(", ")));
    });
    world
}

fn summarise(world: &World<Trace>, trace: &mut Trace) {
    for agent in world.agents() {
        let active =
            agent.active().map(|it| format!("{it}:{}", agent.elapsed(it).unwrap().as_nanos()));
        let paused = agent.stack().skip(1).map(|it| format!("|{it}"));
        let variables = agent.variables().map(|(name, value)| format!("{name}={value}"));
        let rest = Vec::from_iter(active.chain(paused).chain(variables)).join(" ");
        trace.push(format!(
            "{} {:?} {} {rest}",
            agent.name(),
            agent.status(),
            agent.now().as_nanos()
        ));
    }
}

/// Notes all that can be read, then runs on.
pub fn go_on(world: &mut World<Trace>, trace: &mut Trace) {
    for agent in world.agents() {
        let (name, context) = (agent.name(), world.context::<String>(agent.agent()).ok());
        trace.push(format!("{name} {} {} {context:?}", agent.key(), agent.group()));
        trace.extend(
            agent.fault().map(|it| format!("{name} fault {:?} {}", it.state(), it.place())),
        );
        trace.extend(agent.history().map(|it| {
            let cause = it.cause().unwrap();
            let line = cause.place().map(|place| place.line());
            format!(
                "{name} at {} {} {:?} {:?} {line:?}",
                it.tick(),
                it.kind().as_str(),
                it.state(),
                cause.operation()
            )
        }));
    }
    summarise(world, trace);
    for tick in 0..8 {
        let walks =
            world.agents().flat_map(|it| it.actions()).filter(|it| it.0 == "walk" && tick == 1);
        for ticket in Vec::from_iter(walks.map(|it| it.1)) {
            _ = world.finish(ticket, 6, trace);
        }
        world.tick(Duration::from_secs(1), trace);
    }
    summarise(world, trace);
}

fn continuation(name: &str, save: &Save) -> String {
    let (mut world, mut trace) = (world(), Trace::new());
    let migration = match name {
        "agents" => world.load_agents(save, machines(), &mut trace),
        _ => world.load(save, machines(), &mut trace),
    };
    trace.extend(
        migration
            .unwrap()
            .adjustments()
            .iter()
            .map(|it| format!("{:?} {}", it.kind(), it.subject())),
    );
    trace.push(format!("{:?}", save.attachment("level")));
    go_on(&mut world, &mut trace);
    lines(&trace)
}

fn lines(trace: &Trace) -> String {
    trace.iter().map(|line| line.trim_end().to_owned() + "\n").collect()
}

#[test]
fn each_format_opens_and_goes_on() {
    for format in 1..=NEWEST {
        for name in ["world", "agents", "instance"] {
            let expected = String::from_utf8(read(&format!("{name}.trace"))).unwrap();
            let trace = continuation(name, &open(format, name));
            assert_eq!(trace, expected.replace("\r\n", "\n"), "format {format}, {name}");
        }
        let save = open(format, "instance");
        let (instance, _) = Instance::load(world(), &save, machines(), &mut Trace::new()).unwrap();
        assert_eq!(instance.state(), Some("Only"));
    }
}

/// It also holds the hashes of statements still, since with others the labels would lose their places.
#[test]
fn format_2_goes_on_in_changed_machines_with_nothing_to_report() {
    assert_eq!(after_a_patch(2).to_string(), "");
}

/// Checks that a patch which has no effect on these agents leaves their future as it was.
fn after_a_patch(format: u32) -> Migration {
    let save = open(format, "world");
    let run = |machines| {
        let (mut world, mut trace) = (world(), Trace::new());
        let report = world.load(&save, machines, &mut trace).unwrap();
        go_on(&mut world, &mut trace);
        // A history has the lines of its causes only while the source is the same.
        trace.retain(|line| !line.contains(" at ") && !line.contains(" fault "));
        (report, trace)
    };
    let (report, expected) = run(machines());
    assert_eq!(report.to_string(), "");
    let (report, trace) = run(edited(&[
        ("let kept = ", "log \"past\"; let kept = "),
        ("hold { wait 3s }", "log \"past\"; hold { wait 30s }"),
        ("when true for 4s", "when true for 40s"),
        ("5 streak 1", "5.0 streak 1"),
    ]));
    assert_eq!(trace, expected);
    report
}

#[test]
fn format_1_goes_on_in_changed_machines_and_reports_each_guess() {
    let report = after_a_patch(1);
    assert!(report.adjustments().iter().all(|it| it.kind() == AdjustmentKind::Guessed), "{report}");
    for guess in [
        "in `Branching.run`, it is a guess that it stands at `await walk(5)`",
        "in `Holding.run`, it is a guess that it stands at `wait 30s`",
        "in `Watching`, it is a guess that an edited timer has become `when true for 40s`",
        "in `Choosing`, it is a guess that a `choose` has its arms in the same order",
        "in `note`, it is a guess that its fields are in the same order",
    ] {
        assert!(report.to_string().contains(guess), "{guess} is not in:\n{report}");
    }
}

/// How the fixtures were made. It overwrites none.
#[test]
#[ignore = "it is for making the fixtures of a new format"]
fn write_fixtures() {
    let ((machines, keeper), mut world, trace) = (machines(), world(), &mut Trace::new());
    let spawn = |world: &mut World<Trace>, machine: &str, name: &str| {
        world.spawn(machines.get(machine).unwrap().agent().name(name), &mut Trace::new()).unwrap()
    };
    let gone = spawn(&mut world, "Values", "gone");
    let values = machines.get("Values").unwrap().agent().key(42).set("given", 9);
    let values = world.spawn(values, trace).unwrap();
    let [waits, stacked] = ["Waits", "Stacked"].map(|it| spawn(&mut world, it, &it.to_lowercase()));
    let [parent, broken, done] =
        ["parent", "broken", "done"].map(|it| spawn(&mut world, "Parent", it));
    let kept = world.spawn(keeper.with("a context".into()), trace).unwrap();
    world.set_shared("weather", "wet").unwrap();
    world.keep_history(stacked).unwrap();
    ["Other", "Bottom"].iter().for_each(|it| world.goto(stacked, it, trace).unwrap());
    world.push(stacked, "Top", trace).unwrap();
    world.queue_push(stacked, ("Extra", "side"), trace).unwrap();
    world.goto(broken, "Broken", trace).unwrap_err();
    world.goto(done, "Done", trace).unwrap();
    world.tick(TimeStep::hz(3), trace);
    world.tick(Duration::from_secs(1), trace);
    world.tick_group("apart", TimeStep::hz(7), trace);

    // A copy from a younger world, with its own clock.
    let mut young = self::world();
    let visitor = spawn(&mut young, "Values", "visitor");
    world.load_agents(&young.save_agents([visitor]).unwrap(), &machines, trace).unwrap();
    let [ready, set] = ["ready", "set"].map(|it| spawn(&mut world, "Stacked", it));
    world.set_state(set, "Bottom", trace).unwrap();
    world.goto(ready, "Middle", trace).unwrap();
    let ticket = world.agent(ready).unwrap().actions().next().unwrap().1;
    world.finish(ticket, 2, trace).unwrap();
    world.dispatch(stacked, "go", trace).unwrap();
    world.dispatch(stacked, ("note", ("deferred", waits)), trace).unwrap();
    world.send(values, ("note", ("mailed", waits))).unwrap();
    world.set(parent, "target", values).unwrap();
    world.dispatch(parent, "go", trace).unwrap();
    world.despawn(gone, trace).unwrap();

    let (mut whole, young) = (world.save().unwrap(), machines.get("Values").unwrap());
    let instance = Instance::new(self::world(), young, trace).unwrap().save().unwrap();
    let chosen = world.save_agents([values, stacked, kept]).unwrap();
    whole.attach("level", [1, 2, 3]);
    let mut unbroken = Trace::new();
    go_on(&mut world, &mut unbroken);
    assert!(continuation("world", &whole).ends_with(&lines(&unbroken)));
    for (name, save) in [("world", whole), ("agents", chosen), ("instance", instance)] {
        let mut file = std::fs::File::create_new(path(NEWEST, &format!("{name}.save"))).unwrap();
        std::io::Write::write_all(&mut file, &save.to_bytes()).unwrap();
    }
}
