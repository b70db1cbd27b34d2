//! The contexts that a world keeps.

use ethogram::{Agent, ErrorKind, Kept, Library, Machine, World};
use serde::{Deserialize, Serialize};

use super::through_bytes;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Purse {
    coins: u32,
    owner: Option<Agent>,
}

fn machine<C: ethogram::Context + ?Sized>(name: &str) -> Machine<C> {
    let library = Library::parse("test.fsm", &format!("machine {name} {{ state A {{ }} }}"));
    library.unwrap().link().unwrap().get(name).unwrap()
}

/// A plain agent, a gap, and one with a purse.
fn world() -> (World, Agent, Purse) {
    let (mut world, miser) = (World::new(0), machine::<Kept<Purse>>("Miser"));
    let owner = Some(world.spawn(machine::<()>("Plain"), &mut ()).unwrap());
    let [gone, agent] =
        [1, 2].map(|coins| world.spawn(miser.with(Purse { coins, owner }), &mut ()).unwrap());
    world.despawn(gone, &mut ()).unwrap();
    (world, agent, Purse { coins: 2, owner })
}

#[test]
fn they_are_saved_by_opting_in_and_never_lost_in_silence() {
    let (mut world, agent, purse) = world();
    let error = world.save().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Context);
    assert!(
        error.to_string().contains("`register_for_saves::<it::saving::contexts::Purse>()`"),
        "{error}"
    );
    world.register_for_saves::<Purse>();
    let (save, mut fresh) = (through_bytes(world.save().unwrap()), World::<()>::new(0));

    let (plain, miser) = (machine::<()>("Plain"), machine::<Kept<Purse>>("Miser"));
    let not_opted_in = fresh.load(&save, (&plain, &miser), &mut ());
    fresh.register_for_saves::<Purse>();
    fresh.register_for_saves::<bool>();
    let not_kept = fresh.load(&save, vec![&plain, &machine::<()>("Miser")], &mut ());
    let other_type = fresh.load_agents(&save, (&plain, machine::<Kept<bool>>("Miser")), &mut ());
    assert_eq!(
        [not_opted_in, not_kept, other_type].map(|it| it.unwrap_err().kind()),
        [ErrorKind::Context; 3]
    );
    assert!(fresh.is_empty());

    fresh.load(&save, (&plain, &miser), &mut ()).unwrap();
    assert_eq!(fresh.context(agent).ok(), Some(&purse));
}

#[test]
fn a_reload_moves_them_with_no_need_of_serde() {
    let (mut world, agent, purse) = world();
    let error = world.reload(machine::<Kept<bool>>("Miser"), &mut ()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Context);
    assert!(world.reload(machine::<Kept<Purse>>("Miser"), &mut ()).unwrap().is_empty());
    assert!(world.reload(machine::<()>("Plain"), &mut ()).unwrap().is_empty());
    assert_eq!(world.context(agent).ok(), Some(&purse));
}
