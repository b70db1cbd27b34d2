//! A save is in proportion to what is alive, and yet knows every handle that was given out.

use std::collections::HashSet;

use ethogram::{Agent, Library, Machine, World};

use super::through_bytes;
use crate::generate::{Dice, seeds};

fn machine() -> Machine<()> {
    Library::parse("gnat.fsm", "machine Gnat { }").unwrap().link().unwrap().get("Gnat").unwrap()
}

fn loaded(world: &World, machine: &Machine<()>) -> World {
    let mut loaded = World::new(0);
    loaded.load(&through_bytes(world.save().unwrap()), machine, &mut ()).unwrap();
    loaded
}

#[test]
fn a_crowd_that_has_gone_leaves_little_in_a_save() {
    let (machine, mut world, dice) = (machine(), World::new(0), &mut Dice::new(0, "crowd"));
    let mut living = Vec::new();
    // Slots are freed in no order, and end with different generations.
    for survivors in [15_000, 7_000, 1] {
        living.resize_with(30_000, || world.spawn(&machine, &mut ()).unwrap());
        while living.len() > survivors {
            world.despawn(living.swap_remove(dice.below(living.len())), &mut ()).unwrap();
        }
    }
    let bytes = world.save().unwrap().to_bytes().len();
    assert!(bytes < 1_300, "{bytes} bytes");
    assert_eq!(loaded(&world, &machine).checksum(), world.checksum());
}

#[test]
fn a_loaded_world_gives_out_the_same_handles_and_never_an_old_one() {
    let machine = machine();
    for seed in seeds(3) {
        let (dice, mut world) = (&mut Dice::new(seed, "waves"), World::new(seed));
        let (mut living, mut given) = (Vec::<Agent>::new(), HashSet::new());
        for _ in 0..30 {
            let mut twin = loaded(&world, &machine);
            for _ in 0..dice.below(900) {
                let agent = world.spawn(&machine, &mut ()).unwrap();
                assert_eq!(twin.spawn(&machine, &mut ()).unwrap(), agent, "seed {seed}");
                assert!(given.insert(agent), "seed {seed}: {agent:?} has come back");
                living.push(agent);
            }
            for _ in 0..dice.below(living.len() + 1) {
                let agent = living.swap_remove(dice.below(living.len()));
                world.despawn(agent, &mut ()).unwrap();
                twin.despawn(agent, &mut ()).unwrap();
            }
            assert_eq!(twin.checksum(), world.checksum(), "seed {seed}");
            assert_eq!(given.iter().filter(|&&it| twin.agent(it).is_ok()).count(), living.len());
        }
    }
}
