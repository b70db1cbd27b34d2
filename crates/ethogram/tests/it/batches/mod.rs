//! Batches must not be seen: however a crowd is run, its trace and its checksums are the same.

#[rustfmt::skip]
mod crowd;

use std::time::Duration;

use ethogram::{Batching, Library, Machine, Machines, World};

use crate::generate::{self, Dice, Script, seeds};
use crate::rig::{Trace, library};

const WAYS: &[Batching] = &[
    Batching::On,
    #[cfg(feature = "parallel")]
    Batching::Parallel,
];

fn link(source: &str) -> Machine<Trace> {
    let library = Library::<Trace>::parse("crowd.fsm", source);
    let library = library.unwrap_or_else(|error| panic!("{source}\n{error}"));
    let asked = library.function("ask", |trace, cx, n: i64| {
        trace.push(format!("{} asks {n}", cx.name()));
        n % 2 == 0
    });
    asked.link().unwrap().get("Crowd").unwrap()
}

/// The trace, and the checksum now and then. Odd seeds have an observer.
fn run(
    machine: &Machine<Trace>,
    seed: u64,
    agents: usize,
    ticks: u32,
    batching: Batching,
) -> Trace {
    let (mut world, mut trace, mut dice) =
        (World::new(seed), Trace::new(), Dice::new(seed, "host"));
    world.set_batching(batching);
    if seed % 2 == 1 {
        generate::observe(&mut world);
    }
    let agents = world.spawn_all((0..agents).map(|_| machine), &mut trace).unwrap();
    // Leaves long stretches of rows nearly idle, so that some windows are gathered.
    for &agent in
        agents.iter().skip(400).step_by(2).chain(&agents[agents.len().min(600)..]).take(700)
    {
        if dice.percent(90) {
            _ = world.clear_stack(agent, &mut trace);
        }
    }
    for tick in 0..ticks {
        for _ in 0..3 {
            _ = world.send(dice.pick(&agents), "poke");
        }
        world.set_shared("wind", dice.below(8) as f32).unwrap();
        let report = world.tick(Duration::from_millis(dice.pick(&[16, 16, 33, 0])), &mut trace);
        trace.extend(report.faults().iter().map(ToString::to_string));
        if tick % 4 == 3 {
            trace.push(format!("checksum {}", world.checksum()));
        }
    }
    trace
}

#[track_caller]
fn assert_same(batched: &Trace, scalar: &Trace, context: impl Fn() -> String) {
    let at = batched.iter().zip(scalar).position(|(one, other)| one != other);
    let at = at.unwrap_or(batched.len().min(scalar.len()));
    assert_eq!(batched.get(at), scalar.get(at), "line {at}, {}", context());
}

fn compare_crowds(seed: u64, agents: usize, ticks: u32) {
    let source = crowd::script(seed);
    let machine = link(&source);
    let explanation = machine.explain_batching().to_string();
    assert!(!explanation.contains("one at a time"), "{explanation}");
    let scalar = run(&machine, seed, agents, ticks, Batching::Off);
    for &batching in WAYS {
        let batched = run(&machine, seed, agents, ticks, batching);
        assert_same(&batched, &scalar, || format!("seed {seed}, {batching:?}\n{source}"));
    }
}

#[test]
fn every_operator_and_statement_gives_what_the_interpreter_does() {
    seeds(60).for_each(|seed| compare_crowds(seed, 45, 16));
}

#[test]
fn crowds_of_several_windows_do_too() {
    seeds(5).for_each(|seed| compare_crowds(1000 + seed, 1500, 8));
}

#[cfg(feature = "parallel")]
#[test]
fn crowds_on_several_threads_do_too() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    pool.install(|| seeds(2).for_each(|seed| compare_crowds(2000 + seed, 25_000, 4)));
}

#[test]
fn machines_with_labels_stacks_and_mail_do_too() {
    let run = |machines: &Machines<Trace>, seed, batching| {
        let (mut world, mut trace) = (World::new(seed), Trace::new());
        world.set_batching(batching);
        generate::observe(&mut world);
        generate::populate(&mut world, machines, 24, &mut trace);
        for frame in 0..20 {
            generate::play(seed, frame, &mut world, machines, &mut trace);
            trace.push(format!("checksum {}", world.checksum()));
        }
        trace
    };
    for seed in seeds(12) {
        let machines = Script::new(seed).link();
        let [batched, scalar] = [Batching::On, Batching::Off].map(|it| run(&machines, seed, it));
        assert_same(&batched, &scalar, || format!("seed {seed}"));
    }
}

#[test]
fn an_endless_loop_in_a_batch_faults_only_its_own_agent() {
    let source =
        "machine Crowd(spins: bool) { var ticks = 0; update { ticks += 1; while spins { } } }";
    let (machine, mut world, trace) = (link(source), World::new(0), &mut Trace::new());
    let agents =
        world.spawn_all((0..8).map(|n| machine.agent().set("spins", n == 5)), trace).unwrap();
    let reports = [(); 2].map(|()| world.tick(Duration::ZERO, trace));
    let faults = reports.iter().flat_map(|report| report.faults()).map(ToString::to_string);
    assert_eq!(
        Vec::from_iter(faults),
        ["Crowd#5 faulted in Crowd at crowd.fsm:1:72: 4000000 instructions ran without a wait"]
    );
    let ticks = world.get_each::<i64>("ticks", agents).map(Result::unwrap);
    assert_eq!(Vec::from_iter(ticks), [2, 2, 2, 2, 2, 1, 2, 2]);
}

#[test]
fn a_product_keeps_its_own_rounding_and_the_factors_that_it_had() {
    let machine = link(
        "machine Crowd {
            var x = 4097.0; var rounded = 0.0; var late = 0.0
            update {
                rounded = x * x - 16785408.0
                let area = x * 2.0
                x = 1.0
                late = area + x
            }
        }",
    );
    let (mut world, trace) = (World::new(0), &mut Trace::new());
    let agents = world.spawn_all((0..8).map(|_| &machine), trace).unwrap();
    world.tick(Duration::ZERO, trace).check().unwrap();
    let read =
        |name| Vec::from_iter(world.get_each::<f32>(name, agents.clone()).map(Result::unwrap));
    assert_eq!(["rounded", "late"].map(read), [[0.0; 8], [8195.0; 8]]);
}

#[test]
fn one_variable_of_many_agents_is_written_and_read_across_machines() {
    let source = "machine A { var x = 0.0 }; machine B { var y = 1; var x = 0.0 }; machine C { }";
    let (machines, mut world) = (library(source).link().unwrap(), World::new(0));
    let [a, b, c] = ["A", "B", "C"]
        .map(|name| world.spawn(machines.get(name).unwrap(), &mut Trace::new()).unwrap());
    let error = world.set_each("x", [(b, 2.0), (a, 1.0), (c, 3.0), (b, 9.0)]).unwrap_err();
    assert_eq!(error.to_string(), "machine `C` has no variable `x`");
    let read =
        world.get_each::<f32>("x", [a, c, b]).map(|it| it.map_err(|error| error.code().to_owned()));
    assert_eq!(Vec::from_iter(read), [Ok(1.0), Err("E1001".into()), Ok(2.0)]);
    let error = world.set_each("x", [(a, true)]).unwrap_err();
    assert_eq!(error.to_string(), "`x` must be of type float, not bool");
}

#[test]
fn the_explanation_names_what_keeps_each_state_out() {
    let machine = link(
        "extern fn ask(n: int) -> bool; event poke
machine Crowd {
    var x = 0.0
    state Drift { update { x += dt; if x > 9 { raise poke } }; on poke -> Watch }
    state Watch {
        when ask(1) -> Sleep
        state Look { }
    }
    state Sleep { run { wait until x < 0 }; after 1s -> Drift }
}",
    );
    assert_eq!(
        machine.explain_batching().to_string(),
        "machine Crowd
  Drift: in batches
      except an agent that reaches `raise` (crowd.fsm:4:48)
  Watch: one at a time: a call to the host's `ask` (crowd.fsm:6:14)
    Look: one at a time: a call to the host's `ask` in `Watch` (crowd.fsm:6:14)
  Sleep: asleep: it has no work in a tick
      except an agent that is in `wait until` (crowd.fsm:9:25)
"
    );
}

#[test]
fn a_condition_may_lead_to_the_history_of_a_parallel_state() {
    let machine = link(
        "machine Crowd {
            when now == 2s -> H
            state Idle { }
            parallel P { state A { }; state B { }; history H }
        }",
    );
    let (mut world, mut trace) = (crate::rig::observed_world(0), Trace::new());
    world.spawn_all((0..8).map(|_| &machine), &mut Trace::new()).unwrap();
    (0..3).for_each(|_| world.tick(Duration::from_secs(1), &mut trace).check().unwrap());
    let owner = |n| if n == 0 { String::new() } else { format!("Crowd#{n}:") };
    let expected = (0..8).flat_map(|n| ["-Idle", "+P", "+A", "+B"].map(|it| owner(n) + it));
    assert_eq!(trace, Vec::from_iter(expected));
}
