//! The fox and the dog, with their application machine, are tested in their example.

use ethogram::{Agent, Kept, Machine, MachineBuilder, Status, World};

use crate::builder::SECOND;
use crate::rig::{Trace, observed_world};

#[derive(Default)]
struct Walker {
    steps: u32,
    retired: bool,
    prey: Option<Agent>,
}

fn walker() -> MachineBuilder<Kept<Walker>> {
    Machine::<Kept<Walker>>::builder("Walker")
        .valid_while(|walker, _| !walker.retired)
        .state("Walking", |s| s.update(|walker, _| walker.steps += 1))
        .states("Caught")
}

struct Pair {
    world: World<Trace>,
    agents: [Agent; 2],
}

impl Pair {
    fn of(machines: [&Machine<Kept<Walker>>; 2]) -> Self {
        let (mut world, mut names) = (observed_world(0), ["a", "b"].into_iter());
        let agents = machines.map(|machine| {
            let spawn = machine.with(Walker::default()).name(names.next().unwrap());
            world.spawn(spawn, &mut Trace::new()).unwrap()
        });
        Self { world, agents }
    }

    fn walker(&mut self, index: usize) -> &mut Walker {
        self.world.context_mut(self.agents[index]).unwrap()
    }

    fn steps(&mut self) -> [u32; 2] {
        [0, 1].map(|index| self.walker(index).steps)
    }

    fn tick(&mut self) -> String {
        let mut trace = Trace::new();
        self.world.tick(SECOND, &mut trace);
        trace.join(" ")
    }
}

#[test]
fn one_definition_serves_instances_with_their_own_names_and_contexts() {
    let machine = walker().build().unwrap();
    let mut pair = Pair::of([&machine; 2]);
    pair.walker(1).steps = 10;
    pair.tick();
    assert_eq!(pair.steps(), [1, 11]);
    assert_eq!(Vec::from_iter(pair.world.agents().map(|it| it.name())), ["a", "b"]);
}

#[test]
fn an_invalid_context_is_exited_and_removed_at_the_next_update() {
    let machine = walker().build().unwrap();
    let mut pair = Pair::of([&machine; 2]);
    pair.walker(0).retired = true;
    assert_eq!(pair.world.len(), 2);
    assert_eq!(pair.tick(), "-Walking [despawn]");
    assert_eq!(pair.world.status(pair.agents[0]), Status::Despawned);
    assert!(pair.world.context::<Walker>(pair.agents[0]).is_err());
    assert_eq!(pair.walker(1).steps, 1);
}

#[test]
fn named_groups_are_updated_separately() {
    let [day, night] = ["Day", "Night"].map(|group| walker().group(group).build().unwrap());
    let mut pair = Pair::of([&day, &night]);
    for group in ["Day", "Day", "Night", "Day"] {
        pair.world.tick_group(group, SECOND, &mut Trace::new());
    }
    assert_eq!(pair.steps(), [3, 1]);
}

#[test]
fn one_machines_update_drives_another_group() {
    let machine = walker().group("Update").build().unwrap();
    let mut pair = Pair::of([&machine; 2]);
    let driver = Machine::<Pair>::builder("Driver").group("Main");
    let driver =
        driver.update(|pair, _| pair.world.tick_group("Update", SECOND, &mut Trace::new()).check());
    let mut driver = driver.build().unwrap().start(&mut pair).unwrap();
    driver.tick(SECOND, &mut pair);
    driver.tick(SECOND, &mut pair);
    assert_eq!(pair.steps(), [2, 2]);
}

#[test]
fn a_definition_has_a_process_rate() {
    let [slow, never] = [3, 0].map(|rate| walker().rate(rate).build().unwrap());
    let mut pair = Pair::of([&slow, &never]);
    (0..9).for_each(|_| _ = pair.tick());
    assert_eq!(pair.steps(), [3, 0]);
}

#[test]
fn one_agent_forces_anothers_state() {
    let hunter = walker().allow("Caught", "Walking").update(|walker, cx| {
        if let Some(prey) = walker.prey.take() {
            cx.force(prey, "Caught");
        }
    });
    let mut pair = Pair::of([&hunter.build().unwrap(); 2]);
    pair.walker(0).prey = Some(pair.agents[1]);
    assert_eq!(pair.tick(), "b:-Walking b:+Caught");
}

#[test]
fn a_failing_instance_does_not_stop_the_others() {
    let clumsy = walker().update(|_, cx| if cx.name() == "a" { Err("tripped") } else { Ok(()) });
    let mut pair = Pair::of([&clumsy.build().unwrap(); 2]);
    assert_eq!([pair.tick(), pair.tick()], ["[fault tripped]", ""]);
    assert_eq!(pair.steps(), [0, 2]);
}

#[test]
fn states_and_transitions_are_added_and_removed_while_instances_run() {
    let machine = walker().build().unwrap();
    let mut pair = Pair::of([&machine; 2]);
    pair.walker(1).steps = 10;
    let reload = |pair: &mut Pair, machine: &Machine<Kept<Walker>>| {
        let mut trace = Trace::new();
        pair.world.reload(machine, &mut trace).unwrap();
        trace.join(" ")
    };

    let tiring = machine.edit().states("Resting");
    let tiring = tiring.edit_state("Walking", |s| s.when(|walker, _| walker.steps > 1, "Resting"));
    let tiring = tiring.build().unwrap();
    assert_eq!([reload(&mut pair, &tiring), pair.tick()], ["", "b:-Walking b:+Resting"]);

    let keen = tiring.edit().edit_state("Walking", |s| s.remove_transitions_to("Resting"));
    let keen = keen.build().unwrap();
    assert_eq!([reload(&mut pair, &keen), pair.tick()], ["", ""]);

    let restless = keen.edit().remove_state("Resting").build().unwrap();
    assert_eq!([reload(&mut pair, &restless), pair.tick()], ["b:+Walking", ""]);
    assert_eq!(pair.steps(), [3, 12]);
}
