//! The contexts that a world keeps.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::time::Duration;

use ethogram::{
    Agent, Error, ErrorKind, Kept, Library, Machine, Progress, Save, Status, Ticket, World,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{listed, sealed, through_bytes};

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

fn keeping<T: Saved>(context: T) -> World {
    let mut world = World::new(0);
    world.register_for_saves::<T>();
    world.spawn(machine::<Kept<T>>("M").with(context), &mut ()).unwrap();
    world
}

trait Saved: Serialize + DeserializeOwned + Clone + Send + Sync + 'static {}
impl<T: Serialize + DeserializeOwned + Clone + Send + Sync + 'static> Saved for T {}

/// The context of the save's one agent and the report, or the end of the error.
fn read_as<T: Saved>(save: &Save) -> Result<(T, String), String> {
    let mut world = World::<()>::new(0);
    world.register_for_saves::<T>();
    let migration = world.load(save, machine::<Kept<T>>("M"), &mut ()).map_err(reason)?;
    let agent = migration.agents().next().unwrap().1;
    Ok((world.context::<T>(agent).unwrap().clone(), listed(&migration)))
}

fn reason(error: Error) -> String {
    assert_eq!(error.kind(), ErrorKind::Context);
    error.to_string().split_once(": ").unwrap().1.into()
}

fn patched<T: Saved>(old: impl Saved) -> Result<(T, String), String> {
    read_as(&through_bytes(keeping(old).save().map_err(reason)?))
}

macro_rules! saved {
    ($($item:item)*) => { $(#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)] $item)* };
}

#[test]
fn fields_go_by_name_and_one_that_is_gone_is_reported() {
    saved! {
        struct Old { gold: u32, xp: u32, luck: u32, hp: u32 }
        struct New { #[serde(alias = "hp")] health: u8, xp: f32, gold: i32, #[serde(default)] gems: u32 }
    }
    assert_eq!(
        patched(Old { gold: 501, xp: 7, luck: 0, hp: 9 }),
        Ok((New { health: 9, xp: 7.0, gold: 501, gems: 0 }, "ContextFieldLost luck".into()))
    );
}

#[test]
fn tagged_enums_and_skipped_fields_load_and_lose_no_field_in_silence() {
    saved! {
        #[serde(tag = "kind")]
        enum Old { Idle, Hunt { prey: u8, rage: u8, range: u8, host: Ipv4Addr } }
        #[serde(tag = "kind")]
        enum New { Hunt { host: Ipv4Addr, #[serde(alias = "range")] reach: u8, prey: u8 }, Idle }
        struct Mind<T> {
            #[serde(skip_serializing_if = "Option::is_none")]
            grudge: Option<u8>,
            plans: Vec<T>,
        }
    }
    let host = Ipv4Addr::UNSPECIFIED;
    let old = Mind {
        grudge: None,
        plans: vec![Old::Idle, Old::Hunt { prey: 1, rage: 2, range: 3, host }],
    };
    let new = Mind { grudge: None, plans: vec![New::Idle, New::Hunt { host, reach: 3, prey: 1 }] };
    assert_eq!(patched(old.clone()), Ok((old.clone(), "".into())));
    assert_eq!(patched(old), Ok((new, "ContextFieldLost rage".into())));
}

#[test]
fn a_value_that_does_not_fit_is_an_error() {
    let errors = [
        patched::<i32>(u32::MAX).map(drop),
        patched::<u32>(1.5).map(drop),
        patched::<f32>(16_777_217).map(drop),
        patched::<u128>(-1).map(drop),
        patched::<(u8, u128)>((1, -5_i128)).map(drop),
        patched::<Option<i128>>(Some(1_u128 << 127)).map(drop),
        patched::<(u8, u8)>((1, 2, 3)).map(drop),
        patched::<Vec<Option<Option<u8>>>>(vec![None, Some(None::<u8>)]).map(drop),
    ];
    assert_eq!(
        errors.map(Result::unwrap_err),
        [
            "invalid value: integer `4294967295`, expected i32",
            "invalid type: floating point `1.5`, expected u32",
            "the number 16777217 does not fit its new type",
            "the number -1 does not fit its new type",
            "the number -5 does not fit its new type",
            "the number 170141183460469231731687303715884105728 does not fit its new type",
            "array had incorrect length, expected 2",
            "a `Some(None)` or `Some(())` in it would load as `None`; use an enum or a `bool`",
        ]
    );
    assert!(patched::<f32>(1e39).unwrap_err().ends_with("does not fit its new type"));
    let wide = (-1_i128, u128::MAX, 7_u128);
    assert_eq!(patched(wide), Ok(((-1_i128, u128::MAX, 7_i128), "".into())));
    assert_eq!(patched(0.1), Ok((0.1_f32, "".into())));
}

#[test]
fn forged_lengths_and_depths_are_errors_and_what_saves_also_loads() {
    saved! { enum Chain { End, Link(Box<Chain>) } }
    let chain = |length| (0..length).fold(Chain::End, |rest, _| Chain::Link(rest.into()));
    let too_deep = "it is nested more than 256 deep";
    assert_eq!(patched(chain(256)), Ok((chain(256), "".into())));
    assert_eq!(patched::<Chain>(chain(257)), Err(too_deep.into()));

    let bytes = keeping("mark".to_owned()).save().unwrap().to_bytes();
    let at = bytes.windows(6).position(|it| it == b"\x05\xa4mark").unwrap();
    let forged = |context: &[u8]| {
        let body = [&bytes[24..at], &postcard::to_allocvec(context).unwrap(), &bytes[at + 6..]];
        Save::from_bytes(&sealed(&bytes, &body.concat())).unwrap()
    };
    assert_eq!(read_as::<Chain>(&forged(&b"\x81\xa4Link".repeat(100_000))), Err(too_deep.into()));
    for context in [&b"\xdd\xff\xff\xff\xff"[..], b"\xdb\xff\xff\xff\xff", b"\x90\x90", b""] {
        assert_eq!(read_as::<Vec<u64>>(&forged(context)), Err("its bytes are damaged".into()));
    }
}

#[test]
fn handles_and_tickets_in_them_follow_their_agents_and_never_mean_strangers() {
    saved! {
        #[serde(tag = "kind")]
        enum Pet { Loyal { friend: Agent, grudges: BTreeMap<Agent, u8>, tickets: Vec<Ticket> } }
    }
    let source = "extern action nap(); machine M { run { loop { await nap() } } }";
    let library = Library::<Kept<Vec<Pet>>>::parse("pet.fsm", source).unwrap();
    let library = library.action("nap", |_, _, ()| Progress::<()>::Waiting).link().unwrap();
    let crowded = |count| {
        let (mut world, pet) = (World::<()>::new(0), library.get("M").unwrap());
        world.register_for_saves::<Vec<Pet>>();
        let agents =
            Vec::from_iter((0..count).map(|_| world.spawn(pet.with(vec![]), &mut ()).unwrap()));
        (world, agents)
    };
    let ticket = |world: &World, agent| world.agent(agent).unwrap().actions().next().unwrap().1;
    let (mut home, agents) = crowded(4);
    let [cat, rat, friend, pet] = agents[..] else { panic!() };
    let over = ticket(&home, pet);
    home.finish(over, (), &mut ()).unwrap();
    home.tick(Duration::ZERO, &mut ());
    let tickets = vec![ticket(&home, pet), over, ticket(&home, cat)];
    let grudges = [(cat, 1), (rat, 2)].into();
    *home.context_mut(pet).unwrap() = vec![Pet::Loyal { friend, grudges, tickets }];

    let (mut away, strangers) = crowded(3);
    away.despawn(strangers[2], &mut ()).unwrap();
    let save = through_bytes(home.save_agents([friend, pet]).unwrap());
    let migration = away.load_agents(&save, &library, &mut ()).unwrap();
    assert_eq!(migration.to_string(), "M: a handle in `context` now means no agent (1 agent)");
    let [(_, new_friend), (_, pet)] = Vec::from_iter(migration.agents())[..] else { panic!() };
    let Pet::Loyal { friend, grudges, tickets } = away.context::<Vec<Pet>>(pet).unwrap()[0].clone();
    assert_eq!((friend, tickets[0]), (new_friend, ticket(&away, pet)));
    assert_eq!(
        Vec::from_iter(grudges.iter().map(|(&foe, &grudge)| (away.status(foe), grudge))),
        [(Status::Despawned, 1), (Status::Despawned, 2)]
    );
    let finished = tickets.iter().rev().map(|&it| away.finish(it, (), &mut ()).unwrap());
    assert_eq!(Vec::from_iter(finished), [false, false, true]);
}
