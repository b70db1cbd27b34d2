//! Machines that are gone, and the agents that they had.

use ethogram::{AdjustmentKind, Agent, Status};

use super::{library, listed, machines, through_bytes};
use crate::rig::{Rig, observed_world};

const M: &str = "machine M { var friend: agent = none; state A { } }";
const CHEST: &str =
    r#"machine Chest { state Shut { exit { log "loot" }; run { await walk(1) } } }"#;

/// An agent of `M`, and its friend the chest.
fn with_chest() -> (Rig, Agent) {
    let mut rig = Rig::linked(library(&format!("{M}\n{CHEST}")));
    let chest = rig.spawn("Chest", "chest");
    rig.set("friend", chest);
    rig.take();
    (rig, chest)
}

#[test]
fn only_a_machine_that_is_named_and_gone_loses_its_agents() {
    let (mut rig, _) = with_chest();
    rig.world.drop_if_removed("M");
    assert_eq!(
        rig.world.reload(machines(M), &mut rig.trace).unwrap_err().to_string(),
        "`Chest` has agents, and there is no such machine; if it was renamed, add `was \"Chest\"` \
         after its new name; if its agents may go, name it in `drop_if_removed`"
    );
    rig.world.drop_if_removed("Chest");
    assert!(rig.world.reload(&rig.machines, &mut rig.trace).unwrap().is_empty());
    assert_eq!((rig.world.len(), rig.take()), (2, "".into()));
}

#[test]
fn a_reload_and_a_load_drop_them_alike_and_their_handles_stay_stale() {
    let ((mut rig, chest), mut twin) = (with_chest(), observed_world(0));
    let (save, new) = (through_bytes(rig.world.save().unwrap()), machines(M));
    [&mut rig.world, &mut twin].into_iter().for_each(|it| it.drop_if_removed("Chest"));
    let of_load = twin.load(&save, &new, &mut rig.trace).unwrap();
    assert_eq!(rig.take(), "");
    let of_reload = rig.world.reload(&new, &mut rig.trace).unwrap();
    assert_eq!(rig.take(), "chest:[action_cancel walk] ~walk chest:[despawn]");
    assert_eq!(twin.checksum(), rig.world.checksum());
    for migration in [of_load, of_reload] {
        let [it] = migration.adjustments() else { panic!("{migration}") };
        assert_eq!((it.kind(), it.agents()), (AdjustmentKind::MachineLost, &[chest][..]));
        assert_eq!(Vec::from_iter(migration.agents()), [(rig.agent, rig.agent)]);
    }
    twin.spawn(new.get("M").unwrap(), &mut rig.trace).unwrap();
    assert_eq!(twin.status(chest), Status::Despawned);
}

#[test]
fn one_that_is_dropped_does_not_come_along() {
    let ((mut rig, _), mut there) = (with_chest(), observed_world(0));
    there.drop_if_removed("Chest");
    let migration = there.load_agents(&rig.world.save().unwrap(), machines(M), &mut rig.trace);
    assert_eq!(listed(&migration.unwrap()), "HandleLost friend, MachineLost Chest");
    assert_eq!(Vec::from_iter(there.agents().map(|it| it.machine())), ["M"]);
}

#[test]
fn what_a_cancel_spawns_cannot_make_a_reload_fail_halfway() {
    let source = format!(
        "extern action dig()
        machine M {{ var holes = 0; state A {{ run {{ await dig() }} }} }}
        machine Dust {{ state Old {{ }} }}\n{CHEST}"
    );
    let digger = library(&source).action("dig", |_, _, ()| ethogram::Progress::<()>::Waiting);
    let mut rig = Rig::linked(digger.on_cancel("dig", |_, cx| {
        cx.set("holes", 1);
        _ = [cx.spawn("Dust", &[]), cx.spawn("Chest", &[])];
    }));
    let (new, other) = ("machine M { var holes = 0; state A { } }", rig.spawn("Dust", "dust"));
    rig.take();
    let before = rig.world.save().unwrap().to_bytes();
    rig.world.reload(machines(new), &mut rig.trace).unwrap_err();
    assert_eq!((rig.take(), rig.world.save().unwrap().to_bytes()), ("".into(), before));

    rig.host(|world, _, trace| world.despawn(other, trace));
    let new = machines(&format!("{new}\nmachine Dust {{ state New was \"Old\" {{ }} }}"));
    let migration = rig.world.reload(new, &mut rig.trace).unwrap();
    assert_eq!(listed(&migration), "LabelLost A.run, MachineLost Chest");
    assert_eq!(
        rig.take(),
        "[action_cancel dig] Dust#2:+Old Chest#3:+Shut Chest#3:[action_start walk(1)] \
         Chest#3:[action_cancel walk] ~walk Chest#3:[despawn]"
    );
    let states = Vec::from_iter(rig.world.agents().map(|it| it.state().unwrap()));
    assert_eq!((states, rig.world.get::<i64>(rig.agent, "holes").unwrap()), (vec!["A", "New"], 1));
}
